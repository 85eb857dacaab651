package intent

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"tandem/internal/lazy"
)

// An Origin says where a value of a form comes from.
type Origin int

// The origins.
const (
	Invented Origin = iota
	Found           // it is in something that was read, but the user's words do not lead to it
	Asked           // the user gave it, or their words single it out
)

// facts are the parts of a composed text that must come from somewhere: links, addresses and numbers.
var facts = lazy.Regexp(`https?://\S*\w|[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\d+`)

// Origin traces one value of a write's form.
func (c *Clause) Origin(t *Tool, f Field, value string, seen []Seen) Origin {
	d := c.draft(t, seen)
	said := strings.Join(append([]string{c.task.Text}, c.task.Earlier...), "\n")
	read := slices.Clone(c.task.Memories)
	for _, s := range seen {
		read = append(read, Strings(s.Value)...)
	}
	known := strings.Join(read, "\n")
	switch {
	case slices.ContainsFunc(d.slots[f.Name].Options, func(v Value) bool { return slices.Contains(Strings(v.JSON), value) }),
		mentions(said, value), gjson.GetBytes(f.Schema, "enum").Exists(), d.leadsTo(f, value):
		return Asked
	case mentions(known, value):
		return Found
	case f.Kind == NewFile && len(c.find(fileMark)) == 0:
		return Asked // the user left the name open
	case f.Kind == Text || f.Kind == Rows || f.Kind == Title:
		for _, m := range c.marks {
			said += " " + m.value
		}
		if !slices.ContainsFunc(facts().FindAllString(value, -1), func(fact string) bool { return !mentions(said+"\n"+known, fact) }) {
			return Found
		}
	}
	return Invented
}

// leadsTo reports whether the clause points to a value that it does not spell out.
func (d *drafter) leadsTo(f Field, value string) bool {
	switch f.Kind {
	case Date:
		return len(d.find(dateMark))+len(d.find(periodMark)) > 0 // whether it is the right one is another guard's to say
	case Clock:
		return slices.ContainsFunc(d.marks, func(m mark) bool {
			return m.kind == clockMark && (m.value == value || slices.ContainsFunc(d.find(lengthMark), func(length mark) bool {
				minutes, _ := strconv.Atoi(length.value)
				end, _ := later(m.value, minutes)
				return end == value
			}))
		})
	case Person:
		return slices.ContainsFunc(d.words, func(w word) bool {
			return w.capital() && slices.Equal(d.addressesOf(spell([]word{w})), []string{value})
		})
	case ID, File:
		for i := range d.seen {
			m := match{rows: d.seen[i].rows()}
			if m.keepWorded(d.topic(d.task.aside(d.Text), span{0, len(d.Text)}, d.tool)); len(m.found) > 0 && d.seen[i].Tool.lists() &&
				slices.ContainsFunc(m.rows, func(r row) bool { return r.key() == value }) {
				return true
			}
		}
	}
	return false
}

// mentions reports whether the text holds the value, and not just as part of a longer word or address.
func mentions(text, value string) bool {
	text, value = strings.ToLower(text), strings.ToLower(strings.TrimSuffix(strings.TrimSpace(value), "/"))
	joins := func(b byte) bool { return b == '@' || b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' }
	for at := 0; value != ""; at++ {
		i := strings.Index(text[at:], value)
		if i < 0 {
			return false
		}
		at += i
		end := at + len(value)
		if (at == 0 || !joins(text[at-1])) && (end == len(text) || !joins(text[end]) || '0' <= value[0] && value[0] <= '9' && text[end] >= 'a') {
			return true
		}
	}
	return true
}
