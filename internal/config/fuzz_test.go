package config_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"

	"tandem/internal/config"
	"tandem/internal/fuzztext"
	"tandem/internal/yamlfile"
)

var (
	yamlWords = fuzztext.Words("token: |listen: |approve: |endpoints:|url: |name: |worker: |kind: ollama|search: |fetch: |mcp: |notes: |0.0.0.0:1|: |\n|\n  |- |[|]|{|}|, |" +
		"&a |&b |*a|*b|<<: |!!str |!!null |? |\"|'|${TOKEN}|---\n|>-\n |#|~|null|%YAML 1.2\n|\t|\xff")
	faultLine = regexp.MustCompile(`c\.yaml line [1-9]`)
)

// A skillsFinder looks for the one key whose value Load looks up on disk.
type skillsFinder struct{ found bool }

func (s *skillsFinder) Visit(n ast.Node) ast.Visitor {
	s.found = s.found || n != nil && n.GetToken() != nil && n.GetToken().Value == "skills"
	return s
}

func FuzzAFileMeansWhatYAMLSaysOrALineIsNamed(f *testing.F) {
	f.Add(strings.Replace(everyKey, "skills: .\n", "", 1))
	f.Add("token: &a one\napprove: [*a, &b two, *b]\nendpoints:\n- &e {url: 'http://a', kind: ollama, worker: w}\n- <<: *e\n  name: b\n")
	f.Add("search: {provider: searxng, url: 'http://s'}\nfetch: {allow: ['*.a.example'], max_size: 1MiB}\nmcp: {m: {command: [m], env: {A: b}}}\nnotes: [{path: n, exclude: [p]}]\n")
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		text = yamlWords.Spell(text)
		root, _ := yamlfile.Parse([]byte(text))
		var skills skillsFinder
		if root != nil {
			if ast.Walk(&skills, root); skills.found {
				return
			}
		}
		c, err := load(t, dir, text)
		if err != nil {
			if !faultLine.MatchString(err.Error()) {
				t.Fatalf("%q gives %q", text, err)
			}
			return
		}
		if c.Token == "" && !config.Loopback(c.Listen) || min(c.Retention, c.Timeout, c.LoadTimeout, c.KeepBackups) < 0 || c.CacheBytes < 0 {
			t.Fatalf("%q gives %+v", text, c)
		}
		var plain struct {
			Token     any
			Approve   []any
			Endpoints []*struct{ Name, Worker any }
		}
		if root == nil || strings.Contains(text, "!") || yaml.NodeToValue(root, &plain) != nil { // some tags make the decoder panic
			return
		}
		// Load keeps a number as it is written, and fills variables in, so only words are compared.
		same := func(got string, want any) {
			if word, _ := want.(string); word != "" && got != word && !strings.ContainsFunc(word, func(r rune) bool { return !unicode.IsLetter(r) }) {
				t.Fatalf("%q gives %q, and YAML says %q", text, got, word)
			}
		}
		same(c.Token, plain.Token)
		if len(plain.Approve) == len(c.Approve) {
			for i, want := range plain.Approve {
				same(c.Approve[i], want)
			}
		}
		if !slices.Contains(plain.Endpoints, nil) && len(plain.Endpoints) == len(c.Endpoints) {
			for i, want := range plain.Endpoints {
				same(c.Endpoints[i].Name, want.Name)
				same(c.Endpoints[i].Worker, want.Worker)
			}
		}
	})
}
