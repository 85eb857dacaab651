package main

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// kept holds, word for word, the terms of what is in the program but in no module's licence files.
//
//go:embed notices
var kept embed.FS

// keptFolders gives the heading of each folder in kept.
var keptFolders = map[string]string{"go": "Go runtime and standard library", "json-schema": "JSON Schema", "pdfium": "PDFium"}

// reviewedEmbeds lists the packages whose embedded files are their module's own, or are named in
// notices/preface.txt. An embedded file is often another's work, under other terms than its module.
var reviewedEmbeds = []string{
	"github.com/klippa-app/go-pdfium/internal/pdfium_wasm",
	"github.com/riverqueue/river/riverdriver/riverdatabasesql",
	"github.com/riverqueue/river/riverdriver/riverpgxv5",
	"github.com/riverqueue/river/riverdriver/riversqlite",
	"github.com/santhosh-tekuri/jsonschema/v6",
	"golang.org/x/net/publicsuffix",
	"google.golang.org/protobuf/internal/editiondefaults",
}

var (
	noticeName = regexp.MustCompile(`(?i)^(licen[sc]e|copying|copyright|notice|patents)([-_][\w-]+)?(\.txt|\.md)?$`)
	// permissive matches the MIT, BSD, ISC and Apache licences, which ask for no more than their notices.
	permissive = regexp.MustCompile(`Permission is hereby granted|Redistribution and use in source|Permission to use, copy, modify|Apache License`)
	// mozilla matches a licence that also asks us to say where the source is.
	mozilla = regexp.MustCompile(`^Mozilla Public License`)
)

// A ledger maps each text to the files that hold it, so that it is printed once.
type ledger map[string][]string

func (l ledger) add(source string, data []byte) (text string) {
	text = strings.Trim(strings.ReplaceAll(string(data), "\r\n", "\n"), "\n")
	if !slices.Contains(l[text], source) {
		l[text] = append(l[text], source)
	}
	return text
}

// notices returns the terms of all that is linked. It refuses a module or an embedded file whose terms it does not know.
func notices(packages []goPackage) (string, error) {
	texts := ledger{}
	modules := map[string]bool{} // true under the Mozilla Public License
	for _, pkg := range packages {
		if len(pkg.EmbedFiles) > 0 && !slices.Contains(reviewedEmbeds, pkg.ImportPath) {
			return "", fmt.Errorf("%s embeds %s: find out whose work that is, put any terms in internal/dist/notices, and add the package to reviewedEmbeds",
				pkg.ImportPath, pkg.EmbedFiles[0])
		}
		found, err := texts.addPackage(pkg)
		if err != nil {
			return "", err
		}
		copyleft := slices.ContainsFunc(found, mozilla.MatchString)
		if !copyleft && !slices.ContainsFunc(found, permissive.MatchString) {
			return "", fmt.Errorf("%s has no MIT, BSD, ISC, Apache or Mozilla licence: read its terms in %s before it is distributed", pkg.Module, pkg.Module.Dir)
		}
		modules[pkg.Module.String()] = modules[pkg.Module.String()] || copyleft
	}
	if err := texts.addKept(); err != nil {
		return "", err
	}
	preface, err := kept.ReadFile("notices/preface.txt")
	return string(preface) + listModules(modules) + texts.String(), err
}

// addPackage adds and returns the notices in a package's folder and in those above it in its module.
func (l ledger) addPackage(pkg goPackage) (found []string, err error) {
	inside, err := filepath.Rel(pkg.Module.Dir, pkg.Dir)
	if err != nil {
		return nil, err
	}
	for dir := filepath.ToSlash(inside); ; dir = path.Dir(dir) {
		entries, err := os.ReadDir(filepath.Join(pkg.Module.Dir, dir))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if entry.IsDir() || !noticeName.MatchString(entry.Name()) {
				continue
			}
			data, err := os.ReadFile(filepath.Join(pkg.Module.Dir, dir, entry.Name()))
			if err != nil {
				return nil, err
			}
			found = append(found, l.add(pkg.Module.Path+": "+path.Join(dir, entry.Name()), data))
		}
		if dir == "." {
			return found, nil
		}
	}
}

func (l ledger) addKept() error {
	names, err := fs.Glob(kept, "notices/*/*")
	if err != nil {
		return err
	}
	for _, name := range names {
		data, err := kept.ReadFile(name)
		if err != nil {
			return err
		}
		l.add(keptFolders[path.Base(path.Dir(name))]+": "+path.Base(name), data)
	}
	return nil
}

func listModules(modules map[string]bool) string {
	var all, copyleft strings.Builder
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		fmt.Fprintf(&all, "    %s\n", name)
		if modules[name] {
			fmt.Fprintf(&copyleft, "    go mod download -json %s\n", strings.Replace(name, " ", "@", 1))
		}
	}
	return "\nThe modules, of which some are linked on one system only:\n\n" + all.String() +
		"\nThese modules are under the Mozilla Public License 2.0, and their source code is available\n" +
		"to you under it. Each command fetches the source of one, and prints where it is:\n\n" + copyleft.String()
}

func (l ledger) String() string {
	rule := strings.Repeat("=", 90)
	var sections []string
	for text, sources := range l {
		heading := strings.Join(slices.Sorted(slices.Values(sources)), "\n")
		sections = append(sections, fmt.Sprintf("\n%s\n%s\n%s\n\n%s\n", rule, heading, rule, text))
	}
	slices.Sort(sections)
	return strings.Join(sections, "")
}
