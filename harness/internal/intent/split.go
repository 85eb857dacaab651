package intent

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/lazy"
)

// MaxClauses is as many as a task may have. The rest of a longer one is left as one more.
const MaxClauses = 24

// A splitter cuts a task into clauses, each at a verb that gives an order or asks a question.
type splitter struct {
	task  *Task
	words []word
	marks []mark

	bullets []span // of a task that is a list of orders
}

func (s *splitter) split() {
	first, verb := 0, s.verbFrom(0)
	var unsure []string
	quoting := false
	for i := 1; i < len(s.words) && len(s.task.Clauses) < MaxClauses; i++ {
		joint := s.jointAt(i)
		if joint == noJoint || i <= verb {
			continue
		}
		next := s.verbFrom(i)
		if next < 0 || joint <= andJoint && next == len(s.words)-1 {
			continue
		}
		meetsNeed := joint == sentenceJoint || lexicon("find book").has(s.words[next].lower)
		if verb < 0 || meetsNeed && lexicon("need want").has(s.words[verb].lower) && s.refersBack(next) { // what came before only set the scene
			verb = next
			continue
		}
		if s.headsText(first, i) {
			continue
		}
		c := s.clause(first, i, verb)
		passingOn := c.saidBy != "" && c.saidBy != `"`
		if passingOn && !s.endsSaying(c, joint, next) || joint == commaJoint && askers.has(s.words[next].lower) {
			continue
		}
		if s.refines(c, next) {
			continue
		}
		s.add(c, unsure, quoting)
		first, verb, unsure = i, next, nil
		quoting = passingOn && s.mayGoOnSaying(c, joint, i, next)
		if passingOn && (joint == andJoint || c.saidBy == ":" || joint == thenJoint && c.saidBy == "to" && !s.standsAlone(next)) {
			unsure = []string{fmt.Sprintf("the words from %q on may be part of the text before them, and no order", s.words[next].text)}
		}
	}
	if len(s.words) > 0 {
		s.add(s.clause(first, len(s.words), verb), unsure, quoting)
	}
}

// refersBack reports whether the words from i on speak of "it".
func (s *splitter) refersBack(i int) bool {
	return slices.ContainsFunc(s.words[i:], func(w word) bool { return lexicon("it one").has(w.lower) })
}

// refines reports whether the order at a verb only says more about the change before it, as
// "add a total", "save it as plan.xlsx" and "keep the rest" do.
func (s *splitter) refines(c *Clause, verb int) bool {
	const longest = 100 // words; each refinement has the clause read again
	if len(c.words) > longest {
		return false
	}
	ranked := c.Rank()
	if len(ranked) == 0 || !ranked[0].Tool.Writes() || c.saidBy != "" && !ranked[0].Tool.takes(Rows) {
		return false
	}
	next, tool := s.orderAt(verb), ranked[0].Tool
	switch w := next.verb.lower; {
	case tool.takes(Rows) && next.verb.capital() && listGoesOn().MatchString(s.task.Text[c.start:next.verb.start]): // a slide's title
		return true
	case w == "keep":
		return !next.has("mind note")
	case w == "invite":
		return tool.act == Create && tool.takes(Person)
	case lexicon("save put make").has(w) && next.has("it them") && tool.takes(NewFile) && tool.act == Create:
		return len(c.Files()) == 0 || len(next.Files()) == 0 || c.before(c.find(fileMark)[0].span).lower == "from"
	default:
		return lexicon("add put make").has(w) && tool.act == Create && !slices.ContainsFunc(s.task.Tools, next.Calls)
	}
}

// orderAt reads the words from a verb up to the next one.
func (s *splitter) orderAt(verb int) *Clause {
	end := verb + 1
	for end < len(s.words) && (s.jointAt(end) == noJoint || s.verbFrom(end) < 0) {
		end++
	}
	return s.clause(verb, end, verb)
}

func (s *splitter) add(c *Clause, unsure []string, quoting bool) {
	if n := len(s.task.Clauses); n > 0 {
		c.earlier = s.task.Clauses[n-1]
	}
	c.Unsure, c.quoting = unsure, quoting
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
	case strings.ContainsAny(gap, ".!?") && strings.ContainsAny(gap, " \n"), slices.ContainsFunc(s.bullets, span{previous.end, w.start}.overlaps):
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
		case w.lower == "after" && following == "that":
			i++
		case s.urging(i) > 0:
			i += s.urging(i) - 1
		case lexicon("need want like").has(w.lower) && (following == "to" || following == "you"):
		case askers.has(w.lower) && i > 0 && lexicon("i we you").has(s.words[i-1].lower):
			return -1
		case s.isVerb(w) && (following == "of" || following == "from" && slices.Contains(verbs()[w.lower], Send)): // "change of plan", "reply from Ann"
			return -1
		case s.isVerb(w) || i+1 < len(s.words) && phrasal(w, s.words[i+1]) || askers.has(w.lower) || lexicon("don't dont never").has(w.lower):
			return i
		case !courtesies.has(w.lower) && w.lower != "so":
			return -1
		}
	}
	return -1
}

var urges = lazy.Regexp(`(?i)^(?:(?:don['’]?t|do not) (?:forget|fail) to|(?:make|be) sure (?:to|(?:that )?you)) `)

// urging counts the words from i on that only press an order, as "be sure to" does.
func (s *splitter) urging(i int) int {
	n := len(strings.Fields(urges().FindString(s.task.Text[s.words[i].start:])))
	if i+n >= len(s.words) || !s.isVerb(s.words[i+n]) {
		return 0
	}
	return n
}

// phrasal reports whether two words make a verb of removal.
func phrasal(a, b word) bool {
	return a.lower == "get" && b.lower == "rid" || a.lower == "call" && b.lower == "off"
}

func (s *splitter) isVerb(w word) bool {
	return verbs()[w.lower] != nil || slices.ContainsFunc(s.task.Tools, func(t *Tool) bool { return t.verbs[w.lower] })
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
	if i := slices.IndexFunc(s.bullets, func(b span) bool { return b.start >= s.words[end-1].end && b.start < c.end }); i >= 0 {
		c.end = s.bullets[i].start
	}
	c.Text = strings.Trim(c.of(c.span), " ,;\n")
	for _, joiner := range []string{"and ", "then ", "but ", "so "} {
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
	if c.Commands() && c.muses(s.words[first:verb]) {
		c.Question, c.mused, c.acts = true, true, []Act{Look}
	}
	return c
}

// muses reports whether what looks like an order is none, as in "can I cancel it?" and "I will tell her".
func (c *Clause) muses(lead []word) bool {
	self, wish, next := false, lexicon("need want").has(c.verb.lower), c.verb
	for _, w := range slices.Backward(lead) {
		if strings.ContainsAny(c.of(span{w.end, next.start}), ",.;!?") {
			break
		}
		self, wish, next = self || lexicon("i i'd we").has(w.lower), wish || lexicon("need want like you please").has(w.lower), w
	}
	return !wish && (self || strings.HasSuffix(c.Text, "?") && !c.has("please") && (c.saidBy == "" || c.Act() == Keep) && !c.has("if whether") && len(c.task.Clauses) == 0)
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
	case askers.has(c.verb.lower), lexicon("tell let give brief").has(c.verb.lower) && lexicon("me us").has(next.lower),
		c.verb.lower == "remind" && next.lower == "me" && len(from) > 2 && lexicon("what where who which how").has(from[2].lower):
		c.Question, c.acts = true, []Act{Look}
	case phrasal(c.verb, next):
		c.acts = []Act{Remove}
	case lexicon("summarise summarize").has(c.verb.lower) && c.summaryHasAFile():
		c.acts = []Act{Create}
	}
	if c.Forbids {
		c.acts = verbs()[c.verb.lower]
		if c.verb.lower == "forget" && len(from) > 3 { // "don't forget to ..." is an order
			c.Forbids, c.acts = false, nil
		}
	}
}
