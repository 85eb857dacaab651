package app

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/config"
)

func TestDiff(t *testing.T) {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"list.txt": "leeks\r\nrice\r\n", "page.html": "<p>a</p>\n", ".env": "KEY=private\n", "photo.bin": "\x00\x01\x02"} {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	w := worlds{config: func() *config.Config { return new(config.Config) }, data: folder(t.TempDir())}
	task := harness.Task{Root: root}
	world, err := w.openFolder(t.Context(), task)
	if err != nil {
		t.Fatal(err)
	}
	defer world.Close()
	ask := func(name, args string) harness.Approval {
		a := harness.Approval{Skill: name, Args: json.RawMessage(args)}
		for _, skill := range world.Skills {
			if skill.Name == name {
				a.Destroys, _ = skill.Change.Destroys(t.Context(), a.Args)
			}
		}
		return a
	}
	stale := ask("delete_file", `{"path":"list.txt"}`)
	stale.Destroys = "deletes an earlier version"
	for _, c := range []struct {
		approval      harness.Approval
		diff, refusal string
	}{
		{ask("write_file", `{"path":"list.txt","content":"leeks\noats\n"}`), " leeks\n-rice\n+oats\n", ""},
		{ask("write_file", `{"path":"page.html","content":"<b>a</b>\n"}`), "-<p>a</p>\n+<b>a</b>\n", ""},
		{ask("write_file", `{"path":"new/run.sh","content":"ls\n"}`), "@@\n+ls\n", ""},
		{ask("append_file", `{"path":"list.txt","text":"oats"}`), " rice\n+oats\n", ""},
		{ask("delete_file", `{"path":"list.txt"}`), "-leeks\n-rice\n", ""},
		{ask("delete_file", `{"path":"photo.bin"}`), "", "text"},
		{ask("write_file", `{"path":".env","content":""}`), "", ".env"},
		{ask("delete_file", `{"path":"../list.txt"}`), "", "outside"},
		{stale, "", "has changed"},
		{harness.Approval{Skill: "ticket"}, "", ""},
	} {
		diff, err := w.diff(t.Context(), task, c.approval)
		if !strings.HasSuffix(diff, c.diff) || c.diff == "" && diff != "" || (err == nil) != (c.refusal == "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s %s gives %q and %v", c.approval.Skill, c.approval.Args, diff, err)
		}
	}
	if entries, _ := os.ReadDir(root); len(entries) != 4 {
		t.Errorf("the folder now holds %v", entries)
	}
}
