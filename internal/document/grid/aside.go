package grid

import (
	"math"
	"regexp"
	"slices"
	"strings"
)

var (
	totalLabel = regexp.MustCompile(`(?i)^(grand |sub[- ]?|overall )?(totals?|sum|summe|gesamt|insgesamt|totale|totaal|overall)\s*[:.*]?$`)
	totalWord  = regexp.MustCompile(`(?i)\b(sub-?)?totals?\b|summe\b|^(sum|all|average|avg|mean)( |:|$)`)
	noteStart  = regexp.MustCompile(`(?i)^([*#†(]|(notes?|sources?|generated|exported|printed|end of)\b)`)
)

// A tally is the running sums of the number columns. Floats do, since it only recognises totals.
type tally struct {
	sums []float64
	rows int
}

func (s *tally) add(t *Table, record int) {
	if s.sums == nil {
		s.sums = make([]float64, len(t.Columns))
	}
	s.rows++
	for i, c := range t.Columns {
		if code := c.Codes[record]; code != 0 && c.Kind == Numbers && c.valid[code] {
			s.sums[i] += c.numbers[code].Float()
		}
	}
}

// explains counts the record's numbers that are the sum or the mean of the tallied rows, and the others.
func (s *tally) explains(t *Table, record int, mean bool) (hits, misses int) {
	for i, c := range t.Columns {
		n, ok := c.Number(record)
		if !ok || c.Kind != Numbers || s.rows == 0 || n.Digits == 0 && s.sums[i] == 0 {
			continue
		}
		slack := max(math.Abs(s.sums[i])*1e-12, math.Pow10(min(int(n.Exponent), 0))*0.51)
		if math.Abs(n.Float()-s.sums[i]) <= slack || mean && math.Abs(n.Float()-s.sums[i]/float64(s.rows)) <= slack {
			hits++
		} else {
			misses++
		}
	}
	return hits, misses
}

// isLedBy reports whether a tallied record is the sum of the others, as "World" is of the countries.
func (s *tally) isLedBy(t *Table, record int) bool {
	half := tally{sums: slices.Clone(s.sums), rows: s.rows - 1}
	for i := range half.sums {
		half.sums[i] /= 2
	}
	hits, misses := half.explains(t, record, false)
	return hits > 0 && misses == 0
}

// A label is what a record's text cells say of its being a total.
type label uint8

const (
	ordinary label = iota
	mentionsTotal
	saysTotal
)

func labelOf(cell string) label {
	switch lower := strings.ToLower(cell); {
	case len(cell) > 60, !slices.ContainsFunc([]string{"tota", "sum", "gesamt", "av", "mean", "all"}, func(s string) bool { return strings.Contains(lower, s) }):
		return ordinary
	case totalLabel.MatchString(cell):
		return saysTotal
	case totalWord.MatchString(cell):
		return mentionsTotal
	}
	return ordinary
}

// describe returns a record's strongest label, and counts its other texts and its figures.
func (t *Table) describe(record int, labels [][]label) (l label, texts, figures int) {
	for i, c := range t.Columns {
		switch code := c.Codes[record]; {
		case code == 0, c.blank[code], strings.HasPrefix(c.Values[code], "="): // a formula without a result
		case c.Kind == Numbers && c.valid[code]:
			figures++
		case labels[i][code] != ordinary:
			l = max(l, labels[i][code])
		default:
			texts++
		}
	}
	return l, texts, figures
}

