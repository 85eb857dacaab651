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
	"reflect"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"golang.org/x/sync/semaphore"

	"tandem/harness"
	"tandem/internal/activity"
	"tandem/internal/officedata"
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
	Admit func(context.Context, *harness.Task) error

	// These are optional.
	Office   string // the folder of the simulated office
	Activity *activity.Log
	Replay   func(context.Context, queue.Record) harness.Result
	Diff     func(context.Context, harness.Task, harness.Approval) (string, error) // the error says why a file has none
}

type server struct {
	Config
	api   huma.API
	large *semaphore.Weighted // a large body takes its size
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
	config.Components.Schemas = huma.NewMapRegistry("#/components/schemas/", schemaName)
	config.Transformers = []huma.Transformer{explain}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{
		"token": {Type: "http", Scheme: "bearer", Description: "Needed if the config sets a token."},
	}
	config.Security = []map[string][]string{{}, {"token": {}}}

	s := &server{Config: c, api: humago.New(mux, config), large: semaphore.NewWeighted(largeAtOnce)}
	s.taskRoutes()
	s.eventRoute()
	s.agentRoutes()
	s.inspectRoutes()
	s.batchRoutes()
	s.fleetRoutes()
	s.documentLogin()
	if c.Office != "" {
		s.officeRoutes()
	}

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

// schemaName keeps the office's Event and Memory apart from the others of those names.
func schemaName(t reflect.Type, hint string) string {
	name := huma.DefaultSchemaNamer(t, hint)
	if t.PkgPath() == reflect.TypeFor[officedata.State]().PkgPath() {
		return "Office" + name
	}
	return name
}

func get(path, id, summary string, errors ...int) huma.Operation {
	return huma.Operation{Method: http.MethodGet, Path: path, OperationID: id, Summary: summary, Errors: errors}
}

func post(path, id, summary string, errors ...int) huma.Operation {
	return huma.Operation{Method: http.MethodPost, Path: path, OperationID: id, Summary: summary, Errors: errors}
}

func put(path, id, summary string, errors ...int) huma.Operation {
	return huma.Operation{Method: http.MethodPut, Path: path, OperationID: id, Summary: summary, Errors: errors}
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

// orEmpty keeps a list from being null.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }
