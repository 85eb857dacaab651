package intent

import (
	"fmt"
	"slices"
	"strings"
)

// phraseAfter returns the words that follow a word of the lexicon, up to a value, a stop or a name.
func (d *drafter) phraseAfter(l lexicon) (span, bool) {
	for i, w := range d.words[:max(len(d.words)-1, 0)] {
		if l.has(w.lower) && (w.start >= d.verb.start || !d.Commands()) && !marked(d.marks, w) && !d.said.holds(w.span) && !d.isUsed(d.words[i+1].span) {
			if at, ok := d.phraseFrom(i + 1); ok {
				return at, true
			}
		}
	}
	return span{}, false
}

func (d *drafter) phraseFrom(i int) (at span, ok bool) {
	first := d.words[i]
	if j := slices.IndexFunc(d.marks, func(m mark) bool { return m.kind == quoteMark && m.holds(first.span) }); j >= 0 {
		return d.marks[j].span, true
	}
	at = span{first.start, first.start}
	for j, w := range d.words[i:] {
		next := word{}
		if i+j+1 < len(d.words) {
			next = d.words[i+j+1]
		}
		gap := d.of(span{at.end, w.start})
		leadsOn := prepositions.has(w.lower) && (next.text == "" || marked(d.marks, next) || d.said.holds(next.span) || articles.has(next.lower) && w.lower != "of" ||
			lexicon("with in at").has(w.lower) && (next.capital() || next.lower == "room") || w.lower == "with" && !d.tool.takes(Person))
		if marked(d.marks, w) || d.said.holds(w.span) || d.isUsed(w.span) || leadsOn || lexicon("please saying say that called named titled every there").has(w.lower) ||
			strings.ContainsAny(gap, ",;.:!?(") && len(gap) > 1 {
			break
		}
		at.end = w.end
	}
	if last := d.before(span{at.end, at.end}); last.lower == "and" {
		at.end = max(at.start, last.start-1)
	}
	return at, at.end > at.start
}

// namedTitle finds a title that the clause marks as one.
func (d *drafter) namedTitle(s *Slot) []Value {
	lead := lexicon(s.Field.Name + " called named titled entitled as")
	switch first, _ := d.tool.first(Title); {
	case d.tool.act == Send:
		lead = lexicon(s.Field.Name + " titled")
	case d.verb.lower == "rename" || d.tool.act == Change && d.has("title name"):
		lead = "to as"
	case d.tool.takes(NewFile) || d.tool.act == Change || first.Name != s.Field.Name:
		return nil
	}
	at, ok := d.phraseAfter(lead)
	if quotes := d.free(quoteMark); !ok && len(quotes) == 1 && !d.tool.takes(Text) && d.tool.act != Change {
		at, ok = quotes[0].span, true
	}
	if !ok {
		return nil
	}
	d.useAfter(lead, at)
	words, rest := wordsOf(d.of(at)), wordsOf(d.of(span{at.end, d.end}))
	quoted := slices.ContainsFunc(d.find(quoteMark), func(m mark) bool { return m.span == at })
	runsOn := len(rest) > 1 && lexicon("with in").has(rest[0].lower)
	if !quoted && (runsOn || len(words) > 3 || !words[0].capital() || slices.ContainsFunc(words, func(w word) bool {
		return idle(w.lower) || !w.capital() && (strings.HasSuffix(w.lower, "ed") || lexicon("says said wants asks suggests").has(w.lower)) || (negations + " " + conditions + " daily weekly monthly twice again").has(w.lower)
	})) {
		return valueOf(d.of(at), fmt.Sprintf("the %s was taken to be %q", s.Field.Name, d.of(at)))
	}
	return valueOf(d.of(at), "")
}

// likelyTitle makes a title of the clause's own words, where one is needed and none is marked.
func (d *drafter) likelyTitle(s *Slot) []Value {
	if !s.Field.Required {
		return nil
	}
	guessed := func(title string) []Value {
		return valueOf(title, fmt.Sprintf("the %s was taken to be %q", s.Field.Name, title))
	}
	if d.drawn != nil && d.drawn.origin.title() != "" {
		title := d.drawn.origin.title()
		if d.has(replies) {
			return guessed("Re: " + strings.TrimPrefix(title, "Re: "))
		}
		return guessed(strings.TrimSpace(title[strings.IndexByte(title, ':')+1:]))
	}
	for c := d.earlier; c != nil && !c.Commands() && !d.tool.takes(Text) && len(d.topic(d.Clause, d.span, d.task.Tools...)) == 0; c = c.earlier {
		if quotes := c.find(quoteMark); len(quotes) > 0 {
			return guessed(quotes[0].value)
		}
		if at, ok := (&drafter{Clause: c, tool: d.tool}).phraseAfter("for called"); ok {
			return guessed(c.of(at))
		}
	}
	if at, ok := d.phraseAfter("about regarding"); ok {
		return guessed(d.of(at))
	}
	if f, ok := d.tool.first(Text); ok && len(d.slots[f.Name].Options) == 1 {
		line, _, _ := strings.Cut(Strings(d.slots[f.Name].Options[0].JSON)[0], "\n")
		words := strings.Fields(line)
		return guessed(strings.Trim(strings.Join(words[:min(len(words), 6)], " "), ",.;"))
	}
	if d.saidBy != "" && !d.tool.takes(Text) {
		return guessed(strings.TrimRight(d.of(d.saidLessWhen()), " .,"))
	}
	if at, ok := d.phraseAfter("for"); ok && wordsOf(d.of(at))[0].capital() && len(d.namesAfter(lexicon(d.verb.lower))) == 0 {
		d.use(at)
		return guessed(d.of(at))
	}
	topic := d.topic(d.Clause, span{d.verb.end, d.end}, d.task.Tools...)
	topic = slices.DeleteFunc(topic, func(w word) bool { return lexicon("time morning afternoon out off").has(w.lower) })
	if len(topic) == 0 {
		topic = slices.DeleteFunc(slices.Clone(d.plain()), func(w word) bool { return !d.tool.nouns[w.stem] || lexicon("calendar diary").has(w.lower) })
	}
	if len(topic) > 0 {
		if at, ok := d.phraseFrom(slices.Index(d.words, topic[0])); ok {
			d.use(at)
			return guessed(d.of(at))
		}
	}
	return nil
}
