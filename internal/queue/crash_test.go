package queue

import (
	"context"
	"os"
	"os/exec"
	"testing"
	"time"

	"tandem/harness"
	"tandem/internal/store"
)

const victimDir = "TANDEM_TEST_VICTIM"

// A poisoned runner kills its process on the task "poison". Its other tasks are slow enough to be there too.
type poisoned struct{ *fake }

func (p poisoned) Run(ctx context.Context, t harness.Task, o harness.Options) harness.Result {
	if t.Input == "poison" {
		time.Sleep(20 * time.Millisecond)
		_ = must(os.FindProcess(os.Getpid())).Kill()
		select {}
	}
	time.Sleep(200 * time.Millisecond)
	return p.fake.Run(ctx, t, o)
}

// runVictim makes a child of the test work through a data folder's tasks, and exit.
func runVictim() {
	dir := os.Getenv(victimDir)
	if dir == "" {
		return
	}
	ctx := context.Background()
	q := must(Open(ctx, Config{Dir: dir, Runner: poisoned{newFake()}}))
	for _, task := range must(q.List(ctx, Filter{})).Tasks {
		must(q.Wait(ctx, task.TaskID, patience))
	}
	os.Exit(0)
}

func TestTaskThatKillsTheProcessFailsAlone(t *testing.T) {
	t.Parallel()
	c := Config{Dir: t.TempDir(), Guest: true}
	n := open(t, c)
	n.delivery.Stop() // it only stores them
	before, poison, after := n.add("echo", ""), n.add("poison", ""), n.add("echo", "")
	n.stop()

	for deaths := 0; ; deaths++ {
		child := exec.Command(os.Args[0])
		child.Env = append(os.Environ(), victimDir+"="+c.Dir, "GORACE=atexit_sleep_ms=0")
		out, err := child.CombinedOutput()
		if err == nil {
			break
		}
		if len(out) > 0 || deaths > 12 {
			t.Fatalf("after %d deaths: %v\n%s", deaths, err, out)
		}
	}
	n = open(t, c)
	n.expect(poison, harness.Failed, store.CodeCrashed)
	n.expect(before, harness.Done, "")
	n.expect(after, harness.Done, "")
}
