package sandbox

import (
	"fmt"
	"os"
	"runtime"

	"golang.org/x/sys/unix"
)

// memoryAllowance backs up maxMemory, which does not count the Go heap and stacks.
const memoryAllowance = 8 * maxMemory

// confine gives up all that computing does not need. A kernel or container that lacks a means does
// without it, since the engine has no way to reach the system in the first place.
func confine() error {
	limitMemory()
	if err := forbidFiles(); err != nil {
		return err
	}
	runtime.LockOSThread() // the filter needs no_new_privs on its own thread, and takes it to the others
	defer runtime.UnlockOSThread()
	if unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == nil {
		filterCalls()
	}
	return nil
}

// limitMemory counts from what is mapped already, which is vast under the race detector.
func limitMemory() {
	statm, _ := os.ReadFile("/proc/self/statm")
	var other, dataPages uint64
	if _, err := fmt.Sscan(string(statm), &other, &other, &other, &other, &other, &dataPages); err == nil {
		limit := dataPages*uint64(os.Getpagesize()) + memoryAllowance
		_ = unix.Setrlimit(unix.RLIMIT_DATA, &unix.Rlimit{Cur: limit, Max: limit}) // fails if it is lower already
	}
}
