package harness_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/skills"
)

func TestBadTasksFailBeforeAnyCall(t *testing.T) {
	r := setup{}.start(t)
	for _, c := range []struct {
		task          harness.Task
		code, message string
	}{
		{harness.Task{Input: " \n"}, harness.CodeInvalidTask, "input: it is empty"},
		{harness.Task{Input: "a", Mode: "quick"}, harness.CodeInvalidTask, "mode:"},
		{harness.Task{Input: "a", Skill: "polygons"}, harness.CodeInvalidTask, "calculator, polygon"},
		{harness.Task{Input: "a", Deadline: "soon"}, harness.CodeInvalidTask, "deadline:"},
		{harness.Task{Input: "a", Schema: json.RawMessage(`{"type":"thing"}`)}, harness.CodeInvalidTask, "schema:"},
		{harness.Task{Input: "a", Documents: []harness.Document{{Name: "a.png", Data: []byte{0x89, 0}}}}, harness.CodeInvalidTask, "a.png"},
		{harness.Task{Input: strings.Repeat("word ", 10_000)}, harness.CodeTooLong, "window"},
		{harness.Task{Input: strings.Repeat("word ", 100_000)}, harness.CodeTooLong, "limit"},
		{harness.Task{Input: "1/0"}, skills.CodeUndefined, "zero"},
		{harness.Task{Input: "9^9^9"}, skills.CodeTooLarge, ""},
		{harness.Task{Input: "Count the triangles in a regular 1000000-gon.", Skill: "polygon"}, skills.CodeTooLarge, ""},
	} {
		wantFailure(t, r.run(c.task, harness.Options{}), c.code, c.message)
	}
	if calls := r.server.Calls(); len(calls) > 0 {
		t.Errorf("%d calls were made", len(calls))
	}
}

func TestGarbageEndsWithinTheBudget(t *testing.T) {
	s := both(mind{think: func(fakemodel.Call) string { return `{"answer": oops` }})
	wantFailure(t, s.start(t).ask(hexagon), harness.CodeBadReply, "oops")

	s.config.Budget.Calls = 3
	r := s.start(t)
	wantFailure(t, r.ask(hexagon), harness.CodeOverBudget, "3 model calls")
	if made := r.calls("small") + r.calls("big"); made != 3 {
		t.Errorf("%d calls on a budget of 3", made)
	}
}

func TestAnExecutorHasTheTasksTenMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := skills.Define("slow", "d", func(ctx context.Context, f struct{ Seconds int }) (int, error) {
			select {
			case <-time.After(time.Duration(f.Seconds) * time.Second):
				return 1, nil
			case <-ctx.Done():
				return 0, skills.Errorf(harness.CodeExecutor, "it was stopped: %v", ctx.Err())
			}
		})
		r := setup{skills: []skills.Skill{slow}}.start(t)
		wantVerdict(t, r.Call(t.Context(), "slow", json.RawMessage(`{"Seconds":599}`), harness.Options{}), harness.Unverified, "1", "")
		wantFailure(t, r.Call(t.Context(), "slow", json.RawMessage(`{"Seconds":601}`), harness.Options{}), harness.CodeOverBudget, "10m0s")
	})
}

func TestACheckThatCannotBePaidForHasNotPassed(t *testing.T) {
	s := both(mind{tool: "shipping", form: parcelForm})
	s.config.Budget.Calls = 1
	wantVerdict(t, s.start(t).ask(parcel), harness.Unverified, "17", "second reading failed")
}

func TestMissingModels(t *testing.T) {
	s := both(mind{form: hexagonForm})
	s.fake = func(c *fakemodel.Config) { c.Models = []string{"big"} }
	got := s.start(t).run(harness.Task{Input: hexagon, Skill: "polygon"}, harness.Options{})
	if wantVerdict(t, got, harness.Verified, "82", "big"); !strings.Contains(strings.Join(got.Notices, ""), "worker small is not available") {
		t.Errorf("notices %q", got.Notices)
	}
	s.fake = func(c *fakemodel.Config) { c.Models = []string{"other"} }
	wantFailure(t, s.start(t).ask(hexagon), harness.CodeMissingModel, "big")
}

func TestAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := both(mind{form: hexagonForm}).start(t)
		r.server.SetFault(fakemodel.Down)
		wantFailure(t, r.ask(hexagon), harness.CodeUnavailable, "")
		wantFailure(t, r.run(harness.Task{Input: hexagon, Deadline: "1m"}, harness.Options{Patience: -1}), harness.CodeDeadline, "")

		time.AfterFunc(time.Minute, func() { r.server.SetFault(fakemodel.None) })
		wantVerdict(t, r.run(harness.Task{Input: hexagon}, harness.Options{Patience: -1}), harness.Verified, "82", "")
	})
}

func TestCancellingStopsTheTask(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := both(mind{form: hexagonForm})
		s.fake = func(c *fakemodel.Config) { c.Delay = time.Minute }
		r := s.start(t)
		ctx, cancel := context.WithCancel(t.Context())
		time.AfterFunc(time.Second, cancel)
		start := time.Now()
		if got := r.Run(ctx, harness.Task{Input: hexagon}, harness.Options{}); got.Status != harness.Cancelled || time.Since(start) != time.Second {
			t.Errorf("%s after %s", got.Status, time.Since(start))
		}
	})
}

func TestACrashingSkillFailsAlone(t *testing.T) {
	crash := skills.Define("crash", "d", func(context.Context, struct{}) (int, error) { panic("boom") })
	r := setup{skills: []skills.Skill{crash}}.start(t)
	wantFailure(t, r.Call(t.Context(), "crash", json.RawMessage("{}"), harness.Options{}), harness.CodeExecutor, "boom")
	wantVerdict(t, r.ask("1+1"), harness.Verified, "2", "")
}
