package store

import (
	"context"
	"math"
	"slices"
	"time"

	"tandem/harness"
)

// A Session is the stored tasks that name it.
type Session struct {
	Name     string    `json:"name"`
	Tasks    int       `json:"tasks"`
	LatestAt time.Time `json:"latest_at" doc:"When its latest task was accepted."`
}

// A Turn is one task of a session.
type Turn struct {
	Said   string
	Result harness.Result
}

const sessionTasks = `tandem_turns JOIN tandem_tasks ON seq = task`

func noSuchSession(name string) error {
	return refuse(ErrNotFound, "no stored task belongs to the session %.64q; `tandem sessions list` has the names", name)
}

// Sessions returns every session, the latest first.
func (s *Store) Sessions(ctx context.Context) (all []Session, err error) {
	err = s.read(ctx, func(q *queries) error {
		var one Session
		var latest int64
		q.each(`SELECT session, count(*), max(created) FROM `+sessionTasks+` GROUP BY session ORDER BY max(seq) DESC`, nil, []any{&one.Name, &one.Tasks, &latest}, func() {
			one.LatestAt = time.UnixMilli(latest).UTC()
			all = append(all, one)
		})
		return nil
	})
	return all, err
}

// Turns returns, oldest first, the last of a session's tasks before the one numbered before, or with zero, of them all.
func (s *Store) Turns(ctx context.Context, session string, before int64, limit int) (turns []Turn, err error) {
	if !Storable(session) {
		return nil, noSuchSession(session)
	}
	if before == 0 {
		before = math.MaxInt64
	}
	err = s.read(ctx, func(q *queries) error {
		var t Task
		var said string
		q.each(`SELECT said, id, label, status, result FROM `+sessionTasks+` WHERE session = $1 AND task < $2 ORDER BY task DESC LIMIT $3`,
			args{session, before, limit}, []any{&said, &t.ID, &t.Label, &t.Status, &t.result}, func() { turns = append(turns, Turn{said, t.Result()}) })
		if len(turns) == 0 {
			return noSuchSession(session)
		}
		return nil
	})
	slices.Reverse(turns)
	return turns, err
}

// DeleteSession deletes a session's tasks with all that belongs to them, and returns how many there were.
func (s *Store) DeleteSession(ctx context.Context, name string) (deleted int, err error) {
	if !Storable(name) {
		return 0, noSuchSession(name)
	}
	err = s.write(ctx, func(tx *tx) error {
		var id string
		if tx.row(`SELECT id FROM `+sessionTasks+` WHERE session = $1 AND ended = 0 LIMIT 1`, args{name}, &id) {
			return refuse(ErrConflict, "task %s of the session has not ended; wait for it, or cancel it", id)
		}
		if deleted = int(tx.exec(`DELETE FROM tandem_tasks WHERE seq IN (SELECT task FROM tandem_turns WHERE session = $1)`, name)); deleted == 0 {
			return noSuchSession(name)
		}
		return nil
	})
	return deleted, err
}

// History returns what a task was shown of its session, or nil before its first run.
func (s *Store) History(ctx context.Context, t Task) (history []byte, err error) {
	err = s.read(ctx, func(q *queries) error {
		q.row(`SELECT history FROM tandem_turns WHERE task = $1`, args{t.Seq}, &history)
		return nil
	})
	return history, err
}

// KeepHistory stores what the task is shown of its session.
func (r *Run) KeepHistory(ctx context.Context, history []byte) error {
	_, err := r.fenced(ctx, func(tx *tx, t *Task) {
		tx.exec(`UPDATE tandem_turns SET history = $1 WHERE task = $2`, history, t.Seq)
	})
	return err
}
