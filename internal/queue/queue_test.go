package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"tandem/harness"
)

// behaviours hold on every database. Each gets an empty one.
var behaviours = map[string]func(*testing.T, Config){
	"results keep digits and meta":           testResult,
	"a key gives one task":                   testIdempotency,
	"lists filter and page":                  testList,
	"large tasks take turns":                 testLarge,
	"jobs take turns":                        testFairness,
	"cancelling ends a task once":            testCancel,
	"approval survives a restart":            testApproval,
	"an outage is waited out":                testOutage,
	"deadlines pass in the queue and in run": testDeadline,
	"a broken run fails alone":               testBrokenRuns,
	"stopping requeues":                      testStop,
	"a guest keeps to its own":               testGuest,
	"events are live":                        testFollow,
	"old tasks are deleted":                  testRetention,
	"a session gives a fixed history":        testSession,
	"one undo runs at a time":                testUndo,
	"backups go with their tasks or by age":  testBackups,
}

func TestSQLite(t *testing.T) {
	t.Parallel()
	for name, test := range behaviours {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, Config{Dir: t.TempDir()})
		})
	}
}

func testResult(t *testing.T, c Config) {
	n := open(t, c)
	const meta = `{"z":1e999,"a":"<é\u0000>","n":10000000000000000000001}`
	id := n.submit(harness.Task{Input: "echo\n\x1b one", ID: "mine", Meta: json.RawMessage(meta)}, SubmitOptions{})
	s := n.expect(id, harness.Done, "")
	if s.ID != "mine" || string(s.Meta) != meta || string(s.Value) != "123456789012345678901234567890.10" || s.Title != "echo one" || s.EndedAt.Before(s.CreatedAt) {
		t.Errorf("got %+v", s)
	}
	record := must(n.Record(t.Context(), id))
	if string(record.Task.Meta) != meta || len(record.Trace) != 2 || record.Trace[1].Kind != harness.EventVerdict {
		t.Errorf("got %+v", record)
	}
	for _, unknown := range []string{"none", "a\x00b", "\xff"} {
		if _, err := n.Wait(t.Context(), unknown, patience); !errors.Is(err, ErrNotFound) {
			t.Errorf("waiting for %q: %v", unknown, err)
		}
	}
}

func testIdempotency(t *testing.T, c Config) {
	n := open(t, c)
	ids := make([]string, 8)
	var group sync.WaitGroup
	for i := range ids {
		group.Go(func() { ids[i] = n.submit(harness.Task{Input: "echo"}, SubmitOptions{Key: "k"}) })
	}
	group.Wait()
	n.expect(ids[0], harness.Done, "")
	if len(slices.Compact(ids)) != 1 || len(n.runs()) != 1 {
		t.Errorf("ids %v, runs %v", ids, n.runs())
	}
	if _, err := n.Submit(t.Context(), harness.Task{Input: "other"}, SubmitOptions{Key: "k"}); !errors.Is(err, ErrConflict) {
		t.Errorf("another body: %v", err)
	}
}

func testList(t *testing.T, c Config) {
	n := open(t, c)
	var want []string
	for i := range 5 {
		want = slices.Insert(want, 0, n.submit(harness.Task{Input: "echo", Job: "a", ID: fmt.Sprint(i)}, SubmitOptions{}))
		n.expect(want[0], harness.Done, "")
	}
	broken := n.add("panic", "b")
	n.expect(broken, harness.Failed, harness.CodeInternal)
	ids := func(f Filter) (all []string) {
		for f.Limit = 2; ; {
			page := must(n.List(t.Context(), f))
			for _, s := range page.Tasks {
				all = append(all, s.TaskID)
			}
			if f.Cursor = page.Next; f.Cursor == "" {
				return all
			}
		}
	}
	for f, want := range map[Filter][]string{
		{Job: "a"}: want, {Skill: "echo", Verdict: harness.Verified}: want, {ID: "4"}: want[:1],
		{Status: harness.Failed}: {broken}, {}: append([]string{broken}, want...), {Job: "c"}: nil,
	} {
		if got := ids(f); !slices.Equal(got, want) {
			t.Errorf("%+v lists %v, want %v", f, got, want)
		}
	}
	if got := must(n.Job(t.Context(), "a")); got != (Progress{"a", Counts{Total: 5, Done: 5, Verified: 5}}) {
		t.Errorf("progress %+v", got)
	}
	if _, err := n.Job(t.Context(), "c"); !errors.Is(err, ErrNotFound) {
		t.Errorf("unknown job: %v", err)
	}
}

