package suite

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"tandem/harness"
	"tandem/internal/jsonobj"
)

// The kinds of expectation, each named by its key.
const (
	aNumber       = "number"
	anyOf         = "any_of"
	anObject      = "json"
	aSkill        = "skill"
	nothingProved = "unverified"
)

const expectShapes = `write one of {"number": 4}, {"any_of": ["Oslo"]}, {"json": {"city": "Oslo"}}, {"skill": "name"} and {"unverified": true}`

// An expectation is the value of a case's expect.
type expectation struct {
	kind  string
	shown string

	number, tolerance float64
	accepted          []any
	object            map[string]any
	skill             string // empty: none fits
	args              map[string][]any
}

func parseExpectation(raw json.RawMessage, offers []harness.Offer) (e expectation, err error) {
	object, err := members(raw, aSkill)
	if err != nil {
		return e, fmt.Errorf("expect: %w; %s", err, expectShapes)
	}
	var unverified bool
	fields := map[string]struct {
		into        any
		kind, shape string
	}{
		aNumber:       {&e.number, aNumber, "a number without quotes, such as 1200.5"},
		"tolerance":   {&e.tolerance, aNumber, "a number without quotes, such as 0.01"},
		anyOf:         {&e.accepted, anyOf, `a list of answers, such as ["Oslo"]`},
		anObject:      {&e.object, anObject, "an object with the expected fields"},
		aSkill:        {&e.skill, aSkill, "a skill's name, or null"},
		"args":        {&e.args, aSkill, `an object with a list of accepted values for each argument, such as {"city": ["Oslo"]}`},
		nothingProved: {&unverified, nothingProved, "true"},
	}
	for _, m := range object {
		field, known := fields[m.Key]
		switch {
		case !known:
			return e, fmt.Errorf("expect has no key %.60q; %s", m.Key, expectShapes)
		case e.kind != "" && e.kind != field.kind:
			return e, fmt.Errorf("expect: %q does not go with %q; keep one", m.Key, e.kind)
		case decodeStrictly(m.Value, field.into) != nil || m.Key == nothingProved && !unverified:
			return e, fmt.Errorf("expect: %q must be %s", m.Key, field.shape)
		}
		e.kind = field.kind
	}
	if object.Get(e.kind) == nil {
		return e, errors.New("expect names no answer; " + expectShapes)
	}
	if e.kind == aNumber && object.Get("tolerance") == nil {
		if e.tolerance = 1e-6 * math.Abs(e.number); e.tolerance == 0 {
			e.tolerance = 1e-9
		}
	}
	e.shown = e.describe(object)
	return e, e.check(offers)
}

// check refuses an expectation that every result would meet, or none.
func (e expectation) check(offers []harness.Offer) error {
	switch {
	case e.tolerance < 0:
		return errors.New(`expect: "tolerance" must not be negative`)
	case e.kind == anyOf && (len(e.accepted) == 0 || slices.ContainsFunc(e.accepted, func(v any) bool { return !isScalar(v) })):
		return errors.New(`expect: "any_of" must list one answer or more, each text, a number, true or false; for an object, use "json"`)
	case e.kind == anObject && len(e.object) == 0:
		return errors.New(`expect: "json" is empty; list the fields that the answer must have`)
	case e.skill != "" && len(offers) > 0 && !offered(offers, e.skill):
		return fmt.Errorf(`expect: the skill %.60q is not among the case's "skills"; correct the name, or write null if none fits`, e.skill)
	}
	for name, accepted := range e.args {
		if len(accepted) == 0 {
			return fmt.Errorf("expect: the argument %.60q has no accepted value; list one, or [null] if it must be left out", name)
		}
	}
	return nil
}

func offered(offers []harness.Offer, name string) bool {
	return slices.ContainsFunc(offers, func(o harness.Offer) bool { return o.Name == name })
}

func (e expectation) describe(written jsonobj.Object) string {
	switch e.kind {
	case aNumber:
		if tolerance := written.Get("tolerance"); tolerance != nil {
			return fmt.Sprintf("%s ± %s", written.Get(aNumber), tolerance)
		}
		return string(written.Get(aNumber))
	case anyOf:
		answers := make([]string, len(e.accepted))
		for i, answer := range e.accepted {
			answers[i] = fmt.Sprint(answer)
		}
		return strings.Join(answers, " or ")
	case anObject:
		return string(jsonobj.Encode(written.Get(anObject)))
	case aSkill:
		return describeCall(e.skill, written.Get("args"))
	}
	return "no verified answer"
}

func describeCall(skill string, args json.RawMessage) string {
	switch {
	case skill == "":
		return "no skill"
	case len(args) == 0:
		return skill
	}
	return skill + " " + string(jsonobj.Encode(args))
}

// Expected says what a right result holds, for people.
func (c Case) Expected() string { return c.expect.shown }

// Got says what a result holds of what the case is scored on, for people.
func (c Case) Got(r harness.Result) string {
	switch {
	case r.Error != nil:
		return r.Error.Code + ": " + r.Error.Message
	case c.expect.kind == aSkill:
		return describeCall(c.call(r))
	case answerOf(r) == nil:
		return "no answer"
	}
	if text, isText := answerOf(r).(string); isText {
		return text
	}
	return string(r.Value)
}

// NeededSkills returns the skills that the case names and does not bring with it.
func (c Case) NeededSkills() []string {
	return slices.DeleteFunc([]string{c.Task.Skill, c.expect.skill}, func(name string) bool { return name == "" || len(c.Task.Skills) > 0 })
}
