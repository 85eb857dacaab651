package executor

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// startApart keeps the console's Ctrl-C from the command, which the task's context stops instead.
func startApart(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: syscall.CREATE_NEW_PROCESS_GROUP}
}

func killTree(process *os.Process) error {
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

// exitedByChoice tells a program's own report of failure from a crash, whose status is 0xC0000000 or more.
func exitedByChoice(state *os.ProcessState) bool { return uint32(state.ExitCode()) < 0xC0000000 }
