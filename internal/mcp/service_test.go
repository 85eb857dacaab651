package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"tandem/harness"
	"tandem/internal/jsonobj"
	"tandem/internal/mcp"
	"tandem/internal/skilltest"
	"tandem/skills"
)

// A host is a service whose tasks do as their input says.
type host struct {
	url                string
	started, cancelled chan struct{}
}

func newHost(t *testing.T) *host {
	type form struct {
		N int `json:"n"`
	}
	double := skills.Define("double", "Double a number.", func(_ context.Context, f form) (int, error) { return 2 * f.N, nil },
		func(f form, got int) error {
			if got-f.N != f.N {
				return errors.New("not double")
			}
			return nil
		})
	ticket, untyped := double, double
	ticket.Name, ticket.Effect = "ticket", skills.UnrecoverableEmission
	untyped.Name, untyped.Schema = "untyped", json.RawMessage(`{}`)
	all := []skills.Skill{double, ticket, untyped}
	rig := skilltest.Setup{Skills: all}.Start(t)
	h := &host{started: make(chan struct{}, 1), cancelled: make(chan struct{}, 1)}
	h.url = listen(t, mcp.Handler(mcp.Service{
		Roots:  []string{"/work"},
		Skills: func() []skills.Skill { return all },
		Call: func(ctx context.Context, skill string, args json.RawMessage) harness.Result {
			return rig.Call(ctx, skill, args, harness.Options{})
		},
		Get: func(_ context.Context, id string) (harness.Result, error) {
			return harness.Result{TaskID: id, Status: harness.Running}, nil
		},
		Run: func(ctx context.Context, task harness.Task) (harness.Result, error) {
			switch task.Input {
			case "write":
				return harness.Result{TaskID: "t1", Status: harness.Waiting, Approval: &harness.Approval{ID: "hush", Skill: "ticket", Args: json.RawMessage(`{}`)}}, nil
			case "dawdle":
				h.started <- struct{}{}
				<-ctx.Done()
				h.cancelled <- struct{}{}
				return harness.Result{}, ctx.Err()
			}
			return harness.Result{Status: harness.Done, Verdict: harness.Unverified, Answer: string(jsonobj.Encode(task))}, nil
		},
	}))
	return h
}

func (h *host) relay(t *testing.T) *mcp.Relay {
	client := &http.Client{Transport: &http.Transport{}}
	t.Cleanup(client.CloseIdleConnections)
	return &mcp.Relay{URL: h.url, Client: client}
}

// overStdio returns the client's end of a relay.
func (h *host) overStdio(t *testing.T) sdk.Transport {
	requests, toRelay := io.Pipe()
	replies, fromRelay := io.Pipe()
	var serving sync.WaitGroup
	relay := h.relay(t)
	serving.Go(func() {
		if err := relay.Serve(context.Background(), requests, fromRelay); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(serving.Wait)
	return &sdk.IOTransport{Reader: replies, Writer: toRelay}
}

func TestService(t *testing.T) {
	for _, way := range []string{"http 2025-06-18", "http 2026-07-28", "stdio 2025-06-18", "stdio 2026-07-28"} {
		t.Run(way, func(t *testing.T) {
			h := newHost(t)
			var transport sdk.Transport = &sdk.StreamableClientTransport{Endpoint: h.url, HTTPClient: h.relay(t).Client}
			wire, version, _ := strings.Cut(way, " ")
			if wire == "stdio" {
				transport = h.overStdio(t)
			}
			session, err := sdk.NewClient(&sdk.Implementation{Name: "agent"}, nil).Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()
			if got := session.InitializeResult().ProtocolVersion; got != version {
				t.Errorf("the version is %s", got)
			}
			checkTools(t, session)

			ctx, cancel := context.WithCancel(t.Context())
			go func() {
				<-h.started
				cancel()
			}()
			if _, err := session.CallTool(ctx, &sdk.CallToolParams{Name: "run_task", Arguments: json.RawMessage(`{"input":"dawdle"}`)}); err == nil {
				t.Error("a cancelled call succeeded")
			}
			<-h.cancelled
		})
	}
}

func checkTools(t *testing.T, session *sdk.ClientSession) {
	var names []string
	for tool, err := range session.Tools(t.Context(), nil) {
		if err != nil {
			t.Fatal(err)
		}
		names = append(names, tool.Name)
	}
	if got := strings.Join(names, " "); got != "double get_task run_task" {
		t.Errorf("the tools are %s", got)
	}
	for _, c := range []struct {
		tool, args, says string
		isError          bool
	}{
		{"double", `{"n":21}`, "42\n\nVerdict: verified", false},
		{"double", `{"n":"x"}`, "does not fit", true},
		{"get_task", `{"task_id":"t1"}`, "t1 is running", false},
		{"run_task", `{"input":"echo","root":"/work"}`, `{"input":"echo","deadline":"15m","root":"/work"}`, false},
		{"run_task", `{"input":"write"}`, "You cannot approve it", false},
		{"run_task", `{"input":"echo","root":"/work/.."}`, "not among the roots", true},
		{"run_task", `{"input":"echo","Root":"/"}`, "not among the roots", true},
		{"run_task", `{"input":"echo","root":"/work","shell":true}`, "shell", true},
		{"run_task", `{}`, "input", true},
	} {
		got, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: c.tool, Arguments: json.RawMessage(c.args)})
		if err != nil {
			t.Fatal(err)
		}
		if whole := string(jsonobj.Encode(got)); got.IsError != c.isError || !strings.Contains(got.Content[0].(*sdk.TextContent).Text, c.says) || strings.Contains(whole, "hush") {
			t.Errorf("%s %s gave %s", c.tool, c.args, whole)
		}
	}
	if _, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: "ticket", Arguments: json.RawMessage(`{"n":1}`)}); err == nil {
		t.Error("a skill that writes can be called")
	}
}

func TestRelayAnswersBadInputAndGoesOn(t *testing.T) {
	var out strings.Builder
	in := "hello\n\n" + `{"jsonrpc":"2.0","id":"a","method":"no/such"}` + "\r\n" + `{"jsonrpc":"2.0","id":7,"method":"ping"}`
	if err := newHost(t).relay(t).Serve(t.Context(), strings.NewReader(in), &out); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{`"code":-32700`, `"id":"a","error"`, `"id":7,"result"`} {
		if strings.Count(out.String(), want) != 1 {
			t.Errorf("want %s once in %s", want, &out)
		}
	}
}
