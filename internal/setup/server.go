package setup

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/process"
)

const (
	startTimeout = time.Minute // finding the GPUs can take long
	stopTimeout  = 10 * time.Second

	// clockSlack allows for start times that some systems derive from a drifting time of boot.
	clockSlack = 30 * time.Second
)

// A server is a model server that setup can start.
type server interface {
	title() string
	address() string
	hostVariable() string // the variable that tells it where to listen
	answers(ctx context.Context) bool
	// command returns the command that runs it, whose last argument is "serve".
	command(r record, inherited []string) *exec.Cmd
}

// A launch identifies a server process. Its number alone would not, since numbers are reused.
type launch struct {
	PID     int32 `json:"pid"`
	Started int64 `json:"started_unix_ms"`
}

func (h home) serverFile(s server, extension string) string {
	_, port, _ := net.SplitHostPort(s.address())
	return h.path(strings.ToLower(s.title()) + "-" + port + extension)
}

// process returns the process that was started for s, or nil if it no longer runs.
func (h home) process(s server) *process.Process {
	var l launch
	if data, err := os.ReadFile(h.serverFile(s, ".pid")); err != nil || json.Unmarshal(data, &l) != nil {
		return nil
	}
	p, err := process.NewProcess(l.PID)
	if err != nil {
		return nil
	}
	started, _ := p.CreateTime()
	command, _ := p.Cmdline()
	if (time.Duration(started-l.Started)*time.Millisecond).Abs() > clockSlack || !strings.HasSuffix(command, " serve") {
		return nil
	}
	return p
}

func (h home) running(s server) bool { return h.process(s) != nil }

func portTaken(s server) error {
	return fmt.Errorf("%s is taken by a program that does not answer as %s: stop it, or choose a free port in %s or the config, and run `tandem setup`",
		s.address(), s.title(), s.hostVariable())
}

// start returns once s answers. The server outlives this process.
func (h home) start(ctx context.Context, s server, r record, m Machine) error {
	unlock, err := h.lock(ctx, "server.lock", func() {})
	if err != nil {
		return err
	}
	defer unlock()
	var exited <-chan error
	switch {
	case h.running(s): // another command has just started it
	case !portIsFree(s.address()):
		return portTaken(s)
	default:
		if exited, err = h.spawn(s, r, m); err != nil {
			return fmt.Errorf("cannot start %s (%w): run `tandem setup`", s.title(), err)
		}
	}
	log := h.serverFile(s, ".log")
	for deadline := time.Now().Add(startTimeout); !s.answers(ctx); {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-exited:
			said, _ := os.ReadFile(log)
			return fmt.Errorf("%s ended as it started (%w): %s\nIts log is %s.", s.title(), err, lastLine(said), log)
		case <-time.After(pollInterval):
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("%s does not answer after %v: read %s, then run `tandem setup --stop` and `tandem setup`", s.title(), startTimeout, log)
		}
	}
	return nil
}

func (h home) spawn(s server, r record, m Machine) (<-chan error, error) {
	log, err := os.Create(h.serverFile(s, ".log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := s.command(r, slices.DeleteFunc(h.childEnv(m), func(entry string) bool { return strings.HasPrefix(entry, "HF_TOKEN=") }))
	cmd.Env = append(cmd.Env, s.hostVariable()+"="+s.address())
	cmd.Dir, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = string(h), log, log, detached()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	l := launch{PID: int32(cmd.Process.Pid), Started: time.Now().UnixMilli()}
	if p, err := process.NewProcess(l.PID); err == nil {
		l.Started, _ = p.CreateTime()
	}
	if err := writeJSON(h.serverFile(s, ".pid"), l); err != nil {
		return nil, errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	// Nobody waits for this goroutine: it lasts as long as the server, to reap it.
	exited := make(chan error, 1)
	go func() {
		if err := cmd.Wait(); err != nil {
			exited <- err
			return
		}
		exited <- errors.New("exit status 0")
	}()
	return exited, nil
}

// childEnv keeps the user's settings, but not tandem's secrets. A later entry wins.
func (h home) childEnv(m Machine) []string {
	// Neither server can run without a home.
	return slices.DeleteFunc(append([]string{"HOME=" + string(h)}, m.Env...), func(entry string) bool {
		return strings.HasPrefix(entry, "TANDEM_")
	})
}

func lastLine(output []byte) string {
	text := strings.TrimSpace(string(output))
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}

// stop ends the process that was started for s, and reports whether there was one.
func (h home) stop(ctx context.Context, s server) (bool, error) {
	unlock, err := h.lock(ctx, "server.lock", func() {})
	if err != nil {
		return false, err
	}
	defer unlock()
	main := h.process(s)
	if main == nil {
		return false, nil
	}
	runners, _ := main.Children()
	if err := main.Terminate(); err != nil {
		return false, fmt.Errorf("stop %s, process %d: %w", s.title(), main.Pid, err)
	}
	// A dying process keeps its port a moment longer than its name.
	gone := func() bool { return !h.running(s) && !listening(ctx, s) }
	for deadline := time.Now().Add(stopTimeout); !gone() && time.Now().Before(deadline); {
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-time.After(pollInterval):
		}
	}
	// Runners outlive a server that hangs, and on Windows any server.
	for _, p := range append(runners, main) {
		if alive, _ := p.IsRunning(); alive {
			_ = p.Kill() // it may be ending by itself
		}
	}
	return true, os.Remove(h.serverFile(s, ".pid"))
}
