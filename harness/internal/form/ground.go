package form

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/numword"
	"tandem/internal/wording"
	"tandem/skills"
)

// A text is a task that values are being found in. What no value uses is left over at the end.
type text struct {
	*Form
	skills.Grounding
	used   []bool  // by byte
	filled []field // at any depth
	absent []field // those that are null, left out or false
	copies []copied
}

func (f *Form) newText() *text { return &text{Form: f, used: make([]bool, len(f.task))} }

// groundInText is the general rule: each value stands in the task, each number with its unit, and
// the rest of the task holds no number and no word that the skill does not know.
func (f *Form) groundInText(args json.RawMessage) *text {
	t := f.newText()
	given, _ := jsonobj.Parse(args)
	if len(f.fields) == 0 && len(given) > 0 {
		t.gap("the skill's schema declares no fields to hold against the task")
	}
	for _, x := range f.fields {
		t.find(x, given.Get(x.Name))
	}
	if len(t.Wrong) > 0 {
		return t
	}
	for _, x := range t.absent {
		t.findAbsence(x)
	}
	t.findSplitNames()
	t.findSwaps()
	t.findOtherQuestion()
	if (f.call || f.Skill.Effect != skills.Read) && asksAbout().MatchString(f.task) {
		t.gap("the task may ask about %s and not for it", f.Skill.Name)
	}
	for _, span := range plainPhrases().FindAllStringIndex(f.task, -1) {
		t.use(span[0], span[1])
	}
	for _, n := range f.numbers {
		if !t.used[n.Start] {
			t.gap("the form has no place for the task's %q", t.task[n.Start:n.End])
			t.use(n.Start, n.End)
		}
	}
	if unknown := t.leftOver(t.vocabulary(given)); len(unknown) > 0 {
		t.gap("%s does not know the words %q, which may change the answer", f.Skill.Name, strings.Join(unknown, ", "))
	}
	return t
}

// Qualified reports whether the task has a word such as "not" or "unless" that the form does not hold.
func (f *Form) Qualified(args json.RawMessage) bool {
	if f.Skill.Reading.Ground != nil {
		return false
	}
	return slices.ContainsFunc(f.groundInText(args).leftOver(nil), func(word string) bool { return isDenial(wording.Stem(word)) })
}

// find locates a value, and each value inside it, in the task.
func (t *text) find(x field, value json.RawMessage) {
	var items []json.RawMessage
	if value == nil || isNull(value) || string(value) == "false" || json.Unmarshal(value, &items) == nil && len(items) == 0 {
		t.absent = append(t.absent, x)
		return
	}
	t.filled = append(t.filled, x)
	members, isObject := jsonobj.Parse(value)
	_, isNumber := jsonobj.Number(value)
	switch {
	case x.isLabel():
		t.findLabels(x, value)
	case isNumber:
		t.findNumber(x, value)
	case value[0] == '"':
		t.findWords(x, textOf(value))
	case isObject:
		t.findMembers(x, members)
	case len(items) > 0 && x.item != nil && x.item.isLabel():
		t.findLabels(*x.item, items...)
	case len(items) > 0:
		for _, value := range items {
			t.find(x.anyItem(), value)
		}
	default:
		t.gap("%s in %s cannot be held against the task", value, x.Name)
	}
}

func (t *text) findMembers(x field, given jsonobj.Object) {
	wrongBefore := len(t.Wrong)
	for _, m := range given {
		t.find(x.member(m.Key), m.Value)
	}
	for _, m := range x.members {
		if given.Get(m.Name) == nil {
			t.absent = append(t.absent, m)
		}
	}
	if t.call && len(x.members) == 0 {
		t.gap("the keys of %s are the model's own", x.Name)
	}
	if len(t.Wrong) > wrongBefore { // it is the outer field that can be asked for again
		t.Wrong = append(t.Wrong[:wrongBefore], x.Name)
	}
}

// placesOf returns where the task has a number. A call may give a percentage as a fraction.
func (t *text) placesOf(value json.RawMessage) (places []numword.Number) {
	number, _ := jsonobj.Number(value)
	for _, n := range t.numbers {
		if n.Value.Cmp(number) == 0 || t.call && n.Percent && hundredth(n.Value).Cmp(number) == 0 {
			places = append(places, n)
		}
	}
	return places
}

func (t *text) findNumber(x field, value json.RawMessage) {
	places := t.placesOf(value)
	if len(places) == 0 {
		t.notInText(x, value)
		return
	}
	free := slices.DeleteFunc(places, func(n numword.Number) bool { return t.used[n.Start] })
	if len(free) == 0 {
		t.gap("the task's one %s fills more than one field", value)
		return
	}
	units := t.unitsOf(x)
	fits := func(n numword.Number) bool { return units[t.unitAt(t.task, n).name] }
	n := free[max(slices.IndexFunc(free, fits), 0)]
	unit := t.unitAt(t.task, n)
	switch {
	case !fits(n) && unit.name == "":
		t.gap("the task gives %s with no unit, and it was taken as %s", value, x.Name)
	case !fits(n):
		t.gap("the task gives %s with %q, which is not known as the unit of %s", value, t.task[unit.start:unit.end], x.Name)
	case n.Ambiguous || touchesOperator(t.task, n) || x.inList && strings.Contains(t.task[n.Start:n.End], ","):
		t.gap("%q has two readings, and was taken as %s", t.task[n.Start:n.End], value)
	case t.call && (n.Percent || asksForScale().MatchString(x.spoken()+" "+x.Description)):
		t.gap("%s may want the task's %q on another scale than %s", x.Name, t.task[n.Start:n.End], value)
	default:
		t.use(unit.start, unit.end)
	}
	t.confirm(x, n.Start, n.End)
}

