package store

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"tandem/harness"
)

// Get returns one task.
func (s *Store) Get(ctx context.Context, id string) (t Task, err error) {
	err = s.read(ctx, func(q *queries) (err error) {
		t, err = q.task(id)
		return err
	})
	return t, err
}

// Place returns where a queued task stands, from 1. It returns 0 if that is beyond limit, since
// counting costs as much as the count.
func (s *Store) Place(ctx context.Context, t Task, limit int) (int, error) {
	var ahead int
	err := s.read(ctx, func(q *queries) error {
		if t.turn-q.front(t.Lane) >= int64(limit) { // each turn between holds a task, unless that was cancelled
			ahead = limit
			return nil
		}
		q.row(`SELECT count(*) FROM (SELECT 1 FROM tandem_tasks WHERE status = 'queued' AND (lane, turn, seq) < ($1, $2, $3) LIMIT $4) AS ahead`,
			args{t.Lane, t.turn, t.Seq, limit}, &ahead)
		return nil
	})
	if err != nil || ahead >= limit {
		return 0, err
	}
	return ahead + 1, nil
}

// Count returns how many of a job's tasks have each status and verdict.
func (s *Store) Count(ctx context.Context, job string) (tallies []Tally, err error) {
	err = s.read(ctx, func(q *queries) error {
		var t Tally
		if Storable(job) {
			q.each(`SELECT status, verdict, count(*) FROM tandem_tasks WHERE job = $1 GROUP BY status, verdict`, args{job},
				[]any{&t.Status, &t.Verdict, &t.Rows}, func() { tallies = append(tallies, t) })
		}
		if len(tallies) == 0 {
			return refuse(ErrNotFound, "no stored task belongs to the job %.64q", job)
		}
		return nil
	})
	return tallies, err
}

// Backlog returns how many tasks have each unfinished status, and how long ago the oldest queued
// one was accepted, its approval waits aside.
func (s *Store) Backlog(ctx context.Context) (counts map[harness.Status]int, oldest time.Duration, err error) {
	counts = map[harness.Status]int{}
	err = s.read(ctx, func(q *queries) error {
		for _, status := range []harness.Status{harness.Queued, harness.Running, harness.Waiting} {
			var n int
			q.row(`SELECT count(*) FROM tandem_tasks WHERE status = $1`, args{string(status)}, &n)
			counts[status] = n
		}
		for _, since := range column[int64](q, `SELECT since FROM tandem_tasks WHERE status = 'queued' ORDER BY seq LIMIT 100`) {
			oldest = max(oldest, time.Since(time.UnixMilli(since)))
		}
		return nil
	})
	return counts, oldest, err
}

// Input returns a task as it was submitted.
func (s *Store) Input(ctx context.Context, t Task) (input TaskBody, err error) {
	err = s.read(ctx, func(q *queries) error {
		var body []byte
		if !q.row(`SELECT body FROM tandem_inputs WHERE task = $1`, args{t.Seq}, &body) {
			return noSuchTask(t.ID)
		}
		return json.Unmarshal(body, &input)
	})
	return input, err
}

// An Event is a line of a trace with its number.
type Event struct {
	Number int
	harness.Event
}

// Events returns a task's events that are numbered above after.
func (s *Store) Events(ctx context.Context, t Task, after int) (events []Event, err error) {
	err = s.read(ctx, func(q *queries) (err error) {
		var low int
		var encoded []byte
		q.each(`SELECT low, events FROM tandem_events WHERE task = $1 AND high > $2 ORDER BY low`, args{t.Seq, after}, []any{&low, &encoded}, func() {
			var chunk []harness.Event
			if damage := json.Unmarshal(encoded, &chunk); damage != nil {
				err = fmt.Errorf("the trace of task %s is damaged: %w", t.ID, damage)
			}
			for i, e := range chunk {
				if low+i > after {
					events = append(events, Event{low + i, e})
				}
			}
		})
		return err
	})
	return events, err
}
