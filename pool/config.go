package pool

import (
	"log/slog"
	"net/http"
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

// Config describes a pool. Only Endpoints is required.
type Config struct {
	Endpoints   []Endpoint
	Timeout     time.Duration     // the longest silence of a loaded model; default 120 s
	LoadTimeout time.Duration     // the longest load of a model; default 10 minutes
	MaxWaiting  int               // calls that may queue before ErrQueueFull; default 4096
	Transport   http.RoundTripper // default: no proxy
	Observe     func(Event)       // called concurrently; must not block
	Logger      *slog.Logger      // default: discard
}
