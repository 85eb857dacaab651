// Package scaffold writes a new skill that works as it is, for its author to edit.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

//go:embed templates
var templates embed.FS

// Executors returns the kinds of executor that there is a template for, the simplest first.
func Executors() []string { return []string{"expr", "js", "command", "http"} }

// A Plan describes a new skill.
type Plan struct {
	Dir      string // made if it is not there
	Name     string // a valid name for a skill
	Executor string // one of Executors
	Server   string // the host and port of `tandem serve`, which the http template calls
}

// Write writes the skill's file and any script, and returns their paths in that order.
// If one is there already it writes nothing, and its error matches fs.ErrExist.
func Write(p Plan) (paths []string, err error) {
	sources, err := fs.Glob(templates, "templates/"+p.Executor+".*")
	if err != nil || len(sources) == 0 {
		return nil, fmt.Errorf("there is no template for the executor %q", p.Executor)
	}
	if err := os.MkdirAll(p.Dir, 0o750); err != nil {
		return nil, fmt.Errorf("make the skills folder: %w", err)
	}
	python := "python3"
	if runtime.GOOS == "windows" {
		python = "python"
	}
	header, _ := templates.ReadFile("templates/header.txt") // it is embedded, as are the sources
	fill := strings.NewReplacer("@NAME@", p.Name, "@SERVER@", p.Server, "@PYTHON@", python)
	for _, source := range sources {
		text, _ := templates.ReadFile(source)
		path := filepath.Join(p.Dir, p.Name+filepath.Ext(source))
		if filepath.Ext(source) == ".yaml" {
			text = append(header, text...)
		}
		if err := create(path, fill.Replace(string(text))); err != nil {
			for _, written := range paths {
				err = errors.Join(err, os.Remove(written))
			}
			return nil, err
		}
		paths = append([]string{path}, paths...) // the script sorts first, so a server never sees the file without it
	}
	return paths, nil
}

func create(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
