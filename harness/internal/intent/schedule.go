package intent

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"tandem/internal/jsonobj"
)

const (
	usualMinutes = 60
	midday       = "12:00"
)

// fillWhen fills the dates, times and lengths together, since each bears on the others.
func (d *drafter) fillWhen() {
	if !d.tool.takes(Date, Clock, Minutes) {
		return
	}
	days, clocks, lengths := d.due(dateMark), d.due(clockMark), d.due(lengthMark)
	switch {
	case !d.tool.Writes():
		d.fillBounds(clocks)
	case d.tool.needs(Clock) && (len(clocks) == 0 || len(days) == 0) && d.fillFromRead(&days, &clocks, lengths):
	case d.tool.needs(Clock) && (len(clocks) == 0 || d.has("after before between")) && d.fillFromOffer():
		return
	}
	d.fill(Date, func(s *Slot) []Value { return d.date(s, &days, len(clocks) > 0) })
	d.fill(Minutes, func(s *Slot) []Value {
		if len(lengths) == 0 && !s.Field.Required {
			return nil
		}
		return valueOf(d.length(lengths))
	})
	if d.tool.Writes() {
		d.fillClocks(clocks, lengths)
	}
}

// due returns the marks that say when the thing is to be. Those ahead of the "to" in a change say
// which thing is meant, and those that end a reminder's words are not part of them.
func (d *drafter) due(kind markKind) []mark {
	marks := d.free(kind)
	if d.tool.act == Change && d.tool.takes(ID) && kind != lengthMark {
		return slices.DeleteFunc(marks, func(m mark) bool { return m.start < d.pivot() })
	}
	if kept := d.saidLessWhen(); len(marks) == 0 && d.saidBy != `"` {
		for _, m := range d.marks {
			if m.kind == kind && d.said.holds(m.span) && (m.start >= kept.end || kind != lengthMark && len(d.find(dateMark))+len(d.find(clockMark)) == 0) {
				if m.start < kept.end || len(d.find(dateMark))+len(d.find(clockMark)) > 0 { // "at 9am to book the flight on Friday"
					m.guess = fmt.Sprintf("%q was taken to say when", d.of(m.span))
				}
				marks = append(marks, m)
			}
		}
	}
	return marks
}

// saidLessWhen returns the words to be passed on, less a closing date or time that the tool needs.
func (d *drafter) saidLessWhen() span {
	kept := d.said
	needed := func(m mark) bool {
		return (m.kind == dateMark && d.tool.needs(Date) || m.kind == clockMark && d.tool.needs(Clock)) && len(d.find(m.kind)) == 0
	}
	for _, w := range slices.Backward(d.words) {
		if !d.said.holds(w.span) || d.saidBy == `"` {
			continue
		}
		inMark := slices.ContainsFunc(d.marks, func(m mark) bool { return needed(m) && m.overlaps(w.span) })
		if !inMark && (kept == d.said || !lexicon("on at by for").has(w.lower)) {
			break
		}
		kept.end = w.start
	}
	return kept
}

// pivot is where a change stops naming the thing and starts on its new state.
func (c *Clause) pivot() int {
	for _, l := range []lexicon{"to into onto until as", "for in"} {
		for _, w := range c.plain() {
			if w.start > c.verb.start && l.has(w.lower) {
				return w.start
			}
		}
	}
	return c.end
}

func (d *drafter) date(s *Slot, days *[]mark, timed bool) []Value {
	if len(*days) > 0 {
		var options []Value
		if !d.tool.Writes() && d.has("and") {
			d.each = s
		} else if d.tool.Writes() {
			d.severalDays(s, *days)
		}
		for _, m := range *days {
			options = append(options, valueOf(m.value, m.guess)...)
			if d.useMark(m, ""); d.count(Date) > 1 {
				*days = (*days)[1:]
				break
			}
		}
		return options
	}
	for c := d.earlier; c != nil && s.Field.Required; c = c.earlier {
		if i := slices.IndexFunc(c.marks, func(m mark) bool { return m.kind == dateMark }); i >= 0 {
			return valueOf(c.marks[i].value, fmt.Sprintf("the day for %q was taken from %q", d.Text, c.Text))
		}
	}
	if periods := d.free(periodMark); len(periods) > 0 && s.Field.Required {
		return nil // a model may choose the day
	}
	if s.Field.Required && (timed && !d.has("day date") || !d.tool.Writes()) {
		return valueOf(d.task.Now.Format(time.DateOnly), "no day is named, so today was taken")
	}
	return d.lacks(s)
}

// useMark accounts for a mark, unless it is one from another text.
func (d *drafter) useMark(m mark, after lexicon) {
	if slices.Contains(d.marks, m) {
		d.useAfter(after, m.span)
	}
}

func (d *drafter) count(kind Kind) (n int) {
	for _, f := range d.tool.Fields {
		if f.Kind == kind {
			n++
		}
	}
	return n
}

