package query

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tandem/internal/document/grid"
	"tandem/skills"
)

// A condition is a filter bound to its column.
type condition struct {
	Filter
	column *grid.Column
	other  *grid.Column
	texts  []string // the values, folded
	spans  []span   // the values as numbers or periods, if the column holds such
}

// A span is a range with both its ends. That of a number holds just the number.
type span struct{ low, high grid.Number }

var periodForm = regexp.MustCompile(`^(\d{4})(?:-Q([1-4])|-(\d\d)(?:-(\d\d))?)?$`)

func spanOf(value string, kind grid.Kind) (span, bool) {
	if kind == grid.Numbers {
		n, unit, ok := grid.ParseNumber(value, '.')
		return span{n, n}, ok && unit == ""
	}
	m := periodForm.FindStringSubmatch(value)
	if kind != grid.Dates || m == nil {
		return span{}, false
	}
	var v [4]int
	for i := range v {
		v[i], _ = strconv.Atoi(m[i+1]) // an absent part is 0
	}
	low := grid.Date{Year: v[0], Month: v[2], Day: v[3]}
	high := grid.Date{Year: v[0], Month: v[2], Day: v[3], Clock: 999999}
	switch {
	case v[1] != 0:
		low.Month, high.Month, high.Day = 3*v[1]-2, 3*v[1], 99
	case v[2] == 0:
		high.Month = 99
	case v[3] == 0:
		high.Day = 99
	}
	return span{low.Number(), high.Number()}, v[2] <= 12 && v[3] <= 31
}

func (r *run) bind(filters []Filter) ([]condition, error) {
	conditions := make([]condition, len(filters))
	for i, f := range filters {
		column, err := r.find(f.Column, "a filter")
		if err != nil {
			return nil, err
		}
		c := condition{Filter: f, column: column}
		for _, value := range f.Values {
			c.texts = append(c.texts, grid.Fold(value))
			if s, ok := spanOf(value, column.Kind); ok {
				c.spans = append(c.spans, s)
			}
		}
		if len(c.spans) < len(f.Values) || f.Test == Contains || f.Test == Lacks {
			c.spans = nil
		}
		switch {
		case f.Other != "":
			if c.other, err = r.find(f.Other, "other"); err != nil {
				return nil, err
			}
			if !c.orders() || len(f.Values) > 0 || column.Kind == grid.Texts || column.Kind != c.other.Kind {
				return nil, skills.Errorf(skills.CodeInvalidForm, "other needs two columns of numbers or of dates, one of < <= > >=, and no values")
			}
			r.readsNumbers(column)
			if r.readsNumbers(c.other); column.Unit != c.other.Unit {
				r.doubt("%s and %s may be in different units", column.Name, c.other.Name)
			}
		case len(f.Values) == 0 && f.Test != Empty && f.Test != Filled:
			return nil, skills.Errorf(skills.CodeInvalidForm, "the filter on %s has no values; give at least one", column.Name)
		case c.orders() && c.spans == nil && (slices.ContainsFunc(f.Values, grid.Overlong) || slices.ContainsFunc(column.Values, grid.Overlong)):
			return nil, skills.Errorf(skills.CodeTooLarge, "%s cannot be compared with %q: %v", column.Name, f.Values, grid.ErrOverlong)
		case c.orders() && c.spans == nil:
			return nil, skills.Errorf(skills.CodeInvalidForm, "%s cannot be compared with %q: %s needs a column of numbers and a value such as 12.5, "+
				"or one of dates and a value such as 2025-03-31", column.Name, f.Values, f.Test)
		case c.spans != nil:
			r.readsNumbers(column)
		}
		conditions[i] = c
	}
	return conditions, nil
}

func (c condition) orders() bool {
	return c.Test == Under || c.Test == AtMost || c.Test == Over || c.Test == AtLeast
}

func (c condition) positional() bool { return c.Test == Below || c.Test == Above }

// admits tests a row.
func (c condition) admits(row int32) bool {
	if c.other == nil {
		return c.passes(c.column.Codes[row])
	}
	a, okA := c.column.Number(int(row))
	b, okB := c.other.Number(int(row))
	return okA && okB && c.within(a, span{b, b})
}

func (c condition) within(n grid.Number, s span) bool {
	early, late := n.Compare(s.low) < 0, n.Compare(s.high) > 0
	switch c.Test {
	case Under, AtLeast:
		return early == (c.Test == Under)
	case Over, AtMost:
		return late == (c.Test == Over)
	}
	return !early && !late
}

