//go:build linux && (amd64 || arm64)

package sandbox

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

func TestASignalToTheWholeGroupIsLeftToTheParent(t *testing.T) {
	cmd, err := command(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var said strings.Builder
	cmd.Stdout = &said
	stdin, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		t.Fatal("the child did not start")
	}
	fmt.Fprint(stdin, strings.Repeat(" ", 1<<17)) // more than a pipe holds, so the child has begun to read
	for _, signal := range []os.Signal{os.Interrupt, unix.SIGTERM} {
		if err := cmd.Process.Signal(signal); err != nil {
			t.Error(err)
		}
	}
	json.NewEncoder(stdin).Encode(request{Program: Program{Source: "7", Timeout: time.Minute}})
	if err := cmd.Wait(); err != nil || !strings.Contains(said.String(), `"value":7`) {
		t.Errorf("the child said %q and ended with %v", said.String(), err)
	}
}

// The test runs a copy of itself, which is confined and then tries a file of the test's own.
func TestConfinedProcessReachesNothing(t *testing.T) {
	const variable = "TANDEM_TEST_CONFINED"
	if dir := os.Getenv(variable); dir != "" {
		err := confine()
		_, socket := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
		_, open := unix.Open(dir, unix.O_RDONLY, 0)
		_, memory := unix.Mmap(-1, 0, 2*memoryAllowance, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
		fmt.Println(err, socket, open, unix.Mkdir(dir+"/new", 0o700), unix.Exec(dir+"/none", nil, nil), memory)
		unix.Exit(0)
	}
	if _, err := unix.PrctlRetInt(unix.PR_GET_SECCOMP, 0, 0, 0, 0); err != nil {
		t.Skip("this kernel has no seccomp")
	}
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$", "-test.timeout=1m")
	cmd.Env = append(os.Environ(), variable+"="+t.TempDir())
	want := fmt.Sprintln(nil, unix.ENOSYS, unix.ENOSYS, unix.ENOSYS, unix.ENOSYS, unix.ENOMEM)
	if said, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(said), want) {
		t.Errorf("the confined process said %q: %v", said, err)
	}
}
