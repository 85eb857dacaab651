package files_test

import (
	"context"
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/jsonobj"
	"tandem/internal/skilltest"
	"tandem/skills"
	"tandem/skills/files"
)

// A tree maps each path to its content. A folder's path ends with a slash.
type tree map[string]string

type form map[string]any

// A desk is a folder with its world and a harness.
type desk struct {
	*testing.T
	dir   string
	world skills.World
	rig   *skilltest.Rig

	asked  []harness.Approval
	answer func() harness.Decision // default: approved
}

func newDesk(t *testing.T, content tree, change ...func(*files.Config)) *desk {
	d := &desk{T: t, dir: t.TempDir()}
	d.put(content)
	c := files.Config{Root: d.dir, Backups: filepath.Join(t.TempDir(), "backups")}
	for _, apply := range change {
		apply(&c)
	}
	var err error
	d.world, err = files.Open(c)
	d.must(err)
	t.Cleanup(d.world.Close)
	d.rig = skilltest.Setup{Skills: d.world.Skills}.Start(t)
	return d
}

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) put(content tree) {
	for name, text := range content {
		d.must(os.MkdirAll(filepath.Dir(d.dir+"/"+name), 0o755))
		if !strings.HasSuffix(name, "/") {
			d.must(os.WriteFile(filepath.Join(d.dir, name), []byte(text), 0o644))
		}
	}
}

func (d *desk) link(name, target string) {
	if err := os.Symlink(target, filepath.Join(d.dir, name)); err != nil {
		d.Skip("this system makes no links:", err)
	}
}

func (d *desk) tree() tree {
	all := tree{}
	d.must(fs.WalkDir(os.DirFS(d.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		var data []byte
		if err == nil && entry.Type().IsRegular() {
			data, err = os.ReadFile(filepath.Join(d.dir, name))
		} else if entry.IsDir() {
			name += "/"
		}
		all[name] = string(data)
		return err
	}))
	delete(all, "./")
	return all
}

func (d *desk) wantTree(want tree) {
	d.Helper()
	if got := d.tree(); !maps.Equal(got, want) {
		d.Errorf("the folder holds %q, want %q", got, want)
	}
}

func (d *desk) Decide(_ context.Context, a harness.Approval) (harness.Decision, error) {
	d.asked = append(d.asked, a)
	if d.answer != nil {
		return d.answer(), nil
	}
	return harness.Approved, nil
}

type journal []json.RawMessage

func (j *journal) Entries(context.Context) ([]json.RawMessage, error) { return *j, nil }

func (j *journal) Append(_ context.Context, entry json.RawMessage) error {
	*j = append(*j, entry)
	return nil
}

func (d *desk) call(skill string, args form) (harness.Result, journal) {
	var j journal
	return d.rig.Call(d.Context(), skill, jsonobj.Encode(args), harness.Options{Approver: d, Journal: &j}), j
}

// do makes a call that must be verified.
func (d *desk) do(skill string, args form) journal {
	d.Helper()
	got, j := d.call(skill, args)
	if got.Verdict != harness.Verified {
		d.Fatalf("%s %v: %s", skill, args, jsonobj.Encode(got))
	}
	return j
}

func (d *desk) refuses(skill string, args form, why string) {
	d.Helper()
	if got, _ := d.call(skill, args); got.Error == nil || !strings.Contains(got.Error.Message, why) {
		d.Errorf("%s %v: want an error with %q, got %s", skill, args, why, jsonobj.Encode(got))
	}
}

// undo returns why the change stays, or nothing. It leaves the journal as it was.
func (d *desk) undo(j journal) string {
	d.Helper()
	j = slices.Clone(j)
	undone, err := d.rig.Undo(d.Context(), harness.Task{}, &j)
	if err != nil || len(undone) != 1 {
		d.Fatalf("undo: %v, %v", undone, err)
	}
	return undone[0].Why
}

func (d *desk) skill(name string) skills.Skill {
	return d.world.Skills[slices.IndexFunc(d.world.Skills, func(s skills.Skill) bool { return s.Name == name })]
}

// paths returns those of a read's rows.
func (d *desk) paths(got harness.Result) string {
	d.Helper()
	var rows []struct{ Path string }
	if err := json.Unmarshal(got.Value, &rows); err != nil {
		d.Fatalf("no rows in %s", jsonobj.Encode(got))
	}
	var paths []string
	for _, row := range rows {
		paths = append(paths, row.Path)
	}
	return strings.Join(paths, " ")
}
