package form

import (
	"encoding/json"
	"math/big"
	"slices"

	"tandem/internal/jsonobj"
	"tandem/workers"
)

// narrowed is the skill's schema with every field open to null, and numbers held to the task's own.
func (f *Form) narrowed() (json.RawMessage, error) {
	if len(f.fields) == 0 {
		return f.whole.Raw(), nil
	}
	if missing := f.lacksNumbers(); len(missing) > 0 {
		return nil, f.AskFor(missing)
	}
	values := make([]*big.Rat, len(f.numbers))
	for i, n := range f.numbers {
		values[i] = n.Value
	}
	asked := make(jsonobj.Object, len(f.fields))
	for i, x := range f.fields {
		asked[i].Key = x.Name
		switch {
		case x.isLabel():
			asked[i].Value = orNull(x.asked(nil))
		case x.numeric():
			asked[i].Value = orNull(enumOrNil(spelled(values)))
		default:
			asked[i].Value = orNull(x.Schema)
		}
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

// lacksNumbers names the fields that need a number, if the task has none.
func (f *Form) lacksNumbers() (missing []string) {
	for _, x := range f.fields {
		if len(f.numbers) == 0 && x.numeric() && x.Required && !x.nullable && (!f.call || x.whenUnstated() == nil) {
			missing = append(missing, x.Name)
		}
	}
	return missing
}

// orNull opens a schema to null. A nil schema admits nothing else.
func orNull(valueSchema json.RawMessage) json.RawMessage {
	if labels := enumOf(valueSchema); valueSchema == nil || labels != nil {
		return jsonobj.Enum(append(labels, jsonobj.Null)...)
	}
	return jsonobj.Object{{Key: "anyOf", Value: jsonobj.Encode([]any{valueSchema, map[string]string{"type": "null"}})}}.JSON()
}

// spelled returns the distinct values that JSON can hold exactly.
func spelled(values []*big.Rat) []json.RawMessage {
	var numbers []json.RawMessage
	seen := map[string]bool{}
	for _, value := range values {
		digits, exact := value.FloatPrec()
		if text := value.FloatString(digits); exact && !seen[text] {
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
