package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"tandem/internal/yamlfile"
)

// maxFaults keeps the report short when the file is no config at all.
const maxFaults = 10

// A file is a config file that is being read. It collects faults, so that one run shows them all.
type file struct {
	name    string
	dir     string
	env     Env
	anchors map[string][]*ast.AnchorNode // in the order of the file
	faults  []fault
	seen    map[fault]bool
	missing string // a folder that it names, and that is not there
}

type fault struct {
	line int
	text string
}

func (f *file) fail(line int, text string) {
	if found := (fault{line, text}); !f.seen[found] {
		f.faults, f.seen[found] = append(f.faults, found), true
	}
}

func (f *file) err() error {
	slices.SortStableFunc(f.faults, func(a, b fault) int { return cmp.Compare(a.line, b.line) })
	var all []error
	for i, found := range f.faults {
		if i == maxFaults {
			all = append(all, fmt.Errorf("%s: and %d more", f.name, len(f.faults)-i))
			break
		}
		all = append(all, fmt.Errorf("%s line %d: %s", f.name, found.line, found.text))
	}
	if len(all) == 1 && f.missing != "" {
		return &MissingFolder{f.missing, all[0]}
	}
	return errors.Join(all...)
}

// A MissingFolder is the error of a config whose one fault is a skills folder that is not there.
type MissingFolder struct {
	Path string
	error
}

// parse returns the file's top level. It reports false if the file is empty or broken.
func (f *file) parse(data []byte) (value, bool) {
	root, err := yamlfile.Parse(data)
	if syntax, ok := errors.AsType[*yamlfile.Error](err); ok {
		f.fail(syntax.Line, syntax.Text)
	}
	if root == nil {
		return value{}, false
	}
	f.anchors = map[string][]*ast.AnchorNode{}
	for _, node := range ast.Filter(ast.AnchorType, root) {
		anchor := node.(*ast.AnchorNode)
		name := anchor.Name.GetToken().Value
		f.anchors[name] = append(f.anchors[name], anchor)
	}
	return value{file: f}.child("", root.GetToken().Position.Line, root), true
}

// anchored returns what an alias stands for, or nil. Of several anchors with its name, that is the last above it.
func (f *file) anchored(alias *ast.AliasNode) ast.Node {
	named, at := f.anchors[alias.Value.GetToken().Value], alias.GetToken().Position
	if len(named) == 0 {
		return nil
	}
	above, _ := slices.BinarySearchFunc(named, at, func(a *ast.AnchorNode, at *token.Position) int {
		return cmp.Or(cmp.Compare(a.GetToken().Position.Line, at.Line), cmp.Compare(a.GetToken().Position.Column, at.Column))
	})
	return named[max(above-1, 0)].Value
}
