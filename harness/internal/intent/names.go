package intent

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// noNames are no one's name, whatever their capitals.
const noNames lexicon = "everyone everybody no nobody someone somebody anyone asap urgent urgently now immediately please privately again"

// namesAfter returns the runs of capitalised words that follow a word of the lexicon, as in
// "with Ann, Raj Patel and Bo". The lexicon may hold the verb.
func (c *Clause) namesAfter(l lexicon) (names []span) {
	words := c.plain()
	adjacent := func(i int) bool {
		gap := strings.Trim(c.of(span{words[i-1].end, words[i].start}), " -")
		return gap == "" || gap == "." && lexicon("dr mr mrs ms prof").has(words[i-1].lower)
	}
	for i := 1; i < len(words) && len(names) == 0; i++ {
		if !l.has(words[i-1].lower) || !adjacent(i) {
			continue
		}
		for i < len(words) && words[i].capital() && !idle(words[i].lower) && !noNames.has(words[i].lower) {
			name := words[i].span
			for i++; i < len(words) && words[i].capital() && adjacent(i) && !noNames.has(words[i].lower) && !strings.Contains(words[i-1].lower, "'"); i++ {
				name.end = words[i].end
			}
			names = append(names, name)
			if i+1 < len(words) && lexicon("and &").has(words[i].lower) {
				i++
			} else if i == len(words) || strings.TrimSpace(c.of(span{name.end, words[i].start})) != "," {
				break
			}
		}
	}
	return names
}

func (d *drafter) people(s *Slot) []Value {
	first, _ := d.tool.first(Person)
	lead := lexicon("with invite inviting include including")
	switch {
	case s.Field.Name != first.Name:
		lead = lexicon(s.Field.Name)
	case d.tool.act == Send || s.Field.Required:
		lead = lexicon(d.verb.lower + " to email message")
	case d.tool.act == Change:
		return nil // "with Ann" says which thing is meant
	}
	var options []Value
	var last span
	for _, m := range d.free(addressMark) {
		if s.Field.Name == first.Name && !lexicon("cc bcc from about").has(d.before(m.span).lower) || lead.has(d.before(m.span).lower) {
			if len(options) > 0 && !listJoins().MatchString(d.of(span{last.end, m.start})) {
				d.refuse("code cannot tell whether %s is a recipient; list the recipients together", m.value)
			}
			last = m.span
			d.useAfter("and", m.span)
			options = append(options, valueOf(m.value, "")...)
		}
	}
	if len(options) == 0 && s.Field.Required && d.has(replies) && s.Field.address {
		if from := d.source(false).origin.sender(); from != "" {
			return valueOf(from, "")
		}
		return d.lacks(s)
	}
	if names := d.namesAfter(lead); len(names) == 1 && strings.ContainsAny(d.of(names[0]), "'’") && d.tool.act == Send && len(d.namesAfter("to")) > 0 {
		lead = "to" // "send Ann's notes to Bo"
	}
	for _, at := range d.namesAfter(lead) {
		if name := d.of(at); !d.isUsed(at) && (len(options) == 0 || !s.Field.address || d.before(at).lower == "and") {
			d.useAfter("and", at)
			parts := wordsOf(name)
			switch owns := strings.HasSuffix(parts[len(parts)-1].lower, "'s"); {
			case owns && d.tool.act == Send && !d.has(replies):
				d.refuse("%s may not be who is to get it; name the recipient", spell(parts))
			case owns, len(parts) > 2:
				d.assume("%s was taken to name a person", name)
			}
			options = append(options, d.person(s, spell(wordsOf(name)), name)...)
		}
	}
	if len(options) == 0 && s.Field.Required && s.lack == "" {
		options = d.impliedPerson(s)
	}
	switch {
	case len(options) == 0:
		return d.lacks(s)
	case s.Field.many:
		var all []string
		for _, v := range options {
			all = append(all, Strings(v.JSON)...)
		}
		if !s.Field.Required && len(d.find(addressMark)) == 0 { // "with Zoom" names no guest
			return valueOf(all, fmt.Sprintf("%s was taken as the %s", strings.Join(all, " and "), s.Field.Name))
		}
		return valueOf(all, options[0].guess)
	case s.lack != "": // one of several could not be found
		return nil
	}
	d.each = s
	return options
}

