// Package blank writes the schemas and examples of skills that the agent loop fills in. Its fields
// carry the hints by which the loop knows a date from a title.
package blank

import (
	"encoding/json"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/skills"
)

// The schemas of common fields.
const (
	Date    = `{"type":"string","format":"date"}`
	Time    = `{"type":"string","pattern":"^([01][0-9]|2[0-3]):[0-5][0-9]$"}`
	Email   = `{"type":"string","format":"email"}`
	ID      = `{"type":"string","minLength":1,"x-is":"id"}`
	File    = `{"type":"string","minLength":1,"x-is":"file"}`
	NewFile = `{"type":"string","minLength":1,"x-is":"new-file"}`
	Person  = `{"type":"string","minLength":1,"x-is":"person"}`
	Title   = `{"type":"string","minLength":1,"x-is":"title"}`
	Text    = `{"type":"string","minLength":1,"x-is":"text"}`
)

// Form returns the schema of an object, given each field's name and then its schema. A name that
// ends in ? is optional.
func Form(namesAndSchemas ...string) json.RawMessage {
	fields, required := jsonobj.Object{}, []string{}
	for i := 0; i+1 < len(namesAndSchemas); i += 2 {
		name, optional := strings.CutSuffix(namesAndSchemas[i], "?")
		fields = fields.With(name, json.RawMessage(namesAndSchemas[i+1]))
		if !optional {
			required = append(required, name)
		}
	}
	return json.RawMessage(`{"type":"object","properties":` + string(fields.JSON()) +
		`,"required":` + string(jsonobj.Encode(required)) + `,"additionalProperties":false}`)
}

// List returns the schema of an array.
func List(item string) string { return `{"type":"array","items":` + item + `}` }

// Examples returns examples, given each one's task and then its form.
func Examples(tasksAndForms ...string) (all []skills.Example) {
	for i := 0; i+1 < len(tasksAndForms); i += 2 {
		all = append(all, skills.Example{Task: tasksAndForms[i], Args: json.RawMessage(tasksAndForms[i+1])})
	}
	return all
}

// Decode reads a filled form.
func Decode[F any](args json.RawMessage) (form F, err error) {
	if err := json.Unmarshal(args, &form); err != nil {
		return form, skills.Errorf(skills.CodeInvalidForm, "the form does not fit: %v", err)
	}
	return form, nil
}
