package suite

import (
	"encoding/json"
	"math"
	"slices"

	"tandem/harness"
)

// spareTokens is how much longer than the expected answer one that quotes a document may be.
const spareTokens = 6

// Right reports whether a result meets the case's expectation. The verdict plays no part, unless
// the case expects that nothing is verified.
func (c Case) Right(r harness.Result) bool {
	switch c.expect.kind {
	case nothingProved:
		return r.Verdict != harness.Verified
	case aSkill:
		return c.rightCall(r)
	}
	if r.Status != harness.Done {
		return false
	}
	answer := answerOf(r)
	if c.expect.kind == anObject {
		if text, isText := answer.(string); isText {
			answer = valueOf([]byte(text))
		}
		return matches(answer, c.expect.object)
	}
	if answer = unwrap(answer); !isScalar(answer) {
		return false
	}
	if c.expect.kind == aNumber {
		n, alone := soleNumber(answer)
		return alone && math.Abs(n-c.expect.number) <= c.expect.tolerance
	}
	return slices.ContainsFunc(c.expect.accepted, func(want any) bool {
		return matches(answer, want) || c.Task.Documents != nil && holds(tokenize(answer), tokenize(want))
	})
}

// call returns the skill that a result chose and its first arguments. Where the case offers skills, any other is none.
func (c Case) call(r harness.Result) (skill string, args json.RawMessage) {
	skill = r.Route.Skill
	if skill == "" || c.Task.Skills != nil && !offered(c.Task.Skills, skill) {
		return "", nil
	}
	if i := slices.IndexFunc(r.Steps, func(s harness.Step) bool { return s.Skill == skill }); i >= 0 {
		args = r.Steps[i].Args
	}
	return skill, args
}

func (c Case) rightCall(r harness.Result) bool {
	skill, raw := c.call(r)
	args, _ := valueOf(raw).(map[string]any)
	for name, accepted := range c.expect.args {
		if !slices.ContainsFunc(accepted, func(want any) bool { return matches(args[name], want) }) {
			return false
		}
	}
	return skill == c.expect.skill
}

// answerOf returns the value, else the text, else nil.
func answerOf(r harness.Result) any {
	if value := valueOf(r.Value); value != nil || r.Answer == "" {
		return value
	}
	return r.Answer
}

// valueOf returns nil for what is not JSON.
func valueOf(raw []byte) (value any) {
	if !json.Valid(raw) || decodeStrictly(raw, &value) != nil {
		return nil
	}
	return value
}

func isScalar(value any) bool {
	switch value.(type) {
	case string, json.Number, bool:
		return true
	}
	return false
}

// unwrap takes an answer out of one object or list that holds nothing else of note.
func unwrap(answer any) any {
	switch wrapper := answer.(type) {
	case []any:
		if len(wrapper) == 1 {
			return wrapper[0]
		}
	case map[string]any:
		for _, key := range []string{"value", "answer", "result"} {
			if inner, has := wrapper[key]; has {
				return inner
			}
		}
		if len(wrapper) == 1 {
			for _, inner := range wrapper {
				return inner
			}
		}
	}
	return answer
}

// matches compares text and numbers by their tokens. An object may have fields besides the wanted ones.
func matches(got, want any) bool {
	switch want := want.(type) {
	case nil, bool:
		return got == want
	case []any:
		list, isList := got.([]any)
		return isList && slices.EqualFunc(list, want, matches)
	case map[string]any:
		object, isObject := got.(map[string]any)
		for key, field := range want {
			if !matches(object[key], field) {
				return false
			}
		}
		return isObject
	}
	_, isBool := got.(bool)
	return isScalar(got) && !isBool && slices.Equal(tokenize(got), tokenize(want))
}

// holds reports whether an answer is the wanted tokens with a few around them, and no rival number.
func holds(answer, want []token) bool {
	wanted := len(numbersIn(want))
	if len(answer) > len(want)+spareTokens || wanted > 0 && len(numbersIn(answer)) > wanted {
		return false
	}
	for ; len(answer) >= len(want); answer = answer[1:] {
		if slices.Equal(answer[:len(want)], want) {
			return true
		}
	}
	return false
}
