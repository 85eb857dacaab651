package intent

import (
	"fmt"
	"slices"
	"strings"
)

// A splitter cuts a task into clauses, each at a verb that gives an order or asks a question.
type splitter struct {
	task  *Task
	words []word
	marks []mark
}

func (s *splitter) split() {
	first, verb := 0, s.verbFrom(0)
	var unsure []string
	for i := 1; i < len(s.words); i++ {
		joint := s.jointAt(i)
		if joint == noJoint || i <= verb {
			continue
		}
		next := s.verbFrom(i)
		if next < 0 || joint <= andJoint && next == len(s.words)-1 {
			continue
		}
		if verb < 0 { // what came before only set the scene
			verb = next
			continue
		}
		c := s.clause(first, i, verb)
		passingOn := c.saidBy != "" && c.saidBy != `"`
		if passingOn && !s.endsSaying(c, joint, next) || joint == commaJoint && askers.has(s.words[next].lower) {
			continue
		}
		s.add(c, unsure)
		first, verb, unsure = i, next, nil
		if passingOn && (joint == andJoint || c.saidBy == ":") {
			unsure = []string{fmt.Sprintf("the words from %q on may be part of the text before them, and no order", s.words[next].text)}
		}
	}
	if len(s.words) > 0 {
		s.add(s.clause(first, len(s.words), verb), unsure)
	}
}

func (s *splitter) add(c *Clause, unsure []string) {
	if n := len(s.task.Clauses); n > 0 {
		c.earlier = s.task.Clauses[n-1]
	}
	c.Unsure = unsure
	for _, w := range c.plain() {
		if conditions.has(w.lower) && c.Commands() {
			c.Unsure = append(c.Unsure, fmt.Sprintf("code cannot judge the condition %q in %q", w.text, c.Text))
		}
	}
	if c.earlier != nil && c.earlier.has(conditions) && c.Commands() {
		c.Unsure = append(c.Unsure, fmt.Sprintf("%q may hang on the condition before it", c.Text))
	}
	s.task.Clauses = append(s.task.Clauses, c)
}

// A joint is how firmly two stretches of words are set apart.
type joint int

const (
	noJoint joint = iota
	commaJoint
	andJoint
	thenJoint
	sentenceJoint
)

func (s *splitter) jointAt(i int) joint {
	w, previous := s.words[i], s.words[i-1]
	if marked(s.marks, w) && marked(s.marks, previous) && slices.ContainsFunc(s.marks, func(m mark) bool { return m.holds(span{previous.start, w.end}) }) {
		return noJoint
	}
	gap := s.task.Text[previous.end:w.start]
	joins := lexicon("and then but also plus").has(w.lower) && !marked(s.marks, w)
	switch {
	case strings.ContainsAny(gap, ".!?") && strings.ContainsAny(gap, " \n"):
		return sentenceJoint
	case joins && (strings.ContainsAny(gap, ",;") || w.lower == "then" || i+1 < len(s.words) && lexicon("then also").has(s.words[i+1].lower)):
		return thenJoint
	case joins:
		return andJoint
	case strings.ContainsAny(gap, ",;\n"):
		return commaJoint
	}
	return noJoint
}

// verbFrom returns the place of the verb that the words from i on begin with, or -1.
func (s *splitter) verbFrom(i int) int {
	for ; i < len(s.words); i++ {
		w := s.words[i]
		following := ""
		if i+1 < len(s.words) {
			following = s.words[i+1].lower
		}
		switch {
		case marked(s.marks, w), lexicon("on at by but plus to").has(w.lower) && i+1 < len(s.words) && (marked(s.marks, s.words[i+1]) || w.lower == "but" || i > 0 && lexicon("you need want like").has(s.words[i-1].lower)):
		case lexicon("need want like").has(w.lower) && (following == "to" || following == "you"):
		case askers.has(w.lower) && i > 0 && lexicon("i we you").has(s.words[i-1].lower):
			return -1
		case s.isVerb(w) || askers.has(w.lower) || lexicon("don't dont never").has(w.lower):
			return i
		case !courtesies.has(w.lower):
			return -1
		}
	}
	return -1
}

func (s *splitter) isVerb(w word) bool {
	return verbs()[w.lower] != nil || slices.ContainsFunc(s.task.Tools, func(t *Tool) bool { return t.verbs[w.lower] })
}

// endsSaying reports whether an order that follows words to be passed on is the user's own.
// In "remind me to call Ana and cancel the card" it is not.
func (s *splitter) endsSaying(c *Clause, j joint, verb int) bool {
	w := s.words[verb]
	switch {
	case askers.has(w.lower), j == commaJoint, j == sentenceJoint && slices.ContainsFunc(s.words[:verb], func(p word) bool { return p.start >= c.end && p.lower == "i" }):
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

// clause makes a clause of the words from first up to end.
func (s *splitter) clause(first, end, verb int) *Clause {
	text := s.task.Text
	c := &Clause{task: s.task, words: s.words[first:end], span: span{s.words[first].start, len(text)}}
	if first == 0 {
		c.start = 0
	}
	if end < len(s.words) {
		c.end = s.words[end].start
	}
	c.Text = strings.Trim(c.of(c.span), " ,;\n")
	for _, joiner := range []string{"and ", "then ", "but "} {
		c.Text = strings.TrimPrefix(c.Text, joiner)
	}
	for _, m := range s.marks {
		if c.holds(m.span) {
			c.marks = append(c.marks, m)
		}
	}
	if verb < 0 {
		c.Question = strings.HasSuffix(c.Text, "?")
		c.findSaid(c.words)
		return c
	}
	c.readVerb(s.words[verb:end])
	c.findSaid(s.words[verb:end])
	return c
}

func (c *Clause) readVerb(from []word) {
	c.verb = from[0]
	c.acts = verbs()[c.verb.lower]
	next := word{}
	if len(from) > 1 {
		next = from[1]
	}
	switch {
	case c.verb.lower == "do" && next.lower == "not" && len(from) > 2:
		c.Forbids, c.verb = true, from[2]
	case negations.has(c.verb.lower):
		c.Forbids, c.verb = true, next
	case askers.has(c.verb.lower), lexicon("tell let give brief").has(c.verb.lower) && lexicon("me us").has(next.lower):
		c.Question, c.acts = true, []Act{Look}
	case c.Act() == Look && slices.ContainsFunc(from[1:min(3, len(from))], func(w word) bool { return w.lower == "rid" }):
		c.acts = []Act{Remove}
	}
	if c.Forbids {
		c.acts = verbs()[c.verb.lower]
		if c.verb.lower == "forget" && len(from) > 3 { // "don't forget to ..." is an order
			c.Forbids, c.acts = false, nil
		}
	}
}

// findSaid finds where the words to be passed on begin. They run to the end of the clause.
func (c *Clause) findSaid(from []word) {
	if !c.Commands() {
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
			if m.kind == quoteMark && m.start > start && m.start <= start+len("“") {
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
		case marked(c.marks, w) || i+1 == len(from):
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
