package query

import (
	"cmp"
	"math"
	"math/big"
	"slices"

	"tandem/internal/document/grid"
)

// Audit works the result out a second way, and reports whether the two agree. Run goes by each
// column's distinct values in exact arithmetic; this goes row by row, in floating point, and sorts.
func (res Result) Audit() bool {
	r := res.run
	rows := r.rescan(r.where)
	switch r.Op {
	case Lookup, List:
		return slices.Equal(rows, r.rows)
	case First, Last:
		rows = slices.DeleteFunc(rows, func(row int32) bool { return grid.IsBlank(r.column.Text(int(row))) })
		return len(rows) > 0 && r.rows[0] == map[Op]int32{First: rows[0], Last: rows[len(rows)-1]}[r.Op]
	case Most, Least:
		return r.auditRank(rows)
	case Difference, Distance, Share:
		a, b := estimate(r.Measure, r.column, rows), estimate(r.Measure, r.column, r.rescan(r.versus))
		both := approximation{a.value - b.value, a.slack + b.slack}
		switch r.Op {
		case Distance:
			both.value = math.Abs(both.value)
		case Share:
			both.value = 100 * a.value / b.value
			both.slack = (100*a.slack + math.Abs(both.value)*b.slack) / math.Abs(b.value)
		}
		return both.holds(r.number)
	}
	if r.group == nil {
		return estimate(r.Op, r.column, rows).holds(r.number)
	}
	scores := r.estimateGroups(r.group, r.Op, r.column, rows)
	return len(scores) == len(r.groups) && !slices.ContainsFunc(r.groups, func(g group) bool {
		return !scores[key(r.group, r.group.Codes[g.rows[0]], r.Period)].holds(g.number)
	})
}

// rescan holds each row against all the conditions.
func (r *run) rescan(conditions []condition) (rows []int32) {
	from, to := 0, r.table.Len()
	for _, c := range conditions {
		for row := 0; c.positional() && row < r.table.Len(); row++ {
			switch {
			case !c.passes(c.column.Codes[row]):
			case c.Test == Below:
				from = max(from, row+1)
			default:
				to = min(to, row)
			}
		}
		if c.positional() && !slices.ContainsFunc(c.column.Codes, c.passes) {
			return nil
		}
	}
	for row := from; row < to; row++ {
		if !slices.ContainsFunc(conditions, func(c condition) bool { return !c.positional() && !c.admits(int32(row)) }) {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// An approximation is a float and a bound on its rounding error. Its value is NaN if there is none.
type approximation struct{ value, slack float64 }

func (a approximation) holds(exact *big.Rat) bool {
	f, _ := exact.Float64()
	return math.Abs(f-a.value) <= a.slack
}

func estimate(op Op, c *grid.Column, rows []int32) approximation {
	switch op {
	case Count:
		return counted(len(rows))
	case Distinct:
		keys := []string{""}
		for _, row := range rows {
			keys = append(keys, key(c, c.Codes[row], ""))
		}
		slices.Sort(keys)
		return counted(len(slices.Compact(keys)) - 1)
	}
	var figures []float64
	var total, size float64
	for _, row := range rows {
		if n, ok := c.Number(int(row)); ok {
			figures, total, size = append(figures, n.Float()), total+n.Float(), size+math.Abs(n.Float())
		}
	}
	const epsilon = 1e-15
	n := len(figures)
	sumSlack := size * epsilon * float64(n+4)
	switch {
	case n == 0:
		return approximation{value: math.NaN()}
	case op == Sum:
		return approximation{total, sumSlack}
	case op == Mean:
		return approximation{total / float64(n), sumSlack / float64(n)}
	}
	slices.Sort(figures)
	a, b := figures[(n-1)/2], figures[n/2]
	switch op {
	case Min:
		a, b = figures[0], figures[0]
	case Max:
		a, b = figures[n-1], figures[n-1]
	}
	return approximation{(a + b) / 2, (math.Abs(a) + math.Abs(b)) * epsilon}
}

// counted leaves room for the rounding of a share.
func counted(n int) approximation { return approximation{float64(n), float64(n) * 1e-15} }

func (r *run) estimateGroups(by *grid.Column, op Op, c *grid.Column, rows []int32) map[string]approximation {
	members := map[string][]int32{}
	for _, row := range rows {
		k := key(by, by.Codes[row], r.Period)
		members[k] = append(members[k], row)
	}
	scores := map[string]approximation{}
	for k, rows := range members {
		if score := estimate(op, c, rows); k != "" && !math.IsNaN(score.value) {
			scores[k] = score
		}
	}
	return scores
}

// auditRank checks that the winner is among the rows, and that nothing beats it.
func (r *run) auditRank(rows []int32) bool {
	if _, among := slices.BinarySearch(rows, r.rows[0]); !among {
		return false
	}
	if r.Measure == "" {
		winner, _ := r.by.Number(int(r.rows[0]))
		return estimate(map[Op]Op{Most: Max, Least: Min}[r.Op], r.by, rows).holds(winner.Rat())
	}
	scores := r.estimateGroups(r.column, r.Measure, r.by, rows)
	winner := scores[key(r.column, r.column.Codes[r.rows[0]], r.Period)]
	for _, score := range scores {
		if beats := cmp.Compare(score.value, winner.value) > 0 == (r.Op == Most); beats && math.Abs(score.value-winner.value) > score.slack+winner.slack {
			return false
		}
	}
	return winner.holds(r.groups[0].number)
}
