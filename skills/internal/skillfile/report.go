package skillfile

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/yamlfile"
)

// maxMistakes keeps the report short when the file is no skill at all.
const maxMistakes = 50

// A report collects a file's mistakes, so that one run shows them all.
type report struct{ mistakes []Mistake }

// A Mistake is a fault on one line, with its remedy.
type Mistake struct {
	Line int
	Text string
}

func (r *report) fail(at *node, format string, args ...any) {
	m := Mistake{at.line, fmt.Sprintf(format, args...)}
	if at.key != "" {
		m.Text = at.key + ": " + m.Text
	}
	switch {
	case len(r.mistakes) > maxMistakes || slices.Contains(r.mistakes, m):
		return
	case len(r.mistakes) == maxMistakes:
		m.Text = "there are more mistakes: mend these, and check again"
	}
	r.mistakes = append(r.mistakes, m)
}

// isMapping reports whether n is there and is a mapping, and notes it if it is something else.
func (r *report) isMapping(n *node) bool {
	if n != nil && n.kind != mapping {
		r.fail(n, "expected keys with values: write each as `key: value`, with a space after the colon")
	}
	return n != nil && n.kind == mapping
}

// only refuses the keys of a mapping that are not known.
func (r *report) only(n *node, known ...string) {
	for _, member := range n.members {
		switch {
		case slices.Contains(known, member.key):
		case member.kind == null && strings.Contains(member.key, " "):
			r.fail(member, "unknown key: inside { }, put quotes around text that has a comma")
		default:
			r.fail(member, "unknown key: %s", yamlfile.Suggest(member.key, known))
		}
	}
}

// need returns a key's value, or notes that there is none.
func (r *report) need(n *node, key, remedy string) *node {
	value := n.get(key)
	if value == nil || value.kind == scalar && strings.TrimSpace(value.text) == "" {
		r.fail(n, "%s is missing: %s", key, remedy)
		return nil
	}
	return value
}

// text returns a scalar as it was written. It reports false if n is absent or something else.
func (r *report) text(n *node) (string, bool) {
	if n != nil && n.kind != scalar {
		r.fail(n, "expected a single value: put it in single quotes")
	}
	if n == nil || n.kind != scalar {
		return "", false
	}
	return n.text, true
}

// trimmed is text without the space around it.
func (r *report) trimmed(n *node) (string, bool) {
	text, ok := r.text(n)
	return strings.TrimSpace(text), ok
}
