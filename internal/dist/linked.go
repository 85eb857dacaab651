package main

import (
	"encoding/json"
	"fmt"
	"strings"
)

// A goPackage is what `go list` says of one.
type goPackage struct {
	ImportPath, Dir string
	EmbedFiles      []string
	Module          *module // nil in the standard library
}

type module struct {
	Path, Version, Dir string
	Main               bool
}

func (m module) String() string { return m.Path + " " + m.Version }

// linkedPackages returns the packages of other modules that are in the program on any platform, some more than once.
func linkedPackages() ([]goPackage, error) {
	var linked []goPackage
	for _, p := range platforms {
		listed, err := output(p.env(), "go", "list", "-deps", "-json=ImportPath,Dir,EmbedFiles,Module", mainPackage)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", p, err)
		}
		for stream := json.NewDecoder(strings.NewReader(listed)); stream.More(); {
			var pkg goPackage
			if err := stream.Decode(&pkg); err != nil {
				return nil, fmt.Errorf("read the packages of %s: %w", p, err)
			}
			if pkg.Module != nil && !pkg.Module.Main {
				linked = append(linked, pkg)
			}
		}
	}
	return linked, nil
}
