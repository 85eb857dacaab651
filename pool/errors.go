package pool

import (
	"errors"
	"fmt"
	"time"
)

// Errors that a caller acts on. The error returned wraps one, and adds the cause and the remedy.
var (
	ErrUnavailable = errors.New("no endpoint is available")
	ErrNoModel     = errors.New("the model is missing")
	ErrQueueFull   = errors.New("too many calls are waiting")
	ErrBadRequest  = errors.New("the endpoint refused the request")
	ErrTooLong     = errors.New("the prompt is longer than the model's window")
	ErrBadOutput   = errors.New("the model's reply broke down")

	// ErrFailed means that endpoints took the call and failed it, and that it may not be sent again:
	// part of the reply was already streamed, or the request may itself be the cause.
	ErrFailed = errors.New("the endpoint failed during the call")
	// ErrClosed is the end of every call that waits or runs when the pool is closed.
	ErrClosed = errors.New("the pool is closed")
)

// RetryAfter says how long a caller that got ErrQueueFull should stay away: at least a second.
// It is zero for any other error.
func RetryAfter(err error) time.Duration {
	if full, ok := errors.AsType[*queueFullError](err); ok {
		return full.retryAfter
	}
	return 0
}

type queueFullError struct {
	waiting    int
	retryAfter time.Duration
}

func (e *queueFullError) Error() string {
	return fmt.Sprintf("%v (%d): try again in %v, or add endpoints", ErrQueueFull, e.waiting, e.retryAfter)
}

func (e *queueFullError) Unwrap() error { return ErrQueueFull }
