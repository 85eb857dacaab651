package intent

import (
	"fmt"
	"slices"
	"strings"

	"tandem/internal/wording"
)

// object is the stretch that names what the clause acts on.
func (d *drafter) object() span {
	at := span{d.verb.end, d.end}
	if d.tool.act == Change || d.tool.act == Extend {
		at.end = d.pivot()
	}
	if d.tool.act == Extend {
		at = span{at.end, d.end}
	}
	for _, w := range d.plain() {
		if at.holds(w.span) && (lexicon("because since so").has(w.lower) || strings.ContainsAny(d.of(span{max(at.start, w.start-2), w.start}), ",;.")) {
			at.end = w.start
		}
	}
	return at
}

// id finds the thing that the clause means among those that a listing gives.
func (d *drafter) id(s *Slot) []Value {
	lister, within := d.task.lister(d.tool), d.object()
	if lister == nil {
		return nil
	}
	for _, w := range d.topic(d.Clause, within) {
		if strings.ContainsAny(w.text, "0123456789") && slices.ContainsFunc(d.read(lister, nil).rows(), func(r row) bool { return r.key() == w.text }) {
			d.use(w.span)
			return valueOf(w.text, "")
		}
	}
	var options []Value
	for _, w := range d.plain() { // "cancel the call and the review"
		if w.lower == "and" && within.holds(w.span) && d.tool.act == Remove && lexicon("the my").has(strings.ToLower(wording.First(d.of(span{min(w.end+1, d.end), d.end})))) {
			options = append(options, d.idWithin(s, lister, span{within.start, w.start})...)
			within.start = w.end
			d.use(w.span)
		}
	}
	several := within != d.object()
	if options = append(options, d.idWithin(s, lister, within)...); s.lack != "" {
		return nil
	}
	if several {
		d.each = s
	}
	return options
}

func (d *drafter) idWithin(s *Slot, lister *Tool, within span) []Value {
	m, guess := d.search(lister, d.Clause, within), ""
	if !m.narrowed && len(m.missed) == 0 && !d.has(everyOne) {
		m, guess = d.searchEarlier(lister), fmt.Sprintf("what %q is about was taken from what came before", d.Text)
	} else if d.tool.Writes() && len(m.missed) > 0 {
		guess = fmt.Sprintf("nothing has every word of %q, so the closest was taken", strings.TrimSpace(d.of(within)))
		if len(m.found) <= len(m.missed) {
			m.rows = nil
		}
	}
	if d.tool.Writes() {
		m.rows = slices.DeleteFunc(m.rows, func(r row) bool {
			wholly, atAll := d.byName(r, m.found)
			folder := r.get("kind") == "folder" && d.has("file files")
			if !folder && !wholly && guess == "" {
				guess = fmt.Sprintf("%q was taken to mean %s", strings.TrimSpace(d.of(within)), r.label())
			}
			return folder || d.tool.act == Remove && len(m.found) > 0 && !atAll && d.names(d.tool) == 0
		})
	}
	all := d.tool.Writes() && (d.useWords(everyOne) || m.narrowed && d.plural(within))
	if len(m.rows) > 1 && !all && (within != d.object() || len(m.rows) > maxOptions) || len(m.rows) == 0 || d.tool.Writes() && d.takesFrom(within) {
		s.lack = fmt.Sprintf("%s found no one thing that %q could mean; name it as it is listed", lister.Name, strings.TrimSpace(d.of(within)))
		return nil
	}
	for _, w := range m.found {
		if d.holds(w.span) {
			d.useAfter("from about", w.span)
		}
	}
	if all {
		d.each = s
	}
	var options []Value
	for _, r := range m.rows {
		options = append(options, Value{JSON: r.keyJSON(), label: r.label(), guess: guess})
	}
	if len(m.rows) == 1 {
		d.target = &m.rows[0]
	}
	return options
}

func (r row) keyJSON() []byte {
	if id := r.cells.Get("id"); id != nil {
		return id
	}
	return r.cells.Get("path")
}

// searchEarlier is for "cancel it": the thing is named ahead of the verb, or in an earlier clause or message.
func (d *drafter) searchEarlier(lister *Tool) match {
	if m := d.search(lister, d.Clause, span{d.start, d.verb.start}); m.narrowed {
		return m
	}
	c := d.earlier
	if n := len(d.task.Earlier); c == nil && n > 0 {
		c = d.task.aside(d.task.Earlier[n-1])
	}
	if c != nil {
		if m := d.search(lister, c, c.span); m.narrowed {
			return m
		}
	}
	return match{}
}

// takesFrom reports whether a removal is of a part, as in "remove Ann from the review".
func (d *drafter) takesFrom(within span) bool {
	return d.tool.act == Remove && slices.ContainsFunc(d.topic(d.Clause, within, d.tool), func(w word) bool {
		return lexicon("from of off").has(d.before(w.span).lower) && d.before(w.span).start > d.verb.end+1
	})
}

func (d *drafter) plural(within span) bool {
	return slices.ContainsFunc(d.plain(), func(w word) bool {
		return within.holds(w.span) && d.tool.nouns[w.stem] && strings.HasSuffix(w.lower, "s") && !strings.HasSuffix(w.lower, "'s")
	})
}
