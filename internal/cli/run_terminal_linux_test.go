package cli_test

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sys/unix"

	"tandem/internal/cli"
)

// atTerminal runs a command on a pseudo-terminal, types the answer once the screen holds the
// prompt, and returns all that the screen has shown as stdout.
func (d *desk) atTerminal(prompt, answer string, args ...string) ending {
	keyboard, err := os.OpenFile("/dev/ptmx", os.O_RDWR, 0)
	if err != nil {
		d.t.Fatal(err)
	}
	defer keyboard.Close()
	_ = unix.IoctlSetPointerInt(int(keyboard.Fd()), unix.TIOCSPTLCK, 0)
	number, _ := unix.IoctlGetInt(int(keyboard.Fd()), unix.TIOCGPTN)
	terminal, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", number), os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		d.t.Fatal(err)
	}
	var screen strings.Builder
	var person sync.WaitGroup
	person.Go(func() {
		for buffer := make([]byte, 4096); ; {
			n, err := keyboard.Read(buffer)
			if err != nil {
				return
			}
			if screen.Write(buffer[:n]); answer != "" && strings.Contains(screen.String(), prompt) {
				keyboard.WriteString(answer)
				answer = ""
			}
		}
	})
	status := cli.Run(d.t.Context(), cli.Process{Args: args, Env: d.env, Stdin: terminal, Stdout: terminal, Stderr: terminal})
	terminal.Close()
	person.Wait()
	return ending{t: d.t, status: status, stdout: screen.String()}
}

func TestATerminalAsksWithTheExactArguments(t *testing.T) {
	d := newDesk(t)
	const prompt = "Run it? [y/N]"
	d.atTerminal(prompt, "\n", "run", "--skill", "ticket", "Report the printer").want(1, `"title": "printer"`, prompt)
	d.atTerminal(prompt, "no\n", "skills", "call", "ticket", "{\"title\": \"a\u202eb\u200b\"}").want(1, `"title": "a\u202eb\u200b"`)
	d.atTerminal(prompt, "\x04", "skills", "call", "ticket", `{"title": "a"}`).want(1, prompt+" \r\n")
	if d.tickets.Load() != 0 {
		t.Fatal("a ticket was opened")
	}
	d.atTerminal(prompt, "y\n", "run", "--skill", "ticket", "Report the printer").want(0, "ticket 1")
	d.atTerminal(prompt, "Yes\n", "batch", "--skill", "ticket", d.file("rows.csv", "input\nReport the printer\n")).want(0, "ticket 2")
}

func TestATerminalAsksAgainForEachChange(t *testing.T) {
	d := newDesk(t)
	root := d.overwrites(false, "a.txt", "b.txt")
	d.atTerminal("> ", "Write new to the files\ny\ny\n/exit\n", "chat", "--mode", "native", "--root", root).
		want(0, "what would be lost", "step 2: write_file", "All written.", "tandem tasks undo")
	d.holds("work/b.txt", "new")
}
