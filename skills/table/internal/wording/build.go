package wording

import (
	"slices"
	"strings"

	"tandem/internal/document/grid"
	"tandem/skills/table/internal/query"
)

const maxGuesses = 3

// tidy drops what adds nothing once the filters are out, and brings equal wordings to one form.
func (r *reader) tidy() {
	var kept []mention
	for i, m := range r.mentions {
		previous, following := r.at(i-1), r.at(i+1)
		counts := r.has(howMany, howMuch)
		switch {
		case m.is(total) && (counts && !following.is(howMany) && !r.has(highest, lowest, mean) || following.is(howMany)),
			m.is(howMany) && following.is(numberColumn) && r.find(mean, median, highest, lowest, total, gap) >= 0 && r.find(mean, median, highest, lowest, total, gap) < i && !previous.is(total),
			m.is(rowNoun) && m.columns == nil && anyAmong(m.before, "in on") && i > 0 && !previous.is(highest, lowest),
			m.is(textColumn) && slices.Contains(m.before, "all") && r.has(total) && !r.has(highest, lowest),
			m.is(unknown) && among(r.textAt(m.from), "# column") && len(m.before) == 0 && i > 0,
			m.is(numberColumn, dateColumn) && m.column() == previous.column() && m.part == previous.part &&
				(m.column().named(r.stems[m.from]) || currencies[r.stems[m.from]] != ""):
			continue
		case m.is(textColumn, dateColumn, rowNoun, numberColumn) && slices.Contains(m.before, "by") && m.column() != nil && !m.column().isMeasure() &&
			!anyAmong(m.before, "all the a") && !r.isPlural(m) && !r.has(highest, lowest):
			kept = append(kept, mention{entry: entry{kind: each}, stretch: stretch{m.from - 1, m.from}})
		}
		r.doubt("%s", m.doubt)
		kept = append(kept, m)
	}
	r.mentions = kept
}

// build returns the queries that the question may mean, by the first form that it has the words for.
func (r *reader) build() []query.Query {
	var queries []query.Query
	switch {
	case r.asksDifference():
		return r.difference()
	case r.has(share) && !r.has(highest, lowest) && len(r.filters) > 0:
		return r.share()
	case r.has(howMany) && !r.at(r.find(howMany)-1).is(highest, lowest, more, fewer, mean, median) && (r.find(howMany) < r.find(highest, lowest) || !r.has(highest, lowest)):
		queries = r.count()
	case r.has(highest, lowest) || r.has(more, fewer) && r.alternatives() != nil:
		queries = r.superlative()
	case r.has(total, mean, median, howMuch):
		queries = r.aggregate()
	case r.has(first, last, next, previous) || r.anchor() != nil:
		queries = r.byOrder()
	default:
		queries = r.lookup()
	}
	r.inspectFilters(queries)
	for i := range queries {
		queries[i].Where = slices.Concat(r.where(), queries[i].Where)
	}
	return queries
}

// where leaves out a weak filter that no row would pass.
func (r *reader) where() (filters []query.Filter) {
	for _, weak := range []bool{false, true} {
		for _, f := range r.filters {
			if f.weak != weak {
				continue
			}
			with := append(slices.Clip(filters), f.query())
			if f.weak && len(r.reading.Doubts) > 0 && r.rowsOf(with) == 0 && f.column.Kind != grid.Dates {
				r.doubt("no row fits %q, so that condition was dropped", r.quote(f.stretch))
				continue
			}
			filters = with
		}
	}
	return filters
}

func (r *reader) rowsOf(filters []query.Filter) int { return len(r.rowsIn(filters)) }

func (r *reader) rowsIn(filters []query.Filter) []int32 {
	result, _ := query.Run(r.table, query.Query{Op: query.Count, Where: filters}) // a filter that fails has no rows
	return result.Rows
}

