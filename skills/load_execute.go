package skills

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"tandem/skills/internal/executor"
	"tandem/skills/internal/fault"
	"tandem/skills/internal/formula"
	"tandem/skills/internal/skillfile"
)

// A fileSkill runs what a skill file declares: the executor, then the check and the answer.
type fileSkill struct{ *skillfile.File }

func (s fileSkill) execute(ctx context.Context, args json.RawMessage) (Outcome, error) {
	var out Outcome
	form, err := s.readForm(args, &out)
	if err != nil {
		return Outcome{}, err
	}
	output, err := s.run(ctx, form)
	if err == nil {
		err = s.report(output, &out)
	}
	if err != nil {
		return Outcome{}, s.failure(err)
	}

	// A slow executor must not use up the time of its check.
	checking, cancel := s.deadline(ctx)
	defer cancel()
	variables := executor.Variables(form, "args", form)
	variables["value"] = output.Value
	s.check(checking, variables, &out)
	s.answer(checking, variables, &out)
	if len(out.Checks) == 0 && output.Inexact == "" {
		out.Gaps = append(out.Gaps, "nothing checks the result: the skill's file has no `check`")
	}
	return out, nil
}

func (s fileSkill) run(ctx context.Context, form *formula.Object) (executor.Output, error) {
	if _, keepsTime := s.Executor.(executor.JS); keepsTime {
		return s.Executor.Run(ctx, form)
	}
	working, cancel := s.deadline(ctx)
	defer cancel()
	return s.Executor.Run(working, form)
}

// computes reports whether the executor has only the form to go by, and can change nothing.
func (s fileSkill) computes() bool {
	switch s.Executor.(type) {
	case executor.Expr, executor.JS:
		return true
	}
	return false
}

func (s fileSkill) deadline(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, s.Timeout,
		fmt.Errorf("it passed its deadline of %s: if it needs longer, raise the executor's timeout", s.Timeout))
}

// readForm decodes a form and applies the schema's defaults.
func (s fileSkill) readForm(args json.RawMessage, out *Outcome) (*formula.Object, error) {
	decoded, err := formula.Decode(args)
	form, ok := decoded.(*formula.Object)
	if problem, known := errors.AsType[*fault.Error](err); known && problem.Kind == fault.TooLarge {
		return nil, s.failure(err)
	}
	if !ok {
		return nil, Errorf(CodeInvalidForm, "the form is not a JSON object: write it like {\"field\": 1}")
	}
	for _, name := range form.Keys() {
		if s.computes() && !s.Open && !slices.Contains(s.Fields, name) {
			out.Gaps = append(out.Gaps, fmt.Sprintf("%q is not a field of this skill, and had no part in the result", name))
		}
	}
	for _, name := range s.Defaults.Keys() {
		if form.Get(name) == nil {
			form.Set(name, s.Defaults.Get(name))
			text, _ := formula.Text(form.Get(name)) // it came from a file that is below the limit
			out.Notices = append(out.Notices, fmt.Sprintf("%s was not stated, so it is taken as %s", name, text))
		}
	}
	form.Declare(s.Fields)
	return form, nil
}

// encode writes the value without secrets, and as it was received if it held none.
func (s fileSkill) encode(output executor.Output) (encoded formula.Encoding, altered bool, err error) {
	if encoded, err = formula.Encode(output.Value); err != nil { // first, since it bounds the value
		return encoded, false, err
	}
	if hidden, found := s.Secrets.HideIn(output.Value); found {
		encoded, err = formula.Encode(hidden)
		return encoded, true, err
	}
	// A repeated key can hold a secret that the decoded value lacks.
	if received := string(output.JSON); received != "" && s.Secrets.Hide(received) == received {
		encoded.JSON = output.JSON
	}
	return encoded, false, nil
}

