package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"tandem/harness"
	"tandem/internal/batch"
	"tandem/internal/store"
	"tandem/skills"
)

// feedEvery is how often a server looks for rows that a stopped one had not yet queued.
const feedEvery = 5 * time.Second

// A Batch is an uploaded file of tasks.
type Batch struct {
	ID        string          `json:"id"`
	Name      string          `json:"name" doc:"The file's."`
	Job       string          `json:"job" doc:"The job of its tasks."`
	CreatedAt time.Time       `json:"created_at"`
	Columns   []string        `json:"columns" nullable:"false"`
	Fields    []string        `json:"fields,omitempty" doc:"The top-level fields of the schema."`
	Schema    json.RawMessage `json:"schema,omitempty"`
	Notices   []string        `json:"notices,omitempty" doc:"Remarks on how the file was read."`
	Progress  RowCounts       `json:"progress"`
}

// RowCounts count a batch's rows by status and verdict.
type RowCounts struct {
	Counts
	Corrected   int `json:"corrected" doc:"These rows are counted under no verdict."`
	NeedsReview int `json:"needs_review"`
}

// A BatchPage is part of the list of batches, newest first.
type BatchPage struct {
	Batches []Batch `json:"batches" nullable:"false"`
	Next    string  `json:"next,omitempty" doc:"The cursor of the next page. The last page has none."`
}

// Vet refuses options that no row could run with, and gives each row that would be refused its Refusal.
func (q *Queue) Vet(every harness.Task, items []batch.Item) error {
	every.Input = "any"
	if err := q.validate(every, SubmitOptions{}); err != nil {
		return err
	}
	for i, item := range items {
		if item.Refusal != nil {
			continue
		}
		if every.Schema != nil {
			item.Task.Schema = nil // compiling it again for each row would take seconds
		}
		err := q.validate(item.Task, SubmitOptions{})
		if err == nil {
			_, err = submission(newID(), TaskBody{Task: item.Task})
		}
		if refusal, ok := errors.AsType[*InvalidError](err); ok {
			items[i].Refusal = &skills.Error{Code: refusal.Code, Message: refusal.Message}
		}
	}
	return nil
}

// SubmitBatch returns once all the rows, which Vet has seen, are on disk. They run as one job.
func (q *Queue) SubmitBatch(ctx context.Context, layout batch.Layout, items []batch.Item) (Batch, error) {
	if err := q.accepting(); err != nil {
		return Batch{}, err
	}
	b := store.Batch{ID: newID()}
	b.Job = "batch-" + b.ID
	b.Layout, _ = store.Encode(layout) // it holds only text, and a schema that was compiled
	rows := make([]store.NewRow, len(items))
	for i, item := range items {
		rows[i].Content, _ = store.Encode(item) // likewise
		if item.Refusal != nil {
			continue
		}
		item.Task.Job = b.Job
		task, err := submission(newID(), TaskBody{Task: item.Task})
		if err != nil {
			return Batch{}, err
		}
		rows[i].Task, rows[i].Doubted = &task, len(item.Empty) > 0
	}
	b, err := q.store.AddBatch(ctx, b, rows)
	if err != nil {
		return Batch{}, err
	}
	select {
	case q.uploaded <- struct{}{}:
	default:
	}
	// The batch is stored, so nothing from here on may look like a refusal.
	described := describe(b, layout)
	for _, row := range rows {
		if row.Task == nil {
			described.Progress.add(store.Tally{Status: harness.Failed, NeedsReview: true, Rows: 1})
		} else {
			described.Progress.add(store.Tally{Status: harness.Queued, Rows: 1})
		}
	}
	return described, nil
}

// feed queues the rows of stored batches until ctx ends. A guest leaves a stopped server's batches alone.
func (q *Queue) feed(ctx context.Context) {
	for more := !q.config.Guest; ctx.Err() == nil; {
		if more {
			more, _ = q.store.Feed(ctx)
			continue
		}
		select {
		case <-q.uploaded:
			more = true
		case <-time.After(feedEvery):
			more = !q.config.Guest
		case <-ctx.Done():
		}
	}
}

func describe(b store.Batch, l batch.Layout) Batch {
	return Batch{ID: b.ID, Name: l.Name, Job: b.Job, CreatedAt: instant(b.Created), Columns: l.Columns, Fields: l.Fields, Schema: l.Schema, Notices: l.Notices}
}

func (c *RowCounts) add(t store.Tally) {
	if t.Corrected {
		c.Corrected, t.Verdict = c.Corrected+t.Rows, ""
	}
	if t.NeedsReview {
		c.NeedsReview += t.Rows
	}
	c.Counts.add(t.Status, t.Verdict, t.Rows)
}

func layoutOf(b store.Batch) (l batch.Layout, err error) {
	if err := json.Unmarshal(b.Layout, &l); err != nil {
		return l, fmt.Errorf("batch %s is damaged: %w", b.ID, err)
	}
	return l, nil
}

func (q *Queue) withProgress(ctx context.Context, b store.Batch) (Batch, error) {
	layout, err := layoutOf(b)
	if err != nil {
		return Batch{}, err
	}
	described := describe(b, layout)
	tallies, err := q.store.CountRows(ctx, b)
	for _, t := range tallies {
		described.Progress.add(t)
	}
	return described, err
}

// Batch returns a batch with its progress.
func (q *Queue) Batch(ctx context.Context, id string) (Batch, error) {
	b, err := q.store.Batch(ctx, id)
	if err != nil {
		return Batch{}, err
	}
	return q.withProgress(ctx, b)
}

// Batches returns one page of batches.
func (q *Queue) Batches(ctx context.Context, cursor string, limit int) (BatchPage, error) {
	page := BatchPage{Batches: []Batch{}}
	before, err := parseCursor(cursor)
	if err != nil {
		return page, err
	}
	stored, err := q.store.Batches(ctx, before, limit+1)
	if len(stored) > limit {
		stored, page.Next = stored[:limit], strconv.FormatInt(stored[limit-1].Seq, 10)
	}
	for _, b := range stored {
		described, err := q.withProgress(ctx, b)
		if err != nil {
			return page, err
		}
		page.Batches = append(page.Batches, described)
	}
	return page, err
}

// CancelBatch cancels the tasks of a batch that have not ended, even if its caller leaves meanwhile.
func (q *Queue) CancelBatch(ctx context.Context, id string) (Batch, error) {
	b, err := q.store.Batch(ctx, id)
	for more := true; more && err == nil; {
		var ended []store.Task
		ended, err = q.store.CancelBatch(context.WithoutCancel(ctx), b)
		q.report(ended...)
		more = len(ended) > 0
	}
	if err != nil {
		return Batch{}, err
	}
	return q.withProgress(ctx, b)
}
