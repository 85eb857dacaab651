// Package child starts other people's programs: apart from tandem's terminal, without its secrets,
// and so that they can be stopped together with whatever they start.
package child

import (
	"context"
	"os"
	"os/exec"
	"time"
)

// leftoverGrace is how long the children of a command that has ended may keep its output open.
const leftoverGrace = 2 * time.Second

// inherited is all of tandem's environment that a command gets: what programs need to start.
var inherited = []string{
	"PATH", "HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR",
	"SystemRoot", "SystemDrive", "WINDIR", "ComSpec", "PATHEXT", "TEMP", "TMP", "USERPROFILE", "APPDATA", "LOCALAPPDATA",
	"USERNAME", "HOMEDRIVE", "HOMEPATH", "ProgramFiles", "ProgramFiles(x86)", "ProgramData", "PROCESSOR_ARCHITECTURE",
}

// Command prepares a program to run in dir, with env (NAME=value) added to the little that it
// inherits. When ctx ends, the program's whole tree is killed.
func Command(ctx context.Context, dir string, env []string, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	cmd.Env = []string{"PWD=" + dir}
	for _, name := range inherited {
		if value, set := os.LookupEnv(name); set {
			cmd.Env = append(cmd.Env, name+"="+value)
		}
	}
	cmd.Env = append(cmd.Env, env...)
	cmd.Cancel = func() error { return KillTree(cmd.Process) }
	cmd.WaitDelay = leftoverGrace
	startApart(cmd)
	return cmd
}
