package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
)

// A Problem is the body of an error on tandem's own routes (RFC 9457).
type Problem struct {
	Title  string `json:"title"`
	Status int    `json:"status"`
	Detail string `json:"detail"`
}

const apiRoutes = "/v1/"

// noRoute stands in for the mux's own 404 and 405, which are plain text.
func noRoute(mux *http.ServeMux) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var allowed []string
		for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
			if _, pattern := mux.Handler(&http.Request{Method: method, URL: r.URL}); pattern != apiRoutes {
				allowed = append(allowed, method)
			}
		}
		if len(allowed) > 0 {
			refuseMethod(w, r, allowed)
			return
		}
		refuse(w, r, http.StatusNotFound, "not_found", fmt.Sprintf("there is no route %.200q; /openapi.json lists them", r.URL.Path))
	}
}

func refuseMethod(w http.ResponseWriter, r *http.Request, allowed []string) {
	w.Header().Set("Allow", strings.Join(allowed, ", "))
	refuse(w, r, http.StatusMethodNotAllowed, "method_not_allowed", fmt.Sprintf("this route takes %s, not %.20s", strings.Join(allowed, " or "), r.Method))
}

// refuse answers with an error that the route's clients can read. Only OpenAI's carry the code.
func refuse(w http.ResponseWriter, r *http.Request, status int, code, message string) {
	switch {
	case strings.HasPrefix(r.URL.Path, "/api/"):
		writeJSON(w, status, "application/json", map[string]string{"error": message})
	case isOpenAIRoute(r.URL.Path):
		writeJSON(w, status, "application/json", map[string]any{"error": map[string]any{
			"message": message, "type": "invalid_request_error", "param": nil, "code": code,
		}})
	default:
		writeJSON(w, status, "application/problem+json", Problem{Title: http.StatusText(status), Status: status, Detail: message})
	}
}

func isOpenAIRoute(path string) bool {
	return strings.HasPrefix(path, "/v1/chat/") || strings.HasPrefix(path, "/v1/models") || path == "/v1/embeddings"
}

func writeJSON(w http.ResponseWriter, status int, contentType string, body any) {
	w.Header().Set("Content-Type", contentType)
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // fails only if the client has left
}
