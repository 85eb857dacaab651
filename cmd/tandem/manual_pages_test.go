package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A page is one Markdown file of the manual.
type page struct {
	name   string // from the top of the repository
	path   string // absolute
	prose  string // all but the blocks
	blocks []block
}

// A block is fenced or indented code. An indented one has no language.
type block struct{ language, text string }

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$|^\n((?:    [^\n]*\n)+)")
	codeSpan  = regexp.MustCompile("`([^`]+)`")
	indent    = regexp.MustCompile(`(?m)^    `)
)

func readText(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(text), "\r\n", "\n")
}

func readPage(t *testing.T, name string) page {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("../..", name))
	if err != nil {
		t.Fatal(err)
	}
	text := readText(t, path)
	p := page{name: name, path: path, prose: codeBlock.ReplaceAllString(text, "\n")}
	for _, m := range codeBlock.FindAllStringSubmatch(text, -1) {
		p.blocks = append(p.blocks, block{m[1], m[2] + indent.ReplaceAllString(m[3], "")})
	}
	return p
}

func readManual(t *testing.T) []page {
	t.Helper()
	paths, err := filepath.Glob("../../docs/*.md")
	if err != nil || len(paths) == 0 {
		t.Fatalf("docs/ has no pages: %v", err)
	}
	pages := []page{readPage(t, "README.md")}
	for _, path := range paths {
		pages = append(pages, readPage(t, "docs/"+filepath.Base(path)))
	}
	return pages
}

// captures returns the first group of every match.
func captures(pattern *regexp.Regexp, text string) (found []string) {
	for _, m := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, m[1])
	}
	return found
}

// code returns the page's spans of code and the lines of its blocks.
func (p page) code() []string {
	all := captures(codeSpan, p.prose)
	for _, b := range p.blocks {
		all = append(all, strings.Split(b.text, "\n")...)
	}
	return all
}

var (
	link        = regexp.MustCompile(`\]\(([^):]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// anchors names the headings as GitHub does.
func (p page) anchors() (names []string) {
	for _, title := range captures(heading, p.prose) {
		names = append(names, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title), ""), " ", "-"))
	}
	return names
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	pages := readManual(t)
	anchors, linked := map[string][]string{}, map[string]bool{pages[0].path: true}
	for _, p := range pages {
		anchors[p.path] = p.anchors()
	}
	for _, p := range pages {
		for _, target := range captures(link, codeSpan.ReplaceAllString(p.prose, "")) {
			file, anchor, _ := strings.Cut(target, "#")
			path := p.path
			if file != "" {
				path = filepath.Join(filepath.Dir(p.path), file)
				linked[path] = true
			}
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s links to %s: %v", p.name, target, err)
			} else if known, ours := anchors[path]; ours && anchor != "" && !slices.Contains(known, anchor) {
				t.Errorf("%s links to %s, but the headings there are %v", p.name, target, known)
			}
		}
	}
	for _, p := range pages {
		if !linked[p.path] {
			t.Errorf("no page links to %s", p.name)
		}
	}
}

var (
	makeTarget     = regexp.MustCompile(`(?:^|&& )make ([a-z-]+)`)
	repositoryPath = regexp.MustCompile(`(?:^|[ =])(?:\./)?((?:\.ci|bench|cmd|deploy|examples|harness|internal)/[\w./*-]+)`)
)

func TestManualNamesRealTargetsAndPaths(t *testing.T) {
	makefile := readText(t, "../../Makefile")
	for _, p := range readManual(t) {
		for _, code := range p.code() {
			for _, target := range captures(makeTarget, code) {
				if !strings.Contains(makefile, "\n"+target+":") {
					t.Errorf("%s: the Makefile has no target %s", p.name, target)
				}
			}
			for _, path := range captures(repositoryPath, code) {
				pattern := "../../" + strings.TrimRight(strings.ReplaceAll(path, "NNN_name", "*"), "./")
				found, _ := filepath.Glob(pattern)
				if _, err := os.Stat(pattern + ".jsonl"); len(found) == 0 && err != nil { // a suite goes by its file's name
					t.Errorf("%s: there is no %s", p.name, path)
				}
			}
		}
	}
}
