package extract

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"

	"tandem/internal/jsonobj"
	"tandem/internal/schema/tree"
	"tandem/skills"
	"tandem/skills/extract/internal/mention"
	"tandem/skills/extract/internal/plan"
)

const formSchema = `{
	"type": "object",
	"properties": {
		"text": {"type": "string", "description": "what the value was read from; default: the task's input or documents"},
		"value": {"description": "the filled schema"},
		"quotes": {"type": "array", "description": "where values stand; default: wherever the text has them as they are", "items": {
			"type": "object",
			"properties": {
				"field": {"type": "string", "description": "a JSON Pointer into value"},
				"quote": {"type": "string"},
				"at": {"type": "integer", "minimum": 0, "description": "a byte offset, to tell repeats apart"}
			},
			"required": ["field", "quote"],
			"additionalProperties": false
		}},
		"labels": {"type": "array", "items": {"type": "string"}, "description": "pointers to the parts of value that are not copied"}
	},
	"required": ["value"],
	"additionalProperties": false
}`

type form struct {
	Text   string          `json:"text,omitempty"`
	Value  json.RawMessage `json:"value"`
	Quotes []formQuote     `json:"quotes,omitempty"`
	Labels []string        `json:"labels,omitempty"`
}

type formQuote struct {
	Field string `json:"field"`
	Quote string `json:"quote"`
	At    int    `json:"at"`
}

func (f *form) quote(c *corpus, pointer string, at span) {
	f.Quotes = append(f.Quotes, formQuote{pointer, c.of(at), at.Start})
}

const mostValues = 2000

// An audit holds each part of a value against the text.
type audit struct {
	skills.Outcome
	form   form
	corpus *corpus
	task   skills.Task
}

func execute(task skills.Task, c *corpus, f form) (skills.Outcome, error) {
	value, err := tree.Parse(f.Value)
	if err != nil {
		return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, "value: %v", err)
	}
	if countValues(value) > mostValues {
		return skills.Outcome{}, skills.Errorf(skills.CodeTooLarge, "the value has more than %d parts; split it", mostValues)
	}
	a := audit{Outcome: skills.Outcome{Value: f.Value}, form: f, corpus: c, task: task}
	a.walk("", value)
	failed := slices.ContainsFunc(a.Checks, func(c skills.Check) bool { return !c.Passed })
	switch {
	case failed:
	case task.Input == "" && len(task.Documents) == 0 && (len(a.Checks) == 0 || len(f.Labels) > 0):
		a.Gaps = append(a.Gaps, "only copied values can be held against the text")
	default:
		a.Checks = append(a.Checks, skills.Check{Name: "grounded", Passed: true, Detail: "every copied value stands in the text"})
	}
	return a.Outcome, nil
}

func countValues(v *tree.Value) int {
	n := 1
	for _, item := range v.Items {
		n += countValues(item)
	}
	return n
}

func (a *audit) walk(pointer string, v *tree.Value) {
	switch {
	case slices.Contains(a.form.Labels, pointer):
		if at, ok := a.place(pointer, ""); ok {
			a.Sources = append(a.Sources, a.corpus.cite(pointer, at))
		}
	case v.Kind == tree.Object:
		for i, key := range v.Keys {
			a.walk(pointer+plan.Escape(key), v.Items[i])
		}
	case v.Kind == tree.Array:
		for i, item := range v.Items {
			a.walk(pointer+"/"+strconv.Itoa(i), item)
		}
	case v.Kind != tree.Null:
		a.check(pointer, v)
	}
}

// place finds the form's quote for a field, or else the given text.
func (a *audit) place(pointer, text string) (mention.Span, bool) {
	if i := slices.IndexFunc(a.form.Quotes, func(q formQuote) bool { return q.Field == pointer }); i >= 0 {
		q := a.form.Quotes[i]
		at := span{Start: q.At, End: q.At + len(q.Quote)}
		if q.At > 0 && q.At <= len(a.corpus.text)-len(q.Quote) && a.corpus.of(at) == q.Quote {
			return at, true
		}
		text = q.Quote
	}
	return a.corpus.find(text)
}

func (a *audit) check(pointer string, v *tree.Value) {
	name := (&plan.Field{Pointer: pointer}).Title()
	check := skills.Check{Name: "field", Detail: fmt.Sprintf("%s is %s, which does not stand in the text", name, v.JSON())}
	if at, ok := a.place(pointer, v.Text); ok {
		source := a.corpus.cite(pointer, at)
		if check.Passed = a.standsFor(source.Quote, v); check.Passed {
			check.Detail = fmt.Sprintf("%s stands in %s, %s", name, source.Name, source.Place)
			a.Sources = append(a.Sources, source)
		} else {
			check.Detail = fmt.Sprintf("%s is %s, but the text has %q", name, v.JSON(), source.Quote)
		}
	}
	a.Checks = append(a.Checks, check)
}

func (a *audit) standsFor(quote string, v *tree.Value) bool {
	is := func(c conversion) bool { return c.value != nil && jsonobj.Equal(c.value, v.JSON()) }
	if v.Kind == tree.Number {
		return is(asNumber(quote))
	}
	return is(asText(quote)) || is(asDate(a.task, quote))
}
