package api_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"tandem/internal/api"
	"tandem/internal/fuzztext"
	"tandem/internal/jsonobj"
	"tandem/internal/queue"
)

var bodyWords = fuzztext.Words(`null|true|[]|{}|""|[null]|-1|1e999|\ud800|\u0000|"Input":"b",|"now":"0000-01-01T00:00:00+23:59",|"deadline":"2562047h",|"deadline":"1ns",|"session":"s",|` +
	`"form":{},|"skill":"s",|"mode":"raw",|"schema":{},|"meta":|"data":"eA==",|"text":"t",|"name":"n",|{{a}}|{{|%00|%FF|%22|*|&q=|&job=|&cursor=|&limit=|&skill=|&id=|999999999999999999|` + "\xff|\ufeff")

func FuzzARequestIsStoredAsSentOrRefusedAsDocumented(f *testing.F) {
	routes := []string{"POST /v1/tasks", "POST /v1/batches/preview", "POST /v1/batches", "POST /v1/memories", "GET /v1/tasks"}
	for i, text := range []string{
		`{"input":"a","id":"b","now":"2026-03-09T08:30:00+01:00","documents":[{"name":"d","text":"t"}],"history":[{"role":"user","content":"c"}],"meta":{"n":1.10}}`,
		upload(api.Upload{Template: "{{a}} + 1"}, "a,b\n1,2\n"), upload(api.Upload{}, `{"input":"a"}`), `{"fact":"I like tea"}`, "q=a+b&status=done&cursor=5",
	} {
		f.Add(text, uint8(i))
	}
	s := serve(f)
	f.Fuzz(func(t *testing.T, text string, route uint8) {
		s.t, text = t, bodyWords.Spell(text)
		method, path, _ := strings.Cut(routes[int(route)%len(routes)], " ")
		r, w := httptest.NewRequest(method, path, strings.NewReader(text)), httptest.NewRecorder()
		if method == http.MethodGet {
			r.URL.RawQuery = text
		}
		if s.mux.ServeHTTP(w, r); w.Code >= 500 {
			t.Fatalf("%s %s with %q gives %d: %s", method, path, text, w.Code, w.Body)
		}
		s.checkDocumented(r, w)
		if id, isBatch := strings.CutPrefix(w.Header().Get("Location"), "/v1/batches/"); isBatch {
			must(s.queue.CancelBatch(t.Context(), id))
		}
		id, isTask := strings.CutPrefix(w.Header().Get("Location"), "/v1/tasks/")
		if !isTask {
			return
		}
		_, _ = s.queue.Cancel(t.Context(), id) // most have ended
		var sent queue.TaskBody
		err := json.Unmarshal([]byte(strings.TrimPrefix(text, "\ufeff")), &sent)
		if got, want := jsonobj.Encode(must(s.queue.Record(t.Context(), id)).Task), jsonobj.Encode(sent.Task); err != nil || string(got) != string(want) {
			t.Fatalf("%q is stored as %s: %v", text, got, err)
		}
	})
}
