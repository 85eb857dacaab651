// Package sheet holds the skills that write and read xlsx workbooks in a folder.
package sheet

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"tandem/internal/document/grid"
	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/internal/blank"
	"tandem/skills/internal/outfile"
)

const extension = ".xlsx"

// Create returns create_spreadsheet.
func Create(folder outfile.Folder) skills.Skill {
	return folder.Making(skills.Skill{
		Name:        "create_spreadsheet",
		Description: "Make an Excel spreadsheet. The first row is the header; total adds a row of sums.",
		Schema: blank.Form("filename", blank.NewFile,
			"rows", `{"type":"array","minItems":1,"items":{"type":"array","minItems":1,"items":{"type":["string","number"]}},"x-is":"rows"}`,
			"total?", `{"type":"boolean"}`, "sheet_name?", blank.Title),
		Examples: blank.Examples(
			"Make a spreadsheet fruit.xlsx of apples 4 and pears 7, with a total",
			`{"filename":"fruit.xlsx","rows":[["Item","Count"],["apples",4],["pears",7]],"total":true}`,
			"Put the rota in an Excel file: Ann on Monday, Raj on Tuesday",
			`{"filename":"rota.xlsx","rows":[["Name","Day"],["Ann","Monday"],["Raj","Tuesday"]]}`,
			"Save a table with columns City and Km as trips.xlsx, on a sheet named May: Leeds 312",
			`{"filename":"trips.xlsx","rows":[["City","Km"],["Leeds",312]],"sheet_name":"May"}`),
	}, extension, render)
}

// Read returns read_spreadsheet.
func Read(folder outfile.Folder) skills.Skill {
	return skills.Skill{
		Name:        "read_spreadsheet",
		Description: "Read the rows of an Excel spreadsheet.",
		Effect:      skills.Read,
		Schema:      blank.Form("filename", blank.File),
		Examples: blank.Examples(
			"What is in fruit.xlsx?", `{"filename":"fruit.xlsx"}`,
			"Open the rota spreadsheet", `{"filename":"rota.xlsx"}`,
			"Look up the distance to Leeds in trips.xlsx", `{"filename":"trips.xlsx"}`),
		Execute: func(_ context.Context, args json.RawMessage) (skills.Outcome, error) { return read(folder, args) },
	}
}

func read(folder outfile.Folder, args json.RawMessage) (out skills.Outcome, err error) {
	form, err := blank.Decode[struct{ Filename string }](args)
	if err != nil {
		return out, err
	}
	name, err := folder.Locate(form.Filename, extension, false)
	if err != nil {
		return out, err
	}
	data, err := folder.Load(name)
	if errors.Is(err, fs.ErrNotExist) {
		return out, skills.Errorf(skills.CodeInvalidForm, "there is no %s; list the files and use one of their names", name)
	} else if err != nil {
		return out, err
	}
	sheets, err := grid.Sheets(data)
	if err != nil {
		return out, skills.Errorf(skills.CodeInvalidForm, "%s: %v", name, err)
	}
	sheets = slices.DeleteFunc(sheets, func(s grid.Sheet) bool { return len(s.Rows) == 0 })
	records := []json.RawMessage{}
	for _, s := range sheets {
		out.Notices, out.Gaps = append(out.Notices, s.Notices...), append(out.Gaps, s.Doubts...)
		prefix := "row"
		if len(sheets) > 1 {
			prefix = s.Name + "!row"
		}
		if len(s.Rows) == 1 {
			out.Notices = append(out.Notices, fmt.Sprintf("sheet %s has only a header: %q", s.Name, s.Rows[0].Cells))
		}
		records = append(records, recordsOf(s, prefix)...)
	}
	out.Value = jsonobj.Encode(records)
	return out, nil
}

// recordsOf returns each row under the header as an object.
func recordsOf(s grid.Sheet, idPrefix string) (records []json.RawMessage) {
	width := 0
	for _, row := range s.Rows {
		width = max(width, len(row.Cells))
	}
	keys, taken := make([]string, width), map[string]bool{"id": true, "": true}
	copy(keys, s.Rows[0].Cells)
	for i := range keys {
		for taken[keys[i]] {
			keys[i] += fmt.Sprintf("(column %d)", i+1)
		}
		taken[keys[i]] = true
	}
	for _, row := range s.Rows[1:] {
		record := jsonobj.Object{{Key: "id", Value: jsonobj.Encode(fmt.Sprint(idPrefix, row.Line))}}
		for i, text := range row.Cells {
			value := jsonobj.Encode(text)
			if c := cellOf(text); c.number != nil && c.currency == "" && json.Valid([]byte(text)) {
				value = json.RawMessage(text)
			}
			if text != "" {
				record = append(record, jsonobj.Member{Key: keys[i], Value: value})
			}
		}
		records = append(records, record.JSON())
	}
	return records
}
