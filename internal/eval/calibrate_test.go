package eval_test

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tandem/harness"
	"tandem/internal/calibration"
	"tandem/internal/eval"
	"tandem/internal/eval/suite"
	"tandem/internal/fakemodel"
	"tandem/internal/skilltest"
	"tandem/pool"
	"tandem/skills"
)

// A reader says which number a model copies from a task that holds n, and with what odds.
type reader func(c fakemodel.Call, n string) (copied string, odds float64)

func sure(_ fakemodel.Call, n string) (string, float64) { return n, 0.99 }

func lost(fakemodel.Call, string) (string, float64) { return "null", 0.99 }

// A lab is a skill that prices stamps at 2 each, two models, and a harness that was running before any calibration.
type lab struct {
	t               *testing.T
	config          harness.Config
	server          *fakemodel.Server
	running         *harness.Harness
	worker, planner reader
	trace           []harness.Event
}

var someNumber = regexp.MustCompile(`\d+`)

func newLab(t *testing.T, dir, workerDigest string, worker, planner reader) *lab {
	l := &lab{t: t, worker: worker, planner: planner}
	l.server = fakemodel.New(fakemodel.Config{Models: []string{"big", "small"}, Digests: map[string]string{"small": workerDigest}, Reply: l.reply})
	models, err := pool.New(pool.Config{Transport: fakemodel.Network{"a": l.server},
		Endpoints: []pool.Endpoint{{URL: "http://a", Kind: pool.Ollama, Planner: "big", Worker: "small"}}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(models.Close)
	type form struct {
		N int `json:"n"`
	}
	stamps := skills.Define("stamps", "The price of stamps.", func(_ context.Context, f form) (int, error) { return 2 * f.N, nil }, func(form, int) error { return nil })
	for n := 901; n <= 903; n++ {
		stamps.Examples = append(stamps.Examples, skills.Example{Task: fmt.Sprint("Stamps ", n), Args: fmt.Appendf(nil, `{"n":%d}`, n)})
	}
	l.config = harness.Config{Pool: models, Dir: dir}
	if l.config.Skills, err = skills.NewRegistry(stamps); err != nil {
		t.Fatal(err)
	}
	if l.running, err = harness.New(l.config); err != nil {
		t.Fatal(err)
	}
	return l
}

func (l *lab) reply(c fakemodel.Call) fakemodel.Reply {
	if answer, isExam := skilltest.ExamAnswer(c); isExam {
		return fakemodel.Reply{Content: answer}
	}
	read := map[string]reader{"small": l.worker, "big": l.planner}[c.Model]
	if strings.Contains(string(c.Schema), `"tool"`) {
		return fakemodel.Reply{Content: `{"tool":"stamps"}`}
	}
	copied, odds := read(c, someNumber.FindString(c.Last()))
	return fakemodel.Reply{Content: `{"n":` + copied + `}`, Logprob: math.Log(odds)}
}

// orders is a suite of the numbers up to last. The label of a trap is one that no reading meets.
func orders(t *testing.T, last int, trap int) suite.Suite {
	var text strings.Builder
	for n := 1; n <= last; n++ {
		want := 2 * n
		if n == trap {
			want = -1
		}
		fmt.Fprintf(&text, `{"input": "Stamps %d", "skill": "stamps", "expect": {"number": %d}}`+"\n", n, want)
	}
	s, err := suite.Parse("orders", []byte(text.String()))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func (l *lab) calibrate(want calibration.Tuning, suites ...suite.Suite) eval.Calibration {
	l.t.Helper()
	bench, err := eval.NewBench(l.config, eval.Options{OwnSkills: true, Patience: time.Minute}, nil)
	if err != nil {
		l.t.Fatal(err)
	}
	setup, err := bench.Prepare(l.t.Context(), []eval.Mode{"auto"})
	if err != nil {
		l.t.Fatal(err)
	}
	learnt, err := eval.Plan{Runner: bench, Setup: setup}.Calibrate(l.t.Context(), suites, calibration.In(l.config.Dir), func(string) {})
	if got, found := learnt.Skills["stamps"]; err != nil || !found || got.Tuning != want {
		l.t.Fatalf("want %s, got %s%v", want, learnt, err)
	}
	return learnt
}

// ask runs a task on the harness that was there all along, and checks that a replay ends the same way.
func (l *lab) ask(input string, fast bool) harness.Result {
	l.t.Helper()
	l.trace = nil
	task := harness.Task{Input: input, Fast: fast}
	got := l.running.Run(l.t.Context(), task, harness.Options{Trace: func(e harness.Event) { l.trace = append(l.trace, e) }})
	if again := l.running.Replay(l.t.Context(), task, l.trace, harness.Options{}); again.Verdict != got.Verdict || again.Answer != got.Answer {
		l.t.Errorf("%+v was replayed as %+v", got, again)
	}
	return got
}

func (l *lab) traced(text string) bool {
	all, _ := json.Marshal(l.trace)
	return strings.Contains(string(all), text)
}

func TestExamplesAreHeldOutAndShowAWorkerThatAlwaysFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dir := t.TempDir()
		l := newLab(t, dir, "aaaaaaaaaaaa", lost, sure)
		if got := l.ask("Stamps 4", false); got.Usage.Worker.Calls != 1 {
			t.Fatalf("got %+v", got)
		}
		l.calibrate(calibration.Tuning{SkipWorker: true})
		for _, c := range l.server.Calls() {
			if n := someNumber.FindString(c.Last()); strings.HasPrefix(c.Last(), "Stamps 90") && strings.Count(fmt.Sprint(c.Messages), n) != 1 {
				t.Errorf("the example was shown in its own prompt: %v", c.Messages)
			}
		}
		if got := l.ask("Stamps 4", false); got.Answer != "8" || got.Usage.Worker.Calls != 0 || !l.traced("as calibrated: the worker is skipped") {
			t.Errorf("got %+v", got)
		}

		other := newLab(t, dir, "bbbbbbbbbbbb", sure, sure)
		if got := other.ask("Stamps 4", false); got.Verdict != harness.Verified || !other.traced("made with other models") {
			t.Errorf("with another digest, got %+v", got)
		}
	})
}

