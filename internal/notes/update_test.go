package notes_test

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"tandem/internal/notes"
)

func TestTheIndexFollowsTheFiles(t *testing.T) {
	r := newRig(t, "a.md", "# Gate\nCode 1111\n# Shed\nPadlock", "b.md", "Ferry at noon")
	r.update()
	was, err := os.Stat(r.path("a.md"))
	r.must(err)
	for _, code := range []string{"2222", "3333"} { // the same size, and the same time
		r.write("a.md", "# Gate\nCode "+code+"\n# Shed\nPadlock")
		r.must(os.Chtimes(r.path("a.md"), was.ModTime(), was.ModTime()))
		if got := r.update(); got.Read != 1 || got.Embedded != 1 {
			t.Errorf("after an edit: %+v", got)
		}
		r.finds(code, "a.md")
	}
	r.finds("1111", "")

	r.must(os.Rename(r.path("a.md"), r.path("Locks.md")))
	r.Vault = r.another()
	if got := r.update(); got.Read != 1 || got.Removed != 1 || got.Embedded != 0 || got.Pending != 0 {
		t.Errorf("after a rename: %+v", got)
	}
	r.finds("locks", "Locks.md")
	r.must(os.Remove(r.path("b.md")))
	r.finds("ferry at noon", "")
	if got := r.update(); got.Notes != 1 || got.Passages != 2 || got.Read+got.Removed+got.Embedded != 0 {
		t.Errorf("with no change: %+v", got)
	}
}

func TestAnotherEmbedderStartsAfresh(t *testing.T) {
	r := newRig(t, "a.md", "truck")
	r.update()
	for _, next := range []*embedder{{name: "other", width: 128}, {name: "other", width: 100}} {
		r.config.Embedder = next
		r.Vault = r.another()
		r.says(r.finds("lorry", "a.md").Notices, "the embedder has changed")
		if !slices.Contains(next.texts, "truck") {
			t.Errorf("%d dimensions: embedded only %q", next.width, next.texts)
		}
	}
	r.must(r.Clear(t.Context()))
	if got := r.update(); got.Read != 1 || got.Embedded != 1 {
		t.Errorf("after clearing: %+v", got)
	}
}

func manyNotes(n int) (files []string) {
	for i := range n {
		files = append(files, fmt.Sprintf("%d.md", i), fmt.Sprintf("crate%d", i))
	}
	return files
}

func TestAnInterruptedUpdateResumes(t *testing.T) {
	r := newRig(t, manyNotes(40)...)
	r.embedder.fail = func([]string) error {
		if len(r.embedder.texts) > 0 {
			return errDown
		}
		return nil
	}
	first := r.update()
	r.says(first.Notices, "keyword alone")
	r.embedder.fail, r.Vault = nil, r.another()
	if then := r.update(); first.Embedded == 0 || first.Pending != then.Embedded || then.Pending+then.Read != 0 || len(r.embedder.texts) != 40 {
		t.Errorf("first %+v, then %+v", first, then)
	}
}

func TestOneRefusedPassageDoesNotHoldUpTheRest(t *testing.T) {
	r := newRig(t, "a.md", "poison", "b.md", "truck", "c.md", strings.Repeat("long ", 150))
	r.embedder.fail = func(texts []string) error {
		if slices.ContainsFunc(texts, func(text string) bool { return text == "poison" || len(text) > 400 }) {
			return notes.ErrRefused
		}
		return nil
	}
	if got := r.update(); got.Pending != 0 || len(got.Notices) != 1 || !strings.Contains(got.Notices[0], "poison") {
		t.Errorf("report: %+v", got)
	}
	r.finds("lorry", "b.md")
	r.finds("some poison", "a.md")
}

func TestAnUnusableIndexIsBuiltAgain(t *testing.T) {
	r := newRig(t, "a.md", "truck")
	file := filepath.Join(r.config.Dir, notes.File)
	run := func(statement string) func() {
		return func() {
			db, err := sql.Open("sqlite", file)
			r.must(err)
			_, err = db.Exec(statement)
			r.must(errors.Join(err, db.Close()))
		}
	}
	for _, c := range []struct {
		spoil func()
		says  string
	}{
		{func() { r.must(os.WriteFile(file, []byte(strings.Repeat("junk", 4096)), 0o600)) }, "damaged"},
		{func() { r.must(os.Truncate(file, 20000)) }, "damaged"},
		{run(`PRAGMA user_version = 99`), "another version"},
		{run(`DROP TABLE vocabulary`), "damaged"},
		{run(`UPDATE blocks SET sketch = x'00'`), "damaged"},
		{func() { r.must(os.Remove(file)) }, ""},
	} {
		r.update()
		c.spoil()
		r.says(r.finds("lorry", "a.md").Notices, c.says)
	}
}

func TestProcessesShareTheWork(t *testing.T) {
	r := newRig(t, manyNotes(40)...)
	var all sync.WaitGroup
	for _, v := range []*notes.Vault{r.Vault, r.Vault, r.another(), r.another()} {
		all.Go(func() {
			if got, err := v.Search(t.Context(), "the crate7", 1); err != nil || len(got.Notices) > 0 || len(got.Hits) != 1 || got.Hits[0].Name != "7.md" {
				t.Errorf("found %+v, %v", got, err)
			}
		})
	}
	all.Wait()
	if len(r.embedder.texts) != 40+4 {
		t.Errorf("%d texts were embedded for 40 notes and 4 queries", len(r.embedder.texts))
	}
}

func TestASearchDoesNotWaitOutALongUpdate(t *testing.T) {
	r := newRig(t, "a.md", "truck")
	r.update()
	other := flock.New(filepath.Join(r.config.Dir, "notes-read.lock"))
	r.must(other.Lock())
	defer other.Close()
	r.config.Patience = time.Millisecond
	r.Vault = r.another()
	got := r.finds("truck", "a.md")
	if r.says(got.Notices, "still being indexed"); !got.Partial {
		t.Error("the results pass for whole")
	}
	r.SetFolders([]notes.Folder{{Path: r.top, Exclude: []string{"a.md"}}})
	r.finds("truck", "") // though the index still has it
}