// inspectFilters doubts conditions that may be meant of a whole group of rows, and not of each row:
// "customers who bought A and B", "regions with sales over 100", "clients with no late orders".
func (r *reader) inspectFilters(queries []query.Query) {
	if len(queries) == 0 {
		return
	}
	q := queries[0]
	grouped := slices.Contains([]query.Op{query.Distinct, query.List, query.Lookup}, q.Op) && !r.columnNamed(q.Column).unique && q.Column != ""
	for i, f := range r.filters {
		ofFigures := f.column.isMeasure()
		switch {
		case grouped && q.Op != query.Lookup && f.column.Name != q.Column && (f.negative() || ofFigures || f.test == query.Empty),
			q.Op == query.Lookup && ofFigures && grouped,
			f.joiner == and && !f.negative() && q.Op != query.Sum && q.Op != query.Count && q.Group != f.column.Name,
			slices.ContainsFunc(r.filters[:i], func(g filter) bool {
				return g.column == f.column && (g.test == f.test || g.test == query.Is && f.test != query.IsNot)
			}):
			r.doubt("the condition on %s was applied to each row, and may be meant otherwise", f.column.Name)
		case (f.test == query.Below || f.test == query.Above) && q.Op != query.First && q.Op != query.Last:
			r.doubt("the rows were taken in the order of the file")
		}
	}
}

// guess returns the likeliest of some columns, for a question that names none of them.
func (r *reader) guess(columns []*column, favoured string) []*column {
	if len(columns) > 1 {
		if others := slices.DeleteFunc(slices.Clone(columns), r.isFixed); len(others) > 0 {
			columns = others
		}
	}
	columns = r.byLikelihood(columns, favoured)
	if len(columns) > 0 {
		r.reading.Guessed = true
		r.doubt("the question does not name the column that it asks about")
	}
	return columns[:min(len(columns), maxGuesses)]
}

// isFixed reports whether a filter already says what a column holds.
func (r *reader) isFixed(c *column) bool {
	return slices.ContainsFunc(r.filters, func(f filter) bool { return f.column == c && f.test == query.Is && len(f.values) == 1 })
}

// figures returns the column of numbers that is named from a place on, or else guesses.
func (r *reader) figures(from int) []*column {
	if i := r.findFrom(from, numberColumn); i >= 0 {
		return r.meanings(r.at(i))
	}
	if i := r.find(numberColumn); i >= 0 {
		return r.meanings(r.at(i))
	}
	return r.guess(r.columnsThat((*column).isMeasure), "total amount revenue")
}

func (r *reader) meanings(m mention) []*column {
	r.reading.Guessed = r.reading.Guessed || len(m.columns) > 1
	return m.columns[:min(len(m.columns), maxGuesses)]
}

