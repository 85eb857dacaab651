// Command dist builds the release archives and their checksums. It runs in the root of a git checkout.
//
//	dist [-version V] [-out FOLDER] [OS/ARCH...]
package main

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("dist: ")
	version := flag.String("version", "", "the release's `name` (default: from git)")
	out := flag.String("out", "dist", "the `folder` to write to")
	flag.Parse()
	if err := run(*version, *out, flag.Args()); err != nil {
		log.Fatal(err)
	}
}

func run(version, out string, names []string) error {
	chosen, err := choosePlatforms(names)
	if err != nil {
		return err
	}
	r, err := describeRelease(version)
	if err != nil {
		return err
	}
	shared, err := sharedFiles()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(out, 0o755); err != nil {
		return err
	}
	var sums strings.Builder
	for _, p := range chosen {
		program, err := r.build(p)
		if err != nil {
			return err
		}
		folder := fmt.Sprintf("tandem_%s_%s_%s", r.version, p.os, p.arch)
		name, pack := folder+".tar.gz", packTar
		if p.os == "windows" {
			name, pack = folder+".zip", packZip
		}
		var archive bytes.Buffer
		if err := pack(&archive, folder, r.time, append([]file{program}, shared...)); err != nil {
			return fmt.Errorf("pack %s: %w", name, err)
		}
		if err := os.WriteFile(filepath.Join(out, name), archive.Bytes(), 0o644); err != nil {
			return err
		}
		fmt.Fprintf(&sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)
		fmt.Printf("%s (%.1f MB)\n", filepath.Join(out, name), float64(archive.Len())/1e6)
	}
	return os.WriteFile(filepath.Join(out, "SHA256SUMS"), []byte(sums.String()), 0o644)
}

// packed has the pathspecs of the manual, and of all that it links to.
var packed = []string{
	"LICENSE", "README.md", "docs", "examples", "deploy", ":!deploy/*.go", ":!deploy/container",
	"bench/instructor", "bench/web", "harness/example_test.go", "skills/files/rules.go", "skills/units/internal/measure/units.txt",
}

// sharedFiles returns what every archive holds beside the program.
func sharedFiles() ([]file, error) {
	packages, err := linkedPackages()
	if err != nil {
		return nil, err
	}
	text, err := notices(packages)
	if err != nil {
		return nil, err
	}
	// Only what git tracks, since secrets may lie beside the service files.
	tracked, err := output(nil, "git", append([]string{"ls-files", "-z", "--stage", "--"}, packed...)...)
	if err != nil {
		return nil, err
	}
	files := []file{{"THIRD-PARTY-NOTICES.txt", 0o644, []byte(text)}}
	for entry := range strings.SplitSeq(strings.TrimSuffix(tracked, "\x00"), "\x00") {
		stage, name, _ := strings.Cut(entry, "\t")
		f := file{name: name, mode: 0o644}
		if strings.HasPrefix(stage, "100755") {
			f.mode = 0o755
		}
		if f.data, err = os.ReadFile(name); err != nil {
			return nil, err
		}
		files = append(files, f)
	}
	return files, nil
}
