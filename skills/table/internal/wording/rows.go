package wording

import (
	"slices"
	"strings"

	"tandem/internal/document/grid"
	"tandem/skills/table/internal/query"
)

// superlative reads "the highest price", "which region has the most orders", "the cheapest product"
// and "who earns more, Ann or Bo".
func (r *reader) superlative() []query.Query {
	at := r.find(highest, lowest)
	if at < 0 {
		at = r.find(more, fewer)
	}
	word, up := r.at(at), r.at(at).is(highest, more)
	subject, measure := r.asked(0, at), r.findFrom(at, numberColumn, dateColumn, textColumn, rowNoun)
	if r.at(at+1).is(often) || r.at(at+1).is(howMany) && !r.at(at+2).is(numberColumn, textColumn, rowNoun) {
		r.requireShape("W?[HL]q[TD]|(W[TD]|w)[HL]q")
		if subject < 0 {
			subject = measure
		}
		return r.ranked(subject, up, append([]query.Query{{Measure: query.Count}}, r.quantities("row")...)...)
	}
	implied := word.implies != "" && r.at(at+1).stretch == word.stretch && measure+1 == len(r.mentions) // "what is cheapest"
	asksWhich := r.has(who, when, where) || implied && !r.has(howMuch) || r.alternatives() != nil || r.at(at-1).is(unknown) && r.has(which) || anyAmong(word.before, "has had have")
	switch following := r.at(measure + 1); {
	case r.at(at-1).is(numberColumn) && r.at(at-1).column().isMeasure() && measure < 0:
		subject, measure = r.asked(0, at-1), at-1 // "who earns the most"
		r.requireShape("(w|WR)N[HLGF]|WN[GF]")
	case r.has(when) && subject < 0 && r.at(measure).is(dateColumn):
		subject = measure // "when was the latest order"
		r.requireShape("t[HL]DR?")
	case subject >= 0 || asksWhich && !(r.at(measure).is(numberColumn, dateColumn) && following.is(rowNoun, textColumn)):
		r.requireShape("(W?[TDNR]R?|[wtW])[HLGF]([sm]?N|D|C?R|Cu?T|u?T)R?")
	case r.at(measure).is(numberColumn, dateColumn) && following.is(rowNoun, textColumn) && (len(following.before) == 0 || asksWhich):
		subject = measure + 1 // "the cheapest product"
		r.requireShape("[Ww]?[HL][ND][RT]")
	case r.at(measure).is(rowNoun, textColumn):
		subject, measure = measure, r.findFrom(measure+1, numberColumn) // "the top customer by revenue"
		r.requireShape("W?[HL][RT][sm]?N")
		if measure < 0 {
			return r.rankedByGuess(subject, up)
		}
	default:
		r.requireShape("W?[HL][ND]R?" + perGroup)
		return r.extreme(at, up)
	}
	m := r.at(measure)
	switch {
	case m.is(numberColumn, dateColumn):
		return r.rankedByFigure(subject, m, word)
	case m.is(rowNoun, textColumn) && (among(r.textAt(word.from), "most fewest least more fewer") || r.has(howMany)):
		rows := query.Query{Measure: query.Count}
		if m.is(textColumn) {
			values := query.Query{Measure: query.Distinct, By: m.column().Name}
			if r.has(distinct) || m.column().isID() {
				return r.ranked(subject, up, values)
			}
			if m.column().named("product item") {
				return r.ranked(subject, up, append(r.quantities(""), values, rows)...)
			}
			return r.ranked(subject, up, values, rows)
		}
		return r.ranked(subject, up, append([]query.Query{rows}, r.quantities(r.stems[m.to-1])...)...)
	}
	return r.rankedByGuess(subject, up)
}

func (r *reader) quantities(thing string) (measures []query.Query) {
	for _, c := range r.tallyColumns(thing) {
		measures = append(measures, query.Query{Measure: query.Sum, By: c.Name})
	}
	return measures
}

// ranked returns a query for each way to measure and each column that may be asked for.
func (r *reader) ranked(subject int, up bool, measures ...query.Query) (queries []query.Query) {
	columns, period := r.subjects(subject)
	if c := columns[0]; !c.key && c.named(personWords) && r.hasCounterpart(c) && measures[0].Measure != query.Count {
		r.doubt("the figures of the rows that name a %s were taken for that %[1]s's own", c.Name)
	}
	if period == "month" && slices.ContainsFunc(columns[0].Values[1:], func(v string) bool { return yearIn(v) != yearIn(columns[0].Values[1]) }) &&
		!slices.ContainsFunc(r.filters, func(f filter) bool { return f.column == columns[0] && f.test == query.Is && len(f.values) == 1 }) {
		r.doubt("the months of different years were kept apart")
	}
	for _, c := range columns {
		for _, q := range measures {
			if q.Op, q.Column, q.Period = query.Least, c.Name, period; up {
				q.Op = query.Most
			}
			queries = append(queries, q)
		}
	}
	return queries
}

