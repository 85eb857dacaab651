package executor

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os/exec"
	"path/filepath"

	"tandem/internal/child"
	"tandem/skills/internal/fault"
	"tandem/skills/internal/formula"
)

// A Command gets the form as one line of JSON on stdin, and gives its result on stdout.
type Command struct {
	Argv    []string
	Dir     string   // absolute
	Env     []string // NAME=value
	Secrets *Secrets
}

// Run implements Executor.
func (c Command) Run(ctx context.Context, form *formula.Object) (Output, error) {
	input, err := formula.Encode(form)
	if err != nil {
		return Output{}, err
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	stdout, stderr := &cappedBuffer{stop: stop}, &cappedBuffer{stop: stop}
	cmd := c.prepare(running)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(append(input.JSON, '\n')), stdout, stderr
	if err := cmd.Start(); err != nil {
		return Output{}, c.notStarted(err)
	}

	err = cmd.Wait()
	if err != nil {
		_ = child.KillTree(cmd.Process) // whatever it left running; there may be nothing
	}
	name := "the command " + c.Argv[0]
	switch {
	case stdout.overflowed || stderr.overflowed:
		return Output{}, fault.New(fault.Unsure, "%s wrote more than 1 MiB and was stopped: have it write less", name)
	case cmd.ProcessState != nil && cmd.ProcessState.Success():
		return readCommand(name, stdout.data, err == nil)
	case ctx.Err() != nil:
		return Output{}, stopped(ctx, fault.Unsure, name)
	}
	kind := fault.Unsure
	if cmd.ProcessState != nil && child.ExitedByChoice(cmd.ProcessState) {
		kind = fault.Failed
	}
	said := stderr.data
	if len(bytes.TrimSpace(said)) == 0 {
		said = stdout.data
	}
	return Output{}, fault.New(kind, "%s ended with %v%s: check the values, or run it by hand in %s",
		name, err, excerpt(said, c.Secrets, true), c.Dir)
}

func (c Command) prepare(ctx context.Context) *exec.Cmd {
	program := c.Argv[0]
	if filepath.Base(program) != program && !filepath.IsAbs(program) {
		program = filepath.Join(c.Dir, program)
	}
	return child.Command(ctx, c.Dir, c.Env, program, c.Argv[1:]...)
}

func (c Command) notStarted(err error) error {
	remedy := "check its path, and the #! line of a script"
	switch {
	case errors.Is(err, context.Canceled), errors.Is(err, context.DeadlineExceeded):
		return &fault.Error{Message: "the task ended before its command was started", Cause: err}
	case errors.Is(err, exec.ErrNotFound):
		remedy = "install it, or start the name with ./ if it lies beside the skill file"
	case errors.Is(err, fs.ErrPermission):
		remedy = "make it executable, or name its interpreter first"
	}
	return fault.New(fault.Failed, "the command %s could not be started (%v): %s", c.Argv[0], err, remedy)
}

func readCommand(name string, stdout []byte, complete bool) (Output, error) {
	output, err := read(stdout)
	if err != nil {
		return Output{}, fault.New(fault.Unsure, "%s succeeded, but its output cannot be read: %v", name, err)
	}
	if !complete {
		output.Gaps = []string{name + " ended, but processes that could still add to its output had to be stopped"}
	}
	return output, nil
}

// A cappedBuffer stops the command that writes too much to it.
type cappedBuffer struct {
	data       []byte
	overflowed bool
	stop       func()
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	if len(b.data)+len(p) > formula.MaxBytes {
		b.overflowed = true
		b.stop()
		return 0, errors.New("too much output")
	}
	b.data = append(b.data, p...)
	return len(p), nil
}
