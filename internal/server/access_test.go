package server_test

import (
	"bytes"
	"errors"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"

	"tandem/internal/server"
)

func TestAccess(t *testing.T) {
	open := server.Access{Hosts: []string{"proxy.test"}}
	locked := server.Access{Token: "secret", MetricsToken: "scraper"}
	const local, bearer = "127.0.0.1:8765", "Authorization: Bearer secret"
	for _, c := range []struct {
		name       string
		access     server.Access
		line, host string
		headers    []string
		want       int
	}{
		{"no token", open, "GET /v1/tasks", local, nil, 200},
		{"a bearer token is ignored", open, "GET /v1/tasks", local, []string{"Authorization: Bearer any"}, 200},
		{"metrics token alone locks nothing", server.Access{MetricsToken: "scraper"}, "GET /metrics", local, nil, 200},
		{"localhost", open, "GET /", "LocalHost.:8765", nil, 200},
		{"IPv6 loopback", open, "GET /", "[::1]:8765", nil, 200},
		{"IPv6 with no port", open, "GET /", "[::1]", nil, 200},
		{"a listed name", open, "GET /", "Proxy.test:443", nil, 200},
		{"a foreign name", open, "GET /v1/tasks", "other.test:8765", nil, 403},
		{"a name that starts like ours", open, "GET /", "localhost.other.test", nil, 403},
		{"a name that starts like an address", open, "GET /", "127.0.0.1.other.test", nil, 403},

		{"the token", locked, "GET /v1/tasks", local, []string{bearer}, 200},
		{"the token under any name", locked, "GET /v1/tasks", "tandem.test", []string{"Authorization: bearer  secret"}, 200},
		{"no token offered", locked, "GET /v1/tasks", local, nil, 401},
		{"the console", locked, "GET /", local, nil, 200},
		{"a file of the console", locked, "GET /console/app.js", local, nil, 200},
		{"a path through the console", locked, "GET /console/../v1/tasks", local, nil, 401},
		{"part of the token", locked, "GET /v1/tasks", local, []string{"Authorization: Bearer secre"}, 401},
		{"another scheme", locked, "GET /v1/tasks", local, []string{"Authorization: Basic secret"}, 401},
		{"health", locked, "GET /healthz", "tandem.test", nil, 200},
		{"readiness", locked, "GET /readyz", local, []string{"Authorization: Bearer wrong"}, 200},
		{"a path through health", locked, "GET /healthz/../v1/tasks", local, nil, 401},
		{"metrics with no token", locked, "GET /metrics", local, nil, 401},
		{"metrics with the token", locked, "GET /metrics", local, []string{bearer}, 200},
		{"metrics with its own token", locked, "GET /metrics", local, []string{"Authorization: Bearer scraper"}, 200},
		{"the metrics token elsewhere", locked, "POST /v1/reload", local, []string{"Authorization: Bearer scraper"}, 401},
		{"an empty token is no metrics token", server.Access{Token: "secret"}, "GET /metrics", local, []string{"Authorization: Bearer "}, 401},

		{"our own page", open, "POST /v1/tasks", local, []string{"Sec-Fetch-Site: same-origin", "Origin: http://" + local}, 200},
		{"our own page in an old browser", open, "POST /v1/tasks", local, []string{"Origin: http://" + local}, 200},
		{"the address bar", open, "GET /v1/tasks", local, []string{"Sec-Fetch-Site: none"}, 200},
		{"a link to the front page", open, "GET /", local, []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: document"}, 200},
		{"the front page in a frame", open, "GET /", local, []string{"Sec-Fetch-Site: cross-site", "Sec-Fetch-Dest: iframe"}, 403},
		{"another site reads", open, "GET /v1/tasks", local, []string{"Sec-Fetch-Site: cross-site"}, 403},
		{"another port", open, "POST /v1/tasks", local, []string{"Sec-Fetch-Site: same-site"}, 403},
		{"another origin", open, "POST /api/chat", local, []string{"Origin: http://other.test"}, 403},
		{"a sandboxed page", open, "POST /api/chat", local, []string{"Origin: null"}, 403},
		{"a preflight", locked, "OPTIONS /v1/tasks", local, []string{"Origin: http://other.test"}, 403},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := start(t, c.access, accept).ask(c.line, c.host, c.headers...); got.status != c.want {
				t.Errorf("status %d, want %d: %s", got.status, c.want, got.body)
			}
		})
	}
}

