package cli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tandem/harness"
)

func TestTasksListShowAndReplay(t *testing.T) {
	d := newDesk(t)
	d.tandem("tasks", "list").want(0, "No tasks")
	d.tandem("run", "6 * 7").want(0)
	id := d.tandem("run", "--json", "--mode", "direct", "Hello there").results()[0].TaskID

	d.tandem("tasks", "list").want(0, id, "Hello there", "calculator")
	d.tandem("tasks", "list", "--limit", "1").want(0, id, "--cursor")
	d.tandem("tasks", "list", "--status", "finished").want(2, "status")
	if got := d.tandem("tasks", "list", "--verdict", "verified").want(0, "6 * 7"); strings.Contains(got.stdout, id) {
		t.Errorf("the filter let through %s", got.stdout)
	}
	if got := d.tandem("tasks", "show", id).want(0, "Hello there", "call", "unverified: "); strings.Contains(got.stdout, "user:") {
		t.Errorf("prompts were not asked for: %s", got.stdout)
	}
	d.tandem("tasks", "show", "--prompts", id).want(0, "user:", "| You said: Hello there")
	d.tandem("tasks", "show", "absent").want(1, "absent")

	calls := len(d.model.Calls())
	d.tandem("tasks", "replay", id).want(0, "You said: Hello there", "gives the stored result")
	if len(d.model.Calls()) != calls {
		t.Error("the replay called the model")
	}
}

func TestReplayShowsWhatAChangedSkillDoes(t *testing.T) {
	d := newDesk(t)
	const skill = "name: label\ndescription: Label a thing.\nschema: {type: object, properties: {title: {type: string}}, required: [title]}\n"
	d.file("skills/label.yaml", skill+`executor: {expr: '"old " + title'}`)
	id := d.tandem("run", "--json", "--skill", "label", "Label the printer").want(0, "old printer").results()[0].TaskID
	d.file("skills/label.yaml", skill+`executor: {expr: '"new " + title'}`)
	d.tandem("tasks", "replay", id).want(1, "differs", "stored:   old printer", "replayed: new printer")
}

func TestAWaitingTaskIsDecidedFromTheCommandLine(t *testing.T) {
	d := newDesk(t)
	url, stop := d.serve("")
	var ids []string
	for range 3 {
		r := d.post(url, `{"input": "Report the printer", "skill": "ticket"}`)
		if r.Status != harness.Waiting {
			t.Fatalf("got %+v", r)
		}
		ids = append(ids, r.TaskID)
	}
	stop(true) // the commands have to run the tasks themselves

	d.tandem("tasks", "show", ids[0]).want(0, `"title": "printer"`, "tandem tasks approve "+ids[0])
	d.tandem("tasks", "replay", ids[0]).want(1, "is waiting")
	d.tandem("tasks", "approve", ids[0], "--approval", "stale").want(1)
	d.tandem("tasks", "deny", ids[1]).want(0, "declined")
	d.tandem("tasks", "cancel", ids[2]).want(0, "cancelled")
	d.tandem("tasks", "approve", ids[0]).want(0, `"title": "printer"`, "ticket 1")
	d.tandem("tasks", "approve", ids[0]).want(1, "not waiting")
	d.tandem("tasks", "replay", ids[0]).want(0, "ticket 1")
	if n := d.tickets.Load(); n != 1 {
		t.Errorf("%d tickets were opened", n)
	}
}

func TestABackupTakenBesideAServerHoldsItsTasks(t *testing.T) {
	d, restored := newDesk(t), newDesk(t)
	d.serve("")
	d.tandem("run", "6 * 7").want(0)
	backup := filepath.Join(d.dir, "backup.db")
	d.tandem("backup", backup).want(0, backup)
	d.tandem("backup", backup).want(1, "exists")
	data, err := os.ReadFile(backup)
	if err != nil {
		t.Fatal(err)
	}
	restored.file("data/tandem.db", string(data))
	restored.tandem("tasks", "list").want(0, "6 * 7")
}
