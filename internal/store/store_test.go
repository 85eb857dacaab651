package store

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/riverqueue/river/rivermigrate"

	"tandem/harness"
	"tandem/internal/store/pgtest"
)

var writeFixture = flag.Bool("write-fixture", false, "write the fixture of the newest format, if there is none")

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// with opens a store for the length of a call.
func with(t *testing.T, c Config, use func(*Store)) {
	t.Helper()
	s, err := Open(t.Context(), c)
	if err != nil {
		t.Fatal(err)
	}
	defer func() { check(s.Close()) }()
	must(s.Join(t.Context()))
	use(s)
}

func submission(id string) Submission {
	return Submission{ID: id, Said: id, Key: id, Job: "job", Title: id, Meta: []byte(`{"n":1.10}`), Body: fmt.Appendf(nil, `{"input":%q,"meta":{"n":1.10}}`, id)}
}

// claim starts to run the next task that River delivers.
func claim(s *Store) *Run {
	runs := make(chan *Run, 1)
	delivery := must(s.Deliver(func(Lane, int) int { return 1 }, func(ctx context.Context, ticket Ticket) {
		if run := s.NewRun(ticket); run.Claim(ctx) == nil {
			runs <- run
		}
	}))
	defer delivery.Stop()
	return <-runs
}

var sampleApproval = harness.Approval{ID: "a1", Skill: "ticket", Args: json.RawMessage(`{"to":"ops"}`)}

// fill stores a task of each kind that must outlive an upgrade or a restore, one running as after a kill.
func fill(s *Store) {
	ctx := context.Background()
	must(s.Submit(ctx, submission("done")))
	must(claim(s).Finish(ctx, []harness.Event{{Kind: harness.EventVerdict, Text: "verified"}},
		harness.Result{Status: harness.Done, Verdict: harness.Verified, Value: json.RawMessage("12345678901234567890123")}))

	must(s.Submit(ctx, submission("waiting")))
	run := claim(s)
	check(run.Append(ctx, json.RawMessage(`"proposed"`)))
	must(run.Finish(ctx, nil, harness.Result{Status: harness.Waiting, Approval: &sampleApproval}))

	must(s.Submit(ctx, submission("running")))
	must(claim(s).Finish(ctx, nil, harness.Result{Status: harness.Waiting, Approval: &sampleApproval}))
	must(s.Decide(ctx, "running", "a1", true))
	claim(s)
	addBatch(s, 2)
}

// verify checks that all that fill stored is there, and that the unfinished tasks can go on.
func verify(t *testing.T, s *Store, format int) {
	ctx := t.Context()
	again := submission("done")
	again.ID = "another"
	done := must(s.Submit(ctx, again))
	if r := done.Result(); r.TaskID != "done" || r.Verdict != harness.Verified || string(r.Value) != "12345678901234567890123" || string(r.Meta) != `{"n":1.10}` {
		t.Errorf("the result is %+v", r)
	}
	if events := must(s.Events(ctx, done, 0)); len(events) != 1 || events[0].Text != "verified" || must(s.Input(ctx, done)).Input != "done" {
		t.Errorf("the trace is %+v", events)
	}
	if found := must(s.List(ctx, Filter{Text: "DON", Verdict: "verified", Before: 99, Limit: 9})); len(found) != 1 {
		t.Errorf("a search finds %+v", found)
	}
	if run := claim(s); run.Task.ID != "running" || must(run.Decide(ctx, sampleApproval)) != harness.Approved {
		t.Errorf("%s runs, or its stored approval no longer matches", run.Task.ID)
	}
	must(s.Decide(ctx, "waiting", "a1", true))
	run := claim(s)
	if entries := must(run.Entries(ctx)); len(entries) != 1 || must(run.Decide(ctx, sampleApproval)) != harness.Approved {
		t.Errorf("the journal is %s, or the approval is lost", entries)
	}
	other := sampleApproval
	other.Args = json.RawMessage(`{"to":"all"}`)
	if must(run.Decide(ctx, other)) != harness.Undecided {
		t.Error("an approval covers other arguments")
	}
	if fresh := must(s.Submit(ctx, submission("new"))); fresh.Seq <= run.Task.Seq {
		t.Errorf("a new task is number %d", fresh.Seq)
	}
	if format >= 3 {
		verifyBatch(t, s, 2)
	}
}

