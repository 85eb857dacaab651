package store

import (
	"context"

	"tandem/harness"
)

// A row's standing is that of its task, if it has one.
const (
	rowsWithTasks = `tandem_rows r LEFT JOIN tandem_tasks t ON t.seq = r.task`
	rowStatus     = `coalesce(t.status, CASE WHEN r.pending IS NULL THEN 'failed' ELSE 'queued' END)`
	rowVerdict    = `CASE WHEN r.doubted AND t.verdict = 'verified' THEN 'unverified' ELSE coalesce(t.verdict, '') END`
	rowToReview   = `(r.correction IS NULL AND ` + rowStatus + ` IN ('done', 'failed', 'cancelled') AND ` + rowVerdict + ` <> 'verified')`
)

// A Row is one row of a batch.
type Row struct {
	Number      int // from 1
	Content     []byte
	Correction  []byte
	NeedsReview bool            // it has ended, and is neither verified nor corrected
	Pending     bool            // its task is not yet queued
	Result      *harness.Result // nil if it has no task, or no longer
}

// Rows returns the rows of a batch after a number, or only those of them that need a review.
func (s *Store) Rows(ctx context.Context, b Batch, after, limit int, toReview bool) (rows []Row, err error) {
	query := `SELECT number, content, correction, ` + rowToReview + `, r.pending IS NOT NULL, coalesce(t.id, ''), coalesce(t.label, ''), ` + rowStatus + `,
		t.result, (SELECT meta FROM tandem_inputs i WHERE i.task = t.seq) FROM ` + rowsWithTasks + ` WHERE batch = $1 AND number > $2`
	if toReview {
		query += ` AND ` + rowToReview
	}
	err = s.read(ctx, func(q *queries) error {
		var r Row
		var t Task
		into := []any{&r.Number, &r.Content, &r.Correction, &r.NeedsReview, &r.Pending, &t.ID, &t.Label, &t.Status, &t.result, &t.meta}
		q.each(query+` ORDER BY number LIMIT $3`, args{b.Seq, after, limit}, into, func() {
			if r.Result = nil; t.ID != "" {
				r.Result = new(t.Result())
			}
			rows = append(rows, r)
		})
		return nil
	})
	return rows, err
}

// A Tally is a number of rows that stand alike.
type Tally struct {
	Status                 harness.Status
	Verdict                harness.Verdict
	Corrected, NeedsReview bool
	Rows                   int
}

// CountRows returns how the rows of a batch stand.
func (s *Store) CountRows(ctx context.Context, b Batch) (tallies []Tally, err error) {
	err = s.read(ctx, func(q *queries) error {
		var t Tally
		q.each(`SELECT `+rowStatus+`, `+rowVerdict+`, r.correction IS NOT NULL, `+rowToReview+`, count(*) FROM `+rowsWithTasks+` WHERE batch = $1 GROUP BY 1, 2, 3, 4`,
			args{b.Seq}, []any{&t.Status, &t.Verdict, &t.Corrected, &t.NeedsReview, &t.Rows}, func() { tallies = append(tallies, t) })
		return nil
	})
	return tallies, err
}

// Correct replaces a row's correction, or with nil removes it. The row's task stays as it is.
func (s *Store) Correct(ctx context.Context, b Batch, number int, correction []byte) error {
	var value any
	if correction != nil {
		value = correction
	}
	return s.write(ctx, func(tx *tx) error {
		tx.exec(`UPDATE tandem_rows SET correction = $1 WHERE batch = $2 AND number = $3`, value, b.Seq, number)
		return nil
	})
}
