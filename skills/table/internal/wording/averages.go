package wording

import (
	"math"
	"slices"
	"strings"

	"tandem/skills/table/internal/query"
)

// This file doubts arithmetic on figures that are not plain amounts.

const unweighted = "each row counted once in the average of %s, whatever its %s"

// inspectMean doubts an average in which rows count alike, though a column says how much each stands for.
func (r *reader) inspectMean(c *column) {
	if c.isLabel() {
		r.doubt("%s was averaged, though its figures are labels", c.Name)
	}
	if weight := r.divisorOf(c); weight != nil {
		r.doubt(unweighted, c.Name, weight.Name)
	}
	dated := len(r.columnsThat((*column).isTime)) > 0
	for _, weight := range r.columns {
		counts := weight.named("population respondent frequency") || allAmong(weight.stems, "count n")
		sizes := weight.isQuantity() || weight.isPlural() && weight.named("student pupil employee member customer user visitor visit session response impression")
		switch {
		case weight == c || !weight.isMeasure() || anyAmong(weight.allStems, ratioWords):
		case counts && !c.isQuantity() && (!weight.named("population") || c.named("age income")),
			(counts || sizes) && anyAmong(c.allStems, "rate ratio percent density average mean median per expectancy"),
			sizes && dated && c.named("price") && weight.named("quantity unit litre liter gallon"):
			r.doubt(unweighted, c.Name, weight.Name)
		}
	}
}

// inspectScale doubts marks that are out of different totals, and hours that may be written as 7.45 for 7:45.
func (r *reader) inspectScale(c *column, op query.Op) {
	for _, full := range r.columns {
		outOf := slices.Equal(full.stems, []string{"out", "of"}) || full.named("max maximum possible") && full.named("score mark point")
		if outOf && full != c && len(full.Values) > 2 && c.named("score mark point") && op != query.Lookup && op != query.List {
			r.doubt("the rows differ in %s, and their figures were taken as they stand", full.Name)
		}
	}
	if !c.named("hour pace") || c.isRate() || op != query.Sum && op != query.Mean {
		return
	}
	minutes := func(v string) string { return v[strings.LastIndexAny(v, ".,")+1:] }
	if slices.ContainsFunc(c.sample(), func(v string) bool { return len(v) > 2 && among(minutes(v), "15 30 45") }) &&
		!c.hasNumber(func(n float64) bool { return n-math.Floor(n) > 0.595 }) {
		r.doubt("%s was read in decimals, though the point may stand between two units of time", c.Name)
	}
}

// divisorOf returns the column by which another was divided to give c, as clicks are for a cost per click, or nil.
func (r *reader) divisorOf(c *column) *column {
	const mostColumns, firstRows = 40, 20
	fractional := func(n float64) bool { return n != math.Floor(n) }
	measures := r.columnsThat(func(other *column) bool { return other != c && other.isMeasure() })
	if c.isQuantity() || c.isAmount() || len(c.Values) < 4 || len(measures) > mostColumns || c.Unit != "%" && !c.hasNumber(fractional) {
		return nil
	}
	gives := func(above, below *column, scale float64) bool {
		fitting := 0
		for row := range min(len(c.Codes), firstRows) {
			a, okA := above.Number(row)
			b, okB := below.Number(row)
			if n, ok := c.Number(row); ok && okA && okB && b.Float() != 0 {
				if math.Abs(scale*a.Float()/b.Float()-n.Float()) > 0.03*math.Abs(n.Float()) {
					return false
				}
				fitting++
			}
		}
		return fitting >= 3
	}
	for _, below := range measures {
		if below.isRate() || below.Unit == "%" || len(below.Values) < 3 {
			continue
		}
		if slices.ContainsFunc(measures, func(above *column) bool {
			return above != below && (gives(above, below, 1) || gives(above, below, 100))
		}) {
			return below
		}
	}
	return nil
}
