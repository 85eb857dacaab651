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
