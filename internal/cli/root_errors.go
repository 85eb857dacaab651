package cli

import (
	"context"
	"errors"
	"fmt"

	"tandem/skills"
)

// Exit codes.
const (
	exitOK       = 0
	exitFailed   = 1
	exitUsage    = 2 // bad usage or config
	exitRejected = 3 // rejected, or not verified under --require verified
)

// An exitError chooses the exit code. Any other error that a command returns gives exitFailed.
type exitError struct {
	status int
	code   string // for --json
	err    error  // nil if the command has already said all there is to say
}

func (e *exitError) Error() string {
	if e.err == nil {
		return fmt.Sprintf("exit status %d", e.status)
	}
	return e.err.Error()
}

func (e *exitError) Unwrap() error { return e.err }

// usageErrorf reports a fault in the command line.
func usageErrorf(format string, args ...any) error {
	return &exitError{status: exitUsage, code: "usage", err: fmt.Errorf(format, args...)}
}

// parseError words cobra's refusal of a command line.
func parseError(err error, command string) error {
	return usageErrorf("%w\nSee `%s --help`.", err, command)
}

// exitWith ends a command that has printed its own result, and prints nothing more.
func exitWith(status int) error { return &exitError{status: status} }

// report prints the error that ended a command, and returns the exit code.
func (p *program) report(err error) int {
	if err == nil {
		return exitOK
	}
	status, code, message := exitFailed, "failed", err.Error()
	if coded, ok := errors.AsType[*skills.Error](err); ok {
		code = coded.Code
	}
	if errors.Is(err, context.Canceled) {
		code, message = "cancelled", "interrupted"
	}
	if exit, ok := errors.AsType[*exitError](err); ok {
		if exit.err == nil {
			return exit.status
		}
		status, code = exit.status, exit.code
	}
	if !p.json || p.printJSON(map[string]*skills.Error{"error": {Code: code, Message: message}}) != nil {
		fmt.Fprintln(p.stderr, "tandem:", message)
	}
	return status
}
