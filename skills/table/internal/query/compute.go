package query

import (
	"math/big"
	"regexp"
	"slices"
	"strconv"

	"tandem/internal/document/grid"
	"tandem/skills"
)

// A group is the rows that share a value, and their aggregate.
type group struct {
	rows   []int32
	number *big.Rat
}

// key is the same for cells that mean the same. It is empty for a blank one.
func key(c *grid.Column, code int32, period string) string {
	cell := c.Values[code]
	n, ok := c.NumberOf(code)
	switch {
	case grid.IsBlank(cell):
		return ""
	case ok && c.Kind == grid.Dates && period == "year":
		return strconv.Itoa(grid.DateOf(n).Year)
	case ok && c.Kind == grid.Dates && period == "month":
		return grid.DateOf(n).String()[:7]
	case ok && c.Kind == grid.Dates:
		return grid.DateOf(n).String()
	case ok && c.Kind == grid.Numbers && len(c.Doubts) == 0 && !isCode(c, cell):
		return strconv.FormatInt(n.Digits, 10) + "e" + strconv.Itoa(int(n.Exponent))
	}
	return grid.Fold(cell)
}

// split groups rows by a column, in the order of first appearance, and leaves out the blank ones.
func (r *run) split(c *grid.Column, rows []int32, period string) (groups []group) {
	const unseen, blank = 0, -1
	if c.Kind == grid.Dates {
		r.readsNumbers(c)
	}
	places, byKey := make([]int32, len(c.Values)), map[string]int32{"": blank} // counted from 1
	for _, row := range rows {
		code := c.Codes[row]
		if places[code] == unseen {
			k := key(c, code, period)
			if byKey[k] == unseen {
				groups = append(groups, group{})
				byKey[k] = int32(len(groups))
			}
			if places[code] = byKey[k]; places[code] == blank {
				r.notice("rows with no %s were left out", c.Name)
			}
		}
		if at := places[code]; at != blank {
			groups[at-1].rows = append(groups[at-1].rows, row)
		}
	}
	return groups
}

// A tally is a number, and how many rows hold it.
type tally struct {
	number grid.Number
	rows   int
}

// tallies counts the rows of each distinct number, and returns how many rows have one.
func (r *run) tallies(c *grid.Column, rows []int32) (all []tally, n int) {
	codes := make([]int32, len(rows))
	for i, row := range rows {
		codes[i] = c.Codes[row]
	}
	slices.Sort(codes)
	all = make([]tally, 0, min(len(rows), len(c.Values)))
	for i, code := range codes {
		number, ok := c.NumberOf(code)
		switch {
		case !ok:
			continue
		case i > 0 && code == codes[i-1]:
			all[len(all)-1].rows++
		default:
			all = append(all, tally{number, 1})
		}
		n++
	}
	if n < len(rows) {
		r.doubt("some of the rows have no figure in %s, and were left out", c.Name)
	}
	return all, n
}

// aggregate is nil if the rows hold no number.
func (r *run) aggregate(op Op, c *grid.Column, rows []int32) *big.Rat {
	switch {
	case op == Count:
		return big.NewRat(int64(len(rows)), 1)
	case op == Distinct && len(rows)*8 >= len(c.Values):
		return big.NewRat(int64(len(r.split(c, rows, ""))), 1)
	case op == Distinct: // a small group must not pay for a table of all the column's values
		keys := map[string]bool{"": true}
		for _, row := range rows {
			keys[key(c, c.Codes[row], "")] = true
		}
		return big.NewRat(int64(len(keys)-1), 1)
	}
	all, n := r.tallies(c, rows)
	byNumber := func(a, b tally) int { return a.number.Compare(b.number) }
	switch {
	case n == 0:
		return nil
	case op == Min:
		return slices.MinFunc(all, byNumber).number.Rat()
	case op == Max:
		return slices.MaxFunc(all, byNumber).number.Rat()
	case op == Median:
		slices.SortFunc(all, byNumber)
		middle := new(big.Rat).Add(nth(all, (n-1)/2).Rat(), nth(all, n/2).Rat())
		return middle.Quo(middle, big.NewRat(2, 1))
	case op == Mean:
		total := sum(all)
		return total.Quo(total, big.NewRat(int64(n), 1))
	}
	return sum(all)
}

func nth(sorted []tally, n int) grid.Number {
	for ; n >= sorted[0].rows; sorted = sorted[1:] {
		n -= sorted[0].rows
	}
	return sorted[0].number
}

// sum adds whole numbers for each exponent, which spares a fraction for every cell.
func sum(all []tally) *big.Rat {
	sums := map[int8]*big.Int{}
	var term, times big.Int
	for _, t := range all {
		if sums[t.number.Exponent] == nil {
			sums[t.number.Exponent] = new(big.Int)
		}
		s := sums[t.number.Exponent]
		s.Add(s, term.Mul(term.SetInt64(t.number.Digits), times.SetInt64(int64(t.rows))))
	}
	total := new(big.Rat)
	for exponent, s := range sums {
		scale := grid.Number{Digits: 1, Exponent: exponent}.Rat()
		total.Add(total, scale.Mul(scale, new(big.Rat).SetInt(s)))
	}
	return total
}

