// Package grid reads CSV, TSV and xlsx files as people save them: with titles above the header,
// totals among the rows, and numbers and dates in local spellings.
//
// Whatever it sets aside or assumes is in a Notices list, and in a Doubts list if it could change a
// result. A Table does not change once read, and may be shared.
package grid

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

// ErrTooLarge is wrapped by the error for a file past a limit.
var ErrTooLarge = errors.New("the table is too large")

// errEmpty is wrapped by the error for a file that holds no header.
var errEmpty = errors.New("it holds no table")

const maxColumns = 2000

// MaxCells bounds the tables of one file together. A short row counts as a whole one.
const MaxCells = 50_000_000

// A Table is a header and the records under it.
type Table struct {
	Sheet   string // empty for a text file
	Columns []*Column
	Lines   []int32 // for each record, its line in the file or its row in the sheet

	Notices, Doubts []string
}

// A Row is one line of a file, or one row of a sheet.
type Row struct {
	Line  int
	Cells []string
}

// Len returns the number of records.
func (t *Table) Len() int { return len(t.Lines) }

// Size returns the number of cells.
func (t *Table) Size() int { return t.Len() * len(t.Columns) }

// Cells returns a record.
func (t *Table) Cells(record int) []string {
	cells := make([]string, len(t.Columns))
	for i, c := range t.Columns {
		cells[i] = c.Text(record)
	}
	return cells
}

func (t *Table) notice(format string, args ...any) {
	t.Notices = append(t.Notices, fmt.Sprintf(format, args...))
}

func (t *Table) doubt(format string, args ...any) {
	t.Doubts = append(t.Doubts, fmt.Sprintf(format, args...))
}

// Is reports whether a file is a table, by its name or else by its first few kilobytes.
func Is(name string, data []byte) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".csv", ".tsv", ".tab", ".xlsx", ".xlsm":
		return true
	case "", ".txt", ".dat":
		return IsWorkbook(data) || looksDelimited(data)
	}
	return false
}

// IsWorkbook reports whether data is an xlsx file.
func IsWorkbook(data []byte) bool {
	return bytes.HasPrefix(data, []byte("PK\x03\x04")) && bytes.Contains(data, []byte("xl/workbook."))
}

// Read returns the table of a text file, or one for each visible sheet that holds any. The locale,
// such as en-GB, settles what the file leaves open, and may be empty.
func Read(data []byte, locale string) ([]*Table, error) {
	var turn turn
	defer turn.end()
	if !isPacked(data) {
		t, err := readDelimited(data, locale, &turn)
		if err != nil {
			return nil, err
		}
		return []*Table{t}, nil
	}
	sheets, err := readWorkbook(data, &turn)
	if err != nil {
		return nil, err
	}
	var tables []*Table
	var hidden []string
	room := MaxCells
	for _, sheet := range sheets {
		if sheet.Hidden {
			hidden = append(hidden, fmt.Sprintf("the hidden sheet %q was not read", sheet.Name))
			continue
		}
		b := builder{table: &Table{Sheet: sheet.Name, Notices: sheet.Notices, Doubts: sheet.Doubts}, locale: locale, mostRows: len(sheet.Rows), room: room, turn: &turn}
		for _, row := range sheet.Rows {
			if err := b.add(row); err != nil {
				return nil, err
			}
		}
		switch t, err := b.finish(); {
		case err == nil:
			tables, room = append(tables, t), room-t.Size()
		case !errors.Is(err, errEmpty):
			return nil, err
		}
	}
	if len(tables) == 0 {
		return nil, fmt.Errorf("%w: every visible sheet is empty", errEmpty)
	}
	for _, t := range tables {
		t.Notices = slices.Concat(t.Notices, hidden)
	}
	return tables, nil
}

// isPacked recognises a zip archive, and the container of old or encrypted workbooks.
func isPacked(data []byte) bool {
	return bytes.HasPrefix(data, []byte("PK\x03\x04")) || bytes.HasPrefix(data, []byte("\xd0\xcf\x11\xe0"))
}

// lineList names some lines, and counts the rest.
func lineList(lines []int) string {
	const most = 3
	text := strings.ReplaceAll(strings.Trim(fmt.Sprint(lines[:min(len(lines), most)]), "[]"), " ", ", ")
	switch {
	case len(lines) == 1:
		return "row " + text
	case len(lines) > most:
		return fmt.Sprintf("rows %s and %d more", text, len(lines)-most)
	}
	return "rows " + text
}
