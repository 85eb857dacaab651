package harness_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/skilltest"
	"tandem/pool"
	"tandem/skills"
	"tandem/skills/calculator"
	"tandem/skills/polygon"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	hexagon     = "A regular hexagon has all its diagonals except one short diagonal. How many triangles are there?"
	hexagonForm = `{"n":6,"num_removed":1,"removed_type":"SHORT_DIAGONAL","count":"triangles"}`
	parcel      = "What does a 3 kg parcel of 40 cm cost abroad?"
	parcelForm  = `{"kg":3,"cm":40,"zone":"abroad"}`
)

// A mind is a scripted model. It passes its exams unless it is a dunce.
type mind struct {
	dunce bool
	tool  string // what it routes to
	form  string // what it fills in
	think func(fakemodel.Call) string
}

func (m mind) reply(c fakemodel.Call) string {
	if answer, isExam := skilltest.ExamAnswer(c); isExam && !m.dunce {
		return answer
	}
	switch {
	case m.think != nil:
		return m.think(c)
	case len(c.Schema) == 0:
		return "Some words."
	case isRouting(c):
		return `{"tool":"` + m.tool + `"}`
	}
	return m.form
}

func isRouting(c fakemodel.Call) bool { return strings.Contains(string(c.Schema), `"tool"`) }

// A setup describes a harness over one fake Ollama.
type setup struct {
	worker, planner mind
	skills          []skills.Skill
	config          harness.Config
	fake            func(*fakemodel.Config)
	endpoint        func(*pool.Endpoint)
}

func both(m mind) setup { return setup{worker: m, planner: m} }

type rig struct {
	*harness.Harness
	t      *testing.T
	server *fakemodel.Server
	trace  []harness.Event
}

func (s setup) start(t *testing.T) *rig {
	t.Helper()
	fake := fakemodel.Config{
		Kind:    "ollama",
		Models:  []string{"small", "big", "embed"},
		Digests: map[string]string{"small": "aaaaaaaaaaaa", "big": "bbbbbbbbbbbb", "embed": "cccccccccccc"},
		Embed:   embedByTopic,
		Reply: func(c fakemodel.Call) fakemodel.Reply {
			if c.Model == "small" {
				return fakemodel.Reply{Content: s.worker.reply(c)}
			}
			return fakemodel.Reply{Content: s.planner.reply(c)}
		},
	}
	endpoint := pool.Endpoint{URL: "http://models", Kind: pool.Ollama, Planner: "big", Worker: "small", Embedder: "embed"}
	if s.fake != nil {
		s.fake(&fake)
	}
	if s.endpoint != nil {
		s.endpoint(&endpoint)
	}
	server := fakemodel.New(fake)
	models, err := pool.New(pool.Config{Endpoints: []pool.Endpoint{endpoint}, Transport: fakemodel.Network{"models": server}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(models.Close)
	if s.config.Skills, err = skills.NewRegistry(append([]skills.Skill{calculator.Skill(), polygon.Skill(), shipping()}, s.skills...)...); err != nil {
		t.Fatal(err)
	}
	s.config.Pool = models
	h, err := harness.New(s.config)
	if err != nil {
		t.Fatal(err)
	}
	return &rig{Harness: h, t: t, server: server}
}

func embedByTopic(text string) []float32 {
	vector := make([]float32, 4)
	for i, word := range []string{"diagonal", "parcel", "How many"} {
		if strings.Contains(text, word) {
			vector[i] = 1
			return vector
		}
	}
	return vector
}

func shipping() skills.Skill {
	type form struct {
		Kg   float64 `json:"kg"`
		Cm   float64 `json:"cm,omitempty"`
		Zone string  `json:"zone"`
	}
	s := skills.Define("shipping", "The price of sending a parcel.",
		func(_ context.Context, f form) (float64, error) { return 4 + 3*f.Kg + f.Cm/10, nil },
		func(form, float64) error { return nil })
	s.Schema = json.RawMessage(`{"type":"object","properties":{"kg":{"type":"number","description":"weight"},"cm":{"type":"number"},
		"zone":{"enum":["domestic","abroad"]}},"required":["kg","zone"]}`)
	s.Examples = []skills.Example{{Task: "What does a 2 kg parcel abroad cost?", Args: json.RawMessage(`{"kg":2,"zone":"abroad"}`), Value: json.RawMessage("10")}}
	return s
}

func (r *rig) ask(input string) harness.Result {
	return r.run(harness.Task{Input: input}, harness.Options{})
}

func (r *rig) run(task harness.Task, o harness.Options) harness.Result {
	o.Trace = func(e harness.Event) { r.trace = append(r.trace, e) }
	return r.Run(r.t.Context(), task, o)
}

// calls counts the chats that were not exams.
func (r *rig) calls(model string) (n int) {
	for _, c := range r.server.Calls() {
		if _, isExam := skilltest.ExamAnswer(c); c.Model == model && !isExam && len(c.Messages) > 0 {
			n++
		}
	}
	return n
}

func wantVerdict(t *testing.T, got harness.Result, verdict harness.Verdict, value, reason string) {
	t.Helper()
	if got.Status != harness.Done || got.Verdict != verdict || string(got.Value) != value || !strings.Contains(got.Reason, reason) {
		whole, _ := json.Marshal(got)
		t.Errorf("want %s %s because of %q, got %s", verdict, value, reason, whole)
	}
}

func wantFailure(t *testing.T, got harness.Result, code, message string) {
	t.Helper()
	if got.Error == nil || got.Error.Code != code || !strings.Contains(got.Error.Message, message) || got.Verdict != "" {
		whole, _ := json.Marshal(got)
		t.Errorf("want the error %s with %q, got %s", code, message, whole)
	}
}
