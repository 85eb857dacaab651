package cli_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestWhatTabOffers(t *testing.T) {
	const files, folders, nothingElse = ":0", ":16", ":4" // cobra's directives
	examples, err := filepath.Abs("../../examples/skills")
	if err != nil {
		t.Fatal(err)
	}
	started := filepath.Join(t.TempDir(), "started")
	config := fmt.Sprintf("skills: [%q]\nmcp: {mail: {command: [touch, %q]}}", examples, started)
	for typed, want := range map[string]string{
		"ver":                  "version " + nothingElse,
		"run ":                 nothingElse,
		"run --skill poly":     "polygon " + nothingElse,
		"run --file ":          files,
		"run --root ":          folders,
		"chat --world ":        "office " + nothingElse,
		"batch ":               files,
		"batch in.csv -o ":     files,
		"doctor --config ":     files,
		"skills call ship":     "shipping " + nothingElse,
		"skills call polygon ": nothingElse,
		"skills check ./":      files,
		"setup --models-from ": "auto registry huggingface " + nothingElse,
	} {
		_, stdout, _ := onBareMachine(t, config, strings.Split("__completeNoDesc "+typed, " ")...)
		if got := strings.Join(strings.Fields(stdout), " "); got != want {
			t.Errorf("after %q: got %q, want %q", typed, got, want)
		}
	}
	if _, err := os.Stat(started); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the MCP server was started: %v", err)
	}
}

func TestCompletionScripts(t *testing.T) {
	for shell, want := range map[string]int{"bash": 0, "zsh": 0, "fish": 0, "powershell": 0, "bsh": 2} {
		status, stdout, stderr := onBareMachine(t, "", "completion", shell)
		if status != want || strings.Contains(stdout, "__complete") != (want == 0) {
			t.Errorf("%s: status %d, stderr %q", shell, status, stderr)
		}
	}
}
