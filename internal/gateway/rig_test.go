package gateway_test

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/gateway"
	"tandem/pool"
)

const (
	completions = "/v1/chat/completions"
	chat        = "/api/chat"
	generate    = "/api/generate"

	hello    = `"messages":[{"role":"user","content":"Hello"}]`
	patience = 20 * time.Second
)

var kinds = []string{"ollama", "llamacpp", "geniex", "openai"}

// A rig is a gateway before one fake endpoint, which has the worker "small" and the embedder "mini".
type rig struct {
	*testing.T
	mux      *http.ServeMux
	pool     *pool.Pool
	endpoint *fakemodel.Server
	runTask  func(context.Context, harness.Task) (harness.Result, error)
}

// within runs a test under fake time.
func within(t *testing.T, name, kind string, test func(r *rig)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			r := &rig{T: t, mux: http.NewServeMux()}
			r.endpoint = fakemodel.New(fakemodel.Config{Kind: kind, Models: []string{"small", "mini"}})
			endpoint := pool.Endpoint{URL: "http://fake", Kind: pool.Kind(kind), Worker: "small", Embedder: "mini"}
			if kind == "geniex" {
				endpoint.Embedder = ""
			}
			var err error
			r.pool, err = pool.New(pool.Config{Endpoints: []pool.Endpoint{endpoint}, MaxWaiting: 2, Transport: fakemodel.Network{"fake": r.endpoint}})
			if err != nil {
				t.Fatal(err)
			}
			defer r.pool.Close()
			gateway.Register(r.mux, gateway.Config{Pool: r.pool, Patience: patience,
				RunTask: func(ctx context.Context, task harness.Task) (harness.Result, error) { return r.runTask(ctx, task) }})
			synctest.Wait()
			test(r)
		})
	})
}

// script has the endpoint give these replies in turn, and the last one from then on.
func (r *rig) script(replies ...fakemodel.Reply) {
	before := len(r.endpoint.Calls())
	r.endpoint.Change(func(c *fakemodel.Config) {
		c.Reply = func(fakemodel.Call) fakemodel.Reply {
			return replies[min(len(r.endpoint.Calls())-before, len(replies))-1]
		}
	})
}

// sent returns the body of the last call that reached the endpoint.
func (r *rig) sent() gjson.Result {
	r.Helper()
	calls := r.endpoint.Calls()
	if len(calls) == 0 {
		r.Fatal("no call reached the endpoint")
	}
	return gjson.ParseBytes(calls[len(calls)-1].Body)
}

type response struct {
	*httptest.ResponseRecorder
	gjson.Result // a whole reply, or the list of a stream's pieces with [DONE] as a string
}

func (r *rig) get(path string) response { return r.do(httptest.NewRequest(http.MethodGet, path, nil)) }

func (r *rig) post(path, body string) response { return r.do(posting(path, body)) }

func posting(path, body string) *http.Request {
	return httptest.NewRequest(http.MethodPost, path, strings.NewReader(body))
}

func (r *rig) do(request *http.Request) response {
	r.Helper()
	w := httptest.NewRecorder()
	request.Body = http.MaxBytesReader(w, request.Body, 1<<20)
	r.mux.ServeHTTP(w, request)
	body := w.Body.String()
	switch w.Header().Get("Content-Type") {
	case "text/event-stream":
		events := strings.TrimSuffix(strings.TrimPrefix(body, "data: "), "\n\n")
		body = "[" + strings.NewReplacer("\n\ndata: [DONE]", `,"[DONE]"`, "\n\ndata: ", ",", "\n", "?").Replace(events) + "]"
	case "application/x-ndjson":
		body = "[" + strings.ReplaceAll(strings.TrimSuffix(body, "\n"), "\n", ",") + "]"
	}
	if !gjson.Valid(body) {
		r.Errorf("the reply is not well formed: %q", w.Body)
	}
	return response{w, gjson.Parse(body)}
}

// expect holds a document against pairs of a gjson path and its value. An absent value is "".
func (r *rig) expect(document gjson.Result, pairs ...string) {
	r.Helper()
	for i := 0; i < len(pairs); i += 2 {
		if got := document.Get(pairs[i]).String(); got != pairs[i+1] {
			r.Errorf("%s = %q, want %q, in %.900s", pairs[i], got, pairs[i+1], document.Raw)
		}
	}
}

func (r *rig) ok(got response, pairs ...string) {
	r.Helper()
	if got.Code != http.StatusOK {
		r.Fatalf("status %d: %s", got.Code, got.Raw)
	}
	r.expect(got.Result, pairs...)
}

// refused expects an error of either dialect whose message holds the words.
func (r *rig) refused(got response, status int, words string) {
	r.Helper()
	if message := got.Get("error.message").Str + got.Get("error").Str; got.Code != status || !strings.Contains(message, words) {
		r.Errorf("got %d %.400s, want %d with %q", got.Code, got.Raw, status, words)
	}
}

// said joins a reply's text, whatever its dialect and whether or not it was streamed.
func (got response) said() (text string) {
	for _, piece := range got.Array() {
		for _, path := range []string{"choices.0.message.content", "choices.0.delta.content", "message.content", "response"} {
			text += piece.Get(path).Str
		}
	}
	return text
}

// A deafClient never reads, so a write to it lasts until its deadline.
type deafClient struct {
	*httptest.ResponseRecorder
	deadline time.Time
}

func (c *deafClient) SetWriteDeadline(t time.Time) error {
	c.deadline = t
	return nil
}

func (c *deafClient) Write([]byte) (int, error) {
	if c.deadline.IsZero() {
		time.Sleep(time.Hour)
	}
	time.Sleep(time.Until(c.deadline))
	return 0, io.ErrClosedPipe
}