func TestTooFewCasesLeaveEarlierSettingsAlone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t, t.TempDir(), "aaaaaaaaaaaa", lost, sure)
		l.calibrate(calibration.Tuning{SkipWorker: true}, orders(t, 3, 0))
		l.calibrate(calibration.Tuning{SkipWorker: true}, orders(t, 1, 0))
		l.worker = sure
		l.calibrate(calibration.Tuning{}, orders(t, 3, 0))
	})
}

func TestTheWayThatAModelReadsBestIsUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		only := func(suits func(fakemodel.Call) bool) reader {
			return func(c fakemodel.Call, n string) (string, float64) {
				return map[bool]string{true: n, false: "null"}[suits(c)], 0.99
			}
		}
		l := newLab(t, t.TempDir(), "aaaaaaaaaaaa",
			only(func(c fakemodel.Call) bool { return len(c.Messages) == 2 }),
			only(func(c fakemodel.Call) bool { return len(c.Messages) > 2 }))
		l.calibrate(calibration.Tuning{AskWorker: calibration.Plain}, orders(t, 3, 0))
		if got := l.ask("Stamps 4", false); got.Verdict != harness.Verified {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAFastTaskEscalatesWhereTheWorkerWasUnsureAndWrong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t, t.TempDir(), "aaaaaaaaaaaa", func(c fakemodel.Call, n string) (string, float64) {
			if strings.Contains(c.Last(), "77") {
				return "77", 0.4
			}
			return n, 0.99
		}, sure)
		s := orders(t, 4, 0)
		for i := range 3 {
			s.Cases[i].Task.Input += ", says 77"
		}
		l.calibrate(calibration.Tuning{EscalateBelow: 0.5}, s)
		for input, tier := range map[string]string{"Stamps 4, says 77": "planner", "Stamps 4": "worker"} {
			if got := l.ask(input, true); got.Answer != "8" || got.Steps[0].Tier != tier {
				t.Errorf("%s: got %+v", input, got)
			}
		}
	})
}