func (t *text) findWords(x field, copied string) {
	start, end, ok := t.locateFree(strings.TrimSpace(copied))
	if !ok {
		t.notInText(x, jsonobj.Encode(copied))
		return
	}
	words := wording.Stems(copied)
	switch {
	case t.used[start]:
		t.gap("the task's %q fills more than one field", copied)
	case unorderedDate().MatchString(copied):
		t.gap("%q may have the day first or the month first", copied)
	case words["and"] || some(words, isQualifier):
		t.gap("%q was taken whole as %s, though part of it may qualify the task", copied, x.Name)
	case t.call && t.doubtSpelling(x, start, end) != "":
		t.gap("%q was copied as %s, but %s", copied, x.Name, t.doubtSpelling(x, start, end))
	}
	t.confirm(x, start, end)
}

// findAbsence doubts that a field is false or not stated when the task uses its name or a label of it.
func (t *text) findAbsence(x field) {
	name, unused := wording.Stems(x.spoken()), wording.Stems(t.leftOver(nil)...)
	taken := wording.Stems(wording.Spoken(t.Skill.Name))
	for _, other := range t.filled {
		taken = union(taken, wording.Stems(other.spoken()))
	}
	_, _, named := locate(t.task, x.spoken())
	if named || some(name, func(word string) bool { return !taken[word] && akin(word, unused) }) || t.namesALabel(x) {
		t.gap("%s was left out or false, though the task speaks of it", x.Name)
	}
	if t.call && x.Required {
		t.gap("nothing in the task shows that %s is false or empty", x.Name)
	}
}

func (t *text) namesALabel(x field) bool {
	return slices.ContainsFunc(x.inner(), t.namesALabel) || slices.ContainsFunc(x.labels, func(label json.RawMessage) bool {
		start, _, named := t.locateFree(spokenLabel(label))
		return named && !t.used[start]
	})
}

// findLabels cannot ground a label, but can see that the task names a rival, or gives no cue at all.
func (t *text) findLabels(x field, chosen ...json.RawMessage) {
	for _, label := range x.labels {
		start, end, named := t.locateFree(spokenLabel(label))
		switch {
		case !named || isNull(label):
		case slices.ContainsFunc(chosen, func(c json.RawMessage) bool { return jsonobj.Equal(label, c) }):
			t.use(start, end)
		default:
			t.gap("%s was read as %s, though the task says %q", x.Name, chosen[0], t.task[start:end])
		}
	}
	words := wording.Stems(t.task)
	for _, label := range chosen {
		cues := t.cuesFor(x, label)
		cued := some(cues, func(word string) bool { return words[word] })
		if t.call { // with no examples to learn from, only the label's own words will do
			cued = len(cues) > 0 && all(cues, func(word string) bool { return words[word] || plainWords()[word] }) && cued
		}
		if !cued {
			t.gap("no word of the task is known to mean that %s is %s", x.Name, label)
		}
	}
}

func (t *text) confirm(x field, start, end int) {
	t.use(start, end)
	t.copies = append(t.copies, copied{x, start, end})
	before := wordBefore(t.task[:start])
	i := slices.IndexFunc(t.fields, func(other field) bool { return wording.Stem(other.spoken()) == before })
	switch {
	case i >= 0 && t.fields[i].Name != x.Name && len(t.fields[i].inner()) == 0:
		t.gap("%q was read as %s, though it follows %q", t.task[start:end], x.Name, t.fields[i].Name)
	case t.call && t.namesAnother(x, start) != "":
		t.gap("%q was read as %s, though the words before it speak of %s", t.task[start:end], x.Name, t.namesAnother(x, start))
	case facesAway(x, before):
		t.gap("%q was read as %s, though it follows %q", t.task[start:end], x.Name, before)
	}
	t.Checks = append(t.Checks, skills.Check{Name: "grounded", Passed: true, Detail: fmt.Sprintf("%s is the task's %q", x.Name, t.task[start:end])})
}

// notInText refutes a value, except in a call, where Args has kept only rewordings and defaults.
func (t *text) notInText(x field, value json.RawMessage) {
	if t.call {
		t.gap("%s is %s, which the task does not say in those words", x.Name, value)
		return
	}
	t.Checks = append(t.Checks, skills.Check{Name: "grounded", Detail: fmt.Sprintf("%s is %s, which the task does not say", x.Name, value)})
	if !slices.Contains(t.Wrong, x.Name) {
		t.Wrong = append(t.Wrong, x.Name)
	}
}

func (t *text) gap(format string, args ...any) { t.Gaps = append(t.Gaps, fmt.Sprintf(format, args...)) }

func (t *text) use(start, end int) {
	for i := start; i < end; i++ {
		t.used[i] = true
	}
}

// locateFree prefers a place that no other value has taken.
func (t *text) locateFree(phrase string) (start, end int, ok bool) {
	places := locateAll(t.task, phrase)
	if len(places) == 0 {
		return 0, 0, false
	}
	place := places[max(slices.IndexFunc(places, func(span []int) bool { return !t.used[span[0]] }), 0)]
	return place[0], place[1], true
}

// leftOver returns the words that no value uses and the skill does not know.
func (t *text) leftOver(known map[string]bool) (unknown []string) {
	seen := map[string]bool{}
	for _, span := range wording.Spans(t.task) {
		word := t.task[span[0]:span[1]]
		if !t.used[span[0]] && !known[wording.Stem(word)] && !isPlain(word) && !seen[word] {
			unknown, seen[word] = append(unknown, word), true
		}
	}
	return unknown
}