// person returns a name, or the address that goes with it if the field needs one.
func (d *drafter) person(s *Slot, name, written string) []Value {
	if !s.Field.address {
		if !strings.ContainsAny(written, "'’") {
			name = written
		}
		return valueOf(name, "")
	}
	found := d.addressesOf(name)
	if len(found) == 1 {
		return valueOf(found[0], "")
	}
	s.lack = fmt.Sprintf("%d addresses are known for %s; give the one that you mean", len(found), name)
	return nil
}

// addressesOf looks among the senders of what can be listed, and never in what they wrote.
func (d *drafter) addressesOf(name string) (found []string) {
	for _, t := range d.task.Tools {
		if !t.lists() || t.needs(Query) || !t.akin(d.tool) && !t.nouns["contact"] {
			continue
		}
		for _, r := range d.read(t, nil).rows() {
			has := lexicon(strings.ToLower(spell(wordsOf(r.get("name") + " " + strings.Split(r.get("from", "sender", "email"), "@")[0]))))
			if r.sender() != "" && !slices.Contains(found, r.sender()) && !slices.ContainsFunc(wordsOf(name), func(w word) bool { return !has.has(w.lower) }) {
				found = append(found, r.sender())
			}
		}
	}
	return found
}

// impliedPerson is for "tell her", and for a name in lower case.
func (d *drafter) impliedPerson(s *Slot) []Value {
	guessed := func(name string) []Value {
		options := d.person(s, spell(wordsOf(name)), name)
		for i := range options {
			options[i].guess = fmt.Sprintf("%q was taken to be for %s", d.Text, name)
		}
		return options
	}
	if d.has("him her them sender") {
		if origin := d.source(false).origin; origin.sender() != "" && s.Field.address {
			return valueOf(origin.sender(), fmt.Sprintf("%q was taken to be for the sender", d.Text))
		} else if origin.sender() != "" {
			return guessed(cmp.Or(origin.get("name"), origin.sender()))
		}
		for c := d.earlier; c != nil; c = c.earlier {
			if names := c.namesAfter(lexicon(c.verb.lower + " with to from")); len(names) > 0 && (c.Act() == Send || c.before(names[0]).span != c.verb.span) {
				return guessed(c.of(names[0]))
			}
		}
		return nil
	}
	for _, w := range d.topic(d.Clause, d.span, d.task.Tools...) {
		if ahead := d.before(w.span); (ahead.span == d.verb.span || ahead.lower == "to") && w.start == ahead.end+1 && !noNames.has(w.lower) {
			d.use(w.span)
			return guessed(w.text)
		}
	}
	return nil
}

func (d *drafter) place(*Slot) []Value {
	words := d.plain()
	for i, w := range words {
		ahead := d.before(w.span)
		leads := lexicon("in at location").has(ahead.lower) && w.start-ahead.end <= len(" the ") || d.tool.act == Change && ahead.lower == "to" && (w.lower == "room" || d.has("room location"))
		if !leads || d.isUsed(w.span) || strings.HasSuffix(w.lower, "'s") && d.has("email mail message invitation") || idle(w.lower) || !w.capital() && w.lower != "room" || d.tool.act == Change && w.start < d.pivot() ||
			slices.ContainsFunc(d.task.Tools, func(t *Tool) bool { return t.nouns[w.stem] }) {
			continue
		}
		at := w.span
		for _, next := range words[i+1:] {
			if next.start != at.end+1 || !next.capital() && !strings.ContainsAny(next.text, "0123456789") && d.of(at) != "room" {
				break
			}
			at.end = next.end
		}
		if d.use(at); w.lower == "room" {
			return valueOf(d.of(at), "")
		}
		if the := (span{at.start - len("The "), at.start}); the.start >= 0 && d.of(the) == "The " {
			at.start = the.start
		}
		return valueOf(d.of(at), d.of(at)+" was taken as the place")
	}
	return nil
}
