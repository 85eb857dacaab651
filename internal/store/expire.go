package store

import (
	"context"
	"time"

	"tandem/harness"
)

// sweepSize bounds one sweep, so that other writes do not wait long behind it.
const sweepSize = 200

// Expire fails some of the queued tasks that have passed their deadline, and returns them.
func (s *Store) Expire(ctx context.Context) (failed []Task, err error) {
	const overdue = `WHERE status = 'queued' AND expires > 0 AND expires <= $1 ORDER BY expires LIMIT $2`
	if found, err := s.exists(ctx, overdue, time.Now().UnixMilli()); !found {
		return nil, err
	}
	err = s.write(ctx, func(tx *tx) error {
		failed = tx.tasks(overdue, tx.now, sweepSize)
		for i, t := range failed {
			message := "the deadline passed while the task was queued; give it a longer one, or add endpoints"
			if t.Lane == Stalled {
				message = "the deadline passed while no endpoint was up for the task; run `tandem doctor`"
			}
			tx.abort(&failed[i], harness.Failed, harness.CodeDeadline, message)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return failed, nil
}

// Prune deletes some of the tasks that ended before a time, with all that belongs to them, and
// reports whether there may be more.
func (s *Store) Prune(ctx context.Context, before time.Time) (more bool, err error) {
	const old = `WHERE ended > 0 AND ended < $1 ORDER BY ended LIMIT $2`
	if found, err := s.exists(ctx, old, before.UnixMilli()); !found {
		return false, err
	}
	err = s.write(ctx, func(tx *tx) error {
		more = tx.exec(`DELETE FROM tandem_tasks WHERE seq IN (SELECT seq FROM tandem_tasks `+old+`)`, before.UnixMilli(), sweepSize) == sweepSize
		return nil
	})
	return more && err == nil, err
}

// exists spares an idle store a transaction.
func (s *Store) exists(ctx context.Context, clause string, at int64) (found bool, err error) {
	err = s.read(ctx, func(q *queries) error {
		found = q.row(`SELECT 1 FROM tandem_tasks `+clause, args{at, 1}, new(int))
		return nil
	})
	return found && err == nil, err
}
