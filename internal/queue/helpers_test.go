package queue

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.uber.org/goleak"

	"tandem/harness"
	"tandem/internal/store"
	"tandem/skills"
)

// patience is how long a test waits for what should happen at once, on a loaded machine.
const patience = time.Minute

func TestMain(m *testing.M) {
	runVictim()
	goleak.VerifyTestMain(m)
}

// A fake runs a task by the first word of its input.
type fake struct {
	down    atomic.Bool   // "model" finds no endpoint
	release chan struct{} // lets one "hold" finish, or all when closed
	effects atomic.Int64

	mu      sync.Mutex
	started []string
}

func newFake() *fake { return &fake{release: make(chan struct{})} }

func (f *fake) Validate(t harness.Task) error {
	if t.Input == "" {
		return skills.Errorf(harness.CodeInvalidTask, "input: it is empty")
	}
	return nil
}

func (f *fake) Run(ctx context.Context, t harness.Task, o harness.Options) harness.Result {
	f.mu.Lock()
	f.started = append(f.started, t.Input)
	f.mu.Unlock()
	o.Trace(harness.Event{Kind: harness.EventRoute, Text: "routed"})
	word, _, _ := strings.Cut(t.Input, " ")
	switch word {
	case "panic":
		panic("boom")
	case "garble":
		return harness.Result{Status: harness.Done, Value: json.RawMessage("{")}
	case "model":
		if f.down.Load() {
			return failed(harness.CodeUnavailable)
		}
	case "hold":
		if !f.hold(ctx) {
			return interrupted(ctx)
		}
	case "effect":
		if r, stop := f.effect(ctx, t, o); stop {
			return r
		}
	}
	o.Trace(harness.Event{Kind: harness.EventVerdict, Text: "verified"})
	return harness.Result{
		Status: harness.Done, Verdict: harness.Verified, Answer: t.Input, Route: harness.Route{Skill: word},
		Value: json.RawMessage("123456789012345678901234567890.10"),
	}
}

func (f *fake) hold(ctx context.Context) bool {
	select {
	case <-f.release:
		return true
	case <-ctx.Done():
		return false
	}
}

func (f *fake) effect(ctx context.Context, t harness.Task, o harness.Options) (r harness.Result, stop bool) {
	approval := harness.Approval{ID: "a1", Skill: "ticket", Args: json.RawMessage(`{"to":"<ops>"}`)}
	decision := harness.Denied
	if o.Approver != nil {
		decision, _ = o.Approver.Decide(ctx, approval)
	}
	switch decision {
	case harness.Denied:
		return failed(harness.CodeDeclined), true
	case harness.Undecided:
		return harness.Result{Status: harness.Waiting, Approval: &approval}, true
	}
	if entries, err := o.Journal.Entries(ctx); err != nil || len(entries) > 0 {
		return failed(harness.CodeEffectUnknown), true
	}
	if o.Journal.Append(ctx, json.RawMessage(`"about to"`)) != nil {
		return failed(harness.CodeInternal), true
	}
	f.effects.Add(1)
	if strings.HasSuffix(t.Input, "slowly") && !f.hold(ctx) {
		return interrupted(ctx), true
	}
	return r, false
}

func failed(code string) harness.Result {
	return harness.Result{Status: harness.Failed, Error: &skills.Error{Code: code, Message: code}}
}

func interrupted(ctx context.Context) harness.Result {
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return failed(harness.CodeDeadline)
	}
	return harness.Result{Status: harness.Cancelled}
}

func (f *fake) runs() []string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return append([]string(nil), f.started...)
}

// A node is a queue under test.
type node struct {
	*Queue
	*fake
	t     testing.TB
	ended atomic.Int64
}

// emptyDatabase is migrated once, which under the race detector costs more than most tests.
var emptyDatabase = sync.OnceValue(func() []byte {
	dir := must(os.MkdirTemp("", "tandem-test-"))
	defer func() { check(os.RemoveAll(dir)) }()
	check(must(store.Open(context.Background(), store.Config{Dir: dir})).Close())
	return must(os.ReadFile(filepath.Join(dir, store.File)))
})

func open(t testing.TB, c Config) *node {
	t.Helper()
	n := &node{fake: newFake(), t: t}
	if c.Dir == "" {
		c.Dir = t.TempDir()
	}
	if file := filepath.Join(c.Dir, store.File); c.Database == "" {
		if _, err := os.Stat(file); err != nil {
			check(os.WriteFile(file, emptyDatabase(), 0o600))
		}
	}
	if c.Runner == nil {
		c.Runner = n.fake
	}
	c.OnResult = func(harness.Result, time.Duration) { n.ended.Add(1) }
	n.Queue = must(Open(t.Context(), c))
	t.Cleanup(n.stop)
	return n
}

// stop closes the queue without waiting for its tasks.
func (n *node) stop() {
	now, cancel := context.WithCancel(context.Background())
	cancel()
	if err := n.Close(now); err != nil {
		n.t.Error(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func (n *node) add(input, job string) string {
	return n.submit(harness.Task{Input: input, Job: job}, SubmitOptions{})
}

func (n *node) submit(t harness.Task, o SubmitOptions) string {
	n.t.Helper()
	state, err := n.Submit(n.t.Context(), t, o)
	if err != nil {
		n.t.Fatal(err)
	}
	return state.TaskID
}

func (n *node) get(id string) State { return must(n.Get(n.t.Context(), id)) }

// expect waits for a task to stop, with this status and error code.
func (n *node) expect(id string, status harness.Status, code string) State {
	n.t.Helper()
	s := must(n.Wait(n.t.Context(), id, patience))
	got := ""
	if s.Error != nil {
		got = s.Error.Code
	}
	if s.Status != status || got != code {
		n.t.Fatalf("task %q is %s (%v), want %s %s", s.Title, s.Status, s.Error, status, code)
	}
	return s
}

func (n *node) awaitRuns(count int) {
	n.t.Helper()
	eventually(n.t, "tasks to start", func() bool { return len(n.runs()) >= count })
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > patience {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}