func newest() int { return len(must(fs.Glob(migrations, "migrations/*.sql"))) }

// The fixtures were written by the version that brought each format, and are never written again.
func TestEveryFormatOpens(t *testing.T) {
	t.Parallel()
	for format := 1; format <= newest(); format++ {
		fixture := fmt.Sprintf("testdata/format-%d.db.gz", format)
		if _, err := os.Stat(fixture); err != nil && *writeFixture && format == newest() {
			createFixture(t, fixture)
		}
		packed, err := os.ReadFile(fixture)
		if err != nil {
			t.Fatalf("%v; for a new format, run this test with -write-fixture", err)
		}
		dir := t.TempDir()
		check(os.WriteFile(filepath.Join(dir, File), must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(packed))))), 0o600))
		with(t, Config{Dir: dir}, func(s *Store) { verify(t, s, format) })
	}
}

func createFixture(t *testing.T, path string) {
	dir := t.TempDir()
	with(t, Config{Dir: dir}, fill)
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	must(w.Write(must(os.ReadFile(filepath.Join(dir, File)))))
	check(errors.Join(w.Close(), os.WriteFile(path, packed.Bytes(), 0o644)))
}

func TestRiverNeedsNoNewerTables(t *testing.T) {
	t.Parallel()
	with(t, Config{Dir: t.TempDir()}, func(s *Store) {
		if known := len(must(rivermigrate.New(s.driver, nil)).AllVersions()); known != riverFormat {
			t.Errorf("River has %d migrations: set riverFormat to that, and add a migration of ours", known)
		}
	})
}

