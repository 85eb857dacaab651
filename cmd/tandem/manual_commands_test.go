package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"tandem/internal/cli"
	"tandem/internal/fakemodel"
	"tandem/internal/skilltest"
)

// onlyParsed says why the commands that match are not run. Their words and flags are still checked.
var onlyParsed = map[string]string{
	`^tandem (serve|reload)$`:        "the test runs the one server",
	`^tandem (setup|completion)\b`:   "it works on the machine itself",
	`^tandem eval( agent| bench/|$)`: "a whole suite takes too long",
	`^tandem skills call fetch `:     "it would go to the web",
	`\[[A-Z-]|\bID\b|TASK_ID`:        "it has a placeholder",
}

// The files that the manual's commands name. A reader goes by content, so text stands in for a PDF.
var namedFiles = map[string]string{
	"house.pdf":          "The boiler was serviced on 3 March 2024.",
	"letters.eml":        "From: ann@example.org\nSubject: Keys\n\nThey are under the mat.\n",
	"letter.txt":         "My parcel has not been delivered.",
	"mail.txt":           "Order 4471 came to 12.50.",
	"sales.xlsx":         "region,amount\nNorth,120\n",
	"orders.csv":         "region,amount,price,quantity\nNorth,120,4,30\n",
	"questions.csv":      "input\n2 + 2\n",
	"mail.csv":           "body\nI was charged twice\n",
	"messages.csv":       "\ufeffTicket,Message\r\nT-1,\"Hello, where is order 4471?\"\r\n",
	"labels.json":        `{"enum": ["billing", "other"]}`,
	"tasks.jsonl":        `{"input": "2 + 2"}`,
	"mine.jsonl":         `{"input": "2 + 2", "expect": {"number": 4}}`,
	"suites/sums.jsonl":  `{"input": "1 + 2", "expect": {"number": 3}}` + "\n" + `{"input": "2 + 3", "expect": {"number": 5}}`,
	"vault/House.md":     "The boiler was serviced on 3 March 2024.",
	"papers/a.log":       "a",
	"Documents/bill.txt": "For the boiler.",
}

// fence is the skill with a wrong example, whose report the manual shows.
const fence = `name: fence
description: The posts that a straight fence needs.
schema: {type: object, properties: {panels: {type: integer}}, required: [panels]}
executor: {expr: panels + 1}
examples:
  - {task: "How many posts for 3 panels?", args: {panels: 3}, value: 4}
  - {task: "Count the posts of a fence of 5 panels", args: {panels: 5}, value: 6}
  - {task: "My fence has 9 panels. How many posts?", args: {panels: 9}, value: 11}
`

// A reader is someone who follows the manual, with a running server and scripted models.
type reader struct {
	home      string
	env       []string
	models    *fakemodel.Server
	addresses *strings.Replacer // from the manual's to the test's
}

// anyFitting returns some value of a schema, as a model that understands nothing would.
func anyFitting(schema map[string]any) any {
	for _, key := range []string{"anyOf", "oneOf"} {
		if choices, ok := schema[key].([]any); ok {
			return anyFitting(choices[0].(map[string]any))
		}
	}
	if choices, ok := schema["enum"].([]any); ok {
		return choices[0]
	}
	if value, ok := schema["const"]; ok {
		return value
	}
	if properties, ok := schema["properties"].(map[string]any); ok {
		object := map[string]any{}
		for name, property := range properties {
			object[name] = anyFitting(property.(map[string]any))
		}
		return object
	}
	return map[string]any{"string": "none", "number": 1, "integer": 1, "boolean": false, "array": []any{}}[fmt.Sprint(schema["type"])]
}

func scriptedReply(c fakemodel.Call) fakemodel.Reply {
	if answer, isExam := skilltest.ExamAnswer(c); isExam {
		return fakemodel.Reply{Content: answer}
	}
	var schema map[string]any
	if json.Unmarshal(c.Schema, &schema) != nil {
		return fakemodel.Reply{Content: fakemodel.Greeting}
	}
	form, _ := json.Marshal(anyFitting(schema)) // it came from JSON
	return fakemodel.Reply{Content: string(form)}
}

