package intent

import (
	"cmp"
	"fmt"
	"slices"

	"tandem/internal/jsonobj"
)

// fillBounds gives a read its earliest and latest time, from the clause or else from a memory.
func (d *drafter) fillBounds(clocks []mark) {
	var from, until, guess string
	for i, c := range slices.Concat([]*Clause{d.Clause}, d.preferences()) {
		if from+until != "" || !d.tool.takes(Clock) {
			break
		}
		if i > 0 {
			clocks, guess = c.find(clockMark), fmt.Sprintf("the time of day follows the memory %q", c.Text)
		}
		flipped := i > 0 && c.has(negations+" hate dislike")
		for _, m := range clocks {
			if lexicon("before by until till and to").has(c.before(m.span).lower) != flipped || from != "" {
				until = m.value
			} else {
				from = m.value
			}
			d.useMark(m, "after before between from until")
			if guess = cmp.Or(guess, m.guess); !lexicon("after before between and from until").has(c.before(m.span).lower) {
				guess = cmp.Or(guess, fmt.Sprintf("%q was taken as a limit of the search", c.of(m.span)))
			}
		}
		morning, afternoon := c.has("morning mornings"), c.has("afternoon afternoons")
		if len(clocks) == 0 && morning != afternoon {
			if guess = cmp.Or(guess, "the afternoon was taken to begin at noon"); morning != flipped {
				until = midday
			} else {
				from = midday
			}
			d.useWords("morning afternoon")
		}
	}
	d.fill(Clock, func(s *Slot) []Value {
		if value := map[bool]string{false: from, true: until}[s.Field.closes]; value != "" {
			return valueOf(value, guess)
		}
		return d.lacks(s)
	})
}

// offers reports whether the tool finds times that are free.
func (t *Tool) offers() bool {
	return !t.Writes() && t.takes(Date) && (t.nouns["free"] || t.nouns["slot"])
}

// fillFromOffer takes the date and the times from a search for free time, which this clause or an
// earlier one describes.
func (d *drafter) fillFromOffer() bool {
	at := slices.IndexFunc(d.task.Tools, (*Tool).offers)
	if at < 0 || d.count(Clock) < 2 {
		return false
	}
	finder, by := d.task.Tools[at], d.Clause
	for by != nil && by.names(finder) == 0 && (by.verb.lower != "find" || len(by.find(lengthMark)) == 0) {
		by = by.earlier
	}
	if by == nil || by != d.Clause && d.differsFrom(by, dateMark) {
		dated := false
		for c := d.Clause; c != nil; c = c.earlier {
			dated = dated || slices.ContainsFunc(c.marks, func(m mark) bool { return m.kind == dateMark })
		}
		if by = d.Clause; !dated {
			return false
		}
		d.assume("no time is named, so the first free one was taken")
	}
	if d.differsFrom(by, lengthMark) {
		d.refuse("%q and %q name different lengths; give one", by.Text, d.Text)
	}
	search := by.draft(finder, d.seen)
	asked := search.whole()
	if len(asked.Open()) > 0 {
		return false
	}
	d.guesses = append(d.guesses, asked.Guesses()...)
	if by == d.Clause {
		d.use(search.used...)
		d.useNouns(finder)
	}
	args, _ := jsonobj.Parse(asked.Args())
	found := d.read(finder, args)
	rows := found.rows()
	if by.has(newest) {
		slices.Reverse(rows)
	}
	d.useWords("it")
	for _, f := range d.tool.Fields {
		switch s := d.slots[f.Name]; {
		case f.Kind != Date && f.Kind != Clock:
		case len(rows) > 0 && rows[0].get(f.Name) != "":
			s.Options = valueOf(rows[0].get(f.Name), "")
		case len(rows) == 0 && found != nil:
			s.lack = cmp.Or(found.Answer, finder.Name+" found no free time") + " Name another day or length"
		}
	}
	return true
}

// differsFrom reports whether both clauses name values of a kind, and this one a value that the other does not.
func (c *Clause) differsFrom(other *Clause, kind markKind) bool {
	theirs := other.find(kind)
	return len(theirs) > 0 && slices.ContainsFunc(c.find(kind), func(m mark) bool {
		return !slices.ContainsFunc(theirs, func(o mark) bool { return o.value == m.value })
	})
}
