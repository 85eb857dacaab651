package store

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"tandem/harness"
)

const (
	rowsAtOnce = 25  // in one statement, which spares PostgreSQL a round trip for each
	feedSize   = 100 // tasks queued in one write, so that other writes do not wait long behind it
)

// A Batch is an uploaded file of tasks, which share a job.
type Batch struct {
	Seq     int64
	ID, Job string
	Created int64
	Layout  []byte
}

// A NewRow is one row of a batch that is to be stored.
type NewRow struct {
	Content []byte
	Doubted bool        // it is never verified, whatever becomes of its task
	Task    *Submission // nil if it could not be read
}

// AddBatch stores a batch whole, or not at all. Feed queues its tasks.
func (s *Store) AddBatch(ctx context.Context, b Batch, rows []NewRow) (Batch, error) {
	pending := make([]any, len(rows))
	for i, row := range rows {
		if row.Task != nil {
			pending[i], _ = json.Marshal(row.Task) // it holds only text, bytes and numbers
		}
	}
	err := s.write(ctx, func(tx *tx) error {
		b.Created, tx.grew = tx.now, true
		tx.row(`INSERT INTO tandem_batches (id, job, created, layout) VALUES ($1, $2, $3, $4) RETURNING seq`, args{b.ID, b.Job, b.Created, b.Layout}, &b.Seq)
		done := 0
		for some := range slices.Chunk(rows, rowsAtOnce) {
			values, tuples := args{b.Seq}, []string{}
			for _, row := range some {
				n := len(values)
				tuples = append(tuples, fmt.Sprintf("($1, $%d, $%d, $%d, $%d)", n+1, n+2, n+3, n+4))
				values = append(values, done+1, row.Doubted, pending[done], row.Content)
				done++
			}
			tx.exec(`INSERT INTO tandem_rows (batch, number, doubted, pending, content) VALUES `+strings.Join(tuples, ", "), values...)
		}
		return nil
	})
	return b, err
}

// Feed queues some of the tasks that each batch still holds, and reports whether there may be more.
func (s *Store) Feed(ctx context.Context) (more bool, err error) {
	var batches []int64
	err = s.read(ctx, func(q *queries) error {
		batches = column[int64](q, `SELECT DISTINCT batch FROM tandem_rows WHERE pending IS NOT NULL`)
		return nil
	})
	for _, batch := range batches {
		if err := s.write(ctx, func(tx *tx) error { tx.feed(batch); return nil }); err != nil {
			return false, err
		}
	}
	return len(batches) > 0, err
}

func (tx *tx) feed(batch int64) {
	var numbers []int
	var tasks [][]byte
	var number int
	var task []byte
	tx.each(`SELECT number, pending FROM tandem_rows WHERE batch = $1 AND pending IS NOT NULL ORDER BY number LIMIT $2`,
		args{batch, feedSize}, []any{&number, &task}, func() { numbers, tasks = append(numbers, number), append(tasks, task) })
	for i, number := range numbers {
		var in Submission
		var seq any // a damaged row is left with no task, and so shows as failed
		if json.Unmarshal(tasks[i], &in) == nil {
			seq = tx.insert(in).Seq
		}
		tx.exec(`UPDATE tandem_rows SET task = $1, pending = NULL WHERE batch = $2 AND number = $3`, seq, batch, number)
	}
}

// CancelBatch cancels some of a batch's unfinished tasks, and returns them. With none, all have ended.
func (s *Store) CancelBatch(ctx context.Context, b Batch) (ended []Task, err error) {
	err = s.write(ctx, func(tx *tx) error {
		tx.feed(b.Seq)
		// The running ones go last, or queued ones would start in their places.
		for _, status := range []harness.Status{harness.Queued, harness.Waiting, harness.Running} {
			if ended = tx.tasks(`WHERE job = $1 AND status = $2 LIMIT $3`, b.Job, string(status), sweepSize); len(ended) > 0 {
				break
			}
		}
		for i := range ended {
			tx.abort(&ended[i], harness.Cancelled, harness.CodeCancelled, "the batch was cancelled")
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return ended, nil
}

func (q *queries) batches(clause string, values ...any) (all []Batch) {
	var b Batch
	q.each(`SELECT seq, id, job, created, layout FROM tandem_batches `+clause, values, []any{&b.Seq, &b.ID, &b.Job, &b.Created, &b.Layout}, func() { all = append(all, b) })
	return all
}

// Batch returns one batch.
func (s *Store) Batch(ctx context.Context, id string) (b Batch, err error) {
	err = s.read(ctx, func(q *queries) error {
		if Storable(id) {
			if found := q.batches(`WHERE id = $1`, id); len(found) == 1 {
				b = found[0]
				return nil
			}
		}
		return refuse(ErrNotFound, "no batch has the id %.64q; it may have passed the retention period", id)
	})
	return b, err
}

// Batches returns the batches before a Seq, newest first.
func (s *Store) Batches(ctx context.Context, before int64, limit int) (all []Batch, err error) {
	err = s.read(ctx, func(q *queries) error {
		all = q.batches(`WHERE seq < $1 ORDER BY seq DESC LIMIT $2`, before, limit)
		return nil
	})
	return all, err
}

// PruneBatches deletes the batches from before a time of which no task is left.
func (s *Store) PruneBatches(ctx context.Context, before time.Time) error {
	const spent = `FROM tandem_batches b WHERE created < $1 AND NOT EXISTS (SELECT 1 FROM tandem_tasks t WHERE t.job = b.job)
		AND NOT EXISTS (SELECT 1 FROM tandem_rows WHERE batch = b.seq AND pending IS NOT NULL)`
	var batches []int64
	err := s.read(ctx, func(q *queries) error {
		batches = column[int64](q, `SELECT seq `+spent, before.UnixMilli())
		return nil
	})
	for _, batch := range batches {
		if err := s.write(ctx, func(tx *tx) error { tx.exec(`DELETE FROM tandem_batches WHERE seq = $1`, batch); return nil }); err != nil {
			return err
		}
	}
	return err
}