// setAside removes totals and footnotes, and reports whether there were any. A firm may be called
// Total, so a label alone never settles it: the figures must add up.
func (t *Table) setAside() bool {
	labels := make([][]label, len(t.Columns))
	usualTexts := 0
	for i, c := range t.Columns {
		labels[i] = make([]label, len(c.Values))
		for code, value := range c.Values {
			if c.Kind == Texts || !c.valid[code] {
				labels[i][code] = labelOf(value)
			}
		}
		if c.Kind != Numbers && len(c.Values) > 1 {
			usualTexts++
		}
	}
	end := t.footnotesStart()
	var whole, above, section tally
	for record := range end {
		if l, _, _ := t.describe(record, labels); l == ordinary {
			whole.add(t, record)
		}
	}
	var drop, sure, unsure, kept []int
	if whole.rows > 3 && whole.isLedBy(t, 0) {
		kept = append(kept, int(t.Lines[0]))
	}
	for record := range end {
		l, texts, figures := t.describe(record, labels)
		bare, last, line := texts == 0 && usualTexts > 0, record == end-1, int(t.Lines[record])
		if l == ordinary && !bare && !last {
			above.add(t, record)
			section.add(t, record)
			continue
		}
		sparse := texts+1 < usualTexts
		addsUp, exact := false, false
		for _, s := range []*tally{&section, &above, &whole} {
			if hits, misses := s.explains(t, record, l != ordinary); hits > 0 && (s != &whole || l != ordinary) {
				addsUp = addsUp || l != ordinary && (s.rows > 1 && hits >= misses || sparse) || bare && s.rows > 1 && misses == 0
				exact = exact || s.rows > 2 && misses == 0
			}
		}
		switch {
		case addsUp && (sparse || l == saysTotal || l == ordinary), l == saysTotal && texts == 0 && figures == 0 && len(t.Columns) > 1:
			sure = append(sure, line)
		case addsUp, l == saysTotal && figures > 0 && (texts == 0 || last):
			unsure = append(unsure, line)
		default:
			if exact || figures > 0 && (l == ordinary && bare || l == saysTotal || l == mentionsTotal && (texts == 0 || sparse)) {
				kept = append(kept, line)
			}
			above.add(t, record)
			section.add(t, record)
			continue
		}
		drop, section = append(drop, record), tally{}
	}
	if len(sure) > 0 {
		t.notice("the totals in %s were set aside", lineList(sure))
	}
	if len(unsure) > 0 {
		t.doubt("what looks like a total in %s was set aside, though the other rows do not clearly add up to it", lineList(unsure))
	}
	if len(kept) > 0 {
		t.doubt("what may be a total in %s was counted as a record", lineList(kept))
	}
	if end < t.Len() {
		t.notice("the notes from row %d on were set aside", t.Lines[end])
	}
	for record := end; record < t.Len(); record++ {
		drop = append(drop, record)
	}
	t.remove(drop)
	return len(drop) > 0
}

// footnotesStart returns the first of the lone texts that end the table, set off by a gap or by their wording.
func (t *Table) footnotesStart() int {
	start := t.Len()
	for record := t.Len() - 1; record > 0 && len(t.Columns) > 1; record-- {
		cells := t.Cells(record)
		text := strings.Join(cells, "")
		if filled(cells) != 1 || isNumeric(text) {
			break
		}
		if noteStart.MatchString(text) || t.followsGap(record) && strings.Count(text, " ") > 2 {
			start = record
		}
	}
	return start
}

func (t *Table) followsGap(record int) bool {
	return record > 0 && t.Lines[record] > t.Lines[record-1]+1
}

// remove drops records, given in order, and the values that only they held.
func (t *Table) remove(records []int) {
	if len(records) == 0 {
		return
	}
	without := func(all []int32) []int32 {
		rest, next := all[:0], 0
		for record, v := range all {
			if next < len(records) && records[next] == record {
				next++
			} else {
				rest = append(rest, v)
			}
		}
		return rest
	}
	t.Lines = without(t.Lines)
	for _, c := range t.Columns {
		c.Codes = without(c.Codes)
		values, recoded := []string{""}, make([]int32, len(c.Values))
		for record, code := range c.Codes {
			if code != 0 && recoded[code] == 0 {
				recoded[code] = int32(len(values))
				values = append(values, c.Values[code])
			}
			c.Codes[record] = recoded[code]
		}
		c.Values = values
	}
}

// inspect raises a doubt for rows that may be no records, and for a header that may be one.
func (t *Table) inspect(header Row) {
	var headings []int
	for record := range t.Len() {
		cells, misfits, figures := 0, 0, 0
		for _, c := range t.Columns {
			switch code := c.Codes[record]; {
			case code == 0:
				continue
			case c.Kind == Texts || c.blank[code]:
			case c.valid[code], Overlong(c.Values[code]):
				figures++
			default:
				misfits++
			}
			cells++
		}
		if cells == 1 && len(t.Columns) > 2 || misfits > 0 && figures == 0 && (t.followsGap(record) || record == 0 || misfits > 1) {
			headings = append(headings, int(t.Lines[record]))
		}
	}
	if len(headings) > 0 {
		t.doubt("what may be a heading or a note in %s was counted as a record", lineList(headings))
	}
	for i, c := range t.Columns {
		_, dated := ParseDate(cellAt(header, i), true)
		if c.Kind == Dates && dated || c.Kind == Numbers && isNumeric(cellAt(header, i)) && isFigure(cellAt(header, i)) || slices.Contains(c.Values[1:], c.Name) {
			t.doubt("row %d was taken for the header, but looks like a record", header.Line)
			return
		}
	}
}
