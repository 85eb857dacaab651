//go:build unix

package files_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"tandem/harness"
	"tandem/internal/jsonobj"
	"tandem/internal/skilltest"
	"tandem/skills/files"
)

func TestAPipeBlocksNothing(t *testing.T) {
	d := newDesk(t, tree{"plain.txt": ""})
	d.must(syscall.Mkfifo(filepath.Join(d.dir, "pipe.txt"), 0o644))
	d.refuses("read_file", form{"path": "pipe.txt"}, "pipe")
	d.refusesToChange("pipe.txt", "pipe")
	d.do("search_files", form{"query": "x"})
}

func TestPermissionsLast(t *testing.T) {
	d := newDesk(t, tree{"run.sh": "true\n"})
	name := filepath.Join(d.dir, "run.sh")
	d.must(os.Chmod(name, 0o770))
	d.do("append_file", form{"path": "run.sh", "text": "false"})
	if len(d.asked) != 1 {
		t.Error("a script was added to without approval")
	}
	d.undo(d.do("delete_file", form{"path": "run.sh"}))
	if info, err := os.Stat(name); err != nil || info.Mode() != 0o770 {
		t.Errorf("got %v, %v", info, err)
	}
}

func TestShell(t *testing.T) {
	t.Setenv("TANDEM_TOKEN", "swordfish")
	d := newDesk(t, tree{"a.txt": "hello"}, func(c *files.Config) { c.Shell = true })
	got, _ := d.call(files.ShellSkill, form{"command": `cat a.txt; printf "[$TANDEM_TOKEN]" >&2`})
	skilltest.Want(t, got, harness.Unverified, `{"status":0,"output":"hello[]"}`)
	got, _ = d.call(files.ShellSkill, form{"command": "exit 3"})
	skilltest.Want(t, got, harness.Rejected, `{"status":3,"output":""}`)
	if got, _ = d.call(files.ShellSkill, form{"command": "yes | head -c 20000"}); len(got.Answer) > 16<<10 || len(got.Notices) != 1 {
		t.Errorf("%d bytes of output, with the notices %q", len(got.Answer), got.Notices)
	}
	d.refuses(files.ShellSkill, form{"command": "yes"}, "more than 16 MiB")

	d.answer = func() harness.Decision { return harness.Denied }
	d.refuses(files.ShellSkill, form{"command": "rm a.txt"}, "needs approval")
	d.wantTree(tree{"a.txt": "hello"})

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := d.skill(files.ShellSkill).Execute(ctx, jsonobj.Encode(form{"command": "sleep 600 & sleep 600"})); err == nil || !strings.Contains(err.Error(), "deadline") {
		t.Errorf("got %v", err)
	}
}
