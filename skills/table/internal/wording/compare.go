package wording

import (
	"slices"
	"strings"

	"tandem/internal/document/grid"
	"tandem/skills/table/internal/query"
)

var direction = map[kind]query.Test{more: query.Over, fewer: query.Under}

func holdsNumbers(c *column) bool { return c.Kind == grid.Numbers }

// comparisonAt reads "amount over 500", "more than 5 units", "3 or fewer" and "order 1003".
func (r *reader) comparisonAt(i int) (from, to int, found []filter) {
	m := r.at(i)
	if !m.is(number) {
		return 0, 0, nil
	}
	from, to = i, i+1
	f := filter{test: query.Is, values: []string{m.figure}, stretch: m.stretch}
	switch lead := r.at(i - 1); {
	case lead.is(compares):
		f.test, from = lead.test, i-1
	case lead.is(than) && r.at(i-2).is(more, fewer):
		f.test, from = direction[r.at(i-2).kind], i-2
	case lead.is(than) && r.at(i-2).is(numberColumn) && r.at(i-3).is(more, fewer):
		f.test, from, f.column = direction[r.at(i-3).kind], i-3, r.at(i-2).column()
	default:
		var members []int
		members, f.joiner = r.listFrom(i, func(n mention) bool { return n.is(number) })
		for _, j := range members[1:] {
			f.values, to = append(f.values, r.at(j).figure), j+1
		}
	}
	if r.at(to).is(orBeyond) && f.test == query.Is {
		f.test, to = r.at(to).test, to+1
	}
	if f.column == nil {
		if from, to, f.column = r.comparedColumn(from, to, m, f.test); f.column == nil {
			return 0, 0, nil
		}
	}
	if r.at(to).is(orBeyond) && f.test == query.Is {
		f.test, to = r.at(to).test, to+1
	}
	if f.test != query.Is && f.column.named(rankWords) {
		r.doubt("%s was compared by its number, though a lower one may rank higher", f.column.Name)
	}
	f.weak = f.test == query.Is && to-from == 1
	return from, r.checkUnit(m, f.column, to), []filter{f}
}

// columnsAt reads "stock below the reorder level".
func (r *reader) columnsAt(i int) (from, to int, found []filter) {
	m, lead := r.at(i), r.at(i-1)
	f := filter{other: m.column(), test: lead.test, stretch: m.stretch}
	switch from = i - 1; {
	case !m.is(numberColumn) || !allAmong(m.before, "the its their"):
		return 0, 0, nil
	case lead.is(than) && r.at(i-2).is(more, fewer):
		f.test, from = direction[r.at(i-2).kind], i-2
	case !lead.is(compares):
		return 0, 0, nil
	}
	if from = r.labelBefore(from, (*column).isMeasure); from < 0 || r.at(from).column() == f.other {
		return 0, 0, nil
	}
	f.column = r.at(from).column()
	return from, i + 1, []filter{f}
}

// comparedColumn finds the column that the mentions in from..to are about, and widens them by its name.
func (r *reader) comparedColumn(from, to int, figure mention, test query.Test) (int, int, *column) {
	label := r.labelBefore(from, holdsNumbers)
	if label >= 0 && test != query.Is && !r.at(label).column().isMeasure() && r.at(label).is(rowNoun, textColumn) {
		label = -1 // "orders over 500" is not about their numbers
	}
	following := r.at(to)
	switch {
	case label >= 0 && r.labelAfter(to-1, holdsNumbers) && following.column() == r.at(label).column():
		return label, to + 1, following.column()
	case r.labelAfter(to-1, holdsNumbers) && following.is(numberColumn), following.is(numberColumn) && label < 0 && slices.Equal(following.before, []string{"in"}):
		return from, to + 1, r.pick(to, holdsNumbers)
	case label >= 0:
		return label, to, r.pick(label, holdsNumbers)
	case test == query.Is:
		n, _, _ := grid.ParseNumber(figure.figure, '.')
		holders := r.columnsThat(func(c *column) bool { return holdsNumbers(c) && c.holds(n) })
		if len(holders) == 0 || r.at(from-1).is(highest, lowest, first, last) || slices.ContainsFunc(r.columns, func(c *column) bool { return c.named(figure.figure) }) {
			return 0, 0, nil
		}
		if c := holders[0]; len(holders) > 1 || !c.isID() || r.textAt(figure.from-1) != "#" {
			holders = r.byLikelihood(holders, idWords+" "+rankWords)
			r.doubt("%q was looked for in %s", r.quote(figure.stretch), holders[0].Name)
		}
		return from, to, holders[0]
	}
	measures := r.columnsThat((*column).isMeasure)
	if priced := r.columnsThat(func(c *column) bool { return c.isMeasure() && (c.Unit == figure.unit || c.named(moneyWords)) }); figure.unit != "" && len(priced) > 0 {
		measures = priced
	}
	if len(measures) == 0 {
		return 0, 0, nil
	}
	// What an order or an invoice comes to is its amount, whatever its prices.
	if amounts := r.columnsThat((*column).isAmount); len(amounts) == 1 && among(figure.unit, "$ € £") && r.at(from-1).is(rowNoun) && among(r.stems[r.at(from-1).to-1], eventWords) {
		measures = amounts
	}
	likely := r.byLikelihood(measures, "amount total value")
	c := likely[max(0, slices.IndexFunc(likely, func(c *column) bool { return c.straddles(figure.figure) }))]
	if len(measures) > 1 || !c.named(moneyWords) || !r.at(from-1).is(rowNoun, taken, value) || following.is(rowNoun, textColumn) && len(following.before) == 0 {
		r.reading.Guessed = true
		r.doubt("%q was held against the column %s", r.quote(figure.stretch), c.Name)
	}
	return from, to, c
}

