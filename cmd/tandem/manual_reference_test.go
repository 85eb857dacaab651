package main

import (
	"cmp"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"tandem/internal/cli"
	"tandem/internal/config"
)

var (
	subcommand = regexp.MustCompile(`(?m)^  ([a-z]+)  ?`)
	flagInHelp = regexp.MustCompile(`(?m)^  +(?:-\w, )?(--[a-z-]+)`)
	shortFlag  = regexp.MustCompile(`(?m)^  (-\w), (--[a-z-]+)`)
	flagInCode = regexp.MustCompile(`(?:^|[ \[])(--?[a-z][a-z-]*)`)
)

// A usage is what a command's help offers.
type usage struct {
	subcommands, flags []string
	longFor            map[string]string
}

// usages walks the help of every command, and keys it by its words, such as "tandem tasks list".
func usages(t *testing.T) map[string]usage {
	all := map[string]usage{}
	var walk func(words ...string)
	walk = func(words ...string) {
		var help strings.Builder
		if status := cli.Run(t.Context(), cli.Process{Args: append(slices.Clone(words[1:]), "--help"), Stdout: &help, Stderr: &help}); status != 0 {
			t.Fatalf("%v: exit %d\n%s", words, status, &help)
		}
		_, listed, _ := strings.Cut(help.String(), "Available Commands:\n")
		listed, _, _ = strings.Cut(listed, "\n\n")
		_, flags, _ := strings.Cut(help.String(), "\nFlags:\n")
		u := usage{captures(subcommand, listed), captures(flagInHelp, flags), map[string]string{}}
		for _, m := range shortFlag.FindAllStringSubmatch(flags, -1) {
			u.longFor[m[1]] = m[2]
		}
		all[strings.Join(words, " ")] = u
		for _, sub := range u.subcommands {
			walk(append(slices.Clone(words), sub)...)
		}
	}
	walk("tandem")
	return all
}

var (
	invocation = regexp.MustCompile(`^(?:\$ )?(?:bin/)?tandem ([a-z-][^#]*)`)
	quoted     = regexp.MustCompile(`"[^"]*"|'[^']*'| \\?\| .*`)
)

func TestManualNamesOnlyRealCommandsAndFlags(t *testing.T) {
	commands := usages(t)
	var anyFlag []string
	for _, u := range commands {
		anyFlag = append(anyFlag, u.flags...)
	}
	for _, p := range readManual(t) {
		for _, code := range p.code() {
			m := invocation.FindStringSubmatch(quoted.ReplaceAllString(code, ""))
			if m == nil {
				continue
			}
			name := "tandem"
			for word := range strings.FieldsSeq(m[1]) {
				if subs := commands[name].subcommands; len(subs) == 0 || word[0] < 'a' {
					break
				} else if !slices.Contains(subs, word) {
					t.Errorf("%s: `%s`: %s has only %v", p.name, code, name, subs)
					break
				}
				name += " " + word
			}
			for _, flag := range captures(flagInCode, m[1]) {
				if u := commands[name]; !slices.Contains(u.flags, cmp.Or(u.longFor[flag], flag)) {
					t.Errorf("%s: `%s`: %s has no flag %s", p.name, code, name, flag)
				}
			}
		}
		// A table row that opens with a flag documents one of tandem's.
		for _, flag := range captures(regexp.MustCompile("(?m)^\\| `(--[a-z-]+)"), p.prose) {
			if !slices.Contains(anyFlag, flag) {
				t.Errorf("%s: no command has the flag %s", p.name, flag)
			}
		}
	}
}

func TestManualNamesEveryCommandAndFlag(t *testing.T) {
	var code []string
	for _, p := range readManual(t) {
		code = append(code, p.code()...)
	}
	text := strings.Join(code, "\n")
	flags := captures(flagInCode, strings.Join(code, " "))
	for name, u := range usages(t) {
		if strings.HasPrefix(name, "tandem help") || strings.HasPrefix(name, "tandem completion ") { // cobra's own
			continue
		}
		if !strings.Contains(text, strings.TrimPrefix(name, "tandem ")) {
			t.Errorf("the manual does not name %s", name)
		}
		named := append(slices.Clone(flags), "--help", "--version")
		for short, long := range u.longFor {
			if slices.Contains(flags, short) {
				named = append(named, long)
			}
		}
		for _, flag := range u.flags {
			if !slices.Contains(named, flag) {
				t.Errorf("the manual does not name %s of %s", flag, name)
			}
		}
	}
}

