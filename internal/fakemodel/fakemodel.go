// Package fakemodel provides model servers for tests, of every kind that the pool speaks to.
//
// A [Server] is an http.Handler, and a [Network] carries requests to servers in memory, so both work
// under testing/synctest. Create them inside the bubble. A server copies the habits of its kind that
// matter to a client: slots, loads, a prompt cache, and on GenieX the lack of schemas and stop words.
package fakemodel

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// Config describes a server. The zero value is an Ollama with one slot and the model "small".
type Config struct {
	Kind    string // "ollama", "llamacpp", "geniex" or "openai"
	Models  []string
	Digests map[string]string // by model; only Ollama reports them, by default a hash of the name
	Remote  []string          // models that Ollama would run in its cloud
	Key     string            // the bearer token to demand

	Reply func(Call) Reply            // called concurrently; default: Greeting
	Embed func(text string) []float32 // default: texts that share words lie close

	Slots   int           // further calls wait inside; default 1
	Delay   time.Duration // of a whole reply
	Reading time.Duration // of silence for each word of the prompt that is not cached
	Load    time.Duration // if set, no model is loaded at first
	Holds   int           // if set, only so many models stay loaded, and the first ones are
	Window  int           // the models' trained context; default 8192

	IgnoresSchema bool // it fails the pool's probe, as GenieX always does
}

// Greeting is the default reply.
const Greeting = "Hello from the fake model."

// A Call is one request for a reply or for embeddings.
type Call struct {
	Model     string
	Messages  []Message       // a raw prompt is one message with no role
	Schema    json.RawMessage // as sent for constrained decoding; nil if none was
	Texts     []string        // to embed
	MaxTokens int
	Path      string
	Body      json.RawMessage // the whole request
}

// A Message is the text of one turn.
type Message struct{ Role, Content string }

// Last returns the text of the last message.
func (c Call) Last() string {
	if len(c.Messages) == 0 {
		return ""
	}
	return c.Messages[len(c.Messages)-1].Content
}

// A Reply scripts the answer to a Call. It is sent word by word, and is not cut to the token cap.
type Reply struct {
	Content   string
	Thinking  string
	ToolCalls []ToolCall
	Finish    string        // default: "stop"
	Logprob   float64       // of every token, if the call asks
	Delay     time.Duration // in place of the server's

	Endless bool // repeat Content, taking Delay each time, until the client leaves
	Cut     bool // drop the connection after the content
	Unended bool // close the stream cleanly after the content, with no end marker

	Error  string // without a Status, an error event after the content
	Status int    // answer at once with this status and Error
	Header http.Header
}

// A ToolCall is a function's name and its arguments as JSON.
type ToolCall struct{ Name, Arguments string }

// A Fault is a way for a whole server to misbehave. Except under Down, it still passes health checks.
type Fault int

// The faults.
const (
	None Fault = iota
	Down       // connections are refused, and open ones dropped
	Fail       // every call gets status 500
	Hang       // no call is ever answered
	Trap       // a call is silent for its whole delay, and runs on even if the client leaves
	Cut        // the connection drops halfway through each reply
)

// Stats counts what a server has seen.
type Stats struct {
	Requests int // calls of every sort, the pool's probes included
	Active   int // generating or waiting for a slot
	Peak     int // the most that were active at once
	Loads    int
	Misses   int // calls with a prefix of which nothing was cached
}

// A Server is one fake endpoint. It is safe for concurrent use.
type Server struct {
	slots chan struct{}

	mu       sync.Mutex
	cfg      Config
	fault    Fault
	life     context.Context // ends when the server goes down
	die      context.CancelFunc
	resident []string             // the latest used last
	cached   map[string][]Message // the latest prompt, by model
	calls    []Call
	stats    Stats
}

