package store

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"tandem/harness"
)

// Storable reports whether every database takes s as text.
func Storable(s string) bool { return utf8.ValidString(s) && !strings.Contains(s, "\x00") }

// A TaskBody is what a caller submits: a task, which may bring its skill's form. Its JSON is a stored format.
type TaskBody struct {
	harness.Task
	Form json.RawMessage `json:"form,omitempty" doc:"Run the skill's executor on this form, with no model. The input then only names the task."`
}

// A Submission is a task to be stored. Its strings are Storable. A batch's rows hold it as JSON, so its names are a stored format.
type Submission struct {
	ID, Label, Job, Title string
	Said                  string // its input
	Key, Session          string // optional
	FailFast, Unattended  bool
	Bound                 bool          // it works in a place that only this machine has
	Deadline              time.Duration // optional
	Body, Meta            []byte
}

// Submit stores a task and queues it, or returns the task that its key already names.
func (s *Store) Submit(ctx context.Context, in Submission) (t Task, err error) {
	digest := sha256.Sum256(in.Body)
	err = s.write(ctx, func(tx *tx) (err error) {
		var id string
		var earlier []byte
		if in.Key != "" && tx.row(`SELECT id, digest FROM tandem_keys JOIN tandem_tasks ON seq = task WHERE key = $1`, args{in.Key}, &id, &earlier) {
			if !bytes.Equal(earlier, digest[:]) {
				return refuse(ErrConflict, "the Idempotency-Key was already used for task %s, which has another body; send that body, or use a new key", id)
			}
			t, err = tx.task(id)
			tx.adopt(&t)
			return err
		}
		t = tx.insert(in)
		if in.Key != "" {
			tx.exec(`INSERT INTO tandem_keys (key, task, digest) VALUES ($1, $2, $3)`, in.Key, t.Seq, digest[:])
		}
		return nil
	})
	return t, err
}

func (tx *tx) insert(in Submission) Task {
	t := Task{
		ID: in.ID, Label: in.Label, Job: in.Job, Title: in.Title, FailFast: in.FailFast, Unattended: in.Unattended,
		Created: tx.now, since: tx.now, meta: in.Meta,
	}
	if in.Bound {
		t.folder = tx.store.folder
	}
	if in.Deadline > 0 {
		t.Expires = tx.now + in.Deadline.Milliseconds()
	}
	lane := tx.laneFor(t.Job)
	tx.enqueue(&t, lane, tx.nextTurn(lane, t.Job), tx.store.keeper())
	tx.row(insertTask, append(args{t.ID, t.Label, t.Job, t.Title, t.FailFast, t.Unattended, t.Created, t.folder}, t.changing()...), &t.Seq)
	tx.exec(`INSERT INTO tandem_inputs (task, meta, body) VALUES ($1, $2, $3)`, t.Seq, in.Meta, in.Body)
	tx.addToSearch(&t, in.Said)
	if in.Session != "" {
		tx.exec(`INSERT INTO tandem_turns (task, session, said) VALUES ($1, $2, $3)`, t.Seq, in.Session, in.Said)
	}
	tx.changed, tx.grew = append(tx.changed, t), true
	return t
}

// Adopt lets a guest take a queued task from the common backlog. Otherwise it does nothing.
func (s *Store) Adopt(ctx context.Context, t Task) error {
	if !s.adoptable(t) {
		return nil
	}
	_, err := s.change(ctx, t.ID, func(tx *tx, t *Task) error {
		tx.adopt(t)
		return nil
	})
	return err
}

func (s *Store) adoptable(t Task) bool {
	return s.guest.Load() && t.Status == harness.Queued && t.node == "" && s.isHomeOf(&t)
}

func (tx *tx) adopt(t *Task) {
	if tx.store.adoptable(*t) {
		tx.restore(t, tx.store.node)
	}
}

// Cancel ends a task, and reports whether this call did. A run in progress is fenced off.
func (s *Store) Cancel(ctx context.Context, id string) (t Task, ended bool, err error) {
	t, err = s.change(ctx, id, func(tx *tx, t *Task) error {
		ended = !t.Status.Ended()
		switch {
		case ended:
			tx.abort(t, harness.Cancelled, harness.CodeCancelled, "the task was cancelled")
		case t.Status != harness.Cancelled:
			return refuse(ErrConflict, "task %s cannot be cancelled, since it has already ended as %s", id, t.Status)
		}
		return nil
	})
	return t, ended, err
}

// Decide records the answer to the approval that a task waits for. An approved task is queued
// again. A denied one ends here: a node that approves its skill in advance would not ask.
func (s *Store) Decide(ctx context.Context, id, approval string, approved bool) (Task, error) {
	return s.change(ctx, id, func(tx *tx, t *Task) error {
		asked := t.Result().Approval
		if t.Status != harness.Waiting || asked == nil {
			return refuse(ErrConflict, "task %s waits for no approval; it is %s", id, t.Status)
		}
		if asked.ID != approval {
			return refuse(ErrConflict, "approval %.64q is not the one that task %s waits for; read the task again, and check its arguments", approval, id)
		}
		tx.exec(`INSERT INTO tandem_decisions (task, digest, approved) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, t.Seq, approvalDigest(*asked), approved)
		if !approved {
			tx.decline(t, *asked)
			return nil
		}
		waited := max(tx.now-t.asked, 0)
		t.since += waited
		if t.Expires > 0 {
			t.Expires += waited
		}
		tx.requeue(t, Express, s.keeper())
		return nil
	})
}

const nothingDone = "so nothing was done"

func (tx *tx) decline(t *Task, a harness.Approval) {
	message := fmt.Sprintf("%s %s was declined", a.Skill, a.Args)
	event := harness.Event{At: time.Now(), Kind: harness.EventApproval, Skill: a.Skill, Text: message}
	tx.addEvents(t, t.Events, encodeEvents([]harness.Event{event}), 1)
	tx.abort(t, harness.Failed, harness.CodeDeclined, message+", "+nothingDone)
}

// approvalDigest binds a decision to the exact call that was shown. It is stored, so it must not
// change when an Approval gains a field.
func approvalDigest(a harness.Approval) []byte {
	encoded, _ := json.Marshal([]any{a.ID, a.Skill, a.Args}) // arguments that are not JSON match nothing, since they cannot be stored
	digest := sha256.Sum256(encoded)
	return digest[:]
}
