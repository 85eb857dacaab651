package cli_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"tandem/internal/cli"
)

// onBareMachine runs a command with an empty home and this config, beside an Ollama that has two models.
func onBareMachine(t *testing.T, configText string, args ...string) (status int, stdout, stderr string) {
	t.Helper()
	ollama := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		io.WriteString(w, `{"version":"0.24.0","models":[{"name":"qwen3:0.6b","digest":"a"},{"name":"smollm2:135m","digest":"b"}]}`)
	}))
	defer ollama.Close()
	home := t.TempDir()
	path := filepath.Join(home, "c.yaml")
	if err := os.WriteFile(path, []byte(configText), 0o600); err != nil {
		t.Fatal(err)
	}
	var out, errOut strings.Builder
	status = cli.Run(t.Context(), cli.Process{
		Args: args, Env: []string{"XDG_DATA_HOME=" + home, "TANDEM_CONFIG=" + path, "OLLAMA_HOST=" + ollama.URL},
		Stdin: strings.NewReader(""), Stdout: &out, Stderr: &errOut,
	})
	return status, out.String(), errOut.String()
}

const ollamaWithoutTheModel = `endpoints: [{url: "${OLLAMA_HOST}", kind: ollama, planner: absent}]`

func TestErrorsInWordsAndInJSON(t *testing.T) {
	for _, c := range []struct {
		config, args string
		status       int
		code, says   string
	}{
		{"", "setpu", 2, "usage", "setup"},
		{"", "version --nope", 2, "usage", "tandem version --help"},
		{"", "version extra", 2, "usage", "extra"},
		{"", "skills lisst", 2, "usage", "lisst"},
		{"", "run --shell 1", 2, "usage", "--shell needs --root"},
		{"", "run --root=nowhere 1", 2, "usage", "is not a folder"},
		{"", "batch --world w in", 2, "usage", "--world takes only office"},
		{"", "eval agent starter", 2, "usage", "run it by itself"},
		{"", "eval tasks.jsonl", 2, "usage", "a suite is starter, agent or a JSONL file"},
		{"", "eval agent --modes direct", 2, "usage", "takes agent, raw and native"},
		{"", "eval agent --set secret", 2, "usage", "tuning, unseen and all"},
		{"", "eval agent --only deep", 2, "usage", "deep-work"},
		{"", "eval agent --without luck", 2, "usage", "there is no guard"},
		{"", "eval agent --parallel 0", 2, "usage", "1 or more"},
		{ollamaWithoutTheModel, "eval agent", 1, "unavailable", "tandem doctor"},
		{"", "batch in.csv -o OUT.XLSX", 2, "usage", "workbooks"},
		{"", "setup --models-from moon", 2, "usage", "huggingface"},
		{"", "setup --npu all", 2, "usage", "auto, workers, alone or off"},
		{"", "setup --npu alone --embedder e", 2, "usage", "no embeddings"},
		{"", "setup --npu workers --worker none", 2, "usage", "needs a planner and a worker"},
		{ollamaWithoutTheModel, "setup --npu workers", 2, "usage", "kind: geniex, worker: "},
		{"", "setup --stop --planner a", 2, "usage", "stop"},
		{"", "setup --planner none --worker none", 2, "usage", "both be none"},
		{ollamaWithoutTheModel, "setup --planner a", 2, "usage", "change them there"},
		{"timeot: 1s", "setup", 2, "config", "line 1: timeot"},
		{"", "setup --config nowhere.yaml", 2, "config", "does not exist"},
		{ollamaWithoutTheModel, "setup --models-from huggingface", 1, "failed", "absent can only be had"},
	} {
		status, stdout, stderr := onBareMachine(t, c.config, strings.Fields(c.args)...)
		if status != c.status || stdout != "" || !strings.Contains(stderr, c.says) {
			t.Errorf("%s: status %d, stdout %q, stderr %q", c.args, status, stdout, stderr)
		}
		status, stdout, _ = onBareMachine(t, c.config, strings.Fields(c.args+" --json")...)
		var got struct {
			Error struct{ Code, Message string }
		}
		if err := json.Unmarshal([]byte(stdout), &got); err != nil || status != c.status || got.Error.Code != c.code || !strings.Contains(got.Error.Message, c.says) {
			t.Errorf("%s --json: status %d, stdout %q", c.args, status, stdout)
		}
	}
}

func TestResultsOfSetupDoctorAndVersion(t *testing.T) {
	for _, c := range []struct {
		config, args string
		status       int
		words, json  string
	}{
		{"broken", "version", 0, "tandem ", `"go":"go1.`},
		{"", "setup --no-exam --planner qwen3:0.6b --worker smollm2:135m --embedder none", 0, "planner  qwen3:0.6b", `"worker":"smollm2:135m"}`},
		{"", "setup --stop", 0, "No Ollama", `{"stopped":[]}`},
		{"", "doctor --no-exam", 0, "Problems: 0.", `{"ok":true,`},
		{ollamaWithoutTheModel, "doctor", 1, "fix: Run `tandem setup`.", `"check":"model","level":"problem"`},
		{"timeot: 1s", "doctor", 1, "did you mean timeout?", `{"ok":false,`},
	} {
		status, stdout, stderr := onBareMachine(t, c.config, strings.Fields(c.args)...)
		if status != c.status || !strings.Contains(stdout, c.words) {
			t.Errorf("%s: status %d, stdout %q, stderr %q", c.args, status, stdout, stderr)
		}
		status, stdout, _ = onBareMachine(t, c.config, strings.Fields(c.args+" --json")...)
		if status != c.status || !json.Valid([]byte(stdout)) || !strings.Contains(stdout, c.json) {
			t.Errorf("%s --json: status %d, stdout %q", c.args, status, stdout)
		}
	}
}
