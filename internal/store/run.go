package store

import (
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"

	"tandem/harness"
	"tandem/skills"
)

// LargeTask is the size in bytes above which a claim leaves a task's input on disk.
const LargeTask = 256 << 10

// A Run is one node's right to work on a task. Once the task is cancelled or taken over, the run's
// writes fail with ErrFenced.
//
// Claim, Record, Finish, Abort and Stall are called one at a time, and may be repeated after ErrUnavailable.
type Run struct {
	Task Task  // as it was claimed
	Size int64 // of the submitted JSON

	body   []byte // that JSON, unless it is large
	store  *Store
	ticket Ticket
	token  int64
	events int // the number of the latest event stored

	appended      bool
	appendInDoubt bool // the last Append failed, and may yet have committed
}

// NewRun prepares to claim a ticket's task.
func (s *Store) NewRun(ticket Ticket) *Run {
	return &Run{store: s, ticket: ticket, token: rand.Int64() | 1}
}

// Claim spends the ticket and marks the task as running here. A stale ticket gives ErrFenced.
func (r *Run) Claim(ctx context.Context) error {
	return r.store.write(ctx, func(tx *tx) error {
		tx.exec(`DELETE FROM river_job WHERE id = $1`, r.ticket.job)
		t, err := tx.task(r.ticket.Task)
		switch {
		case err == nil && t.Status == harness.Queued && t.attempt == r.ticket.attempt:
			t.Status, t.node, t.run, t.Started = harness.Running, r.store.node, r.token, tx.now
			tx.save(&t)
		case !r.Holds(t): // it does if an earlier try committed but its reply was lost
			return ErrFenced
		}
		r.Task, r.events = t, t.Events
		tx.row(`SELECT length(body), CASE WHEN length(body) <= $2 THEN body END FROM tandem_inputs WHERE task = $1`, args{t.Seq, LargeTask}, &r.Size, &r.body)
		return nil
	})
}

// Input returns the task as it was submitted.
func (r *Run) Input(ctx context.Context) (input TaskBody, err error) {
	if r.Size > LargeTask {
		return r.store.Input(ctx, r.Task)
	}
	err = json.Unmarshal(r.body, &input)
	return input, err
}

// Holds reports whether the task, as given, is still this run's.
func (r *Run) Holds(t Task) bool { return t.run == r.token }

func (r *Run) fenced(ctx context.Context, do func(*tx, *Task)) (Task, error) {
	t, err := r.store.change(ctx, r.Task.ID, func(tx *tx, t *Task) error {
		if !r.Holds(*t) {
			return ErrFenced
		}
		do(tx, t)
		return nil
	})
	if errors.Is(err, ErrNotFound) {
		err = ErrFenced
	}
	return t, err
}

// Record adds events to the task's trace.
func (r *Run) Record(ctx context.Context, events []harness.Event) error {
	encoded := encodeEvents(events)
	_, err := r.fenced(ctx, func(tx *tx, t *Task) {
		tx.addEvents(t, r.events, encoded, len(events))
		tx.save(t)
	})
	if err == nil {
		r.events += len(events)
	}
	return err
}

// Finish stores the last events and the result, which either ends the task or makes it wait.
func (r *Run) Finish(ctx context.Context, events []harness.Event, result harness.Result) (Task, error) {
	encoded := encodeEvents(events)
	return r.fenced(ctx, func(tx *tx, t *Task) {
		tx.addEvents(t, r.events, encoded, len(events))
		tx.stop(t, result)
	})
}

// Abort fails a task that did not start, with what its earlier runs have changed.
func (r *Run) Abort(ctx context.Context, cause *skills.Error) (Task, error) {
	return r.fenced(ctx, func(tx *tx, t *Task) { tx.abort(t, harness.Failed, cause.Code, cause.Message) })
}

// Stall puts the task back until an endpoint is up. A run with no journal to resume from leaves no
// trace, or a long outage would fill the disk.
func (r *Run) Stall(ctx context.Context, events []harness.Event) error {
	encoded := encodeEvents(events)
	_, err := r.fenced(ctx, func(tx *tx, t *Task) {
		if len(tx.journal(t)) > 0 {
			tx.addEvents(t, r.events, encoded, len(events))
		} else {
			tx.exec(`DELETE FROM tandem_events WHERE task = $1 AND low > $2`, t.Seq, r.Task.Events)
		}
		t.crashes = min(t.crashes, crashesToIsolate-1) // it leaves the lane where a crash is surely its own
		tx.requeue(t, Stalled, r.store.keeper())
	})
	return err
}

// addEvents replaces what an earlier try stored, which was the start of the same events.
func (tx *tx) addEvents(t *Task, after int, encoded []byte, count int) {
	if count == 0 {
		return
	}
	t.Events = after + count
	tx.exec(`INSERT INTO tandem_events (task, low, high, events) VALUES ($1, $2, $3, $4)
		ON CONFLICT (task, low) DO UPDATE SET high = excluded.high, events = excluded.events`, t.Seq, after+1, t.Events, encoded)
}

func encodeEvents(events []harness.Event) []byte {
	encoded := []byte{'['}
	for i, e := range events {
		one, err := Encode(e)
		if err != nil {
			one, _ = Encode(harness.Event{Kind: e.Kind, Text: e.Text + " (its details could not be stored: " + err.Error() + ")"})
		}
		if i > 0 {
			encoded = append(encoded, ',')
		}
		encoded = append(encoded, one...)
	}
	return append(encoded, ']')
}

func (q *queries) journal(t *Task) (entries []json.RawMessage) {
	for _, entry := range column[[]byte](q, `SELECT entry FROM tandem_journal WHERE task = $1 ORDER BY seq`, t.Seq) {
		entries = append(entries, entry)
	}
	return entries
}

// Entries returns the task's journal, oldest first.
func (r *Run) Entries(ctx context.Context) (entries []json.RawMessage, err error) {
	if r.Task.attempt == 1 && !r.appended {
		return nil, nil
	}
	err = r.store.read(ctx, func(q *queries) error {
		entries = q.journal(&r.Task)
		return nil
	})
	return entries, err
}

// Append adds an entry to the task's journal. Tried again after ErrUnavailable, it adds it once.
func (r *Run) Append(ctx context.Context, entry json.RawMessage) error {
	_, err := r.fenced(ctx, func(tx *tx, t *Task) {
		var latest []byte
		tx.row(`SELECT entry FROM tandem_journal WHERE task = $1 ORDER BY seq DESC LIMIT 1`, args{t.Seq}, &latest)
		if !r.appendInDoubt || string(latest) != string(entry) {
			tx.exec(`INSERT INTO tandem_journal (task, entry) VALUES ($1, $2)`, t.Seq, []byte(entry))
		}
	})
	r.appended, r.appendInDoubt = true, errors.Is(err, ErrUnavailable)
	return err
}

// Decide returns the decision stored for exactly this call.
func (r *Run) Decide(ctx context.Context, a harness.Approval) (harness.Decision, error) {
	var found, approved bool
	err := r.store.read(ctx, func(q *queries) error {
		found = q.row(`SELECT approved FROM tandem_decisions WHERE task = $1 AND digest = $2`, args{r.Task.Seq, approvalDigest(a)}, &approved)
		return nil
	})
	switch {
	case err != nil || !found:
		return harness.Undecided, err
	case approved:
		return harness.Approved, nil
	}
	return harness.Denied, nil
}
