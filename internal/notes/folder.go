package notes

import (
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"golang.org/x/text/unicode/norm"
)

// A Folder is a tree of notes.
type Folder struct {
	Path string // absolute

	// Exclude has patterns for what to leave out, in any case of letters. One with no slash inside
	// it matches a name at any depth; any other matches a path from the top, and ** any folders.
	Exclude []string
}

// CheckPattern says what is wrong with a pattern for Folder.Exclude.
func CheckPattern(pattern string) error {
	switch g := glob(pattern); {
	case strings.HasPrefix(pattern, "!"):
		return errors.New("a pattern cannot be negated: list what is to be searched as a folder of its own")
	case g == "**/" || g == "" || slices.Contains(strings.Split(g, "/"), ".."):
		return errors.New("write a name or a path inside the folder, such as Private or Archive/2019")
	case !doublestar.ValidatePattern(g):
		return errors.New("a bracket or brace is not closed")
	}
	return nil
}

func glob(pattern string) string {
	pattern = strings.TrimRight(fold(strings.ReplaceAll(pattern, `\`, "/")), "/")
	if !strings.Contains(pattern, "/") {
		return "**/" + pattern
	}
	return strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
}

func fold(name string) string { return strings.ToLower(norm.NFC.String(name)) }

// exclusions are a folder's patterns as globs.
type exclusions []string

func (f Folder) exclusions() (all exclusions) {
	for _, pattern := range f.Exclude {
		all = append(all, glob(pattern))
	}
	return all
}

// matching returns the positions of the patterns that match a path. A pattern also matches as it
// is written, since a folder's name may well hold brackets.
func (e exclusions) matching(name string) (which []int) {
	if len(e) == 0 {
		return nil
	}
	name = fold(name)
	for i, g := range e {
		if g == name || g == "**/"+path.Base(name) || doublestar.MatchUnvalidated(g, name) {
			which = append(which, i)
		}
	}
	return which
}

// isHidden reports the names that programs keep for themselves, such as .obsidian, .trash and Word's locks.
func isHidden(name string) bool {
	return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "~$") || name == "node_modules"
}

// A place is a file: its folder's Path, and its own from there, with slashes.
type place struct{ folder, path string }

// name is how a file is cited. Among several folders, it begins with as much of its folder as tells it apart.
func (v *Vault) name(p place) string {
	if len(v.folders()) == 1 {
		return p.path
	}
	top := filepath.Base(p.folder)
	if slices.ContainsFunc(v.folders(), func(f Folder) bool { return f.Path != p.folder && filepath.Base(f.Path) == top }) {
		top = filepath.ToSlash(p.folder)
	}
	return path.Join(top, p.path)
}

// searches reports whether the config covers a file. The index may hold others, if an update is
// under way or a process with another config made the last one.
func (v *Vault) searches(p place) bool {
	folders := v.folders()
	i := slices.IndexFunc(folders, func(f Folder) bool { return f.Path == p.folder })
	if i < 0 {
		return false
	}
	excluded := folders[i].exclusions()
	for part := p.path; part != "." && part != "/"; part = path.Dir(part) {
		if len(excluded.matching(part)) > 0 {
			return false
		}
	}
	return true
}
