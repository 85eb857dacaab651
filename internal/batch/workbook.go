package batch

import (
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
)

const (
	sheetName   = "Results"
	columnWidth = 20 // characters
	exactDigits = 15 // a spreadsheet rounds any more
	cutMark     = "… [cut to fit a cell; the CSV has all of it]"
)

// writeWorkbook writes the sheet with a type on each cell. From a CSV, a spreadsheet would guess, and read 007 as 7 and 1-2 as a date.
func (s *sheet) writeWorkbook(w io.Writer, rows iter.Seq2[Row, error]) error {
	file := excelize.NewFile()
	defer file.Close()
	headings := textCells(slices.Concat(s.own, s.added))
	stream, err := startSheet(file, headings)
	if err != nil {
		return err
	}
	for r, err := range rows {
		if err != nil {
			return err
		}
		result := r.final()
		added := textCells(s.cells(result, r.original()))
		for i, value := range s.values(result.Value) {
			if number, ok := exactNumber(value); ok {
				added[i] = number
			}
		}
		if err := stream.SetRow(fmt.Sprint("A", r.Number+1), append(textCells(r.Cells), added...)); err != nil {
			return err
		}
	}
	if err := stream.Flush(); err != nil {
		return err
	}
	return file.Write(w)
}

func startSheet(file *excelize.File, headings []any) (*excelize.StreamWriter, error) {
	if err := file.SetSheetName("Sheet1", sheetName); err != nil {
		return nil, err
	}
	bold, err := file.NewStyle(&excelize.Style{Font: &excelize.Font{Bold: true}})
	if err != nil {
		return nil, err
	}
	stream, err := file.NewStreamWriter(sheetName)
	if err != nil {
		return nil, err
	}
	if err := stream.SetColWidth(1, len(headings), columnWidth); err != nil {
		return nil, err
	}
	return stream, stream.SetRow("A1", headings, excelize.RowOpts{StyleID: bold})
}

// values returns the JSON behind the first of the added cells.
func (s *sheet) values(value json.RawMessage) (values []json.RawMessage) {
	if len(s.fields) == 0 {
		return []json.RawMessage{nil, value} // the answer is words
	}
	var object map[string]json.RawMessage
	_ = json.Unmarshal(value, &object) // any other value fills no field
	for _, name := range s.fields {
		values = append(values, object[name])
	}
	return values
}

var decimal = regexp.MustCompile(`^-?\d+(\.\d+)?$`)

// exactNumber reports whether a value is a number that a spreadsheet holds to its last digit.
func exactNumber(value json.RawMessage) (float64, bool) {
	number, err := strconv.ParseFloat(string(value), 64)
	digits := strings.Replace(strings.TrimPrefix(string(value), "-"), ".", "", 1)
	return number, err == nil && decimal.Match(value) && len(digits) <= exactDigits
}

// textCells marks a text that is too long for a cell, which excelize would cut in silence.
func textCells(texts []string) []any {
	cells := make([]any, len(texts))
	for i, text := range texts {
		if units := utf16.Encode([]rune(text)); len(units) > excelize.TotalCellChars {
			text = string(utf16.Decode(units[:excelize.TotalCellChars-len(cutMark)])) + cutMark
		}
		if text != "" {
			cells[i] = text
		}
	}
	return cells
}
