package wording

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tandem/internal/document/grid"
)

// A mention is a stretch of the question, linked to what it names.
type mention struct {
	stretch
	entry
	before []string // the filler words that lead up to it

	columns []*column // that it may name, likeliest first
	hits    []hit     // of a value
	partial bool      // the value is part of its cells
	figure  string    // of a number
	unit    string
	moment  moment
	part    string // "year" or "month", of a date column
	doubt   string // holds if the mention is used
}

func (m mention) is(kinds ...kind) bool { return slices.Contains(kinds, m.kind) }

func (m mention) column() *column {
	if len(m.columns) == 0 {
		return nil
	}
	return m.columns[0]
}

const longestPhrase = 8

// link divides the question into mentions, taking the longest at each word.
func (r *reader) link() {
	whole, partial := r.findCells()
	var before []string
	for at := 0; at < len(r.words); {
		m := r.mentionAt(at, whole, partial)
		at = m.to
		if m.kind == filler {
			before = append(before, r.words[m.to-1].text)
			continue
		}
		m.before, before = before, nil
		r.mentions = append(r.mentions, m)
		if m.vague {
			r.doubt("%q can be meant in several ways", r.quote(m.stretch))
		}
		if m.implies != "" {
			r.imply(m)
		}
	}
}

func (r *reader) mentionAt(at int, whole, partial map[stretch][]hit) mention {
	best := mention{stretch: stretch{at, at + 1}, entry: entry{kind: unknown}}
	found := false
	consider := func(m mention, ok bool) { // among equals, the earlier stands
		if ok && (!found || m.to > best.to) {
			best, found = m, true
		}
	}
	keyword, isKeyword := r.keywordAt(at)
	named, level := r.columnAt(at)
	cell, isCell := r.valueAt(at, whole)
	figure, isFigure := r.numberAt(at)
	compared := len(r.mentions) > 0 && r.mentions[len(r.mentions)-1].is(compares, than, between)

	consider(figure, isFigure && compared)
	consider(best, level == inPart && r.isUnit(named))
	consider(cell, isCell && r.isLabelled(cell))
	consider(named, level > inPart && (!isKeyword || r.outranksKeyword(named, keyword)))
	consider(cell, isCell && (!isKeyword || r.capitalised(at)))
	consider(keyword, isKeyword)
	consider(named, level > inPart)
	consider(cell, isCell)
	dated := slices.ContainsFunc(r.columns, func(c *column) bool { return c.Kind == grid.Dates })
	if date, ok := r.periodAt(at); dated || date.to > at+2 {
		consider(date, ok)
	}
	if dated {
		consider(r.datePartAt(at))
	}
	consider(figure, isFigure)
	consider(r.nounAt(at))
	consider(named, level == inPart && named.doubt == "")
	consider(mention{stretch: stretch{at, at + 1}, entry: entry{kind: filler}}, r.isIdleVerb(at, partial))
	consider(named, level == inPart)
	consider(r.partialValueAt(at, partial))

	// Words that name two things leave the reading open, unless their place or their capitals decide.
	switch {
	case best.kind == missing && best.to < len(r.words) && level == 0 && r.namesColumn(best.to):
	case best.kind == value && !r.isLabelled(best) && level > inPart && named.to == best.to,
		best.kind == value && !r.isLabelled(best) && grid.Month(r.quote(best.stretch)) != 0 && !best.hits[0].column.named("month period"),
		best.kind != value && isCell && cell.to == best.to && (best.kind != filler && best.kind != and && best.kind != or || !r.isCased() || len(r.quote(best.stretch)) > 3) && !compared:
		if best.kind == value {
			cell = best // which may be only part of a cell
		}
		r.doubt("%q may be a value of %s, or mean something else", r.quote(best.stretch), cell.hits[0].column.Name)
	case best.columns == nil && best.kind != value && best.kind != filler && level == inFull && named.to == best.to && best.kind != total && !compared:
		r.doubt("%q was not taken for the column of that name", r.quote(best.stretch))
	}
	return best
}

