package queue

import (
	"context"
	"time"
)

const (
	expireEvery   = 250 * time.Millisecond
	pruneEvery    = time.Minute
	beatsPerLease = 10
)

func (q *Queue) startUpkeep() {
	var ctx context.Context
	ctx, q.stopUpkeep = context.WithCancel(context.Background())
	every := func(period time.Duration, chore func(context.Context)) {
		q.upkeep.Go(func() {
			chore(ctx)
			for pause(ctx, period) {
				chore(ctx)
			}
		})
	}
	every(q.config.lease/beatsPerLease, q.patrol())
	every(expireEvery, q.expire)
	q.upkeep.Go(func() { q.feed(ctx) })
	if q.config.Retention > 0 {
		every(min(pruneEvery, max(q.config.Retention, expireEvery)), q.prune)
	} else if q.config.Backups != "" {
		every(pruneEvery, q.sweepBackups)
	}
}

// patrol returns the chore that takes back lost work. It also logs the store's going and coming,
// once each, which is why the other chores say nothing of their failures.
func (q *Queue) patrol() func(context.Context) {
	patrol, down := q.store.NewPatrol(q.config.lease), false
	return func(ctx context.Context) {
		failed, err := patrol.Round(ctx)
		q.report(failed...)
		if err == nil {
			err = q.store.Ping(ctx)
		}
		switch {
		case ctx.Err() != nil:
		case err != nil && !down:
			q.config.Logger.Error("new tasks are refused until the store works again", "error", err)
		case err == nil && down:
			q.config.Logger.Info("the task store works again")
		}
		down = err != nil
	}
}

func (q *Queue) expire(ctx context.Context) {
	for ctx.Err() == nil {
		failed, _ := q.store.Expire(ctx)
		if len(failed) == 0 {
			return
		}
		q.report(failed...)
	}
}

func (q *Queue) prune(ctx context.Context) {
	for more := true; more && ctx.Err() == nil; {
		more, _ = q.store.Prune(ctx, time.Now().Add(-q.config.Retention))
	}
	_ = q.store.PruneBatches(ctx, time.Now().Add(-q.config.Retention))
	q.sweepBackups(ctx)
}
