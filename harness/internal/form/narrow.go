package form

import (
	"encoding/json"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/numword"
	"tandem/internal/schema"
	"tandem/workers"
)

// A field is a top-level property, with what its schema says of the kind of value.
type field struct {
	schema.Field
	labels   []json.RawMessage
	numeric  bool
	nullable bool
}

func newField(declared schema.Field) field {
	x := field{Field: declared, labels: enumOf(declared.Schema)}
	own, _ := jsonobj.Parse(declared.Schema)
	var types []string
	if json.Unmarshal(own.Get("type"), &types) != nil {
		types = []string{strings.Trim(string(own.Get("type")), `"`)}
	}
	x.nullable = slices.Contains(types, "null") || slices.ContainsFunc(x.labels, isNull)
	types = slices.DeleteFunc(types, func(t string) bool { return t == "null" })
	if len(types) == 1 && x.labels == nil {
		x.numeric = types[0] == "number" || types[0] == "integer"
		if types[0] == "boolean" {
			x.labels = []json.RawMessage{jsonobj.Encode(true), jsonobj.Encode(false)}
		}
	}
	return x
}

func enumOf(fieldSchema json.RawMessage) (values []json.RawMessage) {
	own, _ := jsonobj.Parse(fieldSchema)
	if json.Unmarshal(own.Get("enum"), &values) != nil {
		return nil
	}
	return values
}

func (x field) isLabel() bool { return len(x.labels) > 0 }

// spoken is the name as a task would have it.
func (x field) spoken() string { return strings.ReplaceAll(x.Name, "_", " ") }

func (x field) describe() string {
	parts := []string{}
	if x.Description != "" {
		parts = append(parts, x.Description)
	}
	if x.isLabel() {
		parts = append(parts, "one of "+string(jsonobj.Encode(x.labels)))
	}
	if len(parts) == 0 {
		return x.Name
	}
	return x.Name + ": " + strings.Join(parts, ", ")
}

// narrowed is the skill's schema with every field open to null, and numbers held to the task's own.
func (f *Form) narrowed() (json.RawMessage, error) {
	if len(f.fields) == 0 {
		return f.whole.Raw(), nil
	}
	numbers := f.taskNumbers()
	asked := make(jsonobj.Object, len(f.fields))
	var missing []string
	for i, x := range f.fields {
		asked[i].Key = x.Name
		switch {
		case x.isLabel():
			asked[i].Value = jsonobj.Enum(append(slices.DeleteFunc(slices.Clone(x.labels), isNull), jsonobj.Null)...)
		case x.numeric:
			asked[i].Value = jsonobj.Enum(append(slices.Clip(numbers), jsonobj.Null)...)
			if len(numbers) == 0 && x.Required && !x.nullable {
				missing = append(missing, x.Name)
			}
		default:
			asked[i].Value = jsonobj.Object{{Key: "anyOf", Value: jsonobj.Encode([]any{x.Schema, map[string]string{"type": "null"}})}}.JSON()
		}
	}
	if len(missing) > 0 {
		return nil, f.AskFor(missing)
	}
	root, _ := jsonobj.Parse(jsonobj.Schema(asked))
	original, _ := jsonobj.Parse(f.whole.Raw())
	for _, key := range []string{"$schema", "$defs", "definitions"} { // what the fields may refer to
		if value := original.Get(key); value != nil {
			root = root.With(key, value)
		}
	}
	return root.JSON(), nil
}

// taskNumbers returns the distinct numbers of the task that JSON can hold exactly.
func (f *Form) taskNumbers() []json.RawMessage {
	var numbers []json.RawMessage
	seen := map[string]bool{}
	for _, n := range numword.Find(f.task) {
		digits, exact := n.Value.FloatPrec()
		if text := n.Value.FloatString(digits); exact && !seen[text] {
			numbers, seen[text] = append(numbers, json.RawMessage(text)), true
		}
	}
	return numbers
}

// Correction returns the question that asks again for the wrong fields of args. Labels that were
// right are fixed, and refuted ones struck out. It reports false if that leaves nothing new to ask.
func Correction(q workers.Form, args json.RawMessage, wrong []string, why string) (workers.Form, bool) {
	given, _ := jsonobj.Parse(args)
	asked := properties(q.Schema)
	struck := false
	for i, m := range asked {
		value, labels := given.Get(m.Key), enumOf(m.Value)
		switch {
		case value == nil:
		case !slices.Contains(wrong, m.Key):
			asked[i].Value = jsonobj.Enum(value)
		case len(labels) > 0:
			left := slices.DeleteFunc(labels, func(label json.RawMessage) bool { return jsonobj.Equal(label, value) })
			if len(left) == 0 {
				return q, false
			}
			asked[i].Value, struck = jsonobj.Enum(left...), true
		}
	}
	if len(wrong) == 0 || len(asked) == 0 || !struck && q.Refuted != nil {
		return q, false
	}
	root, _ := jsonobj.Parse(q.Schema)
	q.Schema, q.Refuted, q.Why = root.With("properties", asked.JSON()).JSON(), args, why
	return q, true
}
