package child

import (
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"strconv"
	"syscall"
	"unicode/utf8"

	"golang.org/x/sys/windows"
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

// ShellText converts a shell's output from the console's code page, unless it is UTF-8 or UTF-16.
func ShellText(output []byte) []byte {
	const oemCodePage = 1 // that of the console which a service's command is given
	if beginsUTF8(output) || bytes.IndexByte(output, 0) >= 0 {
		return output
	}
	page, _ := windows.GetConsoleOutputCP()
	wide := make([]uint16, len(output))
	n, err := windows.MultiByteToWideChar(cmp.Or(page, oemCodePage), 0, &output[0], int32(len(output)), &wide[0], int32(len(wide)))
	if err != nil {
		return output
	}
	return []byte(windows.UTF16ToString(wide[:n]))
}

// beginsUTF8 allows for a last character that was cut.
func beginsUTF8(text []byte) bool {
	for utf8.FullRune(text) {
		r, size := utf8.DecodeRune(text)
		if r == utf8.RuneError && size == 1 {
			return false
		}
		text = text[size:]
	}
	return true
}
