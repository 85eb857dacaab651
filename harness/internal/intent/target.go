package intent

import (
	"fmt"
	"path"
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
	if !m.narrowed && len(m.missed) == 0 {
		if earlier := d.searchEarlier(lister); earlier.narrowed || !d.has(everyOne) || d.has("them those these") {
			m, guess = earlier, fmt.Sprintf("what %q is about was taken from what came before", d.Text)
		}
	} else if d.tool.Writes() && len(m.missed) > 0 {
		guess = fmt.Sprintf("nothing has every word of %q, so the closest was taken", strings.TrimSpace(d.of(within)))
		if len(m.found) <= len(m.missed) || slices.ContainsFunc(m.missed, func(w word) bool { return w.capital() && d.before(w.span).lower == "with" }) {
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
			return folder || (d.tool.act == Remove || d.tool.act == Change && r.get("path") == "") && len(m.found) > 0 && !atAll && d.names(d.tool) == 0
		})
	}
	starred := slices.ContainsFunc(d.find(fileMark), func(k mark) bool { return within.holds(k.span) && strings.Contains(k.value, "*") })
	all := d.tool.Writes() && (d.useWords(everyOne) || starred || m.narrowed && (d.plural(within) || d.after(d.verb.span).lower == "them"))
	if n := len(m.rows); all {
		d.refuseLooseScope(m)
		spares := d.spares(d.tool)
		if m.rows = slices.DeleteFunc(m.rows, func(r row) bool { return spares(path.Base(r.title())) }); len(m.rows) < n {
			guess = "what the task sets apart was left alone"
		}
	}
	if len(m.rows) > 1 && !all && (within != d.object() || len(m.rows) > maxOptions) || len(m.rows) == 0 || d.tool.Writes() && d.takesFrom(within) {
		s.lack = fmt.Sprintf("%s found no one thing that %q could mean; name it as it is listed", lister.Name, strings.TrimSpace(d.of(within)))
		return nil
	}
	d.refuseOpenChoice(m.rows, all, within)
	for _, w := range m.found {
		if slices.Contains(d.words, w) { // and not in an earlier message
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

// refuseLooseScope refuses a change to many things if words that code cannot place may limit them,
// as in "all bar the lunch", or a time ahead of the verb.
func (d *drafter) refuseLooseScope(m match) {
	if len(m.missed) > 0 && len(m.found) > 0 {
		d.refuse("code cannot tell how %q limits %q; name each thing", spell(m.missed), d.Text)
	}
	if len(m.rows) > 1 && len(d.find(clockMark)) > 0 && len(d.find(dateMark))+len(d.find(periodMark)) == 0 {
		d.assume("no day is named, so every day was taken")
	}
	for _, w := range d.words {
		timed := lexicon("morning afternoon evening").has(w.lower) ||
			slices.ContainsFunc(d.marks, func(k mark) bool { return k.kind >= dateMark && k.holds(w.span) && !d.namedAgain(k) })
		if w.start < d.verb.start && timed && !d.isUsed(w.span) {
			d.refuse("code cannot tell whether %q limits what %q is for; put it after the verb", w.text, d.of(span{d.verb.start, d.end}))
		}
	}
}

func (c *Clause) namedAgain(m mark) bool {
	return slices.ContainsFunc(c.marks, func(o mark) bool { return o.start > c.verb.start && o.value == m.value })
}

// refuseOpenChoice leaves it to the user which of several things is meant. Only an earlier message
// could tell a model more than code knows.
func (d *drafter) refuseOpenChoice(rows []row, all bool, within span) {
	open := len(rows) > 1 && (!all && len(d.task.Earlier) == 0 || d.has("some several any")) || d.has("both") && len(rows) != 2 && within == d.object()
	if !open || !d.tool.Writes() {
		return
	}
	var labels []string
	for _, r := range rows[:min(len(rows), maxOptions)] {
		labels = append(labels, r.label())
	}
	if len(rows) > maxOptions {
		labels = append(labels, "and more")
	}
	d.refuse("%q fits %s; say which you mean", strings.TrimSpace(d.of(within)), strings.Join(labels, "; "))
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
	if c != nil && !c.namesOtherThan(lister) {
		if m := d.search(lister, c, c.span); m.narrowed {
			return m
		}
	}
	return match{}
}

// namesOtherThan reports whether the clause is about another sort of thing than the listing holds:
// "the latest email" does not point to the latest event.
func (c *Clause) namesOtherThan(lister *Tool) bool {
	return c.names(lister) == 0 && slices.ContainsFunc(c.task.Tools, func(t *Tool) bool { return t.Local && t.lists() && c.names(t) > 0 })
}

// takesFrom reports whether a removal is of a part, as in "remove Ann from the review" and
// "cancel the room for the review".
func (d *drafter) takesFrom(within span) bool {
	return d.tool.act == Remove && slices.ContainsFunc(d.topic(d.Clause, within, d.tool), func(w word) bool {
		lead := d.before(w.span)
		return (lexicon("from of off").has(lead.lower) || lead.lower == "for" && !d.tool.nouns[d.before(lead.span).stem]) && lead.start > d.verb.end+1
	})
}

func (d *drafter) plural(within span) bool {
	return slices.ContainsFunc(d.plain(), func(w word) bool {
		return within.holds(w.span) && d.tool.nouns[w.stem] && strings.HasSuffix(w.lower, "s") && !strings.HasSuffix(w.lower, "'s")
	})
}
