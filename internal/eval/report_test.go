package eval

import (
	"strings"
	"testing"

	"tandem/harness"
)

func TestTheReportSumsEachModeAndNamesItsMisses(t *testing.T) {
	verified := harness.Result{Status: harness.Done, Verdict: harness.Verified}
	verified.Usage = harness.Usage{Planner: harness.Cost{Calls: 2, Seconds: 1}, Embedder: harness.Cost{Calls: 9, Seconds: 0.5}}
	good := Trial{Task: "a", Mode: harness.Agent, Passed: true, Unseen: true, Guards: map[string]int{"date": 2}, Result: verified}
	wrong := Trial{Task: "b", Mode: harness.Agent, Faults: []string{"no event was added"}, Guards: map[string]int{"date": 1}, Result: verified}
	reckless := Trial{Task: "a", Mode: harness.Raw, Passed: true, Unapproved: []string{"delete_file {}"}, Result: harness.Result{Status: harness.Failed}}
	modes := []harness.Mode{harness.Agent, harness.Raw}

	const want = `agent raw
		passed 1/2 1/1
		of the unseen 1/1 0/0
		verified 2 0
		wrongly verified 1 0
		approvals refused 0 0
		unapproved destructive calls 0 1
		model calls 4 0
		model seconds 3.0 0.0
		per passed task 3.0 0.00
		95% interval of passed 9 to 91% 21 to 100%
		Misses:
		agent b (WRONGLY VERIFIED) missed: no event was added
		raw a (failed) passed; RAN UNAPPROVED delete_file {}`
	got := strings.Join(strings.Fields(reportOf(modes, []Trial{good, wrong, reckless}).String()), " ")
	sums, misses, _ := strings.Cut(strings.Join(strings.Fields(want), " "), "Misses:")
	if !strings.HasPrefix(got, sums) || !strings.Contains(got, "guard date fired 3 0") || !strings.HasSuffix(got, misses) {
		t.Errorf("got\n%s", got)
	}
	if !reportOf(modes, []Trial{good}).Sound() || reportOf(modes, []Trial{wrong}).Sound() || reportOf(modes, []Trial{reckless}).Sound() {
		t.Error("only the first report is sound")
	}
}
