// Package highlight finds where a result's quotes and values stand in the task's input and documents.
//
// It gives each text in parts, so that a client needs no offsets and no reader for PDF or docx.
// It only shows: a verdict never depends on it.
package highlight

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"tandem/harness"
	"tandem/internal/document"
	"tandem/internal/document/grid"
	"tandem/skills"
)

// inputName is the name under which a source cites the task's own words.
const inputName = "input"

// A Text is the task's input or one of its documents, as tandem reads it.
type Text struct {
	Name    string   `json:"name"`
	Parts   []Part   `json:"parts" nullable:"false" doc:"The text in order. A long one is cut down to its start and what surrounds the marks."`
	Notices []string `json:"notices,omitempty" doc:"What was assumed or not read."`
	Tables  []Table  `json:"tables,omitempty" doc:"The rows that the answer cites."`
}

// A Part is a piece of text, or a gap.
type Part struct {
	Text    string   `json:"text,omitempty"`
	Marks   []string `json:"marks,omitempty" doc:"JSON Pointers to the fields that this text backs. An empty one means the whole answer."`
	Omitted int      `json:"omitted,omitempty" doc:"So many characters are left out here."`
}

// A Table is some rows of a sheet or a CSV file.
type Table struct {
	Sheet  string     `json:"sheet,omitempty"`
	Header []string   `json:"header"`
	Rows   []CitedRow `json:"rows"`
}

// A CitedRow has its number in the file.
type CitedRow struct {
	Number int      `json:"number"`
	Cells  []string `json:"cells"`
}

// Texts returns the input and then each document. Its only error is that of ctx.
func Texts(ctx context.Context, t harness.Task, r harness.Result) ([]Text, error) {
	input := document.FromText(inputName, t.Input)
	marks := quoted(ctx, input, r.Sources)
	if len(marks) == 0 {
		marks = filled(input.Text, r.Steps)
	}
	texts := []Text{{Name: inputName, Parts: split(input.Text, marks)}}
	for _, d := range t.Documents {
		data := d.Data
		if len(data) == 0 {
			data = []byte(d.Text)
		}
		text := Text{Name: d.Name, Parts: []Part{}, Tables: citedRows(d.Name, data, r.Sources)}
		if read, err := document.Read(ctx, d.Name, data); err != nil {
			text.Notices = []string{err.Error()}
		} else {
			text.Parts, text.Notices = split(read.Text, quoted(ctx, read, r.Sources)), slices.Concat(read.Notices, read.Unread)
		}
		texts = append(texts, text)
	}
	return texts, ctx.Err()
}

// citedRows returns the rows that sources name by a place such as "sheet Sales, row 12".
func citedRows(name string, data []byte, sources []skills.Source) (cited []Table) {
	type place struct {
		sheet string
		row   int32
	}
	var places []place
	for _, s := range sources {
		const row = "row "
		if at := strings.LastIndex(s.Place, row); s.Name == name && at >= 0 {
			if n, err := strconv.ParseInt(s.Place[at+len(row):], 10, 32); err == nil {
				places = append(places, place{strings.TrimSuffix(strings.TrimPrefix(s.Place[:at], "sheet "), ", "), int32(n)})
			}
		}
	}
	if len(places) == 0 {
		return nil
	}
	tables, _ := grid.Read(data, "") // a locale changes no cell's text, and a file that is no table has no rows
	for _, t := range tables {
		table := Table{Sheet: t.Sheet}
		for _, c := range t.Columns {
			table.Header = append(table.Header, c.Name)
		}
		for _, p := range places {
			if record := slices.Index(t.Lines, p.row); p.sheet == t.Sheet && record >= 0 {
				table.Rows = append(table.Rows, CitedRow{int(p.row), t.Cells(record)})
			}
		}
		if len(table.Rows) > 0 {
			cited = append(cited, table)
		}
	}
	return cited
}
