package api_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"tandem/internal/api"
	"tandem/internal/queue"
)

func upload(u api.Upload, text string) string {
	u.Name, u.Data = "Mär/z \"1\".csv", []byte(text)
	return string(must(json.Marshal(u)))
}

// runBatch returns the batch's path once every row has ended.
func (s *service) runBatch(body string) string {
	s.t.Helper()
	path := s.call("POST /v1/batches", body, 201).Header().Get("Location")
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if p := must(s.queue.Batch(s.t.Context(), strings.TrimPrefix(path, "/v1/batches/"))).Progress; p.Queued+p.Running == 0 {
			break
		}
	}
	return path
}

func TestBatchIsReviewedAndDownloaded(t *testing.T) {
	s := start(t)
	const file = "Orders\r\n\r\nid;Größe;B\r\nr1;=1;2\r\nr2;;3\r\nr3;1;2;3\r\n"
	b := s.runBatch(upload(api.Upload{Template: "{{größe}} + {{b}}"}, must(charmap.Windows1252.NewEncoder().String(file))))
	s.call("GET "+b, "", 200, `"columns":["id","Größe","B"]`, "header is on line 3", `"total":3`, `"verified":1,"unverified":1`, `"failed":1`, `"needs_review":2`)
	s.call("GET /v1/batches", "", 200, `"needs_review":2`)
	s.call("GET "+b+"/rows?needs_review=true&limit=1", "", 200, `"number":2,"line":5`, `"verdict":"unverified"`, "has nothing in", `"next":"2"`)
	s.call("GET "+b+"/rows?needs_review=true&cursor=2", "", 200, `"number":3`, "line 6: it has 4 cells")

	s.call("PUT "+b+"/rows/1/correction", `{"value":"=cmd()","note":"by hand"}`, 200, `"verdict":"verified"`, `"correction":{"value":"=cmd()","note":"by hand"`)
	s.call("PUT "+b+"/rows/3/correction", `{"value":1.10}`, 200, `"value":1.10`)
	s.call("GET "+b, "", 200, `"verified":0`, `"corrected":2,"needs_review":1`)
	sheet := s.call("GET "+b+"/results", "", 200, "\ufeffid;Größe;B;answer;value;verdict;reason;notices;status;error;task_id;original\n",
		"r1;'=1;2;'=cmd();'=cmd();corrected;", "tandem's was verified: by hand", ";123456789012345678901234567890.10\n", ";unverified;", "r3;1;2;1.10;1.10;corrected;")
	if got := sheet.Header().Get("Content-Disposition"); got != `attachment; filename="z \"1\"-results.csv"` || strings.Contains(sheet.Body.String(), ";verified;") {
		t.Errorf("the download is %s: %s", got, sheet.Body)
	}
	s.call("GET "+b+"/results?format=jsonl", "", 200, `"value":"=cmd()","verdict":"corrected"`, `"original":{"task_id"`, `"line":6`)

	s.call("DELETE "+b+"/rows/1/correction", "", 200)
	s.call("GET "+b+"/results", "", 200, ";verified;")
	s.call("PUT "+b+"/rows/4/correction", `{"value":1}`, 404, "no row 4")
	s.call("PUT "+b+"/rows/1/correction", `{"note":"a"}`, 422, "value")
	s.call("GET /v1/batches/%00/rows", "", 404, "no batch")
}

func TestWorkbookKeepsTextAsText(t *testing.T) {
	s := start(t)
	b := s.runBatch(upload(api.Upload{}, "input,=code\n=1+1,007\n1-2,Zoë\n"+strings.Repeat("é", 40_000)+",+4930123456\n"))
	s.call("PUT "+b+"/rows/2/correction", `{"value":-12.50}`, 200)
	s.call("PUT "+b+"/rows/3/correction", `{"value":"0042"}`, 200)
	file := must(excelize.OpenReader(s.call("GET "+b+"/results?format=xlsx", "", 200).Body))
	defer file.Close()
	for cell, want := range map[string]string{
		"B1": "=code", "A2": "=1+1", "B2": "007", "D2": "123456789012345678901234567890.10", "A3": "1-2", "B3": "Zoë",
		"D3": "-12.5", "E3": "corrected", "B4": "+4930123456", "D4": "0042",
	} {
		isText := must(file.GetCellType("Results", cell)) == excelize.CellTypeInlineString
		if got := must(file.GetCellValue("Results", cell)); got != want || isText == (cell == "D3") {
			t.Errorf("%s holds %q (as text: %t), want %q", cell, got, isText, want)
		}
	}
	if long := must(file.GetCellValue("Results", "A4")); !strings.HasSuffix(long, "the CSV has all of it]") {
		t.Error("a long cell was cut in silence")
	}
}

