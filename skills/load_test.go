package skills_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tandem/skills"
)

const parcelFile = `name: parcel
description: The price of a parcel, in €.
schema:
  type: object
  properties:
    zone: {enum: [home, abroad]}
    kg: {type: number, maximum: 12345678901234567890.5}
  required: [kg, zone]
executor:
  expr: |
    4 + kg *
      (zone == "abroad" ? 3 : 1)
check: value > 0
answer: "It costs {{value}} €."
examples:
  - {task: "2 kg abroad?", args: {kg: 2, zone: abroad}, value: 10}
`

func skillFolder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func loadSkill(t *testing.T, content string) skills.Skill {
	t.Helper()
	loaded, err := skills.LoadDir(skillFolder(t, map[string]string{"skill.yaml": content}))
	if err != nil || len(loaded) != 1 {
		t.Fatalf("loaded %d skills: %v", len(loaded), err)
	}
	return loaded[0]
}

// loadWith gives the rest of a file a name and the optional fields a, b and c.
func loadWith(t *testing.T, format string, args ...any) skills.Skill {
	t.Helper()
	return loadSkill(t, "name: s\ndescription: d\nschema: {properties: {a: {}, b: {}, c: {}}}\n"+fmt.Sprintf(format, args...))
}

func mustCall(t *testing.T, skill skills.Skill, form string) skills.Outcome {
	t.Helper()
	out, err := skill.Execute(t.Context(), json.RawMessage(form))
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func mustFail(t *testing.T, skill skills.Skill, form, code, words string) error {
	t.Helper()
	out, err := skill.Execute(t.Context(), json.RawMessage(form))
	failure, ok := errors.AsType[*skills.Error](err)
	if !ok || failure.Code != code || !strings.Contains(err.Error(), words) {
		t.Fatalf("got %s and %#v; want the code %s and the words %q", out.Value, err, code, words)
	}
	return err
}

func workCovered(out skills.Outcome) bool {
	for _, check := range out.Checks {
		if !check.Passed {
			return false
		}
	}
	return len(out.Checks) > 0 && len(out.Gaps) == 0
}

func TestLoadReadsFilesHoweverSaved(t *testing.T) {
	const want = `{"name":"parcel","description":"The price of a parcel, in €.","effect":"read","schema":{"type":"object",` +
		`"properties":{"zone":{"enum":["home","abroad"]},"kg":{"type":"number","maximum":12345678901234567890.5}},` +
		`"required":["kg","zone"]},"examples":[{"task":"2 kg abroad?","args":{"kg":2,"zone":"abroad"},"value":10}]}`
	crlf := strings.ReplaceAll(parcelFile, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewEncoder().String(parcelFile)
	for name, content := range map[string]string{
		"clean": parcelFile, "BOM": "\ufeff" + parcelFile, "CRLF": crlf, "UTF-16LE": little, "UTF-16BE": big,
		"markers":         "---\n# a comment\n" + parcelFile + "...\n",
		"trailing spaces": strings.ReplaceAll(parcelFile, "\n", "  \n"),
	} {
		t.Run(name, func(t *testing.T) {
			skill := loadSkill(t, content)
			if got, _ := json.Marshal(skill); string(got) != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
			if out := mustCall(t, skill, `{"kg":0.1,"zone":"abroad"}`); out.Answer != "It costs 4.3 €." || !workCovered(out) {
				t.Errorf("outcome = %+v", out)
			}
		})
	}
}

func TestLoadKeepsScalarsAsWritten(t *testing.T) {
	skill := loadWith(t, `executor: {expr: a}
examples:
  - task: 007
    args: &first {a: [01234, "12", 1e3, +5, .5, 1_000, 0x1F, 99999999999999999999999, 1.10, no, True, ~, !!str 5, 2025-01-02]}
  - {task: again, args: {<<: *first, b: 1}}
`)
	const list = `["01234","12",1e3,5,0.5,1000,31,99999999999999999999999,1.10,"no",true,null,"5","2025-01-02"]`
	if got := skill.Examples[0]; got.Task != "007" || string(got.Args) != `{"a":`+list+`}` {
		t.Errorf("first example = %s %s", got.Task, got.Args)
	}
	if got := string(skill.Examples[1].Args); got != `{"b":1,"a":`+list+`}` {
		t.Errorf("merged args = %s", got)
	}
}

func TestLoadNamesEachMistake(t *testing.T) {
	const expr = "  expr: |\n    4 + kg *\n      (zone == \"abroad\" ? 3 : 1)\n"
	http := func(keys string) string { return "  http: {" + keys + "}\neffect: read\n" }
	bomb := "x0: &x0 [a, a, a, a, a, a, a, a]\n"
	for i := range 12 {
		bomb += fmt.Sprintf("x%d: &x%[1]d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*x%d, ", i), 8))
	}
	for _, c := range []struct{ old, with, want string }{
		{parcelFile, "# nothing\n", "line 1: the file is empty"},
		{parcelFile, "- a\n", "line 1: expected keys with values"},
		{parcelFile, bomb, "the aliases make the file too large"},
		{parcelFile, "a: &a [*a]\n", "no anchor above"},
		{parcelFile, strings.Repeat("#", 300_000), "at most 256 KiB"},
		{"check:", "chek:", "line 13: chek: unknown key: did you mean check?"},
		{"check:", "name: x\ncheck:", "line 13: this is not valid YAML"},
		{"name: parcel", "name: my parcel", "line 1: name: a name starts with a letter"},
		{"description: The price of a parcel, in €.", "", "line 1: description is missing"},
		{"€.\n", "\x80.\n", "line 2: the value is not Unicode"},
		{"check:", "effect: reed\ncheck:", "line 13: effect: \"reed\" is not an effect: did you mean read?"},
		{"type: object", "type: array", "line 4: type: a form is an object"},
		{"maximum:", "maximun:", "line 7: maximun: unknown key: did you mean maximum?"},
		{"type: number", "type: float", "line 7: kg: "},
		{"type: number", "description: heavy, in kg", "line 7: in kg: unknown key: inside { }, put quotes"},
		{"type: number", "type: number, default: heavy", "line 7: default: it does not fit the field kg"},
		{"[kg, zone]", "[kilos, zone]", "line 8: required: kilos is not among the properties"},
		{"4 + kg", "4 + kgs", "line 10: expr: kgs is not a field of the schema"},
		{"4 + kg", "4 + + * kg", "line 10: expr: unexpected token"},
		{"4 + kg *", "kg // 2\n    *", "write floor(a / b)"},
		{"4 + kg", "now() + kg", "there is no function now"},
		{"4 + kg", "abs(1, 2) + kg", "abs cannot take 2 arguments"},
		{"value > 0", "valeu > 0", "line 13: check: valeu is not a field"},
		{"value > 0", "!value > 0", "put the value in single quotes"},
		{"value > 0", "!value and true", "line 13: YAML reads a value that starts with ! as a tag"},
		{"{{value}}", "{{price}}", "line 14: answer: price is not a field"},
		{"{{value}}", "{{value", "line 14: answer: a {{ is not closed"},
		{`"It costs {{value}} €."`, "Parcel #{{value}}", "line 14: YAML reads the # as the start of a comment"},
		{"name:", "```yaml\nname:", "belong to Markdown"},
		{"kg: 2,", "kg: two,", "line 16: args: they do not fit the schema"},
		{"kg: 2,", "kg: 2, fast: true,", "line 16: fast: fast is not a field"},
		{expr, "  expr: kg\n  script: x\n", "line 11: script: unknown key: use one of expr, js, command, http, timeout, env"},
		{expr, "  js: 'return 1 +'\n", "line 10: js: SyntaxError"},
		{expr, expr + "  command: [cat]\n", "line 9: executor: it needs exactly one"},
		{expr, expr + "  timeout: 30\n", "line 13: timeout: \"30\" is not a time"},
		{expr, expr + "  env: {A: b}\n", "line 13: env: only a command"},
		{expr, "  command: [cat]\n", "line 10: command: the skill must state its effect"},
		{expr, "  http: {url: 'http://h/'}\n", "line 10: http: the skill must state its effect"},
		{expr, "  command: cat -n\n", "no shell is used"},
		{expr, "  command: [echo, '{{kg}}']\n", "{{kg}} is not filled in here"},
		{expr, http("url: 'http://{{zone}}.h/'"), "a field may not choose the host"},
		{expr, http("url: 'http://h{{zone}}'"), "a field may not choose the host"},
		{expr, http("url: 'http://h:{{kg}}/'"), "a field may not choose the host"},
		{expr, http("url: '{{zone}}'"), "a field may not choose the host"},
		{expr, http("url: 'file:///x'"), "must start with http://"},
		{expr, http("url: 'http://h/{{zoen}}'"), "zoen is not a field"},
		{expr, http("url: 'http://h/?zone=1'"), "write zone={{zone}}"},
		{expr, http("url: 'http://h/#{{zone}}'"), "never sent"},
		{expr, http("url: 'http://h/', method: FETCH"), "use one of GET"},
		{expr, http("url: 'http://h/', headers: {A: '${TANDEM_TEST_UNSET}'}"), "TANDEM_TEST_UNSET is not set"},
		{expr, http("url: 'http://h/', headers: {A: \"x\\ny\"}"), "line break"},
	} {
		dir := skillFolder(t, map[string]string{"bad.yaml": strings.Replace(parcelFile, c.old, c.with, 1)})
		loaded, err := skills.LoadDir(dir)
		if len(loaded) > 0 || err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), "bad.yaml") {
			t.Errorf("with %.60q: got %v, want %q", c.with, err, c.want)
		}
	}
}

