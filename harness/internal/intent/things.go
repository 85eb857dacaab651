package intent

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
)

const (
	maxOptions = 6 // for a model to pick among
	maxOpened  = 3 // of the things that a listing matched
)

// A match is the rows of a read that best fit a description.
type match struct {
	rows          []row
	found, missed []word
	narrowed      bool // something in the description told them from the rest
}

// lists reports whether the tool returns things without being told which.
func (t *Tool) lists() bool {
	return !t.Writes() && !t.offers() && !slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Required && f.Kind != Query })
}

// reader returns the first read about the same things as t that passes the test.
func (t *Task) reader(about *Tool, test func(*Tool) bool) *Tool {
	for _, tool := range t.Tools {
		if !tool.Writes() && (tool == about || tool.akin(about)) && test(tool) {
			return tool
		}
	}
	return nil
}

func (t *Task) lister(about *Tool) *Tool {
	return cmp.Or(t.reader(about, func(r *Tool) bool { return r.lists() && !r.needs(Query) }), t.reader(about, (*Tool).lists))
}

// topic returns the words of a stretch that could tell one thing from another.
func (d *drafter) topic(c *Clause, within span, about ...*Tool) (words []word) {
	for _, w := range c.words {
		quoted := slices.ContainsFunc(c.marks, func(m mark) bool { return m.kind == quoteMark && m.holds(w.span) })
		known := slices.ContainsFunc(about, func(t *Tool) bool {
			return t.nouns[w.stem] || t.Field(w.lower).Name != "" || t.takes(Place) && w.lower == "room"
		})
		known = known || d.tool.act == Change && lexicon("back forward earlier later").has(w.lower) && len(c.find(lengthMark)) > 0
		if within.holds(w.span) && w.span != c.verb.span && !c.said.holds(w.span) && (c != d.Clause || !d.isUsed(w.span)) &&
			!idle(w.lower) && !searchWords.has(w.lower) && (quoted || !marked(c.marks, w) && !known) {
			words = append(words, w)
		}
	}
	return words
}

// search lists things and keeps those that fit a stretch of a clause: its words, its dates and
// times, and "the latest" or "the first".
func (d *drafter) search(lister *Tool, c *Clause, within span) (m match) {
	topic, args := d.topic(c, within, lister, d.tool), jsonobj.Object{}
	marks := slices.DeleteFunc(slices.Clone(c.marks), func(k mark) bool {
		return !within.holds(k.span) || c.said.holds(k.span) || c == d.Clause && d.isUsed(k.span)
	})
	for _, f := range lister.Fields {
		if i := slices.IndexFunc(marks, func(k mark) bool { return k.kind == dateMark }); f.Kind == Date && i >= 0 && len(args) == 0 {
			args = args.With(f.Name, jsonobj.Encode(marks[i].value))
		}
		if name, at := c.folderIn(within); f.Kind == Folder && name != "" {
			args, m.narrowed = args.With(f.Name, jsonobj.Encode(name)), true
			topic = slices.DeleteFunc(topic, func(w word) bool { return at.overlaps(w.span) })
			if c == d.Clause {
				d.useAfter("from under", at)
			}
		}
	}
	if !lister.needs(Query) {
		m.rows = d.read(lister, args).rows()
		if d.tool.Writes() && slices.ContainsFunc(m.rows, func(r row) bool { return r.get("kind") == "folder" }) {
			d.assume("the folders within were not looked into")
		}
		d.keepDated(&m, marks)
		m.keepWorded(topic)
	}
	// A listing leaves much out, so the skill's own search may find what it does not show.
	searcher := cmp.Or(d.task.reader(lister, func(t *Tool) bool { return t.lists() && t.takes(Query) }), lister)
	if f, ok := searcher.first(Query); ok && len(topic) > 0 && (!m.narrowed || searcher != lister && len(m.missed) >= len(m.found)) && d.want == nil {
		if rows := d.read(searcher, args.With(f.Name, jsonobj.Encode(spell(topic)))).rows(); len(rows) > 0 {
			m = match{rows: rows, narrowed: true}
			m.keepWorded(topic)
		}
	}
	d.keepFirstOrLast(&m, c)
	return m
}