func TestOneWrongAnswerTightensAndOnlyManyRightOnesLoosen(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t, t.TempDir(), "aaaaaaaaaaaa", sure, func(_ fakemodel.Call, n string) (string, float64) {
			return n, map[bool]float64{true: 0.69, false: 0.99}[n == "2"]
		})
		tight := calibration.Tuning{VerifyAbove: 0.85}
		if learnt := l.calibrate(tight, orders(t, 2, 2)); len(learnt.WronglyVerified) != 1 {
			t.Errorf("got %s", learnt)
		}
		if unsure, firm := l.ask("Stamps 2", false), l.ask("Stamps 3", false); !strings.Contains(unsure.Reason, "odds above 0.85") || firm.Verdict != harness.Verified {
			t.Errorf("got %+v and %+v", unsure, firm)
		}
		l.calibrate(tight, orders(t, 2, 0))
		l.calibrate(calibration.Tuning{VerifyAbove: 1}, orders(t, 1, 1))
		if got := l.ask("Stamps 3", false); got.Verdict != harness.Unverified {
			t.Errorf("after a wrong answer that the models were sure of, got %+v", got)
		}
	})
}

// A flawless runner has every case verified, and right if it expects 1.
type flawless struct{ eval.Runner }

func (flawless) Try(context.Context, eval.Request) (eval.Attempt, error) {
	return eval.Attempt{Result: harness.Result{Status: harness.Done, Value: json.RawMessage("1"), Verdict: harness.Verified, Route: harness.Route{Skill: "one"}}}, nil
}

func TestABarIsLiftedByALowerBoundOnDistinctCases(t *testing.T) {
	file := calibration.In(t.TempDir())
	setup := eval.Setup{Skills: []string{"one"}, Conditions: eval.Conditions{Build: eval.Build(), Models: []eval.Model{{Tier: pool.Planner, Name: "big"}}}}
	var inputs []string
	for n := range 73 {
		inputs = append(inputs, fmt.Sprint("case ", n))
	}
	for i, step := range []struct {
		inputs []string
		bar    float64
	}{{[]string{"missed?"}, 1}, {append(inputs[:72:72], inputs[0]), 1}, {inputs, 0}} {
		learnt, err := eval.Plan{Runner: flawless{}, Setup: setup}.Calibrate(t.Context(), []suite.Suite{suiteOf(t, "a", step.inputs...)}, file, func(string) {})
		if err != nil || learnt.Skills["one"].VerifyAbove != step.bar {
			t.Errorf("step %d: got %s%v", i, learnt, err)
		}
	}
}

func TestADamagedCalibrationIsNamedAndSetAside(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := newLab(t, t.TempDir(), "aaaaaaaaaaaa", sure, sure)
		path := calibration.In(l.config.Dir).Path
		for _, text := range []string{
			`{"profiles": [`,
			`{"profiles": []}, {"skills": {"stamps": {"verify_above": 1}}}]}`,
			`{"profiles": [{"skills": {"stamps": {"verify_abov": 1}}}]}`,
			`{"profiles": [{"skills": {"stamps": {"ask_worker": "nicely"}}}]}`,
		} {
			if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
			if got := l.ask("Stamps 4", false); got.Verdict != harness.Verified || !strings.Contains(fmt.Sprint(got.Notices), path) {
				t.Errorf("%s: got %+v", text, got)
			}
		}
		l.calibrate(calibration.Tuning{})
		if _, err := os.Stat(path + ".damaged"); err != nil || len(l.ask("Stamps 4", false).Notices) > 0 {
			t.Errorf("the file was not replaced and kept: %v", err)
		}
	})
}
