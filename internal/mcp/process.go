package mcp

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"tandem/internal/child"
)

const (
	exitGrace = 500 * time.Millisecond // for a server to leave once its input is closed
	tailBytes = 4 << 10
)

// A process is a server that tandem started, as a connection.
type process struct {
	*lines
	cmd    *exec.Cmd
	stdin  io.Closer
	stdout io.Closer
	stderr tail
	exited chan struct{}
	stop   sync.Once
}

func startProcess(s Server) (*process, error) {
	var env []string
	for name, value := range s.Env {
		env = append(env, name+"="+value)
	}
	cmd := child.Command(context.Background(), s.Dir, env, s.Command[0], s.Command[1:]...)
	// With a pipe of our own, Wait does not close it on a last reply that is still unread.
	stdout, theirs, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer theirs.Close()
	p := &process{cmd: cmd, stdout: stdout, exited: make(chan struct{})}
	cmd.Stdout, cmd.Stderr = theirs, &p.stderr
	stdin, err := cmd.StdinPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		stdout.Close()
		if errors.Is(err, exec.ErrNotFound) {
			return nil, fmt.Errorf("%s is not installed, or not on PATH", s.Command[0])
		}
		return nil, err
	}
	p.stdin, p.lines = stdin, newLines(stdout, stdin)
	go func() {
		_ = cmd.Wait()                  // the state says how it ended
		_ = child.KillTree(cmd.Process) // whatever it left running would hold its output open
		close(p.exited)
	}()
	return p, nil
}

func (*process) SessionID() string { return "" }

// Close returns once the server is gone, whether or not it heeds its closed input.
func (p *process) Close() error {
	p.stop.Do(func() {
		p.stdin.Close()
		select {
		case <-p.exited:
		case <-time.After(exitGrace):
			_ = child.KillTree(p.cmd.Process) // it may have just left
			<-p.exited
		}
		p.stdout.Close()
	})
	return nil
}

// lastWords says how a closed server ended.
func (p *process) lastWords(hide func(string) string) string {
	words := p.cmd.ProcessState.String()
	if said := brief(hide(string(p.stderr.data)), tailBytes); said != "" {
		runes := []rune(said)
		words += "; it last said: " + string(runes[max(len(runes)-300, 0):])
	}
	return words
}

// A tail keeps the end of a server's log.
type tail struct{ data []byte }

func (t *tail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	t.data = t.data[max(len(t.data)-tailBytes, 0):]
	time.Sleep(time.Duration(len(p)) * 200 * time.Nanosecond) // 5 MB a second, so that a flood costs no core
	return len(p), nil
}