func TestRefusalsSpeakTheRoutesDialect(t *testing.T) {
	r := start(t, server.Access{Token: "secret"}, accept)
	for path, want := range map[string]string{
		"/api/chat":            `{"error":"the token is missing`,
		"/v1/chat/completions": `{"error":{"code":"invalid_api_key","message":"the token is missing`,
		"/v1/embeddings":       `{"error":{"code":"invalid_api_key"`,
		"/v1/models":           `{"error":{"code":"invalid_api_key"`,
		"/v1/tasks":            `{"title":"Unauthorized","status":401,"detail":"the token is missing`,
	} {
		got := r.ask("POST "+path, "localhost")
		if !strings.HasPrefix(got.body, want) || got.header.Get("WWW-Authenticate") == "" {
			t.Errorf("%s: %v %s", path, got.header, got.body)
		}
	}
}

func TestOnlyLoopbackGoesWithoutAToken(t *testing.T) {
	for address, want := range map[string]bool{
		"127.0.0.1:1": true, "localhost:1": true, "[::1]:1": true,
		":1": false, "0.0.0.0:1": false, "[::]:1": false, "192.0.2.1:1": false, "box.test:1": false,
	} {
		if err := (server.Access{MetricsToken: "scraper"}).Permits(address); (err == nil) != want {
			t.Errorf("%s with no token: %v", address, err)
		}
		if err := (server.Access{Token: "secret"}).Permits(address); err != nil {
			t.Errorf("%s with a token: %v", address, err)
		}
	}
}

func TestRequestsAreLoggedOnlyForDebuggingAndWithoutKeys(t *testing.T) {
	for level, wantLines := range map[slog.Level]int{slog.LevelInfo: 0, slog.LevelDebug: 2} {
		synctest.Test(t, func(t *testing.T) {
			var logs bytes.Buffer
			r := startLogging(t, server.Access{Token: "secret"}, accept, slog.New(slog.NewTextHandler(&logs, &slog.HandlerOptions{Level: level})))
			r.ask("GET /v1/tasks", "localhost", "Authorization: Bearer secret")
			r.ask("GET /v1/tasks?key=secret", "localhost", "Authorization: Bearer secret2")
			synctest.Wait()
			got := logs.String()
			if strings.Count(got, "\n") != wantLines || strings.Contains(got, "secret") || wantLines > 0 && !strings.Contains(got, "status=401") {
				t.Errorf("at %v: %s", level, got)
			}
		})
	}
}

func TestOperatorRoutes(t *testing.T) {
	well := start(t, server.Access{}, operations(nil, nil))
	ill := start(t, server.Access{}, operations(errors.New("no endpoint is up"), errors.New("line 3: unknown key")))
	for _, c := range []struct {
		on     *rig
		line   string
		status int
		text   string
	}{
		{well, "GET /", 200, "the console"},
		{well, "GET /console/app.js", 200, "the console"},
		{well, "GET /v1/nothing", 404, `"detail":"there is no route`},
		{well, "GET /nothing", 404, ""},
		{well, "GET /readyz", 200, "ok"},
		{well, "POST /v1/reload", 200, `"added":["gpu"]`},
		{well, "GET /v1/reload", 405, `"detail":"this route takes POST, not GET"`},
		{ill, "GET /healthz", 200, "ok"},
		{ill, "GET /readyz", 503, "no endpoint is up"},
		{ill, "POST /v1/reload", 422, "line 3: unknown key"},
	} {
		if got := c.on.ask(c.line, "localhost"); got.status != c.status || !strings.Contains(got.body, c.text) {
			t.Errorf("%s: %d %s", c.line, got.status, got.body)
		}
	}
}
