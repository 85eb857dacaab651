package config_test

import (
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"tandem/harness"
	"tandem/internal/config"
	"tandem/pool"
)

const everyKey = `# café
listen: 0.0.0.0:9000
token: ${TOKEN}
metrics_token: 007
hosts: [Tandem.Example.org, "[::1]"]
data: ./data
database: postgres://u:${TOKEN}@db/tandem
retention: 1d12h
timeout: 90s
load_timeout: 5m
cache: 8MiB
concurrency: 12
locale: en_GB
approve: [ticket, "$${literal}"]
skills: .
roots: [./a, {path: ~/b, shell: true}]
keep_backups: 2d
agent: {profiles: [{billions: 1.7b, calls: 9, context: 800, plan: no, rounds: 0}, {billions: 8}]}
endpoints:
  - &base {url: "http://a:11434/", kind: ollama, slots: 2, planner: "qwen3:8b", embedder: all-minilm}
  - <<: *base
    url: https://b/v1
    name: hosted
    kind: OpenAI
    key: "${TOKEN}"
    worker: 1.50
    coder: c
    context: 8192
    threads: 4
    keep_alive: forever
    max_tokens: 512
    timeout: 30s
    optional: yes
`

// The secret would change the file's structure if it were filled in before parsing.
const secret = "s3cret: [${OTHER}] # x"

