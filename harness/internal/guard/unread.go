package guard

import (
	"slices"

	"tandem/harness/internal/intent"
)

// unread objects to a write that would go ahead without a file that it should draw on, or
// without a read that the plan puts before it.
func unread(c Call) (why string, bars bool) {
	if !c.Tool.Writes() {
		return "", false
	}
	for _, name := range c.Clause.Unopened(c.Tool, c.Args, c.Seen) {
		return "the task names " + name + ", which could not be read", true
	}
	for _, name := range c.Reads {
		if !slices.ContainsFunc(c.Seen, func(s intent.Seen) bool { return s.Tool.Name == name && !s.Failed }) {
			return "the plan has " + name + " first, which has not given anything", false
		}
	}
	return "", false
}
