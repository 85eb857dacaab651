package wording

import (
	"slices"
	"strings"

	"tandem/internal/document/grid"
	"tandem/skills/table/internal/query"
)

// This file doubts queries that say what the words say, but that the table makes misleading.

const (
	ratioWords = "rate ratio percent density temperature speed average mean median per cumulative running ytd growth expectancy humidity pace"
	gaugeWords = "reading odometer high low open close" // as the last word of a name
	levelWords = "balance stock inventory headcount population subscriber"
)

func (r *reader) inspectQueries() {
	if strings.ContainsAny(strings.TrimRight(r.text, "?!.; \t\r\n"), "?;") {
		r.doubt("the task was read as one question; ask one at a time")
	}
	for _, q := range r.reading.Queries {
		figure, op := q.Column, q.Op
		if q.Op == query.Most || q.Op == query.Least {
			figure = q.By
		}
		if q.Measure != "" {
			op = q.Measure
		}
		// A ranking tries the sum as one reading of several, unless the question asks for it.
		if op == query.Sum && (r.has(total) || q.By == "") && r.rowsOf(q.Where) > 1 {
			r.inspectSum(r.columnNamed(figure), q)
		}
		var c *column
		if figure != "" && op != query.Count && op != query.Distinct {
			c = r.columnNamed(figure)
			r.inspectScale(c, op)
		}
		// A ranking tries the mean in the same way.
		if (op == query.Mean || op == query.Median) && r.has(mean, median) && c != nil && r.rowsOf(q.Where) > 1 {
			r.inspectMean(c)
		}
		r.inspectRows(q, op, c)
		r.inspectValues(q)
		r.inspectLeavers(q)
		r.inspectOwner(q)
		if q.Group != "" {
			r.inspectSeasons(r.columnNamed(q.Group))
		} else if q.Measure != "" && (q.Op == query.Most || q.Op == query.Least) {
			r.inspectSeasons(r.columnNamed(q.Column))
		}
		if figure != "" && slices.Contains([]query.Op{query.Most, query.Least, query.Min, query.Max}, q.Op) {
			r.inspectSign(r.columnNamed(figure))
		}
	}
	for _, f := range r.filters {
		if slices.Contains([]query.Test{query.Over, query.Under, query.AtLeast, query.AtMost}, f.test) {
			r.inspectSign(f.column)
		}
	}
	if len(r.reading.Queries) > 0 {
		r.inspectRepeats(r.reading.Queries[0])
	}
}

// inspectSum doubts the total of figures that do not add up: rates, labels, and levels at several times.
func (r *reader) inspectSum(c *column, q query.Query) {
	if c.Kind == grid.Numbers && (c.isYear() || c.isLabel() || c.Unit == "%" || anyAmong(c.allStems, ratioWords) || c.named(rankWords) ||
		among(c.head(), gaugeWords) || r.divisorOf(c) != nil) {
		r.doubt("%s was added up, though such figures have no total", c.Name)
	}
	if !c.named(levelWords) {
		return
	}
	for _, t := range r.columns {
		apart := r.isFixed(t) && t.Kind != grid.Dates || t.Name == q.Group && q.Period == ""
		if (t.isTime() || among(t.head(), "month quarter week period")) && len(t.Values) > 2 && !apart {
			r.doubt("%s was added up over %s, though each row may give its level at that time", c.Name, t.Name)
		}
	}
}

// inspectOwner doubts a query that takes a row's age, size or date for that of something the row only
// names: the oldest department need not be that of the oldest employee.
func (r *reader) inspectOwner(q query.Query) {
	owns := func(c *column) bool { return c.key || c.Kind != grid.Texts || c.named("name product item") }
	switch word := r.at(r.find(highest, lowest, more, fewer)); q.Op {
	case query.Most, query.Least:
		c := r.columnNamed(q.Column)
		ofRow := anyAmong(word.before, "has had have with") || slices.ContainsFunc(r.mentions, func(m mention) bool { return m.is(rowNoun) && m.column() != c })
		if word.implies != "" && word.implies != priceNames && !ofRow && (!owns(c) || !c.key && word.implies == dateNames && c.Kind == grid.Texts) {
			r.doubt("%q was judged by the rows of each %s, which may have a figure of its own", r.quote(word.stretch), c.Name)
		}
		// In a list of people, "which city has the highest age" may ask about the city.
		ofOthers := !c.unique || slices.ContainsFunc(r.columns, func(key *column) bool { return key.key && key.named("name employee person") })
		if q.By != "" && word.implies == "" && !owns(c) && !c.named(personWords) && ofOthers && !r.has(rowNoun, mean, median, total) {
			if by := r.columnNamed(q.By); by.named("age height weight density expectancy per built born founded") {
				r.doubt("the %s of a row was taken for that of its %s", by.Name, c.Name)
			}
		}
	case query.Lookup:
		c := r.columnNamed(q.Column)
		personal := c.named("age height weight") || c.Kind == grid.Dates && !c.datesTheRow()
		if personal && len(r.filters) > 0 && !r.has(rowNoun) && !slices.ContainsFunc(r.filters, func(f filter) bool { return owns(f.column) }) {
			r.doubt("the %s of a row was taken for that of its %s", c.Name, r.filters[0].column.Name)
		}
	}
}

// inspectSeasons doubts groups by a month or quarter that the table has for several years.
func (r *reader) inspectSeasons(c *column) {
	years := r.columnsThat((*column).isYear)
	if among(c.head(), "month quarter week") && len(years) > 0 && len(years[0].Values) > 2 && !r.isFixed(years[0]) {
		r.doubt("each %s was taken together with that of the other years", c.Name)
	}
}

// inspectSign doubts an order among sums of money that are mostly negative, as spending on a bank statement is.
func (r *reader) inspectSign(c *column) {
	if c.Kind != grid.Numbers || !c.named(moneyWords+" debit expense payment") || c.named("profit") {
		return
	}
	lean := 0
	for code := range c.Values {
		if n, ok := c.NumberOf(int32(code)); ok {
			lean += n.Compare(grid.Number{})
		}
	}
	if lean < 0 {
		r.doubt("%s is mostly negative, and was compared with its sign, not by size", c.Name)
	}
}

// inspectRepeats doubts a figure that counts twice a row that is there twice, number and all.
func (r *reader) inspectRepeats(q query.Query) {
	id := r.columns[0]
	adds := func(op query.Op) bool {
		return slices.Contains([]query.Op{query.Count, query.Sum, query.Mean, query.Median}, op)
	}
	if !id.isID() || id.unique || !adds(q.Op) && !adds(q.Measure) {
		return
	}
	previous := make([]int, len(id.Values)) // the last row with each number, counted from 1
	for row, code := range id.Codes {
		if twin := previous[code] - 1; twin >= 0 && code != 0 &&
			!slices.ContainsFunc(r.columns, func(c *column) bool { return c.Codes[twin] != c.Codes[row] }) {
			r.doubt("the row for %s %.40s is there twice, and both were counted", id.Name, id.Values[code])
			return
		}
		previous[code] = row + 1
	}
}