func TestLoadKeepsTheGoodFiles(t *testing.T) {
	dir := skillFolder(t, map[string]string{
		"a.yaml": parcelFile, "b.YML": strings.Replace(parcelFile, "parcel", "other", 1), "twin.yml": parcelFile,
		"broken.yaml": "name: [", "._a.yaml": "\x00\x05", "notes.txt": "[",
	})
	loaded, err := skills.LoadDir(dir, dir, filepath.Join(dir, "gone"))
	if len(loaded) != 2 || loaded[0].Name != "parcel" || loaded[1].Name != "other" {
		t.Fatalf("loaded %+v", loaded)
	}
	lines := strings.Split(fmt.Sprint(err), "\n")
	wants := []string{"gone", "broken.yaml line 1", "a.yaml also declares"}
	if len(lines) != len(wants) {
		t.Fatalf("error = %v", err)
	}
	for i, want := range wants {
		if !strings.Contains(lines[i], want) {
			t.Errorf("line %q lacks %q", lines[i], want)
		}
	}
}

func TestLoadSurvivesAnyCutOrDeletion(t *testing.T) {
	dir := t.TempDir()
	for i := range len(parcelFile) {
		for _, content := range []string{parcelFile[:i], parcelFile[:i] + parcelFile[i+1:]} {
			if err := os.WriteFile(filepath.Join(dir, "s.yaml"), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			if loaded, err := skills.LoadDir(dir); (len(loaded) == 1) == (err != nil) {
				t.Fatalf("%d skills and error %v from:\n%s", len(loaded), err, content)
			}
		}
	}
}

func TestAFileThatTakesAnotherSkillsNameIsNamed(t *testing.T) {
	file := loadSkill(t, parcelFile)
	inGo := skills.Skill{Name: file.Name, Description: file.Description, Schema: file.Schema, Execute: file.Execute}
	for _, pair := range [][]skills.Skill{{inGo, file}, {file, inGo}} {
		if _, err := skills.NewRegistry(pair...); err == nil || !strings.Contains(err.Error(), "skill.yaml line 1") {
			t.Errorf("got %v", err)
		}
	}
}
