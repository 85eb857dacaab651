package guard

import (
	"slices"

	"tandem/internal/jsonobj"
)

func repeat(c Call) (why string, bars bool) {
	if Repeats(c) {
		return c.Tool.Name + " was already called in just this way, and nothing has changed since", true
	}
	return "", false
}

// Repeats reports whether the call was made before, and nothing else has changed the world since.
func Repeats(c Call) bool {
	for _, s := range slices.Backward(c.Seen) {
		if same := s.Tool == c.Tool && jsonobj.Equal(s.Args, c.Args); same || s.Changed {
			return same
		}
	}
	return false
}