// loadConfig reads a config in dir, with a value for each variable that it names.
func loadConfig(t *testing.T, dir, text string) (*config.Config, error) {
	path := filepath.Join(dir, "tandem.yaml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	var env config.Env
	for _, name := range captures(regexp.MustCompile(`\$\{(\w+)\}`), text) {
		env = append(env, name+"=a-value-of-"+name)
	}
	return config.Load(path, append(env, "HOME="+dir))
}

// section returns the prose under a heading.
func (p page) section(t *testing.T, title string) string {
	_, text, found := strings.Cut(p.prose, "# "+title+"\n")
	if !found {
		t.Fatalf("%s has no heading %q", p.name, title)
	}
	text, _, _ = strings.Cut(text, "\n#")
	return text
}

var keyRow = regexp.MustCompile("(?m)^\\| (`[^|]*)\\|([^|]*)")

func TestManualListsTheConfigKeys(t *testing.T) {
	for _, c := range []struct {
		config, page, section string
		inProse               bool // the keys have no table
	}{
		{"{KEY}", "config", "Keys", false},
		{"endpoints: [{KEY}]", "config", "An endpoint", false},
		{"search: {KEY}", "web", "`search`", false},
		{"fetch: {KEY}", "web", "`fetch`", false},
		{"mcp: {a: {KEY}}", "mcp", "Using a server's tools", false},
		{"agent: {KEY}", "config", "The agent", true},
		{"agent: {profiles: [{KEY}]}", "config", "The agent", true},
		{"roots: [{KEY}]", "config", "Roots", true},
		{"notes: [{KEY}]", "config", "Sources", true},
	} {
		// The refusal of a key that is like no other lists them all.
		_, err := loadConfig(t, t.TempDir(), strings.Replace(c.config, "KEY", "zzzzzzzzzzzz: 1", 1))
		if err == nil {
			t.Fatalf("%s took an unknown key", c.config)
		}
		known := strings.Split(strings.Join(captures(regexp.MustCompile(`unknown key: use one of (.*)`), err.Error()), ""), ", ")
		text := readPage(t, "docs/"+c.page+".md").section(t, c.section)
		var listed []string
		for _, cell := range captures(keyRow, text) {
			listed = append(listed, captures(codeSpan, cell)...)
		}
		if c.inProse {
			listed = slices.DeleteFunc(captures(codeSpan, text), func(word string) bool { return !slices.Contains(known, word) })
		}
		if slices.Sort(listed); !slices.Equal(slices.Compact(listed), known) {
			t.Errorf("%s.md, %s, lists\n%v, and the program takes\n%v", c.page, c.section, slices.Compact(listed), known)
		}
	}
}

func TestManualGivesTheRealDefaults(t *testing.T) {
	dir := t.TempDir()
	settings := func(text string) *config.Config {
		c, err := loadConfig(t, dir, text)
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	stated := map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\| `([^`]*)` \\|").FindAllStringSubmatch(readPage(t, "docs/config.md").section(t, "Keys"), -1) {
		stated[row[1]] = row[2]
	}
	delete(stated, "timeout") // the config leaves these two at zero, for the pool to fill
	delete(stated, "load_timeout")
	if len(stated) == 0 {
		t.Fatal("config.md states no default")
	}
	for _, key := range slices.Sorted(maps.Keys(stated)) {
		if got, want := settings(key+": "+stated[key]), settings(""); !reflect.DeepEqual(got, want) {
			t.Errorf("the default of %s is not %s:\n%+v\n%+v", key, stated[key], got, want)
		}
	}
}

func TestManualSamplesLoad(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "skills"), 0o700); err != nil {
		t.Fatal(err)
	}
	for _, p := range readManual(t) {
		for _, b := range p.blocks {
			var err error
			switch {
			case b.language == "json":
				for values := json.NewDecoder(strings.NewReader(b.text)); err == nil && values.More(); {
					err = values.Decode(new(any))
				}
			case b.language == "yaml" && strings.Contains(b.text, "executor:"): // a skill, or a part of one
				err = yaml.Unmarshal([]byte(b.text), new(any))
			case b.language == "yaml":
				_, err = loadConfig(t, dir, b.text)
			}
			if err != nil {
				t.Errorf("%s: %v, in\n%s", p.name, err, b.text)
			}
		}
	}
}
