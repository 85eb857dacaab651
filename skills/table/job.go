package table

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"tandem/internal/document/grid"
	"tandem/skills"
	"tandem/skills/table/internal/query"
)

const (
	maxSources = 10
	maxQuote   = 300
)

// A form is a query, and the table that it is for.
type form struct {
	query.Query
	Table string `json:"table,omitempty"`
	CSV   string `json:"csv,omitempty"`
}

// A source is a table and the document that it came from.
type source struct {
	*grid.Table
	document string
	name     string // different for each of a task's tables
}

// A job is the skill at work on one task, whose documents it reads once.
type job struct {
	task    skills.Task
	sources func() ([]source, error)
	prose   []string // the documents with text besides tables, known once sources has run
}

func newJob(task skills.Task) *job {
	j := &job{task: task}
	j.sources = sync.OnceValues(func() ([]source, error) {
		tables, prose := tablesAmong(task.Documents)
		if task.Chosen && !slices.ContainsFunc(task.Documents, isMarkdown) {
			return readAll(task.Documents, task.Locale) // the caller says that they are tables
		}
		j.prose = prose
		return readAll(tables, task.Locale)
	})
	return j
}

func readAll(documents []skills.Document, locale string) (sources []source, err error) {
	if len(documents) == 0 {
		return nil, skills.Errorf(skills.CodeMissingValue, "there is no table; attach a CSV, TSV or xlsx file, or put CSV in the form's field csv")
	}
	cells := 0
	for _, d := range documents {
		tables, err := grid.Read(d.Data, locale)
		if errors.Is(err, grid.ErrTooLarge) {
			return nil, skills.Errorf(skills.CodeTooLarge, "%s: %v", d.Name, err)
		}
		if err != nil {
			return nil, skills.Errorf(skills.CodeInvalidForm, "%s: %v", d.Name, err)
		}
		for _, t := range tables {
			if cells += t.Size(); cells > grid.MaxCells {
				return nil, skills.Errorf(skills.CodeTooLarge, "the tables have more than %d cells together; ask about fewer at a time", grid.MaxCells)
			}
			s := source{t, d.Name, d.Name}
			if len(tables) > 1 {
				s.name = t.Sheet
			}
			if s.name == "" || slices.ContainsFunc(sources, func(other source) bool { return other.name == s.name }) {
				s.name = fmt.Sprintf("%s (%d)", s.name, len(sources)+1)
			}
			sources = append(sources, s)
		}
	}
	return sources, nil
}

func (j *job) sourceOf(f form) (source, error) {
	load := j.sources
	if f.CSV != "" {
		load = newJob(skills.Task{Documents: []skills.Document{{Name: "csv", Data: []byte(f.CSV)}}, Locale: j.task.Locale, Chosen: true}).sources
	}
	sources, err := load()
	if err != nil {
		return source{}, err
	}
	var names []string
	for _, s := range sources {
		if s.name == f.Table || f.Table == "" && len(sources) == 1 {
			return s, nil
		}
		names = append(names, s.name)
	}
	return source{}, skills.Errorf(skills.CodeInvalidForm, "table is %q; name one of %q", f.Table, names)
}

func (j *job) execute(ctx context.Context, args json.RawMessage) (skills.Outcome, error) {
	var f form
	if err := json.Unmarshal(args, &f); err != nil {
		return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, "the form is not a query: %v", err)
	}
	s, err := j.sourceOf(f)
	if err != nil {
		return skills.Outcome{}, err
	}
	result, err := query.Run(s.Table, f.Query)
	if err != nil {
		return skills.Outcome{}, err
	}
	if err := ctx.Err(); err != nil {
		return skills.Outcome{}, err
	}
	check := skills.Check{Name: "second_method", Passed: result.Audit(), Detail: "a second pass, row by row, gives the same " + f.String()}
	if !check.Passed {
		check.Detail = "a second pass, row by row, gives another result"
	}
	outcome := skills.Outcome{
		Value: result.Value, Answer: result.Text, Notices: slices.Concat(s.Notices, result.Notices),
		Evidence: skills.Evidence{Checks: []skills.Check{check}, Gaps: slices.Concat(s.Doubts, result.Doubts)},
	}
	for _, record := range result.Rows[:min(len(result.Rows), maxSources)] {
		outcome.Sources = append(outcome.Sources, s.cite(int(record)))
	}
	if len(result.Rows) > maxSources {
		outcome.Notices = append(outcome.Notices, fmt.Sprintf("the sources are the first %d of %d rows", maxSources, len(result.Rows)))
	}
	return outcome, nil
}

func (s source) cite(record int) skills.Source {
	quote, place := strings.Join(s.Cells(record), " | "), fmt.Sprintf("row %d", s.Lines[record])
	if runes := []rune(quote); len(runes) > maxQuote {
		quote = string(runes[:maxQuote]) + "…"
	}
	if s.Sheet != "" {
		place = "sheet " + s.Sheet + ", " + place
	}
	return skills.Source{Name: s.document, Quote: quote, Place: place}
}
