package child

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// startApart keeps the console's Ctrl-C from the command, which the task's context stops instead.
func startApart(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

// KillTree ends a process and those that it started.
func KillTree(process *os.Process) error {
	// The open handle keeps the id from being reused. Once the process was waited for, there is none.
	var failed error
	if err := process.WithHandle(func(uintptr) {
		failed = exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(process.Pid)).Run()
	}); err != nil {
		return os.ErrProcessDone
	}
	if failed != nil {
		return process.Kill()
	}
	return nil
}

// ExitedByChoice tells a program's own report of failure from a crash, whose status is 0xC0000000 or more.
func ExitedByChoice(state *os.ProcessState) bool { return uint32(state.ExitCode()) < 0xC0000000 }

// Shell is Command for a line of the system's shell.
func Shell(ctx context.Context, dir, line string) *exec.Cmd {
	cmd := Command(ctx, dir, nil, cmp.Or(os.Getenv("ComSpec"), "cmd.exe"))
	cmd.SysProcAttr.CmdLine = `cmd /d /s /c "` + line + `"` // cmd does not read Go's quoting
	return cmd
}
