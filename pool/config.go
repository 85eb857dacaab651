package pool

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// A Tier is the part that a model plays.
type Tier string

// The tiers that an endpoint can name a model for.
const (
	Planner  Tier = "planner"
	Worker   Tier = "worker"
	Embedder Tier = "embedder"
	Coder    Tier = "coder"
)

// tiers is in the order in which an endpoint's models are worth loading ahead of time.
var tiers = []Tier{Worker, Planner, Embedder, Coder}

// A Kind is the dialect that an endpoint speaks.
type Kind string

// The supported kinds of endpoint.
const (
	Ollama   Kind = "ollama"
	LlamaCpp Kind = "llamacpp"
	GenieX   Kind = "geniex"
	OpenAI   Kind = "openai"
)

// An Endpoint is one model server. It needs a URL, a kind and at least one model.
type Endpoint struct {
	Name  string // default: the URL's host and port
	URL   string
	Kind  Kind
	Key   string // bearer token; never logged
	Slots int    // calls at a time; default 1

	Planner, Worker, Embedder, Coder string // model names

	Context   int           // tokens in the window; default 4096
	Threads   int           // default: the server's choice
	KeepAlive time.Duration // how long a model stays loaded; default 30 minutes, negative for ever
	MaxTokens int           // cap on any one reply
	Timeout   time.Duration // default: Config.Timeout
	Optional  bool          // being down is no cause for alarm
}

// Config describes a pool. With no Endpoints, every call is ErrNoModel.
type Config struct {
	Endpoints   []Endpoint
	Timeout     time.Duration     // the longest silence of a loaded model; default 120 s
	LoadTimeout time.Duration     // the longest load of a model; default 10 minutes
	MaxWaiting  int               // calls that may queue before ErrQueueFull; default 4096
	Transport   http.RoundTripper // default: no proxy
	Observe     func(Event)       // called concurrently; must not block
	Logger      *slog.Logger      // default: discard
}

func (c Config) withDefaults() (Config, error) {
	if c.Timeout < 0 || c.LoadTimeout < 0 || c.MaxWaiting < 0 {
		return c, errors.New("timeout, load_timeout and the queue's length must not be negative")
	}
	c.Timeout = cmp.Or(c.Timeout, 120*time.Second)
	c.LoadTimeout = cmp.Or(c.LoadTimeout, 10*time.Minute)
	c.MaxWaiting = cmp.Or(c.MaxWaiting, 4096)
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	return c, nil
}

// Validate reports the first thing wrong with the endpoint, naming the config key.
func (e Endpoint) Validate() error {
	u, err := url.Parse(e.URL)
	switch {
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https":
		// The value is not quoted: it may hold a password.
		return errors.New("url must look like http://127.0.0.1:11434")
	case u.User != nil || u.RawQuery != "" || u.Fragment != "":
		return errors.New("url must have no user, password, query or fragment: a token goes in key")
	case traitsOf[e.Kind] == nil:
		return fmt.Errorf("kind must be ollama, llamacpp, geniex or openai, not %q", e.Kind)
	case e.Planner+e.Worker+e.Embedder+e.Coder == "":
		return errors.New("no model is named: set planner, worker, embedder or coder")
	case e.Kind == GenieX && e.Embedder != "":
		return errors.New("embedder cannot be set: GenieX serves no embeddings")
	case e.Kind == GenieX && e.Slots > 1:
		return errors.New("slots must be 1: GenieX runs one call at a time")
	case strings.ContainsFunc(strings.TrimSpace(e.Key), func(r rune) bool { return r < ' ' || r > '~' }):
		return errors.New("key must be one line of plain ASCII")
	}
	for _, n := range []struct {
		key   string
		value int64
	}{
		{"slots", int64(e.Slots)}, {"context", int64(e.Context)}, {"threads", int64(e.Threads)},
		{"max_tokens", int64(e.MaxTokens)}, {"timeout", int64(e.Timeout)},
	} {
		if n.value < 0 {
			return fmt.Errorf("%s must not be negative", n.key)
		}
	}
	return nil
}

func (e Endpoint) model(tier Tier) string {
	return map[Tier]string{Planner: e.Planner, Worker: e.Worker, Embedder: e.Embedder, Coder: e.Coder}[tier]
}

// settings is a valid Endpoint with its defaults filled in. It never changes, so calls share it.
type settings struct {
	Endpoint
	*traits
	statedContext bool
}

func settle(endpoints []Endpoint, timeout time.Duration) ([]*settings, error) {
	var all []*settings
	taken := map[string]bool{}
	for i, e := range endpoints {
		if err := e.Validate(); err != nil {
			return nil, fmt.Errorf("endpoint %d: %w", i+1, err)
		}
		s := &settings{Endpoint: e, traits: traitsOf[e.Kind], statedContext: e.Context > 0}
		u, _ := url.Parse(e.URL)
		s.URL = strings.TrimRight(e.URL, "/")
		s.Name = cmp.Or(e.Name, u.Host)
		s.Key = strings.TrimSpace(e.Key)
		s.Slots = cmp.Or(e.Slots, 1)
		s.Context = cmp.Or(e.Context, 4096)
		s.KeepAlive = cmp.Or(e.KeepAlive, 30*time.Minute)
		s.Timeout = cmp.Or(e.Timeout, timeout)
		if taken[s.Name] {
			return nil, fmt.Errorf("endpoint %d: %s is listed twice: merge the two, or give each its own name", i+1, s.Name)
		}
		taken[s.Name] = true
		all = append(all, s)
	}
	return all, nil
}

// sameModel compares names as Ollama does, where ":latest" is implied.
func sameModel(a, b string) bool {
	return strings.EqualFold(strings.TrimSuffix(a, ":latest"), strings.TrimSuffix(b, ":latest"))
}
