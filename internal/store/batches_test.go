package store

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"tandem/harness"
)

// addBatch stores a batch whose first row is unreadable and corrected, and whose second is doubted.
func addBatch(s *Store, tasks int) Batch {
	ctx := context.Background()
	rows := []NewRow{{Content: []byte(`"bad"`)}}
	for i := range tasks {
		task := submission(fmt.Sprint("row", i))
		task.Job = "batch-b"
		rows = append(rows, NewRow{Content: []byte(`{}`), Doubted: i == 0, Task: &task})
	}
	b := must(s.AddBatch(ctx, Batch{ID: "b", Job: "batch-b", Layout: []byte(`{}`)}, rows))
	check(s.Correct(ctx, b, 1, []byte(`"mine"`)))
	return b
}

// verifyBatch takes the batch of addBatch, none of whose tasks is queued yet, through the rest of its life.
func verifyBatch(t *testing.T, s *Store, tasks int) {
	ctx, later := t.Context(), time.Now().Add(time.Hour)
	b := must(s.Batch(ctx, "b"))
	count := func() map[harness.Status]int {
		counts := map[harness.Status]int{}
		for _, tally := range must(s.CountRows(ctx, b)) {
			counts[tally.Status] += tally.Rows
		}
		return counts
	}
	check(s.PruneBatches(ctx, later))
	if rows := must(s.Rows(ctx, b, 0, 2, false)); string(rows[0].Correction) != `"mine"` || !rows[1].Pending || count()[harness.Queued] != tasks {
		t.Fatalf("the rows are %+v", rows)
	}
	must(s.Feed(ctx))
	must(s.change(ctx, "row0", func(tx *tx, t *Task) error {
		tx.stop(t, done("units", harness.Verified, ""))
		return nil
	}))
	if rows := must(s.Rows(ctx, b, 0, 9, true)); len(rows) != 1 || rows[0].Result.TaskID != "row0" || string(rows[0].Result.Meta) != `{"n":1.10}` {
		t.Errorf("to review: %+v, want the doubted row alone", rows)
	}
	for ended := 1; ended > 0; {
		ended = len(must(s.CancelBatch(ctx, b)))
	}
	if got := count(); must(s.Feed(ctx)) || got[harness.Cancelled] != tasks-1 || got[harness.Done] != 1 {
		t.Errorf("after cancelling: %v", got)
	}
	check(s.Correct(ctx, b, 1, nil))
	check(s.PruneBatches(ctx, later))
	if rows := must(s.Rows(ctx, b, 0, 1, false)); !rows[0].NeedsReview || len(must(s.Batches(ctx, 9, 9))) != 1 {
		t.Errorf("with no correction: %+v", rows)
	}
	must(s.Prune(ctx, later))
	check(s.PruneBatches(ctx, later))
	if _, err := s.Batch(ctx, "b"); !errors.Is(err, ErrNotFound) {
		t.Errorf("the batch outlasts its tasks: %v", err)
	}
}

func batchOutlastsARestart(t *testing.T, c Config) {
	with(t, c, func(s *Store) { addBatch(s, feedSize+1) })
	with(t, c, func(s *Store) { verifyBatch(t, s, feedSize+1) })
}

func TestBatch(t *testing.T) {
	t.Parallel()
	batchOutlastsARestart(t, Config{Dir: t.TempDir()})
}
