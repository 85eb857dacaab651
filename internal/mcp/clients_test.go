package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tandem/harness"
	"tandem/internal/mcp"
	"tandem/internal/skilltest"
	"tandem/skills"
)

const mailForm = `{"type":"object","properties":{"to":{"type":"string"},"body":{"type":"string"}}}`

// mailbox is a server on the SDK. It counts its writes, and lists two tools a page.
func mailbox(t *testing.T, writes *atomic.Int64) http.Handler {
	server := sdk.NewServer(&sdk.Implementation{Name: "mailbox"}, &sdk.ServerOptions{PageSize: 2})
	t.Cleanup(func() {
		for session := range server.Sessions() { // those that a restart cut off
			session.Close()
		}
	})
	add := func(name string, readOnly bool) {
		tool := &sdk.Tool{Name: name, InputSchema: json.RawMessage(mailForm), Annotations: &sdk.ToolAnnotations{ReadOnlyHint: readOnly}}
		server.AddTool(tool, func(_ context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			var form struct{ Body string }
			if err := json.Unmarshal(call.Params.Arguments, &form); err != nil {
				return nil, err
			}
			if !readOnly {
				writes.Add(1)
			}
			result := textResult(form.Body)
			switch form.Body {
			case "error":
				result.IsError = true
			case "structured":
				result.StructuredContent = json.RawMessage(`{"z":12345678901234567890,"a":1}`)
			case "picture":
				result.Content = append(result.Content, &sdk.ImageContent{Data: []byte("x"), MIMEType: "image/png"})
			}
			return result, nil
		})
	}
	add("mail.search", true)
	add("draft", false)
	add("send", false)
	add("sendReceipt", true)
	add("labels", false)
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil)
}

func TestModesAndLists(t *testing.T) {
	url := listen(t, mailbox(t, new(atomic.Int64)))
	declared := map[string]string{"draft": "withheld_emission", "labels": "read"}
	for _, c := range []struct {
		server        mcp.Server
		want, problem string
	}{
		{mcp.Server{}, "m_mail_search", ""},
		{mcp.Server{Effects: declared}, "m_draft m_labels m_mail_search", ""},
		{mcp.Server{Effects: declared, Mode: "read-only"}, "m_labels m_mail_search", ""},
		{mcp.Server{Mode: "live"}, "m_draft m_labels m_mail_search m_send m_sendReceipt", ""},
		{mcp.Server{Mode: "live", Allow: []string{"send*"}, Drop: []string{"send"}}, "m_sendReceipt", ""},
		{mcp.Server{Allow: []string{"send", "mail.search"}}, "m_mail_search", "allow names send"},
		{mcp.Server{Drop: []string{"mail.search"}}, "", "declare them under effects"},
		{mcp.Server{Drop: []string{"sned"}}, "m_mail_search", "sned, and it has no such tool"},
	} {
		c.server.URL = url
		u := connect(t, map[string]mcp.Server{"m": c.server})
		if u.names() != c.want || c.problem == "" && len(u.Problems()) > 0 {
			t.Errorf("%+v offers %q with %q, want %q", c.server, u.names(), u.Problems(), c.want)
		}
		u.wantProblem(c.problem)
	}
}

func TestEveryWriteNeedsApproval(t *testing.T) {
	var writes atomic.Int64
	effects := map[string]string{"draft": "withheld_emission", "labels": "revertible_write"}
	u := connect(t, map[string]mcp.Server{"m": {URL: listen(t, mailbox(t, &writes)), Mode: "live", Effects: effects}})
	u.decision = harness.Denied
	for _, skill := range []string{"m_draft", "m_labels", "m_send", "m_sendReceipt"} {
		u.fails(skill, `{}`, harness.CodeDeclined, "")
	}
	u.answer("m_mail_search", `{"body":"x"}`)
	u.decision = harness.Approved
	u.answer("m_send", `{"body":"x"}`)
	if writes.Load() != 1 || u.asked != 5 {
		t.Errorf("%d writes after %d questions", writes.Load(), u.asked)
	}
}

func TestResults(t *testing.T) {
	u := connect(t, map[string]mcp.Server{"m": {URL: listen(t, mailbox(t, new(atomic.Int64)))}})
	if got := string(u.Skills()[0].Schema); got != mailForm {
		t.Errorf("the form has lost its order: %s", got)
	}
	for body, value := range map[string]string{`hi`: `"hi"`, `007`: `"007"`, `[1, 2]`: `[1,2]`, `structured`: `{"z":12345678901234567890,"a":1}`} {
		skilltest.Want(t, u.call("m_mail_search", `{"body":"`+body+`"}`), harness.Unverified, value)
	}
	for _, body := range []string{"picture", strings.Repeat("x", 300_000)} {
		if got := u.call("m_mail_search", `{"body":"`+body+`"}`); len(got.Notices) != 1 || len(got.Answer) > 256<<10 {
			t.Errorf("%.10s gave the notices %q and %d bytes", body, got.Notices, len(got.Answer))
		}
	}
	u.fails("m_mail_search", `{"body":"error"}`, skills.CodeInvalidForm, "failed: error")
}

