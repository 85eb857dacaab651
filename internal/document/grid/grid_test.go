package grid_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"tandem/internal/document/grid"
)

func read(t *testing.T, data, locale string) *grid.Table {
	t.Helper()
	tables, err := grid.Read([]byte(data), locale)
	if err != nil {
		t.Fatal(err)
	}
	return tables[0]
}

// lastColumn returns the last column as it was understood, and every doubt about it.
func lastColumn(table *grid.Table) (cells string, doubts []string) {
	c := table.Columns[len(table.Columns)-1]
	values := []string{c.Name}
	for record := range table.Len() {
		switch n, ok := c.Number(record); {
		case ok && c.Kind == grid.Dates:
			values = append(values, grid.DateOf(n).String())
		case ok:
			values = append(values, n.String())
		default:
			values = append(values, c.Text(record))
		}
	}
	return strings.Join(values, " "), slices.Concat(table.Doubts, c.Doubts)
}

func TestAFileAsPeopleSaveItReadsLikeACleanOne(t *testing.T) {
	for name, text := range map[string]string{
		"clean":          "Town,Cost\nUlm,1200.5\nPau,-30\n",
		"semicolons":     "Town;Cost\r\nUlm;1.200,50 €\r\nPau;-30 €\r\n",
		"tabs":           "Town\tCost\rUlm\t1 200,5\rPau\t30-",
		"declared":       "sep=|\nTown|Cost\nUlm|1'200.5\nPau|−30\n",
		"accountant":     "Town,Cost\nUlm,\"$1,200.50\"\nPau,($30)\n",
		"titles":         "Costs by town\nExported:,2025-01-02\n\nTown,Cost\nUlm,1200.5\n\n,\nPau,-30\n",
		"group names":    ",Money,\nTown,Tax,Cost\nUlm,1,1200.5\nPau,2,-30\n",
		"total":          "Town,Cost\nUlm,1200.5\nPau,-30\nTotal,1170.5\n",
		"total on top":   "Town,Cost\nTotal,1170.5\nUlm,1200.5\nPau,-30\n",
		"bare total":     "Town,Cost\nUlm,1200.5\nPau,-30\n,1170.5\n",
		"subtotals":      "Land,Town,Cost\nDE,Ulm,1200.5\nDE total,,1200.5\nFR,Pau,-30\nFR total,,-30\nGrand Total,,1170.5\n",
		"footnote":       "Town,Cost\nUlm,1200.5\nPau,-30\n\nSource: the ledger\n",
		"joined files":   "Town,Cost\nUlm,1200.5\nTown,Cost\nPau,-30\n",
		"fence":          "```csv\nTown, Cost,\nUlm, 1.2005e3,\nPau, -30,\n```\n",
		"inches":         "Town,Cost\n5\" disk,1200.5\nPau,-30\n",
		"windows":        "Town,Cost\nK\xf6ln,1200.5\nPau,-30\n",
		"one column":     "Cost\n1200,5\n-30\n",
		"utf-16":         "\xff\xfe" + strings.Join(strings.Split("Town,Cost\nUlm,1200.5\nPau,-30\n", ""), "\x00") + "\x00",
		"total, by name": "Firm,Land,Town,Cost\nTotalgaz,FR,Pau,1200.5\nTotal Care,DE,Ulm,-30\n",
	} {
		if got, doubts := lastColumn(read(t, text, "")); got != "Cost 1200.5 -30" || len(doubts) > 0 {
			t.Errorf("%s: got %s, with doubts %q", name, got, doubts)
		}
	}
}

func TestWhatCouldChangeAResultIsADoubt(t *testing.T) {
	for text, want := range map[string]string{
		"a,b\nx,1\ny,2\nTotal,9\n":               "looks like a total in row 4",
		"a,b\nx,1\ny,2\nz,4\nEverywhere,7\n":     "may be a total in row 5",
		"a,b\nWorld,7\nx,1\ny,2\nz,4\n":          "may be a total in row 2",
		"a,b,c\nTotal,FR,9\nx,DE,2\n":            "may be a total in row 2",
		"a,b\nx,1,5\ny,2\nz,3\n":                 "more cells than columns in row 2",
		"a,b,c\nx,1\ny,2,3\nz,4,5\n":             "fewer cells than columns in row 2",
		"a,b\nx,1\ny,about 2\nz,5\n":             `"about 2" in row 3`,
		"a,b\nx,$1\ny,€2\n":                      "mixes cells",
		"a,b\nx,1k\ny,2k\n":                      "not applied",
		"a;b\nx;1.234\ny;5\n":                    "was read as 1234",
		"a,b\nx,03/04/2025\n":                    "was read as 2025-03-04",
		"x,1\ny,2\nz,9\n":                        "looks like a record",
		"In thousands\na,b\nx,1\n":               "not scaled",
		"a,b,c\nx,y,1\nWest,,\nz,w,2\n":          "a heading or a note in row 3",
		"a,b\nx,1\ny,2\n\nname,size\nz,9\nw,1\n": "a heading or a note in row 5",
	} {
		if _, doubts := lastColumn(read(t, text, "")); !strings.Contains(strings.Join(doubts, "\n"), want) {
			t.Errorf("%q raises %q, want %q", text, doubts, want)
		}
	}
}

