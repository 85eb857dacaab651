package cli_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
)

func TestOneTandemUsesAnotherThroughMCP(t *testing.T) {
	t.Parallel()
	far, d := newDesk(t), newDesk(t)
	far.configure("token: open-sesame\n")
	url, _ := far.serve("")
	for origin, want := range map[string]int{"": http.StatusUnauthorized, "http://elsewhere.example": http.StatusForbidden} {
		req, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, url+"/mcp", strings.NewReader("{}"))
		req.Header.Set("Origin", origin)
		resp, err := http.DefaultClient.Do(req)
		if err != nil || resp.Body.Close() != nil || resp.StatusCode != want {
			t.Fatalf("with the origin %q and no token: %v, %v", origin, resp, err)
		}
	}

	d.configure(fmt.Sprintf("approve: [gone_tool]\nmcp:\n  far: {url: %q, headers: {Authorization: Bearer open-sesame}}\n  gone: {command: [./no-such-program]}\n", url+"/mcp"))
	d.tandem("skills", "list").want(0, "mcp far", "gone is down")
	d.tandem("skills", "call", "far_calculator", `{"expression": "6 * 7"}`).want(0, "42")
	d.tandem("skills", "call", "gone_tool", "{}").want(2, "gone is down")
	d.tandem("run", "1 + 1").want(0, "gone is down")
	d.tandem("tasks", "list").want(0, "1 + 1")
}
