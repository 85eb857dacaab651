package grid_test

import (
	"cmp"
	"encoding/xml"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"tandem/internal/document/grid"
	"tandem/internal/fuzztext"
)

var sheetWords = fuzztext.Words(`<row>|</row>|<row/>|</row><row>|<c><v>7</v></c>|<c r="B2"><v>1.5</v></c>|<c r="A1" t="str"><v>a</v></c>|<c/>| r="3"| r="C3"| t="inlineStr"| t="str"| t="n"|` +
	`<v>2</v>|<v/>|<is><t>b</t></is>|<f>1</f>|e5|e999|0x1p4|Inf|_|9007199254740993|&#10;`)

// plainRow is a row as package xml reads it.
type plainRow struct {
	Line  string `xml:"r,attr"`
	Cells []struct {
		At       string   `xml:"r,attr"`
		Kind     string   `xml:"t,attr"`
		Style    string   `xml:"s,attr"`
		Values   []string `xml:"v"`
		Texts    []string `xml:"is>t"`
		Runs     []string `xml:"is>r>t"`
		Formulas []string `xml:"f"`
	} `xml:"c"`
}

func FuzzEachValueOfASheetIsInItsCell(f *testing.F) {
	f.Add(`<row r="2"><c r="B2"><v>1.5</v></c><c t="inlineStr"><is><t>a</t></is></c></row><row><c t="str"><f>B2</f><v>b</v></c><c><v>12</v></c></row>`)
	f.Fuzz(func(t *testing.T, rows string) {
		rows = sheetWords.Spell(rows)
		var plain struct {
			Rows []plainRow `xml:"row"`
		}
		sheets, err := grid.Sheets(book(t, sheetData(rows)))
		if err != nil || strings.Contains(rows, "sheetData") || strings.Contains(rows, ":") || xml.Unmarshal([]byte(sheetData(rows)), &plain) != nil {
			return
		}
		got := map[[2]int]string{}
		for _, row := range sheets[0].Rows {
			for i, text := range row.Cells {
				if text != "" {
					got[[2]int{i + 1, row.Line}] = text
				}
			}
		}
		line, column, most := 0, 0, 0
		for _, row := range plain.Rows {
			if stated, _ := strconv.Atoi(strings.TrimSpace(row.Line)); stated == 0 || stated != line {
				line, column = cmp.Or(stated, line+1), 0
			}
			for _, c := range row.Cells {
				at := [2]int{column + 1, line}
				if c.At != "" {
					at[0], at[1], _ = excelize.CellNameToCoordinates(c.At)
				}
				column, line = at[0], at[1]
				written := slices.Concat(c.Values, c.Texts, c.Runs)
				if len(written)+len(c.Formulas) > 0 {
					most++
				}
				if len(written) != 1 || c.Kind == "s" || c.Kind == "b" || strings.Contains(rows, "s=") || strings.Contains(written[0], "_x") {
					continue
				}
				if want := strings.TrimSpace(written[0]); want != "" && got[at] != want && !sameToFifteenDigits(got[at], want) {
					t.Fatalf("%s has %q at %v, and reads %v", rows, want, at, sheets[0].Rows)
				}
			}
		}
		if len(got) > most {
			t.Fatalf("%s reads %v", rows, sheets[0].Rows)
		}
	})
}

func sameToFifteenDigits(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && strconv.FormatFloat(x, 'g', 15, 64) == strconv.FormatFloat(y, 'g', 15, 64)
}
