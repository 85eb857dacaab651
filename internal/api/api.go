// Package api serves the task routes over HTTP, and the OpenAPI document that describes them.
//
// Replies are the types of package queue, and errors are Problems. Access control is the caller's.
package api

import (
	"log/slog"
	"net/http"

	"tandem/internal/queue"
	"tandem/pool"
	"tandem/skills"
)

// Config says what the routes serve. Queue, Skills and Endpoints are required.
type Config struct {
	Queue     *queue.Queue
	Skills    func() []skills.Skill
	Endpoints func() pool.Stats
	Version   string
	Logger    *slog.Logger // default: discard
}

// Register adds /v1/tasks, /v1/jobs, /v1/skills, /v1/endpoints and /openapi.json to mux.
func Register(mux *http.ServeMux, c Config) { panic("unwritten") }
