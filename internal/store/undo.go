package store

import (
	"context"
	"encoding/json"
	"math/rand/v2"
	"time"

	"tandem/harness"
)

// An Undo is the sole right to add to the journal of a task that has ended. It lasts until End, or
// as long as its node does.
type Undo struct {
	Task Task

	store *Store
	token int64
}

// BeginUndo gives ErrConflict for a task that has not ended, or that is being undone.
func (s *Store) BeginUndo(ctx context.Context, id string) (*Undo, error) {
	u := &Undo{store: s, token: rand.Int64()}
	var err error
	u.Task, err = s.change(ctx, id, func(tx *tx, t *Task) error {
		switch {
		case !t.Status.Ended():
			return refuse(ErrConflict, "task %s is %s; wait for it to end, or cancel it, and then undo it", id, t.Status)
		case !s.isHomeOf(t):
			return refuse(ErrConflict, "task %s worked in a world or a folder of another machine; undo it through the server that accepted it", id)
		// This node's own row may be left from an End that failed. Package queue keeps its undos apart.
		case tx.row(`SELECT 1 FROM tandem_undoing JOIN tandem_nodes ON id = node WHERE task = $1 AND node <> $2`, args{t.Seq, s.node}, new(int)):
			return BeingUndone(id)
		}
		tx.exec(`INSERT INTO tandem_undoing (task, node, token) VALUES ($1, $2, $3)
			ON CONFLICT (task) DO UPDATE SET node = excluded.node, token = excluded.token`, t.Seq, s.node, u.token)
		return nil
	})
	return u, err
}

// BeingUndone is the ErrConflict of a second undo at once.
func BeingUndone(id string) error {
	return refuse(ErrConflict, "task %s is being undone already; try again in a moment to see what became of it", id)
}

// Entries returns the task's journal, oldest first.
func (u *Undo) Entries(ctx context.Context) (entries []json.RawMessage, err error) {
	err = u.store.read(ctx, func(q *queries) error {
		entries = q.journal(&u.Task)
		return nil
	})
	return entries, err
}

// Append adds an entry to the task's journal.
func (u *Undo) Append(ctx context.Context, entry json.RawMessage) error {
	return u.store.write(ctx, func(tx *tx) error {
		if !tx.row(`SELECT 1 FROM tandem_undoing WHERE task = $1 AND token = $2`, args{u.Task.Seq, u.token}, new(int)) {
			return ErrFenced
		}
		tx.exec(`INSERT INTO tandem_journal (task, entry) VALUES ($1, $2)`, u.Task.Seq, []byte(entry))
		return nil
	})
}

// End gives up the right. A notice, if there is one, is added to the task's result and its trace, once.
func (u *Undo) End(ctx context.Context, notice string) error {
	_, err := u.store.change(ctx, u.Task.ID, func(tx *tx, t *Task) error {
		tx.exec(`DELETE FROM tandem_undoing WHERE task = $1 AND token = $2`, t.Seq, u.token)
		r := t.lastResult()
		if notice == "" || len(r.Notices) > 0 && r.Notices[len(r.Notices)-1] == notice {
			return nil
		}
		r.Notices = append(r.Notices, notice)
		tx.addEvents(t, t.Events, encodeEvents([]harness.Event{{At: time.Now(), Kind: harness.EventProgress, Text: notice}}), 1)
		var err error
		if t.result, err = Encode(r); err == nil {
			tx.save(t)
		}
		return err
	})
	return err
}
