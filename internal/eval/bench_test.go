package eval_test

import (
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"tandem/harness"
	"tandem/internal/eval"
	"tandem/internal/eval/suite"
	"tandem/internal/fakemodel"
	"tandem/internal/skilltest"
	"tandem/pool"
	"tandem/skills"
)

// prepared returns a bench whose planner and worker are on two servers, and a request that it takes.
func prepared(t *testing.T) (b *eval.Bench, r eval.Request, worker *fakemodel.Server) {
	config := fakemodel.Config{Kind: "ollama", Models: []string{"big", "small", "vectors"}, Reply: func(c fakemodel.Call) fakemodel.Reply {
		if answer, isExam := skilltest.ExamAnswer(c); isExam {
			return fakemodel.Reply{Content: answer}
		}
		if strings.Contains(string(c.Schema), `"call"`) && strings.Contains(string(c.Body), "Today is Monday, 2031-03-03") {
			return fakemodel.Reply{Content: `{"call":{"tool":"sail","args":{"to":"Tiree"}}}`}
		}
		return fakemodel.Reply{Content: "No idea."}
	}}
	planner, worker := fakemodel.New(config), fakemodel.New(config)
	models, err := pool.New(pool.Config{Transport: fakemodel.Network{"a": planner, "b": worker}, Endpoints: []pool.Endpoint{
		{URL: "http://a", Kind: pool.Ollama, Planner: "big", Embedder: "vectors"}, {URL: "http://b", Kind: pool.Ollama, Worker: "small"},
	}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(models.Close)
	if b, err = eval.NewBench(harness.Config{Pool: models, CacheBytes: 1 << 20}, eval.Options{Patience: time.Minute}, nil); err != nil {
		t.Fatal(err)
	}
	setup, err := b.Prepare(t.Context(), []eval.Mode{"auto"})
	if err != nil || len(setup.Exams) == 0 {
		t.Fatal(setup, err)
	}
	return b, eval.Request{Task: harness.Task{Input: "Name a river"}, Mode: "auto", Conditions: setup.Conditions}, worker
}

func TestTheFirstRunCostsWhatTheSecondDoes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, request, _ := prepared(t)
		first, err1 := b.Try(t.Context(), request)
		second, err2 := b.Try(t.Context(), request)
		one, two := first.Result.Usage, second.Result.Usage
		if err := errors.Join(err1, err2); err != nil || two.Planner.Calls == 0 || one.Planner.Calls != two.Planner.Calls || one.Embedder.PromptTokens > 20 {
			t.Errorf("got %+v, then %+v, %v", one, two, err)
		}
	})
}

func TestDirectIsToldTheDateAndTheSkillsOfACase(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, request, _ := prepared(t)
		s, err := suite.Parse("calls", []byte(`{"input": "Sail to Tiree", "now": "2031-03-03T12:00:00Z", "expect": {"skill": "sail", "args": {"to": ["Tiree"]}},`+
			`"skills": [{"name": "rest", "description": "Stay."}, {"name": "sail", "description": "Book a ferry.", "schema": {"type": "object"}}]}`))
		if err != nil {
			t.Fatal(err)
		}
		request.Task, request.Mode = s.Cases[0].Task, "direct"
		if got, err := b.Try(t.Context(), request); err != nil || !s.Cases[0].Right(got.Result) {
			t.Errorf("got %+v, %v", got, err)
		}
	})
}

func TestARunForWhichOneTierWouldStandInIsNotScored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, request, worker := prepared(t)
		worker.SetFault(fakemodel.Down)
		time.Sleep(2 * time.Minute) // for the health check
		_, err := b.Try(t.Context(), request)
		if failure, ok := errors.AsType[*skills.Error](err); !ok || failure.Code != harness.CodeUnavailable {
			t.Errorf("got %v", err)
		}
		request.Conditions.Settings = "older"
		if _, err := b.Try(t.Context(), request); err == nil || !strings.Contains(err.Error(), "changed during") {
			t.Errorf("got %v", err)
		}
	})
}
