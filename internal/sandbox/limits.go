//go:build linux || darwin

package sandbox

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// forbidFiles leaves the process no new descriptor, no byte of a file and no core dump.
func forbidFiles() error {
	for _, resource := range []int{unix.RLIMIT_NOFILE, unix.RLIMIT_FSIZE, unix.RLIMIT_CORE} {
		if err := unix.Setrlimit(resource, &unix.Rlimit{}); err != nil {
			return fmt.Errorf("lower resource limit %d: %w", resource, err)
		}
	}
	return nil
}
