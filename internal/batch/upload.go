package batch

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"tandem/harness"
	"tandem/internal/schema"
	"tandem/skills"
)

// Limits of a file that is read whole. Its rows may grow as they become tasks, so both are bounded.
const (
	maxRows     = 10_000
	maxRowBytes = 64 << 20
	cellBytes   = 4 // what even an empty cell takes
)

// A Layout is what an uploaded file's rows share. Its JSON is a stored format.
type Layout struct {
	Name      string          `json:"name"`
	Columns   []string        `json:"columns"`
	Fields    []string        `json:"fields,omitempty"`
	Schema    json.RawMessage `json:"schema,omitempty"`
	Notices   []string        `json:"notices,omitempty"`
	Semicolon bool            `json:"semicolon,omitempty"` // it is what the user's spreadsheet expects
	Marked    bool            `json:"marked,omitempty"`    // so is a byte order mark
}

// An Item is one row of an uploaded file. Its JSON is a stored format.
type Item struct {
	Line    int           `json:"line"`
	Cells   []string      `json:"cells"`
	Label   string        `json:"label,omitempty"`
	Empty   []string      `json:"empty,omitempty"`   // the columns that its task needed, and that have no value
	Refusal *skills.Error `json:"refusal,omitempty"` // why it has no task
	Task    harness.Task  `json:"-"`
}

// Read reads a whole file as Run would, and runs nothing. Of the Config it uses Input, Name,
// Template, DocumentColumns and Every. If the header lacks a column, the Layout still has those that it found.
func Read(c Config) (layout Layout, items []Item, err error) {
	layout = Layout{Name: c.Name, Schema: c.Every.Schema}
	recipe, err := newRecipe(c)
	if err == nil {
		layout.Fields, err = fieldsOf(c.Every.Schema)
	}
	if err != nil {
		return layout, nil, err
	}
	remarks := newNotes(func(line string) { layout.Notices = append(layout.Notices, line) })
	s, err := openSource(c.Input, c.Name, recipe, remarks)
	if header, ok := errors.AsType[headerError](err); ok {
		layout.Columns = header.found
	}
	if err == nil {
		items, err = readItems(s)
	}
	if err != nil {
		return layout, nil, err
	}
	remarks.reportIgnored()
	layout.Columns, layout.Semicolon, layout.Marked = s.columns(), s.hasSemicolons(), s.lines.marked
	return layout, items, nil
}

func readItems(s source) (items []Item, err error) {
	for size := 0; ; {
		r, err := s.next()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if size += r.size(); len(items) == maxRows || size > maxRowBytes {
			return nil, refuse("the file makes more than %d rows or %d MiB of tasks: split it, or run it with `tandem batch`", maxRows, maxRowBytes>>20)
		}
		if t := r.task; r.fault == "" && (t.Session != "" || t.World != "" || t.Root != "" || t.Shell) {
			r.fault = "rows with a session, a world or a root must run in order, which only `tandem batch` does"
		}
		item := Item{Line: r.line, Cells: r.cells, Label: r.task.ID, Empty: r.empty, Task: r.task}
		if r.fault != "" {
			item.Refusal = &skills.Error{Code: harness.CodeInvalidTask, Message: r.fault}
		}
		items = append(items, item)
	}
	if j, ok := s.rows.(*jsonLines); ok {
		err = j.checkKeys()
	}
	if len(items) == 0 {
		err = errNoTasks
	}
	return items, err
}

func (r row) size() int {
	size := len(r.task.Input) + len(r.task.Schema)
	for _, cell := range r.cells {
		size += cellBytes + len(cell)
	}
	return size
}

func fieldsOf(raw json.RawMessage) (fields []string, err error) {
	if raw == nil {
		return nil, nil
	}
	compiled, err := schema.Compile(raw)
	if err != nil {
		return nil, refuse("--schema: %v", err)
	}
	for _, f := range compiled.Fields() {
		fields = append(fields, f.Name)
	}
	return fields, nil
}

// Result returns the row's result, given that of its task, or nil if it has none.
func (i Item) Result(stored *harness.Result) harness.Result {
	r := row{line: i.Line, empty: i.Empty, task: harness.Task{ID: i.Label}}
	if stored == nil {
		gone := &skills.Error{Code: harness.CodeNotRecorded, Message: "its task has passed the retention period"}
		return refused(r, cmp.Or(i.Refusal, gone))
	}
	result := *stored
	result.Notices = slices.Clip(result.Notices)
	return doubtEmpty(r, result)
}
