package cli_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/fakemodel"
)

// writes makes the model fill write_file's form for this path.
func (d *desk) writes(path string) {
	form, _ := json.Marshal(map[string]string{"path": path, "content": "hello"})
	d.model.Change(func(c *fakemodel.Config) {
		c.Reply = func(fakemodel.Call) fakemodel.Reply { return fakemodel.Reply{Content: string(form)} }
	})
}

func (d *desk) holds(name, want string) {
	d.t.Helper()
	if got, _ := os.ReadFile(filepath.Join(d.dir, name)); string(got) != want {
		d.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func TestOnlyALocalCommandMayNameAnyFolder(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	open, closed := filepath.Dir(d.file("open/a.txt", "old")), filepath.Dir(d.file("closed/a.txt", "old"))
	d.configure("roots: [./open]\n")
	url, _ := d.serve("")
	remote := func(args ...string) ending { return d.tandem(append(args, "--server", url)...) }
	for _, root := range []string{closed, filepath.Join(open, "..", "closed"), d.dir, filepath.Join(d.dir, "absent")} {
		remote("run", "--root", root, "1 + 1").want(2, "not among the folders")
	}
	if link := filepath.Join(open, "link"); os.Symlink(closed, link) == nil {
		remote("run", "--root", link, "1 + 1").want(2, "not among the folders")
	}
	remote("run", "--root", open, "--shell", "1 + 1").want(2, "shell: true")
	remote("run", "--root", "open", "1 + 1").want(2, "whole path")
	remote("run", "--root", open+string(filepath.Separator), "1 + 1").want(0)

	d.writes("b.txt")
	local := d.tandem("run", "--root", closed, "--shell", "--skill", "write_file", "Write hello to b.txt")
	id := local.want(0, "changed: write_file", "tandem tasks undo").stdout
	id = strings.TrimSpace(id[strings.LastIndex(id, " "):])
	d.holds("closed/b.txt", "hello")
	remote("tasks", "undo", id).want(1, "not among the folders")
	d.tandem("tasks", "undo", id).want(0)
	d.holds("closed/b.txt", "")

	d.writes("a.txt")
	task, _ := json.Marshal(harness.Task{Input: "Write hello to a.txt", Skill: "write_file", Root: open})
	waiting := d.post(url, string(task))
	d.tandem("tasks", "show", waiting.TaskID).want(0, "what would be lost:")
	remote("tasks", "undo", waiting.TaskID).want(1, "is waiting")
	remote("tasks", "approve", waiting.TaskID).want(0)
	d.holds("open/a.txt", "hello")
	remote("tasks", "undo", waiting.TaskID).want(0, "undone: write_file")
	d.holds("open/a.txt", "old")
}

func TestTandemsOwnFilesAreNotWritten(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.configure("approve: [write_file]\n")
	for _, path := range []string{"skills/new.yaml", "data/new.txt", ".ollama/models/new.txt"} {
		d.writes(path)
		d.tandem("run", "--root", d.dir, "--skill", "write_file", "Write hello to "+path).want(1, path)
		d.holds(path, "")
	}
	if got := d.tandem("doctor", "--no-exam"); strings.Contains(got.stdout, "write_file") {
		t.Errorf("doctor objects to approving a folder's skill: %s", got.stdout)
	}
	d.configure("approve: [run_command]\n")
	d.tandem("doctor", "--no-exam").want(1, "each command must be approved")
	d.tandem("run", "1 + 1").want(2, "each command must be approved")
}

func TestTheOfficeLastsUntilItIsReset(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.tandem("run", "--world", "office", "1 + 1").want(0)
	d.file("data/office/files/left.xlsx", "x")
	d.tandem("run", "--world", "office", "1 + 1").want(0)
	d.holds("data/office/files/left.xlsx", "x")
	d.tandem("office", "reset").want(0, "as it began")
	d.holds("data/office/files/left.xlsx", "")
}
