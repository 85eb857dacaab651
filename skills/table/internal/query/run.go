package query

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/document/grid"
	"tandem/skills"
)

// A Result is the answer to a query.
type Result struct {
	Value json.RawMessage
	Text  string
	Rows  []int32 // the records that it came from

	Notices, Doubts []string

	run *run
}

// A run is a query bound to a table, and what was found.
type run struct {
	Query
	table             *grid.Table
	column, by, group *grid.Column
	where, versus     []condition

	rows   []int32
	number *big.Rat // of an aggregate, a difference or a share
	groups []group  // of an aggregate for each group, or the winners among groups

	notices, doubts []string
}

// Run computes a query. Its errors are *skills.Error.
func Run(t *grid.Table, q Query) (Result, error) {
	r := &run{Query: q, table: t}
	if err := r.bindAll(); err != nil {
		return Result{}, err
	}
	r.rows = r.selectRows(r.where)
	if len(r.rows) == 0 && q.Op != Count && q.Op != Distinct && q.Op != List && q.Op != Share {
		return Result{}, r.noRows(q.Where)
	}
	var err error
	switch q.Op {
	case Lookup, List:
		r.inspectScale(r.column)
	case First, Last:
		r.takeEnd()
	case Most, Least:
		err = r.rank()
	case Difference, Distance, Share:
		err = r.compare()
	default:
		err = r.summarise()
	}
	if err != nil {
		return Result{}, err
	}
	value, text, err := r.present()
	return Result{Value: value, Text: text, Rows: r.rows, Notices: r.notices, Doubts: r.doubts, run: r}, err
}

func (r *run) noRows(filters []Filter) error {
	if len(filters) == 0 {
		return skills.Errorf(skills.CodeUndefined, "the table has no rows under its header; export it again")
	}
	return skills.Errorf(skills.CodeUndefined, "the table has no row%s; check the values against the table", conditions(filters))
}

func (r *run) bindAll() (err error) {
	ranks, compares := r.Op == Most || r.Op == Least, r.Op == Difference || r.Op == Distance || r.Op == Share
	aggregates := slices.Contains(Aggregates, r.Op)
	for _, misfit := range []struct {
		field string
		is    bool
	}{
		{"measure", r.Measure != "" && !ranks && !compares},
		{"by", r.By != "" && (!ranks || r.Measure == Count)},
		{"column", r.Column != "" && (r.Op == Count || compares && r.Measure == Count)},
		{"group", r.Group != "" && !aggregates},
		{"versus", len(r.Versus) > 0 && !compares},
		{"period", r.Period != "" && (compares || aggregates && r.Group == "")},
	} {
		if misfit.is {
			return skills.Errorf(skills.CodeInvalidForm, "%s has no meaning in this %s query; leave it out", misfit.field, r.Op)
		}
	}
	if compares {
		r.Measure = cmp.Or(r.Measure, Sum)
	}
	if r.Op != Count && (!compares || r.Measure != Count) {
		measure := r.Op
		if compares {
			measure = r.Measure
		}
		if r.column, err = r.findFor(measure, r.Column, "column"); err != nil {
			return err
		}
	}
	if ranks && r.Measure != Count {
		if r.by, err = r.findFor(cmp.Or(r.Measure, Max), r.By, "by"); err != nil {
			return err
		}
	}
	if r.Group != "" {
		if r.group, err = r.find(r.Group, "group"); err != nil {
			return err
		}
	}
	if r.Period != "" && cmp.Or(r.group, r.column).Kind != grid.Dates {
		return skills.Errorf(skills.CodeInvalidForm, "%s holds no dates; leave out period", cmp.Or(r.group, r.column).Name)
	}
	if r.where, err = r.bind(r.Where); err != nil {
		return err
	}
	r.versus, err = r.bind(r.Versus)
	return err
}

func (r *run) find(name, field string) (*grid.Column, error) {
	names := make([]string, len(r.table.Columns))
	for i, c := range r.table.Columns {
		if names[i] = c.Name; grid.Fold(c.Name) == grid.Fold(name) {
			return c, nil
		}
	}
	return nil, skills.Errorf(skills.CodeInvalidForm, "%s names the column %q; the table has %.500s", field, name, strings.Join(names, ", "))
}

// findFor also checks that the operation can work on the column.
func (r *run) findFor(op Op, name, field string) (*grid.Column, error) {
	c, err := r.find(name, field)
	if err != nil || !slices.Contains([]Op{Sum, Mean, Median, Min, Max}, op) {
		return c, err
	}
	// Only a single date or time can be shown, so there is no arithmetic on them.
	single := (op == Min || op == Max) && (r.Op == op && r.Group == "" || r.Op == Most || r.Op == Least)
	if c.Kind == grid.Texts && slices.ContainsFunc(c.Values, grid.Overlong) {
		return nil, skills.Errorf(skills.CodeTooLarge, "%s has no %s: %v", c.Name, op, grid.ErrOverlong)
	}
	if c.Kind == grid.Texts && r.table.Len() > 0 || c.Kind > grid.Numbers && !single {
		return nil, skills.Errorf(skills.CodeInvalidForm, "%s does not hold numbers, so it has no %s; name another column", c.Name, op)
	}
	r.readsNumbers(c)
	return c, nil
}

var scaledName = regexp.MustCompile(`(?i)\b(thousands?|millions?|billions?|000s?|cents|[$€£]?(k|bn|mn))\b|[$€£] ?m\b`)

// readsNumbers takes over what the table's reader assumed about a column's numbers or dates.
func (r *run) readsNumbers(c *grid.Column) {
	for _, text := range c.Notices {
		r.notice("%s", text)
	}
	for _, text := range c.Doubts {
		r.doubt("%s", text)
	}
	r.inspectScale(c)
}

func (r *run) inspectScale(c *grid.Column) {
	if c.Kind == grid.Numbers && scaledName.MatchString(c.Name) {
		r.doubt("the figures of %s were not scaled as its name says", c.Name)
	}
}

// inspectLabels recognises a label that is written once, over the rows that it is meant for.
func (r *run) inspectLabels(c *grid.Column) {
	if len(c.Codes) == 0 || c.Codes[0] == 0 || !slices.Contains(c.Codes, 0) {
		return
	}
	uses := 0
	for _, code := range c.Codes {
		if code != 0 {
			uses++
		}
	}
	if uses == len(c.Values)-1 || c == r.table.Columns[0] {
		r.doubt("the empty cells of %s were not taken to repeat the one above", c.Name)
	}
}

func (r *run) notice(format string, args ...any) {
	r.notices = with(r.notices, fmt.Sprintf(format, args...))
}

func (r *run) doubt(format string, args ...any) {
	r.doubts = with(r.doubts, fmt.Sprintf(format, args...))
}

func with(texts []string, text string) []string {
	if slices.Contains(texts, text) {
		return texts
	}
	return append(texts, text)
}