func TestTheFileOrTheLocaleSettlesConventions(t *testing.T) {
	for _, c := range []struct{ text, locale, want string }{
		{"a,b\nx,03/04/2025\ny,25/04/2025\n", "en-US", "b 2025-04-03 2025-04-25"},
		{"a,b\nx,03/04/2025\n", "en-GB", "b 2025-04-03"},
		{"a,b\nx,03/04/2025\n", "en-US", "b 2025-03-04"},
		{"a,b\nx,3 Apr 2025\ny,\"April 5th, 2025 2:30 PM\"\n", "", "b 2025-04-03 2025-04-05"},
		{"a;b\nx;1.234\n", "de-DE", "b 1234"},
		{"a;b\n2,5;1.234\n", "", "b 1234"},
		{"a,b\nx,\"1,234\"\ny,\"12,34,567\"\n", "", "b 1234 1234567"},
		{"a,b\n,kg\nx,5\ny,n/a\n", "", "b (kg) 5 n/a"},
	} {
		if got, doubts := lastColumn(read(t, c.text, c.locale)); got != c.want || len(doubts) > 0 {
			t.Errorf("%q in %q: got %s, with doubts %q", c.text, c.locale, got, doubts)
		}
	}
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func TestWorkbook(t *testing.T) {
	f := excelize.NewFile()
	percent, err := f.NewStyle(&excelize.Style{NumFmt: 9})
	_, err2 := f.NewSheet("Old")
	must(t, err, err2,
		f.SetSheetRow("Sheet1", "A1", &[]any{"Rates"}),
		f.SetSheetRow("Sheet1", "A3", &[]any{"Town", "Day", "Rate", "Open", "Cost"}),
		f.SetSheetRow("Sheet1", "A4", &[]any{"Ulm", time.Date(2025, 4, 3, 0, 0, 0, 0, time.UTC), 0.075, true, 0.30000000000000004}),
		f.SetSheetRow("Sheet1", "B5", &[]any{time.Date(2025, 4, 5, 9, 30, 0, 0, time.UTC), 0.5, false, 1.234}),
		f.SetCellStyle("Sheet1", "C4", "C5", percent), f.MergeCell("Sheet1", "A4", "A5"),
		f.SetCellValue("Sheet1", "A6", "Total"), f.SetCellFormula("Sheet1", "E6", "SUM(E4:E5)"),
		f.SetCellValue("Old", "A1", "x"), f.SetSheetVisible("Old", false))
	data, err := f.WriteToBuffer()
	must(t, err)
	tables, err := grid.Read(data.Bytes(), "de-DE")
	must(t, err)
	table := tables[0]
	got := fmt.Sprint(len(tables), table.Lines, table.Cells(0), table.Cells(1))
	if want := "1 [4 5] [Ulm 2025-04-03 7.5% TRUE 0.3] [Ulm 2025-04-05 09:30:00 50% FALSE 1.234]"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	for _, want := range []string{"no saved result", `hidden sheet "Old"`, "header is in row 3", "totals in row 6"} {
		if !strings.Contains(strings.Join(table.Notices, "\n"), want) {
			t.Errorf("no notice says %q: %q", want, table.Notices)
		}
	}
	if !grid.Is("upload", data.Bytes()) {
		t.Error("a workbook without a name is not recognised")
	}
}

func TestRefusals(t *testing.T) {
	packed := func(header *zip.FileHeader, text string) string {
		var b bytes.Buffer
		w := zip.NewWriter(&b)
		header.Name = "xl/worksheets/sheet1.xml"
		create := w.CreateHeader
		if text == "" {
			create = w.CreateRaw
		}
		part, err := create(header)
		must(t, err)
		part.Write([]byte(text))
		must(t, w.Close())
		return b.String()
	}
	for data, want := range map[string]string{
		" \n":                         "empty",
		"a,b\n\"x,1\ny,2\n":           "line 2: a cell opens with a quote",
		"a,b\n\xcc\xee\xf1\xea\xe2,1": "neither Unicode",
		"\xd0\xcf\x11\xe0 old":        "without a password",
		packed(&zip.FileHeader{}, "<worksheet/>"):                "it lacks the part",
		packed(&zip.FileHeader{UncompressedSize64: 1 << 31}, ""): "unpacks to more than",
	} {
		if _, err := grid.Read([]byte(data), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestProseIsNoTable(t *testing.T) {
	if grid.Is("a.txt", []byte("Dear Ann, hello\nWell, no\nYours, Bo\n")) || !grid.Is("", []byte("a,b\nx,1\ny,2\n")) {
		t.Error("prose and CSV are not told apart")
	}
}

func TestNumbersAreExactAndOrdered(t *testing.T) {
	numeral := rapid.StringMatching(`-?[0-9]{1,9}(\.[0-9]{1,9})?`)
	rapid.Check(t, func(t *rapid.T) {
		a, b := numeral.Draw(t, "a"), numeral.Draw(t, "b")
		x, _ := new(big.Rat).SetString(a)
		y, _ := new(big.Rat).SetString(b)
		n, _, _ := grid.ParseNumber(a, '.')
		m, _, _ := grid.ParseNumber(strings.Replace(b, ".", ",", 1), ',')
		if n.Rat().Cmp(x) != 0 || m.Rat().Cmp(y) != 0 || n.Compare(m) != x.Cmp(y) {
			t.Fatalf("read %s and %s", n, m)
		}
	})
}
