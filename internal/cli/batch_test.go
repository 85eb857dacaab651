package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/fakemodel"
)

func (d *desk) written(path string) ending {
	data, err := os.ReadFile(path)
	if err != nil {
		d.t.Fatal(err)
	}
	return ending{t: d.t, stdout: string(data)}
}

func TestBatchWritesEveryLinesResultInOrder(t *testing.T) {
	d := newDesk(t)
	got := d.with(t.Context(), `{"id": 1, "input": "Hello", "mode": "direct", "expect": 1}
not JSON
{"id": "c", "input": "2 + 2", "mode": "best"}
{"id": "d", "input": "6 * 7", "meta": {"a": "<b>"}}
`, "batch", "-").want(1, `"expect"`, "line 2: ", "line 3: ", `"meta":{"a":"<b>"}`, "1 verified, 1 unverified, 0 rejected, 2 failed")
	var lines []string
	for _, r := range got.results() {
		lines = append(lines, r.ID+" "+string(r.Status))
	}
	if got, want := strings.Join(lines, ", "), "1 done, line 2 failed, c failed, d done"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestBatchFromCSVToCSV(t *testing.T) {
	d := newDesk(t)
	in, out := d.file("orders.csv", "Item,Price,Count\npen,1.5,4\nink,7,3\n"), filepath.Join(d.dir, "totals.csv")
	args := []string{"batch", in, "-o", out, "--template", "What is {{price}} times {{count}}?"}
	d.tandem(append(args, "--limit", "1")...).want(0, "1 row in")
	d.tandem(append(args, "--json")...).want(0, `"verified":2`, `"kept":1`)
	d.written(out).want(0, "Item,Price,Count,answer,value,verdict,reason,", "\npen,1.5,4,6,6,verified,", "\nink,7,3,21,21,verified,")

	d.tandem("batch", in).want(2, "--template")
	d.tandem("batch", in, "--retry").want(2, "needs -o")
	d.tandem("batch", in, "--skill", "absent").want(2, "calculator")
	d.tandem("batch", in, "--template", "{{item}}", "-o", in).want(2, "is the input")
	d.tandem("batch", "absent.csv").want(2, "absent.csv")
}

func TestBatchFailsFastWithNoEndpointAndRetries(t *testing.T) {
	d := newDesk(t)
	d.model.SetFault(fakemodel.Down)
	out := filepath.Join(d.dir, "out.jsonl")
	args := []string{"batch", d.file("in.jsonl", `{"input": "Hello", "mode": "direct"}`+"\n"+`{"input": "1 + 1"}`), "-o", out}
	d.tandem(args...).want(1, "1 verified", "1 failed", "--retry")
	d.model.SetFault(fakemodel.None)
	d.tandem(args...).want(1, "2 kept")
	d.tandem(append(args, "--retry")...).want(0, "1 kept")
	d.written(out).want(0, "You said: Hello")
}

func TestBatchGoesOnAfterCtrlCAndRepeatsNoEffect(t *testing.T) {
	d := newDesk(t)
	d.configure("approve: [ticket]\n")
	out := filepath.Join(d.dir, "out.jsonl")
	// The tickets are opened, but wait behind the first row and are never written.
	rows := `{"input": "An endless story", "mode": "direct"}` + "\n" + strings.Repeat(`{"input": "Report the printer", "skill": "ticket"}`+"\n", 3)
	args := []string{"batch", d.file("in.jsonl", rows), "-o", out}
	finish := d.background(args...)
	d.until("the tickets are done", func() bool {
		return d.tickets.Load() == 3 && strings.Count(d.tandem("tasks", "list", "--status", "done").stdout, "printer") == 3
	})
	finish(true).want(1, "interrupted", "again")

	d.model.Change(func(c *fakemodel.Config) { c.Reply = nil })
	d.tandem(args...).want(0)
	if got := d.written(out).results(); len(got) != 4 || got[0].Status != harness.Done || d.tickets.Load() != 3 {
		t.Errorf("%d tickets, and the results %+v", d.tickets.Load(), got)
	}
}

func TestBatchWaitsOutAnOutageAndARestartOfTheServer(t *testing.T) {
	d := newDesk(t)
	d.model.SetFault(fakemodel.Down)
	url, stop := d.serve("")
	finish := d.background("batch", "--server", url, "--mode", "direct", d.file("in.csv", "input\nHello\n"))
	d.until("the row is accepted", func() bool { return strings.Contains(d.tandem("tasks", "list", "--server", url).stdout, "Hello") })
	stop(true)
	d.model.SetFault(fakemodel.None)
	d.serve(strings.TrimPrefix(url, "http://"))
	finish(false).want(0, "You said: Hello")
	if list := d.tandem("tasks", "list").stdout; strings.Count(list, "Hello") != 1 {
		t.Errorf("the tasks:\n%s", list)
	}
}

func TestARowInAReservedModeIsNotSupportedYet(t *testing.T) {
	newDesk(t).with(t.Context(), `{"input": "1 + 1", "mode": "naive"}`, "batch", "-").want(1, `line 1: mode "naive" is not one of`)
}
