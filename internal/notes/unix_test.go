//go:build unix

package notes_test

import (
	"errors"
	"os"
	"syscall"
	"testing"

	"tandem/internal/notes"
)

func TestLinksAndPipesLeadNowhere(t *testing.T) {
	r := newRig(t, "vault/a.md", "heron", "vault/Private/b.md", "walrus", "outside/c.md", "walrus")
	r.SetFolders([]notes.Folder{{Path: r.path("vault"), Exclude: []string{"Private"}}})
	for name, target := range map[string]string{
		"out.md": "../outside/c.md", "outdir": r.path("outside"), "loop.md": "loop.md", "self": ".", "in.md": "Private/b.md", "indir": "Private",
	} {
		r.must(os.Symlink(target, r.path("vault/"+name)))
	}
	r.must(syscall.Mkfifo(r.path("vault/pipe.md"), 0o600))
	r.finds("walrus", "")
	got := r.finds("heron", "a.md")
	if r.says(got.Notices, `"out.md" is a link`, `"outdir" is a link`, `"loop.md" is a link`, `"pipe.md" is not a plain file`); len(got.Hits) != 1 {
		t.Errorf("hits: %+v", got.Hits)
	}
	for _, name := range []string{"out.md", "outdir/c.md", "in.md", "indir/b.md", "pipe.md"} {
		if _, err := r.Open(t.Context(), name); !errors.Is(err, notes.ErrNoNote) {
			t.Errorf("opening %s: %v", name, err)
		}
	}
	r.SetFolders([]notes.Folder{{Path: r.path("vault/pipe.md")}})
	if _, err := r.Search(t.Context(), "heron", 1); !errors.Is(err, notes.ErrNoFolder) {
		t.Errorf("with a pipe for a folder: %v", err)
	}
}

func TestAnUnreadableFolderIsNamed(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root reads everything")
	}
	r := newRig(t, "a.md", "heron", "locked/b.md", "stork", "c.md", "egret")
	r.update()
	r.must(errors.Join(os.Chmod(r.path("locked"), 0), os.Chmod(r.path("c.md"), 0)))
	got := r.finds("heron stork egret", "a.md")
	if r.says(got.Notices, `"locked" is a folder that cannot be read`, `"c.md" cannot be read`); !got.Partial || len(got.Hits) != 1 {
		t.Errorf("found %+v", got)
	}
	r.must(errors.Join(os.Chmod(r.path("locked"), 0o700), os.Chmod(r.path("c.md"), 0o600)))
	r.finds("stork", "locked/b.md")
	r.finds("egret", "c.md")
}
