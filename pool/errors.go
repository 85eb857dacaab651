package pool

import "errors"

// Errors that a caller acts on. The error returned wraps one, and adds the cause and the remedy.
var (
	ErrUnavailable = errors.New("no endpoint is available")
	ErrNoModel     = errors.New("the model is missing")
	ErrQueueFull   = errors.New("too many calls are waiting")
	ErrBadRequest  = errors.New("the endpoint refused the request")
	ErrTooLong     = errors.New("the prompt is longer than the model's window")
	ErrBadOutput   = errors.New("the model's reply broke down")
)
