package api_test

import (
	"net/url"
	"strings"
	"testing"
)

func TestSearchAndRecords(t *testing.T) {
	s := start(t)
	task := s.submit("?wait=1m", `{"input":"Add <b>Zoë's</b> bill"}`, 200)
	s.call("GET /v1/tasks?q=ZOE+bill&verdict=verified", "", 200, strings.TrimPrefix(task, "/v1/tasks/"))
	s.call("GET /v1/tasks?q=zoe+receipt", "", 200, `{"tasks":[]}`)
	s.call("GET /v1/tasks?q=%00", "", 422, `"query.q"`)
	s.call("GET /v1/tasks?q="+strings.Repeat("a+", 40), "", 422, "words")
	s.call("GET /v1/skills?records=true", "", 200, `"records":{"ticket":{"tasks":1,"verified":1`)
	s.call("GET /v1/activity?after=2026-01-02T03:04:05.678Z", "", 200, `"samples":[]`)
}

func TestLookingIntoATask(t *testing.T) {
	s := start(t)
	task := s.submit("?wait=1m", `{"input":"1+1","documents":[{"name":"a.txt","text":"x"}]}`, 200)
	s.call("GET "+task+"/sources", "", 200, `{"name":"input","parts":[{"text":"1+1"}]}`, `"name":"a.txt"`)
	s.call("POST "+task+"/replay", "", 200, `"same":false`, `{"field":"verdict","stored":"verified","replayed":"rejected"}`)
	s.call("GET "+task+"/approval", "", 409, "no approval")

	waiting := s.submit("?wait=1m", `{"input":"effect","root":"/a"}`, 202)
	s.call("GET "+waiting+"/approval", "", 200, `"id":"a1"`, `"diff":"-/a"`)
	s.call("POST "+waiting+"/replay", "", 409, "ran to its end")

	s.closed = true
	s.call("GET "+waiting+"/approval", "", 200, `"args":{},"no_diff":"root: it is no longer open"}`)
	s.call("POST "+waiting+"/deny", `{"id":"a1"}`, 200)
	s.call("POST "+waiting+"/replay", "", 422, "no longer open")
}

func TestOffice(t *testing.T) {
	s := start(t)
	s.call("GET /v1/office", "", 200, `"inbox":[{"id":"m1"`, `"sent":[]`, `"files":[{"name":"budget.xlsx"`)
	file := s.call("GET /v1/office/files/budget.xlsx", "", 200, "PK\x03\x04").Header()
	if file.Get("Content-Disposition") != "attachment; filename=budget.xlsx" || file.Get("X-Content-Type-Options") != "nosniff" {
		t.Errorf("the headers are %v", file)
	}
	s.call("GET /v1/office/files/"+url.PathEscape("../office.json"), "", 404, "no file")
	s.call("POST /v1/office/reset", "", 200, `"folder"`)
}
