package form

import (
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/numword"
	"tandem/internal/wording"
)

// A copied is a field's value, by its place in the task.
type copied struct {
	field
	start, end int
}

// findSwaps doubts two values that would be as well grounded in each other's fields. Models that
// fill fields in the order of the task swap them alike.
func (t *text) findSwaps() {
	if len(t.Gaps) > 0 {
		return
	}
	for i, a := range t.copies {
		for _, b := range t.copies[i+1:] {
			if a.Name == b.Name || a.numeric() != b.numeric() || strings.EqualFold(t.task[a.start:a.end], t.task[b.start:b.end]) {
				continue
			}
			tied, needed := count(t.tied(a, b.field))+count(t.tied(b, a.field)), 1
			if from, to := min(a.end, b.end), max(a.start, b.start); from < to && strings.TrimSpace(t.task[from:to]) == "and" {
				needed = 2 // in "width and height of 3 and 4", the 3 is not the height
			}
			if tied < needed && !t.inOrder(a, b) {
				t.gap("nothing in the task shows which value is %s and which is %s", a.Name, b.Name)
				return
			}
		}
	}
}

// inOrder reports whether two fields go by their order alone, and have it: num1 and num2, or the
// ends of "between Oban and Tiree".
func (t *text) inOrder(a, b copied) bool {
	const digits = "0123456789"
	numbered := strings.TrimRight(a.Name, digits) == strings.TrimRight(b.Name, digits)
	ends := wording.Direction(a.Name) == "from" && wording.Direction(b.Name) == "to" && wordBefore(t.task[:a.start]) == "between"
	return a.start < b.start && (numbered || ends)
}

// tied reports whether something about a value speaks for its field and not for the other.
func (t *text) tied(c copied, other field) bool {
	if !c.numeric() && c.format != other.format {
		return true
	}
	if t.namesAnother(other, c.start) == c.Name {
		return true
	}
	ours, theirs := t.surroundings(c.field), t.surroundings(other)
	return some(t.beside(t.task, c.start, c.end), func(mark string) bool { return ours[mark] && !theirs[mark] })
}

// beside returns the marks of a place in a text: the word before it, and the word or unit after it.
func (f *Form) beside(text string, start, end int) map[string]bool {
	marks := map[string]bool{}
	if before := wordBefore(text[:start]); before != "" {
		marks["<"+before] = true
	}
	if name, _ := readUnit(strings.TrimLeft(text[end:], " ")); name != "" {
		marks[">"+name] = true
	}
	if name := f.unitAt(text, numword.Number{Start: start, End: end}).name; name != "" {
		marks[">"+name] = true // a currency sign, too
	}
	return marks
}

// surroundings returns the marks that a field's values are known by, from its words and the examples.
func (f *Form) surroundings(x field) map[string]bool {
	marks := map[string]bool{"<" + wording.Direction(x.Name): true}
	for word := range wording.Stems(x.spoken(), x.Description) {
		marks["<"+word] = marks["<"+word] || !particles()[word]
	}
	for unit := range f.unitsOf(x) {
		marks[">"+unit] = !particles()[unit]
	}
	for _, example := range f.Skill.Examples {
		given, _ := jsonobj.Parse(example.Args)
		value := string(given.Get(x.Name))
		if start, end, ok := locate(example.Task, strings.Trim(value, `"`)); ok {
			marks = union(marks, f.beside(example.Task, start, end))
		}
	}
	return marks
}
