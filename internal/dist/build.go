package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

const mainPackage = "./cmd/tandem"

type platform struct{ os, arch string }

var platforms = []platform{
	{"linux", "amd64"}, {"linux", "arm64"},
	{"darwin", "amd64"}, {"darwin", "arm64"},
	{"windows", "amd64"}, {"windows", "arm64"},
}

func (p platform) String() string { return p.os + "/" + p.arch }

func (p platform) env() []string {
	return []string{"CGO_ENABLED=0", "GOOS=" + p.os, "GOARCH=" + p.arch}
}

// choosePlatforms returns those named, or all if none is.
func choosePlatforms(names []string) ([]platform, error) {
	for _, name := range names {
		if !slices.ContainsFunc(platforms, func(p platform) bool { return p.String() == name }) {
			return nil, fmt.Errorf("%q is not one of the platforms %v", name, platforms)
		}
	}
	return slices.DeleteFunc(slices.Clone(platforms), func(p platform) bool {
		return len(names) > 0 && !slices.Contains(names, p.String())
	}), nil
}

type release struct {
	version, commit string
	time            time.Time // the commit's, so that the same source gives the same archives
}

var validVersion = regexp.MustCompile(`^[\w.+-]+$`)

// describeRelease names the checkout by version, else by the nearest tag such as v1.2.0, else by date and commit.
func describeRelease(version string) (release, error) {
	head, err := output(nil, "git", "log", "-1", "--no-show-signature", "--format=%H %ct")
	if err != nil {
		return release{}, fmt.Errorf("archives are built from a git clone: %w", err)
	}
	r := release{version: version}
	var seconds int64
	if _, err := fmt.Sscan(head, &r.commit, &seconds); err != nil {
		return r, fmt.Errorf("git log printed %q: %w", head, err)
	}
	r.time = time.Unix(seconds, 0).UTC()
	if version == "" {
		if r.version, err = output(nil, "git", "describe", "--tags", "--match=v[0-9]*", "--always", "--dirty", "--abbrev=8"); err != nil {
			return r, err
		}
		if !strings.HasPrefix(r.version, "v") {
			r.version = r.time.Format("2006.01.02-") + r.version
		}
	}
	if !validVersion.MatchString(r.version) {
		return r, fmt.Errorf("the version %q cannot be part of a file's name: give one such as v1.2.0", r.version)
	}
	return r, nil
}

func (r release) build(p platform) (file, error) {
	dir, err := os.MkdirTemp("", "tandem-dist")
	if err != nil {
		return file{}, err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	program := file{name: "tandem", mode: 0o755}
	if p.os == "windows" {
		program.name += ".exe"
	}
	path := filepath.Join(dir, program.name)
	stamp := fmt.Sprintf("-ldflags=-s -w -X tandem/internal/cli.releaseVersion=%s -X tandem/internal/cli.releaseCommit=%s", r.version, r.commit)
	if _, err := output(p.env(), "go", "build", "-trimpath", stamp, "-o", path, mainPackage); err != nil {
		return file{}, fmt.Errorf("%s: %w", p, err)
	}
	program.data, err = os.ReadFile(path)
	return program, err
}

// output runs a program with more in its environment. Its complaints go to standard error.
func output(env []string, name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Env, cmd.Stderr = append(os.Environ(), env...), os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w", name, args[0], err)
	}
	return strings.TrimSpace(string(out)), nil
}