func write(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func load(t testing.TB, dir, text string) (*config.Config, error) {
	t.Helper()
	c, err := config.Load(write(t, filepath.Join(dir, "c.yaml"), text), config.Env{"XDG_DATA_HOME=" + dir, "HOME=" + dir, "TOKEN=" + secret, "EMPTY="})
	if err == nil {
		c.Fences = config.Fences{} // they are no key, and are tested through the commands
	}
	return c, err
}

func TestEveryKeyInEveryEncoding(t *testing.T) {
	dir := t.TempDir()
	want := &config.Config{
		Path: filepath.Join(dir, "c.yaml"), Listen: "0.0.0.0:9000", Token: secret, MetricsToken: "007",
		Hosts: []string{"tandem.example.org", "::1"}, Data: filepath.Join(dir, "data"), Database: "postgres://u:" + secret + "@db/tandem",
		Retention: 36 * time.Hour, Timeout: 90 * time.Second, LoadTimeout: 5 * time.Minute, CacheBytes: 8 << 20, Concurrency: 12,
		Locale: "en-GB", Approve: []string{"ticket", "${literal}"}, Skills: []string{dir},
		Roots: []config.Root{{Path: filepath.Join(dir, "a")}, {Path: filepath.Join(dir, "b"), Shell: true}}, KeepBackups: 48 * time.Hour,
		Agent: harness.AgentConfig{Profiles: []harness.Profile{{Billions: 1.7, Calls: 9, Context: 800, Rounds: -1}, {Billions: 8, Plan: true}}},
		Endpoints: []pool.Endpoint{
			{URL: "http://a:11434", Kind: pool.Ollama, Slots: 2, Planner: "qwen3:8b", Embedder: "all-minilm"},
			{
				Name: "hosted", URL: "https://b/v1", Kind: pool.OpenAI, Key: secret, Slots: 2, Planner: "qwen3:8b", Worker: "1.50",
				Embedder: "all-minilm", Coder: "c", Context: 8192, Threads: 4, KeepAlive: -1, MaxTokens: 512, Timeout: 30 * time.Second, Optional: true,
			},
		},
	}
	crlf := strings.ReplaceAll(everyKey, "\n", "\r\n")
	utf16 := func(order unicode.Endianness, bom unicode.BOMPolicy) string {
		text, _ := unicode.UTF16(order, bom).NewEncoder().String(crlf)
		return text
	}
	for name, text := range map[string]string{
		"clean":              everyKey,
		"BOM and CRLF":       "\ufeff" + crlf,
		"CR":                 strings.ReplaceAll(everyKey, "\n", "\r"),
		"UTF-16LE":           utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16BE":           utf16(unicode.BigEndian, unicode.UseBOM),
		"UTF-16 with no BOM": utf16(unicode.LittleEndian, unicode.IgnoreBOM),
		"Latin-1 comment":    strings.ReplaceAll(everyKey, "é", "\xe9"),
		"pasted from a page": strings.ReplaceAll(everyKey, "  ", "\u00a0\u00a0"),
		"document markers":   "---\n" + everyKey + "...\n",
	} {
		if got, err := load(t, dir, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v\nwant %+v", name, got, err, want)
		}
	}
	if p := want.Pool(); p.Timeout != want.Timeout || p.LoadTimeout != want.LoadTimeout || !reflect.DeepEqual(p.Endpoints, want.Endpoints) {
		t.Errorf("Pool() = %+v", p)
	}
}

func TestDefaults(t *testing.T) {
	dir := t.TempDir()
	want := &config.Config{Path: filepath.Join(dir, "c.yaml"), Listen: "127.0.0.1:8765", CacheBytes: 64 << 20, Data: filepath.Join(dir, "tandem")}
	want.KeepBackups = 30 * 24 * time.Hour
	want.UserSkills = filepath.Join(config.Env{"HOME=" + dir}.ConfigDir(), "skills")
	for _, text := range []string{"", "# nothing\n", "---\n", "listen:\nendpoints:\ncache:\nretention: forever\ndatabase: ${EMPTY}", "data: ~/tandem"} {
		if got, err := load(t, dir, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
	if got, err := load(t, dir, "cache: off"); err != nil || got.CacheBytes != 0 {
		t.Errorf("cache: off gave %+v, %v", got, err)
	}
}

func TestFaultsNameLineKeyAndRemedy(t *testing.T) {
	const endpoint = "endpoints:\n  - url: http://a\n    kind: ollama\n    worker: w\n"
	for _, c := range []struct{ text, where, remedy string }{
		{"\n\ntimeot: 1s", "line 3: timeot: unknown key", "did you mean timeout?"},
		{"colour: red", "line 1: colour: unknown key", "hosts, keep_backups, listen, load_timeout"},
		{"serch: x", "line 1: serch: unknown key", "did you mean search?"},
		{"notes: [a, ./a/]", "line 1: notes[1]: the folder is listed twice", "remove one"},
		{"notes: [{exclude: [b]}]", "line 1: notes[0]: the path is missing", "write a folder"},
		{"notes: [{path: a, exclude: ['[b']}]", "line 1: notes[0].exclude[0]: cannot use", "not closed"},
		{"notes: [{path: a, exclude: [../b]}]", "line 1: notes[0].exclude[0]: cannot use", "inside the folder"},
		{"mcp:\n  mail: {}", "line 2: mcp.mail:", "command or url"},
		{"mcp:\n  mail: {command: m, mode: drafts}", "line 2: mcp.mail:", "read-only"},
		{"roots: [{shell: true}]", "line 1: roots[0]:", "path is missing"},
		{"agent: {guards_off: [zzz]}", "line 1: agent.guards_off[0]:", "no guard"},
		{"agent: {profiles: [{calls: 3}]}", "line 1: agent.profiles[0]:", "write billions"},
		{"timeout: 120", "line 1: timeout:", "with its unit"},
		{"retention: -3d", "line 1: retention:", "above zero"},
		{"retention: 99999999d", "line 1: retention:", "30d"},
		{"cache: 64", "line 1: cache:", "64MiB"},
		{"cache: 1,5GB", "line 1: cache:", "64MiB"},
		{"concurrency: -1", "line 1: concurrency:", "from 0 to"},
		{"listen: 8765", "line 1: listen:", "a host and a port"},
		{"listen: :8765", "line 1: listen:", "set token"},
		{"listen: 0.0.0.0:1\ntoken: ${EMPTY}", "line 1: listen:", "set token"},
		{"listen: 0.0.0.0:1\ntoken: ${UNSET}", "line 2: token: the environment variable UNSET", "set it"},
		{"token: ${A:-s3cret}", "line 1: token:", "write ${NAME}"},
		{"token: [s3cret]", "line 1: token:", "single value"},
		{"token: *s3cret", "line 1: token:", "in quotes"},
		{"token: “s3cret”", "line 1: token:", "straight quotes"},
		{"token: \"s3cret\ndata: x", "line 1: this is not valid YAML", "quotes"},
		{"token: s3cret\ntoken: b", "line 2:", "keep one"},
		{"data: caf\xe9", "line 1: data:", "UTF-8"},
		{`data: "C:\tandem"`, "line 1: data:", "single quotes"},
		{"database: mysql://u:s3cret@h", "line 1: database:", "postgres://"},
		{"locale: british english", "line 1: locale:", "en-GB"},
		{"hosts:\n  - a\n  - http://b", "line 3: hosts[1]:", "no scheme"},
		{"skills: [./nowhere]", "line 1: skills[0]:", "create it"},
		{"listen:127.0.0.1:1", "line 1:", "space after the colon"},
		{"timeout: 1s\n---\ntimeout: 2s", "line 3:", "remove the ---"},
		{"endpoints:\n\t- url: x", "line 2:", "spaces, not tabs"},
		{"endpoints: [{key: ${TOKEN}}]", "line 1:", "put quotes around"},
		{endpoint + "    slot: 2", "line 5: endpoints[0].slot: unknown key", "did you mean slots?"},
		{endpoint + "    slots: 0", "line 5: endpoints[0].slots:", "from 1 to"},
		{endpoint + "    optional: maybe", "line 5: endpoints[0].optional:", "true or false"},
		{endpoint + "  - {url: 'http://a/', kind: ollama, planner: p}", "line 5: endpoints[1]: the endpoint on line 2", "its own name"},
		{strings.Replace(endpoint, "ollama", "llama.cpp", 1), "line 3: endpoints[0].kind:", "did you mean llamacpp?"},
		{strings.Replace(endpoint, "http://a", "localhost:11434", 1), "line 2: endpoints[0].url:", "http://"},
		{strings.Replace(endpoint, "http://a", "http://u:s3cret@a", 1), "line 2: endpoints[0].url:", "secret in key"},
		{"endpoints:\n  - {url: 'http://a', kind: ollama}", "line 2: endpoints[0]: it has no model", "planner"},
		{"endpoints:\n  - {url: 'http://a', worker: w}", "line 2: endpoints[0]: kind is missing", "ollama"},
	} {
		_, err := load(t, t.TempDir(), c.text)
		if err == nil {
			t.Errorf("%q was accepted", c.text)
		} else if got := err.Error(); !strings.Contains(got, "c.yaml "+c.where) || !strings.Contains(got, c.remedy) || strings.Contains(got, "s3cret") || strings.Contains(got, "\n") {
			t.Errorf("%q: got %q, want one line with %q and %q and no secret", c.text, got, c.where, c.remedy)
		}
	}
}

func TestAnAliasMeansTheLastAnchorAboveIt(t *testing.T) {
	c, err := load(t, t.TempDir(), "token: &a one\napprove: [*a, &a two, *a]")
	if err != nil || strings.Join(c.Approve, " ") != "one two two" {
		t.Errorf("got %+v, %v", c, err)
	}
}

func TestAllFaultsComeAtOnceInOrder(t *testing.T) {
	_, err := load(t, t.TempDir(), "timeout: x\ncache: y")
	if lines := strings.Split(err.Error(), "\n"); len(lines) != 2 || !strings.Contains(lines[0], "timeout") || !strings.Contains(lines[1], "cache") {
		t.Errorf("got %v", err)
	}
}

func TestSearchOrder(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	env := config.Env{"XDG_CONFIG_HOME=" + filepath.Join(dir, "user"), "XDG_DATA_HOME=" + dir}
	expect := func(flag, want string) {
		t.Helper()
		if c, err := config.Load(flag, env); err != nil || c.Path != want {
			t.Fatalf("got %+v, %v; want the file %q", c, err, want)
		}
	}
	expect("", "")
	expect("", write(t, filepath.Join(dir, "user", "tandem", "tandem.yaml"), ""))
	expect("", write(t, filepath.Join(dir, "tandem.yaml"), ""))
	env = append(env, "TANDEM_CONFIG=env.yaml")
	if _, err := config.Load("", env); err == nil || !strings.Contains(err.Error(), "correct TANDEM_CONFIG") {
		t.Errorf("a missing file gave %v", err)
	}
	expect("", write(t, filepath.Join(dir, "env.yaml"), ""))
	expect("flag.yaml", write(t, filepath.Join(dir, "flag.yaml"), ""))
	if _, err := config.Load(dir, env); err == nil || !strings.Contains(err.Error(), "cannot read") {
		t.Errorf("a folder gave %v", err)
	}
}

func TestAnyTextLoadsOrNamesALine(t *testing.T) {
	dir := t.TempDir()
	pieces := strings.Split("endpoints|token|url|approve|: |:|\n|\n  |- |[|]|{|}|, |&a |*a|<<|!!str |? |\"|'|${TOKEN}|---\n|>|#|~|1", "|")
	rapid.Check(t, func(r *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 25).Draw(r, "pieces"), "")
		if _, err := load(t, dir, text); err != nil && !strings.Contains(err.Error(), "c.yaml line ") {
			r.Fatalf("%q: %v", text, err)
		}
	})
}
