package units

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"

	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/units/internal/measure"
)

func executor(locale string) func(context.Context, json.RawMessage) (skills.Outcome, error) {
	return func(_ context.Context, args json.RawMessage) (skills.Outcome, error) {
		var form measure.Form
		if err := json.Unmarshal(args, &form); err != nil {
			return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, "the form does not fit units: %v", err)
		}
		result, err := form.Convert(locale)
		if err != nil {
			return skills.Outcome{}, err
		}
		return report(form, result), nil
	}
}

func report(form measure.Form, result measure.Result) skills.Outcome {
	number, rounding := result.Write(result.Value)
	outcome := skills.Outcome{Notices: result.Notices}
	outcome.Gaps = result.Doubts
	outcome.Checks = []skills.Check{convertBack(result, number)}
	if form.Places != nil {
		number, rounding = result.Value.FloatString(*form.Places), fmt.Sprintf("Rounded to %d decimal places, as asked.", *form.Places)
	}
	if rounding != "" {
		outcome.Notices = append(outcome.Notices, rounding)
	}
	amount := number + " " + result.Unit
	outcome.Value = json.RawMessage(number)
	if result.Larger != "" {
		whole, rest := result.Split(valueOf(number))
		number, _ = result.Write(rest)
		amount = fmt.Sprintf("%s %s %s %s", whole, result.Larger, number, result.Unit)
		outcome.Value = jsonobj.Encode(amount)
	}
	outcome.Answer = form.From + " = " + amount
	return outcome
}

func convertBack(result measure.Result, number string) skills.Check {
	if !result.Confirms(valueOf(number)) {
		return skills.Check{Name: "converts_back", Detail: number + " does not convert back to the amount by the units' published sizes"}
	}
	return skills.Check{Name: "converts_back", Passed: true, Detail: "the result converts back to the amount by the units' published sizes"}
}

// valueOf reads a number that this package wrote.
func valueOf(number string) *big.Rat {
	value, _ := new(big.Rat).SetString(number)
	return value
}