// New returns a server that is up.
func New(cfg Config) *Server {
	cfg.Kind = cmp.Or(cfg.Kind, "ollama")
	cfg.Window = cmp.Or(cfg.Window, 8192)
	if len(cfg.Models) == 0 {
		cfg.Models = []string{"small"}
	}
	s := &Server{cfg: cfg, slots: make(chan struct{}, cmp.Or(cfg.Slots, 1)), cached: map[string][]Message{}}
	if cfg.Holds > 0 {
		s.resident = slices.Clone(cfg.Models[:min(cfg.Holds, len(cfg.Models))])
	} else if cfg.Load == 0 {
		s.resident = slices.Clone(cfg.Models)
	}
	s.life, s.die = context.WithCancel(context.Background())
	return s
}

// SetFault changes how the server behaves from now on.
func (s *Server) SetFault(f Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fault = f; f == Down {
		s.die()
		s.life, s.die = context.WithCancel(context.Background())
	}
}

// Change edits the config of a running server. Replace its maps and slices; do not write into them.
func (s *Server) Change(edit func(*Config)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	edit(&s.cfg)
}

// Calls returns the calls so far, without the pool's own schema probes, timings and trials,
// which the server answers by itself.
func (s *Server) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

// Stats returns the counts so far.
func (s *Server) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stats
}

func (s *Server) state() (Config, Fault, context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.cfg, s.fault, s.life
}

// ownReply answers the calls that the pool makes for itself.
func ownReply(cfg Config, c Call) (Reply, bool) {
	if len(c.Messages) != 1 || c.Last() != "Hi" {
		return Reply{}, false
	}
	if c.MaxTokens == 12 { // the pool is timing it
		return Reply{Content: Greeting}, true
	}
	probe := strings.Contains(string(c.Schema), `"zq"`)
	if probe && !cfg.IgnoresSchema {
		return Reply{Content: `{"zq":"k7"}`}, true
	}
	return Reply{Content: "Hello"}, probe || c.MaxTokens == 1
}

// begin counts a call as active until end is called.
func (s *Server) begin(c *Call) (end func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c != nil {
		s.calls = append(s.calls, *c)
	}
	s.stats.Requests++
	s.stats.Active++
	s.stats.Peak = max(s.stats.Peak, s.stats.Active)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stats.Active--
	}
}

// occupy waits for a slot, loads the model, reads the prompt, and runs work.
func (s *Server) occupy(ctx context.Context, c Call, work func()) {
	select {
	case s.slots <- struct{}{}:
		defer func() { <-s.slots }()
	case <-ctx.Done():
		panic(http.ErrAbortHandler)
	}
	sleep(ctx, s.load(c.Model))
	sleep(ctx, s.read(c))
	work()
}

func (s *Server) load(model string) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if i := slices.Index(s.resident, model); i >= 0 {
		s.resident = append(slices.Delete(s.resident, i, i+1), model)
		return 0
	}
	for s.cfg.Holds > 0 && len(s.resident) >= s.cfg.Holds {
		delete(s.cached, s.resident[0])
		s.resident = s.resident[1:]
	}
	s.resident = append(s.resident, model)
	s.stats.Loads++
	return s.cfg.Load
}

func (s *Server) read(c Call) time.Duration {
	if len(c.Messages) == 0 {
		return 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	unread, cached := c.Messages, s.cached[c.Model]
	for len(unread) > 1 && len(cached) > 0 && unread[0] == cached[0] && s.cfg.Kind != "geniex" {
		unread, cached = unread[1:], cached[1:]
	}
	if len(unread) > 1 && len(unread) == len(c.Messages) {
		s.stats.Misses++
	}
	s.cached[c.Model] = c.Messages
	words := 0
	for _, m := range unread {
		words += len(strings.Fields(m.Content))
	}
	return s.cfg.Reading * time.Duration(words)
}

// sleep drops the connection if ctx ends first.
func sleep(ctx context.Context, d time.Duration) {
	if d > 0 {
		timer := time.NewTimer(d)
		defer timer.Stop()
		select {
		case <-timer.C:
		case <-ctx.Done():
		}
	}
	if ctx.Err() != nil {
		panic(http.ErrAbortHandler)
	}
}
