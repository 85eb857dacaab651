package wording

import (
	"slices"

	"tandem/internal/document/grid"
	"tandem/skills/table/internal/query"
)

// markYears tells the year in "sales in 2024" from the number in "over 2024" or "order 2024".
func (r *reader) markYears() {
	if len(r.columnsThat((*column).isTime)) == 0 {
		return
	}
	for i, m := range r.mentions {
		year := yearOf(r.quote(m.stretch))
		if !m.is(number) || year == 0 || r.at(i-1).is(compares, than) || r.at(i+1).is(orBeyond) {
			continue
		}
		start := i
		for r.at(start-1).is(and, or, between, number) {
			start--
		}
		otherFigures := func(c *column) bool { return holdsNumbers(c) && !c.isYear() }
		if r.labelBefore(start, otherFigures) < 0 && (start == i || !r.at(start).is(number, between) || !slices.ContainsFunc(r.mentions[start:i], func(n mention) bool { return n.is(number) })) {
			r.mentions[i].kind, r.mentions[i].moment.Year = period, year
		}
	}
}

// timeAt reads "in March", "before 2024-05-01" and "since 2023".
func (r *reader) timeAt(i int) (from, to int, found []filter) {
	m := r.at(i)
	if !m.is(period) {
		return 0, 0, nil
	}
	members, joiner := r.listFrom(i, func(p mention) bool { return p.is(period) })
	from, to = i, members[len(members)-1]+1
	f := filter{test: query.Is, joiner: joiner, stretch: stretch{m.from, r.at(to - 1).to}}
	switch {
	case r.at(i - 1).is(inTime):
		f.test, from = r.at(i-1).test, i-1
	case r.at(to).is(orBeyond):
		f.test, to = r.at(to).test, to+1
	case anyAmong(m.before, "from to by as"), slices.Contains(m.before, "within") && r.textAt(m.from) == "last":
		r.doubt("%q was taken to mean within that time", r.quote(stretch{m.from - 1, m.to}))
	}
	if from, f.column = r.timeColumn(from); f.column == nil {
		return 0, 0, nil
	}
	for _, j := range members {
		p := r.at(j)
		if end := r.at(members[len(members)-1]).moment; p.moment.Year == 0 {
			if p.moment.Year = end.Year; end.Year != 0 && p.moment.String() > end.String() {
				r.doubt("%q was taken to be in %d", r.quote(p.stretch), end.Year)
			}
		}
		f.values = append(f.values, r.periods(p, f.column, f.test == query.Is)...)
	}
	f.weak = m.moment.Month == 0
	return from, to, []filter{f}
}

// timeColumn finds the column of dates that a condition is about, and widens the condition by its name.
func (r *reader) timeColumn(from int) (int, *column) {
	at := from - 1
	if r.at(at).is(not) {
		at--
	}
	if label := r.at(at); label.column() != nil && label.column().isTime() && !r.at(at-1).is(which, howMany, highest, lowest, first, last, each, distinct) &&
		!slices.Contains(label.before, "by") {
		return at, label.column()
	}
	times := r.byLikelihood(r.columnsThat((*column).isTime), "date")
	if m := r.at(r.findFrom(from, period)).moment; m.Month != 0 || m.quarter != 0 {
		times = slices.DeleteFunc(times, (*column).isYear)
	}
	if len(times) == 0 {
		return from, nil
	}
	if c := times[0]; len(times) > 1 || !c.datesTheRow() {
		r.doubt("the time was looked for in the column %s", c.Name)
	}
	return from, times[0]
}

// periods spells a period as a query does. One without a year takes it from the table, and where
// several may stand for it, from each year that has it.
func (r *reader) periods(m mention, c *column, several bool) (values []string) {
	if m.moment.quarter != 0 {
		r.reading.Notices = append(r.reading.Notices, "quarters are those of the calendar year")
		if r.speaksOf("fiscal fy quarter") {
			r.doubt("%q may be a quarter of a fiscal year", r.quote(m.stretch))
		}
	}
	if m.moment.Year != 0 || c.Kind != grid.Dates {
		return []string{m.moment.String()}
	}
	var years, having []int
	for code := range c.Values {
		n, ok := c.NumberOf(int32(code))
		d := grid.DateOf(n)
		if ok && !slices.Contains(years, d.Year) {
			years = append(years, d.Year)
		}
		if ok && m.moment.covers(d) && !slices.Contains(having, d.Year) {
			having = append(having, d.Year)
		}
	}
	if len(having) == 0 {
		having = []int{slices.Max(append(years, 0))}
	}
	slices.Sort(having)
	if !several {
		having = having[len(having)-1:]
	}
	for _, year := range having {
		m.moment.Year = year
		values = append(values, m.moment.String())
	}
	if len(years) > 1 && (len(having) > 1 || !several) {
		r.doubt("%q has no year, and was taken to mean %s", r.quote(m.stretch), values)
	}
	return values
}
