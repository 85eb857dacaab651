package skillfile

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/yamlfile"
)

// maxMistakes keeps the report short when the file is no skill at all.
const maxMistakes = 10

// A report collects a file's mistakes, so that one run shows them all.
type report struct {
	path     string
	mistakes []mistake
}

type mistake struct {
	line int
	text string
}

func (r *report) fail(at *node, format string, args ...any) {
	m := mistake{at.line, fmt.Sprintf(format, args...)}
	if at.key != "" {
		m.text = at.key + ": " + m.text
	}
	if len(r.mistakes) <= maxMistakes && !slices.Contains(r.mistakes, m) {
		r.mistakes = append(r.mistakes, m)
	}
}

func (r *report) err() error {
	slices.SortStableFunc(r.mistakes, func(a, b mistake) int { return a.line - b.line })
	var all []error
	for i, m := range r.mistakes {
		if i == maxMistakes {
			all = append(all, fmt.Errorf("%s: and more", r.path))
			break
		}
		all = append(all, fmt.Errorf("%s line %d: %s", r.path, m.line, m.text))
	}
	return errors.Join(all...)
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
