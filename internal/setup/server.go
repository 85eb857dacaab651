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

// A launch identifies a server process. Its number alone would not, since numbers are reused.
type launch struct {
	PID     int32 `json:"pid"`
	Started int64 `json:"started_unix_ms"`
}

func (h home) serverFile(url, extension string) string {
	_, port, _ := net.SplitHostPort(ollama{url: url}.address())
	return h.path("ollama-" + port + extension)
}

// process returns the server that was started for url, or nil if it no longer runs.
func (h home) process(url string) *process.Process {
	var l launch
	if data, err := os.ReadFile(h.serverFile(url, ".pid")); err != nil || json.Unmarshal(data, &l) != nil {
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

func (h home) running(url string) bool { return h.process(url) != nil }

func portTaken(o ollama) error {
	return fmt.Errorf("%s is taken by a program that does not answer as Ollama: stop it, or choose a free port in OLLAMA_HOST or the config, and run `tandem setup`", o.address())
}

// start returns once o answers. The server outlives this process.
func (h home) start(ctx context.Context, o ollama, r record, m Machine) error {
	unlock, err := h.lock(ctx, "server.lock", func() {})
	if err != nil {
		return err
	}
	defer unlock()
	var exited <-chan error
	switch {
	case h.running(o.url): // another command has just started it
	case !portIsFree(o.address()):
		return portTaken(o)
	default:
		if exited, err = h.spawn(o, r, m); err != nil {
			return fmt.Errorf("cannot start Ollama (%w): run `tandem setup`", err)
		}
	}
	log := h.serverFile(o.url, ".log")
	for deadline := time.Now().Add(startTimeout); !o.answers(ctx); {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case err := <-exited:
			said, _ := os.ReadFile(log)
			return fmt.Errorf("Ollama ended as it started (%w): %s\nIts log is %s.", err, lastLine(said), log)
		case <-time.After(pollInterval):
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("Ollama does not answer after %v: read %s, then run `tandem setup --stop` and `tandem setup`", startTimeout, log)
		}
	}
	return nil
}

func (h home) spawn(o ollama, r record, m Machine) (<-chan error, error) {
	log, err := os.Create(h.serverFile(o.url, ".log"))
	if err != nil {
		return nil, err
	}
	defer log.Close()
	cmd := exec.Command(r.Program, "serve")
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.SysProcAttr = string(h), h.serverEnv(o, r, m), log, log, detached()
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	l := launch{PID: int32(cmd.Process.Pid), Started: time.Now().UnixMilli()}
	if p, err := process.NewProcess(l.PID); err == nil {
		l.Started, _ = p.CreateTime()
	}
	if err := writeJSON(h.serverFile(o.url, ".pid"), l); err != nil {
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

// serverEnv keeps the user's Ollama settings, but not tandem's secrets. A later entry wins.
func (h home) serverEnv(o ollama, r record, m Machine) []string {
	// Unless told not to, Ollama calls its makers as it starts. And it cannot run without a home.
	env := []string{"OLLAMA_NO_CLOUD=1", "HOME=" + string(h)}
	env = append(env, slices.DeleteFunc(slices.Clone(m.Env), func(entry string) bool {
		return strings.HasPrefix(entry, "TANDEM_") || strings.HasPrefix(entry, "HF_TOKEN=")
	})...)
	if r.Store != "" {
		env = append(env, "OLLAMA_MODELS="+r.Store)
	}
	return append(env, "OLLAMA_HOST="+o.address())
}

func lastLine(output []byte) string {
	text := strings.TrimSpace(string(output))
	return strings.TrimSpace(text[strings.LastIndexByte(text, '\n')+1:])
}

// stop ends the server that was started for url, and reports whether there was one.
func (h home) stop(ctx context.Context, url string) (bool, error) {
	unlock, err := h.lock(ctx, "server.lock", func() {})
	if err != nil {
		return false, err
	}
	defer unlock()
	server := h.process(url)
	if server == nil {
		return false, nil
	}
	runners, _ := server.Children()
	if err := server.Terminate(); err != nil {
		return false, fmt.Errorf("stop Ollama, process %d: %w", server.Pid, err)
	}
	// A dying process keeps its port a moment longer than its name.
	gone := func() bool { return !h.running(url) && !listening(ctx, ollama{url: url}) }
	for deadline := time.Now().Add(stopTimeout); !gone() && time.Now().Before(deadline); {
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-time.After(pollInterval):
		}
	}
	// Runners outlive a server that hangs, and on Windows any server.
	for _, p := range append(runners, server) {
		if alive, _ := p.IsRunning(); alive {
			_ = p.Kill() // it may be ending by itself
		}
	}
	return true, os.Remove(h.serverFile(url, ".pid"))
}
