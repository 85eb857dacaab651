// Package wording reads an English question about a table as a query.
//
// It links the words to the table's columns and cells, gathers the filters, and builds the query
// from what is left. It guesses where it must, and every guess or unread word is one of the Doubts.
package wording

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"tandem/internal/document/grid"
	"tandem/internal/lazy"
	"tandem/skills/table/internal/query"
)

// MaxQuestion is the length in bytes past which a task is not taken for a query.
const MaxQuestion = 600

// A Question is a task, and the table to read it against.
type Question struct {
	Text   string
	Table  *grid.Table
	Name   string // of the file or the sheet, which often says what a row is
	Now    time.Time
	Locale string

	// Likeness is how like the question each column's name is. It ranks guesses, and may be nil.
	Likeness []float64
}

// A Reading is what a question asks of a table.
type Reading struct {
	// Queries are the ways to read it, likeliest first. There are none if it is no query.
	// Without Doubts, the question means one of them.
	Queries []query.Query

	Doubts, Notices []string

	Guessed    bool // a column was picked that the question does not name
	Unread     int  // how many words were not understood
	NamesTable bool
}

type reader struct {
	text   string
	now    time.Time
	locale string
	words  []word
	stems  []string // of the words

	table   *grid.Table
	title   []string
	columns []*column

	mentions []mention // those that are not yet part of a filter
	filters  []filter
	reading  Reading
}

var otherRequest = lazy.Regexp(`(?i)^\W*(please |(can|could|would) you (please )?)*(summari[sz]e|describe|explain|why|how (do|does|can|should|to|is|are)|` +
	`translate|write|draft|plot|draw|convert|rewrite|reformat|format|clean|fix|sort|analy[sz]e|review|check|suggest|predict|forecast|delete|remove|send|create)\b|` +
	`\b(summary|overview|insights?|trends?|anomal(y|ies)|recommend\w*)\b|\babout\W*$`)

var yesOrNo = lazy.Regexp(`(?i)^\W*(is|are|was|were|do|does|did|has|have)\b`)

// CouldBeQuery rules out, without a look at the table, a task that asks for words or for a yes or no.
func CouldBeQuery(text string) bool {
	return len(text) <= MaxQuestion && !otherRequest().MatchString(text) && (!yesOrNo().MatchString(text) || strings.Contains(text, " or "))
}

// Read reads a question of at most MaxQuestion bytes.
func Read(q Question) Reading {
	r := &reader{text: q.Text, now: q.Now, locale: q.Locale, table: q.Table, title: titleStems(q.Name), words: appendWords(nil, q.Text)}
	for _, w := range r.words {
		r.stems = append(r.stems, stem(w.text))
	}
	for i, c := range q.Table.Columns {
		r.columns = append(r.columns, newColumn(c))
		if q.Likeness != nil {
			r.columns[i].likeness = q.Likeness[i]
		}
	}
	markKeys(r.columns)
	r.link()
	r.gatherFilters()
	r.tidy()
	r.reading.Queries = r.build()
	r.inspectQueries()
	r.accountForUnknown()
	return r.reading
}

func (r *reader) doubt(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); text != "" && !slices.Contains(r.reading.Doubts, text) {
		r.reading.Doubts = append(r.reading.Doubts, text)
	}
}

func (r *reader) notice(text string) {
	if !slices.Contains(r.reading.Notices, text) {
		r.reading.Notices = append(r.reading.Notices, text)
	}
}

// accountForUnknown doubts every word that is neither understood nor in the name of a column in use.
func (r *reader) accountForUnknown() {
	if len(r.reading.Queries) == 0 {
		r.reading.Unread = len(r.words)
		return
	}
	var unread []string
	for _, m := range r.mentions {
		if m.is(unknown, number, period) && !slices.ContainsFunc(r.reading.Queries[0].Columns(), func(name string) bool {
			return m.to == m.from+1 && slices.Contains(r.columnNamed(name).stems, r.stems[m.from])
		}) {
			unread = append(unread, r.quote(m.stretch))
		}
	}
	if r.reading.Unread = len(unread); len(unread) > 0 {
		r.reading.Doubts = slices.Insert(r.reading.Doubts, 0, fmt.Sprintf("the query does not account for %q", strings.Join(unread, ", ")))
	}
}

// at returns a mention, or one of no kind past either end.
func (r *reader) at(i int) mention {
	if i < 0 || i >= len(r.mentions) {
		return mention{}
	}
	return r.mentions[i]
}

// find returns the place of the first mention of one of the kinds, or -1.
func (r *reader) find(kinds ...kind) int { return r.findFrom(0, kinds...) }

func (r *reader) findFrom(from int, kinds ...kind) int {
	for i := max(from, 0); i < len(r.mentions); i++ {
		if r.mentions[i].is(kinds...) {
			return i
		}
	}
	return -1
}

func (r *reader) has(kinds ...kind) bool { return r.find(kinds...) >= 0 }

// requireShape doubts a question unless the mentions that are left stand in a known order. The
// order matters: "the average total" is not "the total average".
func (r *reader) requireShape(pattern string) {
	var shape []byte
	for _, m := range r.mentions {
		if !m.is(unknown) {
			shape = append(shape, byte(m.kind))
		}
	}
	if !regexp.MustCompile("^(" + pattern + ")$").Match(shape) {
		r.doubt("the question is not of a form that code can read in full")
	}
}
