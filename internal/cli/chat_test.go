package cli_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"tandem/internal/cli"
)

func TestAChatIsOneSession(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.with(t.Context(), "\ufeffmy boat is blue\r\n\nand yours?\n/exit\nunread\n", "chat", "--mode", "direct", "--session", "boats/1").want(0, "You said: and yours?")
	last := d.tandem("run", "--json", "--mode", "direct", "--session", "boats/1", "which colour?").results()[0]
	calls := d.model.Calls()
	if sent := fmt.Sprint(calls[len(calls)-1].Messages); !strings.Contains(sent, "You said: my boat is blue") || d.asked("unread") > 0 {
		t.Errorf("the model was sent %s", sent)
	}
	d.tandem("tasks", "replay", last.TaskID).want(0, "gives the stored result")
	d.tandem("sessions", "list").want(0, "boats/1  3")
	d.tandem("sessions", "show", "boats/1").want(0, "> and yours?")
	d.tandem("sessions", "delete", "boats/1").want(0, "3 tasks")
	d.tandem("sessions", "show", "boats/1").want(1, "no stored task")
}

func TestCtrlCStopsTheTaskAndNotTheChat(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	stdin, keys := io.Pipe()
	interrupts, status := make(chan os.Signal), make(chan int)
	var stdout, stderr bytes.Buffer
	go func() {
		status <- cli.Run(t.Context(), cli.Process{
			Args: []string{"chat", "--mode", "direct"}, Env: d.env, Stdin: stdin, Stdout: &stdout, Stderr: &stderr,
			CatchInterrupts: func() <-chan os.Signal { return interrupts },
		})
	}()
	fmt.Fprintln(keys, "an endless story")
	d.until("the model is asked", func() bool { return d.asked("endless") > 0 })
	interrupts <- os.Interrupt
	fmt.Fprintln(keys, "still there?")
	keys.Close()
	ending{t, <-status, stdout.String(), stderr.String()}.want(1, "interrupted", "You said: still there?")
	d.tandem("tasks", "list", "--status", "cancelled").want(0, "an endless story")
}

func TestMemoriesLastAndCanBeTakenBack(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	const task = "Remember that the spare key is under the pot."
	first := d.tandem("run", "--json", "--require", "verified", task).want(0).results()[0]
	second := d.tandem("run", "--json", task).results()[0]
	d.tandem("tasks", "undo", second.TaskID).want(0, "undone: save_memory") // it was known before that task, and stays
	d.tandem("skills", "call", "recall_memories", `{"query": "keys"}`).want(0, "under the pot")
	d.tandem("tasks", "undo", first.TaskID).want(0)
	d.tandem("memories", "list", "--json").want(0, `{"memories":[]}`)

	saved := d.tandem("memories", "add", "Tove is allergic to nuts").want(0)
	d.tandem("memories", "add", strings.Repeat("a", 501)).want(2, "500 characters")
	id := strings.Trim(strings.TrimPrefix(saved.stdout, "Saved as "), ".\n")
	d.tandem("memories", "delete", id).want(0, "Forgot: Tove")
	d.tandem("memories", "delete", id).want(1, "no memory has the id")
}