// straddles reports whether a column has figures on both sides of one, as ages do of 40 and salaries do not.
func (c *column) straddles(figure string) bool {
	n, _, _ := grid.ParseNumber(figure, '.')
	var below, above bool
	for code := range c.Values {
		if own, ok := c.NumberOf(int32(code)); ok {
			below, above = below || own.Compare(n) <= 0, above || own.Compare(n) >= 0
		}
	}
	return below && above
}

func (c *column) holds(n grid.Number) bool {
	for code := range c.Values {
		if own, ok := c.NumberOf(int32(code)); ok && own == n {
			return true
		}
	}
	return false
}

// checkUnit doubts a figure that may be in another unit than the column, and takes in a unit after it.
func (r *reader) checkUnit(figure mention, c *column, to int) int {
	unit := plain(c.Unit)
	if symbol := currencies[unit]; symbol != "" {
		unit = symbol
	}
	for _, w := range c.allStems {
		if unit == "" && (among(w, "$ € £") || w == "percent" || currencies[w] != "") {
			unit = strings.Replace(w, "percent", "%", 1)
			if currencies[w] != "" {
				unit = currencies[w]
			}
		}
	}
	if word := r.at(to); word.is(unknown) && figure.unit == "" && len(c.allStems) > 0 && word.from == figure.to && (r.textAt(word.from) == unit || c.head() != c.allStems[len(c.allStems)-1] && r.stems[word.from] == c.allStems[len(c.allStems)-1]) {
		return to + 1
	}
	isMoney := among(figure.unit, "$ € £ ¥") && unit == "" && c.named(moneyWords) && !r.speaksOf("currency")
	if figure.unit != unit && !isMoney && (figure.unit != "" || unit == "%") && !slices.Contains(c.allStems, figure.unit) || c.isMeasure() && r.speaksOf("currency") {
		r.doubt("%q and the figures of %s may be in different units", r.quote(figure.stretch), c.Name)
	}
	return to
}

// rangeAt reads "between 10 and 20" and "from March to May". Both ends are inside.
func (r *reader) rangeAt(i int) (from, to int, found []filter) {
	low, high := r.at(i), r.at(i+1)
	from, to = i, i+2
	switch {
	case !low.is(number, period):
		return 0, 0, nil
	case r.at(i-1).is(between) && high.is(and) && !r.has(gap):
		high, from, to = r.at(i+2), i-1, i+3
	case !slices.Contains(low.before, "from") || !slices.Equal(high.before, []string{"to"}):
		return 0, 0, nil
	}
	if high.kind != low.kind {
		return 0, 0, nil
	}
	var c *column
	ends := []string{low.figure, high.figure}
	if low.is(period) {
		if from, c = r.timeColumn(from); c == nil {
			return 0, 0, nil
		}
		if low.moment.Year == 0 {
			low.moment.Year = high.moment.Year
		}
		if ends = []string{r.periods(low, c, false)[0], r.periods(high, c, false)[0]}; ends[0] > ends[1] {
			r.doubt("%s is after %s", ends[0], ends[1])
		}
	} else {
		if from, to, c = r.comparedColumn(from, to, low, query.AtLeast); c == nil {
			return 0, 0, nil
		}
		r.checkUnit(high, c, to)
		a, _, _ := grid.ParseNumber(ends[0], '.')
		b, _, _ := grid.ParseNumber(ends[1], '.')
		if r.at(i-1).is(between) && (c.holds(a) || c.holds(b)) || a.Compare(b) > 0 || a.Float()*100 < b.Float() && r.at(i+2).to > r.at(i+2).from+1 {
			r.doubt("the range was read as from %s to %s, with both ends", ends[0], ends[1])
		}
	}
	r.reading.Notices = append(r.reading.Notices, "the range includes both its ends")
	return from, to, []filter{
		{column: c, test: query.AtLeast, values: ends[:1], stretch: low.stretch},
		{column: c, test: query.AtMost, values: ends[1:], stretch: high.stretch},
	}
}
