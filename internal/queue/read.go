package queue

import (
	"cmp"
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"tandem/harness"
	"tandem/internal/store"
)

// How far a place in the queue is counted. Counting to the end for every submission would make a
// long queue quadratic.
const (
	nearFront = 1000
	anywhere  = math.MaxInt32
)

const maxSearchWords = 32

func (q *Queue) state(ctx context.Context, t store.Task, countTo int) State {
	s := State{
		Result: t.Result(), Job: t.Job, Title: t.Title,
		CreatedAt: instant(t.Created), EndedAt: instant(t.Ended),
	}
	if t.Status != harness.Queued {
		s.StartedAt = instant(t.Started)
		return s
	}
	s.Place, _ = q.store.Place(ctx, t, countTo) // a task that is stored is not refused for want of its place
	switch t.Lane {
	case store.Stalled:
		s.Notices = []string{"No endpoint was up for this task. It runs when one is."}
	case store.Alone:
		s.Notices = []string{"The process died several times while this task ran, so it will run alone."}
	}
	return s
}

func instant(milliseconds int64) time.Time {
	if milliseconds == 0 {
		return time.Time{}
	}
	return time.UnixMilli(milliseconds).UTC()
}

// Get returns a task's state.
func (q *Queue) Get(ctx context.Context, id string) (State, error) {
	t, err := q.store.Get(ctx, id)
	if err != nil {
		return State{}, err
	}
	return q.state(ctx, t, anywhere), nil
}

// List returns one page of tasks.
func (q *Queue) List(ctx context.Context, f Filter) (Page, error) {
	filter, err := f.parse()
	if err != nil {
		return Page{}, err
	}
	size := filter.Limit
	filter.Limit++ // one more shows whether a page follows
	tasks, err := q.store.List(ctx, filter)
	if err != nil {
		return Page{}, err
	}
	page := Page{Tasks: []State{}}
	if len(tasks) > size {
		tasks = tasks[:size]
		page.Next = strconv.FormatInt(tasks[size-1].Seq, 10)
	}
	for _, t := range tasks {
		page.Tasks = append(page.Tasks, q.state(ctx, t, nearFront))
	}
	return page, nil
}

func (f Filter) parse() (store.Filter, error) {
	parsed := store.Filter{
		Status: string(f.Status), Verdict: string(f.Verdict), Job: f.Job, Skill: f.Skill, Label: f.ID,
		Text: f.Text, Limit: cmp.Or(f.Limit, 50),
	}
	if parsed.Limit < 1 || parsed.Limit > MaxPage {
		return parsed, invalid("limit", "it must be from 1 to %d", MaxPage)
	}
	if len(strings.Fields(f.Text)) > maxSearchWords {
		return parsed, invalid("q", "it has more than %d words; search for the rarest", maxSearchWords)
	}
	var err error
	if parsed.Before, err = parseCursor(f.Cursor); err != nil {
		return parsed, err
	}
	return parsed, checkTexts(text{"status", parsed.Status}, text{"verdict", parsed.Verdict}, text{"job", f.Job}, text{"skill", f.Skill}, text{"id", f.ID}, text{"q", f.Text})
}

// parseCursor gives a number past all others for no cursor.
func parseCursor(cursor string) (int64, error) {
	if cursor == "" {
		return math.MaxInt64, nil
	}
	n, err := strconv.ParseInt(cursor, 10, 64)
	if err != nil || n < 0 {
		return 0, invalid("cursor", "%.40q is not the next of an earlier page", cursor)
	}
	return n, nil
}

// Job counts a job's tasks.
func (q *Queue) Job(ctx context.Context, job string) (Progress, error) {
	tallies, err := q.store.Count(ctx, job)
	p := Progress{Job: job}
	for _, t := range tallies {
		p.add(t.Status, t.Verdict, t.Rows)
	}
	return p, err
}

// SkillRecords returns the record of each skill that has one.
func (q *Queue) SkillRecords(ctx context.Context) (map[string]SkillRecord, error) {
	return q.store.SkillRecords(ctx)
}

// Task returns a task as it was submitted.
func (q *Queue) Task(ctx context.Context, id string) (harness.Task, error) {
	t, err := q.store.Get(ctx, id)
	if err != nil {
		return harness.Task{}, err
	}
	input, err := q.store.Input(ctx, t)
	return input.Task, err
}

// Record returns a task with its state and its trace. A session's task has the history that it was given.
func (q *Queue) Record(ctx context.Context, id string) (Record, error) {
	t, err := q.store.Get(ctx, id)
	if err != nil {
		return Record{}, err
	}
	input, err := q.store.Input(ctx, t)
	if err != nil {
		return Record{}, err
	}
	if input.Session != "" {
		shown, _, err := q.shown(ctx, t)
		if err != nil {
			return Record{}, err
		}
		input.History = shown.Turns
	}
	events, err := q.store.Events(ctx, t, 0)
	if err != nil {
		return Record{}, err
	}
	record := Record{Task: input.Task, Form: input.Form, Result: q.state(ctx, t, anywhere), Trace: make([]harness.Event, len(events))}
	for i, e := range events {
		record.Trace[i] = e.Event
	}
	return record, nil
}

// Stats returns a snapshot for the metrics.
func (q *Queue) Stats(ctx context.Context) (Stats, error) {
	counts, oldest, err := q.store.Backlog(ctx)
	if err != nil {
		return Stats{}, err
	}
	return Stats{Queued: counts[harness.Queued], Running: counts[harness.Running], Waiting: counts[harness.Waiting], Oldest: oldest}, nil
}
