package grid

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/language"
	"golang.org/x/text/message"
	"golang.org/x/text/unicode/norm"
)

// A Kind is what most of a column's cells are.
type Kind int

// The kinds. Cells of all but Texts have a Number, by which they sort.
const (
	Texts   Kind = iota
	Numbers      // with any currency, percent sign or unit in Column.Unit
	Dates        // as Date.Number gives them
	Clocks       // such as 3:30 or 1:02:15.5, in the unit of the last part
)

// A Column holds each distinct cell once, so that work on cells is done once for each.
type Column struct {
	Name   string
	Values []string // the first is ""
	Codes  []int32  // for each record, an index into Values
	Kind   Kind
	Unit   string

	// These are about reading the cells as numbers or dates, and matter only to those who do.
	Notices, Doubts []string

	numbers      []Number
	valid, blank []bool
}

// Text returns a record's cell.
func (c *Column) Text(record int) string { return c.Values[c.Codes[record]] }

// Blank reports whether a record's cell is empty or a placeholder such as n/a.
func (c *Column) Blank(record int) bool { return c.blank[c.Codes[record]] }

// Number returns a record's cell as a number, if it is one.
func (c *Column) Number(record int) (Number, bool) { return c.NumberOf(c.Codes[record]) }

// NumberOf returns one of Values as a number, if it is one.
func (c *Column) NumberOf(code int32) (Number, bool) {
	if c.Kind == Texts {
		return Number{}, false
	}
	return c.numbers[code], c.valid[code]
}

// IsBlank reports whether a cell is empty or a placeholder. NA is not one: it is also a region.
func IsBlank(cell string) bool {
	if len(cell) > 6 {
		return false
	}
	return strings.Trim(cell, "-–—―−") == "" || strings.EqualFold(cell, "n/a") || strings.EqualFold(cell, "null") || cell == "NaN"
}

// Fold returns the form in which texts are compared: case, spacing, the composition of accents and
// a final full stop make no difference.
func Fold(text string) string {
	if !isASCII(text) {
		text = strings.ReplaceAll(norm.NFKC.String(text), "\u200b", "")
	}
	if strings.ContainsAny(text, "\t\n") || strings.Contains(text, "  ") {
		text = strings.Join(strings.Fields(text), " ")
	}
	return strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), ".")
}

