package files_test

import (
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/files"
)

var start = tree{"a.txt": "old\n", "box/": "", "box/b.txt": "b", "box/empty/": ""}

// changes are made on start. In a diff, "-" removes a path.
var changes = map[string]struct {
	skill    string
	args     form
	diff     tree
	destroys string
	touches  string // the path at which a later change stops an undo
}{
	"create":    {"write_file", form{"path": "x/y/n.md", "content": "new"}, tree{"x/": "", "x/y/": "", "x/y/n.md": "new"}, "", "x/y/n.md"},
	"overwrite": {"write_file", form{"path": "a.txt", "content": "new"}, tree{"a.txt": "new"}, "overwrites a.txt (4 B", "a.txt"},
	"profile":   {"write_file", form{"path": "Profile.ps1", "content": "ls"}, tree{"Profile.ps1": "ls"}, "other programs", "Profile.ps1"},
	"settings":  {"write_file", form{"path": ".profile", "content": "ls"}, tree{".profile": "ls"}, "other programs", ".profile"},
	"append":    {"append_file", form{"path": "a.txt", "text": "more"}, tree{"a.txt": "old\nmore\n"}, "", "a.txt"},
	"rename":    {"move_file", form{"path": "a.txt", "to": "c.txt"}, tree{"a.txt": "-", "c.txt": "old\n"}, "moves a.txt", "a.txt"},
	"move into": {"move_file", form{"path": "a.txt", "to": "box"}, tree{"a.txt": "-", "box/a.txt": "old\n"}, "to box/a.txt", "box/a.txt"},
	"move a folder": {"move_file", form{"path": "box", "to": "old/"},
		tree{"box/": "-", "box/b.txt": "-", "box/empty/": "-", "old/": "", "old/box/": "", "old/box/b.txt": "b", "old/box/empty/": ""}, "the folder box (1 file", "box/b.txt"},
	"delete":          {"delete_file", form{"path": "a.txt"}, tree{"a.txt": "-"}, "deletes a.txt", "a.txt"},
	"delete a folder": {"delete_file", form{"path": "box/"}, tree{"box/": "-", "box/b.txt": "-", "box/empty/": "-"}, "deletes the folder box", "box/b.txt"},
}

func TestAddingToAProgramIsAsked(t *testing.T) {
	for name, asked := range map[string]int{"server.py": 1, "tools/Run.JS": 1, "Makefile": 1, "empty.sh": 1, "lib.py/notes.txt": 0} {
		d := newDesk(t, tree{name: ""})
		if d.do("append_file", form{"path": name, "text": "more"}); len(d.asked) != asked {
			t.Errorf("adding to %s was asked %d times, want %d", name, len(d.asked), asked)
		}
	}
}

func TestChangesAreAskedMadeAndUndone(t *testing.T) {
	for name, c := range changes {
		t.Run(name, func(t *testing.T) {
			d := newDesk(t, start)
			j := d.do(c.skill, c.args)
			want := maps.Clone(start)
			maps.Copy(want, c.diff)
			maps.DeleteFunc(want, func(_, text string) bool { return text == "-" })
			d.wantTree(want)
			if (c.destroys == "") != (len(d.asked) == 0) || len(d.asked) > 0 && !strings.Contains(d.asked[0].Destroys, c.destroys) {
				t.Errorf("asked %+v, want %q", d.asked, c.destroys)
			}
			for _, j := range []journal{j[:2], j} { // as if interrupted, and then once more
				if why := d.undo(j); why != "" {
					t.Error(why)
				}
				d.wantTree(start)
			}

			got, j := d.call(c.skill, c.args)
			d.put(tree{c.touches: "later work"})
			later := d.tree()
			if why := d.undo(j); !strings.Contains(why, "has changed since") {
				t.Errorf("an undo over later work gave %q", why)
			}
			d.wantTree(later)

			d.must(os.RemoveAll(filepath.Join(d.dir, c.touches)))
			d.put(start)
			if d.skill(c.skill).Change.ReadBack(t.Context(), skills.Made{Args: jsonobj.Encode(c.args), Value: got.Value}) == nil {
				t.Error("a change that is not there was read back")
			}
		})
	}
}

func TestAnApprovalLapsesWhenTheFileChanges(t *testing.T) {
	for _, name := range []string{"overwrite", "rename", "move a folder", "delete", "delete a folder"} {
		d := newDesk(t, start)
		d.answer = func() harness.Decision { return harness.Denied }
		d.refuses(changes[name].skill, changes[name].args, "needs approval")
		d.wantTree(start)

		edited := tree{"a.txt": "OLD\n", "box/": "", "box/b.txt": "B", "box/empty/": ""}
		d.answer = func() harness.Decision {
			d.put(edited)
			return harness.Approved
		}
		d.refuses(changes[name].skill, changes[name].args, "changed meanwhile")
		d.wantTree(edited)
	}
}

