package batch_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/batch"
	"tandem/skills"
)

func inBothFormats(t *testing.T, test func(t *testing.T, c batch.Config)) {
	for _, name := range []string{"out.jsonl", "out.csv"} {
		t.Run(name, func(t *testing.T) { test(t, batch.Config{Output: scratch(t, name)}) })
	}
}

func wantRan(t *testing.T, s *service, want ...string) {
	t.Helper()
	if got := s.takeRan(); !slices.Equal(got, want) {
		t.Fatalf("ran %q, want %q", got, want)
	}
}

func TestOnlyMissingOrChangedRowsRun(t *testing.T) {
	inBothFormats(t, func(t *testing.T, c batch.Config) {
		s := new(service)
		first, _ := s.mustRun(t, tasks("a", "b", "b", "=c"), c)
		wantRan(t, s, "a", "b", "b", "=c")

		s = new(service) // the output alone is enough
		if again, summary := s.mustRun(t, tasks("a", "b", "b", "=c"), c); again != first || summary.Kept != 4 || summary.Verified != 4 {
			t.Errorf("%+v: the output changed:\n%s\n%s", summary, first, again)
		}
		wantRan(t, s)
		s.mustRun(t, tasks("new", "=c", "b", "A", "b", "b"), c)
		wantRan(t, s, "new", "A", "b")
		if left, _ := os.ReadDir(filepath.Dir(c.Output)); len(left) != 1 {
			t.Errorf("left behind: %v", left)
		}

		c.Every.Fast = true
		s.mustRun(t, tasks("new"), c)
		wantRan(t, s, "new")
		if err := os.Remove(c.Output); err != nil {
			t.Fatal(err)
		}
		s.mustRun(t, tasks("new"), c)
		wantRan(t, s, "new")
	})
}

func TestAnOutputCutAnywhereIsCompletedWithoutRunningARowTwice(t *testing.T) {
	inBothFormats(t, func(t *testing.T, c batch.Config) {
		s, input := new(service), tasks("a", "two\nlines, \"quoted\"", "c")
		whole, _ := s.mustRun(t, input, c)
		s.takeRan()
		secondRow := strings.Index(whole, "two")
		for cut := len(whole) - 1; cut >= secondRow; cut -= 7 {
			write(t, c.Output, whole[:cut])
			if got, _ := s.mustRun(t, input, c); got != whole {
				t.Fatalf("cut at %d: got\n%s\nwant\n%s", cut, got, whole)
			}
			wantRan(t, s)
		}
	})
}

// interruptAt makes a service that interrupts the batch when it comes to an input, and ends that
// task with the given result.
func interruptAt(t *testing.T, input string, result harness.Result) (context.Context, *service) {
	ctx, interrupt := context.WithCancel(t.Context())
	return ctx, &service{answer: func(_ context.Context, task harness.Task) harness.Result {
		if task.Input == input && ctx.Err() == nil {
			interrupt()
			return result
		}
		return echo(task)
	}}
}

func TestAnInterruptedRowRunsAgainOnlyIfItDidNothing(t *testing.T) {
	for name, c := range map[string]struct {
		result harness.Result
		want   []string
	}{
		"cancelled":      {harness.Result{Status: harness.Cancelled}, []string{"a", "b"}},
		"done meanwhile": {harness.Result{Status: harness.Done}, []string{"b"}},
		"after a step":   {harness.Result{Status: harness.Cancelled, Steps: []harness.Step{{Skill: "ticket", Args: []byte("{}")}}}, []string{"b"}},
		"mid-effect":     {harness.Result{Status: harness.Cancelled, Error: &skills.Error{Code: harness.CodeEffectUnknown}}, []string{"b"}},
	} {
		t.Run(name, func(t *testing.T) {
			config := batch.Config{Output: scratch(t, "out.jsonl")}
			ctx, s := interruptAt(t, "a", c.result) // before any line is written
			if _, _, err := s.run(ctx, tasks("a", "b"), config); !errors.Is(err, context.Canceled) {
				t.Fatal(err)
			}
			wantRan(t, s, "a")
			s.mustRun(t, tasks("a", "b"), config)
			wantRan(t, s, c.want...)
		})
	}
}

func TestAnInterruptedRerunLosesNoEarlierResult(t *testing.T) {
	inBothFormats(t, func(t *testing.T, c batch.Config) {
		new(service).mustRun(t, tasks("a", "b"), c)
		ctx, s := interruptAt(t, "new", harness.Result{Status: harness.Cancelled})
		if _, _, err := s.run(ctx, tasks("new", "a", "b"), c); err == nil {
			t.Fatal("it was not interrupted")
		}
		s = new(service)
		s.mustRun(t, tasks("new", "a", "b"), c)
		wantRan(t, s, "new")
	})
}

