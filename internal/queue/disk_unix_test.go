//go:build unix

package queue

import (
	"errors"
	"strings"
	"syscall"
	"testing"

	"tandem/harness"
)

// The limit on file size is the whole process's, so this test is not parallel.
func TestFullDisk(t *testing.T) {
	n := open(t, Config{})
	done, running := n.add("echo", ""), n.add("hold", "")
	n.expect(done, harness.Done, "")
	n.awaitRuns(2)

	var limit syscall.Rlimit
	setLimit := func(l syscall.Rlimit) {
		if err := syscall.Setrlimit(syscall.RLIMIT_FSIZE, &l); err != nil {
			t.Fatal(err)
		}
	}
	if err := syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit); err != nil {
		t.Fatal(err)
	}
	defer setLimit(limit)
	setLimit(syscall.Rlimit{Cur: 64 << 10, Max: limit.Max}) // the log is longer already, so every write fails

	_, err := n.Submit(t.Context(), harness.Task{Input: "echo"}, SubmitOptions{})
	if !errors.Is(err, ErrUnavailable) || !strings.Contains(err.Error(), "disk is full") || n.Ping(t.Context()) == nil {
		t.Errorf("on a full disk: %v", err)
	}
	n.expect(done, harness.Done, "")
	n.release <- struct{}{}
	if s := must(n.Wait(t.Context(), running, retryEvery/2)); s.Status != harness.Running {
		t.Errorf("a result that cannot be stored is shown: %+v", s)
	}

	setLimit(limit)
	n.expect(running, harness.Done, "")
	if err := n.Ping(t.Context()); err != nil {
		t.Error(err)
	}
	n.expect(n.add("echo", ""), harness.Done, "")
	if page := must(n.List(t.Context(), Filter{})); len(page.Tasks) != 3 || len(n.runs()) != 3 {
		t.Errorf("%d tasks and %d runs, want 3 of each", len(page.Tasks), len(n.runs()))
	}
}