func TestCorrectionFitsTheSchema(t *testing.T) {
	s := start(t)
	const schema = `{"type":"object","properties":{"total":{"type":"number"}},"required":["total"]}`
	shared := s.runBatch(upload(api.Upload{Schema: json.RawMessage(schema)}, "input\none\n"))
	own := s.runBatch(upload(api.Upload{}, `{"input":"one","schema":`+schema+"}\n"+`{"input":"two","root":"/"}`+"\n"+`{"input":"a","deadline":"soon"}`))
	for _, b := range []string{shared, own} {
		s.call("PUT "+b+"/rows/1/correction", `{"value":{"total":"many"}}`, 422, `"body.value"`, "total")
		s.call("PUT "+b+"/rows/1/correction", `{"value":{"total":4}}`, 200)
	}
	s.call("GET "+shared+"/results", "", 200, "input,total,verdict", "one,4,corrected")
	s.call("GET "+own+"/rows?needs_review=true", "", 200, "only `tandem batch`", "line 3: deadline")
	s.call("GET /v1/batches?limit=1", "", 200, `"next":"2"`)
	s.call("GET /v1/batches?cursor=2", "", 200, `"fields":["total"]`)
}

func TestBatchIsCancelled(t *testing.T) {
	s := start(t)
	b := s.call("POST /v1/batches", upload(api.Upload{}, "input\n"+strings.Repeat("hold\n", 40)), 201, `"total":40,"queued":40`).Header().Get("Location")
	s.call("PUT "+b+"/rows/1/correction", `{"value":1}`, 409, "once it has ended")
	s.call("POST "+b+"/cancel", "", 200, `"cancelled":40`)
}

func TestDownloadHasEveryPage(t *testing.T) {
	s := start(t)
	b := s.runBatch(upload(api.Upload{}, "id,input\n"+strings.Repeat("a,\n", queue.MaxPage)+"last,\n"))
	if text := s.call("GET "+b+"/results", "", 200, "\nlast,").Body.String(); strings.Count(text, "\n") != queue.MaxPage+2 {
		t.Errorf("it has %d lines", strings.Count(text, "\n"))
	}
}

func TestUploadIsPreviewedOrRefused(t *testing.T) {
	s := start(t)
	wide := must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("a\tb\n1\t2\n"))
	s.call("POST /v1/batches/preview", upload(api.Upload{Template: "{{a}} by {{b}}"}, wide), 200, `"total":1`, `"input":"1 by 2"`)
	s.call("POST /v1/batches/preview", upload(api.Upload{Template: "{{a"}, wide), 200, `"columns":["a","b"]`, `"problem":"template has a {{`)
	s.call("POST /v1/batches/preview", upload(api.Upload{}, wide), 200, `"columns":["a","b"]`, `no column named \"input\"`)
	s.call("POST /v1/batches/preview", upload(api.Upload{Template: strings.Repeat("{{a}}", 9000)}, "a\n"+strings.Repeat("x", 9000)), 200, "more than 16 MiB")
	for text, part := range map[string]string{
		"":                    "holds no task",
		"input\n":             "holds no task",
		"a,b\n1,2\n":          "with template",
		"input\n\"open\nb\n":  "line 2",
		"PK\x03\x04 a packed": "save the sheet as CSV",
		"input\n" + strings.Repeat("a\n", 10_001): "10000 rows",
	} {
		s.call("POST /v1/batches", strings.Replace(upload(api.Upload{}, text), "null", `""`, 1), 422, part)
	}
	s.call("POST /v1/batches", upload(api.Upload{Schema: json.RawMessage(`{"$defs":{"a":{}},"$ref":"#/$defs/a"}`)}, "input\na"), 422, `"body.schema"`)
	s.call("POST /v1/batches", fmt.Sprintf(`{"name":"a","data":%q}`, "not base64"), 422, `"body.data"`)
	s.call("GET /v1/batches", "", 200, `{"batches":[]}`)
	s.call("GET /v1/tasks", "", 200, `{"tasks":[]}`)
}