func noFigures(c *grid.Column) error {
	return skills.Errorf(skills.CodeUndefined, "none of the rows asked for has a figure in %s; fill them in", c.Name)
}

func (r *run) summarise() error {
	if r.Op != Count && r.Op != Distinct {
		r.inspectUnits(r.column, r.rows)
	}
	if r.group != nil {
		r.groups = r.scoreGroups(r.group, r.Op, r.column)
		return nil
	}
	if r.number = r.aggregate(r.Op, r.column, r.rows); r.number == nil {
		return noFigures(r.column)
	}
	if r.Op == Min || r.Op == Max {
		r.rows = extremes(r.column, r.rows, r.Op == Max)
	}
	return nil
}

func (r *run) scoreGroups(by *grid.Column, op Op, c *grid.Column) []group {
	groups := r.split(by, r.rows, r.Period)
	grouped := 0
	for i, g := range groups {
		groups[i].number = r.aggregate(op, c, g.rows)
		grouped += len(g.rows)
	}
	if grouped < len(r.rows) {
		r.doubt("some rows have no %s, and may belong to any", by.Name)
	}
	return slices.DeleteFunc(groups, func(g group) bool { return g.number == nil })
}

// extremes returns the rows that hold the highest or lowest number.
func extremes(c *grid.Column, rows []int32, highest bool) (found []int32) {
	var best grid.Number
	for _, row := range rows {
		n, ok := c.Number(int(row))
		switch {
		case !ok:
		case found != nil && n == best:
			found = append(found, row)
		case found == nil || n.Compare(best) > 0 == highest:
			found, best = append(found[:0], row), n
		}
	}
	return found
}

// rank leaves the winning rows.
func (r *run) rank() error {
	if r.by != nil && r.Measure != Distinct {
		r.inspectUnits(r.by, r.rows)
	}
	if r.Measure == "" {
		r.tallies(r.by, r.rows) // for its doubt about rows without a figure
		if r.rows = extremes(r.by, r.rows, r.Op == Most); len(r.rows) == 0 {
			return noFigures(r.by)
		}
		return nil
	}
	all := r.scoreGroups(r.column, r.Measure, r.by)
	for _, g := range all {
		switch {
		case r.groups != nil && g.number.Cmp(r.groups[0].number) == 0:
			r.groups = append(r.groups, g)
		case r.groups == nil || g.number.Cmp(r.groups[0].number) > 0 == (r.Op == Most):
			r.groups = append(r.groups[:0], g)
		}
	}
	if len(r.groups) == 0 {
		return noFigures(r.column)
	}
	if r.Op == Least && len(r.where) > 0 && r.Measure != Mean && len(all) < len(r.split(r.column, r.selectRows(r.on(r.column)), r.Period)) {
		r.doubt("some values of %s have none of the rows asked for, and were not ranked", r.column.Name)
	}
	r.rows = nil
	for _, g := range r.groups {
		r.rows = append(r.rows, g.rows...)
	}
	return nil
}

// on returns the conditions on one column.
func (r *run) on(c *grid.Column) []condition {
	return slices.DeleteFunc(slices.Clone(r.where), func(w condition) bool { return w.column != c })
}

// takeEnd leaves the first or last row that has a cell to show.
func (r *run) takeEnd() {
	if r.Op == Last {
		slices.Reverse(r.rows)
	}
	at := max(0, slices.IndexFunc(r.rows, func(row int32) bool { return !r.column.Blank(int(row)) }))
	if at > 0 {
		r.doubt("the %s row has no %s, so the nearest that has one was taken", r.Op, r.column.Name)
	}
	r.rows = r.rows[at : at+1]
}

func (r *run) compare() error {
	others := r.selectRows(r.versus)
	if len(others) == 0 {
		return r.noRows(r.Versus)
	}
	a, b := r.aggregate(r.Measure, r.column, r.rows), r.aggregate(r.Measure, r.column, others)
	if a == nil || b == nil {
		return noFigures(r.column)
	}
	both := slices.Concat(r.rows, others)
	if r.Measure != Count && r.Measure != Distinct {
		r.inspectUnits(r.column, both)
	}
	if r.Op == Share {
		if b.Sign() == 0 {
			return skills.Errorf(skills.CodeUndefined, "the whole is 0, so nothing is a percentage of it")
		}
		r.number = a.Mul(a.Quo(a, b), big.NewRat(100, 1))
		return nil
	}
	if r.rows, r.number = both, a.Sub(a, b); r.Op == Distance {
		r.number.Abs(r.number)
	}
	return nil
}

var unitColumn = regexp.MustCompile(`(?i)currency|^(ccy|curr?|unit|units|uom|unit of measure(ment)?|measure|metric|indicator)$`)

// inspectUnits recognises figures that another column says are of different things.
func (r *run) inspectUnits(figures *grid.Column, rows []int32) {
	for _, c := range r.table.Columns {
		if figures.Kind == grid.Numbers && c.Kind == grid.Texts && c != r.group && unitColumn.MatchString(c.Name) &&
			slices.ContainsFunc(rows, func(row int32) bool { return c.Codes[row] != c.Codes[rows[0]] }) {
			r.doubt("the rows differ in %s, and their figures were taken as they stand", c.Name)
		}
	}
}