func yearIn(cell string) int {
	d, ok := grid.ParseDate(cell, true)
	if !ok {
		d, _ = grid.ParseDate(cell, false)
	}
	return d.Year
}

// rankedByFigure keeps both the row with the most and the group with the most, unless the question chooses.
func (r *reader) rankedByFigure(subject int, figure, word mention) (queries []query.Query) {
	for _, c := range r.meanings(figure) {
		up := word.is(highest, more)
		if c.named(rankWords) && word.implies == "" {
			up = !up
			r.doubt("a low %s was taken to rank high", c.Name)
		}
		r.inspectTotal(c)
		row, sum := query.Query{By: c.Name}, query.Query{By: c.Name, Measure: query.Sum}
		ofRow := r.at(subject).is(rowNoun) || r.at(subject+1).is(rowNoun) && subject >= 0 && r.at(subject+1).from < word.from || word.implies != "" || c.Kind != grid.Numbers
		measures := []query.Query{row, sum}
		switch {
		case r.has(mean):
			measures = []query.Query{{By: c.Name, Measure: query.Mean}}
		case r.has(total):
			measures = []query.Query{sum}
		case ofRow && (word.implies == "" || c.Kind != grid.Numbers || !r.at(subject).is(textColumn)), !c.isMeasure():
			measures = []query.Query{row}
		case word.implies != "" || c.named("price rate rating age percent score"):
			measures = []query.Query{row, {By: c.Name, Measure: query.Mean}}
		case among(r.textAt(word.from), "most fewest least more fewer less top") || c.named("revenue sale profit total"):
			measures = []query.Query{sum, row}
		}
		if (r.has(mean) || r.has(total)) && r.at(subject).column() != nil && r.at(subject).column().isMeasure() {
			r.doubt("the rows were grouped by %s", r.at(subject).column().Name)
		}
		queries = append(queries, r.ranked(subject, up, measures...)...)
	}
	return queries
}

// rankedByGuess answers a question that does not say what is most: it counts a subject that repeats.
func (r *reader) rankedByGuess(subject int, up bool) (queries []query.Query) {
	r.doubt("the question does not name what to rank by")
	word := r.at(r.find(highest, lowest, more, fewer))
	columns, _ := r.subjects(subject)
	counts := among(r.textAt(word.from), "most least fewest more fewer") && !columns[0].unique
	if counts {
		queries = r.ranked(subject, up, query.Query{Measure: query.Count})
	}
	for _, c := range r.guess(r.columnsThat(func(c *column) bool { return c.isMeasure() && c != columns[0] }), "total amount revenue") {
		queries = append(queries, r.ranked(subject, up, query.Query{By: c.Name})[0])
	}
	if word.vague || queries == nil {
		top := query.Query{Op: map[bool]query.Op{true: query.First, false: query.Last}[up], Column: columns[0].Name}
		if len(r.columnsThat(func(c *column) bool { return c.Kind == grid.Numbers && c.named(rankWords) })) > 0 {
			return append([]query.Query{top}, queries...)
		}
		queries = append(queries, top)
	}
	return queries
}

func (r *reader) extreme(at int, up bool) (queries []query.Query) {
	var columns []*column
	if m := r.at(r.findFrom(at, numberColumn, dateColumn)); m.is(dateColumn) {
		if columns = r.meanings(m); m.part != "" {
			r.doubt("the whole date is given")
		}
	} else if columns = r.figures(at); len(columns) == 0 || m.column() == nil && r.at(at).vague {
		return r.rankedByGuess(-1, up)
	}
	for _, c := range columns {
		ranks := c.named(rankWords)
		if ranks {
			r.doubt("a low %s was taken to rank high", c.Name)
		}
		queries = append(queries, query.Query{Op: map[bool]query.Op{true: query.Max, false: query.Min}[up != ranks], Column: c.Name})
	}
	return r.grouped(queries)
}

