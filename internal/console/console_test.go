package console_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tandem/internal/console"
)

func get(path, etag string) *httptest.ResponseRecorder {
	request, reply := httptest.NewRequest(http.MethodGet, path, nil), httptest.NewRecorder()
	request.Header.Set("If-None-Match", etag)
	console.Handler().ServeHTTP(reply, request)
	return reply
}

func TestFilesComeWithTheirTypeAndThePolicy(t *testing.T) {
	for path, want := range map[string]string{
		"/": "text/html", "/console/js/main.js": "text/javascript", "/console/css/base.css": "text/css", "/console/icon.svg": "image/svg+xml",
	} {
		reply := get(path, "")
		if got := reply.Header().Get("Content-Type"); reply.Code != http.StatusOK || !strings.HasPrefix(got, want) {
			t.Errorf("%s: status %d and type %q, want %s", path, reply.Code, got, want)
		}
		if policy := reply.Header().Get("Content-Security-Policy"); !strings.Contains(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
			t.Errorf("%s has the policy %q", path, policy)
		}
		if again := get(path, reply.Header().Get("ETag")); again.Code != http.StatusNotModified {
			t.Errorf("%s was sent again to a browser that has it: status %d", path, again.Code)
		}
	}
}

func TestNothingElseIsServed(t *testing.T) {
	for _, path := range []string{"/console/", "/console/js", "/console/js/types.d.ts", "/console/missing.js"} {
		if reply := get(path, ""); reply.Code != http.StatusNotFound {
			t.Errorf("%s: status %d, want 404", path, reply.Code)
		}
	}
}
