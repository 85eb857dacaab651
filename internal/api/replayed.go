package api

import (
	"bytes"
	"encoding/json"
	"fmt"

	"tandem/harness"
)

// Replayed is the result of a replay, and how it differs from the stored one.
type Replayed struct {
	harness.Result
	Same        bool         `json:"same"`
	Differences []Difference `json:"differences,omitempty"`
}

// A Difference is one field of a result, before and after.
type Difference struct {
	Field    string `json:"field"`
	Stored   string `json:"stored"`
	Replayed string `json:"replayed"`
}

// Compare compares what a caller relies on, and leaves out costs and wording.
func Compare(stored, again harness.Result) Replayed {
	var differences []Difference
	for _, field := range []struct {
		name string
		of   func(harness.Result) string
	}{
		{"status", func(r harness.Result) string { return string(r.Status) }},
		{"answer", func(r harness.Result) string { return r.Answer }},
		{"value", func(r harness.Result) string { return canonical(r.Value) }},
		{"verdict", func(r harness.Result) string { return string(r.Verdict) }},
		{"skill", func(r harness.Result) string { return r.Route.Skill }},
		{"steps", describeSteps},
		{"error", errorCode},
	} {
		if before, after := field.of(stored), field.of(again); before != after {
			differences = append(differences, Difference{field.name, before, after})
		}
	}
	return Replayed{again, len(differences) == 0, differences}
}

func describeSteps(r harness.Result) (steps string) {
	for _, s := range r.Steps {
		steps += fmt.Sprintf("%s(%s) ", s.Skill, canonical(s.Args))
	}
	return steps
}

// canonical spells equal JSON alike, whatever its spacing and order of keys, and keeps every digit.
func canonical(raw json.RawMessage) string {
	d := json.NewDecoder(bytes.NewReader(raw))
	d.UseNumber()
	var value any
	if d.Decode(&value) != nil {
		return string(raw)
	}
	text, _ := json.Marshal(value) // it was just decoded
	return string(text)
}

func errorCode(r harness.Result) string {
	if r.Error == nil {
		return ""
	}
	return r.Error.Code
}