// report fills in the value, and what the executor knows about its worth.
func (s fileSkill) report(output executor.Output, out *Outcome) error {
	encoded, altered, err := s.encode(output)
	if err != nil && !s.computes() {
		return fault.New(fault.Unsure, "the executor succeeded, but %v", err)
	}
	out.Value, out.Notices = encoded.JSON, append(out.Notices, output.Notices...)
	for _, gap := range output.Gaps {
		out.Gaps = append(out.Gaps, s.Secrets.Hide(gap))
	}
	if altered {
		out.Gaps = append(out.Gaps, "the result is altered: it held a value from the environment, which is shown as its ${NAME}")
	}
	if encoded.Rounded != nil {
		out.Notices = append(out.Notices, s.Secrets.Hide(roundingNotice(encoded.Rounded)))
	}
	if output.Exact != "" {
		out.Checks = append(out.Checks, Check{Name: "exact", Passed: true, Detail: "computed in exact arithmetic: " + oneLine(output.Exact)})
	}
	if output.Inexact != "" {
		out.Gaps = append(out.Gaps, fmt.Sprintf("the result is approximate: %s was rounded, to some %d digits", output.Inexact, formula.FloatDigits))
	}
	return err
}

func roundingNotice(x *big.Rat) string {
	what := "a number"
	if fraction := x.RatString(); len(fraction) <= 40 {
		what = fraction
	}
	return fmt.Sprintf("%s has no finite decimal, and is rounded to %d digits or more", what, formula.ShownDigits)
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (s fileSkill) check(ctx context.Context, variables map[string]any, out *Outcome) {
	if s.Check == nil {
		return
	}
	result, err := s.Check.Run(ctx, variables)
	holds, decided := result.Value.(bool)
	finding := "does not hold"
	switch {
	case err != nil:
		finding = "could not be computed: " + s.Secrets.Hide(err.Error())
	case !decided:
		finding = "is neither true nor false: make it a comparison"
	case holds:
		finding = "holds"
	}
	detail := fmt.Sprintf("`%s` %s", oneLine(s.Check.String()), finding)
	out.Checks = append(out.Checks, Check{Name: "check", Passed: err == nil && holds, Detail: detail})
}

// answer words the result. The work is done by now, so a template that fails costs only the wording.
func (s fileSkill) answer(ctx context.Context, variables map[string]any, out *Outcome) {
	if s.Answer != nil {
		text, err := s.Answer.Render(ctx, variables)
		if err == nil {
			out.Answer = s.Secrets.Hide(text)
			return
		}
		out.Notices = append(out.Notices, "the skill's answer could not be worded: "+s.Secrets.Hide(err.Error()))
	}
	if variables["value"] == nil {
		out.Answer = s.Name + " ran, and gave no result."
	} else if json.Unmarshal(out.Value, &out.Answer) != nil {
		out.Answer = string(out.Value)
	}
}

// CodeEffectUnknown marks a failure after which the world may or may not have changed.
const CodeEffectUnknown = "effect_unknown"

var faultCodes = map[fault.Kind]string{
	fault.Failed:       "executor_failed",
	fault.Unsure:       "executor_failed", // unless the skill has effects
	fault.MissingValue: CodeMissingValue,
	fault.InvalidForm:  CodeInvalidForm,
	fault.Undefined:    CodeUndefined,
	fault.TooLarge:     CodeTooLarge,
}

// failure gives an executor's error its code, and takes the secrets out of it.
func (s fileSkill) failure(err error) error {
	problem, ok := errors.AsType[*fault.Error](err)
	if !ok {
		problem = &fault.Error{Message: err.Error()}
	}
	failure := &Error{Code: faultCodes[problem.Kind], Message: s.Secrets.Hide(problem.Message)}
	if problem.Kind == fault.Unsure && Effect(s.Effect) != Read {
		failure.Code = CodeEffectUnknown
		failure.Message += ". It may have taken effect, so look before you run it again"
	}
	if problem.Cause != nil {
		return interruption{failure, problem.Cause}
	}
	return failure
}

// An interruption is both an *Error and the error of the context that caused it.
type interruption struct {
	failure *Error
	cause   error
}

func (i interruption) Error() string { return i.failure.Message }

func (i interruption) Unwrap() []error { return []error{i.failure, i.cause} }
