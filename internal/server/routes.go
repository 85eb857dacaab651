package server

import (
	"context"
	"io"
	"net/http"
	"time"
)

const (
	readyTimeout = 3 * time.Second
	consoleFiles = "/console/"
)

// Operations are what the operator's routes call.
type Operations struct {
	// Ready says why the process cannot do work now. Anyone may read the error, so it names no address.
	Ready   func(context.Context) error
	Reload  func(context.Context) (Reloaded, error)
	Metrics http.Handler
	Console http.Handler // anyone may load it
}

// Reloaded says what rereading the config changed. Endpoints go by name.
type Reloaded struct {
	Config       string   `json:"config"` // the file that was read; empty if there is none
	Added        []string `json:"added"`
	Changed      []string `json:"changed"`
	Removed      []string `json:"removed"`
	NeedsRestart []string `json:"needs_restart"` // keys whose new values are not in force
}

// Register adds the console, /healthz, /readyz, /metrics and /v1/reload to mux, and an error for what else is under /v1.
func (o Operations) Register(mux *http.ServeMux) {
	mux.Handle("GET /{$}", o.Console)
	mux.Handle("GET "+consoleFiles, o.Console)
	mux.HandleFunc(apiRoutes, noRoute(mux))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) { writeText(w, http.StatusOK, "ok\n") })
	mux.HandleFunc("GET /readyz", o.ready)
	mux.Handle("GET /metrics", o.Metrics)
	mux.HandleFunc("POST /v1/reload", o.reload)
}

func (o Operations) ready(w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithTimeout(r.Context(), readyTimeout)
	defer cancel()
	if err := o.Ready(ctx); err != nil {
		writeText(w, http.StatusServiceUnavailable, "not ready: "+err.Error()+"\n")
		return
	}
	writeText(w, http.StatusOK, "ok\n")
}

func (o Operations) reload(w http.ResponseWriter, r *http.Request) {
	reloaded, err := o.Reload(r.Context())
	if err != nil {
		refuse(w, r, http.StatusUnprocessableEntity, "invalid_config", err.Error())
		return
	}
	writeJSON(w, http.StatusOK, "application/json", reloaded)
}

func writeText(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, text) // fails only if the client has left
}
