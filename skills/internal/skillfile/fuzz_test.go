package skillfile_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"tandem/internal/fuzztext"
	"tandem/skills/internal/skillfile"
)

var yamlWords = fuzztext.Words("\n|\n  |\n    |: |- |? |[|]|{|}|, |&a |*a|<<: |!!str |!|>\n|'|\"| #|---\n|%YAML|~|name|description|effect: read|schema|type: object|properties|" +
	"required|default|enum|$ref|executor|expr|http|url|command|env|timeout|check|answer|examples|task|args|value|{{|}}|${UNSET_NAME}|kg|1_000|0x1F|.5|1e9|é|\xff")

// Nothing is run: a fuzzed file may name any command or address.
func FuzzAFileIsWholeOrItsMistakesHaveLines(f *testing.F) {
	const head = "name: s\ndescription: d\neffect: read\nschema:\n  properties:\n    kg: &a {type: number, default: 2}\n    g: {<<: *a}\n"
	f.Add(head + "executor:\n  expr: |\n    kg * 2\ncheck: value > 0\nanswer: 'It is {{value}}'\nexamples:\n  - {task: t, args: {kg: 1.5}, value: [3, x]}\n")
	f.Add(head + "executor:\n  http: {url: 'http://shop.example/{{kg}}?g={{g}}', headers: {A: b}, result: reply.a}\n  timeout: 3s\n")
	f.Add(head + "executor: {command: [tool, -v], env: {A: b}}\n")
	f.Fuzz(func(t *testing.T, text string) {
		text = yamlWords.Spell(text)
		file, mistakes := skillfile.Parse("s.yaml", []byte(text))
		for _, m := range mistakes {
			if m.Text == "" || m.Line < 1 || m.Line > 2+strings.Count(text, "\n")+strings.Count(text, "\r") {
				t.Fatalf("%q has the mistake %+v", text, m)
			}
		}
		if len(mistakes) > 0 {
			return
		}
		if file.Name == "" || file.Description == "" || file.Executor == nil || file.Timeout <= 0 || !json.Valid(file.Schema) {
			t.Fatalf("%q gives %+v", text, file)
		}
		for _, e := range file.Examples {
			if e.Task == "" || !json.Valid(e.Args) || e.Value != nil && !json.Valid(e.Value) {
				t.Fatalf("%q gives the example %q, %s, %s", text, e.Task, e.Args, e.Value)
			}
		}
		if strings.ContainsAny(text, "\r\x00") {
			return
		}
		windows, mistakes := skillfile.Parse("s.yaml", []byte("\ufeff"+strings.ReplaceAll(text, "\n", "\r\n")))
		if len(mistakes) > 0 || string(windows.Schema) != string(file.Schema) || !slices.Equal(windows.Fields, file.Fields) {
			t.Fatalf("%q reads otherwise when saved on Windows: %s, %v", text, windows.Schema, mistakes)
		}
	})
}
