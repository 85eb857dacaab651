package cli_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"

	"tandem/internal/eval"
)

func TestEvalOfAUsersSuiteUsesTheirSkillsAndChangesNothing(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.configure("approve: [ticket]")
	d.file("skills/lucky.yaml", "name: lucky\ndescription: The lucky number.\nschema: {type: object, properties: {title: {type: string}}}\nexecutor: {expr: '77'}\n")
	mine := d.file("mine.jsonl", `{"id": "sum", "input": "6 * 7", "expect": {"number": 918273}}
{"id": "own", "input": "Lucky number of the printer", "skill": "lucky", "expect": {"number": 77}}
{"id": "effect", "input": "Open a ticket: printer", "skill": "ticket", "expect": {"any_of": ["ticket 1"]}}`)
	page, data := filepath.Join(d.dir, "r.html"), filepath.Join(d.dir, "r.json")

	d.tandem("eval", mine, "-o", page, "-o", data).want(3, "auto mine/sum (WRONGLY VERIFIED) expected 918273, got 42", "got declined", "[3/3]")

	d.written(page).want(0, "<svg", "918273")
	var report eval.Comparison
	if err := json.Unmarshal([]byte(d.written(data).stdout), &report); err != nil || !report.Complete || !report.Runs[1].Right || d.tickets.Load() != 0 {
		t.Errorf("got %+v, %v, and %d tickets", report, err, d.tickets.Load())
	}
	for _, call := range d.model.Calls() {
		if strings.Contains(string(call.Body), "918273") || strings.Contains(string(call.Body), "ticket 1") {
			t.Errorf("a model saw an expected answer: %s", call.Body)
		}
	}
}

func TestEvalTakesItsSlotsFromARunningServerAndResumes(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	url, _ := d.serve("")
	const cases = `{"input": "Say 5", "expect": {"number": 5}}` + "\n" + `{"input": "An endless tale of 6", "expect": {"number": 6}}`
	args := []string{"eval", d.file("mine.jsonl", cases), "--modes", "direct"}

	finish := d.background(args...)
	d.until("the server's pool has the second case", func() bool {
		resp, err := http.Get(url + "/v1/endpoints")
		if err != nil {
			return false
		}
		defer resp.Body.Close()
		stats, _ := io.ReadAll(resp.Body)
		calls := d.model.Calls()
		return strings.Contains(string(stats), `"in_flight":1`) && len(calls) > 0 && strings.Contains(calls[len(calls)-1].Last(), "endless")
	})
	finish(true).want(1, "100% (1/1)", "incomplete: interrupted")

	d.file("mine.jsonl", strings.Replace(cases, "endless", "old", 1))
	d.tandem(args...).want(0, "1 are kept", "100% (2/2)")

	d.file("tandem.yaml", fmt.Sprintf("data: ./data\nendpoints: [{url: %q, kind: ollama, planner: small}]", d.endpoint.URL))
	d.tandem(args...).want(0, "do not share slots", "100% (2/2)")
}

func TestCalibrationRunsNoEffectAndDoctorReportsIt(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.configure("approve: [ticket]")
	mine := d.file("mine.jsonl", `{"input": "Open a ticket: printer", "skill": "ticket", "expect": {"any_of": ["ticket 1"]}}`)

	d.tandem("eval", "--calibrate", mine).want(0, "ticket: the defaults", "too few cases", "calibration.json")
	if got := d.tandem("doctor", "--no-exam"); !strings.Contains(got.stdout, "calibration: ticket: the defaults") || d.tickets.Load() != 0 {
		t.Errorf("got %s, and %d tickets", got.stdout, d.tickets.Load())
	}
}

func TestEvalRefusesBadUsageBeforeAnyRun(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	mine := d.file("mine.json", `{"input": "x", "expect": {"number": 1}}`)
	for want, args := range map[string][]string{
		"line 1: it has no \"expect\"": {d.file("bad.jsonl", `{"input": "x"}`)},
		"would replace a suite":        {mine, "-o", mine},
		"end the name in .html":        {"-o", "report.txt"},
		"there is no mode":             {"--modes", "best"},
		"no case is left":              {mine, "--cases", "2-"},
		"no case has the id":           {"--only", "riddles"},
		"leave out --modes":            {"--calibrate", "--modes", "fast"},
		"takes part of a suite":        {"--calibrate", "--limit", "3"},
		"named twice":                  {mine, mine},
	} {
		d.tandem(append([]string{"eval"}, args...)...).want(2, want)
	}
}
