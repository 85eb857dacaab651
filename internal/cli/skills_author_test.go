package cli_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"tandem/internal/fakemodel"
)

func TestANewcomerNeedsNoConfig(t *testing.T) {
	d := newDesk(t)
	d.env = []string{"HOME=" + d.dir, "XDG_CONFIG_HOME=" + d.dir, "XDG_DATA_HOME=" + d.dir}
	d.tandem("skills", "check").want(0, "skills new")
	d.tandem("skills", "new", "room").want(0, filepath.Join(d.dir, "tandem", "skills", "room.yaml"), "tandem run ", "skills check room")
	d.tandem("skills", "check").want(0, "3 of 3 examples ran right", "0 warnings")
	d.tandem("skills", "call", "room", `{"hours": 4, "size": "small"}`).want(0, "55.00 euros", "verified: ")
}

func TestEveryTemplatePassesItsCheck(t *testing.T) {
	d := newDesk(t)
	url, _ := d.serve("")
	d.configure("listen: " + strings.TrimPrefix(url, "http://"))
	d.post(url, `{"input": "1 + 1"}`)
	for _, kind := range []string{"js", "command", "http"} {
		if _, err := exec.LookPath("python3"); kind == "command" && (err != nil || runtime.GOOS == "windows") {
			continue
		}
		d.tandem("skills", "new", "my-"+kind, "--executor", kind, "--json").want(0, `"name":"my-`+kind)
		d.tandem("skills", "check", "my-"+kind).want(0, "3 of 3 examples ran right", "0 warnings")
	}
	d.tandem("skills", "call", "my-http", `{"status": "done"}`).want(0, "The latest done tasks: 1 + 1")
}

func TestNewOverwritesNothing(t *testing.T) {
	d := newDesk(t)
	mine := d.file("skills/stock.yaml", "mine: [")
	d.tandem("skills", "new", "stock", "--executor", "command").want(2, "already exists")
	d.tandem("skills", "new", "ticket").want(2, "already exists")
	d.tandem("skills", "new", "../up").want(2, "starts with a letter")
	d.tandem("skills", "new", "a", "--executor", "perl").want(2, "expr, js")
	left, _ := os.ReadDir(filepath.Dir(mine))
	if text, _ := os.ReadFile(mine); string(text) != "mine: [" || len(left) != 2 {
		t.Errorf("the file holds %q, in a folder of %v", text, left)
	}
}

func TestNewMakesTheFolderThatTheConfigNames(t *testing.T) {
	d := newDesk(t)
	d.file("tandem.yaml", "skills: [./own]")
	d.tandem("skills", "new", "polygon").want(0, filepath.Join(d.dir, "own", "polygon.yaml"), "replaces the built-in")
	d.tandem("skills", "list").want(0, "polygon.yaml (replaces the built-in)")
	d.tandem("skills", "check", "polygon").want(0, "replaces the built-in")
}

const fenceSkill = `name: fence
description: The posts for a garden fence.
schema: {type: object, properties: {panels: {type: integer}}, required: [panels]}
executor: {expr: panels + 1}
check: value > panels
examples:
  - {task: Posts for a fence of 4 panels, args: {panels: 4}, value: 5}
  - {task: My garden fence has 9 panels so order its posts, args: {panels: 9}, value: 10}
  - {task: Fence posts to hold 2 panels, args: {panels: 2}}
`