func (d *drafter) keepDated(m *match, marks []mark) {
	for _, k := range marks {
		keep := map[markKind]func(row) bool{
			dateMark:   func(r row) bool { return strings.HasPrefix(cmp.Or(r.get("date"), k.value), k.value) },
			periodMark: func(r row) bool { date := cmp.Or(r.get("date"), k.value); return k.value <= date && date <= k.last+"~" },
			clockMark:  func(r row) bool { return r.get("start_time", "time") == k.value },
			fileMark: func(r row) bool {
				fits, _ := path.Match("*"+strings.TrimPrefix(path.Base(k.value), "*"), path.Base(r.key()))
				if alike, _ := path.Match("*"+strings.ToLower(path.Ext(k.value)), strings.ToLower(path.Ext(r.key()))); alike && path.Ext(k.value) != path.Ext(r.key()) && !fits {
					d.assume("%s was left out, since its letter case differs from %s", r.key(), k.value)
				}
				return fits
			},
		}[k.kind]
		if keep == nil || k.kind == fileMark && !isPattern(k.value) {
			continue
		}
		m.rows, m.narrowed = slices.DeleteFunc(m.rows, func(r row) bool { return !keep(r) }), true
		if d.useMark(k, "from"); k.guess != "" {
			d.assume("%s", k.guess)
		}
	}
}

func (m *match) keepWorded(topic []word) {
	var best []row
	for _, r := range m.rows {
		has := stems(r.texts()...)
		found := slices.DeleteFunc(slices.Clone(topic), func(w word) bool { return !has[w.stem] })
		if len(found) > len(m.found) {
			best, m.found = nil, found
		}
		if len(found) == len(m.found) {
			best = append(best, r)
		}
	}
	m.rows, m.narrowed = best, m.narrowed || len(m.found) > 0
	m.missed = slices.DeleteFunc(slices.Clone(topic), func(w word) bool { return slices.Contains(m.found, w) })
}

// keepFirstOrLast leaves its word unaccounted for, since a listing need not hold everything.
func (d *drafter) keepFirstOrLast(m *match, c *Clause) {
	after := func(l lexicon) bool {
		return slices.ContainsFunc(c.plain(), func(w word) bool { return w.start > c.verb.start && l.has(w.lower) })
	}
	byTime := func(a, b row) int {
		return strings.Compare(a.get("date", "modified")+a.get("start_time", "time"), b.get("date", "modified")+b.get("start_time", "time"))
	}
	switch {
	case len(m.rows) == 0:
	case c.has(newest):
		m.rows, m.narrowed = []row{slices.MaxFunc(m.rows, byTime)}, true
	case after(oldest):
		m.rows, m.narrowed = []row{slices.MinFunc(m.rows, byTime)}, true
	}
}

func spell(words []word) string {
	texts := make([]string, len(words))
	for i, w := range words {
		texts[i] = strings.TrimSuffix(strings.TrimSuffix(w.text, "'s"), "’s")
	}
	return strings.Join(texts, " ")
}

// open reads one thing of a listing in full, if some tool can.
func (d *drafter) open(lister *Tool, r row) []row {
	if name := r.get("path"); name != "" {
		return d.openFile(name)
	}
	opener := d.task.reader(lister, func(t *Tool) bool { return t.needs(ID) && t.onlyNeeds(ID) })
	if opener == nil || r.key() == "" {
		return nil
	}
	f, _ := opener.first(ID)
	return d.read(opener, jsonobj.Object{{Key: f.Name, Value: r.keyJSON()}}).rows()
}

func (t *Tool) onlyNeeds(kind Kind) bool {
	return !slices.ContainsFunc(t.Fields, func(f Field) bool { return f.Required && f.Kind != kind })
}

// followUp opens what a listing found, for a question that the listing alone may not answer.
func (d *drafter) followUp() {
	args, _ := jsonobj.Parse(d.whole().Args())
	listing := d.read(d.tool, args)
	if d.want = nil; listing == nil || !d.tool.lists() || !d.Asks() || d.verb.lower == "list" || len(d.leftOver()) == 0 {
		return
	}
	m := match{rows: listing.rows(), narrowed: len(args) > 0}
	if d.keepFirstOrLast(&m, d.Clause); m.narrowed && len(m.rows) <= maxOpened {
		for _, r := range slices.Backward(m.rows) {
			d.open(d.tool, r)
		}
	}
}

// query gives a search the words of the clause. Where it is optional, only words that a whole
// listing shows are given, so that a stray word does not hide everything.
func (d *drafter) query(s *Slot) []Value {
	words := d.topic(d.Clause, d.span, d.tool)
	shown := false
	if !s.Field.Required && len(words) > 0 {
		m := match{rows: d.read(d.tool, nil).rows()}
		if m.keepWorded(words); len(m.found) > 0 || d.tool.takes(Date) {
			words, shown = m.found, true
		}
	}
	if meant := slices.DeleteFunc(slices.Clone(words), func(w word) bool { return d.tool.vocabulary[w.stem] }); !shown && (len(meant) > 0 || !s.Field.Required) {
		words = meant
	}
	if len(words) == 0 {
		return nil
	}
	for _, w := range words {
		d.useAfter("from about", w.span)
	}
	return valueOf(spell(words), fmt.Sprintf("the search was for the words %q", spell(words)))
}

const searchWords lexicon = "mention mentions mentioning contain contains containing say says said many much date time word words talk talks"
