package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

const mit = "Permission is hereby granted, free of charge"

// packageOf returns the package in the folder sub/linked of a module with these files.
func packageOf(t *testing.T, name string, files map[string]string) goPackage {
	t.Helper()
	tree := fstest.MapFS{"sub/linked/a.go": {}}
	for path, text := range files {
		tree[path] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return goPackage{ImportPath: name + "/sub/linked", Dir: filepath.Join(dir, "sub", "linked"), Module: &module{Path: name, Version: "v1.0.0", Dir: dir}}
}

func TestNoticesHoldTheTermsOfWhatIsLinkedOnce(t *testing.T) {
	first := packageOf(t, "first", map[string]string{
		"LICENSE": "Ann\n" + mit, "NOTICE": "its own notice", "sub/License.txt": "borrowed code", "other/LICENSE": "not linked", "license.go": "not terms",
	})
	text, err := notices([]goPackage{
		first, first,
		packageOf(t, "second", map[string]string{"COPYING": "Ann\r\n" + mit + "\r\n"}),
		packageOf(t, "third", map[string]string{"LICENSE": "Mozilla Public License Version 2.0"}),
	})
	if err != nil {
		t.Fatal(err)
	}
	for part, want := range map[string]int{
		"Ann\n": 1, "first: LICENSE\nsecond: COPYING\n": 1, "its own notice": 1, "borrowed code": 1, "first v1.0.0": 1, "not linked": 0, "not terms": 0,
		"download -json third@v1.0.0": 1, "download -json first": 0, "\nPDFium: freetype.txt\n": 1, "standard library: LICENSE": 1, "\n: ": 0,
	} {
		if got := strings.Count(text, part); got != want {
			t.Errorf("%q stands %d times, want %d", part, got, want)
		}
	}
}

func TestUnknownTermsStopTheRelease(t *testing.T) {
	embedding := packageOf(t, "embedding", map[string]string{"LICENSE": mit})
	embedding.EmbedFiles = []string{"font.ttf"}
	for says, pkg := range map[string]goPackage{
		"bare v1.0.0 has no":     packageOf(t, "bare", nil),
		"copyleft v1.0.0 has no": packageOf(t, "copyleft", map[string]string{"COPYING": "GNU GENERAL PUBLIC LICENSE"}),
		"embeds font.ttf":        embedding,
	} {
		if _, err := notices([]goPackage{pkg}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("%s: got %v, want an error with %q", pkg.ImportPath, err, says)
		}
	}
}
