package queue

import (
	"context"
	"errors"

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

// awaitTurn holds a large task back until there is memory for it. Small ones pass at once.
func (q *Queue) awaitTurn(ctx context.Context, run *store.Run) (release func(), err error) {
	if run.Size <= store.LargeTask {
		return func() {}, nil
	}
	size := min(run.Size, largeAtOnce)
	return func() { q.large.Release(size) }, q.large.Acquire(ctx, size)
}

// unstarted is the result of a run that could not get its task.
func unstarted(ctx context.Context, cause error) harness.Result {
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return harness.Result{Status: harness.Failed, Error: tooLate}
	case ctx.Err() != nil:
		return harness.Result{Status: harness.Cancelled}
	}
	return failure("the stored task is damaged: %v", cause)
}