// subjects returns the columns that the question may ask for, given the place of any noun that names it.
func (r *reader) subjects(at int) (columns []*column, period string) {
	switch m := r.at(at); {
	case m.column() == nil, r.isFixed(m.column()) && (r.has(who, when) || len(r.reading.Doubts) > 0):
	case r.answersTo(m):
		return r.meanings(m), m.part
	case !m.is(rowNoun, dateColumn):
		r.doubt("the query does not account for %q", r.quote(m.stretch))
	}
	labels := r.labels()
	spoken := func(c *column) bool {
		return r.isFixed(c) || !r.has(when) && slices.ContainsFunc(r.mentions, func(m mention) bool { return m.column() == c && r.at(at).column() != c })
	}
	if free := slices.DeleteFunc(slices.Clone(labels), spoken); len(free) > 0 {
		labels = free
	}
	only := func(is func(*column) bool) []*column {
		return slices.DeleteFunc(slices.Clone(labels), func(c *column) bool { return !is(c) })
	}
	var fitting []*column
	switch {
	case r.has(when):
		fitting = only((*column).isTime)
		if len(fitting) == 1 && allAmong(fitting[0].stems, "date order invoice transaction") {
			return fitting, ""
		}
	case r.has(where):
		fitting = only(func(c *column) bool { return c.named(placeWords) })
	case r.has(who) || r.at(at).is(rowNoun):
		fitting = only(func(c *column) bool { return c.Kind == grid.Texts && c.named(personWords) && !c.isID() })
		if len(fitting) > 0 && r.isThePerson(fitting) {
			return fitting[:1], ""
		}
		if keys := only(func(c *column) bool { return c.key }); !r.has(who) && len(keys) > 0 && keys[0].isID() && len(keys[0].stems) == 1 {
			return keys[:1], ""
		}
	}
	if f := r.alternatives(); f != nil && !r.has(when, where) {
		if f.column.Kind != grid.Dates {
			return []*column{f.column}, ""
		}
		r.doubt("the periods were compared as whole days, months or years")
		return []*column{f.column}, map[int]string{len("2006"): "year", len("2006-01"): "month"}[len(f.values[0])]
	}
	if i := slices.IndexFunc(r.filters, filter.negative); i >= 0 && fitting == nil {
		fitting = []*column{r.filters[i].column} // "any other firm besides A"
	}
	if len(fitting) > 0 {
		return r.guess(fitting, ""), ""
	}
	if r.has(who) || !r.has(unknown) {
		return r.guess(labels[:1], ""), ""
	}
	labels[0].likeness += 0.1
	if texts := only(func(c *column) bool { return c.Kind == grid.Texts }); len(texts) > 0 && r.has(highest, lowest) {
		labels = texts
	}
	return r.guess(labels, ""), ""
}

// answersTo reports whether a column can be the answer: in "when was the first order", the order is not.
func (r *reader) answersTo(m mention) bool {
	switch c := m.column(); {
	case r.has(when):
		return c.isTime() || c.named("date time")
	case r.has(where):
		return c.named(placeWords)
	case r.has(who):
		return c.Kind == grid.Texts && !c.isID() && (c.named(personWords) || anyAmong(m.before, "is was") || r.at(r.find(who)+1).is(first, last, next, previous))
	}
	return true
}

// isThePerson reports whether "who" can only mean the first of the columns that hold people.
func (r *reader) isThePerson(people []*column) bool {
	c := people[0]
	if allAmong(c.stems, "name full employee") {
		return c.key && !r.speaksOf("customer client") && (!r.has(who) || r.speaksOf("employee staff people salary age email department"))
	}
	trades := slices.ContainsFunc(r.words, func(w word) bool {
		return among(w.text, "sold sell sells bought buy ordered made issued billed invoiced")
	})
	return len(people) == 1 && r.has(who) && !trades && allAmong(c.stems, personWords+" sale")
}

// asked returns the place of the first mention of a column or a row in a range, or -1.
func (r *reader) asked(from, to int) int {
	if i := r.findFrom(from, textColumn, dateColumn, numberColumn, rowNoun); i < to {
		return i
	}
	return -1
}

// alternatives returns the filter of "A or B", if the question has one.
func (r *reader) alternatives() *filter {
	if i := slices.IndexFunc(r.filters, func(f filter) bool {
		return f.joiner == or && !f.negative() && !(r.has(highest, lowest) && r.followsPreposition(f.from))
	}); i >= 0 {
		return &r.filters[i]
	}
	return nil
}

func (r *reader) followsPreposition(at int) bool {
	for at--; at > 0 && (r.textAt(at) == "the" || r.namesColumn(at) && !strings.Contains(r.quote(stretch{at, at + 2}), ",")); {
		at--
	}
	return among(r.textAt(at), "in for from by at with to across among of is")
}

// anchor returns the filter of "after A" or "before A", if the question has one.
func (r *reader) anchor() *filter {
	if i := slices.IndexFunc(r.filters, func(f filter) bool { return f.test == query.Below || f.test == query.Above }); i >= 0 {
		return &r.filters[i]
	}
	return nil
}