// isUnit recognises the "kg" of "5 kg", where a column is "Weight (kg)".
func (r *reader) isUnit(named mention) bool {
	n := len(r.mentions)
	return n > 0 && r.mentions[n-1].is(number) && r.mentions[n-1].to == named.from && !named.column().named(r.stems[named.from])
}

func (r *reader) keywordAt(at int) (mention, bool) {
	for to := min(at+5, len(r.words)); to > at; to-- {
		phrase := r.words[at].text
		for _, w := range r.words[at+1 : to] {
			phrase += " " + w.text
		}
		if e, ok := lexicon()[phrase]; ok {
			return mention{stretch: stretch{at, to}, entry: e}, true
		}
	}
	return mention{}, false
}

// outranksKeyword decides between the word "total" and a column called Total, and the like.
func (r *reader) outranksKeyword(named, keyword mention) bool {
	if named.to != keyword.to || keyword.is(filler, which, who, when, where, and, or, missing, not) {
		return named.to > keyword.to
	}
	if n := len(r.mentions); n > 0 && r.mentions[n-1].to == named.from && r.mentions[n-1].is(numberColumn) {
		return false // "the March total"
	}
	at := named.to
	for among(r.textAt(at), "of the all") {
		at++
	}
	if at == len(r.words) {
		return true
	}
	following, level := r.columnAt(at)
	return r.textAt(at) != "number" && (level == 0 || !following.column().isMeasure())
}

// columnAt returns the longest stretch that names columns, and how well it does.
func (r *reader) columnAt(at int) (m mention, level int) {
	for to := min(at+longestPhrase, len(r.words)); to > at; to-- {
		stems := r.stems[at:to]
		for _, c := range r.columns {
			if l := c.match(stems); l > level {
				level, m.columns = l, []*column{c}
			} else if l == level && l > 0 {
				m.columns = append(m.columns, c)
			}
		}
		if level == inPart && (r.isKeyword(at) && (r.isKeyword(to-1) || lexicon()[r.textAt(at)].kind == filler) || lexicon()[r.textAt(to-1)].kind == filler) {
			level, m.columns = 0, nil
		}
		if level > 0 {
			m.stretch, m.columns = stretch{at, to}, r.byLikelihood(m.columns, "")
			m.kind = m.column().kind()
			if len(m.columns) > 1 || level == inPart && !m.column().lacksOnlyIdleWords(stems) {
				m.doubt = r.takenFor(m)
			}
			return m, level
		}
	}
	if names := aliases[r.stems[at]]; names != "" {
		if m = r.columnCalled(names, stretch{at, at + 1}); m.columns != nil {
			return m, inPart
		}
	}
	return mention{}, 0
}

func (r *reader) namesColumn(at int) bool {
	_, level := r.columnAt(at)
	return level > inPart
}

func (r *reader) takenFor(m mention) string {
	return fmt.Sprintf("%q was taken to mean the column %s", r.quote(m.stretch), m.column().Name)
}

// columnCalled links words to the column of figures that they speak of without naming it.
func (r *reader) columnCalled(names string, at stretch) mention {
	m := mention{stretch: at, columns: r.columnsThat(func(c *column) bool {
		return c.Kind != grid.Texts && c.named(names) || names == dateNames && c.isTime()
	})}
	if len(m.columns) == 0 {
		return mention{}
	}
	m.columns = r.byLikelihood(m.columns, "")
	m.kind = m.column().kind()
	if c := m.column(); len(m.columns) > 1 || c.Kind != grid.Dates && !allAmong(c.stems, names+" "+idleWords) {
		m.doubt = r.takenFor(m)
	}
	return m
}