// passes tests one of the column's values. For a positional test, it finds the row to start from.
func (c condition) passes(code int32) bool {
	cell := c.column.Values[code]
	switch c.Test {
	case Empty, Filled:
		return grid.IsBlank(cell) == (c.Test == Empty)
	case Contains, Lacks:
		cell = grid.Fold(cell)
		return slices.ContainsFunc(c.texts, func(text string) bool { return hasWords(cell, text) }) == (c.Test == Contains)
	}
	if c.spans == nil {
		return slices.Contains(c.texts, grid.Fold(cell)) != (c.Test == IsNot)
	}
	n, ok := c.column.NumberOf(code)
	return (ok && slices.ContainsFunc(c.spans, func(s span) bool { return c.within(n, s) })) != (c.Test == IsNot)
}

// hasWords reports whether part stands in text, and not inside a word.
func hasWords(text, part string) bool {
	inWord := func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
	for from := 0; part != ""; from++ {
		i := strings.Index(text[from:], part)
		if i < 0 {
			break
		}
		from += i
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(part):])
		if !inWord(before) && !inWord(after) {
			return true
		}
	}
	return false
}

// selectRows tests each distinct value once, and narrows the rows filter by filter.
func (r *run) selectRows(conditions []condition) []int32 {
	rows := make([]int32, r.table.Len())
	for i := range rows {
		rows[i] = int32(i)
	}
	for _, c := range conditions {
		if c.other != nil {
			rows = slices.DeleteFunc(rows, func(row int32) bool { return !c.admits(row) })
			continue
		}
		passing := make([]bool, len(c.column.Values))
		for code := range passing {
			passing[code] = c.passes(int32(code))
		}
		if c.positional() {
			rows = r.beside(c, passing, rows)
			continue
		}
		rows = slices.DeleteFunc(rows, func(row int32) bool { return !passing[c.column.Codes[row]] })
		r.inspectFilter(c, passing)
	}
	for _, c := range conditions {
		if (c.Test == IsNot || c.Test == Lacks) && slices.ContainsFunc(rows, func(row int32) bool { return c.column.Blank(int(row)) }) {
			r.doubt("rows with no %s were counted among those where it is not %s", c.column.Name, strings.Join(c.Values, " or "))
		}
	}
	return rows
}

func (r *run) beside(c condition, passing []bool, rows []int32) []int32 {
	var anchors []int32
	for row, code := range c.column.Codes {
		if passing[code] {
			anchors = append(anchors, int32(row))
		}
	}
	if len(anchors) == 0 {
		return nil
	}
	if len(anchors) > 1 {
		r.doubt("%d rows have %s in %s, and the outermost was taken", len(anchors), c.Values[0], c.column.Name)
	}
	return slices.DeleteFunc(rows, func(row int32) bool {
		return c.Test == Below && row <= anchors[len(anchors)-1] || c.Test == Above && row >= anchors[0]
	})
}

// inspectFilter reports cells that a person might have counted otherwise.
func (r *run) inspectFilter(c condition, passing []bool) {
	column := c.column
	if c.spans != nil && slices.Contains(column.Codes, 0) {
		r.notice("some rows have no %s to compare", column.Name)
	}
	if column.Kind == grid.Dates && len(c.spans) > 0 {
		asked := grid.DateOf(c.spans[0].low)
		if n, ok := column.NumberOf(1); ok && (grid.DateOf(n).Day == 0 && asked.Day != 0 || grid.DateOf(n).Year == 0 && asked.Year != 0) {
			r.doubt("the dates in %s are less exact than %s", column.Name, c.Values[0])
		}
	}
	if c.spans != nil || c.Test != Is && c.Test != IsNot {
		return
	}
	r.inspectLabels(column)
	for code, cell := range column.Values {
		if passing[code] == (c.Test == Is) {
			continue
		}
		folded := grid.Fold(cell)
		if i := slices.IndexFunc(c.texts, func(text string) bool { return resembles(folded, text) }); i >= 0 {
			r.doubt("%s also holds %.60q, which was not taken for %q", column.Name, cell, c.Values[i])
			return
		}
	}
}

// resembles recognises a longer form of a value, one in colour codes, its plural, and a slip of one letter in a long name.
func resembles(cell, value string) bool {
	if hasWords(cell, value) || strings.Contains(cell, "\x1b") && strings.Contains(cell, value) || cell == value+"s" || value == cell+"s" {
		return true
	}
	if len(value) < 5 || strings.ContainsAny(value, "0123456789") {
		return false
	}
	for cell != "" && value != "" && cell[0] == value[0] {
		cell, value = cell[1:], value[1:]
	}
	swapped := len(cell) > 1 && len(cell) == len(value) && cell[0] == value[1] && cell[1] == value[0] && cell[2:] == value[2:]
	return swapped || cell != "" && cell[1:] == value || value != "" && value[1:] == cell
}