func TestAFileThatAppearsAtTheLastMomentIsNotReplaced(t *testing.T) {
	for skill, args := range map[string]form{"write_file": {"path": "n.txt", "content": "mine"}, "move_file": {"path": "a.txt", "to": "n.txt"}} {
		d := newDesk(t, tree{"a.txt": "a"})
		_, err := d.skill(skill).Change.Destroys(t.Context(), jsonobj.Encode(args))
		d.must(err)
		d.put(tree{"n.txt": "theirs"})
		if _, err := d.skill(skill).Execute(t.Context(), jsonobj.Encode(args)); err == nil {
			t.Errorf("%s ran", skill)
		}
		d.wantTree(tree{"a.txt": "a", "n.txt": "theirs"})
	}
}

func TestNothingIsLostWithoutABackup(t *testing.T) {
	d := newDesk(t, start, func(c *files.Config) { c.Backups = filepath.Join(c.Root, "box/b.txt/backups") })
	d.refuses("delete_file", form{"path": "a.txt"}, "no backup")
	d.refuses("write_file", form{"path": "a.txt", "content": ""}, "no backup")
	d.wantTree(start)
}

func TestChangesThatAreRefused(t *testing.T) {
	d := newDesk(t, tree{"a.txt": "a", "box/a.txt": "", "latin.txt": "caf\xe9", "x.bin": "\x00\x01\xff", "fixed.txt": ""})
	d.must(os.Chmod(filepath.Join(d.dir, "fixed.txt"), 0o444))
	before := d.tree()
	d.refuses("write_file", form{"path": "a.xlsx", "content": "1"}, "create_spreadsheet")
	d.refuses("write_file", form{"path": "box", "content": "1"}, "is a folder")
	d.refuses("write_file", form{"path": "a.txt/b.txt", "content": "1"}, "")
	d.refuses("write_file", form{"path": "fixed.txt", "content": "1"}, "read-only")
	d.refuses("append_file", form{"path": "new.txt", "text": "1"}, "there is no")
	d.refuses("append_file", form{"path": "latin.txt", "text": "日本"}, "save it as UTF-8")
	d.refuses("append_file", form{"path": "x.bin", "text": "1"}, "not text")
	d.refuses("move_file", form{"path": "a.txt", "to": "box"}, "replaces nothing")
	d.refuses("move_file", form{"path": "a.txt", "to": "old"}, `write "old/" or "old.txt"`)
	d.refuses("move_file", form{"path": "box", "to": "box/inner"}, "into itself")
	d.wantTree(before)
}

func TestAppendKeepsEncodingAndLineEnds(t *testing.T) {
	d := newDesk(t, nil)
	for old, added := range map[string]string{
		"":                              "é\nb\n",
		"a":                             "\né\nb",
		"\ufeffa\r\n":                   "é\r\nb\r\n",
		"a\rb\r":                        "é\rb\r",
		"caf\xe9\r\nx":                  "\r\n\xe9\r\nb",
		"\xff\xfea\x00\r\x00\n\x00":     "\xe9\x00\r\x00\n\x00b\x00\r\x00\n\x00",
		"\x00a\x00\n":                   "\x00\xe9\x00\n\x00b\x00\n",
		"\xff\xfe\x00\x00a\x00\x00\x00": "\n\x00\x00\x00\xe9\x00\x00\x00\n\x00\x00\x00b\x00\x00\x00",
	} {
		d.put(tree{"a.txt": old})
		d.do("append_file", form{"path": "a.txt", "text": "é\r\nb\n"})
		d.wantTree(tree{"a.txt": old + added})
	}
}

func TestAnyRunOfChangesCanBeUndone(t *testing.T) {
	d := newDesk(t, start)
	random := rand.New(rand.NewPCG(1, 2))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	path := func() string { return pick("a.txt", "n.txt", "box", "box/b.txt", "box/n.txt", "new/", "new/a.txt") }
	for range 6 {
		var made []journal
		for len(made) < 5 {
			skill, args := pick("write_file", "append_file", "move_file", "delete_file"), form{"path": path()}
			if field := map[string]string{"write_file": "content", "append_file": "text", "move_file": "to"}[skill]; field != "" {
				args[field] = path()
			}
			if got, j := d.call(skill, args); got.Error == nil {
				made = append(made, j)
			}
		}
		for _, j := range slices.Backward(made) {
			if why := d.undo(j); why != "" {
				t.Fatal(why)
			}
		}
		d.wantTree(start)
	}
}
