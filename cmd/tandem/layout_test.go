package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the top folders. Each may import only itself and those before it.
var layers = []string{"pool", "skills", "workers", "planner", "harness", "metrics", "internal", "cmd", "deploy", "bench"}

// A graph maps each of our packages to those of ours that it imports.
type graph map[string][]string

// isLeaf reports whether a package is open to all: under internal, and importing only other leaves.
func (g graph) isLeaf(pkg string) bool {
	return layerOf(pkg) == "internal" && !slices.ContainsFunc(g[pkg], func(dep string) bool { return !g.isLeaf(dep) })
}

func layerOf(pkg string) string {
	top, _, _ := strings.Cut(pkg, "/")
	return top
}

func (g graph) allows(from, to string) bool {
	if layerOf(from) == "skills" && layerOf(to) == "pool" {
		return false
	}
	return g.isLeaf(to) || slices.Index(layers, layerOf(to)) <= slices.Index(layers, layerOf(from))
}

// readModule parses the files of every system, tests aside.
func readModule(t *testing.T) (imports graph, documented map[string]bool) {
	t.Helper()
	const root = "../.."
	imports, documented = graph{}, map[string]bool{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && (entry.Name() == "testdata" || entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case filepath.Ext(path) != ".go" || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly|parser.ParseComments)
		if err != nil {
			return err
		}
		pkg := strings.TrimPrefix(filepath.ToSlash(filepath.Dir(path)), root+"/")
		doc := file.Doc.Text()
		documented[pkg] = documented[pkg] || strings.HasPrefix(doc, "Package "+file.Name.Name+" ") || file.Name.Name == "main" && doc != ""
		for _, spec := range file.Imports {
			name, _ := strconv.Unquote(spec.Path.Value)
			if dep, ours := strings.CutPrefix(name, "tandem/"); ours && !slices.Contains(imports[pkg], dep) {
				imports[pkg] = append(imports[pkg], dep)
			}
		}
		return nil
	})
	if err != nil || !slices.Contains(imports["cmd/tandem"], "internal/cli") {
		t.Fatalf("the module was not read: %v", err)
	}
	return imports, documented
}

func TestImportsRunOneWay(t *testing.T) {
	imports, packages := readModule(t)
	for pkg := range packages {
		if !slices.Contains(layers, layerOf(pkg)) {
			t.Errorf("%s is in no layer: move it, or give its folder a place in layers", pkg)
			continue
		}
		for _, dep := range imports[pkg] {
			if !imports.allows(pkg, dep) {
				t.Errorf("%s must not import %s", pkg, dep)
			}
		}
	}
}

func TestEveryPackageHasADocComment(t *testing.T) {
	_, documented := readModule(t)
	for pkg, ok := range documented {
		if !ok {
			t.Errorf("%s has no comment that starts with \"Package NAME\"", pkg)
		}
	}
}

func TestImportRule(t *testing.T) {
	g := graph{"internal/schema": {"internal/text"}, "internal/config": {"pool"}, "internal/cli": {"internal/config"}}
	for _, c := range []struct {
		from, to string
		want     bool
	}{
		{"harness", "pool", true},
		{"pool", "harness", false},
		{"skills/calculator", "skills", true},
		{"skills/calculator", "pool", false},
		{"pool", "internal/schema", true},
		{"skills", "internal/config", false},
		{"metrics", "internal/cli", false},
		{"internal/cli", "cmd/tandem", false},
	} {
		if got := g.allows(c.from, c.to); got != c.want {
			t.Errorf("%s importing %s: allowed = %v, want %v", c.from, c.to, got, c.want)
		}
	}
}
