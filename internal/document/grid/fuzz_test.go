package grid_test

import (
	"slices"
	"strings"
	"testing"

	"tandem/internal/document/grid"
	"tandem/internal/fuzztext"
)

var cellWords = fuzztext.Words(",|;|\t|\n|\r\n|\"|sep=|```|Total|Subtotal|Name|Amount|n/a|kg|€|USD |%|(|)|-|−|.|,000|.000| 000|e5|0|1|12|2024|03/04/|Apr |:30| pm|１|\xe9")

func FuzzNoRowIsLostOrInventedInSilence(f *testing.F) {
	f.Add("Title\na;b\n;kg\nx;1,5\nTotal;1,5\n")
	f.Add("a,b\n\"x\",3 Apr 2025 2:30 pm\n1:30,($4)\n")
	f.Add("Name,Amount\nx,1\ny,2\nz,4\n")
	f.Fuzz(func(t *testing.T, text string) {
		text = cellWords.Spell(text)
		tables, err := grid.Read([]byte(text), "")
		if err != nil {
			return
		}
		table := tables[0]
		for _, c := range table.Columns {
			if len(c.Codes) != table.Len() || c.Name == "" {
				t.Fatalf("%q: %q has %d cells for %d records", text, c.Name, len(c.Codes), table.Len())
			}
		}
		if !slices.IsSorted(table.Lines) {
			t.Fatalf("%q has its records on lines %v", text, table.Lines)
		}
		if strings.ContainsFunc(text, func(r rune) bool { return r > '~' || r < ' ' && r != '\n' || strings.ContainsRune("\"`=", r) }) {
			return // lines and cells may not stand as they are written
		}
		lines := strings.Split(text, "\n")
		for record, line := range table.Lines {
			for _, cell := range table.Cells(record) {
				if !strings.Contains(lines[line-1], cell) {
					t.Fatalf("%q: line %d has no %q", text, line, cell)
				}
			}
			lines[line-1] = ""
		}
		rest := slices.DeleteFunc(lines, func(line string) bool { return !strings.ContainsAny(line, "0123456789") })
		if len(rest) > 1 && len(table.Notices)+len(table.Doubts) == 0 {
			t.Fatalf("%q: %q are neither the header nor records, and nothing says so", text, rest)
		}
	})
}

func FuzzANumberKeepsItsDigits(f *testing.F) {
	f.Add("($1,234.50)", false)
	f.Add("1.234,5- €", true)
	significant := func(text string) string {
		return strings.Trim(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return r < '0' || r > '9' }), ""), "0")
	}
	f.Fuzz(func(t *testing.T, cell string, comma bool) {
		cell = cellWords.Spell(cell)
		n, _, ok := grid.ParseNumber(cell, map[bool]byte{false: '.', true: ','}[comma])
		if !ok {
			return
		}
		if !strings.ContainsFunc(cell, func(r rune) bool { return r == 'e' || r == 'E' || r >= '！' }) && significant(cell) != significant(n.String()) {
			t.Fatalf("%q is read as %s", cell, n)
		}
		if back, _, ok := grid.ParseNumber(n.String(), '.'); ok && back != n {
			t.Fatalf("%q is read as %s, and that as %s", cell, n, back)
		}
	})
}
