package cli_test

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tandem/internal/cli"
	"tandem/internal/fakemodel"
)

// serveInBackground returns once the server has logged that it serves, and stops it after the test.
func serveInBackground(t *testing.T, configPath string) {
	ctx, stop := context.WithCancel(context.Background())
	logs, logWriter := io.Pipe()
	status := make(chan int, 1)
	go func() {
		defer logWriter.Close()
		status <- cli.Run(ctx, cli.Process{
			Args: []string{"serve", "--json", "--listen", "127.0.0.1:0", "--config", configPath}, Stdout: logWriter, Stderr: logWriter,
		})
	}()
	line, _ := bufio.NewReader(logs).ReadString('\n')
	logs.Close()
	t.Cleanup(func() {
		stop()
		if got := <-status; got != 0 {
			t.Errorf("serve exited with %d", got)
		}
	})
	var first struct{ Msg, URL string }
	if json.Unmarshal([]byte(line), &first) != nil || first.Msg != "serving" || !strings.HasPrefix(first.URL, "http://127.0.0.1:") {
		t.Fatalf("the log starts with %s", line)
	}
}

func TestServeAndReload(t *testing.T) {
	model := httptest.NewServer(fakemodel.New(fakemodel.Config{}))
	t.Cleanup(model.Close)
	path := filepath.Join(t.TempDir(), "tandem.yaml")
	write := func(name, rest string) {
		text := fmt.Sprintf("data: ./data\nendpoints: [{name: %s, url: %q, kind: ollama, worker: small}]\n%s", name, model.URL, rest)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	expect := func(line string, status int, text string) {
		t.Helper()
		var out bytes.Buffer
		got := cli.Run(t.Context(), cli.Process{Args: append(strings.Fields(line), "--config", path), Stdout: &out, Stderr: &out})
		if got != status || !strings.Contains(out.String(), text) {
			t.Errorf("tandem %s: exit %d, want %d and %q in:\n%s", line, got, status, text, &out)
		}
	}

	write("old", "")
	expect("reload", 1, "no `tandem serve` is running")
	expect("serve --log-level loud", 2, "--log-level must be")
	expect("serve --listen 8765", 2, "127.0.0.1:8765")
	serveInBackground(t, path)
	expect("serve --listen 127.0.0.1:0", 1, "already running")
	expect("reload", 0, "the endpoints are unchanged")

	write("new", "cahce: off")
	expect("reload", 2, "cahce")
	write("new", "timeout: 5s")
	expect("reload", 0, "  added: new\n  removed, once its calls end: old\n  not in force until a restart: timeout\n")
	expect("reload --json", 0, `"added":[],"changed":[],"removed":[],"needs_restart":["timeout"]`)
}
