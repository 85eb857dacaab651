// Package query is the table skill's form, and computes it exactly on a table.
package query

import (
	"slices"
	"strings"
)

// An Op is what a query computes.
type Op string

// The operations.
const (
	Lookup     Op = "lookup" // the cell of Column
	List       Op = "list"   // the different cells of Column
	Count      Op = "count"
	Distinct   Op = "distinct"
	Sum        Op = "sum"
	Mean       Op = "mean"
	Median     Op = "median"
	Min        Op = "min"
	Max        Op = "max"
	Most       Op = "most" // the cell of Column whose row has the highest By, or whose rows the highest Measure of By
	Least      Op = "least"
	First      Op = "first" // the cell of Column in the first row
	Last       Op = "last"
	Difference Op = "difference" // the Measure of Column for Where, less that for Versus
	Distance   Op = "distance"   // the same, without its sign
	Share      Op = "share"      // the Measure of Column for Where, in percent of that for Versus
)

// Aggregates are the operations that make one number of many rows.
var Aggregates = []Op{Count, Distinct, Sum, Mean, Median, Min, Max}

// A Test is how a filter holds a cell against its values.
type Test string

// The tests. On dates, a value is a day, month, quarter or year, and Is means within it.
const (
	Is       Test = "="
	IsNot    Test = "!="
	Under    Test = "<"
	AtMost   Test = "<="
	Over     Test = ">"
	AtLeast  Test = ">="
	Contains Test = "contains" // as whole words
	Lacks    Test = "lacks"
	Empty    Test = "empty"
	Filled   Test = "filled"
	Below    Test = "below" // the rows below the last that has the value
	Above    Test = "above" // the rows above the first that has it
)

var opposites = [][2]Test{{Is, IsNot}, {Under, AtLeast}, {Over, AtMost}, {Contains, Lacks}, {Empty, Filled}, {Below, Above}}

// Opposite returns the test for the other rows.
func (t Test) Opposite() Test {
	for _, pair := range opposites {
		if i := slices.Index(pair[:], t); i >= 0 {
			return pair[1-i]
		}
	}
	return t
}

// A Query is a question about a table, in terms of its columns.
type Query struct {
	Op      Op       `json:"op"`
	Column  string   `json:"column,omitempty"`
	Measure Op       `json:"measure,omitempty"`
	By      string   `json:"by,omitempty"`
	Group   string   `json:"group,omitempty"`  // an aggregate is computed for each value of this column
	Period  string   `json:"period,omitempty"` // "year" or "month": what is kept of the dates in Group, or else in Column
	Where   []Filter `json:"where,omitempty"`
	Versus  []Filter `json:"versus,omitempty"`
}

// A Filter keeps the rows whose cell passes a test for any of the values, or for a negative test, for all.
type Filter struct {
	Column string   `json:"column"`
	Test   Test     `json:"is"`
	Values []string `json:"values,omitempty"`
	Other  string   `json:"other,omitempty"` // a column of the same row, in place of values
}

// Columns returns the names of all the columns that the query uses.
func (q Query) Columns() []string {
	names := []string{q.Column, q.By, q.Group}
	for _, f := range slices.Concat(q.Where, q.Versus) {
		names = append(names, f.Column, f.Other)
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "" })
}

var (
	aggregateWords = map[Op]string{
		Count: "number of rows", Distinct: "number of different", Sum: "total", Mean: "average", Median: "median", Min: "lowest", Max: "highest",
	}
	timeWords = map[Test]string{Under: "is before", AtMost: "is up to", Over: "is after", AtLeast: "is since"}
	testWords = map[Test]string{
		Is: "is", IsNot: "is not", Under: "is under", AtMost: "is at most", Over: "is over", AtLeast: "is at least", Contains: "contains",
		Lacks: "does not contain", Empty: "is empty", Filled: "is not empty", Below: "comes after", Above: "comes before",
	}
)

// String says the query in words, for people and for models.
func (q Query) String() string {
	column, group := q.Column, q.Group
	if q.Period != "" && group != "" {
		group = q.Period + " of " + group
	} else if q.Period != "" {
		column = q.Period + " of " + column
	}
	text, where := measured(q.Op, column), conditions(q.Where)
	switch q.Op {
	case List:
		text = "every " + column
	case First, Last:
		text = string(q.Op) + " " + column
	case Most, Least:
		text = column + " with the " + map[Op]string{Most: "highest ", Least: "lowest "}[q.Op] + measured(q.Measure, q.By)
	case Difference, Distance:
		return "difference in " + measured(q.Measure, column) + where + " and" + conditions(q.Versus)
	case Share:
		if text = "percentage of the " + measured(q.Measure, column); len(q.Versus) > 0 {
			return text + conditions(q.Versus) + " that is" + where
		}
	}
	if group != "" {
		text += " for each " + group
	}
	return text + where
}

func measured(op Op, column string) string {
	return strings.TrimSpace(aggregateWords[op] + " " + column)
}

func conditions(filters []Filter) string {
	var text string
	for i, f := range filters {
		if i == 0 {
			text += " where "
		} else {
			text += " and "
		}
		test := testWords[f.Test]
		if inTime := timeWords[f.Test]; inTime != "" && len(f.Values) > 0 && len(f.Values[0]) > len("2006") && periodForm.MatchString(f.Values[0]) {
			test = inTime
		}
		text += strings.TrimSpace(f.Column + " " + test + " " + strings.Join(f.Values, " or ") + f.Other)
	}
	return text
}
