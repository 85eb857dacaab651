package config

import (
	"path/filepath"
	"slices"

	"github.com/goccy/go-yaml/ast"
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
	for _, variable := range []string{"OLLAMA_MODELS", "HF_HOME", "LLAMA_CACHE"} {
		protected = append(protected, env.Get(variable))
	}
	for _, models := range []string{".ollama", ".lmstudio", ".cache/huggingface", ".cache/llama.cpp", "Library/Caches/llama.cpp"} {
		protected = append(protected, filepath.Join(env.Home(), models))
	}
	return Fences{
		Hidden:    absolute(c.Path, c.Data, env.DataDir(), filepath.Join(env.ConfigDir(), fileName)),
		Protected: absolute(protected...),
	}
}

// absolute drops the paths that start from a folder which is not set.
func absolute(paths ...string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) })
}
