package intent

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"tandem/internal/jsonobj"
	"tandem/internal/wording"
)

// A drafter fills one tool's form from one clause. It makes no call: a read that it needs and
// that has not been made is noted, and the drafting done anew once it has.
type drafter struct {
	*Clause
	tool *Tool
	seen []Seen
	want *Seen // the first read that is missing

	used    []span
	guesses []string
	refused string // why a write must not be made, however its form is filled
	slots   map[string]*Slot
	each    *Slot // its options are all meant, one call apiece
	target  *row  // the thing that the tool acts on
	drawn   *source
}

// Drafts returns the forms that the clause asks of the tool: one, unless it is about several things.
func (c *Clause) Drafts(t *Tool, seen []Seen) []Draft {
	d := c.draft(t, seen)
	whole := d.whole()
	if d.each == nil || len(d.each.Options) < 2 {
		return []Draft{whole}
	}
	drafts := make([]Draft, len(d.each.Options))
	for i, v := range d.each.Options {
		drafts[i] = whole
		drafts[i].Slots = slices.Clone(whole.Slots)
		drafts[i].Slots[slices.Index(whole.Slots, d.each)] = &Slot{Field: d.each.Field, Options: []Value{v}}
	}
	return drafts
}

// Lookup returns the next read that the tool's form depends on, or that the tool's result calls
// for. What was read before the latest change is read again.
func (c *Clause) Lookup(t *Tool, seen []Seen) (*Tool, json.RawMessage) {
	fresh := len(seen)
	for fresh > 0 && !seen[fresh-1].Changed {
		fresh--
	}
	d := c.draft(t, seen[fresh:])
	if d.want == nil && !t.Writes() {
		d.followUp()
	}
	if d.want == nil {
		return nil, nil
	}
	return d.want.Tool, d.want.Args
}

// Settled reports whether code can do the clause with no model and no word left over.
func (c *Clause) Settled(seen []Seen) bool {
	t := c.Sure()
	return t != nil && !slices.ContainsFunc(c.Drafts(t, seen), func(d Draft) bool { return len(d.Open())+len(d.left) > 0 })
}

func (c *Clause) draft(t *Tool, seen []Seen) *drafter {
	d := &drafter{Clause: c, tool: t, seen: seen, slots: map[string]*Slot{}}
	for _, f := range t.Fields {
		d.slots[f.Name] = &Slot{Field: f}
	}
	// What one filler takes is not offered to those after it.
	d.fill(NewFile, d.newFile)
	d.fill(Folder, d.folder)
	d.fill(Title, d.namedTitle)
	d.fill(Person, d.people)
	d.fill(Place, d.place)
	d.fill(File, d.file)
	d.keepFolder()
	d.fill(ID, d.id)
	d.fillWhen()
	d.fill(Text, d.text)
	d.fill(Rows, d.table)
	d.fill(Title, d.likelyTitle)
	d.fill(Query, d.query)
	d.fill(Other, d.other)
	d.doubtOddities()
	d.refuseOddDays()
	d.refuseSeveralTimes()
	d.refuseBrokenNames()
	return d
}

func (d *drafter) whole() Draft {
	whole := Draft{Tool: d.tool, left: d.leftOver(), guesses: d.guesses}
	whole.around = d.around(whole.left)
	whole.Refusal = cmp.Or(d.refused, d.refusal(whole.left))
	for _, f := range d.tool.Fields {
		whole.Slots = append(whole.Slots, d.slots[f.Name])
	}
	return whole
}

func (d *drafter) fill(kind Kind, find func(*Slot) []Value) {
	for _, f := range d.tool.Fields {
		if s := d.slots[f.Name]; f.Kind == kind && len(s.Options) == 0 {
			s.Options = find(s)
		}
	}
}

// lacks notes that only the user can give the slot's value.
func (d *drafter) lacks(s *Slot) []Value {
	if s.lack == "" {
		s.lack = fmt.Sprintf("%s needs a value for %q, which %q does not give; say it in the task", d.tool.Name, wording.Spoken(s.Field.Name), d.Text)
	}
	return nil
}

