//go:build unix

package child

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"syscall"
)

// startApart gives the command a session, and so a process group, of its own. With no terminal,
// a program that asks for a password fails instead of waiting for the deadline.
func startApart(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

// KillTree ends a process and those that it started.
func KillTree(process *os.Process) error {
	err := syscall.Kill(-process.Pid, syscall.SIGKILL)
	if errors.Is(err, syscall.ESRCH) {
		return os.ErrProcessDone
	}
	return err
}

// ExitedByChoice tells a program's own report of failure from a crash. A shell passes on its
// child's signal as a status above 128.
func ExitedByChoice(state *os.ProcessState) bool { return state.Exited() && state.ExitCode() <= 128 }

// Shell is Command for a line of the system's shell.
func Shell(ctx context.Context, dir, line string) *exec.Cmd {
	return Command(ctx, dir, nil, "/bin/sh", "-c", line)
}

// ShellText returns a shell's output as it is, since only Windows has a code page of its own for it.
func ShellText(output []byte) []byte { return output }