func TestRetryRedoesFailuresButNoPossibleEffect(t *testing.T) {
	inBothFormats(t, func(t *testing.T, c batch.Config) {
		s := &service{answer: func(_ context.Context, task harness.Task) harness.Result {
			if task.Input == "fine" {
				return echo(task)
			}
			step := harness.Step{Args: []byte("{}"), Changed: task.Input == harness.CodeOverBudget}
			return harness.Result{Status: harness.Failed, Error: &skills.Error{Code: task.Input}, Steps: []harness.Step{step}}
		}}
		input := tasks("fine", harness.CodeUnavailable, harness.CodeEffectUnknown, harness.CodeOverBudget)
		s.mustRun(t, input, c)
		s.takeRan()
		if _, summary := s.mustRun(t, input, c); summary.Failed != 3 {
			t.Errorf("%+v", summary)
		}
		wantRan(t, s)
		c.Retry = true
		for range 2 {
			s.mustRun(t, input, c)
			wantRan(t, s, harness.CodeUnavailable)
		}
	})
}

func TestLimitTriesAFewAndDropsNoResult(t *testing.T) {
	inBothFormats(t, func(t *testing.T, c batch.Config) {
		s, limited := new(service), c
		limited.Limit = 2
		s.mustRun(t, tasks("a", "b", "c"), limited)
		wantRan(t, s, "a", "b")
		whole, _ := s.mustRun(t, tasks("a", "b", "c"), c)
		wantRan(t, s, "c")
		if got, _ := s.mustRun(t, tasks("a", "b", "c", "d"), limited); got != whole {
			t.Errorf("got\n%s\nwant\n%s", got, whole)
		}
		wantRan(t, s)
	})
}

func TestOtherFilesAreLeftAlone(t *testing.T) {
	inBothFormats(t, func(t *testing.T, c batch.Config) {
		own, _ := new(service).mustRun(t, tasks("a"), c)
		foreign := []string{
			"my notes", "my notes\n", tasks("a"), "id,input\n1,a\n", `{"task_id":"1","status":"done"}`, "{\n", "\x89PNG\x00\"",
			"remark\n" + own, own + "total,3\n", own + "remark\nand another", strings.Replace(own, "input,", "input,my column,", 1) + "x",
		}
		for _, text := range foreign {
			write(t, c.Output, text)
			s := new(service)
			got, _, err := s.run(t.Context(), tasks("b"), c)
			if err == nil || !strings.Contains(err.Error(), "left as it is") || got != text || len(s.ran) > 0 {
				t.Errorf("%q: got %v, and the file holds %q", text, err, got)
			}
			if left, _ := os.ReadDir(filepath.Dir(c.Output)); len(left) != 1 {
				t.Fatalf("left behind: %v", left)
			}
		}

		write(t, c.Output, tasks("a"))
		c.Input = open(t, c.Output)
		if got, _, err := new(service).run(t.Context(), "", c); err == nil || !strings.Contains(err.Error(), "is the input") || got != tasks("a") {
			t.Errorf("got %v, and the file holds %q", err, got)
		}
	})
}

func TestTwoBatchesCannotShareAnOutput(t *testing.T) {
	c := batch.Config{Output: scratch(t, "out.jsonl")}
	var second error
	s := &service{answer: func(ctx context.Context, task harness.Task) harness.Result {
		_, _, second = new(service).run(ctx, tasks("b"), c)
		return echo(task)
	}}
	if out, _ := s.mustRun(t, tasks("a"), c); !slices.Equal(answers(t, out), []string{"a"}) || second == nil || !strings.Contains(second.Error(), "another tandem batch") {
		t.Errorf("the second batch: %v; the output: %s", second, out)
	}
}

func TestAMistypedKeyLeavesTheEarlierResults(t *testing.T) {
	input := scratch(t, "in.jsonl")
	write(t, input, `{"other": 1}`+"\n"+`{"name": "a"}`)
	c := batch.Config{Input: open(t, input), Output: scratch(t, "out.jsonl"), Template: "{{name}}"}
	before, _ := new(service).mustRun(t, "", c)
	c.Template = "{{nmae}}"
	if after, _, err := new(service).run(t.Context(), "", c); err == nil || !strings.Contains(err.Error(), `"nmae"`) || after != before {
		t.Errorf("got %v, and the file holds %s", err, after)
	}
}
