package batch

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"tandem/harness"
)

// A row is one task of the input, or the reason why it is none.
type row struct {
	line  int
	cells []string // the user's own values, one for each of the source's columns
	task  harness.Task
	empty []string // the recipe's columns that have no value here
	fault string
}

// rows is an input format.
type rows interface {
	columns() []string
	next() (row, error) // io.EOF at the end
}

// A source is an opened input.
type source struct {
	rows
	lines *lines
}

func (s source) hasSemicolons() bool {
	t, ok := s.rows.(*table)
	return ok && t.scanner.separator == ";"
}

var errNoTasks = refuse(`the input holds no task: give one JSON object a line, as in {"input": "What is 2 + 2?"}, or CSV with a header and rows`)

func openSource(r io.Reader, name string, recipe recipe, n *notes) (source, error) {
	l, err := newLines(r, n)
	if err != nil {
		return source{}, err
	}
	isJSON, err := looksLikeJSONL(l, name)
	if errors.Is(err, io.EOF) {
		return source{}, errNoTasks
	}
	if err != nil {
		return source{}, err
	}
	if isJSON {
		return source{newJSONLines(l, recipe, n), l}, nil
	}
	t, err := newTable(l, recipe, n)
	return source{t, l}, err
}

// looksLikeJSONL decides by the first lines, and then by the file's name. It consumes nothing.
func looksLikeJSONL(l *lines, name string) (bool, error) {
	first, err := l.nextNotBlank()
	if err != nil {
		return false, err
	}
	extension := strings.ToLower(filepath.Ext(name))
	if isObject(first.text) || extension == ".csv" || extension == ".tsv" {
		l.back(first)
		return isObject(first.text), nil
	}
	ahead := []line{first}
	second, err := l.next()
	for ; err == nil && len(ahead) < headerSearch; second, err = l.next() {
		if ahead = append(ahead, second); !second.blank() {
			break
		}
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return false, err
	}
	l.back(ahead...)
	start := strings.TrimSpace(first.text)
	switch {
	case start == "[" || isObjectList(start) && !isObject(second.text):
		return false, refuse("the input is one JSON list, not one object a line: convert it with `jq -c '.[]'`")
	case start == "{" && !isObject(second.text):
		return false, refuse("the input's JSON objects span several lines: put each on one line, with `jq -c .`")
	}
	named := slices.Contains([]string{".jsonl", ".ndjson", ".json"}, extension)
	return named || strings.HasPrefix(start, "{") || isObject(second.text), nil
}

func isObject(text string) bool {
	return strings.HasPrefix(strings.TrimSpace(text), "{") && json.Valid([]byte(text))
}

func isObjectList(text string) bool {
	rest, ok := strings.CutPrefix(text, "[")
	return ok && strings.HasPrefix(strings.TrimSpace(rest), "{")
}

// notes tells the user how the input was read, once for each kind of remark.
type notes struct {
	notify  func(string)
	said    map[string]bool
	ignored []string // keys not yet reported
}

func newNotes(notify func(string)) *notes { return &notes{notify: notify, said: map[string]bool{}} }

func (n *notes) once(kind, format string, args ...any) {
	if !n.said[kind] {
		n.said[kind] = true
		n.notify(fmt.Sprintf(format, args...))
	}
}

// ignore records a key that was held back. Past a hundred, more names tell nothing new.
func (n *notes) ignore(key string) {
	if kind := "key " + key; !n.said[kind] && len(n.said) < 100 {
		n.said[kind] = true
		n.ignored = append(n.ignored, key)
	}
}

func (n *notes) reportIgnored() {
	if len(n.ignored) > 0 {
		n.notify(fmt.Sprintf(`ignored keys that a task does not have: %s (put what should come back with the result in "meta")`, quoteAll(n.ignored)))
		n.ignored = nil
	}
}