// read returns the latest result of a call, or notes that it is wanted.
func (d *drafter) read(t *Tool, args jsonobj.Object) *Seen {
	form := append(jsonobj.Object{}, args...).JSON()
	for i, s := range slices.Backward(d.seen) {
		if s.Tool == t && jsonobj.Equal(s.Args, form) {
			return &d.seen[i]
		}
	}
	if d.want == nil {
		d.want = &Seen{Tool: t, Args: form}
	}
	return nil
}

func (d *drafter) use(spans ...span) { d.used = append(d.used, spans...) }

// useWords accounts for the plain words that are in the lexicon, and reports whether there are any.
func (d *drafter) useWords(l lexicon) (found bool) {
	for _, w := range d.plain() {
		if l.has(w.lower) {
			d.used, found = append(d.used, w.span), true
		}
	}
	return found
}

// useAfter accounts for a span, and for the word ahead of it if that is in the lexicon.
func (d *drafter) useAfter(l lexicon, s span) {
	d.use(s)
	if w := d.before(s); l.has(w.lower) {
		d.use(w.span)
	}
}

func (d *drafter) useNouns(t *Tool) {
	for _, w := range d.plain() {
		if t.nouns[w.stem] && w.span != d.verb.span {
			d.useAfter("from", w.span)
		}
	}
}

func (d *drafter) isUsed(s span) bool { return slices.ContainsFunc(d.used, s.overlaps) }

// free returns the marks of a kind that no field has taken.
func (d *drafter) free(kind markKind) []mark {
	return slices.DeleteFunc(d.find(kind), func(m mark) bool { return d.isUsed(m.span) })
}

func (d *drafter) assume(format string, args ...any) {
	d.guesses = append(d.guesses, fmt.Sprintf(format, args...))
}

// refuse bars a write. A read does no harm, so it only cannot be verified.
func (d *drafter) refuse(format string, args ...any) {
	if !d.tool.Writes() {
		d.assume(format, args...)
	} else if d.refused == "" {
		d.refused = fmt.Sprintf(format, args...)
	}
}

// plainVerbs ask for no more than a tool of their act does, unlike "count" or "forward".
const plainVerbs lexicon = "find list show read open create make add book schedule put set write save send email message tell " +
	"move rename reschedule delete remove cancel remember remind append"

func (d *drafter) leftOver() (left []word) {
	for _, w := range d.words {
		plain := !d.said.holds(w.span) && !marked(d.marks, w)
		switch {
		case d.isUsed(w.span):
		case plain && d.onlySeemsIdle(w):
			left = append(left, w)
		case w.span == d.verb.span && (plainVerbs.has(w.lower) || d.tool.nameVerb == w.lower || lexicon("what what's").has(w.lower)):
		case w.start < d.verb.start && plain && courtesies.has(w.lower):
		case w.span != d.verb.span && plain && (filler.has(w.lower) || w.lower == "new" && d.tool.act == Create || d.tool.nouns[w.stem]):
		default:
			left = append(left, w)
		}
	}
	return left
}

// onlySeemsIdle is for a word that asks for nothing elsewhere, and does where it stands: "what is
// a.txt for?", "find a.txt", "add it to the meeting".
func (d *drafter) onlySeemsIdle(w word) bool {
	if w.span == d.verb.span {
		return d.mused || w.lower == "find" && d.tool.needs(File)
	}
	dangles := w == d.words[len(d.words)-1] && (prepositions + " called named").has(w.lower)
	toSelf := d.tool.act == Send && w.lower == "me" && d.before(w.span).lower == "to"
	return dangles || toSelf || d.namesAnotherEvent(w)
}

// namesAnotherEvent reports whether the word stands for an event that is there already, and is not the one to change.
func (d *drafter) namesAnotherEvent(w word) bool {
	if !d.tool.Writes() || !d.tool.nouns[w.stem] || w.stem != "event" || lexicon("calendar diary agenda schedule").has(w.lower) {
		return false
	}
	if d.tool.act == Change {
		return w.start > d.pivot()
	}
	lead := d.before(w.span)
	return d.tool.act == Create && lexicon("to for").has(lead.lower) && lexicon("the my our").has(d.after(lead.span).lower)
}
