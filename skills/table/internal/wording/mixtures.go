package wording

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/document/grid"
	"tandem/internal/lazy"
	"tandem/skills/table/internal/query"
)

// This file doubts a figure that is made of rows which are not alike.

const (
	maxKinds   = 20     // the values of a column that says what kind a row is
	maxSampled = 10_000 // the values of a column that are searched for odd ones
)

// undone are the states of a row that did come about, and so may belong in a total of amounts.
const undone = "cancelled canceled refunded returned"

// contrasts are values that set a row's figure apart from that of a row with another of them.
var contrasts = []struct {
	values   string
	directed bool // a sign would say the same
}{
	{"debit credit dr cr", true},
	{"income revenue expense expenditure cost", true},
	{"in out inflow outflow inbound outbound", true},
	{"deposit withdrawal", true},
	{"buy sell", true},
	{"sale purchase payment charge invoice refund return", true},
	{"asset liability", true},
	{"budget actual forecast plan target", false},
	{"hourly daily weekly monthly quarterly annual annually yearly hour day week month year mo yr one-off one-time once", false},
}

var (
	voided = lazy.Regexp(`^(?:void(?:ed)?|cancell?ed|refunded|returned|reversed|draft|failed|declined|rejected|(?:closed )?lost)$`)

	// summary matches the label of a row that stands for others, though they need not add up to it.
	summary = lazy.Regexp(`^(?:world(?:wide)?|global|overall|european union|euro area|oecd|all \pL+s|(?:gross|net|operating) (?:profit|income|margin|loss))$`)
)

// inspectRows looks at the rows that a query takes together. The figure is nil for a count.
func (r *reader) inspectRows(q query.Query, op query.Op, figure *column) {
	if slices.Contains([]query.Op{query.Lookup, query.List, query.First, query.Last}, op) {
		return
	}
	var rows []int32 // found only if a column has a value to look for
	used := func(c *column, is func(code int32) bool) int32 {
		if rows == nil {
			rows = r.rowsIn(q.Where)
			if len(q.Versus) > 0 {
				rows = append(rows, r.rowsIn(q.Versus)...)
			}
		}
		if at := slices.IndexFunc(rows, func(row int32) bool { return is(c.Codes[row]) }); at >= 0 && len(rows) > 1 {
			return c.Codes[rows[at]]
		}
		return 0
	}
	for _, c := range r.columns {
		if c.Kind != grid.Texts || r.isFiltered(c) {
			continue
		}
		if codes := c.matching(summary()); codes != nil && (c == r.labels()[0] || c.named("country")) {
			if code := used(c, func(code int32) bool { return codes[code] }); code != 0 {
				r.doubt("the row for %.40s was taken like any other, though it may stand for several", c.Values[code])
			}
		}
		apart := c.Name == q.Group || c.Name == q.Column
		if figure != nil && figure.isMeasure() && len(c.Values) <= maxKinds && !apart {
			r.inspectKinds(c, figure, op, used)
		}
	}
	if figure != nil && figure.Kind == grid.Numbers {
		r.inspectStandIns(figure, op, used)
	}
}

// A finder returns the first value of a column, in the rows of a query, that passes a test. It is 0 if none does.
type finder func(c *column, is func(code int32) bool) int32

func (r *reader) isFiltered(c *column) bool {
	return slices.ContainsFunc(r.filters, func(f filter) bool { return f.column == c })
}

// matching returns the codes of the values that fit a pattern, or nil.
func (c *column) matching(pattern *regexp.Regexp) (codes map[int32]bool) {
	for code, v := range c.sample() {
		if len(v) <= 30 && pattern.MatchString(grid.Fold(v)) {
			if codes == nil {
				codes = map[int32]bool{}
			}
			codes[int32(code)] = true
		}
	}
	return codes
}

func (c *column) sample() []string { return c.Values[:min(len(c.Values), maxSampled)] }