// localServices is the shop of the recipes, and a search engine that finds nothing.
func localServices(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(w, `{"sku": %q, "count": 14, "results": []}`, path.Base(r.URL.Path))
}

func newReader(t *testing.T) *reader {
	r := &reader{home: t.TempDir(), models: fakemodel.New(fakemodel.Config{Models: []string{"large", "small", "embedder"}, Reply: scriptedReply})}
	endpoint, services := httptest.NewServer(r.models), httptest.NewServer(http.HandlerFunc(localServices))
	t.Cleanup(endpoint.Close)
	t.Cleanup(services.Close)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	listen := free.Addr().String()
	free.Close()
	r.addresses = strings.NewReplacer("127.0.0.1:8765", listen, "localhost:8765", listen, "http://127.0.0.1:9000", services.URL)
	r.env = []string{"HOME=" + r.home, "PATH=" + os.Getenv("PATH")}

	t.Chdir(r.home)
	for name, text := range namedFiles {
		write(t, name, text)
	}
	write(t, "skills/fence.yaml", fence)
	write(t, "tandem.yaml", fmt.Sprintf("listen: %s\ndata: data\nskills: skills\nnotes: vault\nsearch: {provider: searxng, url: %q, per_minute: 6000}\n"+
		"endpoints: [{url: %q, kind: ollama, planner: large, worker: small, embedder: embedder}]", listen, services.URL, endpoint.URL))
	r.serve(t, "http://"+listen)
	return r
}

func write(t *testing.T, name, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// resetSkills removes the skills that an earlier page made.
func resetSkills(t *testing.T) {
	made, _ := filepath.Glob("skills/*") // the pattern is sound
	for _, name := range made {
		if filepath.Base(name) == "fence.yaml" {
			continue
		}
		if err := os.Remove(name); err != nil {
			t.Fatal(err)
		}
	}
}

func (r *reader) serve(t *testing.T, url string) {
	var log string
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, _, log = r.tandem(t.Context(), "serve", "--log-level", "error")
	}()
	t.Cleanup(func() { <-ended })
	for {
		if reply, err := http.Get(url + "/healthz"); err == nil {
			reply.Body.Close()
			return
		}
		select {
		case <-ended:
			t.Fatalf("the server ended: %s", log)
		case <-time.After(5 * time.Millisecond):
		}
	}
}

func (r *reader) tandem(ctx context.Context, args ...string) (status int, stdout, stderr string) {
	var out, errOut bytes.Buffer
	status = cli.Run(ctx, cli.Process{Args: args, Env: r.env, Stdin: strings.NewReader(""), Stdout: &out, Stderr: &errOut})
	return status, out.String(), errOut.String()
}

// shell runs a script in which curl fails on an error status.
func (r *reader) shell(t *testing.T, script string) string {
	t.Helper()
	sh := exec.CommandContext(t.Context(), "bash", "-eo", "pipefail", "-c", `curl() { command curl -sS --fail-with-body "$@"; }; `+r.addresses.Replace(script))
	var stderr strings.Builder
	sh.Env, sh.Stderr = r.env, &stderr
	out, err := sh.Output()
	if err != nil {
		t.Errorf("%s: %v\n%s%s", script, err, out, &stderr)
	}
	return string(out)
}

// A command is one command of a block, with the output that the page shows for it.
type command struct{ text, shown string }

var (
	// A command goes on through quotes and here-documents, and past a line that ends in a pipe.
	wholeCommand = regexp.MustCompile(`^(?:[^\n]*<<'END'\n(?s:.*?)\nEND|(?:'[^']*'|"[^"]*"|\|\n|#[^\n]*|[^\n])*)`)
	ours         = regexp.MustCompile(`^(tandem|curl|jq) |^cat > |^echo .* > `)
)