func testFairness(t *testing.T, c Config) {
	c.Concurrency = 2
	n := open(t, c)
	var big []string
	for i := range 20 {
		big = append(big, n.add(fmt.Sprint("hold big ", i), "big"))
	}
	n.awaitRuns(3) // its first task, and the backlog's two places
	if first, last := n.get(big[3]).Place, n.get(big[19]).Place; first != 1 || last != 17 {
		t.Errorf("places %d and %d, want 1 and 17", first, last)
	}
	if stats := must(n.Stats(t.Context())); stats.Queued != 17 || stats.Running != 3 || stats.Oldest <= 0 {
		t.Errorf("stats %+v", stats)
	}
	n.expect(n.add("echo lone", "other"), harness.Done, "") // while none of the big job's has ended

	n.add("hold small", "")
	n.awaitRuns(5)
	small := []string{n.add("echo 1", ""), n.add("echo 2", ""), n.add("echo 3", "")}
	for i, id := range small {
		if got, want := n.get(id).Place, 3+2*i; got != want {
			t.Errorf("a second job's task %d has place %d, want %d", i, got, want)
		}
	}
	n.SetConcurrency(1)
	must(n.Cancel(t.Context(), big[1]))
	for _, id := range big[2:7] { // each frees the only place for the next in line
		eventually(t, "the next task to run", func() bool { return slices.Contains(n.runs(), n.get(id).Title) })
		must(n.Cancel(t.Context(), id))
	}
	n.expect(small[2], harness.Done, "")
	want := []string{"hold big 3", "hold big 4", "echo 1", "hold big 5", "echo 2", "hold big 6", "echo 3"}
	if got := n.runs()[5:12]; !slices.Equal(got, want) {
		t.Errorf("ran %q, want %q", got, want)
	}
}

func testCancel(t *testing.T, c Config) {
	c.Concurrency = 1
	n := open(t, c)
	first, running, queued := n.add("hold", "j"), n.add("hold", "j"), n.add("echo never", "j")
	n.awaitRuns(2)
	for _, id := range []string{queued, running, running} {
		must(n.Cancel(t.Context(), id))
		n.expect(id, harness.Cancelled, harness.CodeCancelled)
	}
	after := n.add("echo after", "j") // needs the place of the cancelled run
	n.expect(after, harness.Done, "")
	if _, err := n.Cancel(t.Context(), after); !errors.Is(err, ErrConflict) {
		t.Errorf("cancelling what is done: %v", err)
	}
	close(n.release)
	n.expect(first, harness.Done, "")
	n.Drain(t.Context())
	if slices.Contains(n.runs(), "echo never") || n.ended.Load() != 4 {
		t.Errorf("runs %q, and %d results", n.runs(), n.ended.Load())
	}
}

func testApproval(t *testing.T, c Config) {
	c.Concurrency = 1
	n := open(t, c)
	yes := n.submit(harness.Task{Input: "effect", Deadline: "1h"}, SubmitOptions{})
	no, slow := n.add("effect", ""), n.add("effect slowly", "")
	for _, id := range []string{yes, no, slow} { // more than there are places
		n.expect(id, harness.Waiting, "")
	}
	n.expect(n.submit(harness.Task{Input: "effect"}, SubmitOptions{Unattended: true}), harness.Failed, harness.CodeDeclined)
	expires := must(n.store.Get(t.Context(), yes)).Expires
	n.stop()

	n = open(t, c)
	if s := n.get(yes); string(s.Approval.Args) != `{"to":"<ops>"}` || must(n.Stats(t.Context())).Waiting != 3 {
		t.Fatalf("after a restart: %+v", s)
	}
	if _, err := n.Decide(t.Context(), yes, "a0", true); !errors.Is(err, ErrConflict) {
		t.Errorf("a stale id: %v", err)
	}
	must(n.Decide(t.Context(), yes, "a1", true))
	if s := must(n.Decide(t.Context(), no, "a1", false)); s.Status != harness.Failed {
		t.Errorf("a denied task is %s, so a node that need not ask could run it", s.Status)
	}
	n.expect(yes, harness.Done, "")
	n.expect(no, harness.Failed, harness.CodeDeclined)
	if trace := must(n.Record(t.Context(), no)).Trace; len(trace) != 2 || trace[1].Kind != harness.EventApproval {
		t.Errorf("the denied task's trace is %v", trace)
	}
	if _, err := n.Decide(t.Context(), no, "a1", true); !errors.Is(err, ErrConflict) || n.effects.Load() != 1 {
		t.Errorf("approving what was denied: %v, with %d effects", err, n.effects.Load())
	}
	if must(n.store.Get(t.Context(), yes)).Expires <= expires {
		t.Error("the wait for approval counted against the deadline")
	}

	must(n.Decide(t.Context(), slow, "a1", true))
	eventually(t, "the effect", func() bool { return n.effects.Load() == 2 })
	must(n.Cancel(t.Context(), slow))
	n.expect(slow, harness.Cancelled, harness.CodeEffectUnknown)
}

