package mcp_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"tandem/harness"
	"tandem/internal/jsonobj"
	"tandem/internal/mcp"
	"tandem/skills"
)

// published finds a server that .ci/mcp-servers installs.
func published(t *testing.T, program string) string {
	found, err := exec.LookPath(program)
	switch {
	case err != nil && os.Getenv("CI") != "":
		t.Fatal(err)
	case err != nil:
		t.Skip(program, "is not installed; `source .ci/tools` does that")
	}
	t.Parallel()
	return found
}

func TestThePublishedFilesystemServer(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	command := []string{published(t, "mcp-server-filesystem"), dir}
	u := connect(t, map[string]mcp.Server{"fs": {Command: command, Effects: map[string]string{"write_file": "revertible_write"}}})
	if names := u.names(); !strings.Contains(names, "fs_read_text_file") || strings.Contains(names, "fs_move_file") || len(u.Problems()) > 0 {
		t.Fatalf("draft mode offers %s, with the problems %q", names, u.Problems())
	}
	path := string(jsonobj.Encode(filepath.Join(dir, "a.txt")))
	u.decision = harness.Denied
	u.fails("fs_write_file", `{"path":`+path+`,"content":"no"}`, harness.CodeDeclined, "")
	u.fails("fs_read_text_file", `{"path":`+path+`}`, skills.CodeInvalidForm, "ENOENT")
	u.decision = harness.Approved
	u.answer("fs_write_file", `{"path":`+path+`,"content":"héllo"}`)
	if got := u.answer("fs_read_text_file", `{"path":`+path+`}`); got != "héllo" {
		t.Errorf("read %q", got)
	}
}

func TestThePublishedTimeServer(t *testing.T) {
	u := connect(t, map[string]mcp.Server{"time": {Command: []string{published(t, "mcp-server-time"), "--local-timezone", "UTC"}, Mode: "read-only"}})
	got := u.answer("time_convert_time", `{"source_timezone":"UTC","time":"09:00","target_timezone":"Asia/Tokyo"}`)
	if !strings.Contains(got, "T18:00:00+09:00") || u.asked > 0 {
		t.Errorf("got %s after %d questions", got, u.asked)
	}
}