func refusesNewerFormat(t *testing.T, c Config) {
	with(t, c, func(s *Store) { must(s.writer.Exec(`UPDATE tandem_format SET version = 99`)) })
	if _, err := Open(t.Context(), c); err == nil || !strings.Contains(err.Error(), "format 99") {
		t.Errorf("got %v", err)
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	t.Parallel()
	refusesNewerFormat(t, Config{Dir: t.TempDir()})
}

func TestOtherFileIsRefusedUnharmed(t *testing.T) {
	t.Parallel()
	dir, content := t.TempDir(), bytes.Repeat([]byte("not a database\n"), 100)
	path := filepath.Join(dir, File)
	check(os.WriteFile(path, content, 0o600))
	if _, err := Open(t.Context(), Config{Dir: dir}); err == nil || !strings.Contains(err.Error(), path) || !bytes.Equal(must(os.ReadFile(path)), content) {
		t.Errorf("got %v", err)
	}
}

func TestBackupRestores(t *testing.T) {
	t.Parallel()
	dir, restored := filepath.Join(t.TempDir(), "my data #1 %"), t.TempDir()
	backup := filepath.Join(t.TempDir(), "it's a copy.db")
	if err := Backup(t.Context(), dir, backup); err == nil {
		t.Error("backed up a folder with no database")
	}
	with(t, Config{Dir: dir}, func(s *Store) {
		fill(s)
		check(Backup(t.Context(), dir, backup)) // while it is open, with its writes still in the log
		if err := Backup(t.Context(), dir, backup); err == nil {
			t.Error("overwrote a backup")
		}
	})
	check(os.Rename(backup, filepath.Join(restored, File)))
	with(t, Config{Dir: restored}, func(s *Store) { verify(t, s, newest()) })
}

func TestFailedWriteSparesItsGroup(t *testing.T) {
	t.Parallel()
	with(t, Config{Dir: t.TempDir()}, func(s *Store) {
		must(s.writer.Exec(`PRAGMA max_page_count = 100`))
		var group []*write
		for _, id := range []string{"before", "huge", "after"} {
			in := submission(id)
			if id == "huge" {
				in.Body = make([]byte, 1<<20)
			}
			group = append(group, &write{do: func(tx *tx) error { tx.insert(in); return nil }, done: make(chan error, 1)})
		}
		s.commitGroup(group)
		if before, huge, after := <-group[0].done, <-group[1].done, <-group[2].done; before != nil || after != nil || !errors.Is(huge, ErrUnavailable) {
			t.Errorf("got %v, %v and %v", before, huge, after)
		}
		if counts, _, _ := s.Backlog(t.Context()); counts[harness.Queued] != 2 {
			t.Errorf("stored %v", counts)
		}
	})
}

func TestDeadlineDoesNotHideAnEffect(t *testing.T) {
	t.Parallel()
	with(t, Config{Dir: t.TempDir()}, func(s *Store) {
		in := submission("task")
		in.Deadline = time.Nanosecond
		first := must(s.Submit(t.Context(), in))
		run := claim(s)
		check(run.Append(t.Context(), json.RawMessage(`{"kind":"proposed","proposal":{"step":{"skill":"ticket","args":{}}},"so_far":{}}`)))
		check(run.Append(t.Context(), json.RawMessage(`{"kind":"started"}`)))
		check(s.Leave(t.Context()))
		if r := must(s.Expire(t.Context()))[0].Result(); r.Error.Code != harness.CodeEffectUnknown || len(r.Steps) != 1 || r.Steps[0].Skill != "ticket" {
			t.Errorf("got %+v", r)
		}
		must(s.Prune(t.Context(), time.Now().Add(time.Hour)))
		if next := must(s.Submit(t.Context(), in)); next.Seq <= first.Seq {
			t.Errorf("a new task has number %d, which a deleted one had", next.Seq)
		}
	})
}

func TestLostTicketIsOfferedAgain(t *testing.T) {
	t.Parallel()
	with(t, Config{Dir: t.TempDir()}, func(s *Store) {
		must(s.Submit(t.Context(), submission("task")))
		dropped := make(chan Ticket, 1)
		delivery := must(s.Deliver(func(Lane, int) int { return 1 }, func(_ context.Context, ticket Ticket) { dropped <- ticket }))
		late := s.NewRun(<-dropped)
		delivery.Stop()
		patrol := s.NewPatrol(0)
		must(patrol.Round(t.Context()))
		must(patrol.Round(t.Context()))
		run := claim(s)
		if first, again := late.Claim(t.Context()), run.Claim(t.Context()); !errors.Is(first, ErrFenced) || again != nil {
			t.Errorf("a second holder's claim gives %v, and a repeated claim %v", first, again)
		}
	})
}

func TestPostgres(t *testing.T) {
	t.Parallel()
	server := pgtest.Start(t)
	c := Config{Dir: t.TempDir(), Database: server.NewDatabase()}
	var nodes sync.WaitGroup
	for range 3 { // they all find it empty
		nodes.Go(func() { check(must(Open(t.Context(), c)).Close()) })
	}
	nodes.Wait()

	restored := Config{Dir: c.Dir, Database: server.NewDatabase()}
	with(t, c, func(s *Store) {
		fill(s)
		server.Run("pg_dump", "--format=custom", "--file=tandem.dump", c.Database)
	})
	server.Run("pg_restore", "--dbname="+restored.Database, "tandem.dump")
	with(t, restored, func(s *Store) { verify(t, s, newest()) })

	refusesNewerFormat(t, c)
	searches(t, Config{Dir: c.Dir, Database: server.NewDatabase()})
	batchOutlastsARestart(t, Config{Dir: c.Dir, Database: server.NewDatabase()})

	for _, address := range []string{strings.Replace(c.Database, "tandem@", "nobody:secret@", 1), "postgres://a:secret@b:port/c"} {
		if _, err := Open(t.Context(), Config{Dir: c.Dir, Database: address}); err == nil || strings.Contains(err.Error(), "secret") {
			t.Errorf("got %v", err)
		}
	}
}
