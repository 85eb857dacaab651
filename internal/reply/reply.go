// Package reply reads the one JSON value that a model's reply holds.
//
// It skips fences, prose, tool-call tags and reasoning, and mends what has only one reading. It
// never adds, drops or renames a field, rounds, takes a default or closes a reply that was cut.
// Key order and every digit are kept, and the time taken is linear in the reply's length.
package reply

import (
	"encoding/json"
	"slices"
	"strings"

	"tandem/internal/schema"
	"tandem/internal/schema/tree"
)

// The reasons for which a reply yields no value. The first that applies is given.
const (
	Truncated = "truncated" // a value is left open, or the token cap ended the reply
	NoJSON    = "no_json"   // there is no value outside the reasoning
	Ambiguous = "ambiguous" // two different values fit, or one has two readings
	Invalid   = "invalid"   // there is a value, but none fits the schema
)

// An Error says why a reply yields no value. Detail is fit to show the model.
type Error struct{ Code, Detail string }

func (e *Error) Error() string { return e.Code + ": " + e.Detail }

// maxCandidates bounds how many different values of one reply are held against the schema.
const maxCandidates = 200

// Parse returns, as compact JSON, the value in text that fits s, and a name for each kind of repair
// that it took. Finish is the model's finish reason. The error is always an *Error.
func Parse(text, finish string, s *schema.Schema) (value json.RawMessage, repairs []string, err error) {
	found, open := scan(text, s.Shape())
	capped := finish == "length"
	switch {
	case open:
		return nil, nil, &Error{Truncated, "the reply ends before its JSON is closed"}
	case capped && (len(found) == 0 || !found[len(found)-1].ends(text)):
		return nil, nil, errCapped()
	case len(found) == 0:
		return nil, nil, &Error{NoJSON, "the reply holds no JSON"}
	}
	j := judge{schema: s}
	fits, lastFits := map[string]bool{}, false
	for _, c := range found {
		source := text[c.start:c.end]
		if fitted, seen := fits[source]; seen {
			lastFits = fitted
			continue
		}
		if len(fits) == maxCandidates {
			return nil, nil, &Error{Ambiguous, "the reply holds too many JSON values: give exactly one"}
		}
		lastFits = j.candidate(c)
		fits[source] = lastFits
	}
	switch {
	case capped && j.answer != nil && !lastFits:
		return nil, nil, errCapped()
	case j.doubt != "":
		return nil, nil, &Error{Ambiguous, j.doubt}
	case j.answer == nil:
		return nil, nil, &Error{Invalid, j.fault}
	}
	if strings.TrimSpace(text[:found[0].start]+text[found[0].end:]) != "" {
		j.repairs.add("surrounding text")
	}
	return j.answer.JSON(), j.repairs, nil
}

func errCapped() error {
	return &Error{Truncated, "the reply reached its token limit before it was finished"}
}

// notes is a set of repairs, in the order first made.
type notes []string

func (n *notes) add(repairs ...string) {
	for _, repair := range repairs {
		if !slices.Contains(*n, repair) {
			*n = append(*n, repair)
		}
	}
}

// A judge holds a reply's values against the schema, one by one.
type judge struct {
	schema  *schema.Schema
	answer  *tree.Value
	repairs notes
	doubt   string // why the reply has more than one reading
	fault   string // why the most telling value did not fit
	tried   int
}

// maxWrappers is how deep an answer may lie: a list of calls, a call, its function, its arguments.
const maxWrappers = 5

func (j *judge) candidate(c candidate) bool {
	if c.doubt != "" {
		j.doubt = c.doubt
	}
	if c.value == nil {
		j.fault = "the JSON is malformed: " + c.fault
		return false
	}
	return j.value(c.value, c.repairs, maxWrappers)
}

// value reports whether v, or something that it wraps, fits.
func (j *judge) value(v *tree.Value, repairs notes, depth int) bool {
	if j.tried++; j.tried > maxCandidates*maxWrappers {
		j.doubt = "the reply holds too many JSON values: give exactly one"
		return false
	}
	if echoes(v, j.schema) {
		if j.fault == "" {
			j.fault = "the reply repeats the schema: give the values that it asks for"
		}
		return false
	}
	m := mender{repairs: slices.Clone(repairs)}
	mended := m.mend(v, j.schema.Shape(), 0)
	err := j.schema.Validate(mended.JSON())
	if err != nil {
		j.fault = err.Error()
	}
	switch {
	case err != nil && j.unwrap(v, repairs, depth):
		return true // any doubt came of reading the wrapper as the answer
	case m.doubt != "":
		j.doubt = m.doubt
	case err != nil:
	case j.answer == nil:
		j.answer, j.repairs = mended, m.repairs
	case !tree.Equal(mended, j.answer):
		j.doubt = "the reply holds two different answers: give exactly one"
	}
	return err == nil
}

// unwrap looks for the answer inside a tool call, a list of them, or a filled-in schema.
func (j *judge) unwrap(v *tree.Value, repairs notes, depth int) (fits bool) {
	if v == nil || depth == 0 {
		return false
	}
	repairs = slices.Clone(repairs)
	repairs.add("wrapper")
	outerFault := j.fault
	for i, inner := range v.Items {
		switch {
		case v.Kind == tree.Array && inner.Kind == tree.Object && !j.schema.Shape().Expects(tree.Array):
			fits = j.value(inner, repairs, depth-1) || fits
		case v.Kind == tree.Array, v.Keys[i] == "function", v.Keys[i] == "tool_calls":
			fits = j.unwrap(inner, repairs, depth-1) || fits
		case v.Keys[i] == "properties", v.Keys[i] == "arguments", v.Keys[i] == "parameters":
			own := declares(j.schema, v.Keys[i])
			if own && !slices.ContainsFunc(inner.Keys, func(key string) bool { return declares(j.schema, key) }) {
				continue // an open form would take the field's content for the whole
			}
			if fits = j.value(inner, repairs, depth-1) || fits; own {
				j.fault = outerFault // no wrapper after all, but a field of the form
			}
		}
	}
	return fits
}

func declares(s *schema.Schema, name string) bool {
	return slices.ContainsFunc(s.Fields(), func(f schema.Field) bool { return f.Name == name })
}