func isASCII(text string) bool {
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// A vote counts the cells that can be read in only one of two ways, and names one that can in both.
type vote struct {
	usual, other int // for a decimal point or the month first; for a decimal comma or the day first
	open         string
}

func (v *vote) count(cell string, usual, other, differ bool) {
	switch {
	case usual && !other:
		v.usual++
	case other && !usual:
		v.other++
	case usual && differ:
		v.open = cell
	}
}

// readCells settles each column's kind and conventions. A column that shows none takes the table's.
func (t *Table) readCells(locale string, separator rune) {
	marks, orders := make([]vote, len(t.Columns)), make([]vote, len(t.Columns))
	var allMarks, allOrders vote
	for i, c := range t.Columns {
		c.Notices, c.Doubts, c.Unit = nil, nil, ""
		c.settleKind()
		marks[i], orders[i] = c.votes()
		allMarks.usual, allMarks.other = allMarks.usual+marks[i].usual, allMarks.other+marks[i].other
		allOrders.usual, allOrders.other = allOrders.usual+orders[i].usual, allOrders.other+orders[i].other
	}
	for i, c := range t.Columns {
		switch c.Kind {
		case Numbers:
			mark := c.decimalMark(marks[i], allMarks, locale, separator)
			c.fill(t, "a number", func(cell string) (Number, string, bool) { return ParseNumber(cell, mark) })
		case Dates:
			dayFirst := c.dayFirst(orders[i], allOrders, locale)
			c.fill(t, "a date", func(cell string) (Number, string, bool) {
				d, ok := ParseDate(cell, dayFirst)
				return d.Number(), d.precision(), ok
			})
		case Clocks:
			c.fill(t, "a time", parseClock)
		}
	}
}

// settleKind goes by a sample of the distinct cells.
func (c *Column) settleKind() {
	c.blank = make([]bool, len(c.Values))
	for code, value := range c.Values {
		c.blank[code] = IsBlank(value)
	}
	var counts [Clocks + 1]int
	seen := 0
	for record := 0; record < len(c.Codes); record += 1 + len(c.Codes)/500 {
		if !c.Blank(record) {
			counts[kindOf(c.Text(record))]++
			seen++
		}
	}
	for code := 1; seen == 0 && code < min(len(c.Values), 500); code++ { // a sparse column
		if !c.blank[code] {
			counts[kindOf(c.Values[code])]++
		}
	}
	c.Kind = Texts
	for kind := Numbers; kind <= Clocks; kind++ {
		if counts[kind] > 0 && counts[kind] >= counts[c.Kind] {
			c.Kind = kind
		}
	}
}

func kindOf(cell string) Kind {
	_, dayFirst := ParseDate(cell, true)
	_, monthFirst := ParseDate(cell, false)
	_, _, clock := parseClock(cell)
	switch {
	case dayFirst || monthFirst:
		return Dates
	case clock:
		return Clocks
	case isNumeric(cell):
		return Numbers
	}
	return Texts
}

func (c *Column) votes() (marks, orders vote) {
	for _, cell := range c.Values {
		switch {
		case c.Kind == Numbers && strings.ContainsAny(cell, ".,"):
			a, _, point := ParseNumber(cell, '.')
			b, _, comma := ParseNumber(cell, ',')
			marks.count(cell, point, comma, a != b)
		case c.Kind == Dates && !isISO(cell):
			a, monthFirst := ParseDate(cell, false)
			b, dayFirst := ParseDate(cell, true)
			orders.count(cell, monthFirst, dayFirst, a != b)
		}
	}
	return marks, orders
}

func (c *Column) decimalMark(own, all vote, locale string, separator rune) byte {
	mark, sure := byte('.'), true
	tag, err := language.Parse(locale)
	switch {
	case own.usual+own.other > 0:
		sure = own.open == "" || own.usual == 0 || own.other == 0
		if own.other > own.usual {
			mark = ','
		}
	case own.open == "", separator == 0 && strings.Contains(own.open, "."), strings.ContainsAny(own.open, "$£") && separator != ';':
	case all.other > 0 && all.usual == 0:
		mark = ','
	case all.usual > 0 && all.other == 0:
		sure = strings.Contains(own.open, ",") || !c.hasWholeNumbers() || separator == ','
	case err == nil && strings.Contains(message.NewPrinter(tag).Sprintf("%.1f", 0.5), ","):
		mark, sure = ',', separator != ','
	case separator == ';':
		mark, sure = ',', false
	default:
		sure = err == nil || separator == ',' && (strings.Contains(own.open, ",") || !c.hasWholeNumbers())
	}
	if own.open != "" {
		n, _, _ := ParseNumber(own.open, mark)
		c.assume(sure, "%q in %s was read as %s", own.open, c.Name, n)
	}
	return mark
}

func (c *Column) hasWholeNumbers() bool {
	return slices.ContainsFunc(c.Values[1:], func(cell string) bool { return !strings.ContainsAny(cell, ".,") })
}

func (c *Column) dayFirst(own, all vote, locale string) bool {
	dayFirst, sure := true, true
	switch {
	case own.usual+own.other > 0:
		dayFirst, sure = own.other > own.usual, own.usual == 0 || own.other == 0
	case (all.usual > 0) != (all.other > 0):
		dayFirst = all.other > 0
	case strings.Count(own.open, ".") == 2:
	default:
		dayFirst, sure = DayFirst(locale)
	}
	if own.open != "" {
		d, _ := ParseDate(own.open, dayFirst)
		c.assume(sure, "%q in %s was read as %s", own.open, c.Name, d)
	}
	return dayFirst
}

func (c *Column) assume(sure bool, format string, args ...any) {
	if text := fmt.Sprintf(format, args...); sure {
		c.Notices = append(c.Notices, text)
	} else {
		c.Doubts = append(c.Doubts, text+", which neither the file nor the config's locale settles")
	}
}

// fill parses every distinct cell.
func (c *Column) fill(t *Table, what string, parse func(string) (Number, string, bool)) {
	c.numbers, c.valid = make([]Number, len(c.Values)), make([]bool, len(c.Values))
	var first, odd string
	var misfit int32
	for code, cell := range c.Values {
		if c.blank[code] {
			continue
		}
		var unit string
		switch c.numbers[code], unit, c.valid[code] = parse(cell); {
		case !c.valid[code]:
			if misfit == 0 {
				misfit = int32(code)
			}
		case c.numbers[code].Digits == 0 && unit == "":
		case first == "":
			first, c.Unit = cell, unit
		case unit != c.Unit:
			odd = cell
		}
	}
	if misfit != 0 {
		cell, row := c.Values[misfit], t.Lines[slices.Index(c.Codes, misfit)]
		doubt := fmt.Sprintf("%.40q in row %d of %s is not %s; such cells were left out", cell, row, c.Name, what)
		if c.Kind == Numbers && Overlong(cell) {
			doubt = fmt.Sprintf("%.40q in row %d of %s, and such cells, were left out: %v", cell, row, c.Name, ErrOverlong)
		}
		c.Doubts = append(c.Doubts, doubt)
	}
	if odd != "" {
		c.Doubts = append(c.Doubts, fmt.Sprintf("%s mixes cells such as %q and %q, which were compared as they stand", c.Name, first, odd))
	}
	if odd != "" || c.Kind != Numbers {
		c.Unit = ""
	}
	if slices.Contains([]string{"k", "m", "mn", "bn", "b", "million", "billion", "thousand", "cr", "dr"}, strings.ToLower(strings.TrimLeft(c.Unit, "$€£"))) {
		c.Doubts = append(c.Doubts, fmt.Sprintf("the %q in the cells of %s was taken for a unit, and not applied", c.Unit, c.Name))
	}
}
