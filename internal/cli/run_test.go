package cli_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"tandem/harness"
	"tandem/internal/fakemodel"
)

func TestRunPrintsAnswerVerdictAndReason(t *testing.T) {
	d := newDesk(t)
	got := d.tandem("run", "-5 + 3", "--require", "verified").want(0)
	if lines := strings.Split(got.stdout, "\n"); len(lines) != 3 || lines[0] != "-2" || !strings.HasPrefix(lines[1], "verified: ") || got.stderr != "" {
		t.Errorf("got %q and %q", got.stdout, got.stderr)
	}
	if r := d.with(t.Context(), "\ufeff2^70\r\n", "run", "--json", "-").want(0).results()[0]; string(r.Value) != "1180591620717411303424" {
		t.Errorf("got %+v", r)
	}
	d.tandem("run", "1 / 0").want(1, "zero")
	d.tandem("run", "--mode", "direct", "Hello").want(0, "You said", "unverified: ")
	d.tandem("run", "--mode", "direct", "--require", "verified", "Hello").want(3, "You said")
}

func TestRunRefusesBadUsageWithTheRemedy(t *testing.T) {
	d := newDesk(t)
	for want, args := range map[string][]string{
		"give a task":            {},
		"the task is empty":      {" "},
		"put the task in quotes": {"2", "+", "2"},
		"put -- before it":       {"-x"},
		"auto, agent":            {"--mode", "best", "1"},
		`only "verified"`:        {"--require", "yes", "1"},
		"2026-03-01":             {"--now", "03/04/2026", "1"},
		"calculator":             {"--skill", "calculater", "1"},
		"--file absent.txt":      {"--file", "absent.txt", "1"},
		"--schema ":              {"--schema", d.file("schema.json", `{"type": 1}`), "1"},
		"--server must be":       {"--server", "ftp://x", "1"},
	} {
		d.tandem(append([]string{"run"}, args...)...).want(2, want)
	}
}

func TestRunPassesItsOptionsToTheTask(t *testing.T) {
	d := newDesk(t)
	id := d.tandem("run", "--json", "--fast", "--now", "2026-03-01T09:00:00+02:00", "--schema", d.file("s.json", `{"properties": {"title": {"type": "string"}}}`),
		"--file", d.file("a.txt", "The printer."), "--file", d.file("b.txt", "\xff\xfeh\x00i\x00"), "Give it a title.").results()[0].TaskID
	var shown struct{ Task harness.Task }
	if err := json.Unmarshal([]byte(d.tandem("tasks", "show", "--json", id).want(0).stdout), &shown); err != nil {
		t.Fatal(err)
	}
	if got := shown.Task; !got.Fast || got.Now.Format(time.RFC3339) != "2026-03-01T09:00:00+02:00" || got.Schema == nil ||
		len(got.Documents) != 2 || got.Documents[0].Name != "a.txt" || got.Documents[1].Text != "hi" {
		t.Errorf("got %+v", got)
	}
}

func TestModelTextCannotSteerTheTerminal(t *testing.T) {
	d := newDesk(t)
	d.model.Change(func(c *fakemodel.Config) {
		c.Reply = func(fakemodel.Call) fakemodel.Reply {
			return fakemodel.Reply{Content: "\x1b[2Jplain\x1b]0;title\a \u009b31mtext\r\b\u202e."}
		}
	})
	got := d.tandem("run", "--mode", "direct", "Hello").want(0, "plain text.")
	id := d.tandem("run", "--json", "--mode", "direct", "Hello\x1b[2J").results()[0].TaskID
	for _, e := range []ending{got, d.tandem("tasks", "show", "--prompts", id), d.tandem("tasks", "list")} {
		if strings.ContainsAny(e.stdout+e.stderr, "\x1b\a\r\b\u009b\u202e") {
			t.Errorf("control codes in %q", e.stdout+e.stderr)
		}
	}
}

func TestRunFailsAtOnceWithEveryEndpointDown(t *testing.T) {
	d := newDesk(t)
	d.model.SetFault(fakemodel.Down)
	d.tandem("run", "2 + 2").want(0, "4")
	d.tandem("run", "Hello").want(1, d.endpoint.Listener.Addr().String())
	d.serve("")
	if r := d.tandem("run", "--json", "Hello").want(1).results()[0]; r.Error.Code != harness.CodeUnavailable {
		t.Errorf("beside a server: %+v", r.Error)
	}
}

