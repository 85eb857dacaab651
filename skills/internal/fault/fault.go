// Package fault classifies the failures of skill files' executors. Package skills, which they
// cannot import, turns each kind into an error code.
package fault

import "fmt"

// A Kind says what went wrong.
type Kind int

// The kinds.
const (
	Failed       Kind = iota // the executor did not do the work
	Unsure                   // it broke off, and may have done some or all of the work
	MissingValue             // the form lacks a value
	InvalidForm              // the form holds a value that cannot be used
	Undefined                // there is no answer
	TooLarge                 // past a limit
)

// An Error is a failure whose message is fit for the user.
type Error struct {
	Kind    Kind
	Message string
	Cause   error // the context's error, if that is what stopped the work
}

func (e *Error) Error() string { return e.Message }

func (e *Error) Unwrap() error { return e.Cause }

// New returns an *Error with a formatted message.
func New(kind Kind, format string, args ...any) error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}
