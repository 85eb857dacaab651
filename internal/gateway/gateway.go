// Package gateway serves the pool, and tasks, to OpenAI and Ollama clients.
//
// A request of either dialect is read into one neutral call, which goes through the pool, or runs as
// a task if the model is "tandem". Its outcome is written back in the caller's dialect. What a request
// asks for is either honoured or refused, and a reply that breaks off always ends in an error.
// Access control and the limit on body size belong to the server around it.
package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"time"

	"tandem/harness"
	"tandem/pool"
)

// Config describes a gateway. Pool and RunTask are required.
type Config struct {
	Pool *pool.Pool

	// RunTask returns once the task has ended or waits for an approval, and cancels it if ctx ends
	// first. A *skills.Error says that the task was not accepted, and any other that none can be now.
	RunTask func(ctx context.Context, task harness.Task) (harness.Result, error)

	Patience time.Duration // how long a call waits while every endpoint is down
	Logger   *slog.Logger  // default: discard
}

type gateway struct {
	Config
	started time.Time
}

// Register adds the OpenAI and Ollama routes to mux.
func Register(mux *http.ServeMux, c Config) {
	if c.Logger == nil {
		c.Logger = slog.New(slog.DiscardHandler)
	}
	g := &gateway{c, time.Now().UTC().Truncate(time.Second)}

	mux.HandleFunc("POST /v1/chat/completions", g.openAIChat)
	mux.HandleFunc("POST /v1/embeddings", g.plain(openAIError, g.openAIEmbed))
	mux.HandleFunc("GET /v1/models", g.plain(openAIError, g.openAIModels))
	mux.HandleFunc("GET /v1/models/{name...}", g.plain(openAIError, g.openAIModel))
	for _, route := range []string{"POST /v1/responses", "POST /v1/completions"} {
		mux.HandleFunc(route, g.plain(openAIError, func(r *http.Request) (any, error) {
			return nil, refuse(http.StatusNotFound, "not_supported", "tandem does not serve %s: set the client to use /v1/chat/completions", r.URL.Path)
		}))
	}

	mux.HandleFunc("POST /api/chat", g.ollamaChat)
	mux.HandleFunc("POST /api/generate", g.ollamaGenerate)
	mux.HandleFunc("POST /api/embed", g.plain(ollamaError, g.ollamaEmbed))
	mux.HandleFunc("POST /api/embeddings", g.plain(ollamaError, g.ollamaEmbedOne))
	mux.HandleFunc("GET /api/tags", g.plain(ollamaError, g.ollamaTags))
	mux.HandleFunc("GET /api/ps", g.plain(ollamaError, g.ollamaResident))
	mux.HandleFunc("POST /api/show", g.plain(ollamaError, g.ollamaShow))
	mux.HandleFunc("GET /api/version", g.plain(ollamaError, ollamaVersion))
	for _, route := range []string{"POST /api/pull", "POST /api/push", "POST /api/create", "POST /api/copy", "DELETE /api/delete"} {
		mux.HandleFunc(route, g.plain(ollamaError, g.ollamaManage))
	}
}

// plain makes a handler of a function whose reply is never streamed.
func (g *gateway) plain(spell errorFormat, answer func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		value, err := answer(r)
		var body []byte
		if err == nil {
			body, err = json.Marshal(value)
		}
		if err != nil {
			f := g.failure(r, err)
			f.send(w, spell(f))
			return
		}
		sendJSON(w, http.StatusOK, body)
	}
}

var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func recycle(b *bytes.Buffer) {
	if b.Cap() <= 64<<10 {
		b.Reset()
		buffers.Put(b)
	}
}

// decode reads a JSON body, whatever its Content-Type. Unknown fields are ignored.
func decode(r *http.Request, into any) error {
	body := buffers.Get().(*bytes.Buffer)
	defer recycle(body)
	if _, err := body.ReadFrom(r.Body); err != nil {
		if limit, ok := errors.AsType[*http.MaxBytesError](err); ok {
			return refuse(http.StatusRequestEntityTooLarge, "request_too_large", "the request is larger than the limit of %d bytes", limit.Limit)
		}
		return invalid("", "the request's body could not be read: %v", err)
	}
	err := json.Unmarshal(bytes.TrimPrefix(body.Bytes(), []byte("\ufeff")), into)
	if err == nil {
		return nil
	}
	if own, ok := errors.AsType[*failure](err); ok {
		return own
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if wrong.Field == "" {
			return invalid("", "the request must be a JSON object")
		}
		return invalid(wrong.Field, "must be %s, not this %s", jsonType(wrong.Type), wrong.Value)
	}
	return invalid("", "the request is not valid JSON: %v", err)
}

func jsonType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Slice:
		return "a list"
	default:
		return "an object"
	}
}

// taskModel is the model that runs a task.
const taskModel = "tandem"

// baseName is a name as Ollama compares it: in any case, and with or without the default tag.
func baseName(model string) string { return strings.TrimSuffix(strings.ToLower(model), ":latest") }

// target reads a model's name as a tier or a real model.
func (g *gateway) target(r *http.Request, model, user string) (pool.Target, error) {
	t := pool.Target{Job: user, Patience: g.Patience}
	if job := r.Header["X-Job"]; len(job) > 0 && job[0] != "" {
		t.Job = job[0]
	}
	switch tier := pool.Tier(baseName(model)); tier {
	case "":
		return t, invalid("model", "is required: name tandem, planner, worker, embedder or a configured model")
	case pool.Planner, pool.Worker, pool.Embedder, pool.Coder:
		t.Tier = tier
	default:
		t.Model = model
	}
	return t, nil
}
