package queue

import (
	"context"
	"errors"

	"golang.org/x/sync/semaphore"

	"tandem/harness"
	"tandem/internal/store"
	"tandem/skills"
)

// largeAtOnce is how many bytes of large tasks run at once. A run takes several times its task's size.
const largeAtOnce = 32 << 20

// tooLate is the error of a large task whose deadline passed before its turn came.
var tooLate = &skills.Error{
	Code:    harness.CodeDeadline,
	Message: "the deadline passed while other large tasks ran; give it a longer one, or send fewer large tasks at a time",
}

// A turn is a run's part of largeAtOnce. It lasts until the result is stored, since a trace can be as large as its task.
type turn struct {
	among *semaphore.Weighted
	held  int64
}

// await holds a large task back until there is memory for it. Small ones pass at once.
func (t *turn) await(ctx context.Context, size int64) error {
	if size <= store.LargeTask {
		return nil
	}
	size = min(size, largeAtOnce)
	err := t.among.Acquire(ctx, size)
	if err == nil {
		t.held = size
	}
	return err
}

func (t *turn) end() { t.among.Release(t.held) }

// unstarted is the result of a run that could not get its task.
func unstarted(ctx context.Context, cause error) harness.Result {
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return harness.Result{Status: harness.Failed, Error: tooLate}
	case ctx.Err() != nil:
		return harness.Result{Status: harness.Cancelled}
	case errors.Is(cause, store.ErrNoMemory):
		return harness.Result{Status: harness.Failed, Error: noMemory}
	}
	return failure("the stored task is damaged: %v", cause)
}
