package api_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"tandem/harness"
	"tandem/internal/activity"
	"tandem/internal/api"
	"tandem/internal/queue"
	"tandem/pool"
	"tandem/skills"
)

type runner struct{}

func (runner) Validate(t harness.Task) error {
	if bytes.Contains(t.Schema, []byte("$ref")) {
		return skills.Errorf(harness.CodeInvalidTask, "schema: it refers to another document")
	}
	return nil
}

func (runner) Run(ctx context.Context, t harness.Task, o harness.Options) harness.Result {
	o.Trace(harness.Event{Kind: harness.EventRoute, Text: "two\nlines", Data: json.RawMessage("{\n}")})
	fail := func(code string) harness.Result {
		return harness.Result{Status: harness.Failed, Error: &skills.Error{Code: code}}
	}
	switch t.Input {
	case "hold":
		<-ctx.Done()
		return harness.Result{Status: harness.Cancelled}
	case "model":
		return fail(harness.CodeUnavailable)
	case "effect":
		approval := harness.Approval{ID: "a1", Skill: "ticket", Args: json.RawMessage(`{}`)}
		if o.Approver == nil {
			return fail(harness.CodeDeclined)
		}
		switch decision, _ := o.Approver.Decide(ctx, approval); decision {
		case harness.Undecided:
			return harness.Result{Status: harness.Waiting, Approval: &approval}
		case harness.Denied:
			return fail(harness.CodeDeclined)
		}
	}
	return harness.Result{Status: harness.Done, Verdict: harness.Verified, Route: harness.Route{Skill: "ticket"}, Value: json.RawMessage("123456789012345678901234567890.10")}
}

