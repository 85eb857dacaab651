//go:build unix

package setup

import "syscall"

// detached keeps Ctrl-C and the closing of the terminal from a child.
func detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }
