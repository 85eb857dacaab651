package queue

import (
	"context"
	"errors"
	"time"

	"tandem/harness"
	"tandem/internal/store"
)

// watch shows a task to look now and after each change, until look is done or fails, until timeout
// fires, or until the queue has drained. It returns the task as last seen. Once the task is found,
// a store that is unavailable is waited out.
func (q *Queue) watch(ctx context.Context, watch *store.Watch, timeout <-chan time.Time, look func(store.Task) (done bool, err error)) (store.Task, error) {
	var last store.Task
	for final := false; ; {
		t, err := watch.Task(ctx)
		done := false
		if err == nil {
			last = t
			if done, err = look(t); err == nil {
				err = q.store.Adopt(ctx, t)
			}
		}
		var retry <-chan time.Time
		if last.ID != "" && errors.Is(err, ErrUnavailable) {
			retry, err = time.After(retryEvery), nil
		}
		if err != nil || done || final {
			return last, err
		}
		select {
		case <-watch.Changed:
		case <-retry:
		case <-timeout:
			final = true
		case <-q.drained:
			final = true
		case <-ctx.Done():
			return last, ctx.Err()
		}
	}
}

// Wait returns a task's state once it has ended or waits for an approval, or else after patience
// (negative: no limit) or when the queue has drained.
func (q *Queue) Wait(ctx context.Context, id string, patience time.Duration) (State, error) {
	if patience == 0 {
		return q.Get(ctx, id)
	}
	watch := q.store.Watch(id)
	defer watch.Stop()
	return q.await(ctx, watch, patience)
}

func (q *Queue) await(ctx context.Context, watch *store.Watch, patience time.Duration) (State, error) {
	var timeout <-chan time.Time
	if patience > 0 {
		timeout = time.After(patience)
	}
	t, err := q.watch(ctx, watch, timeout, func(t store.Task) (bool, error) {
		return t.Status.Ended() || t.Status == harness.Waiting, nil
	})
	if err != nil {
		return State{}, err
	}
	return q.state(ctx, t, anywhere), nil
}

// Follow sends a task's events numbered above after, and each change of status, until it has ended
// or the queue has drained.
func (q *Queue) Follow(ctx context.Context, id string, after int, send func(Update) error) error {
	watch := q.store.Watch(id)
	defer watch.Stop()
	var shown string
	_, err := q.watch(ctx, watch, nil, func(t store.Task) (bool, error) {
		events, err := q.store.Events(ctx, t, after)
		if err != nil {
			return false, err
		}
		for _, e := range events {
			if err := send(Update{Number: e.Number, Event: &e.Event}); err != nil {
				return false, err
			}
			after = e.Number
		}
		if now := stage(t); now != shown {
			shown = now
			state := q.state(ctx, t, nearFront)
			return t.Status.Ended(), send(Update{State: &state})
		}
		return false, nil
	})
	return err
}

// stage differs whenever a follower should hear of the task's state again.
func stage(t store.Task) string {
	if approval := t.Result().Approval; approval != nil {
		return string(t.Status) + " " + approval.ID
	}
	if t.Status == harness.Queued && t.Lane == store.Stalled {
		return "stalled"
	}
	return string(t.Status)
}
