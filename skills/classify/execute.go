package classify

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/skills"
)

type form struct {
	Labels []string        `json:"labels,omitempty"`
	Label  json.RawMessage `json:"label"`
	Quote  string          `json:"quote,omitempty"`
}

// execute puts a choice in the shape that the task wants, and checks that it was on offer.
func (j *job) execute(_ context.Context, args json.RawMessage) (skills.Outcome, error) {
	var f form
	if err := json.Unmarshal(args, &f); err != nil {
		return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, "the form does not fit classify: %v", err)
	}
	if j.schema == nil && len(f.Labels) == 0 {
		return skills.Outcome{}, skills.Errorf(skills.CodeMissingValue, `the form offers no labels; add them, as in {"labels": ["spam", "ham"], "label": "spam"}`)
	}
	chosen := namesIn(f.Label)
	out := skills.Outcome{Value: f.Label, Answer: strings.Join(chosen, ", "), Sources: j.sources(f.Quote)}
	if len(chosen) == 0 {
		out.Answer = "none of the labels"
	}
	check := skills.Check{Name: "offered", Passed: true, Detail: "the value is one that the task offers"}
	if j.schema == nil {
		if i := slices.IndexFunc(chosen, func(name string) bool { return !slices.Contains(f.Labels, name) }); i >= 0 {
			check.Passed, check.Detail = false, fmt.Sprintf("%q is not one of %s", chosen[i], strings.Join(f.Labels, ", "))
		}
	} else {
		if j.inObject {
			out.Value = jsonobj.Object{{Key: j.set.Field, Value: f.Label}}.JSON()
		}
		if err := j.schema.Validate(out.Value); err != nil {
			check.Passed, check.Detail = false, "the value does not fit the task's schema: "+err.Error()
		}
	}
	out.Checks = []skills.Check{check}
	return out, nil
}

// namesIn returns a label, or a list of them, as text. Null names none.
func namesIn(value json.RawMessage) (names []string) {
	var items []json.RawMessage
	if json.Unmarshal(value, &items) != nil {
		items = []json.RawMessage{value}
	}
	for _, item := range items {
		var name string
		if json.Unmarshal(item, &name) != nil {
			name = string(item)
		}
		names = append(names, name)
	}
	return names
}