// inspectKinds doubts figures that a column says go opposite ways, are for different times, or never came about.
func (r *reader) inspectKinds(c, figure *column, op query.Op, used finder) {
	if allAmong(figure.stems, "result value reading measurement") && among(c.head(), "test parameter variable analyte sensor series") {
		one := used(c, func(code int32) bool { return code != 0 })
		if used(c, func(code int32) bool { return code != 0 && code != one }) != 0 {
			r.doubt("the rows differ in %s, and their figures were taken as they stand", c.Name)
		}
	}
	if !figure.named(moneyWords+" pay wage fee rate income quantity gift donation rent") && !among(figure.Unit, "$ € £ ¥") {
		return
	}
	for _, contrast := range contrasts {
		listed := func(code int32) bool { return among(kindOf(c.Values[code]), contrast.values) }
		if contrast.directed && (op != query.Sum && op != query.Mean || figure.hasNegatives()) || !c.hasValue(listed) {
			continue
		}
		one := used(c, listed)
		if other := used(c, func(code int32) bool {
			return listed(code) && kindOf(c.Values[code]) != kindOf(c.Values[one])
		}); other != 0 {
			r.doubt("rows whose %s is %s and %s were taken together", c.Name, c.Values[one], c.Values[other])
		}
	}
	if codes := c.matching(voided()); codes != nil && op == query.Sum {
		switch code := used(c, func(code int32) bool { return codes[code] }); {
		case code == 0:
		case figure.named("revenue sale profit income spend") || used(c, func(code int32) bool { return codes[code] && !among(grid.Fold(c.Values[code]), undone) }) != 0:
			r.doubt("rows were added up whatever their %s, which may be %s", c.Name, c.Values[code])
		default:
			r.notice("rows whose " + c.Name + " is " + c.Values[code] + " are included")
		}
	}
}

// kindOf is "month" for "per month" and "/month", and "expense" for "Expenses".
func kindOf(cell string) string {
	return stem(strings.TrimLeft(strings.TrimPrefix(grid.Fold(cell), "per "), "/ "))
}

func (c *column) hasValue(is func(code int32) bool) bool {
	for code := range c.sample() {
		if is(int32(code)) {
			return true
		}
	}
	return false
}

func (c *column) hasNumber(is func(float64) bool) bool {
	return c.hasValue(func(code int32) bool {
		n, ok := c.NumberOf(code)
		return ok && is(n.Float())
	})
}

func (c *column) hasNegatives() bool { return c.hasNumber(func(n float64) bool { return n < 0 }) }

// inspectStandIns doubts a number that is written for want of one: -999 among small figures, or a price of 0.
func (r *reader) inspectStandIns(c *column, op query.Op, used finder) {
	neverZero := c.named("price salary height weight") && op != query.Sum && op != query.Max && op != query.Most
	for code := range c.sample() {
		n, ok := c.NumberOf(int32(code))
		if !ok {
			continue
		}
		size := math.Abs(n.Float())
		nines := slices.Contains([]float64{999, 9999, 99999, 999999}, size) && !c.named(moneyWords) &&
			!c.hasNumber(func(other float64) bool { return math.Abs(other) != size && math.Abs(other) > size/5 })
		if (nines || size == 0 && neverZero) && used(c, func(own int32) bool { return own == int32(code) }) != 0 {
			r.doubt("%s in %s was taken as a figure, though it may mean that there is none", c.Values[code], c.Name)
			return
		}
	}
}

// inspectLeavers doubts a count of people that has those who have left in it.
func (r *reader) inspectLeavers(q query.Query) {
	if q.Op != query.Count && q.Op != query.Distinct && q.Measure != query.Count || !anyAmong(r.stems, "employee staff people member subscriber tenant") {
		return
	}
	for _, c := range r.columns {
		if c.Kind == grid.Dates && c.named("end termination terminated leave leaving left exit cancelled cancellation") && !r.isFiltered(c) && slices.Contains(c.Codes, 0) {
			r.doubt("rows with a date in %s were counted too", c.Name)
		}
	}
}
