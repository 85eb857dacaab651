package harness

import (
	"context"
	"errors"
	"slices"

	"tandem/pool"
	"tandem/skills"
	"tandem/workers"
)

// causes gives each known error its code, and the remedy where the error does not carry one.
var causes = []struct {
	err    error
	code   string
	remedy string
}{
	{workers.ErrNoForm, CodeBadReply, "reword the task, or use a larger model"},
	{pool.ErrBadOutput, CodeBadReply, "reword the task, or use a larger model"},
	{skills.ErrNotForSkill, CodeInvalidTask, "name another skill, or none"},
	{pool.ErrTooLong, CodeTooLong, ""},
	{pool.ErrNoModel, CodeMissingModel, ""},
	{pool.ErrUnavailable, CodeUnavailable, ""},
	{pool.ErrQueueFull, CodeUnavailable, ""},
	{pool.ErrClosed, CodeUnavailable, ""},
	{pool.ErrFailed, CodeModelFailed, ""},
	{pool.ErrBadRequest, CodeModelFailed, ""},
}

// failure is an error as a result shows it.
func failure(err error) *skills.Error {
	if known, ok := errors.AsType[*skills.Error](err); ok {
		return known
	}
	for _, cause := range causes {
		if errors.Is(err, cause.err) {
			message := err.Error()
			if cause.remedy != "" {
				message += "; " + cause.remedy
			}
			return &skills.Error{Code: cause.code, Message: message}
		}
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return &skills.Error{Code: CodeDeadline, Message: "the task's deadline passed; give it a longer one"}
	case errors.Is(err, context.Canceled):
		return &skills.Error{Code: CodeCancelled, Message: "the task was cancelled"}
	}
	return &skills.Error{Code: CodeInternal, Message: err.Error()}
}

// fatal reports whether the error of a step that the task could do without must end it anyway.
// In a total outage it does, so that a queue can run the task again instead of storing half a result.
func (r *run) fatal(ctx context.Context, err error) bool {
	switch {
	case err == nil:
		return false
	case ctx.Err() != nil, errors.Is(err, pool.ErrClosed):
		return true
	case r.tape != nil:
		return slices.Contains([]string{CodeNotRecorded, CodeCancelled, CodeDeadline}, failure(err).Code)
	}
	return failure(err).Code == CodeUnavailable && !anyReader(r.config.Pool.Models(ctx))
}
