package harness

import (
	"slices"

	"tandem/internal/lazy"
)

// noteUnreadHistory accounts for the earlier messages, which skills do not see.
func (r *run) noteUnreadHistory(p *proposal) {
	switch bearing := slices.DeleteFunc(slices.Clone(r.task.History), setsOnlyAManner); {
	case len(bearing) == 0:
	case p.complete && !r.task.leansOnHistory():
		r.notice("the task stands by itself, so the earlier messages were not read")
	case slices.ContainsFunc(bearing, func(turn Turn) bool { return turn.Role != "system" }):
		p.Gaps = append(p.Gaps, p.Skill+" does not read the earlier messages")
	default:
		p.Gaps = append(p.Gaps, p.Skill+" does not read earlier messages, and the system message may bear on the task")
	}
}

// manner matches a text in which every word is about who answers or in what tone.
var manner = lazy.Regexp(`(?i)^(?:[\s.,;!]|\b(?:you(?:'re|’re| are)|be|please|always|answer|reply|respond|an?|and|very|` +
	`(?:helpful|useful|friendly|polite|respectful|professional|honest|harmless|accurate|clear|concise|brief)(?:ly)?|` +
	`ai|virtual|assistant|chatbot)\b)*$`)

// setsOnlyAManner reports whether a turn is the kind of system message that clients send with every request.
func setsOnlyAManner(turn Turn) bool {
	return turn.Role == "system" && manner().MatchString(turn.Content)
}

// continuation matches a task that carries on from an earlier answer, such as "minus 5".
var continuation = lazy.Regexp(`(?i)^\s*(?:[-+−]|(?:and|now|then|minus|plus)\b)`)

// arithmeticRule matches a system message that may set how numbers are to be read or given.
var arithmeticRule = lazy.Regexp(`(?i)\b(?:base|binary|octal|hex\w*|round\w*|mod|modul\w+|decimals?|digits?|degrees|radians|units?|numbers?)\b`)

// leansOnHistory reports whether earlier messages could change even a task that is whole in itself.
func (t Task) leansOnHistory() bool {
	return continuation().MatchString(t.Input) || slices.ContainsFunc(t.History, func(turn Turn) bool {
		return turn.Role == "system" && arithmeticRule().MatchString(turn.Content)
	})
}
