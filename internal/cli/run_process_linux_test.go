package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"testing"

	"tandem/internal/cli"
)

// process returns a command that runs in a process of its own, by way of the test that calls this.
func (d *desk) process(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(d.t.Context(), os.Args[0], "-test.run=^"+d.t.Name()+"$")
	cmd.Env = append([]string{"AS_TANDEM=tandem\n" + strings.Join(args, "\n")}, d.env...)
	return cmd
}

func TestAClosedTerminalOrPipeLeavesNoTaskBehind(t *testing.T) {
	if args := os.Getenv("AS_TANDEM"); args != "" {
		os.Args = strings.Split(args, "\n")
		os.Exit(cli.Main())
	}
	hangups := make(chan os.Signal, 1)
	signal.Notify(hangups, syscall.SIGHUP) // under nohup, a child would inherit the deafness
	defer signal.Stop(hangups)

	d := newDesk(t)
	run := d.process("run", "--mode", "direct", "An endless story")
	if err := run.Start(); err != nil {
		t.Fatal(err)
	}
	d.until("the model is asked", func() bool { return d.asked("endless") > 0 })
	_ = run.Process.Signal(syscall.SIGHUP)
	_ = run.Wait()
	d.tandem("tasks", "list", "--status", "cancelled").want(0, "An endless story")

	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer writer.Close()
	reader.Close()
	batch := d.process("batch", "--mode", "direct", d.file("rows.csv", "input\nHello\nAn endless tale\n"))
	batch.Stdout = writer
	if err := batch.Run(); batch.ProcessState.ExitCode() != 1 {
		t.Errorf("the batch ended with %v", err)
	}
	if listed := d.tandem("tasks", "list").want(0).stdout; strings.Contains(listed, "running") || strings.Contains(listed, "queued") {
		t.Errorf("left behind:\n%s", listed)
	}
}

func TestAConfigMayComeThroughAPipe(t *testing.T) {
	d := newDesk(t)
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer reader.Close()
	fmt.Fprintf(writer, "endpoints: [{url: %q, kind: ollama, planner: small}]", d.endpoint.URL)
	writer.Close()
	d.env = append(d.env, "OLLAMA_HOST="+d.endpoint.URL) // where a lost config would lead
	d.tandem("run", "--config", fmt.Sprint("/dev/fd/", reader.Fd()), "--mode", "direct", "Hello").want(0, "You said")
}