func TestCtrlCCancelsTheTaskAndItsGeneration(t *testing.T) {
	d := newDesk(t)
	d.serve("") // it outlives the command, so only a cancellation stops the model
	finish := d.background("run", "--mode", "direct", "An endless story")
	d.until("the model is asked", func() bool { return d.asked("endless") > 0 })
	finish(true).want(1, "interrupted")
	d.until("the model stops", func() bool { return d.model.Stats().Active == 0 })
	d.until("the task is cancelled", func() bool {
		return strings.Contains(d.tandem("tasks", "list", "--status", "cancelled").stdout, "endless")
	})
}

func TestACommandOutlivesTheOneThatOwnedTheQueue(t *testing.T) {
	d := newDesk(t)
	first := d.background("run", "--mode", "direct", "An endless story")
	d.until("the first command owns the queue", func() bool { return d.asked("endless") > 0 })
	d.tandem("run", "6 * 7").want(0, "42")

	d.model.Change(func(c *fakemodel.Config) { c.Delay = 300 * time.Millisecond })
	rows := d.file("rows.jsonl", strings.Repeat(`{"input": "2 + 2"}`+"\n", 20)+`{"input": "Second", "mode": "direct"}`)
	second := d.background("batch", rows)
	d.until("the second is under way", func() bool { return d.asked("Second") > 0 })
	first(true).want(1)
	second(false).want(0, "You said: Second", "20 verified, 1 unverified")
}

func TestServerNeedsItsTokenAndAnAddressThatAnswers(t *testing.T) {
	d := newDesk(t)
	d.configure("token: a-long-enough-secret-token\n")
	url, stop := d.serve("")
	d.tandem("run", "--server", url, "2 + 2").want(0, "4")

	other := newDesk(t)
	other.tandem("run", "--server", url, "2 + 2").want(1, "TANDEM_TOKEN")
	other.env = append(other.env, "TANDEM_TOKEN=a-long-enough-secret-token")
	other.tandem("tasks", "list", "--server", url+"/").want(0, "2 + 2")
	other.tandem("run", "--server", other.endpoint.URL, "2 + 2").want(1, "did not answer as tandem does")
	stop(true)
	other.tandem("run", "--server", url, "2 + 2").want(1, "cannot reach tandem at "+url)
}

func TestWithNoTerminalAnEffectIsDeclined(t *testing.T) {
	d := newDesk(t)
	d.with(t.Context(), "y\n", "run", "--skill", "ticket", "Report the printer").want(1, "no terminal")
	d.with(t.Context(), "y\n", "skills", "call", "ticket", `{"title": "printer"}`).want(1, "no terminal")
	d.with(t.Context(), `{"input": "Report the printer"}`, "batch", "--skill", "ticket", "-").want(1, "no terminal", "declined")
	if d.tickets.Load() != 0 {
		t.Fatal("a ticket was opened")
	}
	d.configure("approve: [ticket]\n")
	d.tandem("run", "--skill", "ticket", "Report the printer").want(0, "ticket 1")
}

func TestALogHasNoLineForEachModelCall(t *testing.T) {
	got := newDesk(t).tandem("run", "--skill", "ticket", "Report the printer").want(1, "exam")
	if strings.Contains(got.stderr, "replied in") {
		t.Errorf("got %s", got.stderr)
	}
}

func TestABinaryFileArrivesByteForByte(t *testing.T) {
	d := newDesk(t)
	for name, content := range map[string]string{"a.xlsx": "PK\x03\x04\x14\x00\xff\r\nxl/workbook.xml", "a.pdf": "%PDF-1.7\r%\xe2\xe3\xcf\xd3\r\n"} {
		id := d.tandem("run", "--json", "--file", d.file(name, content), "6 * 7").results()[0].TaskID
		var shown struct{ Task harness.Task }
		if err := json.Unmarshal([]byte(d.tandem("tasks", "show", "--json", id).want(0).stdout), &shown); err != nil {
			t.Fatal(err)
		}
		if got := shown.Task.Documents; len(got) != 1 || string(got[0].Data) != content {
			t.Errorf("%s arrived as %q", name, got)
		}
	}
}
