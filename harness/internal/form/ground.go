package form

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/numword"
	"tandem/skills"
)

// A text is a task that values are being found in. What no value uses is left over at the end.
type text struct {
	task    string
	numbers []numword.Number
	used    []bool // by byte
	fields  []field
	skills.Grounding
}

// groundInText is the general rule: each value stands in the task, each number with its unit, and
// the rest of the task holds no number and no word that the skill does not know.
func (f *Form) groundInText(args json.RawMessage) *text {
	t := &text{task: f.task, numbers: numword.Find(f.task), used: make([]bool, len(f.task)), fields: f.fields}
	given, _ := jsonobj.Parse(args)
	if len(f.fields) == 0 && len(given) > 0 {
		t.Gaps = append(t.Gaps, "the skill's schema declares no fields to hold against the task")
	}
	for _, x := range f.fields {
		value := given.Get(x.Name)
		switch {
		case value == nil || isNull(value) || string(value) == "false":
			t.findAbsence(x)
		case x.isLabel():
			t.findLabel(x, value, f.cuesFor(x, value))
		default:
			t.find(x, value, f.unitsOf(x))
		}
	}
	if len(t.Wrong) > 0 {
		return t
	}
	for _, n := range t.numbers {
		if !t.used[n.Start] {
			t.Gaps = append(t.Gaps, fmt.Sprintf("the form has no place for the task's %q", t.task[n.Start:n.End]))
			t.use(n.Start, n.End)
		}
	}
	if unknown := t.leftOver(f.vocabulary()); len(unknown) > 0 {
		t.Gaps = append(t.Gaps, fmt.Sprintf("%s does not know the words %q, which may change the answer", f.Skill.Name, strings.Join(unknown, ", ")))
	}
	return t
}

// Qualified reports whether the task has a word such as "not" or "unless" that the form does not hold.
func (f *Form) Qualified(args json.RawMessage) bool {
	if f.Skill.Reading.Ground != nil {
		return false
	}
	return slices.ContainsFunc(f.groundInText(args).leftOver(nil), func(word string) bool { return denials[stem(word)] })
}

// find locates a value, and each value inside it, in the task.
func (t *text) find(x field, value json.RawMessage, units map[string]bool) {
	var copied string
	var items []json.RawMessage
	members, isObject := jsonobj.Parse(value)
	number, isNumber := jsonobj.Number(value)
	switch {
	case isNull(value):
	case isNumber:
		t.findNumber(x, number, value, units)
	case json.Unmarshal(value, &copied) == nil:
		t.findWords(x, copied)
	case isObject:
		for _, m := range members {
			t.find(x, m.Value, units)
		}
	case json.Unmarshal(value, &items) == nil:
		for _, item := range items {
			t.find(x, item, units)
		}
	default:
		t.Gaps = append(t.Gaps, fmt.Sprintf("%s in %s cannot be held against the task", value, x.Name))
	}
}

func (t *text) findNumber(x field, number *big.Rat, spelled json.RawMessage, units map[string]bool) {
	var places []numword.Number
	for _, n := range t.numbers {
		if n.Value.Cmp(number) == 0 {
			places = append(places, n)
		}
	}
	if len(places) == 0 {
		t.refute(x, string(spelled))
		return
	}
	free := slices.DeleteFunc(slices.Clone(places), func(n numword.Number) bool { return t.used[n.Start] })
	if len(free) == 0 {
		t.Gaps = append(t.Gaps, fmt.Sprintf("the task's one %s fills more than one field", spelled))
		return
	}
	fits := func(n numword.Number) bool { return units[unitAt(t.task, n)] }
	n := free[max(slices.IndexFunc(free, fits), 0)]
	switch {
	case !fits(n) && unitAt(t.task, n) == "":
		t.Gaps = append(t.Gaps, fmt.Sprintf("the task gives %s with no unit, and it was taken as %s", spelled, x.Name))
	case !fits(n):
		t.Gaps = append(t.Gaps, fmt.Sprintf("the task gives %s with %q, which is not known as the unit of %s", spelled, unitAt(t.task, n), x.Name))
	case n.Ambiguous || touchesOperator(t.task, n):
		t.Gaps = append(t.Gaps, fmt.Sprintf("%q has two readings, and was taken as %s", t.task[n.Start:n.End], spelled))
	}
	t.confirm(x, n.Start, n.End)
}

