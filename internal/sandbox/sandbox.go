// Package sandbox runs JavaScript in a child process that has no files, network or environment.
//
// The child is this same binary, which the package's init takes over, so a program that imports
// the package needs no set-up. The child is capped in time, memory, stack and output, and ends
// when its context or its parent does. Functions may be called concurrently, and block while too
// many children are running.
package sandbox

import (
	"context"
	"encoding/json"
	"fmt"
	"time"
)

// The limits of every program.
const (
	MaxSource = 256 << 10
	maxOutput = 1 << 20
	maxMemory = 128 << 20
)

// A Program is an expression, statements that end in an expression, or the body of a function.
// If it gives nothing and has logged exactly one value, that is its value.
type Program struct {
	Source string

	// Variables become globals. A whole number past 2^53 arrives as a BigInt.
	Variables map[string]json.RawMessage

	// Timeout counts from the child's start, so waiting for a turn is not charged to it.
	Timeout time.Duration
}

// A Result is what a program gave. It is exact and repeatable if it has no doubts and no cautions.
type Result struct {
	Value json.RawMessage `json:"value,omitempty"` // a BigInt is a number with all its digits

	// Doubts are reasons not to rely on the value, such as lost digits or a look at the clock.
	Doubts []string `json:"doubts,omitempty"`

	// Cautions are what a programmer may intend and a model seldom does, such as rounded fractions.
	Cautions []string `json:"cautions,omitempty"`
}

// A Kind says why a program gave no value.
type Kind int

// The kinds.
const (
	Syntax   Kind = iota + 1 // it does not compile
	Thrown                   // it threw an exception
	NoValue                  // it gave nothing, or what JSON cannot hold, such as NaN
	TooSlow                  // it passed its Timeout
	TooLarge                 // it passed the limit on source, memory, stack or output
)

// An Error is a fault of the program. Any other error is the context's or the machine's.
type Error struct {
	Kind    Kind   `json:"kind"`
	Line    int    `json:"line"` // in the source, from 1; 0 if unknown
	Message string `json:"message"`
}

func (e *Error) Error() string {
	if e.Line > 0 {
		return fmt.Sprintf("line %d: %s", e.Line, e.Message)
	}
	return e.Message
}

// Run runs a program twice: as it is written, and then with its arithmetic watched. The Timeout
// covers both, and a second run that does not fit in it is a doubt.
func Run(ctx context.Context, p Program) (Result, error) {
	return ask(ctx, request{Program: p})
}

// Compile finds a program's first syntax error, and runs nothing.
func Compile(ctx context.Context, source string) error {
	const ample = 30 * time.Second
	_, err := ask(ctx, request{Program: Program{Source: source, Timeout: ample}, CompileOnly: true})
	return err
}

// A request goes to the child as one line of JSON, and a reply comes back as another.
type request struct {
	Program
	CompileOnly bool
}

type reply struct {
	Result
	Error *Error `json:"error,omitempty"`
}

func tooSlow(limit time.Duration) *Error {
	return &Error{Kind: TooSlow, Message: fmt.Sprintf("it was still running at its deadline of %s", limit)}
}

var errMemory = &Error{Kind: TooLarge, Message: fmt.Sprintf("it needs more than %d MiB of memory", maxMemory>>20)}
