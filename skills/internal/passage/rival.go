package passage

import (
	"fmt"
	"strings"

	"tandem/skills/internal/passage/internal/literal"
	"tandem/skills/internal/passage/internal/prose"
)

const (
	revisionReach = 2   // sentences after the quote, which can take it back without naming it
	letterLength  = 40  // sentences either side of it, which may be of the same letter or thread
	sameSubject   = 0.3 // the weight of shared words at which a revision further off may be about it
	sameQuestion  = 0.7 // and at which another sentence may answer too
	shortRetort   = 24  // bytes, as in "Not so."
)

// rival looks through all the text for a sentence that answers otherwise, or takes the answer back.
func (c *corpus) rival(quote int, answer string) (gap string) {
	for i := range c.sentences {
		switch {
		case i == quote:
		case c.takesBack(i, quote, answer):
			return fmt.Sprintf("%s may take that back: %q", c.nameOf(i), excerpt(c.text(i)))
		case c.answersOtherwise(i, quote, answer), c.changesState(i, quote, answer):
			return fmt.Sprintf("%s may give another answer: %q", c.nameOf(i), excerpt(c.text(i)))
		}
	}
	return ""
}

// after returns how many sentences of one passage lead from the quote to sentence i, or else 0.
func (c *corpus) after(i, quote int) int {
	if c.passageOf(i) != c.passageOf(quote) {
		return 0
	}
	return max(0, i-quote)
}

func (c *corpus) takesBack(i, quote int, answer string) bool {
	s, text, after := c.at(i), c.text(i), c.after(i, quote)
	if after == 1 && c.comments(i, answer) {
		return true
	}
	if !s.revises {
		return false
	}
	word := c.Sentence(text).Qualifier(prose.Revision)
	isTitle := strings.HasPrefix(text, "#") || strings.HasPrefix(strings.TrimLeft(text, "*"), word+":") // "Correction: ..."
	isNear := after > 0 && (after <= revisionReach || after <= letterLength && isTitle)
	return word != "" && (isNear || c.weightOf(s.own) >= sameSubject || strings.Contains(text, answer))
}

// comments reports whether the sentence after the quote may deny it, limit it or bring it up to date.
func (c *corpus) comments(i int, answer string) bool {
	text := c.text(i)
	next, isRetort := c.Sentence(text), len(text) <= shortRetort && !strings.Contains(text, ":")
	return strings.HasPrefix(text, "That ") || (isRetort || c.pointsBack(i)) && next.Qualifier(prose.Negation|prose.Hedge) != "" ||
		c.pointsBack(i) && c.IsOfState() && c.Kind == literal.Name && next.Offers(answer) != ""
}

func (c *corpus) answersOtherwise(i, quote int, answer string) bool {
	s, text := c.at(i), c.text(i)
	if s.own == 0 && isRow(text) && c.weightOf(c.titleTerms(i)) >= sameQuestion { // a log, or a list of prices
		return c.Sentence(text).Alternative(answer) != ""
	}
	if s.own == 0 || c.weightOf(s.own|s.setting) < sameQuestion || c.weightOf(c.termsOf(i)) < sameQuestion || strings.HasPrefix(text, "#") {
		return false
	}
	label, _, isLabelled := strings.Cut(c.text(quote), ":")
	other := c.Sentence(text)
	return other.Denies() || other.Offers(answer) != "" || isLabelled && strings.HasPrefix(text, label+":") && !strings.Contains(oneLine(text), answer)
}

// changesState reports another date or figure in a sentence that does not say what it is of.
func (c *corpus) changesState(i, quote int, answer string) bool {
	if max(i-quote, quote-i) > letterLength || !c.IsOfState() {
		return false
	}
	other := c.Sentence(c.text(i))
	return other.Alternative(answer) != "" && (other.Refers() || c.sentences[i].revises || c.after(i, quote) > 0 && !other.HasSubject())
}

// termsOf returns the terms that a sentence is about: its own, its heading's, and those it points back to.
func (c *corpus) termsOf(i int) literal.Terms {
	s := c.at(i)
	if c.pointsBack(i) {
		return s.own | s.setting
	}
	return s.own | c.termsIn(s.heading)
}

// titleTerms returns those of a sentence's heading or, if it has none, of its passage's first line.
func (c *corpus) titleTerms(i int) literal.Terms {
	if s := c.at(i); s.heading == "" {
		return c.termsIn(title(c.passages[s.passage].Text))
	}
	return c.termsIn(c.at(i).heading)
}

func (c *corpus) termsIn(text string) (terms literal.Terms) {
	for _, t := range c.Language.Tokens(text) {
		terms |= c.Match(t)
	}
	return terms
}

// pointsBack reports a sentence that opens with a word such as "it", "that" or "but".
func (c *corpus) pointsBack(i int) bool {
	tokens := c.Language.Tokens(c.text(i))
	return len(tokens) > 0 && tokens[0].Is(prose.Pronoun|prose.Link|prose.Conjunction|prose.Filler|prose.Negation|prose.Past)
}

func excerpt(text string) string { return fmt.Sprintf("%.160s", oneLine(text)) }
