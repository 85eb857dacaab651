package skills

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// Define makes a skill of one struct and one function. The struct's fields are the form, in order:
// a `jsonschema` tag describes a field, `enum:"small,large"` lists the choices for a string, and
// `omitempty` makes a field optional.
//
// Each check returns an error if the result is wrong. With none, the work is not covered and no
// answer is verified, unless run returns an Outcome with evidence of its own.
// Define panics if F has no JSON Schema.
func Define[F, R any](name, description string, run func(context.Context, F) (R, error), checks ...func(F, R) error) Skill {
	form, err := jsonschema.For[F](nil)
	var raw json.RawMessage
	if err == nil {
		listChoices(form, reflect.TypeFor[F]())
		raw, err = json.Marshal(form)
	}
	if err != nil {
		panic(fmt.Sprintf("skills.Define(%q): %v", name, err))
	}
	execute := func(ctx context.Context, args json.RawMessage) (Outcome, error) {
		var filled F
		if err := json.Unmarshal(args, &filled); err != nil {
			return Outcome{}, Errorf(CodeInvalidForm, "the form does not fit %s: %v", name, err)
		}
		result, err := run(ctx, filled)
		if err != nil {
			return Outcome{}, err
		}
		outcome, ok := any(result).(Outcome)
		if !ok {
			if outcome.Value, err = json.Marshal(result); err != nil {
				return Outcome{}, fmt.Errorf("encode the result: %w", err)
			}
		}
		for _, check := range checks {
			c := Check{Name: "check", Passed: true, Detail: "the skill's own check passed"}
			if err := check(filled, result); err != nil {
				c.Passed, c.Detail = false, err.Error()
			}
			outcome.Checks = append(outcome.Checks, c)
		}
		return outcome, nil
	}
	return Skill{Name: name, Description: description, Schema: raw, Execute: execute}
}

// listChoices turns the enum tags of a struct's string fields into keywords of its schema.
func listChoices(form *jsonschema.Schema, t reflect.Type) {
	if t.Kind() != reflect.Struct {
		return
	}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		property, choices := form.Properties[cmp.Or(name, field.Name)], field.Tag.Get("enum")
		if property == nil || choices == "" || field.Type.Kind() != reflect.String {
			continue
		}
		for choice := range strings.SplitSeq(choices, ",") {
			property.Enum = append(property.Enum, strings.TrimSpace(choice))
		}
	}
}
