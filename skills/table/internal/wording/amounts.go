package wording

import (
	"slices"

	"tandem/internal/document/grid"
	"tandem/skills/table/internal/query"
)

// perGroup is the shape of "by region" at the end of a question.
const perGroup = "(g[TDRN])?"

// grouped makes queries into breakdowns, if the question asks for one.
func (r *reader) grouped(queries []query.Query) []query.Query {
	at := r.find(each)
	m := r.at(at + 1)
	if at < 0 || len(queries) == 0 {
		return queries
	}
	per, averages := r.textAt(r.at(at).from) == "per", queries[0].Op == query.Mean || queries[0].Op == query.Median
	switch {
	case per && averages && m.is(rowNoun):
		return queries
	case m.column() == nil || m.column().isMeasure():
		r.doubt("it is not clear what %q divides by", r.quote(r.at(at).stretch))
		return queries
	case per && averages, m.part != "" && !m.column().datesTheRow():
		r.doubt("%q was read as one figure for each %s", r.quote(stretch{r.at(at).from, m.to}), m.column().Name)
	}
	for i := range queries {
		queries[i].Group, queries[i].Period = m.column().Name, m.part
	}
	return queries
}

// aggregate reads "the total amount", "average salary by team" and "how much is a desk".
func (r *reader) aggregate() (queries []query.Query) {
	op := query.Sum
	switch {
	case r.has(mean):
		op = query.Mean
	case r.has(median):
		op = query.Median
	case r.has(total) && !r.has(numberColumn) && r.has(rowNoun, textColumn) && !r.speaksOf(moneyWords):
		r.doubt("the total was taken to be the number of rows")
		return []query.Query{{Op: query.Count}}
	}
	// In a plain list of sales, "total sales" is the one column of amounts.
	if at, amounts := r.find(total)+1, r.columnsThat((*column).isAmount); at > 0 && r.at(at).is(rowNoun) && among(r.textAt(r.at(at).from), "sales expenses") &&
		len(amounts) == 1 && !r.has(numberColumn) && !r.speaksOf("status type tax vat discount refund") {
		r.mentions[at].kind, r.mentions[at].columns = numberColumn, amounts
	}
	r.requireShape("[WM]?([smd]R?N|RN[smd]|N[smd]|Ns?|[smd]NR)R?" + perGroup)
	for _, c := range r.figures(r.find(total, mean, median, howMuch)) {
		if op == query.Sum {
			queries = append(queries, r.amountOf(c)...)
		} else {
			queries = append(queries, query.Query{Op: op, Column: c.Name})
		}
	}
	return r.grouped(queries)
}

// amountOf returns the sum of a column, or its one cell where the question asks for no total.
func (r *reader) amountOf(c *column) []query.Query {
	sum, cell := query.Query{Op: query.Sum, Column: c.Name}, query.Query{Op: query.Lookup, Column: c.Name}
	rated := c.isRate()
	adds := r.has(each) || allAmong(c.stems, "revenue sale profit") || c.named("total") && !r.has(rowNoun) || r.has(howMany, howMuch) && !rated && c.named(quantityWords+" "+moneyWords) && !c.named("salary stock headcount")
	switch {
	case r.has(total):
		r.inspectTotal(c)
	case !r.has(each) && (c.Kind != grid.Numbers || r.rowsOf(r.where()) == 1):
		return []query.Query{cell}
	case !adds && (rated || !c.isMeasure()):
		return []query.Query{cell}
	case !adds:
		r.doubt("several rows fit, and their %s was added up", c.Name)
	}
	return []query.Query{sum}
}

// inspectTotal doubts the total of a figure that may be for one piece, where rows have several.
func (r *reader) inspectTotal(c *column) {
	each := c.isRate() || c.named("weight volume") || c.named("cost") && !r.speaksOf("price revenue sale")
	if r.has(total) && each && !c.named("total") && len(r.columnsThat((*column).isQuantity)) > 0 {
		r.doubt("%s was added up without regard to the quantities", c.Name)
	}
}

