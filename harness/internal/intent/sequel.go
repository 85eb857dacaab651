package intent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/internal/wording"
)

// consent is what someone else gives, and code cannot wait for.
const consent lexicon = "approval permission consent blessing ok okay agree agrees agreed approve approves"

// premature objects to a write that is to follow something which has not happened.
func (c *Clause) premature(t *Tool, seen []Seen) string {
	first := cmp.Or(c.unreadLead(t), c.unanswered(t), c.undone(t, seen))
	if first == "" {
		return ""
	}
	return fmt.Sprintf("it is to follow %q, which tandem has not seen through; give the order once that is done", first)
}

// comesFirst puts something ahead of the orders before it.
var comesFirst = lazy.Regexp(`(?i)(?:[,;.!]|\b(?:but|and))\s+(first|before (?:that|this|then))\b[\s,]+(?:of all[\s,]+)?(\pL+)|` +
	`(\S+)\s+(first|beforehand)\s*(?:[,;.!]|$|please\b|though\b)|\b(before (?:you|it goes|it(?: is|['’]s) sent|sending|doing|deleting|moving|booking))\b`)

// overtaken objects to a write ahead of which later words put something: "delete it, but first copy it".
func (c *Clause) overtaken() string {
	text, from := c.task.bare, c.verbAt()
	for _, at := range comesFirst().FindAllStringSubmatchIndex(text[from:], -1) {
		part := func(i int) string { return strings.ToLower(text[from+max(at[2*i], 0) : from+max(at[2*i+1], 0)]) }
		start := from + max(at[2], at[8], at[10])
		words := span{start, start + 1}
		switch {
		case slices.ContainsFunc(c.task.Clauses, func(o *Clause) bool { return o.said.holds(words) }):
		case part(1) == "first" && verbs()[part(2)] == nil && !(looseVerbs + " " + courtesies + " back").has(part(2)): // "and first aid"
		case lexicon("the my on at minutes hour hours day days week").has(part(3)): // "on the first", "an hour beforehand"
		case part(4) != "" && c.holds(words) && !breaksOff().MatchString(text[from:start]): // "cancel it first, then ..."
		default:
			return fmt.Sprintf("%q puts something ahead of it; give the orders in the order in which they are to be done", cmp.Or(part(1), part(4), part(5)))
		}
	}
	return ""
}

var breaksOff = lazy.Regexp(`(?i)[,;.!]\s|\b(?:but|and)\s`)

// unreadLead returns what "wait for Ann, then ...", "back it up and ..." and "my list: call Ann, ..." put
// first, in words that made no clause. After a mere "and", only a removal depends on it.
func (c *Clause) unreadLead(t *Tool) string {
	lead := c.task.bare[c.start:c.verbAt()]
	if _, listed, ok := strings.Cut(lead, ": "); ok && verbs()[strings.ToLower(wording.First(listed))] != nil {
		return strings.Trim(c.of(span{c.start, c.verbAt()}), " ,.;\n")
	}
	at := leadsUpTo().FindStringSubmatchIndex(lead)
	if at == nil || strings.EqualFold(lead[at[2]:at[3]], "and") && t.act != Remove {
		return ""
	}
	if !slices.ContainsFunc(wordsOf(lead[:at[0]]), func(w word) bool { return !idle(w.lower) }) {
		return ""
	}
	return strings.Trim(c.of(span{c.start, c.start + at[0]}), " ,.;\n")
}

// unanswered returns an earlier clause that seeks someone's leave for what comes next.
func (c *Clause) unanswered(t *Tool) string {
	for e := c.earlier; e != nil && t.act != Remind; e = e.earlier {
		seeks := lexicon("ask get check confirm").has(e.verb.lower) && !e.Forbids
		if seeks && slices.ContainsFunc(e.words, func(w word) bool { return w.start > e.verb.start && consent.has(w.lower) }) {
			return e.Text
		}
	}
	return ""
}

// undone returns an earlier order that was not carried out. A removal may rely on it ("copy it and
// delete it"), and a message may report it.
func (c *Clause) undone(t *Tool, seen []Seen) string {
	if t.act != Remove && t.act != Send {
		return ""
	}
	for i, e := range c.task.Clauses[:max(slices.Index(c.task.Clauses, c), 0)] {
		ranked := e.Rank()
		ordered := e.Commands() && len(ranked) > 0 && e.Calls(ranked[0].Tool) && !lexicon("need want keep").has(e.verb.lower)
		failed := slices.ContainsFunc(seen, func(s Seen) bool { return s.Clause == i && s.Tool.Writes() && s.Failed }) && t.act == Remove
		if ordered && (failed || !slices.ContainsFunc(seen, func(s Seen) bool { return s.Clause == i && s.Changed })) {
			return e.Text
		}
	}
	return ""
}
