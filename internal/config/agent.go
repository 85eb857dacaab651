package config

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml/ast"

	"tandem/harness"
	"tandem/internal/yamlfile"
)

// A Root is a folder that tasks from the network may work in.
type Root struct {
	Path  string
	Shell bool // they may ask for the shell there
}

// readRoots does not look for the folders: a drive that is not mounted must not stop every command.
func (c *Config) readRoots(list value) {
	for _, v := range list.list() {
		var root Root
		before := len(v.file.faults)
		if _, hasKeys := v.node.(ast.MapNode); hasKeys {
			v.mapping(keys{
				"path":  func(v value) { root.Path = v.path() },
				"shell": func(v value) { root.Shell = v.boolean() },
			})
		} else {
			root.Path = v.path()
		}
		if root.Path == "" && len(v.file.faults) == before {
			v.fail("the path is missing: write a folder, or {path: FOLDER, shell: true}")
		}
		c.Roots = append(c.Roots, root)
	}
}

func (c *Config) readAgent(v value) {
	v.mapping(keys{
		"guards_off": func(v value) { c.Agent.GuardsOff = v.each(value.guard) },
		"profiles": func(list value) {
			for _, v := range list.list() {
				c.Agent.Profiles = append(c.Agent.Profiles, v.profile())
			}
		},
	})
}

func (v value) guard() string {
	name := v.text()
	if name != "" && !slices.Contains(harness.Guards(), name) {
		v.fail("there is no guard %q: %s", name, yamlfile.Suggest(name, harness.Guards()))
	}
	return name
}

func (v value) profile() harness.Profile {
	const mostCalls, mostRounds = 1000, 20
	p, before := harness.Profile{Plan: true}, len(v.file.faults)
	v.mapping(keys{
		"billions": func(v value) { p.Billions, _ = strconv.ParseFloat(strings.TrimRight(v.text(), "bB"), 64) },
		"calls":    func(v value) { p.Calls = v.integer(1, mostCalls) },
		"context":  func(v value) { p.Context = v.integer(minContext, maxTokens) },
		"plan":     func(v value) { p.Plan = v.is("") || v.boolean() },
		"rounds": func(v value) {
			if p.Rounds = v.integer(0, mostRounds); v.is("0") {
				p.Rounds = -1 // to the harness, zero is the default
			}
		},
	})
	if sized := p.Billions > 0 && p.Billions < 1e6; !sized && len(v.file.faults) == before {
		v.fail("it needs the size of the planner that it is for: write billions, such as 8 or 1.7")
	}
	return p
}

func (c *Config) readKeepBackups(v value) {
	if v.is("forever", "for ever") {
		c.KeepBackups = 0
	} else if d := v.duration(); d > 0 {
		c.KeepBackups = d
	}
}

// Fences are the paths that are kept from tasks, whatever their root.
type Fences struct {
	Hidden    []string // not even read: they hold tokens, and other people's tasks
	Protected []string // not changed: tandem's own, and the models'
}

func (c *Config) fences(env Env) Fences {
	protected := append([]string{env.ConfigDir()}, c.Skills...)
	for _, variable := range []string{"OLLAMA_MODELS", "HF_HOME", "LLAMA_CACHE", "GENIEX_DATADIR"} {
		protected = append(protected, env.Get(variable))
	}
	for _, models := range []string{".ollama", ".lmstudio", ".cache/huggingface", ".cache/geniex",
		".cache/llama.cpp", "Library/Caches/llama.cpp", "AppData/Local/llama.cpp"} {
		protected = append(protected, filepath.Join(env.Home(), models))
	}
	return Fences{
		Hidden:    absolute(c.Path, c.Data, env.DataDir(), env.ConfigFile()),
		Protected: absolute(protected...),
	}
}

// absolute drops the paths that start from a folder which is not set.
func absolute(paths ...string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) })
}
