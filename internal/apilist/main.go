// Command apilist prints the exported API of the library in the current folder, one sorted line for each thing that
// a caller can rely on. A change that can break a caller takes a line away; an addition only adds lines.
package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// programOnly lists packages that lie outside internal only because of what they import. They take internal types.
var programOnly = []string{"tandem/skills/notes", "tandem/skills/web"}

func main() {
	log.SetFlags(0)
	log.SetPrefix("apilist: ")
	packages, err := loadLibrary()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Join(list(packages), "\n"))
}

// loadLibrary compiles the packages that another module can import, and reads their types.
func loadLibrary() ([]*types.Package, error) {
	paths, err := goList("-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, "./...")
	if err != nil {
		return nil, err
	}
	var public []string
	for path := range strings.FieldsSeq(paths) {
		if !isInternal(path) && !slices.Contains(programOnly, path) {
			public = append(public, path)
		}
	}
	listed, err := goList(append([]string{"-trimpath", "-export", "-f", "{{.ImportPath}} {{.Export}}"}, public...)...)
	if err != nil {
		return nil, err
	}
	compiled := map[string]string{}
	for line := range strings.Lines(listed) {
		path, file, _ := strings.Cut(strings.TrimSpace(line), " ")
		compiled[path] = file
	}
	reader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(compiled[path]) })
	var packages []*types.Package
	for _, path := range public {
		pkg, err := reader.Import(path)
		if err != nil {
			return nil, err
		}
		packages = append(packages, pkg)
	}
	return packages, nil
}

func goList(args ...string) (string, error) {
	cmd := exec.Command("go", append([]string{"list"}, args...)...)
	cmd.Env, cmd.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("go list: %w", err)
	}
	return string(out), nil
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }
