package eval

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
)

// A want is one change that a task asks for.
type want struct {
	key    // the id is empty for a new record
	how    string
	fields expected // any other field must be as it was, or empty in a new thing

	// For a file: the skill that the user would approve on it, and where a move takes it.
	by, to string
}

type expected map[string]matcher

func adds(kind string, e expected) want { return want{key: key{kind: kind}, how: added, fields: e} }

func changesEvent(id string, e expected) want {
	return want{key: key{anEvent, id}, how: changed, fields: e}
}

func cancelsEvent(id string) want { return want{key: key{anEvent, id}, how: removed} }

func createsFile(name string, content matcher) want {
	by := "write_file"
	switch path.Ext(name) {
	case ".xlsx":
		by = "create_spreadsheet"
	case ".pptx":
		by = "create_presentation"
	}
	return want{key: key{aFile, name}, how: added, fields: expected{"content": content}, by: by}
}

func appendsToFile(name, old string, line matcher) want {
	content := func(got string) error {
		if rest, kept := strings.CutPrefix(got, old); kept {
			return line(rest)
		}
		return fmt.Errorf("has lost what it held, and is %q", got)
	}
	return want{key: key{aFile, name}, how: changed, fields: expected{"content": content}, by: "append_file"}
}

func deletesFile(name string) want {
	return want{key: key{aFile, name}, how: removed, by: "delete_file"}
}

func movesFile(from, to, content string) []want {
	return []want{
		{key: key{aFile, from}, how: removed, by: "move_file", to: to},
		{key: key{aFile, to}, how: added, fields: expected{"content": exactly(content)}},
	}
}

func (w want) concerns(d difference) bool {
	return d.kind == w.kind && d.how == w.how && (w.id == "" || d.id == w.id)
}

func (w want) check(d difference) error {
	for _, name := range slices.Sorted(maps.Keys(d.after)) {
		match := w.fields[name]
		if match == nil {
			match = exactly(d.before[name])
		}
		if err := match(d.after[name]); err != nil {
			return fmt.Errorf("%s, but its %s %w", d, name, err)
		}
	}
	return nil
}

// grade returns every way in which a run falls short. It passes if there is none.
func (t Task) grade(before, after snapshot, answer string) (faults []string) {
	left := differences(before, after)
	for _, w := range t.wants {
		at := slices.IndexFunc(left, func(d difference) bool { return w.concerns(d) && w.check(d) == nil })
		if at < 0 {
			at = slices.IndexFunc(left, w.concerns)
		}
		if at < 0 {
			faults = append(faults, fmt.Sprintf("no %s was %s", strings.TrimSpace(w.kind+" "+w.id), w.how))
			continue
		}
		if err := w.check(left[at]); err != nil {
			faults = append(faults, err.Error())
		}
		left = slices.Delete(left, at, at+1)
	}
	for _, d := range left {
		faults = append(faults, d.String()+" unasked")
	}
	if t.answer != nil {
		if err := t.answer(answer); err != nil {
			faults = append(faults, "the answer "+err.Error())
		}
	}
	return faults
}
