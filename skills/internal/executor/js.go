package executor

import (
	"context"
	"encoding/json"
	"errors"
	"time"

	"tandem/internal/sandbox"
	"tandem/skills/internal/fault"
	"tandem/skills/internal/formula"
)

// A JS runs JavaScript in the sandbox. The form's fields are variables, and `args` is all of it.
type JS struct {
	Source  string
	Timeout time.Duration // kept by the sandbox, so that waiting for a turn is not charged to it
}

// Run implements Executor.
func (j JS) Run(ctx context.Context, form *formula.Object) (Output, error) {
	// Only declared fields get a name, so that a form cannot hide Math or the like.
	values := map[string]any{}
	for _, name := range form.Declared() {
		values[name] = form.Get(name)
	}
	values["args"] = form
	variables := map[string]json.RawMessage{}
	for name, value := range values {
		encoded, err := formula.Encode(value)
		if err != nil {
			return Output{}, err
		}
		variables[name] = encoded.JSON
	}
	result, err := sandbox.Run(ctx, sandbox.Program{Source: j.Source, Variables: variables, Timeout: j.Timeout})
	if err != nil {
		return Output{}, scriptFailure(ctx, err)
	}
	output, err := read(result.Value)
	for _, doubt := range result.Doubts {
		output.Gaps = append(output.Gaps, "the script's result is in doubt: "+doubt)
	}
	for _, caution := range result.Cautions {
		output.Notices = append(output.Notices, "the script's result may not be exact: "+caution)
	}
	return output, err
}

func scriptFailure(ctx context.Context, err error) error {
	problem, ok := errors.AsType[*sandbox.Error](err)
	switch {
	case ctx.Err() != nil:
		return stopped(ctx, fault.Failed, "the script")
	case !ok:
		return fault.New(fault.Failed, "%v", err)
	case problem.Kind == sandbox.TooSlow:
		return &fault.Error{
			Message: "the script was stopped: " + problem.Message + ": if it needs longer, raise the executor's timeout",
			Cause:   context.DeadlineExceeded,
		}
	case problem.Kind == sandbox.TooLarge:
		return fault.New(fault.TooLarge, "the script was stopped: %v: use smaller values", err)
	case problem.Kind == sandbox.NoValue:
		return fault.New(fault.Undefined, "the script has no result for this form, as %v", err)
	}
	return fault.New(fault.Failed, "the script failed%s: check the values, or correct the skill's js", excerpt([]byte(err.Error()), &Secrets{}, false))
}
