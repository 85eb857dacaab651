package calculator

import (
	"context"
	"encoding/json"
	"math/big"

	"tandem/skills"
)

// execute computes the form's expression. Each convention that it had to choose is a gap.
func execute(ctx context.Context, args json.RawMessage) (skills.Outcome, error) {
	var form struct {
		Expression string `json:"expression"`
	}
	if err := json.Unmarshal(args, &form); err != nil {
		return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, `the form cannot be read (%v); write it like {"expression": "2+3"}`, err)
	}
	p, err := compile(form.Expression)
	if err != nil {
		return skills.Outcome{}, err
	}
	e, err := evaluate(ctx, p, nil)
	if err != nil {
		return skills.Outcome{}, err
	}
	out := skills.Outcome{Value: json.RawMessage(e.result.text), Answer: e.result.text, Notices: p.notices}
	out.Checks = []skills.Check{audit(e.steps, e.result)}
	out.Gaps = append(p.gaps, e.gaps...)
	if e.result.notice != "" {
		out.Answer += " (rounded)"
		out.Notices = append(out.Notices, e.result.notice)
	}
	return out, nil
}

// evaluateWith computes an expression with each literal replaced; a nil replace keeps them.
// An irrational result is rounded as it would be shown, so that equal ones compare equal.
func evaluateWith(expression string, replace func(*big.Rat) *big.Rat) (*big.Rat, error) {
	p, err := compile(expression)
	if err != nil {
		return nil, err
	}
	e, err := evaluate(context.Background(), p, replace) // maxWork bounds it
	if err != nil {
		return nil, err
	}
	if e.result.exact != nil {
		return e.result.exact, nil
	}
	shown, _ := new(big.Rat).SetString(e.result.text)
	return shown, nil
}
