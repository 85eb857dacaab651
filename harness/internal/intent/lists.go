package intent

import (
	"slices"
	"strings"

	"tandem/internal/lazy"
)

var (
	bullet = lazy.Regexp(`(?m)^[ \t]*(?:\d{1,2}[.)]|[-*•])[ \t]+`)
	// invites is a heading under which the lines are orders. Under any other they are material.
	invites = lazy.Regexp(`(?i)(?:^|[.!?,]\s+)(?:(?:please|(?:can|could|would) you|I(?: need| want|['’]d like) you to)\s*)*` +
		`(?:do (?:all (?:of )?)?(?:this|these|the following)(?: \w+){0,3}|(?:\d|two|three|four|five|a few|some) (?:things|tasks|jobs)(?: for you)?)?[\s,]*(?:please)?:\s*$`)
	// listGoesOn ends a stretch after which another item is due.
	listGoesOn = lazy.Regexp(`(?:,|\sand) $`)
	// heading ends a line with a colon.
	heading = lazy.Regexp(`:[ \t\r]*\n`)
)

// dropListing takes the heading, the numbers and the signs of a list of orders out of the task's words.
func (s *splitter) dropListing() {
	if colon := strings.IndexByte(s.task.bare, ':'); colon >= 0 && colon < len(strings.TrimSpace(s.task.bare))-1 {
		if at := invites().FindStringIndex(s.task.bare[:colon+1]); at != nil && at[0] == 0 {
			s.words = slices.DeleteFunc(s.words, func(w word) bool { return w.start < colon })
		}
	}
	found := bullet().FindAllStringIndex(s.task.bare, -1)
	if len(found) < 2 {
		return
	}
	if above := s.task.bare[:found[0][0]]; strings.TrimSpace(above) != "" && !invites().MatchString(above) {
		return
	}
	for _, at := range found {
		s.bullets = append(s.bullets, span{at[0], at[1]})
	}
	s.words = slices.DeleteFunc(s.words, func(w word) bool { return slices.ContainsFunc(s.bullets, w.overlaps) })
}

// headsText reports whether the words from first up to end close with a colon that leads in to text, and not to orders.
func (s *splitter) headsText(first, end int) bool {
	gap := span{s.words[end-1].end, s.words[end].start}
	colon := strings.IndexByte(s.task.bare[gap.start:gap.end], ':')
	return colon >= 0 && !invites().MatchString(s.task.bare[s.words[first].start:gap.start+colon+1])
}

// listed objects to an order under a heading such as "Things I did today:".
func (c *Clause) listed() string {
	above := c.task.bare[:c.verbAt()]
	for _, at := range heading().FindAllStringIndex(above, -1) {
		if line := above[strings.LastIndexByte(above[:at[0]], '\n')+1 : at[1]]; !invites().MatchString(line) {
			return `it stands under a heading, so it may be no order; head the list with "Do the following:"`
		}
	}
	return ""
}
