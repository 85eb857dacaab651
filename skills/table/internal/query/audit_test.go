package query

import (
	"math/big"
	"testing"

	"tandem/internal/document/grid"
)

func TestTheAuditCatchesAWrongResult(t *testing.T) {
	tables, err := grid.Read([]byte("k,n\na,1\nb,5\na,2.5\nc,4\n"), "")
	if err != nil {
		t.Fatal(err)
	}
	onlyA := []Filter{{Column: "k", Test: Is, Values: []string{"a"}}}
	for _, q := range []Query{
		{Op: Count, Where: onlyA}, {Op: Distinct, Column: "k"}, {Op: Mean, Column: "n"}, {Op: Median, Column: "n"},
		{Op: Sum, Column: "n", Group: "k"}, {Op: Lookup, Column: "n", Where: onlyA}, {Op: Last, Column: "k"},
		{Op: Most, Column: "k", By: "n"}, {Op: Most, Column: "k", By: "n", Measure: Sum},
		{Op: Share, Column: "n", Where: onlyA}, {Op: Distance, Measure: Count, Where: onlyA},
	} {
		result, err := Run(tables[0], q)
		if err != nil || !result.Audit() {
			t.Fatalf("%s: a right result fails: %v", q, err)
		}
		r := result.run
		r.rows = []int32{0}
		if r.number != nil {
			r.number.Add(r.number, big.NewRat(1, 100))
		}
		if r.group != nil {
			r.groups[0].number = big.NewRat(3, 1)
		}
		if result.Audit() {
			t.Errorf("%s: a wrong result passes", q)
		}
	}
}