func commandsIn(b block) (all []command) {
	if !slices.Contains([]string{"", "sh", "console"}, b.language) {
		return nil
	}
	prompted := strings.HasPrefix(b.text, "$ ")
	for rest := b.text; rest != ""; {
		if prompted && !strings.HasPrefix(rest, "$ ") {
			var line string
			line, rest, _ = strings.Cut(rest, "\n")
			all[len(all)-1].shown += line + "\n"
			continue
		}
		text := wholeCommand.FindString(rest)
		rest = strings.TrimPrefix(rest[len(text):], "\n")
		all = append(all, command{text: strings.TrimPrefix(strings.TrimPrefix(text, "$ "), "bin/")})
	}
	return slices.DeleteFunc(all, func(c command) bool { return !ours.MatchString(c.text) })
}

func (r *reader) chats() int {
	return len(slices.DeleteFunc(r.models.Calls(), func(c fakemodel.Call) bool { return len(c.Messages) == 0 }))
}

// The scripted models talk nonsense, so a task that they read may end in any of these ways.
var misread = regexp.MustCompile(`"status":"done"|"code":"(missing_value|invalid_form|bad_reply)"`)

func (r *reader) follow(t *testing.T, c command) {
	if !strings.HasPrefix(c.text, "tandem ") {
		r.shell(t, c.text)
		return
	}
	// The shell splits the words and expands them.
	args := strings.Split(r.shell(t, `tandem() { printf '%s\0' "$@"; }; `+c.text), "\x00")
	args = args[:len(args)-1]
	before := r.chats()
	status, stdout, stderr := r.tandem(t.Context(), args...)
	askedAModel := r.chats() > before
	ok := status == 0
	switch {
	case c.shown != "" && !askedAModel:
		ok = c.shown == strings.ReplaceAll(stdout, r.home+"/", "")
	case ok || status == 2:
	case args[0] == "run":
		_, task, _ := r.tandem(t.Context(), "tasks", "list", "--json", "--limit", "1")
		ok = askedAModel && misread.MatchString(task) || strings.Contains(task, `"code":"declined"`) // nobody is there to approve
	default:
		ok = askedAModel && slices.Contains(args, "--models")
	}
	if !ok {
		t.Errorf("%s: exit %d\n%s%s\nThe page shows:\n%s", c.text, status, stdout, stderr, c.shown)
	}
}

var (
	skillName = regexp.MustCompile(`^name: (\S+)`)
	comment   = regexp.MustCompile(` +#.*`)
)

func TestManualCommandsRun(t *testing.T) {
	for _, tool := range []string{"bash", "curl", "jq"} {
		if _, err := exec.LookPath(tool); err != nil && os.Getenv("CI") == "true" {
			t.Fatalf("%s is not on PATH", tool)
		} else if err != nil {
			t.Skipf("install %s to run this test", tool)
		}
	}
	pages := readManual(t)
	r := newReader(t)
	used := map[string]bool{}
	runs := func(c command) bool {
		for pattern, why := range onlyParsed {
			if regexp.MustCompile(pattern).MatchString(comment.ReplaceAllString(c.text, "")) {
				t.Logf("%s is only parsed: %s", c.text, why)
				used[pattern] = true
				return false
			}
		}
		return true
	}
	for _, p := range pages {
		t.Run(p.name, func(t *testing.T) {
			resetSkills(t)
			for _, b := range p.blocks {
				if name := captures(skillName, b.text); b.language == "yaml" && name != nil {
					write(t, "skills/"+name[0]+".yaml", r.addresses.Replace(b.text))
				}
				for _, c := range commandsIn(b) {
					if runs(c) {
						r.follow(t, c)
					}
				}
			}
		})
	}
	for pattern := range onlyParsed {
		if !used[pattern] {
			t.Errorf("no command matches %s any more", pattern)
		}
	}
}
