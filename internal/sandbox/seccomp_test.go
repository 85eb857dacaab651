//go:build linux && (amd64 || arm64)

package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// The test runs a copy of itself, which is confined and then tries a file of the test's own.
func TestConfinedProcessReachesNothing(t *testing.T) {
	const variable = "TANDEM_TEST_CONFINED"
	if dir := os.Getenv(variable); dir != "" {
		err := confine()
		_, socket := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		_, open := unix.Open(dir, unix.O_RDONLY, 0)
		fmt.Println(err, errors.Is(socket, unix.ENOSYS), errors.Is(open, unix.ENOSYS), errors.Is(unix.Mkdir(dir+"/new", 0o700), unix.ENOSYS))
		unix.Exit(0)
	}
	if _, err := unix.PrctlRetInt(unix.PR_GET_SECCOMP, 0, 0, 0, 0); err != nil {
		t.Skip("this kernel has no seccomp")
	}
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=1m")
	cmd.Env = append(os.Environ(), variable+"="+t.TempDir())
	if said, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(said), "<nil> true true true") {
		t.Errorf("the confined process said %q: %v", said, err)
	}
}
