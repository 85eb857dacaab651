package cli_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tandem/internal/cli"
	"tandem/internal/mcp"
	"tandem/skills"
)

func TestMCPRelaysToAServerWithItsToken(t *testing.T) {
	handler := mcp.Handler(mcp.Service{Skills: func() []skills.Skill { return nil }})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/mcp" || r.Header.Get("Authorization") != "Bearer right" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	defer server.Close()
	for token, want := range map[string]string{"right": `"name":"run_task"`, "wrong": "Unauthorized"} {
		var stdout, stderr strings.Builder
		status := cli.Run(t.Context(), cli.Process{
			Args: []string{"mcp", "--server", server.URL}, Env: []string{"TANDEM_TOKEN=" + token},
			Stdin: strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}` + "\n"), Stdout: &stdout, Stderr: &stderr,
		})
		if out := stdout.String(); status != 0 || !strings.Contains(out, want) || strings.Count(out, "\n") != 1 {
			t.Errorf("with the %s token: status %d, %s%s", token, status, out, &stderr)
		}
	}
}
