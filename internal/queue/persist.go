package queue

import (
	"context"
	"errors"
	"time"

	"tandem/harness"
	"tandem/internal/store"
	"tandem/skills"
)

const (
	retryEvery = 500 * time.Millisecond // while the store is unavailable

	// Memory may be freed when another task ends. But a run that waits for it keeps its own, and its turn.
	memoryPatience = 15 * time.Second
)

// noMemory is the error of a task that could not be loaded, or whose result could not be stored.
var noMemory = &skills.Error{
	Code:    harness.CodeInternal,
	Message: "tandem ran out of memory for this task; give it more, or restart it and send fewer large tasks at a time",
}

// persist repeats a call for as long as the store is unavailable and ctx lasts, but not for ever for want of memory.
func (q *Queue) persist(ctx context.Context, call func() error) error {
	for start := time.Now(); ; {
		err := call()
		starved := errors.Is(err, store.ErrNoMemory) && time.Since(start) >= memoryPatience
		if !errors.Is(err, ErrUnavailable) || starved || !pause(ctx, retryEvery) {
			return err
		}
		q.storeWarning.Do(func() { q.config.Logger.Warn("tasks wait for the store", "error", err) })
	}
}
