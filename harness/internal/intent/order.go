package intent

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"tandem/skills"
)

const (
	// noVerbs begin remarks, and stand where the verb of an order would.
	noVerbs lexicon = "thank cheers hello dear sorry yes no not well so very what's it's that's he she his our your some one " +
		"good great nice lovely fine bad happy glad love like hate hope wish guess think miss enjoy appreciate fyi"
	// stative words make a statement of the words before them.
	stative lexicon = "is are was were has had isn't wasn't looks seems sounds went"
	// openers follow the verb of an order.
	openers lexicon = articles + " " + pronouns + " " + everyOne + " in down out off away together"

	onlyEnglish  lexicon = "the thanks thank you with this that"
	neverEnglish lexicon = "el la los las un una para con mi le les une du des pour avec mon der die das den ein eine einen mit um und " +
		"il di alle het een om voor uma com de en"

	modelsWord = "only a model says that "
)

// OnAModelsWord reports whether a write's doubts say that no verb known to code asks for it.
func OnAModelsWord(doubts []string) bool {
	return slices.ContainsFunc(doubts, func(doubt string) bool { return strings.HasPrefix(doubt, modelsWord) })
}

// unordered objects to a write for a remark, and limits what a verb that code does not know can do.
func (c *Clause) unordered(t *Tool) string {
	const remedy = "; begin with a plain verb, such as book, write, send or cancel"
	switch next := c.after(c.verb.span); {
	case c.verb.text != "" && (stative.has(next.lower) && next.start == c.verb.end+1 || c.verb.lower == "thank" && next.lower == "you"):
		return "it gives no order" + remedy
	case c.Act() != Unknown || c.Calls(t):
		return ""
	case c.english() && !c.imperative():
		return "it gives no order" + remedy
	case t.act == Remove || t.act == Send || t.Effect != skills.RevertibleWrite:
		return fmt.Sprintf("code knows no verb in it, and does not run %s on a guess%s", t.Name, remedy)
	case c.Ignores(t), c.english() && t.Local && c.score(t) <= 0 && (t.act != Keep || !c.has("that")):
		return fmt.Sprintf("nothing in it points to %s%s", t.Name, remedy)
	}
	return ""
}

// Ignores reports whether the clause names a file, and the tool takes none.
func (c *Clause) Ignores(t *Tool) bool { return len(c.Files()) > 0 && !t.takes(File, NewFile) }

// fillsFile reports whether the clause ends up in a file, as "put my meetings into week.xlsx" does.
func (c *Clause) fillsFile() bool {
	files := c.find(fileMark)
	if len(files) == 0 || lexicon("book schedule").has(c.verb.lower) {
		return false
	}
	last := files[len(files)-1]
	lead := c.leadOf(last).lower
	goesOn := slices.ContainsFunc(c.plain(), func(w word) bool { return w.start > last.start && lexicon("to into in on").has(w.lower) })
	return !goesOn && (lexicon("to into as").has(lead) || lead == "in" && lexicon("put save record store").has(c.verb.lower))
}

// english takes a clause for English unless its words show otherwise.
func (c *Clause) english() bool {
	return c.has(onlyEnglish) || !slices.ContainsFunc(c.plain(), func(w word) bool {
		return neverEnglish.has(w.lower) || !w.capital() && len(w.lower) > utf8.RuneCountInString(w.lower)
	})
}

// imperative reports whether some part of the clause has the shape of an order: a word that could
// be a verb, and then its object.
func (c *Clause) imperative() bool {
	opens, previous := true, word{span: span{c.start, c.start}}
	for _, w := range c.words {
		opens = opens || strings.ContainsAny(c.of(span{previous.end, w.start}), ",;.!\n")
		switch {
		case c.said.holds(w.span):
			return false
		case marked(c.marks, w), courtesies.has(w.lower) && !lexicon("i we").has(w.lower), lexicon("on at to need want").has(w.lower):
		case opens && c.couldOrder(w, previous.lower == "please"):
			return true
		default:
			opens = false
		}
		previous = w
	}
	return false
}

func (c *Clause) couldOrder(verb word, pleaded bool) bool {
	inflected := slices.ContainsFunc([]string{"s", "ed", "ing"}, func(end string) bool {
		return strings.HasSuffix(verb.lower, end) && len(verb.lower) > len(end)+2 && !strings.HasSuffix(verb.lower, "ss")
	})
	if idle(verb.lower) || noVerbs.has(verb.lower) || inflected {
		return false
	}
	for _, w := range c.plain() {
		if w.start > verb.start && w.lower == "that" {
			break
		}
		if w.start > verb.start && stative.has(w.lower) {
			return false
		}
	}
	next := c.after(verb.span)
	named := slices.ContainsFunc(c.marks, func(m mark) bool { return m.overlaps(next.span) && (m.kind == quoteMark || m.kind == fileMark) })
	return pleaded || named || openers.has(next.lower) || strings.HasSuffix(next.lower, "'s") || next.capital() && !marked(c.marks, next)
}

// after returns the word that follows a span.
func (c *Clause) after(s span) word {
	if i := slices.IndexFunc(c.words, func(w word) bool { return w.start >= s.end }); i >= 0 {
		return c.words[i]
	}
	return word{}
}
