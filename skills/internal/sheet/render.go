package sheet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"tandem/skills"
	"tandem/skills/internal/blank"
	"tandem/skills/internal/outfile"
)

const (
	maxRows    = 10_000
	maxColumns = 200
)

type form struct {
	Rows      [][]cell `json:"rows"`
	Total     bool     `json:"total"`
	SheetName string   `json:"sheet_name"`
}

func (f form) validate() error {
	if len(f.Rows) == 0 {
		return skills.Errorf(skills.CodeInvalidForm, "rows is empty; give a header, and then a row for each item")
	}
	header := f.Rows[0]
	if len(f.Rows) > maxRows || len(header) > maxColumns {
		return skills.Errorf(skills.CodeTooLarge, "a sheet takes %d rows of %d cells at most; split it", maxRows, maxColumns)
	}
	for i, row := range f.Rows {
		if len(row) > len(header) {
			return skills.Errorf(skills.CodeInvalidForm, "row %d has %d cells and the header %d; name every column in the first row", i+1, len(row), len(header))
		}
		if slices.ContainsFunc(row, func(c cell) bool { return len(utf16.Encode([]rune(c.text))) > excelize.TotalCellChars }) {
			return skills.Errorf(skills.CodeTooLarge, "row %d has a cell of over %d characters; shorten it", i+1, excelize.TotalCellChars)
		}
	}
	if f.Total && strings.EqualFold(strings.TrimSpace(f.Rows[len(f.Rows)-1][0].text), "total") {
		return skills.Errorf(skills.CodeInvalidForm, "the last row is a total already; leave it out, and total will add it")
	}
	return nil
}

func render(args json.RawMessage) (draft outfile.Draft, err error) {
	f, err := blank.Decode[form](args)
	if err == nil {
		err = f.validate()
	}
	if err != nil {
		return draft, err
	}
	draft.Holds = fmt.Sprintf("%d rows under a header", len(f.Rows)-1)
	var totals []cell
	if f.Total {
		if totals, draft.Notices, err = sums(f.Rows[0], f.Rows[1:]); err != nil {
			return draft, err
		}
		draft.Holds += ", and a total"
	}
	draft.Data, err = workbook(cmp.Or(f.SheetName, "Sheet1"), f.Rows, totals)
	return draft, err
}

// workbook streams the rows, since only that way does excelize save a formula's value as a number.
func workbook(name string, rows [][]cell, totals []cell) ([]byte, error) {
	file := excelize.NewFile()
	defer file.Close()
	if err := file.SetSheetName("Sheet1", name); err != nil {
		return nil, skills.Errorf(skills.CodeInvalidForm, "%q cannot name a sheet (%v); leave sheet_name out", name, err)
	}
	stream, err := file.NewStreamWriter(name)
	if err != nil {
		return nil, err
	}
	for column := range rows[0] {
		if err := stream.SetColWidth(column+1, column+1, widthOf(rows, column)); err != nil {
			return nil, err
		}
	}
	w := writer{file: file, stream: stream, styles: map[look]int{}}
	for i, row := range rows {
		if err := w.row(i+1, row, i == 0, false); err != nil {
			return nil, err
		}
	}
	if totals != nil {
		if err := w.row(len(rows)+1, totals, true, true); err != nil {
			return nil, err
		}
	}
	if err := stream.Flush(); err != nil {
		return nil, err
	}
	buffer, err := file.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return buffer.Bytes(), nil
}

func widthOf(rows [][]cell, column int) float64 {
	width := 10
	for _, row := range rows {
		if column < len(row) {
			width = max(width, len([]rune(row[column].text)))
		}
	}
	return float64(min(width+2, 60))
}

type look struct {
	bold     bool
	currency string
}

type writer struct {
	file   *excelize.File
	stream *excelize.StreamWriter
	styles map[look]int
}

// row writes one line. If summed, each of its numbers is the value of a formula over the lines above.
func (w writer) row(line int, cells []cell, bold, summed bool) error {
	values := make([]any, len(cells))
	for i, c := range cells {
		if c.text == "" && c.number == nil {
			continue
		}
		style, err := w.style(look{bold, c.currency})
		if err != nil {
			return err
		}
		written := excelize.Cell{StyleID: style, Value: c.text}
		if c.number != nil {
			written.Value, _ = c.number.Float64()
		}
		if c.number != nil && summed {
			column, _ := excelize.ColumnNumberToName(i + 1) // within maxColumns
			written.Formula = fmt.Sprintf("SUM(%s2:%[1]s%d)", column, line-1)
		}
		values[i] = written
	}
	return w.stream.SetRow(fmt.Sprint("A", line), values)
}

func (w writer) style(l look) (id int, err error) {
	if id, known := w.styles[l]; known || l == (look{}) {
		return id, nil
	}
	style := excelize.Style{Font: &excelize.Font{Bold: l.bold, Family: "Calibri", Size: 11}}
	if l.currency != "" {
		style.CustomNumFmt = new(`"` + l.currency + `"#,##0.00`)
	}
	w.styles[l], err = w.file.NewStyle(&style)
	return w.styles[l], err
}