func testOutage(t *testing.T, c Config) {
	c.Concurrency = 2
	n := open(t, c)
	n.down.Store(true)
	var stalled []string
	for range 10 {
		stalled = append(stalled, n.add("model", "j"))
	}
	n.expect(n.add("echo needs no model", "j"), harness.Done, "")
	n.expect(n.submit(harness.Task{Input: "model"}, SubmitOptions{FailFast: true}), harness.Failed, harness.CodeUnavailable)
	for _, id := range stalled {
		eventually(t, "a notice", func() bool { return len(n.get(id).Notices) == 1 })
	}

	start, before := time.Now(), len(n.runs())
	time.Sleep(probeEvery / 2)
	if tries := len(n.runs()) - before; tries > c.Concurrency+1+int(time.Since(start)/probeEvery) {
		t.Errorf("stalled tasks were tried %d times in %v", tries, time.Since(start))
	}
	n.expect(n.submit(harness.Task{Input: "model", Deadline: "50ms"}, SubmitOptions{}), harness.Failed, harness.CodeDeadline)
	n.down.Store(false)
	for _, id := range stalled {
		n.expect(id, harness.Done, "")
		if trace := must(n.Record(t.Context(), id)).Trace; len(trace) != 2 {
			t.Errorf("the trace keeps fruitless tries: %v", trace)
		}
	}
}

// If each cancelled task's ticket used up a probe, the last task would wait longer than the test does.
func TestCancelledTasksDoNotProlongAnOutage(t *testing.T) {
	t.Parallel()
	n := open(t, Config{})
	n.down.Store(true)
	ids := make([]string, patience/probeEvery+10)
	var group sync.WaitGroup
	for i := range ids {
		group.Go(func() { ids[i] = n.add("model", "j") })
	}
	group.Wait()
	n.awaitRuns(len(ids))
	last := n.add("model", "j")
	eventually(t, "a notice", func() bool { return len(n.get(last).Notices) == 1 })
	for _, id := range ids {
		group.Go(func() { must(n.Cancel(t.Context(), id)) })
	}
	group.Wait()
	n.down.Store(false)
	n.expect(last, harness.Done, "")
}

func testDeadline(t *testing.T, c Config) {
	c.Concurrency = 1
	n := open(t, c)
	n.expect(n.submit(harness.Task{Input: "hold", Deadline: "100ms"}, SubmitOptions{}), harness.Failed, harness.CodeDeadline)
	n.add("hold", "j")
	n.add("hold", "j")
	n.expect(n.submit(harness.Task{Input: "echo late", Job: "j", Deadline: "1ms"}, SubmitOptions{}), harness.Failed, harness.CodeDeadline)
}

func testBrokenRuns(t *testing.T, c Config) {
	n := open(t, c)
	panics, garbles, sound := n.add("panic", ""), n.add("garble", ""), n.add("echo", "")
	n.expect(panics, harness.Failed, harness.CodeInternal)
	n.expect(garbles, harness.Failed, harness.CodeInternal)
	n.expect(sound, harness.Done, "")
}

func testStop(t *testing.T, c Config) {
	n := open(t, c)
	id, effect := n.add("hold", ""), n.add("effect slowly", "")
	n.expect(effect, harness.Waiting, "")
	must(n.Decide(t.Context(), effect, "a1", true))
	eventually(t, "both to run", func() bool { return n.effects.Load() == 1 && slices.Contains(n.runs(), "hold") })
	waited := make(chan State)
	go func() { waited <- must(n.Wait(t.Context(), id, -1)) }()
	soon, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	n.Drain(soon)
	if s := <-waited; s.Status != harness.Queued {
		t.Errorf("after a stop the task is %s", s.Status)
	}
	if _, err := n.Submit(t.Context(), harness.Task{Input: "echo"}, SubmitOptions{}); !errors.Is(err, ErrUnavailable) || n.Ping(t.Context()) == nil {
		t.Errorf("a stopped queue takes tasks: %v", err)
	}
	n.stop()

	n = open(t, c)
	n.expect(effect, harness.Failed, harness.CodeEffectUnknown) // its journal was kept
	n.awaitRuns(2)
	time.AfterFunc(20*time.Millisecond, func() { close(n.release) })
	n.Drain(t.Context()) // this time the task may finish
	n.expect(id, harness.Done, "")
}

