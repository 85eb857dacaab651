package intent

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// governors put the verb after them into a statement, a question or a purpose.
	governors lexicon = "to i we will would should might may must could i'll we'll"
	// deliberates holds what people meet for. No tool does it, so these are not among the verbs of orders.
	deliberates lexicon = "discuss debate consider decide agree talk rethink reconsider assess evaluate negotiate"
	// restarts show that an order begins afresh.
	restarts lexicon = "so please now but just you"
)

// inSeries objects to a verb that may go on from one which gives no order, as in "Ann wants me to
// read it, copy it and delete it" and "don't move it, delete it or rename it".
func (c *Clause) inSeries(t *Tool) string {
	_, sentence := c.preamble()
	start := c.verbAt() - len(sentence) + strings.LastIndexAny(sentence, ";:") + 1
	ahead := c.task.plainBetween(start, c.verbAt())
	if len(ahead) == 0 || c.verb.text == "" {
		return ""
	}
	joiner := c.nextJoiner()
	inSeries := joiner != "" || lexicon("and then or").has(ahead[len(ahead)-1].lower)
	for i := len(ahead) - 1; i > 0 && inSeries && !restarts.has(ahead[i].lower); i-- {
		w := ahead[i]
		owner := c.task.Clauses[slices.IndexFunc(c.task.Clauses, func(o *Clause) bool { return w.start < o.end })]
		switch {
		case w.span == owner.verb.span && owner.Forbids:
			if lexicon("or nor").has(joiner) {
				return fmt.Sprintf("the negation in %q may cover it too; give it in a sentence of its own", owner.Text)
			}
		case verbs()[w.lower] == nil && !deliberates.has(w.lower) || !governors.has(ahead[i-1].lower) || w.span == owner.verb.span && !owner.mused:
		case lexicon("need want").has(w.lower), owner.Act() == Change && owner.pivot() == ahead[i-1].start: // "move it to trash and ..."
		case owner != c && t.act != Remove && t.act != Change && owner.givesPurpose(w):
		default:
			return fmt.Sprintf("it may go on from %q, which gives no order; give it in a sentence of its own", c.of(span{ahead[i-1].start, w.end}))
		}
	}
	return ""
}

// givesPurpose reports whether a verb says what the clause's own order is for: "find an hour to plan it".
func (c *Clause) givesPurpose(verb word) bool {
	if c.Question || c.Act() == Unknown || lexicon("how whether").has(c.before(c.before(verb.span).span).lower) {
		return false
	}
	return verb.start > c.verb.start || c.Act() == Look
}

// nextJoiner returns the last "and", "or" or "then" that joins a verb to the rest of the clause's sentence, or "".
func (c *Clause) nextJoiner() (joiner string) {
	end := len(c.task.bare)
	if at := sentenceBreak().FindStringIndex(c.task.bare[c.verb.end:]); at != nil {
		end = c.verb.end + at[0]
	}
	words := c.task.plainBetween(c.verb.end, end)
	for i, w := range words {
		if lexicon("or nor").has(w.lower) || lexicon("and then").has(w.lower) && i+1 < len(words) && verbs()[words[i+1].lower] != nil {
			joiner = w.lower
		}
	}
	return joiner
}

// plainBetween returns the plain words of all clauses within a stretch.
func (t *Task) plainBetween(start, end int) (words []word) {
	for _, c := range t.Clauses {
		for _, w := range c.plain() {
			if (span{start, end}).holds(w.span) {
				words = append(words, w)
			}
		}
	}
	return words
}
