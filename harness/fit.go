package harness

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/schema"
	"tandem/skills"
)

// answerFields are names that can only mean the task's answer.
var answerFields = []string{"answer", "result", "value"}

// couldFitSchema reports whether the skill's values are of the sort that the task's schema asks for.
func (r *run) couldFitSchema(s skills.Skill) bool {
	wanted, err := r.taskSchema()
	return err == nil && s.Effect == skills.Read && slices.ContainsFunc(s.Examples, func(e skills.Example) bool {
		_, _, ok := fit(wanted, e.Value)
		return ok
	})
}

// fitSchema puts an executor's value in the shape of the task's schema.
func (r *run) fitSchema(outcome *skills.Outcome) error {
	wanted, err := r.taskSchema()
	if err != nil {
		return err
	}
	value, field, ok := fit(wanted, outcome.Value)
	if !ok {
		why := cmp.Or(wanted.Validate(outcome.Value), errors.New("it has none of the schema's fields"))
		return skills.Errorf(CodeSchemaMismatch, "the answer %s does not fit the task's schema: %v; widen the schema", outcome.Value, why)
	}
	outcome.Value = value
	if field != "" && !slices.Contains(answerFields, strings.ToLower(field)) {
		outcome.Gaps = append(outcome.Gaps, "the schema's field "+field+" was taken to mean the answer")
	}
	return nil
}

// fit tries the value as it is and as text, bare and in the schema's only field, which it names.
func fit(wanted *schema.Schema, value json.RawMessage) (fitted json.RawMessage, field string, ok bool) {
	if len(value) == 0 {
		return nil, "", false
	}
	fields := wanted.Fields()
	// A schema with fields wants an object with some of them, even if it omits to say so.
	members, isObject := jsonobj.Parse(value)
	shares := slices.ContainsFunc(fields, func(f schema.Field) bool { return members.Get(f.Name) != nil })
	if isObject && (shares || len(members) == 0) && wanted.Validate(value) == nil {
		return value, "", true
	}
	for _, form := range []json.RawMessage{value, jsonobj.Encode(asText(value))} {
		if len(fields) == 1 {
			if wrapped := (jsonobj.Object{{Key: fields[0].Name, Value: form}}).JSON(); wanted.Validate(wrapped) == nil {
				return wrapped, fields[0].Name, true
			}
		}
		if len(fields) == 0 && wanted.Validate(form) == nil {
			return form, "", true
		}
	}
	return nil, "", false
}
