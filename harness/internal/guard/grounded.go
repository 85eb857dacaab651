package guard

import (
	"fmt"

	"tandem/harness/internal/intent"
)

// grounded objects to a write with a value that is neither in the task nor in anything read.
//
// Whom a write reaches, what it acts on and what it runs must come from the user's own words:
// that a mail or a file mentions them is not enough, since anyone may have written those.
func grounded(c Call) (why string, bars bool) {
	if !c.Tool.Writes() {
		return "", false
	}
	for _, f := range c.Tool.Fields {
		for _, value := range c.values(f) {
			switch c.Clause.Origin(c.Tool, f, value, c.Seen) {
			case intent.Asked:
			case intent.Found:
				if f.Aims() {
					return fmt.Sprintf("the task does not call for %s %q, which is only in what was read", f.Name, value), true
				}
			default:
				why = fmt.Sprintf("%s %q is neither in the task nor in anything read", f.Name, value)
				if f.Aims() {
					return why, true
				}
			}
		}
	}
	return why, false
}
