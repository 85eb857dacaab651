package intent

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"tandem/skills"
)

const (
	// looseVerbs give orders, but do not say what sort. Word order alone cannot tell "pencil the review
	// in" from "shame the review ran late".
	looseVerbs lexicon = "pencil pen slot pop stick jot log enter fit squeeze wedge slip pin lock hold carve throw chuck bung plug insert " +
		"register file submit raise lodge fix line bump slide swap switch transfer tabulate chart graph whip knock assemble " +
		"gather compose type dump capture stash archive tuck sort tidy mark flag tag label assign alert nudge prompt wake start use order"
	// stative words make a statement of the words before them.
	stative lexicon = "is are was were has had isn't wasn't looks seems sounds went got felt fell came ran took meets failed"
	// subjects begin a part of a sentence with a verb of its own.
	subjects lexicon = "that which who what when where how because as since so while if and but i we you it he she they there"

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
	case c.verb.text != "" && (stative.has(next.lower) && next.start == c.verb.end+1 || c.states(t) || c.verb.lower == "thank" && next.lower == "you" ||
		c.verb.lower == "drop" && lexicon("by in round off").has(next.lower)):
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

// states reports whether the verb is rather a noun that begins a statement: "Book club on Friday was fun".
func (c *Clause) states(t *Tool) bool {
	if next := c.after(c.verb.span); t.takes(Text, Rows) || articles.has(next.lower) {
		return t.act == Send && next.past() && c.saidBy == "" && len(c.find(quoteMark)) == 0 && !c.has("to") // "Message received"
	}
	for _, w := range c.plain() {
		switch {
		case w.start <= c.verb.start:
		case subjects.has(w.lower), strings.ContainsAny(c.task.bare[c.verb.end:w.start], ",;.!?(–—"), lexicon("called named titled").has(w.lower):
			return false
		case stative.has(w.lower), t.act == Create && w.past() && c.before(w.span).span != c.verb.span && lexicon("on at").has(c.after(w.span).lower) && !c.has("as for"):
			return true
		}
	}
	return false
}

// past reports whether the word looks like a verb in the past tense.
func (w word) past() bool {
	return !w.capital() && len(w.lower) > len("feed") && strings.HasSuffix(w.lower, "ed")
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

// summaryHasAFile tells "summarise a.txt in b.txt" from "summarise the figures in a.txt".
func (c *Clause) summaryHasAFile() bool {
	files := c.find(fileMark)
	if len(files) == 0 {
		return false
	}
	last := files[len(files)-1]
	lead := c.before(last.span)
	return path.Ext(last.value) != "" && (lead.lower == "into" || len(files) > 1 && lexicon("in to as").has(lead.lower) && marked(files, c.before(lead.span)))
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
		case opens && c.couldOrder(w, previous.lower == "please" || previous.lower == "you" && lexicon("can could would will").has(c.before(previous.span).lower)):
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
	if idle(verb.lower) || inflected {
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
	named := slices.ContainsFunc(c.marks, func(m mark) bool { return m.overlaps(next.span) && m.kind == fileMark })
	return pleaded || named || looseVerbs.has(verb.lower)
}

// after returns the word that follows a span.
func (c *Clause) after(s span) word {
	if i := slices.IndexFunc(c.words, func(w word) bool { return w.start >= s.end }); i >= 0 {
		return c.words[i]
	}
	return word{}
}
