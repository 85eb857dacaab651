// Package skilltest gives tests a real harness over scripted models in the same process.
package skilltest

import (
	"encoding/json"
	"hash/fnv"
	"strings"
	"testing"
	"unicode"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/papers"
	"tandem/pool"
	"tandem/skills"
)

// A Script is a model's reply to each call. It is not asked the exams, which the model passes.
type Script func(fakemodel.Call) string

// Says returns a script that always gives the same reply.
func Says(reply string) Script { return func(fakemodel.Call) string { return reply } }

// A Setup describes the models and the harness. A model with no script is not configured.
type Setup struct {
	Skills                 []skills.Skill
	Worker, Planner, Coder Script
	Embed                  func(text string) []float32
	Dunces                 bool           // the scripts sit the exams too
	Logprob                float64        // of every token
	Slots                  int            // calls that the endpoint takes at once; default 1
	Config                 harness.Config // Pool and Skills are filled in
}

// A Rig is a harness with its models, which are named after their tiers.
type Rig struct {
	*harness.Harness
	Server *fakemodel.Server
	Trace  []harness.Event // of the last Ask

	t testing.TB
}

// Start returns a rig that lasts as long as the test.
func (s Setup) Start(t testing.TB) *Rig {
	t.Helper()
	scripts := map[string]Script{"worker": s.Worker, "planner": s.Planner, "coder": s.Coder}
	server := fakemodel.New(fakemodel.Config{
		Kind:    "ollama",
		Models:  []string{"worker", "planner", "coder", "embedder"},
		Digests: map[string]string{"worker": "aaaaaaaaaaaa", "planner": "bbbbbbbbbbbb", "coder": "cccccccccccc", "embedder": "dddddddddddd"},
		Embed:   s.Embed,
		Reply: func(c fakemodel.Call) fakemodel.Reply {
			if answer, isExam := ExamAnswer(c); isExam && !s.Dunces {
				return fakemodel.Reply{Content: answer}
			}
			return fakemodel.Reply{Content: scripts[c.Model](c), Logprob: s.Logprob}
		},
	})
	var endpoints []pool.Endpoint
	if e := s.endpoint(); e.Worker+e.Planner+e.Coder+e.Embedder != "" {
		endpoints = append(endpoints, e)
	}
	models, err := pool.New(pool.Config{Endpoints: endpoints, Transport: fakemodel.Network{"models": server}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(models.Close)
	s.Config.Pool = models
	if s.Config.Skills, err = skills.NewRegistry(s.Skills...); err != nil {
		t.Fatal(err)
	}
	h, err := harness.New(s.Config)
	if err != nil {
		t.Fatal(err)
	}
	return &Rig{Harness: h, Server: server, t: t}
}

func (s Setup) endpoint() pool.Endpoint {
	name := func(tier pool.Tier, configured bool) string {
		if configured {
			return string(tier)
		}
		return ""
	}
	return pool.Endpoint{
		URL: "http://models", Kind: pool.Ollama, Slots: s.Slots,
		Worker: name(pool.Worker, s.Worker != nil), Planner: name(pool.Planner, s.Planner != nil),
		Coder: name(pool.Coder, s.Coder != nil), Embedder: name(pool.Embedder, s.Embed != nil),
	}
}

// ExamAnswer returns the right reply if the call is an exam question.
func ExamAnswer(c fakemodel.Call) (string, bool) {
	texts := make([]string, len(c.Messages))
	for i, m := range c.Messages {
		texts[i] = m.Content
	}
	return papers.Answer(texts...)
}

// Ask runs a task and keeps its trace.
func (r *Rig) Ask(task harness.Task) harness.Result {
	r.Trace = nil
	return r.Run(r.t.Context(), task, harness.Options{Trace: func(e harness.Event) { r.Trace = append(r.Trace, e) }})
}

// Chats returns the calls to a model that were not exams.
func (r *Rig) Chats(model string) (calls []fakemodel.Call) {
	for _, c := range r.Server.Calls() {
		if _, isExam := ExamAnswer(c); c.Model == model && !isExam && len(c.Messages) > 0 {
			calls = append(calls, c)
		}
	}
	return calls
}

// Want fails the test unless the task is done with this verdict and this value.
func Want(t testing.TB, got harness.Result, verdict harness.Verdict, value string) {
	t.Helper()
	if got.Status != harness.Done || got.Verdict != verdict || string(got.Value) != value {
		whole, _ := json.Marshal(got) // a result always encodes
		t.Errorf("want %s %s, got %s", verdict, value, whole)
	}
}

// EmbedWords is an embedder under which texts are as alike as the words that they share.
func EmbedWords(text string) []float32 {
	vector := make([]float32, 256)
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		hash := fnv.New32a()
		hash.Write([]byte(word))
		vector[hash.Sum32()%uint32(len(vector))]++
	}
	return vector
}
