// Package api serves the task routes over HTTP, and the OpenAPI document that describes them.
//
// Replies are the types of package queue, and errors are Problems. Access control is the caller's.
package api

import (
	"cmp"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"tandem/harness"
	"tandem/internal/queue"
	"tandem/pool"
	"tandem/skills"
)

// Config says what the routes serve. Queue, Skills and Endpoints are required.
type Config struct {
	Queue      *queue.Queue
	Skills     func() []skills.Skill
	SkillFiles func() []SkillFile // optional
	Endpoints  func() pool.Stats
	Version    string
	Logger     *slog.Logger // default: discard

	// Admit may refuse a task for who sends it, or amend it. It is given the request's context. Default: none is refused.
	Admit       func(context.Context, *harness.Task) error
	ResetOffice func() (Office, error) // optional
}

type server struct {
	Config
	api huma.API
}

// Register adds /v1/tasks, the other routes of the task API and /openapi.json to mux.
func Register(mux *http.ServeMux, c Config) {
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	if c.Admit == nil {
		c.Admit = func(context.Context, *harness.Task) error { return nil }
	}
	config := huma.DefaultConfig("tandem", cmp.Or(c.Version, "dev"))
	config.Info.Description = "Tasks for small local models: submit them, wait for them, and read their results."
	config.OpenAPIPath, config.DocsPath, config.SchemasPath = "", "", "" // its docs page loads scripts from elsewhere
	config.CreateHooks = nil                                             // they add $schema to replies
	config.RejectUnknownQueryParameters = true
	config.Transformers = []huma.Transformer{explain}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		"token": {Type: "http", Scheme: "bearer", Description: "Needed if the config sets a token."},
	}
	config.Security = []map[string][]string{{}, {"token": {}}}

	s := &server{Config: c, api: humago.New(mux, config)}
	s.taskRoutes()
	s.eventRoute()
	s.agentRoutes()
	route(s, get("/v1/skills", "list-skills", "List the skills"), s.listSkills)
	route(s, get("/v1/endpoints", "list-endpoints", "Show the endpoints and their health"), s.listEndpoints)

	document := sync.OnceValues(func() ([]byte, error) { return json.Marshal(s.api.OpenAPI()) })
	mux.HandleFunc("GET /openapi.json", func(w http.ResponseWriter, _ *http.Request) {
		encoded, err := document()
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(encoded) // a client that has gone needs no more
	})
}

func get(path, id, summary string, errors ...int) huma.Operation {
	return huma.Operation{Method: http.MethodGet, Path: path, OperationID: id, Summary: summary, Errors: errors}
}

func post(path, id, summary string, errors ...int) huma.Operation {
	return huma.Operation{Method: http.MethodPost, Path: path, OperationID: id, Summary: summary, Errors: errors}
}

func remove(path, id, summary string, errors ...int) huma.Operation {
	return huma.Operation{Method: http.MethodDelete, Path: path, OperationID: id, Summary: summary, Errors: errors}
}

// route registers a handler, whose errors become problems.
func route[In, Out any](s *server, op huma.Operation, handle func(context.Context, *In) (*Out, error)) {
	op.Errors = append(op.Errors, http.StatusUnauthorized, http.StatusForbidden, http.StatusUnprocessableEntity, http.StatusServiceUnavailable)
	huma.Register(s.api, op, func(ctx context.Context, in *In) (*Out, error) {
		out, err := handle(ctx, in)
		if err != nil {
			return nil, s.problem(op, err)
		}
		return out, nil
	})
}

// A reply is a 200 with a JSON body.
type reply[T any] struct{ Body T }

func answer[T any](body T, err error) (*reply[T], error) { return &reply[T]{body}, err }

func (s *server) listSkills(context.Context, *struct{}) (*reply[SkillList], error) {
	list := SkillList{Skills: append([]skills.Skill{}, s.Skills()...)}
	if s.SkillFiles != nil {
		list.Files = s.SkillFiles()
	}
	return answer(list, nil)
}

func (s *server) listEndpoints(context.Context, *struct{}) (*reply[pool.Stats], error) {
	return answer(s.Endpoints(), nil)
}