// imply adds the column that a word such as "cheapest" speaks of, unless the question goes on to name one.
func (r *reader) imply(keyword mention) {
	if keyword.to < len(r.words) {
		if following, level := r.columnAt(keyword.to); level > 0 && following.is(numberColumn, dateColumn) &&
			(keyword.implies == dateNames && following.column().isTime() || following.column().named(keyword.implies)) {
			return
		}
	}
	m := r.columnCalled(keyword.implies, keyword.stretch)
	if m.columns == nil {
		r.doubt("no column says what is %s", r.quote(keyword.stretch))
		if m = r.columnCalled(dateNames, keyword.stretch); keyword.implies != "age" || m.columns == nil {
			return
		}
		k := &r.mentions[len(r.mentions)-1].kind // the oldest has the lowest date
		*k = map[kind]kind{highest: lowest, lowest: highest, more: fewer, fewer: more, howMuch: howMuch}[*k]
	}
	r.mentions = append(r.mentions, m)
}

func (r *reader) datePartAt(at int) (mention, bool) {
	m := r.columnCalled(dateNames, stretch{at, at + 1})
	if m.part = r.stems[at]; m.part == "date" || m.part == "day" {
		m.part = ""
		return m, r.stems[at] == r.words[at].text
	}
	return m, among(m.part, "year month") && m.kind == dateColumn
}

// nounAt recognises what the table is a table of, by its name or by columns such as "Order Date".
func (r *reader) nounAt(at int) (mention, bool) {
	m := mention{stretch: stretch{at, at + 1}, entry: entry{kind: rowNoun}}
	if n := len(r.title); n > 0 && slices.Equal(r.stems[at:min(at+n, len(r.stems))], r.title) {
		m.to, r.reading.NamesTable = at+n, true
		return m, true
	}
	noun := r.stems[at]
	mine := r.columnsThat(func(c *column) bool { return c.named(noun) })
	if slices.ContainsFunc(mine, func(c *column) bool {
		return c.stems[0] != noun || !among(c.head(), "date status type total amount value rep")
	}) {
		return m, false
	}
	if among(noun, "employee people person staff") && r.speaksOf("salary department employee staff") {
		names := r.columnsThat(func(c *column) bool { return c.unique && allAmong(c.stems, "name full employee") })
		if m.columns = names; len(names) == 1 {
			return m, true
		}
	}
	m.columns = nil
	return m, among(noun, eventWords+" sale") && (len(mine) > 0 || slices.Contains(r.title, noun))
}

// isIdleVerb reports a verb that every row satisfies, as "sold" in a table of sales with no status.
func (r *reader) isIdleVerb(at int, partial map[stretch][]hit) bool {
	w := r.words[at].text
	if strings.HasPrefix(w, "work") && among(r.textAt(at+1), "for with") {
		return false // it relates one row to another
	}
	for verbs, context := range idleVerbs {
		if among(w, verbs) {
			return r.speaksOf(context) && partial[stretch{at, at + 1}] == nil && (w == "placed" || w == "place" || !r.speaksOf("status type stock active")) &&
				!slices.ContainsFunc(r.columns, func(c *column) bool { return c.named(w) && !c.isQuantity() })
		}
	}
	return false
}

func (r *reader) isKeyword(at int) bool {
	_, ok := lexicon()[r.words[at].text]
	return ok
}

func (r *reader) capitalised(at int) bool {
	c, _ := utf8.DecodeRuneInString(r.text[r.words[at].start:])
	return at > 0 && unicode.IsUpper(c) && r.words[at].text != "i" && r.text != strings.ToUpper(r.text)
}

// isCased reports whether the question gives names their capitals.
func (r *reader) isCased() bool {
	for at := range r.words {
		if r.capitalised(at) {
			return true
		}
	}
	return false
}

func (r *reader) textAt(at int) string {
	if at < 0 || at >= len(r.words) {
		return ""
	}
	return r.words[at].text
}

func (r *reader) quote(s stretch) string {
	return r.text[r.words[s.from].start:r.words[s.to-1].end]
}
