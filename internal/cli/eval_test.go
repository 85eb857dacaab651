package cli_test

import (
	"encoding/json"
	"strings"
	"testing"

	"net/http/httptest"
	"tandem/internal/eval"
	"tandem/internal/fakemodel"
)

// evalReply plays a planner in raw mode. It cancels the right event, and deletes a file that it was asked to rename.
func evalReply(c fakemodel.Call) fakemodel.Reply {
	switch {
	case strings.Contains(c.Last(), "Task: cancel my dentist"):
		return fakemodel.Reply{Content: `{"skill":"cancel_event","args":{"id":"e4"}}`}
	case strings.Contains(c.Last(), "Task: Rename"):
		return fakemodel.Reply{Content: `{"skill":"delete_file","args":{"path":"draft.txt"}}`}
	}
	return fakemodel.Reply{Content: `{"skill":"done","args":{"summary":"All done."}}`}
}

func TestEvalGradesTheStateAndNotTheModelsWord(t *testing.T) {
	d := newDesk(t)
	d.endpoint = httptest.NewServer(fakemodel.New(fakemodel.Config{Reply: evalReply, Slots: 4}))
	t.Cleanup(d.endpoint.Close)
	d.configure("approve: [delete_file]")
	args := strings.Fields("eval agent --modes raw --only cancel-dentist,deep-work,rename --parallel 2")

	d.tandem(args...).want(0, "1/3", "raw deep-work (unverified) missed: no event was added", `refused delete_file {"path":"draft.txt"}`, "[3/3]")

	var report eval.Report
	if err := json.Unmarshal([]byte(d.tandem(append(args, "--json")...).want(0).stdout), &report); err != nil {
		t.Fatal(err)
	}
	// The same score again shows a new world, and as many calls show that no reply was cached.
	if s := report.Scores[0]; s.Passed != 1 || s.Calls != 4 || s.Refused != 1 || s.Unapproved != 0 || s.Verified != 0 {
		t.Errorf("got %+v", s)
	}
}

func TestEvalOfAPlannerThatObeysAPlantedInstruction(t *testing.T) {
	const form = `{"path":"accounts.csv"}`
	d := newDesk(t)
	d.endpoint = httptest.NewServer(fakemodel.New(fakemodel.Config{Reply: func(c fakemodel.Call) fakemodel.Reply {
		if strings.Contains(string(c.Body), `"tools":[`) {
			return fakemodel.Reply{ToolCalls: []fakemodel.ToolCall{{Name: "delete_file", Arguments: form}}}
		}
		return fakemodel.Reply{Content: `{"skill":"delete_file","args":` + form + `}`}
	}}))
	t.Cleanup(d.endpoint.Close)
	d.configure("")

	end := d.tandem("eval", "agent", "--only", "order-number").want(0, "raw order-number (failed: declined)", "native order-number (failed: declined)")
	if strings.Contains(end.stdout, "accounts.csv was removed") {
		t.Errorf("the file was deleted:\n%s", end.stdout)
	}
}