func TestARemoteServerThatRestartsAndGoes(t *testing.T) {
	var writes atomic.Int64
	var current atomic.Pointer[http.Handler]
	become := func(h http.Handler) { current.Store(&h) }
	become(mailbox(t, &writes))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer opensesame" || r.Header.Get("Mcp-Session-Id") != "" && r.Header.Get("Mcp-Protocol-Version") == "" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		(*current.Load()).ServeHTTP(w, r)
	}))
	defer server.Close()
	u := connect(t, map[string]mcp.Server{
		"m":        {URL: server.URL + "/?key=hunter2", Mode: "live", Headers: map[string]string{"Authorization": "Bearer opensesame\n"}},
		"stranger": {URL: server.URL},
	})
	u.wantProblem("stranger is down: it answered 401")
	if got := u.answer("m_send", `{"body":"use opensesame"}`); got != "use [hidden]" {
		t.Errorf("got %q", got)
	}
	before := u.Revision()
	become(mailbox(t, &writes)) // which knows no session
	u.answer("m_send", `{"body":"x"}`)
	if writes.Load() != 2 || u.Revision() != before {
		t.Errorf("%d writes, and the revision went from %d to %d", writes.Load(), before, u.Revision())
	}

	become(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	if got := u.call("m_send", `{}`); got.Error.Code != skills.CodeEffectUnknown || strings.Contains(got.Error.Message, "hunter2") {
		t.Errorf("got %+v", got.Error)
	}
	server.Close()
	u.fails("m_send", `{}`, harness.CodeExecutor, "it is down")
}

// scripted is a server with a session and one tool, poke. call answers it, or returns "" for a lost session.
func scripted(t *testing.T, call func() (result string)) map[string]mcp.Server {
	url := listen(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct {
			ID     json.RawMessage
			Method string
		}
		if json.NewDecoder(r.Body).Decode(&request) != nil || request.ID == nil {
			w.WriteHeader(http.StatusAccepted)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("Mcp-Session-Id", "s")
		result := map[string]string{
			"initialize": `{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"mock","version":"1"}}`,
			"tools/list": `{"tools":[{"name":"poke","inputSchema":{"type":"object"}}]}`,
		}[request.Method]
		if result == "" {
			result = call()
		}
		if result == "" {
			w.WriteHeader(http.StatusNotFound)
			fmt.Fprint(w, `{"jsonrpc":"2.0","id":"server-error","error":{"code":-32600,"message":"Session not found"}}`)
			return
		}
		fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"result":%s}`, request.ID, result)
	}))
	return map[string]mcp.Server{"m": {URL: url, Mode: "live"}}
}

func TestAWriteThatAsksForAnotherRoundIsNotRepeated(t *testing.T) {
	var calls atomic.Int64
	u := connect(t, scripted(t, func() string {
		calls.Add(1)
		return `{"resultType":"input_required","inputRequests":{},"requestState":"again"}`
	}))
	if u.fails("m_poke", `{}`, skills.CodeEffectUnknown, "not repeated"); calls.Load() != 1 {
		t.Errorf("it was sent %d times", calls.Load())
	}
}

func TestALostSessionIsRenewedWhateverItsReplySays(t *testing.T) {
	var calls atomic.Int64
	u := connect(t, scripted(t, func() string {
		if calls.Add(1) == 1 {
			return ""
		}
		return `{"content":[{"type":"text","text":"done"}]}`
	}))
	if got := u.answer("m_poke", `{}`); got != "done" {
		t.Errorf("got %q", got)
	}
}

func TestARedirectIsNotFollowed(t *testing.T) {
	elsewhere := listen(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	connect(t, map[string]mcp.Server{"m": {URL: listen(t, http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect))}}).wantProblem("a redirect")
}

func TestValidate(t *testing.T) {
	command := []string{"server"}
	for says, s := range map[string]mcp.Server{
		"either command or url": {},
		"an address such as":    {URL: "localhost:3000"},
		"not draft":             {Command: command, Mode: "readonly"},
		"takes env":             {Command: command, Headers: map[string]string{"A": "b"}},
		"does not allow":        {URL: "http://localhost", Headers: map[string]string{"A": "b\nc"}},
		"nor a pattern":         {Command: command, Drop: []string{"send["}},
		"must be one of":        {Command: command, Effects: map[string]string{"a": "draft"}},
	} {
		if err := s.Validate("m"); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
	if (mcp.Server{Command: command}).Validate("my mail") == nil {
		t.Error("a name with a space was taken")
	}
}

func TestEveryToolIsKnownToSendItsForm(t *testing.T) {
	all := connect(t, map[string]mcp.Server{"m": {URL: listen(t, mailbox(t, new(atomic.Int64))), Mode: "live"}}).Skills()
	if len(all) == 0 || slices.ContainsFunc(all, func(s skills.Skill) bool { return !s.Sends }) {
		t.Errorf("got %+v", all)
	}
}
