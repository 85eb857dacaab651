package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tandem/internal/jsonobj"
	"tandem/skills/files"
)

// refusesToChange tries every way of changing a path.
func (d *desk) refusesToChange(name, why string) {
	d.Helper()
	d.refuses("write_file", form{"path": name, "content": "x"}, why)
	d.refuses("append_file", form{"path": name, "text": "x"}, "")
	d.refuses("delete_file", form{"path": name}, why)
	d.refuses("move_file", form{"path": name, "to": "taken.txt"}, why)
	d.refuses("move_file", form{"path": "plain.txt", "to": name}, "")
}

func TestNothingOutsideIsReached(t *testing.T) {
	outside := newDesk(t, tree{"far.txt": "far away"})
	d := newDesk(t, tree{"plain.txt": ""})
	d.link("out", outside.dir)
	d.link("far.txt", filepath.Join(outside.dir, "far.txt"))
	d.link("nowhere.txt", filepath.Join(outside.dir, "new.txt"))
	before := d.tree()
	up, _ := filepath.Rel(d.dir, outside.dir)
	for _, name := range []string{up + "/far.txt", outside.dir + "/far.txt", "~/far.txt", "out/far.txt", "out/new/new.txt", "far.txt", "nowhere.txt", "a\x00.txt", "a\n.txt"} {
		d.refuses("read_file", form{"path": name}, "")
		d.refusesToChange(name, "")
	}
	d.refuses("list_files", form{"folder": "out"}, "leads out")
	d.refuses("create_presentation", form{"filename": "out/a.pptx", "slides": []form{{"title": "A"}}}, "leads out")
	d.refuses("delete_file", form{"path": "."}, "whole folder")
	if got, _ := d.call("search_files", form{"query": "away"}); d.paths(got) != "" {
		t.Errorf("the search found %s", got.Value)
	}
	d.wantTree(before)
	outside.wantTree(tree{"far.txt": "far away"})
}

func TestSecretsStayUnseen(t *testing.T) {
	const secret = "swordfish"
	d := newDesk(t, tree{
		"plain.txt": "", ".env.example": "sample", ".env": secret, "app/.ENV.local": secret, "app/site.PEM.bak": secret, ".ssh/notes.txt": secret,
		".config/gh/hosts.yml": secret, "own/data.txt": secret, "Tandem.yaml": secret, "pasted.txt": "-----BEGIN EC PRIVATE" + " KEY-----\n" + secret,
	}, func(c *files.Config) { c.Hidden = []string{filepath.Join(c.Root, "own")} })
	d.link("innocent.txt", ".env")
	d.link("keys", ".ssh")
	before := d.tree()
	for _, name := range []string{
		".env", "app/../.env", "app/.ENV.local", "app/site.PEM.bak", ".ssh/notes.txt", ".\u017fsh/notes.txt", ".config/gh/hosts.yml",
		"AppData/Roaming/GitHub CLI/hosts.yml", "PSReadLine/ConsoleHost_history.txt",
		"own/data.txt", "OWN/data.txt", "innocent.txt", "keys/notes.txt", "keys/new.txt", "app/tandem.yaml", "pasted.txt",
	} {
		d.refuses("read_file", form{"path": name}, "secrets")
		d.refusesToChange(name, "secrets")
	}
	for _, parent := range []string{"app", ".config"} {
		d.refuses("move_file", form{"path": parent, "to": "open"}, "secrets")
		d.refuses("delete_file", form{"path": parent}, "secrets")
	}
	d.refuses("list_files", form{"folder": "keys"}, "secrets")
	d.refuses("create_spreadsheet", form{"filename": "keys/a.xlsx", "rows": [][]int{{1}}}, "secrets")
	for _, folder := range []string{"", ".config"} {
		if got, _ := d.call("search_files", form{"query": secret, "folder": folder}); strings.Contains(string(jsonobj.Encode(got.Steps[0].Result))+got.Reason, secret) || d.paths(got) != "" {
			t.Errorf("the search found %s", got.Value)
		}
	}
	got, _ := d.call("list_files", form{})
	if want := ".config .env.example app innocent.txt keys pasted.txt plain.txt"; d.paths(got) != want || !strings.Contains(got.Notices[0], "4 names") {
		t.Errorf("listed %s with %q, want %s", d.paths(got), got.Notices, want)
	}
	d.wantTree(before)
	if len(d.asked) > 0 {
		t.Errorf("a person was asked about %v", d.asked)
	}
}

func TestProtectedFilesStayAsTheyAre(t *testing.T) {
	d := newDesk(t, tree{"plain.txt": "", "kit/skills/a.yaml": "a", "kit/free.txt": "", "llm/tiny.gguf": "w", "spare/later/b.yaml": "b"},
		func(c *files.Config) { c.Protected = []string{c.Root + "/kit/skills", c.Root + "/next/later"} })
	d.link("door", "kit/skills")
	before := d.tree()
	for _, name := range []string{"kit/skills/a.yaml", "kit/skills/new.yaml", "KIT/Skills/a.yaml", "door/a.yaml", "next/later/b.yaml", "llm/tiny.gguf"} {
		d.refusesToChange(name, "cannot be changed")
	}
	for _, parent := range []string{"kit", "llm"} {
		d.refuses("move_file", form{"path": parent, "to": "open"}, "protected")
		d.refuses("delete_file", form{"path": parent}, "protected")
	}
	d.refuses("move_file", form{"path": "spare", "to": "next"}, "protected")
	d.refuses("create_spreadsheet", form{"filename": "door/a.xlsx", "rows": [][]int{{1}}}, "cannot be changed")
	d.wantTree(before)
	d.do("read_file", form{"path": "door/a.yaml"})
	d.do("delete_file", form{"path": "kit/free.txt"})
}

func TestTheProgramItselfIsProtected(t *testing.T) {
	self, _ := os.Executable()
	d := newDesk(t, nil, func(c *files.Config) { c.Root = filepath.Dir(self) })
	// Destroys changes nothing, whatever it decides.
	_, err := d.skill("move_file").Change.Destroys(t.Context(), jsonobj.Encode(form{"path": filepath.Base(self), "to": "other.bin"}))
	if err == nil || !strings.Contains(err.Error(), "cannot be changed") {
		t.Errorf("got %v", err)
	}
}

func TestOpenRefuses(t *testing.T) {
	d := newDesk(t, tree{".ssh/": "", "a.txt": ""})
	for root, want := range map[string]string{"missing": "does not exist", ".ssh": "secrets", "a.txt": "is a file"} {
		if _, err := files.Open(files.Config{Root: filepath.Join(d.dir, root), Backups: t.TempDir()}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", root, err, want)
		}
	}
	d.refuses(files.ShellSkill, form{"command": "true"}, "no skill")
}
