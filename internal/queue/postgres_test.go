package queue

import (
	"context"
	"encoding/json"
	"errors"
	"testing"
	"time"

	"tandem/harness"
	"tandem/internal/store"
	"tandem/internal/store/pgtest"
)

func TestPostgres(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	run := func(name string, test func(*testing.T, Config)) {
		c := Config{Database: server.NewDatabase()}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c.Dir = t.TempDir()
			test(t, c)
		})
	}
	for name, test := range behaviours {
		run(name, test)
	}
	run("any node answers for any task", testAnyNode)
	run("nodes share the work", testSharing)
	run("a silent node is replaced and fenced off", testTakeover)
	run("a node with no endpoints keeps no task", testOneNodeDown)
	run("a task with a folder stays on its machine", testBoundTasks)
}

// elsewhere returns the config of another machine on the same database.
func elsewhere(t *testing.T, c Config) Config {
	c.Dir = t.TempDir()
	return c
}

func testAnyNode(t *testing.T, c Config) {
	other := open(t, elsewhere(t, c))
	c.Guest = true // so that it is this node that runs them
	runs := open(t, c)
	followLive(t, runs, other)

	id := runs.add("hold", "")
	runs.awaitRuns(2)
	must(other.Cancel(t.Context(), id))
	runs.Drain(t.Context()) // returns only if the run was interrupted
	if len(other.runs()) > 0 {
		t.Errorf("another node took a guest's tasks: %q", other.runs())
	}
}

func testSharing(t *testing.T, c Config) {
	c.Concurrency = 2
	a, b := open(t, c), open(t, elsewhere(t, c))
	var ids []string
	for range 30 {
		ids = append(ids, a.add("hold", "j"))
	}
	a.awaitRuns(2)
	b.awaitRuns(2)
	close(a.release)
	close(b.release)
	for _, id := range ids {
		b.expect(id, harness.Done, "")
	}
	if runs := len(a.runs()) + len(b.runs()); runs != len(ids) {
		t.Errorf("%d runs of %d tasks", runs, len(ids))
	}
}

// A zombie goes on after its task was taken from it.
type zombie struct {
	*fake
	journalled chan error
}

func (z zombie) Run(_ context.Context, t harness.Task, o harness.Options) harness.Result {
	result := z.fake.Run(context.Background(), t, o)
	z.journalled <- o.Journal.Append(context.Background(), json.RawMessage(`1`))
	result.Answer = "from the dead"
	return result
}

func testTakeover(t *testing.T, c Config) {
	c.lease = time.Second
	z := zombie{newFake(), make(chan error, 1)}
	silent := open(t, Config{Dir: t.TempDir(), Database: c.Database, Runner: z, lease: c.lease})
	id := silent.add("hold", "")
	eventually(t, "the first run", func() bool { return len(z.runs()) == 1 })
	silent.stopUpkeep()
	go silent.delivery.Stop() // returns with the run

	heir := open(t, c)
	heir.awaitRuns(1)
	close(z.release)
	if err := <-z.journalled; !errors.Is(err, store.ErrFenced) {
		t.Errorf("the old run's journal: %v", err)
	}
	silent.Drain(t.Context())
	close(heir.release)
	if s := heir.expect(id, harness.Done, ""); s.Answer != "hold" || silent.ended.Load() != 0 {
		t.Errorf("the old run stored its result: %+v", s)
	}
}

func testOneNodeDown(t *testing.T, c Config) {
	down := open(t, c)
	down.down.Store(true)
	var ids []string
	for range 10 {
		ids = append(ids, down.add("model", "j"))
	}
	down.awaitRuns(len(ids))
	open(t, elsewhere(t, c))
	for _, id := range append(ids, down.add("model", "j")) {
		down.expect(id, harness.Done, "")
	}
}

func TestLostDatabase(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	n := open(t, Config{Database: server.NewDatabase(), Concurrency: 1})
	ids := []string{n.add("hold", "j"), n.add("hold", "j"), n.add("echo", "j")}
	n.awaitRuns(2)
	server.Crash()
	if _, err := n.Submit(t.Context(), harness.Task{Input: "echo"}, SubmitOptions{}); !errors.Is(err, ErrUnavailable) || n.Ping(t.Context()) == nil {
		t.Errorf("with no database: %v", err)
	}
	close(n.release) // the results have nowhere to go
	server.Resume()
	eventually(t, "the recovery", func() bool { return n.Ping(t.Context()) == nil })
	for _, id := range ids {
		eventually(t, "a result", func() bool { s, _ := n.Get(t.Context(), id); return s.Status == harness.Done })
	}
	if len(n.runs()) != len(ids) {
		t.Errorf("runs %q", n.runs())
	}
}
