package harness_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/papers"
	"tandem/internal/skilltest"
	"tandem/pool"
)

func TestAnExamIsSatOnceForEachDigest(t *testing.T) {
	s := both(mind{form: hexagonForm})
	s.config.Dir = t.TempDir()
	examined := func() int {
		r := s.start(t)
		wantVerdict(t, r.ask(hexagon), harness.Verified, "82", "")
		return len(r.server.Calls()) - r.calls("small")
	}
	first, again := examined()-1, examined() // the skills too are embedded just once
	s.fake = func(c *fakemodel.Config) { c.Digests["small"] = "dddddddddddd" }
	if renewed := examined(); first-again != 8 || renewed != first {
		t.Errorf("other calls: %d at first, %d again, %d with new weights", first, again, renewed)
	}
}

func TestExamineGradesEachModelInEachKind(t *testing.T) {
	grades, err := setup{worker: mind{dunce: true}}.start(t).Examine(t.Context(), harness.Options{})
	if err != nil || len(grades) != 6 {
		t.Fatal(grades, err)
	}
	for _, g := range grades {
		if g.Passed != (g.Model == "big") {
			t.Errorf("%+v", g)
		}
	}
}

func TestAnExamAllowsOneMiss(t *testing.T) {
	for misses, passes := range map[int]bool{1: true, 2: false} {
		slips := mind{dunce: true, think: func(c fakemodel.Call) string {
			for _, paper := range papers.ByKind {
				for _, q := range paper.Questions[:misses] {
					if slices.Contains(c.Messages, fakemodel.Message{Role: "user", Content: q.Task}) {
						return "{}"
					}
				}
			}
			answer, _ := skilltest.ExamAnswer(c)
			return answer
		}}
		grades, err := setup{worker: slips}.start(t).Examine(t.Context(), harness.Options{})
		if err != nil || len(grades) == 0 {
			t.Fatal(grades, err)
		}
		for _, g := range grades {
			if g.Model == "small" && g.Passed != passes {
				t.Errorf("with %d misses: %+v", misses, g)
			}
		}
	}
}

func TestIdenticalCallsShareOneGenerationButNoSecondReading(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := both(mind{tool: "shipping", form: parcelForm})
		s.config.CacheBytes = 1 << 20
		s.fake = func(c *fakemodel.Config) { c.Delay = time.Second }
		r := s.start(t)
		task := harness.Task{Input: parcel, Skill: "shipping"}
		var tasks sync.WaitGroup
		for range 5 {
			tasks.Go(func() { wantVerdict(t, r.Run(t.Context(), task, harness.Options{}), harness.Verified, "17", "") })
		}
		tasks.Wait()
		wantVerdict(t, r.run(task, harness.Options{}), harness.Verified, "17", "")
		if first, second := r.calls("small"), r.calls("big"); first != 1 || second != 6 {
			t.Errorf("%d first and %d second readings, want 1 and 6", first, second)
		}
	})
}

func TestWithNoDigestGradesAndRepliesLastAnHour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := both(mind{form: hexagonForm})
		s.config.CacheBytes = 1 << 20
		s.fake = func(c *fakemodel.Config) { c.Kind = "openai" }
		s.endpoint = func(e *pool.Endpoint) { e.Kind, e.URL = pool.OpenAI, "https://models" }
		r := s.start(t)
		for i, pause := range []time.Duration{0, time.Hour - time.Second, 2 * time.Second} {
			time.Sleep(pause)
			before, readings := len(r.server.Calls()), r.calls("small")
			wantVerdict(t, r.run(harness.Task{Input: hexagon, Skill: "polygon"}, harness.Options{}), harness.Verified, "82", "")
			read := r.calls("small") - readings
			if examined, want := len(r.server.Calls())-before-read, i != 1; (read > 0) != want || (examined >= 8) != want {
				t.Errorf("after %v more: %d readings and %d other calls", pause, read, examined)
			}
		}
	})
}

func TestTheCacheIsBoundedAndCanBeOff(t *testing.T) {
	for bytes, want := range map[int64]int{0: 4, 700: 3, 1 << 20: 2} {
		s := setup{}
		s.config.CacheBytes = bytes
		r := s.start(t)
		for _, input := range []string{"one", "one", "two", "one"} {
			r.run(harness.Task{Input: input, Mode: harness.Direct}, harness.Options{})
		}
		if got := r.calls("big"); got != want {
			t.Errorf("a cache of %d bytes let %d calls through, want %d", bytes, got, want)
		}
	}
}

func TestAReplayNeedsNoModel(t *testing.T) {
	s := setup{worker: mind{form: "no <form> here"}, planner: mind{tool: "shipping", form: parcelForm}}
	r := s.start(t)
	task, options := harness.Task{Input: parcel}, harness.Options{TaskID: "t"}
	original := r.run(task, options)
	original.Usage = harness.Usage{}

	var stored []harness.Event
	if data, err := json.Marshal(r.trace); err != nil || json.Unmarshal(data, &stored) != nil {
		t.Fatal(err)
	}
	idle := s.start(t)
	if again := idle.Replay(t.Context(), task, stored, options); !reflect.DeepEqual(again, original) || len(idle.server.Calls()) > 0 {
		t.Errorf("replayed %+v\noriginal %+v", again, original)
	}
	wantFailure(t, idle.Replay(t.Context(), harness.Task{Input: parcel + "!"}, stored, options), harness.CodeNotRecorded, "")
}
