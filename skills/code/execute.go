package code

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"time"

	"tandem/internal/jsonobj"
	"tandem/internal/sandbox"
	"tandem/skills"
)

const timeout = 5 * time.Second

func (f form) run(ctx context.Context) (sandbox.Result, error) {
	return sandbox.Run(ctx, sandbox.Program{Source: f.Program, Variables: f.Inputs, Timeout: timeout})
}

var errorCodes = map[sandbox.Kind]string{
	sandbox.Syntax:   skills.CodeInvalidForm,
	sandbox.Thrown:   skills.CodeInvalidForm,
	sandbox.NoValue:  skills.CodeUndefined,
	sandbox.TooSlow:  skills.CodeTooLarge,
	sandbox.TooLarge: skills.CodeTooLarge,
}

func execute(ctx context.Context, args json.RawMessage) (skills.Outcome, error) {
	var f form
	if err := json.Unmarshal(args, &f); err != nil {
		return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, `the form does not fit code: write it like {"program": "return 1"}`)
	}
	result, err := f.run(ctx)
	if fault, ok := errors.AsType[*sandbox.Error](err); ok {
		return skills.Outcome{}, skills.Errorf(errorCodes[fault.Kind], "the program failed (%v): correct it, or ask for less", fault)
	}
	if err != nil {
		return skills.Outcome{}, err
	}
	outcome := skills.Outcome{Value: result.Value}
	for _, flaw := range flaws(result) {
		outcome.Gaps = append(outcome.Gaps, "the program's value is in doubt: "+flaw)
	}
	if len(outcome.Gaps) == 0 {
		outcome.Checks = []skills.Check{{Name: "exact", Passed: true, Detail: "the program gave this value twice, and lost no digit on the way"}}
	}
	return outcome, nil
}

// flaws lists what keeps a program's value from being verified, whoever agrees with it.
func flaws(result sandbox.Result) []string {
	all := slices.Concat(result.Doubts, result.Cautions)
	if jsonobj.Equal(result.Value, jsonobj.Null) {
		all = append(all, "it gave null, which is no answer")
	}
	return all
}
