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

// Private returns the paths that no task may read: they hold tokens, and other people's tasks.
func (c *Config) Private() []string {
	return absolute(c.Path, c.Data, c.env.DataDir(), filepath.Join(c.env.ConfigDir(), fileName))
}

// Protected returns the paths that no task may change: tandem's own, and the models'.
func (c *Config) Protected() []string {
	paths := slices.Concat(c.Private(), c.Skills, []string{c.env.ConfigDir()})
	for _, variable := range []string{"OLLAMA_MODELS", "HF_HOME", "LLAMA_CACHE"} {
		paths = append(paths, c.env.Get(variable))
	}
	for _, models := range []string{".ollama", ".lmstudio", ".cache/huggingface", ".cache/llama.cpp", "Library/Caches/llama.cpp"} {
		paths = append(paths, filepath.Join(c.env.Home(), models))
	}
	return absolute(paths...)
}

// absolute drops the paths that start from a folder which is not set.
func absolute(paths ...string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return !filepath.IsAbs(path) })
}
