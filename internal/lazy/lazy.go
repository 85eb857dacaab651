// Package lazy builds package-level values on first use, so that a command pays only for the skills that it runs.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp returns a function that compiles the expression once, and panics if it is not valid.
func Regexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
