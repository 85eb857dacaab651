package queue

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"math"
	"strconv"
	"time"

	"tandem/harness"
	"tandem/internal/batch"
	"tandem/internal/schema"
	"tandem/internal/store"
)

// A RowPage is part of a batch's rows, in the file's order.
type RowPage struct {
	Rows []batch.Row `json:"rows" nullable:"false"`
	Next string      `json:"next,omitempty" doc:"The cursor of the next page. The last page has none."`
}

// Rows returns one page of a batch's rows, or of those that need a review.
func (q *Queue) Rows(ctx context.Context, id, cursor string, limit int, toReview bool) (page RowPage, err error) {
	var after int64
	if cursor != "" {
		if after, err = parseCursor(cursor); err != nil {
			return page, err
		}
	}
	b, err := q.store.Batch(ctx, id)
	if err != nil {
		return page, err
	}
	if page.Rows, err = q.rows(ctx, b, int(min(after, math.MaxInt32)), limit+1, toReview); len(page.Rows) > limit {
		page.Rows, page.Next = page.Rows[:limit], strconv.Itoa(page.Rows[limit-1].Number)
	}
	return page, err
}

func (q *Queue) rows(ctx context.Context, b store.Batch, after, limit int, toReview bool) ([]batch.Row, error) {
	stored, err := q.store.Rows(ctx, b, after, limit, toReview)
	rows := make([]batch.Row, len(stored))
	for i, r := range stored {
		var item batch.Item
		var correction *batch.Correction
		damage := json.Unmarshal(r.Content, &item)
		if damage == nil && r.Correction != nil {
			damage = json.Unmarshal(r.Correction, &correction)
		}
		if damage != nil {
			return nil, fmt.Errorf("row %d of batch %s is damaged: %w", r.Number, b.ID, damage)
		}
		if r.Pending {
			r.Result = &harness.Result{ID: item.Label, Status: harness.Queued}
		}
		rows[i] = batch.Row{Number: r.Number, Line: item.Line, Cells: item.Cells, NeedsReview: r.NeedsReview, Result: item.Result(r.Result), Correction: correction}
	}
	return rows, err
}

func (q *Queue) row(ctx context.Context, b store.Batch, number int) (batch.Row, error) {
	rows, err := q.rows(ctx, b, number-1, 1, false)
	if err != nil {
		return batch.Row{}, err
	}
	if len(rows) == 0 || rows[0].Number != number {
		return batch.Row{}, fmt.Errorf("%w: batch %s has no row %d", ErrNotFound, b.ID, number)
	}
	return rows[0], nil
}

// Correct stores a person's value for a row that has ended, or with nil takes it back.
func (q *Queue) Correct(ctx context.Context, id string, number int, c *batch.Correction) (batch.Row, error) {
	b, err := q.store.Batch(ctx, id)
	if err != nil {
		return batch.Row{}, err
	}
	row, err := q.row(ctx, b, number)
	if err != nil {
		return row, err
	}
	var encoded []byte
	if c != nil {
		if !row.Result.Status.Ended() {
			return row, fmt.Errorf("%w: row %d is %s; correct it once it has ended", ErrConflict, number, row.Result.Status)
		}
		if err := q.checkValue(ctx, b, row, c.Value); err != nil {
			return row, err
		}
		c.At = instant(time.Now().UnixMilli())
		if encoded, err = store.Encode(c); err != nil {
			return row, invalid("value", "%v", err)
		}
	}
	if err := q.store.Correct(ctx, b, number, encoded); err != nil {
		return row, err
	}
	return q.row(ctx, b, number)
}

// checkValue holds a correction to the batch's schema, or else to the one that the row brought.
func (q *Queue) checkValue(ctx context.Context, b store.Batch, row batch.Row, value json.RawMessage) error {
	layout, err := layoutOf(b)
	task := harness.Task{Schema: layout.Schema}
	if err == nil && task.Schema == nil && row.Result.TaskID != "" {
		task, err = q.Task(ctx, row.Result.TaskID)
	}
	if err != nil || task.Schema == nil {
		return err
	}
	compiled, err := schema.Compile(task.Schema)
	if err == nil {
		err = compiled.Validate(value)
	}
	if err != nil {
		return invalid("value", "it does not fit the schema: %v", err)
	}
	return nil
}

// Export returns the name of a batch's file, and a function that writes all its rows as they then stand.
func (q *Queue) Export(ctx context.Context, id string, f batch.Format) (name string, write func(io.Writer) error, err error) {
	b, err := q.store.Batch(ctx, id)
	if err != nil {
		return "", nil, err
	}
	layout, err := layoutOf(b)
	return layout.Name, func(w io.Writer) error { return batch.Export(w, layout, f, q.everyRow(ctx, b)) }, err
}

func (q *Queue) everyRow(ctx context.Context, b store.Batch) iter.Seq2[batch.Row, error] {
	return func(yield func(batch.Row, error) bool) {
		for after := 0; ; after += MaxPage {
			rows, err := q.rows(ctx, b, after, MaxPage, false)
			if err != nil {
				yield(batch.Row{}, err)
				return
			}
			for _, row := range rows {
				if !yield(row, nil) {
					return
				}
			}
			if len(rows) < MaxPage {
				return
			}
		}
	}
}