func (t *text) findWords(x field, copied string) {
	start, end, ok := locate(t.task, strings.TrimSpace(copied))
	if !ok {
		t.refute(x, fmt.Sprintf("%q", copied))
		return
	}
	words := wordSet(copied)
	switch {
	case t.used[start]:
		t.Gaps = append(t.Gaps, fmt.Sprintf("the task's %q fills more than one field", copied))
	case unorderedDate.MatchString(copied):
		t.Gaps = append(t.Gaps, fmt.Sprintf("%q may have the day first or the month first", copied))
	case words["and"] || overlap(words, qualifiers):
		t.Gaps = append(t.Gaps, fmt.Sprintf("%q was taken whole as %s, though part of it may qualify the task", copied, x.Name))
	}
	t.confirm(x, start, end)
}

// findAbsence doubts that a field is false or not stated when the task uses its name.
func (t *text) findAbsence(x field) {
	if _, _, named := locate(t.task, x.spoken()); named {
		t.Gaps = append(t.Gaps, fmt.Sprintf("%s was left out or false, though the task speaks of it", x.Name))
	}
}

// findLabel cannot ground a label, but can see that the task names a rival, or gives no cue at all.
func (t *text) findLabel(x field, chosen json.RawMessage, cues map[string]bool) {
	for _, label := range x.labels {
		words := strings.ReplaceAll(strings.Trim(string(label), `"`), "_", " ")
		start, end, named := locate(t.task, words)
		switch {
		case !named || isNull(label):
		case jsonobj.Equal(label, chosen):
			t.use(start, end)
		default:
			t.Gaps = append(t.Gaps, fmt.Sprintf("%s was read as %s, though the task says %q", x.Name, chosen, t.task[start:end]))
		}
	}
	if !overlap(wordSet(t.task), cues) {
		t.Gaps = append(t.Gaps, fmt.Sprintf("no word of the task is known to mean that %s is %s", x.Name, chosen))
	}
}

func (t *text) confirm(x field, start, end int) {
	t.use(start, end)
	before := wordBefore(t.task[:start])
	if i := slices.IndexFunc(t.fields, func(other field) bool { return stem(other.spoken()) == before }); i >= 0 && t.fields[i].Name != x.Name {
		t.Gaps = append(t.Gaps, fmt.Sprintf("%q was read as %s, though it follows %q", t.task[start:end], x.Name, t.fields[i].Name))
	}
	t.Checks = append(t.Checks, skills.Check{Name: "grounded", Passed: true, Detail: fmt.Sprintf("%s is the task's %q", x.Name, t.task[start:end])})
}

func (t *text) refute(x field, value string) {
	t.Checks = append(t.Checks, skills.Check{Name: "grounded", Detail: fmt.Sprintf("%s is %s, which the task does not say", x.Name, value)})
	if !slices.Contains(t.Wrong, x.Name) {
		t.Wrong = append(t.Wrong, x.Name)
	}
}

func (t *text) use(start, end int) {
	for i := start; i < end; i++ {
		t.used[i] = true
	}
}

// leftOver returns the words that no value uses and the skill does not know.
func (t *text) leftOver(known map[string]bool) (unknown []string) {
	for _, span := range wordPattern.FindAllStringIndex(t.task, -1) {
		word := t.task[span[0]:span[1]]
		if !t.used[span[0]] && !known[stem(word)] && !plainWords[stem(word)] && !slices.Contains(unknown, word) {
			unknown = append(unknown, word)
		}
	}
	return unknown
}
