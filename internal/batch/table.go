package batch

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"tandem/harness"
)

// headerSearch is how many lines of titles and notes may stand above a table's header.
const headerSearch = 50

// A table reads rows from CSV.
type table struct {
	scanner cellScanner
	recipe  recipe
	notes   *notes
	header  []string
	index   map[string]int // of each column that the recipe names
	id      int            // the id column, or -1
}

func newTable(l *lines, r recipe, n *notes) (*table, error) {
	t := &table{recipe: r, notes: n, index: map[string]int{}}
	if err := t.findHeader(l); err != nil {
		return nil, err
	}
	for _, name := range r.columns() {
		found := findColumn(t.header, name)
		if len(found) > 1 {
			return nil, refuse("the header has %d columns named %q: rename all but one", len(found), name)
		}
		t.index[name] = found[0]
	}
	t.id = append(findColumn(t.header, "id"), -1)[0]
	return t, nil
}

// findHeader skips to the first line that names every column that the recipe needs.
func (t *table) findHeader(l *lines) error {
	separators := []string{",", ";", "\t", "|"}
	var widest []string
	var titles int
	for range headerSearch {
		next, err := l.nextNotBlank()
		if errors.Is(err, io.EOF) {
			return t.noHeader(widest, false)
		}
		if err != nil {
			return err
		}
		if declared, ok := declaredSeparator(next.text); ok {
			separators = []string{declared}
			continue
		}
		candidate := t.bestSplit(l, next, separators)
		if candidate.fits {
			if titles > 0 {
				t.notes.once("titles", "the header is on line %d; the lines above it are skipped", next.number)
			}
			return t.takeHeader(l, next, candidate.separator)
		}
		if len(candidate.cells) > len(widest) {
			widest = candidate.cells
		}
		titles++
	}
	return t.noHeader(widest, true)
}

func declaredSeparator(text string) (string, bool) {
	rest, ok := strings.CutPrefix(strings.ToLower(strings.TrimLeft(text, `"`)), "sep=")
	if !ok || rest == "" {
		return "", false
	}
	first, _ := utf8.DecodeRuneInString(rest)
	return string(first), true
}

type split struct {
	separator string
	cells     []string
	fits      bool
}

// bestSplit prefers a separator that yields the needed columns, and then the one that yields most.
func (t *table) bestSplit(l *lines, first line, separators []string) split {
	first = withOpenQuotes(l, first)
	var best split
	for _, separator := range separators {
		s := split{separator: separator, cells: splitLine(first, separator)}
		s.fits = len(t.missing(s.cells)) == 0
		if s.fits && !best.fits || s.fits == best.fits && len(s.cells) > len(best.cells) {
			best = s
		}
	}
	if len(best.cells) == 1 && len(separators) > 1 {
		best.separator = noSeparator
	}
	return best
}

// withOpenQuotes joins on the next few lines while a quote is open, without consuming them, since
// a heading in a spreadsheet may wrap.
func withOpenQuotes(l *lines, first line) line {
	joined := first
	var ahead []line
	for strings.Count(joined.text, `"`)%2 == 1 && len(ahead) < 10 {
		next, err := l.next()
		if err != nil {
			break
		}
		ahead = append(ahead, next)
		joined.text += " " + next.text
	}
	l.back(ahead...)
	if strings.Count(joined.text, `"`)%2 == 1 {
		return first
	}
	return joined
}

func (t *table) takeHeader(l *lines, first line, separator string) error {
	l.back(first)
	t.scanner = cellScanner{next: l.next, separator: separator}
	header, err := t.scanner.scan()
	if err != nil {
		return err
	}
	if t.header = header.cells; len(t.missing(t.header)) > 0 {
		return unclosedQuote(first.number)
	}
	return nil
}

func (t *table) missing(header []string) []string {
	return slices.DeleteFunc(t.recipe.columns(), func(name string) bool {
		return len(findColumn(header, name)) > 0
	})
}

func (t *table) noHeader(widest []string, gaveUp bool) error {
	if len(widest) == 0 {
		return errNoTasks
	}
	remedy := "correct --template or --document-column"
	if t.recipe.template == nil {
		remedy = `name the column of tasks "input", or build each task with --template "... {{column}}"`
	}
	if gaveUp {
		remedy += fmt.Sprintf("; a header is sought only in the first %d lines, so if yours is further down, remove those above it", headerSearch)
	}
	return headerError{refuse("the input has no column named %s; its header seems to be %s: %s",
		quoteAll(t.missing(widest)), quoteAll(widest), remedy), widest}
}

// A headerError is the Refusal of a table that lacks a column.
type headerError struct {
	error
	found []string
}

func (e headerError) Unwrap() error { return e.error }

func (t *table) columns() []string { return t.header }

func (t *table) next() (row, error) {
	for {
		r, err := t.scanner.scan()
		switch {
		case err != nil:
			return row{}, err
		case r.blank():
		case slices.Equal(r.cells, t.header):
			t.notes.once("header", "line %d repeats the header; such lines are skipped", r.line)
		default:
			return t.row(r), nil
		}
	}
}

func (t *table) row(r record) row {
	out := row{line: r.line, fault: r.fault, cells: make([]string, len(t.header))}
	extra := record{cells: r.cells[copy(out.cells, r.cells):]}
	if t.id >= 0 {
		out.task = harness.Task{ID: strings.TrimSpace(out.cells[t.id])}
	}
	if out.fault == "" && !extra.blank() {
		out.fault = fmt.Sprintf("it has %d cells and the header has %d, which leaves over %s; put a cell that holds %q in quotes",
			len(r.cells), len(t.header), quoteAll(extra.cells), t.scanner.separator)
	}
	if out.fault == "" {
		out.fault = t.recipe.apply(&out, func(name string) (string, bool) { return out.cells[t.index[name]], true })
	}
	return out
}

// findColumn returns where a name stands in a header: as spelled, or else with any case and spacing.
func findColumn(header []string, name string) []int {
	var exact, loose []int
	folded := fold(name)
	for i, heading := range header {
		if strings.TrimSpace(heading) == name {
			exact = append(exact, i)
		} else if folded != "" && fold(heading) == folded {
			loose = append(loose, i)
		}
	}
	if len(exact) > 0 {
		return exact
	}
	return loose
}

// fold reduces a heading to what a reader would call its name.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) || r == '_' || r == '-' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(name))
}

// quoteAll lists names for a message, which a wide table or a long cell must not flood.
func quoteAll(names []string) string {
	const most = 20
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		if utf8.RuneCountInString(name) > 60 {
			name = string([]rune(name)[:60]) + "…"
		}
		quoted = append(quoted, fmt.Sprintf("%q", name))
	}
	if len(names) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(quoted, ", ")
}
