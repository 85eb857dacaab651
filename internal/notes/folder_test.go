package notes_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tandem/internal/notes"
)

func TestExclusions(t *testing.T) {
	hidden := []string{"Private/a.md", "Work/private/b.md", "Work/2019/c.md", "x.draft.md", "[old]/d.md", "Sante\u0301/e.md", "Work/deep/er/pay.md", ".trash/f.md"}
	r := newRig(t, "2019/kept.md", "heron")
	for _, name := range hidden {
		r.write(name, "walrus")
	}
	r.finds("walrus", "Private/")
	r.SetFolders([]notes.Folder{{Path: r.top, Exclude: []string{"private/", `./Work\2019`, "*.draft.md", "[old]", "Santé", "Work/**/pay.md", "Privte"}}})
	r.finds("walrus", "")
	r.finds("heron", "2019/kept.md")
	if got := r.update(); got.Notes != 1 || len(got.Notices) != 1 || !strings.Contains(got.Notices[0], `"Privte" matches nothing`) {
		t.Errorf("report: %+v", got)
	}
	for _, name := range append(hidden, "2019/../Private/a.md", "../"+filepath.Base(r.top)+"/Private/a.md", r.path("2019/kept.md"), "", "absent.md") {
		if _, err := r.Open(t.Context(), name); !errors.Is(err, notes.ErrNoNote) {
			t.Errorf("opening %q: %v", name, err)
		}
	}
}

func TestSeveralFoldersAreToldApart(t *testing.T) {
	r := newRig(t, "home/a.md", "heron", "home/inner/a.md", "egret", "work/a.md", "stork", "work/data/b.md", "walrus")
	r.config.Dir = r.path("work/data")
	r.config.Folders = []notes.Folder{{Path: r.path("home")}, {Path: r.path("home/inner")}, {Path: r.path("work")}}
	r.Vault = r.another()
	for text, name := range map[string]string{"heron": "home/a.md", "egret": "inner/a.md", "stork": "work/a.md"} {
		if got := r.finds(text, name); len(got.Hits) != 1 {
			t.Errorf("%s has %d hits", text, len(got.Hits))
		}
		if note, err := r.Open(t.Context(), name); err != nil || note.Text != text {
			t.Errorf("opening %s: %v, %v", name, note, err)
		}
	}
	r.finds("walrus", "")
}

func TestBadFilesAreNamedAndTheRestSearched(t *testing.T) {
	r := newRig(t, "good.md", "heron", "binary.md", "\x00\x01\x02\xff\x00\x00", "huge.md", "", "broken.docx", "PK\x03\x04\x00\x00", "latin.txt", "Caf\xe9 stork")
	r.must(os.Truncate(r.path("huge.md"), 1<<30))
	for range 2 { // also when they are known from before
		got := r.finds("heron", "good.md")
		r.says(got.Notices, `"binary.md" is not text`, `"huge.md" is larger than 8 MiB`, `"broken.docx"`, `"latin.txt" is not UTF-8`)
		if got.Partial {
			t.Error("a bad file made the whole search partial")
		}
	}
	r.finds("café", "latin.txt")
	r.write("binary.md", "egret")
	r.finds("egret", "binary.md")
}

func TestAMissingFolderDoesNotLookEmpty(t *testing.T) {
	r := newRig(t, "drive/a.md", "heron", "local/b.md", "stork")
	both := []notes.Folder{{Path: r.path("drive")}, {Path: r.path("local")}}
	r.SetFolders(both)
	r.update()
	r.must(os.Rename(r.path("drive"), r.path("away")))
	got := r.finds("heron", "")
	if r.says(got.Notices, r.path("drive")+" cannot be opened"); !got.Partial {
		t.Error("the results pass for whole")
	}
	r.must(os.Mkdir(r.path("drive"), 0o700)) // a bare mount point
	r.SetFolders(both[:1])
	if _, err := r.Search(t.Context(), "heron", 1); !errors.Is(err, notes.ErrNoFolder) || !strings.Contains(err.Error(), "holds no notes") {
		t.Errorf("with nothing to search: %v", err)
	}
	r.must(errors.Join(os.Remove(r.path("drive")), os.Rename(r.path("away"), r.path("drive"))))
	if got := r.update(); got.Notes != 1 || got.Embedded+got.Pending != 0 {
		t.Errorf("once it is back: %+v", got)
	}
}
