package eval_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/eval"
	"tandem/internal/eval/suite"
)

// A scripted runner answers 1 to every case, at one model second each. A case's input chooses the exceptions.
type scripted struct {
	tried  int
	failAt int
}

func (*scripted) Prepare(context.Context, []eval.Mode) (eval.Setup, error) { return eval.Setup{}, nil }

func (s *scripted) Try(_ context.Context, r eval.Request) (eval.Attempt, error) {
	if s.tried++; s.tried == s.failAt {
		return eval.Attempt{}, errors.New("outage")
	}
	says := func(word string) bool { return strings.Contains(r.Task.Input, word) }
	a := eval.Attempt{Latency: float64(s.tried), Disturbed: says("disturbed")}
	a.Result = harness.Result{Status: harness.Done, Value: json.RawMessage("1"), Verdict: harness.Unverified}
	a.Result.Usage.Planner = harness.Cost{Calls: 1, PromptTokens: 10, Seconds: 1}
	switch {
	case r.Mode == "direct" && says("hard"):
		a.Result.Value = json.RawMessage("0")
	case r.Mode == "auto" && says("parsed"):
		a.Result.Verdict, a.Result.Route.By, a.Result.Usage = harness.Verified, "parser", harness.Usage{}
	case r.Mode == "auto" && says("sure"):
		a.Result.Verdict, a.Escalations = harness.Verified, map[string]int{"no_vote": 2}
	}
	return a, nil
}

// suiteOf makes a case of each input. One that ends in "?" expects 2, and so is missed.
func suiteOf(t *testing.T, name string, inputs ...string) suite.Suite {
	var text strings.Builder
	for _, input := range inputs {
		fmt.Fprintf(&text, `{"input": %q, "expect": {"number": %d}}`+"\n", input, 1+strings.Count(input, "?"))
	}
	s, err := suite.Parse(name, []byte(text.String()))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func compared(t *testing.T, suites ...suite.Suite) eval.Comparison {
	c, err := eval.Plan{Runner: new(scripted), Modes: []eval.Mode{"auto", "direct"}}.Run(t.Context(), suites)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func TestModesAreMeasuredOnTheSameCases(t *testing.T) {
	c := compared(t, suiteOf(t, "a", "plain?", "parsed", "parsed hard"), suiteOf(t, "b", "sure hard", "sure?"))
	text := strings.Join(strings.Fields(c.String()), " ")
	for _, want := range []string{
		"accuracy 60% (3/5) 20% (1/5)",
		"precision of verified 75% (3/4) - where a model read 50% (1/2) -",
		"coverage of verified 80% (4/5) 0% (0/5) where a model read 67% (2/3) 0% (0/5)",
		"model seconds 3.0 5.0 per right answer 1.0 5.0",
		"no parser took the task 33% (1/3) 0% (0/3) model seconds per right answer 3.0 -",
		"tokens read / written 30 / 0 50 / 0", "median / p95 3.0 / 5.0 8.0 / 10.0", "escalations 4 0 no vote 4 0",
		"b auto 50% (1/2)",
		"Misses: auto b/line 2 (WRONGLY VERIFIED) expected 2, got 1",
		"was wrong in 1", "do not show whether auto or direct is more accurate",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in\n%s", want, c)
		}
	}
	if got := c.Pooled[0].Interval; c.Sound() || math.Abs(got[0]-0.2307)+math.Abs(got[1]-0.8824) > 1e-3 {
		t.Errorf("sound = %v, and 3 of 5 has the interval %v", c.Sound(), got)
	}
}

func TestALeadCountsOnlyIfChanceWouldSeldomGiveIt(t *testing.T) {
	for wins, claimed := range map[int]bool{5: false, 6: true} { // 2/32 and 2/64
		c := compared(t, suiteOf(t, "a", strings.Fields(strings.Repeat("hard ", wins))...))
		if strings.Contains(c.String(), "auto is more accurate than direct") != claimed {
			t.Errorf("after %d wins: %q", wins, c.Conclusion)
		}
	}
}

func TestOnlyRunsUnderTheSameConditionsAreResumed(t *testing.T) {
	cases := []suite.Suite{suiteOf(t, "a", "one", "disturbed", "three", "four")}
	for name, c := range map[string]struct {
		change func(*eval.Plan, *[]suite.Suite)
		tries  int
	}{
		"nothing": {func(*eval.Plan, *[]suite.Suite) {}, 2},
		"a case": {func(_ *eval.Plan, s *[]suite.Suite) {
			*s = []suite.Suite{suiteOf(t, "a", "uno", "disturbed", "three", "four")}
		}, 3},
		"mode":     {func(p *eval.Plan, _ *[]suite.Suite) { p.Modes = []eval.Mode{"fast"} }, 4},
		"build":    {func(p *eval.Plan, _ *[]suite.Suite) { p.Setup.Build = "next" }, 4},
		"settings": {func(p *eval.Plan, _ *[]suite.Suite) { p.Setup.Settings = "other" }, 4},
		"weights":  {func(p *eval.Plan, _ *[]suite.Suite) { p.Setup.Models = []eval.Model{{Digest: "new"}} }, 4},
		"fresh":    {func(p *eval.Plan, _ *[]suite.Suite) { p.Reuse = eval.ReuseNone }, 4},
	} {
		plan, suites := eval.Plan{Runner: &scripted{failAt: 4}, Modes: []eval.Mode{"auto"}, Dir: t.TempDir()}, cases
		if stopped, err := plan.Run(t.Context(), suites); err == nil || stopped.Complete || len(stopped.Runs) != 3 {
			t.Fatalf("got %+v, %v", stopped, err)
		}
		c.change(&plan, &suites)
		tries := func() int {
			runner := new(scripted)
			plan.Runner = runner
			if whole, err := plan.Run(t.Context(), suites); err != nil || whole.Pooled[0].Right != 4 {
				t.Fatalf("got %+v, %v", whole, err)
			}
			return runner.tried
		}
		resumed, again := tries(), tries()
		plan.Reuse = eval.ReuseAll
		if reused := tries(); resumed != c.tries || again != 4 || reused != 1 {
			t.Errorf("%s changed: %d runs to resume, %d to measure again, %d with reuse", name, resumed, again, reused)
		}
	}
}

func TestThePageKeepsUsersTextAsText(t *testing.T) {
	var page strings.Builder
	if err := compared(t, suiteOf(t, "<i>", "sure <script>alert(1)</script>?"), suiteOf(t, "b", "parsed")).WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	for text, wanted := range map[string]bool{
		"&lt;script&gt;alert(1)": true, "<circle": true, "Wrongly verified": true,
		"<script": false, "<i>": false, "NaN": false, "ZgotmplZ": false, "http:": false, "https:": false,
	} {
		if strings.Contains(page.String(), text) != wanted {
			t.Errorf("the page has %q: %v", text, !wanted)
		}
	}
}