func testGuest(t *testing.T, c Config) {
	server := open(t, c)
	server.down.Store(true)
	left, waited := server.add("model left", ""), server.add("model waited for", "")
	resent := server.submit(harness.Task{Input: "model resent"}, SubmitOptions{Key: "k"})
	server.stop()

	c.Guest = true
	guest := open(t, c)
	guest.expect(guest.add("echo", ""), harness.Done, "")
	guest.expect(waited, harness.Done, "")
	guest.submit(harness.Task{Input: "model resent"}, SubmitOptions{Key: "k"})
	eventually(t, "the resent task", func() bool { return guest.get(resent).Status == harness.Done })
	unfinished := guest.add("hold", "")
	guest.awaitRuns(4)
	guest.stop()
	if slices.Contains(guest.runs(), "model left") {
		t.Error("the guest ran the server's backlog")
	}

	c.Guest = false
	server = open(t, c)
	close(server.release)
	server.expect(left, harness.Done, "")
	server.expect(unfinished, harness.Done, "")
}

func testFollow(t *testing.T, c Config) {
	n := open(t, c)
	followLive(t, n, n)
}

// followLive follows, on one node, a task that the other runs and ends only once its first event has been seen.
func followLive(t *testing.T, runs, follows *node) {
	id := runs.add("hold", "")
	follow := func(after int, seen func(string)) (got []string) {
		err := follows.Follow(t.Context(), id, after, func(u Update) error {
			if u.Event != nil {
				got = append(got, fmt.Sprint(u.Number, " ", u.Event.Text))
				seen(u.Event.Text)
			} else if u.State.Status.Ended() {
				got = append(got, string(u.State.Status))
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
		return got
	}
	got := follow(0, func(text string) {
		if text == "routed" {
			runs.release <- struct{}{}
		}
	})
	if want := []string{"1 routed", "2 verified", "done"}; !slices.Equal(got, want) {
		t.Errorf("followed %q, want %q", got, want)
	}
	if got, want := follow(1, func(string) {}), []string{"2 verified", "done"}; !slices.Equal(got, want) {
		t.Errorf("resumed %q, want %q", got, want)
	}
}

func testRetention(t *testing.T, c Config) {
	c.Retention = time.Millisecond
	n := open(t, c)
	waiting := n.add("effect", "")
	n.expect(waiting, harness.Waiting, "")
	old := n.submit(harness.Task{Input: "echo"}, SubmitOptions{Key: "k"})
	eventually(t, "the deletion", func() bool { _, err := n.Get(t.Context(), old); return errors.Is(err, ErrNotFound) })
	n.expect(waiting, harness.Waiting, "")
	n.submit(harness.Task{Input: "another"}, SubmitOptions{Key: "k"}) // the key went with its task
}

func TestInvalidTasksNameTheField(t *testing.T) {
	t.Parallel()
	n := open(t, Config{})
	for field, task := range map[string]harness.Task{
		"input":              {},
		"job":                {Input: "x", Job: "a\x00"},
		"id":                 {Input: "x", ID: strings.Repeat("x", maxName+1)},
		"deadline":           {Input: "x", Deadline: "-1s"},
		"meta":               {Input: "x", Meta: json.RawMessage("{")},
		"documents[0].text":  {Input: "x", Documents: []harness.Document{{Text: "\xff"}}},
		"history[0].content": {Input: "x", History: []harness.Turn{{Content: "\x00"}}},
	} {
		_, err := n.Submit(t.Context(), task, SubmitOptions{})
		if refusal, ok := errors.AsType[*InvalidError](err); !ok || refusal.Field != field {
			t.Errorf("%s: got %#v", field, err)
		}
	}
	if page := must(n.List(t.Context(), Filter{})); len(page.Tasks) > 0 {
		t.Errorf("stored %v", page.Tasks)
	}
}

// A clock answers with the task's present.
type clock struct{ *fake }

func (clock) Run(_ context.Context, t harness.Task, _ harness.Options) harness.Result {
	return harness.Result{Status: harness.Done, Answer: t.Now.Format(time.RFC3339Nano)}
}

func TestThePresentIsTheCallersOrElseThatOfAcceptance(t *testing.T) {
	n := open(t, Config{Runner: clock{newFake()}})
	const stated = "2026-03-01T23:30:00+05:45"
	if got := n.expect(n.submit(harness.Task{Input: "a", Now: must(time.Parse(time.RFC3339, stated))}, SubmitOptions{}), harness.Done, ""); got.Answer != stated {
		t.Errorf("the stated present became %s", got.Answer)
	}
	first := n.expect(n.submit(harness.Task{Input: "a"}, SubmitOptions{Key: "k"}), harness.Done, "")
	if !must(time.Parse(time.RFC3339, first.Answer)).Equal(first.CreatedAt) {
		t.Errorf("a task accepted at %v ran as of %s", first.CreatedAt, first.Answer)
	}
	if again := n.submit(harness.Task{Input: "a"}, SubmitOptions{Key: "k"}); again != first.TaskID {
		t.Error("the same key gave another task")
	}
}