// A service checks every reply against its own OpenAPI document.
type service struct {
	t       testing.TB
	mux     *http.ServeMux
	queue   *queue.Queue
	schemas *jsonschema.Compiler
	closed  bool // no root is admitted
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func start(t *testing.T) *service {
	t.Parallel()
	return serve(t)
}

func serve(t testing.TB) *service {
	s := &service{t: t, mux: http.NewServeMux(), schemas: jsonschema.NewCompiler()}
	s.queue = must(queue.Open(t.Context(), queue.Config{Dir: t.TempDir(), Runner: runner{}}))
	t.Cleanup(func() {
		if err := s.queue.Close(t.Context()); err != nil {
			t.Error(err)
		}
	})
	api.Register(s.mux, api.Config{
		Queue: s.queue, Office: t.TempDir(), Activity: new(activity.Log),
		Diff: func(_ context.Context, t harness.Task, _ harness.Approval) (string, error) { return "-" + t.Root, nil },
		Admit: func(_ context.Context, t *harness.Task) error {
			if t.Root != "" && s.closed {
				return &queue.InvalidError{Field: "root", Message: "root: it is no longer open"}
			}
			return nil
		},
		Replay: func(_ context.Context, r queue.Record) harness.Result {
			r.Result.Verdict = harness.Rejected
			return r.Result.Result
		},
		Skills: func() []skills.Skill {
			return []skills.Skill{{Name: "ticket", Schema: json.RawMessage(`{"type":"object"}`)}}
		},
		Endpoints: func() pool.Stats {
			return pool.Stats{Endpoints: []pool.EndpointStats{}, Tiers: map[pool.Tier]pool.TierStats{pool.Worker: {Available: true}}}
		},
	})
	document := httptest.NewRecorder()
	s.mux.ServeHTTP(document, httptest.NewRequest("GET", "/openapi.json", nil))
	if err := s.schemas.AddResource("mem:///openapi", must(jsonschema.UnmarshalJSON(document.Body))); err != nil {
		t.Fatal(err)
	}
	return s
}

// call sends a request such as "GET /v1/tasks", and expects a status and these parts in the reply.
func (s *service) call(request, body string, status int, parts ...string) *httptest.ResponseRecorder {
	s.t.Helper()
	method, target, _ := strings.Cut(request, " ")
	return s.send(httptest.NewRequest(method, target, strings.NewReader(body)), status, parts...)
}

func (s *service) send(r *http.Request, status int, parts ...string) *httptest.ResponseRecorder {
	s.t.Helper()
	w := httptest.NewRecorder()
	s.mux.ServeHTTP(w, r)
	if w.Code != status {
		s.t.Fatalf("%s %s gives %d, want %d: %s", r.Method, r.URL, w.Code, status, w.Body)
	}
	for _, part := range parts {
		if !strings.Contains(w.Body.String(), part) {
			s.t.Errorf("%s %s lacks %s: %s", r.Method, r.URL, part, w.Body)
		}
	}
	s.checkDocumented(r, w)
	return w
}

func (s *service) checkDocumented(r *http.Request, w *httptest.ResponseRecorder) {
	s.t.Helper()
	if kind := w.Header().Get("Content-Type"); kind != "text/event-stream" && w.Header().Get("Content-Disposition") == "" {
		escape := func(s string) string { return url.PathEscape(strings.ReplaceAll(s, "/", "~1")) }
		method, path, _ := strings.Cut(r.Pattern, " ")
		schema, err := s.schemas.Compile(fmt.Sprintf("mem:///openapi#/paths/%s/%s/responses/%d/content/%s/schema", escape(path), strings.ToLower(method), w.Code, escape(kind)))
		if err == nil {
			err = schema.Validate(must(jsonschema.UnmarshalJSON(bytes.NewReader(w.Body.Bytes()))))
		}
		if err != nil {
			s.t.Errorf("the reply to %s %s is off the document: %v", r.Method, r.URL, err)
		}
	}
}

func (s *service) submit(query, body string, status int, parts ...string) (path string) {
	s.t.Helper()
	return s.call("POST /v1/tasks"+query, body, status, parts...).Header().Get("Location")
}

func TestResult(t *testing.T) {
	s := start(t)
	const meta = `"meta":{"z":1e999,"a":"<\u00e9\u0000>","n":10000000000000000000001}`
	const value = `"value":123456789012345678901234567890.10`
	task := s.submit("?wait=1m", "\ufeff"+`{"input":"1+1","id":"mine","job":"a/b",`+meta+`}`, 200, meta, value, `"id":"mine"`)
	s.call("GET "+task, "", 200, meta, value)
	s.call("GET "+task+"/trace", "", 200, `"task":{"input":"1+1"`, `"trace":[{`, meta)
	s.call("GET /v1/tasks?job=a/b&status=done&limit=1", "", 200, meta)
	s.call("GET /v1/tasks?status=failed", "", 200, `{"tasks":[]}`)
	s.call("GET /v1/jobs/a%2Fb", "", 200, `"total":1`, `"verified":1`)
	s.call("POST "+task+"/cancel", "", 409, "already ended")
	s.call("GET /v1/skills", "", 200, `"name":"ticket"`)
	s.call("GET /v1/endpoints", "", 200, `"available":true`)
}

func TestASkillOfATaskNeedsNoSchema(t *testing.T) {
	start(t).submit("?wait=1m", `{"input":"1+1","skills":[{"name":"a","description":"it takes no arguments"}]}`, 200)
}

func TestNoKeyIsDropped(t *testing.T) {
	s := start(t)
	s.submit("", `{"input":"1+1","meta":{"input":1},"Input":"2+2"}`, 422, "input: it is given twice")
	s.submit("", `{"input":"1+1","skills":[{"name":"a","description":"b","schema":{},"run":1}]}`, 422, "skills[0].run")
	s.submit("", `{"input":"1+1","session":"s","history":[{"role":"user","content":"a"}]}`, 422, "session: a session keeps its own history")
}

func TestEvents(t *testing.T) {
	s := start(t)
	task := s.submit("?wait=60", `{"input":"1+1"}`, 200)
	stream := s.call("GET "+task+"/events", "", 200, "id: 1\nevent: trace\ndata: {", `"data":{}}`+"\n\nevent: result\ndata: {").Body.String()
	if strings.Count(stream, "\n") != 7 {
		t.Errorf("the stream is %q", stream)
	}
	r := httptest.NewRequest("GET", task+"/events", nil)
	r.Header.Set("Last-Event-ID", "1")
	if stream := s.send(r, 200).Body.String(); !strings.HasPrefix(stream, "event: result") {
		t.Errorf("the resumed stream is %q", stream)
	}
}

func TestIdempotencyKey(t *testing.T) {
	s := start(t)
	post := func(body string, status int) string {
		r := httptest.NewRequest("POST", "/v1/tasks", strings.NewReader(body))
		r.Header.Set("Idempotency-Key", "k")
		return s.send(r, status).Header().Get("Location")
	}
	if first, again := post(`{"input":"hold","job":"j"}`, 202), post(`{ "job": "j", "input": "hold" }`, 202); first != again {
		t.Errorf("the same key gives %s and %s", first, again)
	}
	post(`{"input":"other"}`, 409)
}

func TestUnfinishedTasks(t *testing.T) {
	s := start(t)
	held := s.submit("?wait=1ms", `{"input":"hold"}`, 202)
	s.call("POST "+held+"/cancel", "", 200, `"status":"cancelled"`)
	s.submit("", `{"input":"model"}`, 202, `"status":"queued"`)
	s.submit("?wait=1m&fail_fast=true", `{"input":"model"}`, 200, `"code":"unavailable"`)
	s.submit("?wait=1m&unattended=true", `{"input":"effect"}`, 200, `"code":"declined"`)
	for verb, want := range map[string]string{"approve": `"status":"done"`, "deny": `"code":"declined"`} {
		task := s.submit("?wait=1m", `{"input":"effect"}`, 202, `"approval":{"id":"a1"`)
		s.call("POST "+task+"/"+verb, `{}`, 422, "id")
		s.call("POST "+task+"/"+verb, `{"id":"a0"}`, 409)
		s.call("POST "+task+"/"+verb, `{"id":"a1"}`, 200)
		s.call("GET "+task+"?wait=1m", "", 200, want)
		s.call("POST "+task+"/"+verb, `{"id":"a1"}`, 409)
	}
	s.queue.Drain(t.Context())
	if w := s.call("POST /v1/tasks", `{"input":"1+1"}`, 503, "stopping"); w.Header().Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
}

func TestBadInputNamesTheField(t *testing.T) {
	s := start(t)
	for _, c := range []struct {
		request, body string
		status        int
		part          string
	}{
		{"POST /v1/tasks", ``, 400, "JSON object"},
		{"POST /v1/tasks", `null`, 400, "JSON object"},
		{"POST /v1/tasks", `["x"]`, 400, "JSON object"},
		{"POST /v1/tasks", `{"input":"x",}`, 400, "byte 14"},
		{"POST /v1/tasks", `{"input":"x"} {}`, 400, "not valid JSON"},
		{"POST /v1/tasks", `{"input":"x","meta":` + strings.Repeat("[", 20000), 400, "depth"},
		{"POST /v1/tasks", `{}`, 422, "input"},
		{"POST /v1/tasks", `{"input":7}`, 422, `"body.input"`},
		{"POST /v1/tasks", `{"input":1e999}`, 422, `"body.input"`},
		{"POST /v1/tasks", `{"input":"x","job":1e999}`, 422, `"body.job"`},
		{"POST /v1/tasks", `{"input":"x","inptu":1}`, 422, `"body.inptu"`},
		{"POST /v1/tasks", `{"input":"x","mode":"quick"}`, 422, `"body.mode"`},
		{"POST /v1/tasks", `{"input":"x","now":"today"}`, 422, `"body.now"`},
		{"POST /v1/tasks", `{"input":"x","deadline":"soon"}`, 422, `"body.deadline"`},
		{"POST /v1/tasks", `{"input":"x","schema":{"$ref":"other.json"}}`, 422, `"body.schema"`},
		{"POST /v1/tasks", `{"input":"x","documents":[{"name":"a","txet":""}]}`, 422, `"body.documents[0].txet"`},
		{"POST /v1/tasks", `{"input":"x","documents":[{"name":"a","data":"abc"}]}`, 422, `"body.documents`},
		{"POST /v1/tasks", `{"input":"a\u0000"}`, 422, `"body.input"`},
		{"POST /v1/tasks", "{\"input\":\"x\",\"job\":\"\xff\"}", 422, `"body.job"`},
		{"POST /v1/tasks", `{"input":"x","meta":"` + strings.Repeat("m", queue.MaxMeta) + `"}`, 422, `"body.meta"`},
		{"POST /v1/tasks", `{"input":"x","skill":"ticket","form":{}}`, 422, `"body.form"`},
		{"POST /v1/tasks?wait=2h", `{"input":"x"}`, 422, `"query.wait"`},
		{"POST /v1/tasks?wiat=1s", `{"input":"x"}`, 422, `"query.wiat"`},
		{"GET /v1/tasks?limit=0", "", 422, `"query.limit"`},
		{"GET /v1/tasks?cursor=x", "", 422, `"query.cursor"`},
		{"GET /v1/tasks?job=%00", "", 422, `"query.job"`},
		{"GET /v1/tasks/%ff", "", 404, "no task"},
		{"GET /v1/tasks/x/events", "", 404, "no task"},
		{"GET /v1/jobs/%00", "", 404, "job"},
		{"POST /v1/tasks/x/approve", strings.Repeat(" ", 5000), 413, "limit"},
	} {
		s.call(c.request, c.body, c.status, c.part)
	}
	tooLarge := httptest.NewRequest("POST", "/v1/tasks", nil)
	tooLarge.Header.Set("Content-Length", fmt.Sprint(api.MaxBody+1))
	s.send(tooLarge, 413, "limit")
	cut, upload := io.Pipe()
	upload.CloseWithError(io.ErrUnexpectedEOF)
	s.send(httptest.NewRequest("POST", "/v1/tasks", cut), 400, "did not arrive whole")
	s.call("GET /v1/tasks", "", 200, `{"tasks":[]}`)
}
