package wording

import (
	"slices"

	"tandem/skills/table/internal/query"
)

func (r *reader) asksDifference() bool {
	at := r.find(howMany, howMuch)
	compared := at >= 0 && (r.at(at+1).is(more, fewer) || r.at(at+1).is(numberColumn) && r.at(at+2).is(more, fewer) && !r.at(at+3).is(numberColumn))
	_, _, ok := r.sides()
	return ok && (r.has(gap) || compared)
}

// sides returns the filters of the two things that are compared, each with those that both share.
func (r *reader) sides() (a, b []query.Filter, ok bool) {
	for i, f := range r.filters {
		one, other := f.query(), f.query()
		j := slices.IndexFunc(r.filters[i+1:], func(g filter) bool { return g.column == f.column }) + i + 1
		switch {
		case f.test != query.Is && f.test != query.Contains:
			continue
		case j > i:
			other = r.filters[j].query()
		case len(f.values) == 2 && f.joiner == and:
			one.Values, other.Values = f.values[:1], f.values[1:]
		default:
			continue
		}
		a, b = []query.Filter{one}, []query.Filter{other}
		for k, g := range r.filters {
			if k != i && k != j {
				a, b = append(a, g.query()), append(b, g.query())
			}
		}
		return a, b, true
	}
	return nil, nil, false
}

// difference reads "the difference in price between A and B" and "how many more units did A sell than B".
func (r *reader) difference() (queries []query.Query) {
	a, b, _ := r.sides()
	r.mentions = slices.DeleteFunc(r.mentions, func(m mention) bool { return m.is(between, and) })
	r.requireShape("W?(i([sm]?N|CR)([sm]?N)?|Ni)|[CM][GF]([sm]?N|R)h")
	if at := r.find(numberColumn); at >= 0 && r.findFrom(at+1, numberColumn) >= 0 || len(a) > 1 || r.has(than) && len(r.filters) != 2 {
		r.doubt("the two sides were taken to differ only in %s", a[0].Column)
	}
	q := query.Query{Op: query.Distance, Measure: query.Sum, Where: a, Versus: b}
	if r.has(more, fewer) {
		if q.Op = query.Difference; r.has(fewer) {
			q.Where, q.Versus = b, a
		}
	}
	if r.has(mean) {
		q.Measure = query.Mean
	}
	single := r.rowsOf(a) == 1 && r.rowsOf(b) == 1
	if noun := r.find(rowNoun, textColumn); !r.has(numberColumn) && (!single || noun >= 0 && r.at(noun).column() == nil) {
		if q.Measure = query.Count; noun < 0 || !r.at(noun).is(rowNoun) || len(r.countRows(r.at(noun))) > 1 {
			r.doubt("rows were counted on both sides")
		}
		return []query.Query{q}
	}
	if !r.has(numberColumn) && r.has(rowNoun) {
		r.doubt("the question names no figure to compare")
	}
	for _, c := range r.figures(0) {
		if !single && !r.has(total, mean) && (!c.named(quantityWords+" amount revenue sale profit total") || c.named("price")) {
			r.doubt("several rows fit, and their %s was added up", c.Name)
		}
		r.inspectTotal(c)
		q.Column = c.Name
		queries = append(queries, q)
	}
	return queries
}

// share reads "what percentage of orders are late" and "North's share of revenue".
func (r *reader) share() []query.Query {
	r.requireShape("W?%(R|s?N)")
	where := r.where()
	q := query.Query{Op: query.Share, Measure: query.Count, Where: where}
	if len(where) > 1 {
		q.Versus = where[:len(where)-1]
		r.doubt("the share was taken of the rows that meet all conditions but the last")
	}
	if at := r.find(numberColumn); at >= 0 {
		c := r.at(at).column()
		if q.Measure, q.Column = query.Sum, c.Name; !r.at(at-1).is(total) && !slices.Contains(r.at(at).before, "of") || c.Unit == "%" || !c.named(moneyWords+" "+quantityWords) {
			r.doubt("a share of all the %s was worked out", c.Name)
		}
	} else if at := r.find(rowNoun); at >= 0 && len(r.countRows(r.at(at))) > 1 {
		r.doubt("the share is of the rows, whatever their quantities")
	}
	return []query.Query{q}
}
