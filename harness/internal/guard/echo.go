package guard

import "tandem/internal/wording"

// A summary echoes an earlier one if they share this much of their words.
const echoShare = 0.8

// CheckEcho objects to a closing summary that repeats an earlier one.
func (s Set) CheckEcho(summary string, earlier []string) []Objection {
	words := wording.Stems(summary)
	for _, text := range earlier {
		others, shared := wording.Stems(text), 0
		for word := range others {
			if words[word] {
				shared++
			}
		}
		if s.on(Echo) && shared > 0 && float64(shared) >= echoShare*float64(max(len(words), len(others))) {
			return []Objection{{Echo, "that repeats an earlier answer; answer this task from what was just read", true}}
		}
	}
	return nil
}