// count reads "how many orders", "number of different regions" and "how many units".
func (r *reader) count() []query.Query {
	r.requireShape("W?C(u?[TRDN]|R?)R?" + perGroup)
	at := r.find(howMany) + 1
	different := r.at(at).is(distinct)
	if different {
		at++
	}
	for r.at(at).is(unknown) && r.at(at+1).column() != nil && len(r.at(at+1).before) == 0 {
		at++
	}
	noun, rows := r.at(at), query.Query{Op: query.Count}
	c := noun.column()
	qualifies := r.at(at+1).is(rowNoun) && len(r.at(at+1).before) == 0 // "how many customer orders"
	if c != nil && (qualifies || !allAmong(noun.before, "of the all our") || noun.is(textColumn) && !different && r.hasCounterpart(c)) || c == nil && different {
		r.doubt("it is not clear what is to be counted")
	}
	if r.comparesWithRow() {
		return []query.Query{rows}
	}
	switch {
	case c == nil:
		return r.grouped(r.countRows(noun))
	case noun.is(rowNoun):
		if different || among(r.stems[noun.to-1], eventWords+" "+entityWords) {
			return r.grouped([]query.Query{rows})
		}
		return r.grouped(r.countRows(noun))
	case noun.part != "":
		r.doubt("rows were counted, and not each %s", noun.part)
		return []query.Query{rows}
	case noun.is(numberColumn) && !different && c.isMeasure():
		var queries []query.Query
		for _, c := range r.meanings(noun) {
			queries = append(queries, r.amountOf(c)...)
		}
		if !c.isQuantity() && (c.named(moneyWords+" payment charge fee expense refund deposit") || c.Unit != "" || !c.isPlural()) {
			r.doubt("%q may ask for the number of rows", r.quote(stretch{r.at(at - 1).from, noun.to}))
		}
		return r.grouped(queries)
	}
	values := query.Query{Op: query.Distinct, Column: c.Name}
	switch {
	case different, c.isID() && !r.isFixed(c), among(r.stems[noun.to-1], entityWords) && !r.isFixed(c) && !c.named("product"):
		return r.grouped([]query.Query{values})
	case c.named("product item") && len(r.filters) > 0:
		return r.grouped(append([]query.Query{values}, r.countRows(noun)...))
	case r.isFixed(c):
		r.doubt("rows were counted, though the question names %s", c.Name)
		return []query.Query{rows}
	case len(r.filters) == 0:
		if c.named("product") {
			return r.grouped([]query.Query{values})
		}
		return r.grouped([]query.Query{values, rows})
	}
	return r.grouped([]query.Query{rows, values})
}

// countRows counts things that no column of repeated values names.
func (r *reader) countRows(noun mention) []query.Query {
	queries := []query.Query{{Op: query.Count}}
	word := ""
	if noun.is(rowNoun, unknown) {
		word = r.stems[noun.to-1]
	}
	if among(word, "row record entry line") {
		return queries
	}
	// One row that is picked by its name is not counted: "how many desks does Oslo have".
	if len(r.filters) > 0 && r.filters[0].column == r.labels()[0] && r.rowsOf(r.where()) == 1 && !among(word, eventWords+" time") {
		var cells []query.Query
		for _, c := range r.guess(r.columnsThat(func(c *column) bool { return c.isMeasure() || c.named("score") }), "total "+quantityWords) {
			cells = append(cells, query.Query{Op: query.Lookup, Column: c.Name})
		}
		if cells != nil {
			return cells
		}
	}
	if first := r.columns[0]; noun.column() == nil && first.isID() && !first.unique && among(word, eventWords+" sale") {
		queries = append(queries, query.Query{Op: query.Distinct, Column: first.Name})
	}
	for _, c := range r.tallyColumns(word) {
		if sum := (query.Query{Op: query.Sum, Column: c.Name}); word == "" {
			queries = slices.Insert(queries, 0, sum)
		} else {
			queries = append(queries, sum)
		}
	}
	if !among(word, eventWords+" sale") && !slices.ContainsFunc(r.columns, func(c *column) bool { return c.key }) {
		r.doubt("rows were counted, though no column tells them apart")
	}
	return queries
}

// tallyColumns returns the columns that may say how many of a thing one row stands for.
func (r *reader) tallyColumns(thing string) []*column {
	return r.columnsThat(func(c *column) bool {
		return c.Kind == grid.Numbers && (c.named("count frequency n") || !c.unique && allAmong(c.stems, "number")) ||
			!among(thing, eventWords) && c.isMeasure() && c.head() == "size" && c.named("party group household") && !c.named(thing) ||
			!among(thing, eventWords) && c.isQuantity() && (c.named("quantity unit stock headcount piece") || c.named("sold") && anyAmong(r.stems, "sold sell"))
	})
}

// comparesWithRow turns "more points than Ann" into a comparison with Ann's figure.
func (r *reader) comparesWithRow() bool {
	at := r.find(more, fewer)
	if at < 0 || !r.has(than) || len(r.filters) == 0 {
		return false
	}
	named := &r.filters[len(r.filters)-1]
	for _, c := range r.figures(at) {
		result, err := query.Run(r.table, query.Query{Op: query.Max, Column: c.Name, Where: []query.Filter{named.query()}})
		if err == nil && c.Kind == grid.Numbers {
			r.doubt("each row was compared with the %s of %q", c.Name, r.quote(named.stretch))
			*named = filter{column: c, test: query.Over, values: []string{string(result.Value)}, stretch: named.stretch}
			if r.at(at).is(fewer) {
				named.test = query.Under
			}
			return true
		}
	}
	return false
}
