package grid_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"tandem/internal/document/grid"
)

// book packs a workbook of one sheet. Its texts and styles are the same for every test.
func book(t testing.TB, sheet string) []byte {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for name, text := range map[string]string{
		"_rels/.rels":                `<Relationships><Relationship Id="a" Type="x/officeDocument" Target="/xl/workbook.xml"/></Relationships>`,
		"xl/workbook.xml":            `<x:workbook xmlns:x="x" xmlns:r="r"><x:workbookPr date1904="1"/><x:sheets><x:sheet name="S" r:id="b"/></x:sheets></x:workbook>`,
		"xl/_rels/workbook.xml.rels": `<Relationships><Relationship Id="b" Type="x/worksheet" Target="sheets/one.xml"/></Relationships>`,
		`xl\Sheets\One.xml`:          "<worksheet>" + sheet + "</worksheet>",
		"xl/sharedStrings.xml": `<sst><si><t> plain </t></si><si><r><rPr><b/></rPr><t>ri</t></r><r><t>ch</t></r><rPh><t>sound</t></rPh></si>` +
			`<si><t>a_x0009_b_x005F_x0009__xD83D__xDE00_</t></si></sst>`,
		"xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="0.00 [$€-407]"/><numFmt numFmtId="59" formatCode="dd/mm/yy"/></numFmts><cellStyleXfs><xf numFmtId="9"/></cellStyleXfs>` +
			`<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="164"/><xf numFmtId="9"/><xf numFmtId="59"/></cellXfs><dxfs><dxf><numFmt numFmtId="164" formatCode="0%"/></dxf></dxfs></styleSheet>`,
	} {
		part, err := w.CreateHeader(&zip.FileHeader{Name: name})
		if err != nil {
			t.Fatal(err)
		}
		part.Write([]byte(text))
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func sheetData(rows string) string { return "<sheetData>" + rows + "</sheetData>" }

var sheetsAsWritten = map[string]string{
	sheetData(`<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c><c t="s"><v>2</v></c><c t="inlineStr"><is><t>007</t></is></c></row>`):        "[{1 [plain rich a\tb_x0009_😀 007]}] [] []",
	sheetData(`<row r="2"><c r="C2" t="b"><v>0</v></c><c r="A2" t="e"><v>#N/A</v></c><c r="E2" s="1"/></row><row><c><v>1E3</v></c></row>`): "[{2 [#N/A  FALSE]} {3 [1000]}] [] []",

	`<cols><col min="2" max="3" style="3"/></cols>` + sheetData(`<row><c><v>1</v></c><c><v>1</v></c><c s="2"><v>1</v></c><c s="99"><v>1</v></c></row>`+
		`<row s="1"><c><v>366</v></c></row>`): "[{1 [1 100% 1 € 1]} {2 [1905-01-01]}] [] []",

	sheetData(`<row><c t="str"><f>""</f><v></v></c><c><f>1+1</f><v>2</v></c></row>`):                          "[{1 [ 2]}] [] []",
	sheetData(`<row><c r="A1"><f t="shared" si="0">C1</f><v/></c><c r="B1"><f t="shared" si="0"/></c></row>`): "[{1 [=C1 =(filled from A1)]}] [formulas in row 1 have",
	sheetData(`<row hidden="1"/><row hidden="true"><c><v>1</v></c></row>`):                                    "[{2 [1]}] [] [the sheet hides row 2,",

	sheetData(`<row><c t="s"><v>0</v></c><c><v>5</v></c></row><row><c r="C2"><v>1</v></c></row><row><c r="C3"><v>2</v></c></row>`) +
		`<mergeCells><mergeCell ref="A1:A2"/><mergeCell ref="B1:B2"/><mergeCell ref="?"/></mergeCells>`: "[{1 [plain 5]} {2 [plain  1]} {3 [  2]}]",

	sheetData(`<row s="1"><c s="0"><v>5</v></c><c s="4"><v>366</v></c></row>`): "[{1 [5 1905-01-01]}]",

	sheetData(`<row><c><v>1</v></c><c t="s"><v>0</v></c></row><row><c><v>2</v></c></row>`) +
		`<mergeCells><mergeCell ref="B1:B2"/></mergeCells>`: "[{1 [1 plain]} {2 [2 plain]}]",

	"<sheetData><row>":                    "not a readable",
	sheetData(`<row r="2"/><row r="1"/>`): "row 1 comes after row 2",
	sheetData(`<row><c r="A1"><v>1</v></c><c r="A1"><v>2</v></c></row>`):        "two cells in column 1",
	sheetData(`<row><c t="s"><v>3</v></c></row>`):                               "a text that the workbook lacks",
	sheetData(`<row r="2999999"><c><v>1</v></c></row>`):                         "[{2999999 [1]}]",
	sheetData(`<row r="3000000"><c><v>1</v></c></row>`):                         "spans more than 3000000",
	sheetData(strings.Repeat(`<row r="1"><c r="A1"/><c r="XFD1"/></row>`, 200)): "spans more than 3000000",
	sheetData("") + `<mergeCells><mergeCell ref="A1:XFD999"/></mergeCells>`:     "spans more than 3000000",
}

func TestSheetsAreReadAsWrittenOrRefused(t *testing.T) {
	for sheet, want := range sheetsAsWritten {
		sheets, err := grid.Sheets(book(t, sheet))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(sheets[0].Rows, sheets[0].Notices, sheets[0].Doubts)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%.200s\ngot  %s\nwant %s", sheet, got, want)
		}
	}
}

func FuzzASheetsRowsRiseAndHoldSomething(f *testing.F) {
	for sheet := range sheetsAsWritten {
		f.Add(sheet)
	}
	f.Fuzz(func(t *testing.T, sheet string) {
		sheets, err := grid.Sheets(book(t, sheet))
		if err != nil {
			return
		}
		line := 0
		for _, row := range sheets[0].Rows {
			if row.Line <= line || strings.Join(row.Cells, "") == "" {
				t.Fatalf("after row %d comes %v", line, row)
			}
			line = row.Line
		}
	})
}

func BenchmarkLargestWorkbook(b *testing.B) {
	var rows strings.Builder
	for row := range 270_000 {
		rows.WriteString("<row>")
		for _, column := range "ABCDEFGHIJ" {
			fmt.Fprintf(&rows, `<c r="%c%d"><v>%d</v></c>`, column, row+1, row*7+int(column))
		}
		rows.WriteString("</row>")
	}
	benchmarkRead(b, book(b, sheetData(rows.String())))
}

func BenchmarkMostCells(b *testing.B) {
	var header strings.Builder
	for i := range 2000 {
		fmt.Fprintf(&header, "c%d,", i)
	}
	benchmarkRead(b, []byte(header.String()+"\n"+strings.Repeat(strings.Repeat("1,", 2000)+"\n", 3)+strings.Repeat("1,2\n", 24_990)))
}

func benchmarkRead(b *testing.B, data []byte) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := grid.Read(data, ""); err != nil {
			b.Fatal(err)
		}
	}
}