// byOrder reads "the first order", "who is last" and "what comes after A". The order may be that of
// the file or that of a date, so both are kept.
func (r *reader) byOrder() (queries []query.Query) {
	anchor := r.anchor()
	r.requireShape("W?([TDNR]?[flnp]R?|[flnp]?[TDNR]R?)|[wt][flnp]?R?|W|wD[fl]|WRD[fl]")
	subject, op := r.asked(0, len(r.mentions)), query.First
	if r.has(last) && (anchor == nil || anchor.test == query.Above) || r.has(previous) || anchor != nil && anchor.test == query.Above && !r.has(first) {
		op = query.Last
	}
	switch {
	case anchor == nil && r.has(next, previous), anchor != nil && r.has(first, last), r.has(next) && op == query.Last:
		r.doubt("it is not clear from which row to start")
	case anchor != nil && subject >= 0 && r.isPlural(r.at(subject)):
		r.doubt("only the nearest row was taken")
	case subject >= 0 && r.isPlural(r.at(subject)) && !r.at(subject).is(numberColumn), r.textAt(r.at(r.find(first, last)).to) == "name":
		r.doubt("only one row was taken")
	}
	var columns []*column
	var period string
	if anchor != nil && subject < 0 && !r.has(when, where) {
		columns = []*column{anchor.column}
	} else {
		columns, period = r.subjects(subject)
	}
	orders := r.columnsThat(func(c *column) bool {
		return c.isTime() || c.Kind == grid.Numbers && among(c.head(), "rank place position")
	})
	if at := r.find(dateColumn); at >= 0 && r.at(at+1).is(first, last) && anchor == nil && r.at(at).column() != columns[0] { // "who was hired first"
		return r.ranked(subject, op == query.Last, query.Query{By: r.at(at).column().Name})
	}
	listed := slices.ContainsFunc(r.words, func(w word) bool { return among(w.text, "listed list row table chart") })
	for _, c := range columns {
		inFile := query.Query{Op: op, Column: c.Name, Period: period}
		var ranked []query.Query
		for _, by := range orders {
			switch {
			case listed:
			case anchor == nil:
				ranked = append(ranked, query.Query{Op: map[query.Op]query.Op{query.First: query.Least, query.Last: query.Most}[op], Column: c.Name, By: by.Name, Period: period})
			case !by.ascends():
				r.doubt("the rows were taken in the order of the file, which is not that of %s", by.Name)
			}
		}
		if len(ranked) > 0 && orders[0].isTime() && len(orders[0].Doubts) == 0 && !orders[0].ascends() {
			queries = slices.Concat(queries, ranked, []query.Query{inFile})
		} else {
			queries = slices.Concat(queries, []query.Query{inFile}, ranked)
		}
	}
	if anchor != nil && (anchor.column.named("month day weekday quarter") || len(r.filters) > 1) {
		r.doubt("only the nearest row was taken")
	}
	return queries
}

func (c *column) ascends() bool {
	for record := 1; record < len(c.Codes); record++ {
		a, okA := c.Number(record - 1)
		if b, okB := c.Number(record); okA && okB && a.Compare(b) > 0 {
			return false
		}
	}
	return true
}

func (r *reader) isPlural(m mention) bool {
	w := r.words[m.to-1].text
	return strings.HasSuffix(w, "s") && stem(w) != w && (m.column() == nil || !strings.Contains(plain(m.column().Name), w))
}

// lookup reads "the email of Ann", "which orders are late" and "list the regions".
func (r *reader) lookup() (queries []query.Query) {
	if r.comparesWithRow() {
		r.mentions = r.mentions[:r.find(more, fewer)]
	}
	subject := r.asked(0, len(r.mentions))
	m := r.at(subject)
	listing := subject >= 0 && r.isPlural(m) && !m.is(numberColumn) || r.has(distinct)
	if subject < 0 && len(r.filters) == 0 || len(r.filters) == 0 && !r.has(which, who, when, where, each) {
		return nil
	}
	r.requireShape("W?u?[TDNR]R?|[wt]R?|w[TR]|tD")
	if r.has(each) && m.is(numberColumn) {
		r.doubt("%s was added up", m.column().Name)
		return r.grouped([]query.Query{{Op: query.Sum, Column: m.column().Name}})
	}
	columns, period := r.subjects(subject)
	for _, c := range columns {
		if r.isFixed(c) {
			r.doubt("the question itself says what %s is", c.Name)
		}
		// "The managers in Sales" may be those who work there, or those whom it reports to.
		if !c.key && c.named(personWords) && len(r.filters) > 0 && r.hasCounterpart(c) && !c.named(partyWords) &&
			!slices.ContainsFunc(r.filters, func(f filter) bool { return f.column.key }) {
			r.doubt("the conditions were held against the rows that name a %s, and not that %[1]s's own", c.Name)
		}
		switch {
		case listing:
			queries = append(queries, query.Query{Op: query.List, Column: c.Name, Period: period})
		case c.isMeasure() && (len(r.filters) > 0 || c.named("total")):
			queries = append(queries, r.amountOf(c)...)
		default:
			queries = append(queries, query.Query{Op: query.Lookup, Column: c.Name, Period: period})
		}
	}
	return queries
}
