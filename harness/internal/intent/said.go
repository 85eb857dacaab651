package intent

import (
	"slices"
	"strings"
)

// introduces reports whether a stretch does no more than lead up to a quotation.
func introduces(text string) bool {
	return !slices.ContainsFunc(wordsOf(text), func(w word) bool { return !lexicon("the text line words").has(w.lower) })
}

// findSaid finds where the words to be passed on begin. They run to the end of the clause.
func (c *Clause) findSaid(from []word) {
	if c.Forbids {
		return
	}
	speaks := slices.ContainsFunc(c.acts, func(a Act) bool { return a == Send || a == Keep || a == Remind }) ||
		slices.ContainsFunc(from, func(w word) bool { return lexicon("reminder note message").has(w.lower) && !marked(c.marks, w) })
	orders := lexicon("tell ask remind").has(c.verb.lower)
	begin := func(at int, by string) {
		text := c.task.Text[at:c.end]
		start := at + len(text) - len(strings.TrimLeft(text, " \t\r\n,"))
		c.said, c.saidBy = span{start, max(start, at+len(strings.TrimRight(text, " \t\r\n,;")))}, by
		for _, m := range c.marks { // words in quotation marks end where those do
			if m.kind == quoteMark && m.start > start && introduces(c.task.Text[start:m.start]) && c.saidBy != `"` && (by != ":" || m == c.marks[len(c.marks)-1]) {
				c.said, c.saidBy = m.span, `"`
			}
		}
	}
	for i := 1; i < len(from) && c.saidBy == ""; i++ {
		w, previous := from[i], from[i-1]
		gap := c.task.Text[previous.end:w.start]
		orders = orders || previous.lower == "reminder"
		switch colon := strings.IndexByte(gap, ':'); {
		case colon >= 0 && len(gap) > 1 && !slices.ContainsFunc(c.marks, func(m mark) bool { return m.holds(span{previous.end, w.start}) }):
			begin(previous.end+colon+1, ":")
		case marked(c.marks, w) || i+1 == len(from) || !c.Commands():
		case lexicon("saying says say containing confirming").has(w.lower), speaks && lexicon("that know").has(w.lower) && !lexicon("about of to").has(previous.lower):
			if next := from[i+1]; next.lower == "that" && i+2 < len(from) || strings.Contains(c.task.Text[w.end:next.start], ":") {
				continue
			}
			begin(w.end, "saying")
		case w.lower == "that" && lexicon("saying says say confirming").has(previous.lower):
			begin(w.end, "saying")
		case orders && w.lower == "to" && from[i+1].lower != "say":
			begin(w.end, "to")
		case speaks && lexicon("i i'm i'll i've we we're we'll it's").has(w.lower) && (i == 1 || previous.capital() || lexicon("him her them").has(previous.lower)):
			begin(w.start, "saying")
		}
	}
}

// endsSaying reports whether an order that follows words to be passed on is the user's own.
// In "remind me to call Ana and cancel the card" it is not.
func (s *splitter) endsSaying(c *Clause, j joint, verb int) bool {
	w := s.words[verb]
	switch {
	case !c.Commands(): // what follows "summarise this:" is material, whatever it says
		return false
	case slices.ContainsFunc(s.bullets, span{c.said.end, w.start}.holds):
		return true
	case c.saidBy == ":" && strings.HasSuffix(strings.TrimRight(c.of(span{c.start, c.said.start}), " \t"), "\n"): // a block runs to the end
		return false
	case j == sentenceJoint && (w.lower == "don't" || verb+1 < len(s.words) && s.words[verb+1].lower == "not") && s.refersBack(verb):
		return true
	case askers.has(w.lower), j == commaJoint, s.words[verb-1].lower == "i":
		return false
	case j > andJoint:
		return true
	}
	acts, next := verbs()[w.lower], s.words[verb+1]
	ordered := next.capital() && slices.Contains(acts, Send) || next.lower == "me" ||
		slices.ContainsFunc(s.words[verb+1:min(verb+4, len(s.words))], func(n word) bool {
			return slices.ContainsFunc(s.task.Tools, func(t *Tool) bool { return t.Writes() && t.nouns[n.stem] })
		})
	return c.saidBy != ":" && (ordered || c.saidBy != "to" && len(acts) > 0 && acts[0] != Look)
}

// modals take a bare verb, so that "and" can join another to it.
const modals lexicon = "to will won't i'll we'll shall should must can can't could would might may please let's"

// mayGoOnSaying reports whether the order at a verb reads as well as the rest of the words to be
// passed on: "tell Ann that I will check it and send Bo a note", "write this: Call Ann. Delete a.log."
func (s *splitter) mayGoOnSaying(c *Clause, j joint, first, verb int) bool {
	if s.standsAlone(verb) || slices.ContainsFunc(s.bullets, span{c.said.end, s.words[verb].start}.holds) {
		return false
	}
	if c.saidBy == ":" {
		ranked := c.Rank()
		return j == sentenceJoint && first == verb && len(ranked) > 0 && ranked[0].Tool.takes(Text) && !s.orderAt(verb).has("it them")
	}
	return j == andJoint && (c.saidBy == "to" || slices.ContainsFunc(c.words, func(w word) bool { return c.said.holds(w.span) && modals.has(w.lower) }))
}

// standsAlone reports whether the order at a verb shows that it is for tandem: it has words of its
// own to pass on, or speaks of "me" or "my calendar".
func (s *splitter) standsAlone(verb int) bool {
	next := s.orderAt(verb)
	return next.saidBy != "" || len(next.find(quoteMark)) > 0 || next.has("me reminder calendar diary")
}
