package table

import (
	"bytes"
	"encoding/csv"
	"path"
	"slices"
	"strings"

	"tandem/internal/document/grid"
	"tandem/internal/lazy"
	"tandem/internal/textfile"
	"tandem/skills"
	"tandem/skills/table/internal/wording"
)

// mostMixed bounds the documents that are read just to learn whether a question is for their tables.
const mostMixed = 256 << 10

var rule = lazy.Regexp(`^\|?(?:\s*:?-+:?\s*\|)+(?:\s*:?-+:?\s*)?$`)

// tablesAmong returns the documents that are tables, and each table of a Markdown file as CSV.
// It also names the documents that hold something else.
func tablesAmong(documents []skills.Document) (tables []skills.Document, prose []string) {
	for _, d := range documents {
		if grid.Is(d.Name, d.Data) {
			tables = append(tables, d)
			continue
		}
		found, hasProse := []string(nil), true
		if text, ok := textfile.Decode(d.Data); ok && isMarkdown(d) {
			found, hasProse = markdownTables(text)
		}
		for _, table := range found {
			tables = append(tables, skills.Document{Name: d.Name, Data: []byte(table)})
		}
		if hasProse {
			prose = append(prose, d.Name)
		}
	}
	return tables, prose
}

func isMarkdown(d skills.Document) bool {
	return slices.Contains([]string{".md", ".markdown"}, strings.ToLower(path.Ext(d.Name)))
}

func markdownTables(text string) (tables []string, hasProse bool) {
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		if line := strings.TrimSpace(lines[i]); i+1 == len(lines) || !strings.Contains(line, "|") || !rule().MatchString(strings.TrimSpace(lines[i+1])) {
			hasProse = hasProse || line != "" && line[0] != '#'
			continue
		}
		rows := [][]string{cells(lines[i])}
		for i++; i+1 < len(lines) && strings.Contains(lines[i+1], "|"); i++ {
			rows = append(rows, cells(lines[i+1]))
		}
		var table bytes.Buffer
		_ = csv.NewWriter(&table).WriteAll(rows) // a buffer takes anything
		tables = append(tables, table.String())
	}
	return tables, hasProse
}

func cells(line string) []string {
	line = strings.ReplaceAll(strings.TrimSpace(line), `\|`, "\x00")
	all := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
	for i, cell := range all {
		all[i] = strings.ReplaceAll(strings.Trim(cell, " \t*`"), "\x00", "|")
	}
	return all
}

// isForTables reports whether code reads every word of a question as being about one of the
// tables that stand among other text.
func isForTables(task skills.Task) bool {
	size := 0
	for _, d := range task.Documents {
		size += len(d.Data)
	}
	isPacked := func(d skills.Document) bool { return grid.IsWorkbook(d.Data) } // and so of any size
	if size > mostMixed || !wording.CouldBeQuery(task.Input) || slices.ContainsFunc(task.Documents, isPacked) {
		return false
	}
	j := newJob(task)
	sources, err := j.sources()
	if err != nil {
		return false
	}
	_, reading, _ := j.readEach(sources)
	return len(reading.Queries) > 0 && reading.Unread == 0 && !reading.Guessed
}
