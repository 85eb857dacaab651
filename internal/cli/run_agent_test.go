package cli_test

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/fakemodel"
)

// overwrites makes a folder of files, and a model that overwrites each and then ends, or never does.
func (d *desk) overwrites(endless bool, names ...string) (root string) {
	var calls []fakemodel.ToolCall
	for _, name := range names {
		root = filepath.Dir(d.file("work/"+name, "old"))
		calls = append(calls, fakemodel.ToolCall{Name: "write_file", Arguments: fmt.Sprintf(`{"path":%q,"content":"new"}`, name)})
	}
	d.model.Change(func(c *fakemodel.Config) {
		c.Reply = func(call fakemodel.Call) fakemodel.Reply {
			if done := strings.Count(string(call.Body), `"role":"tool"`); done < len(calls) {
				return fakemodel.Reply{ToolCalls: calls[done : done+1]}
			}
			if endless {
				return deskReply(fakemodel.Call{Messages: []fakemodel.Message{{Content: "endless"}}})
			}
			return fakemodel.Reply{Content: "All written."}
		}
	})
	return root
}

func TestATaskAsksForEachChangeAndOwnsUpWhenDenied(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.configure("roots: [./work]\n")
	task, _ := json.Marshal(harness.Task{Input: "Write new to the files", Mode: harness.Native, Root: d.overwrites(false, "a.txt", "b.txt", "c.txt")})
	url, _ := d.serve("")
	first := d.post(url, string(task))
	d.tandem("tasks", "approve", first.TaskID).want(0, `changed: write_file {"path":"a.txt"`, "what would be lost", "b.txt")
	d.tandem("tasks", "approve", first.TaskID, "--approval", first.Approval.ID).want(1, "is not the one")
	d.tandem("tasks", "approve", first.TaskID).want(0, "c.txt")
	d.tandem("tasks", "deny", first.TaskID).want(0, "declined: ", "so it was not run", `changed: write_file {"path":"b.txt"`, "tasks undo")
	d.holds("work/b.txt", "new")
	d.holds("work/c.txt", "old")

	d.file("work/a.txt", "mine")
	d.tandem("tasks", "undo", first.TaskID).want(1, `undone: write_file {"path":"b.txt"`, `not undone: write_file {"path":"a.txt"`)
	d.holds("work/a.txt", "mine")
	d.holds("work/b.txt", "old")
}

func TestAStoppedRunListsItsChanges(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.configure("approve: [write_file]\n")
	finish := d.background("run", "--mode", "native", "--root", d.overwrites(true, "a.txt"), "Write new to a.txt")
	d.until("the model is told of the write", func() bool { return strings.Contains(fmt.Sprint(d.model.Calls()), "{tool ") })
	finish(true).want(1, "interrupted", "changed: write_file", "tandem tasks undo")
}
