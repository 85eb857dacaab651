package grid

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// headerSearch is how many rows are looked at to tell the header from what stands above it.
const headerSearch = 100

var (
	yearLike  = regexp.MustCompile(`^(19|20)\d\d$`)
	scaleNote = regexp.MustCompile(`(?i)\b(thousands?|millions?|billions?|000s?)\b`)
)

// findHeader returns the first row that is no title, export detail or row of group names.
func findHeader(rows []Row) int {
	counts := make([]int, len(rows))
	for i, r := range rows {
		counts[i] = filled(r.Cells)
	}
	usual := slices.Sorted(slices.Values(counts))[len(counts)*3/4]
	for i, r := range rows[:len(rows)-1] {
		next := rows[i+1]
		switch {
		case counts[i]*2 <= usual && !isCorner(r, usual), strings.HasPrefix(r.Cells[0], "# "):
		case counts[i] <= 2 && strings.HasSuffix(r.Cells[0], ":") && !strings.HasSuffix(cellAt(r, 1), ":"):
		case counts[i] < usual && i+2 < len(rows) && !hasFigure(next) && hasFigure(rows[i+2]):
		case counts[i] < usual && hasFigure(r) && r.Cells[0] != "":
		default:
			return i
		}
	}
	return 0
}

// isCorner recognises the header of two columns whose first has no name.
func isCorner(r Row, usual int) bool { return usual == 2 && len(r.Cells) == 2 && r.Cells[0] == "" }

// hasFigure reports a number or a date that would be odd as a column's name.
func hasFigure(r Row) bool { return slices.ContainsFunc(r.Cells, isFigure) }

func isFigure(cell string) bool {
	d, isDate := ParseDate(cell, true)
	return isDate && d.Day != 0 || isNumeric(cell) && !yearLike.MatchString(cell)
}

// isUnits recognises a row such as ",,kg,EUR" between the header and the first record.
func isUnits(r, next Row) bool {
	overNumbers := 0
	for i, cell := range r.Cells {
		switch bracketed := strings.HasPrefix(cell, "(") || strings.HasPrefix(cell, "["); {
		case IsBlank(cell):
		case isNumeric(cell), len(cell) > 12, !bracketed && !isNumeric(cellAt(next, i)):
			return false
		default:
			overNumbers++
		}
	}
	return overNumbers > 0 && len(r.Cells) > 1 && (filled(r.Cells) > 1 || r.Cells[0] == "")
}

// takeHeader notes the titles, and returns a different name for each column.
func (t *Table) takeHeader(above []Row, header Row, records []Row, sheet bool) []string {
	for _, r := range above {
		title := strings.Join(strings.Fields(strings.Join(r.Cells, " ")), " ")
		if scale := scaleNote.FindString(title); scale != "" {
			t.doubt("row %d says %q, and the figures were not scaled", r.Line, scale)
		}
		if filled(r.Cells) > 2 && hasFigure(r) {
			t.doubt("row %d stands above the header and was left out, but may be a record", r.Line)
		}
	}
	if len(above) > 0 {
		t.notice("the header is in row %d; what stands above it was taken for titles", header.Line)
	}
	width := extent(header.Cells)
	for _, r := range records {
		if sheet || len(r.Cells) <= len(header.Cells) {
			width = max(width, extent(r.Cells))
		}
	}
	names := make([]string, width)
	uses := map[string]int{}
	for i := range names {
		names[i] = strings.Join(strings.Fields(cellAt(header, i)), " ")
		uses[Fold(names[i])]++
	}
	var group string
	taken := map[string]bool{}
	for i, name := range names {
		if n := len(above); n > 0 && filled(above[n-1].Cells) > 1 && cellAt(above[n-1], i) != "" {
			group = cellAt(above[n-1], i)
		}
		switch {
		case name == "":
			name = fmt.Sprintf("column %d", i+1)
		case uses[Fold(name)] > 1 && group != "":
			name = group + " " + name
		}
		names[i] = name
		for n := 2; taken[Fold(names[i])]; n++ {
			names[i] = fmt.Sprintf("%s (%d)", name, n)
		}
		if names[i] != name && uses[Fold(name)] > 1 {
			t.notice("another column named %q is called %q", name, names[i])
		}
		taken[Fold(names[i])] = true
	}
	return names
}