func TestCheckNamesEachFaultByLine(t *testing.T) {
	d := newDesk(t)
	for _, c := range []struct {
		old, with string
		status    int
		says      string
	}{
		{"panels + 1", "panles + 1", 2, "fence.yaml line 4: expr: panles is not a field"},
		{"value: 10", "value: 11", 1, "line 8: {\"panels\":9} gives 10, and the example states 11"},
		{"panels + 1}", "panels + 1 + 0 / (panels - 2)}", 1, "line 9: {\"panels\":2} fails"},
		{"{expr: panels + 1}", "{command: [./absent]}\neffect: revertible_write", 1, "line 4: command: ./absent is not found"},
		{"value > panels", "value > 4", 3, "line 9: {\"panels\":2} gives 3, but `value > 4` does not hold"},
		{"hold 2 panels", "hold 3 panels", 0, "line 9: panels is 2, which the example's task does not say"},
		{"Fence posts to hold 2 panels", "2 + 1", 0, "the parser of calculator takes it"},
		{"The posts for a garden fence.", "Open a support ticket for a fence.", 0, "may confuse fence with ticket"},
	} {
		d.file("skills/fence.yaml", strings.Replace(fenceSkill, c.old, c.with, 1))
		d.tandem("skills", "check", "fence").want(c.status, c.says)
	}
	draft := d.file("draft.yaml", "name: a b\nefect: read\n")
	d.tandem("skills", "check", "--json", draft).want(2, `"ok":false`, `"level":"broken","line":1,"message":"name: `, `"line":2,"message":"efect: `)
	d.tandem("skills", "check", "fense").want(2, "fence")
	d.tandem("skills", "check", "calculator").want(0, "ran right")
	if n := d.model.Stats().Requests; n != 0 {
		t.Errorf("the model was called %d times", n)
	}
}

func TestABrokenFileStopsNoOtherSkill(t *testing.T) {
	d := newDesk(t)
	d.file("skills/fence.yaml", "name: [")
	d.tandem("run", "6 * 7").want(0, "42", "fence.yaml line 1")
	d.tandem("skills", "list").want(0, "ticket", "fence.yaml line 1")
	d.tandem("skills", "call", "fence", "{}").want(2, "fence.yaml line 1")
	d.tandem("skills", "check").want(2, "FAIL  fence.yaml", "ok    ticket")
}

func TestCheckWritesOnlyWhenLive(t *testing.T) {
	d := newDesk(t)
	d.configure("approve: [ticket]")
	ticket, _ := os.ReadFile(filepath.Join(d.dir, "skills", "ticket.yaml"))
	examples := func(title string) {
		d.file("skills/ticket.yaml", string(ticket)+"examples: [{task: Open a ticket on the printer upstairs, args: {title: "+title+"}}]")
	}
	d.model.Change(func(c *fakemodel.Config) {
		c.Reply = func(call fakemodel.Call) fakemodel.Reply {
			if strings.Contains(string(call.Schema), `"ticket"`) {
				return fakemodel.Reply{Content: `{"tool":"ticket"}`}
			}
			return deskReply(call)
		}
	})
	examples("printer")
	d.tandem("skills", "check", "--models").want(0, "--live", "1 of 1 example read right")
	examples("printer upstairs")
	d.tandem("skills", "check", "--models").want(1, `fills {"title":"printer"}, not {"title":"printer upstairs"}`)
	if n := d.tickets.Load(); n != 0 {
		t.Fatalf("%d tickets were opened", n)
	}
	d.tandem("skills", "check", "--live").want(0, "1 of 1 example ran right", "not verified")
	if n := d.tickets.Load(); n != 1 {
		t.Errorf("--live opened %d tickets", n)
	}
	d.endpoint.Close()
	d.tandem("skills", "check", "--models", "--json").want(1, `"code":"unavailable"`)
}

func TestTheEmbedderFindsLookalikesThatShareNoWord(t *testing.T) {
	d := newDesk(t)
	d.file("tandem.yaml", fmt.Sprintf("data: ./data\nskills: [./skills]\nendpoints: [{url: %q, kind: ollama, planner: small, embedder: small}]", d.endpoint.URL))
	d.file("skills/complain.yaml", "name: complain\ndescription: Raise an incident.\nschema: {type: object}\nexecutor: {expr: 1}")
	d.model.Change(func(c *fakemodel.Config) {
		c.Embed = func(text string) []float32 {
			if text == "Raise an incident." || text == "Open a support ticket." {
				return []float32{1, 0}
			}
			return []float32{0, 1}
		}
	})
	if got := d.tandem("skills", "check", "complain").want(0); strings.Contains(got.stdout, "confuse") {
		t.Errorf("by wording: %s", got.stdout)
	}
	d.tandem("skills", "check", "complain", "--models").want(0, "may confuse complain with ticket", "by the embedder")
}