// length returns the minutes that the clause gives, or else the rest of the task or a memory.
func (d *drafter) length(own []mark) (minutes int, guess string) {
	if len(own) > 0 {
		d.use(own[0].span)
		minutes, _ = strconv.Atoi(own[0].value)
		return minutes, own[0].guess
	}
	for _, c := range slices.Concat(d.task.Clauses, d.preferences()) {
		if found := c.find(lengthMark); len(found) > 0 {
			minutes, _ = strconv.Atoi(found[0].value)
			return minutes, fmt.Sprintf("the length was taken from %q", c.Text)
		}
	}
	return usualMinutes, "no length is named, so an hour was taken"
}

// preferences returns the memories that are not about someone whom the task leaves out.
func (d *drafter) preferences() (all []*Clause) {
	named := stems(d.task.Text)
	for _, text := range d.task.Memories {
		c := d.task.aside(text)
		if len(c.words) > 1 && (!lexicon("prefers likes wants only never does doesn't is can't").has(c.words[1].lower) || !c.words[0].capital() || named[c.words[0].stem]) {
			all = append(all, c)
		}
	}
	return all
}

func (d *drafter) fillClocks(clocks, lengths []mark) {
	start := ""
	d.fill(Clock, func(s *Slot) []Value {
		switch {
		case len(clocks) > 0 && (s.Field.closes || !d.has("extend shorten end")):
			m := clocks[0]
			if d.useMark(m, "from"); s.Field.closes && lexicon("until till").has(d.before(m.span).lower) {
				d.useMark(m, "until till")
			} else if s.Field.closes && slices.Contains(d.marks, m) && !lexicon("to").has(d.before(m.span).lower) && !d.dashBefore(m) {
				m.guess = fmt.Sprintf("%q was taken as the end", d.of(m.span))
			}
			start, clocks = m.value, clocks[1:]
			return valueOf(m.value, m.guess)
		case s.Field.closes && start != "" && (s.Field.Required || len(lengths) > 0):
			minutes, guess := d.length(lengths)
			if end, ok := later(start, minutes); ok {
				return valueOf(end, guess)
			}
		case !s.Field.closes && d.target != nil && len(lengths) > 0 && d.has("later earlier back forward by"):
			minutes, _ := d.length(lengths)
			if d.has("earlier forward") {
				minutes = -minutes
			}
			if moved, ok := later(d.target.get(s.Field.Name), minutes); ok {
				return valueOf(moved, fmt.Sprintf("%q was taken to mean %+d minutes", d.Text, minutes))
			}
		}
		return d.lacks(s)
	})
}

func (d *drafter) dashBefore(m mark) bool {
	return slices.ContainsFunc(d.marks, func(o mark) bool { return o.kind == clockMark && o.end < m.start && m.start-o.end <= len(" – ") })
}

// fillFromRead takes the day and the times that the clause lacks from a mail or a file that it
// points to, or for a reminder, from the thing that it is to come before.
func (d *drafter) fillFromRead(days, clocks *[]mark, lengths []mark) bool {
	ahead := d.tool.act == Remind && d.has("before ahead")
	if made := d.lastChange().rows(); ahead && len(made) == 1 && made[0].get("date") != "" {
		d.drawn = &source{task: d.task, rows: made, named: true, origin: made[0]}
	}
	from := d.source(ahead || len(*days) == 0 && d.has("date day"))
	var foundDays, foundClocks []mark
	if text := from.prose(); text != nil {
		foundDays, foundClocks = text.find(dateMark), text.find(clockMark)
		if len(foundClocks) > 0 {
			d.fill(Place, func(s *Slot) []Value { return (&drafter{Clause: text, tool: d.tool}).place(s) })
		}
	} else if day, err := time.Parse(time.DateOnly, from.origin.get("date")); err == nil && d.tool.act == Remind {
		minutes := 0
		if ahead && d.has("day") {
			day = day.AddDate(0, 0, -1)
		} else if ahead && len(lengths) > 0 {
			minutes, _ = d.length(lengths)
		}
		foundDays = []mark{{kind: dateMark, value: day.Format(time.DateOnly)}}
		if at, ok := later(from.origin.get("start_time"), -minutes); ok {
			foundClocks = []mark{{kind: clockMark, value: at}}
		}
	}
	if len(*clocks)+len(foundClocks) == 0 || len(foundDays)+len(foundClocks) == 0 {
		return false
	}
	d.assume("the day or the time was taken from what was read")
	if len(*clocks) == 0 {
		*clocks = foundClocks
	}
	if len(*days) == 0 {
		*days = foundDays
	}
	return true
}

// WrongDate returns a date in the form that the clause does not allow, if there is one.
func (c *Clause) WrongDate(t *Tool, args json.RawMessage) string {
	form, _ := jsonobj.Parse(args)
	for _, f := range t.Fields {
		for _, date := range Strings(form.Get(f.Name)) {
			if f.Kind == Date && !c.Allows(date) {
				return date
			}
		}
	}
	return ""
}
