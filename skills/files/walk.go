package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"
)

// passedOver is what a listing or a walk left out.
type passedOver struct {
	secrets  int
	unwalked []string // folders of settings and packages, and links to folders
	gaps     []string
}

func (p *passedOver) notices() (all []string) {
	if p.secrets > 0 {
		all = append(all, "left out "+count(p.secrets, "name")+" that may hold keys or secrets")
	}
	if len(p.unwalked) > 0 {
		all = append(all, "did not look inside "+some(p.unwalked)+"; name one as the folder to search it")
	}
	return all
}

// some lists the first few of many.
func some(all []string) string {
	const few = 5
	if len(all) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(all[:few], ", "), len(all)-few)
	}
	return strings.Join(all, ", ")
}

// entries returns a folder's entries by name, and at most one more than maxEntries.
func (f *folder) entries(dir string) ([]fs.DirEntry, error) {
	file, err := f.root.Open(dir + "/.") // which fails on a pipe, where dir alone would block
	if err != nil {
		return nil, errUnreadable(dir, err)
	}
	defer file.Close()
	all, err := file.ReadDir(maxEntries + 1)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, errUnreadable(dir, err)
	}
	slices.SortFunc(all, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return all, nil
}

// shown yields the paths in a resolved folder that the rules let be seen. A link is described by
// its target if that can be reached, and else as itself.
func (f *folder) shown(dir string, left *passedOver) iter.Seq2[string, fs.FileInfo] {
	return func(yield func(string, fs.FileInfo) bool) {
		all, err := f.entries(dir)
		if err != nil {
			left.gaps = append(left.gaps, err.Error())
		}
		for _, entry := range all {
			name := path.Join(dir, entry.Name())
			if f.isHidden(name) {
				left.secrets++
				continue
			}
			target := name
			if entry.Type()&fs.ModeSymlink != 0 {
				if resolved, err := f.resolve(name); err == nil {
					target = resolved
				}
			}
			info, err := f.root.Lstat(target)
			if err != nil {
				left.gaps = append(left.gaps, errUnreadable(name, err).Error())
			} else if !yield(name, info) {
				return
			}
		}
	}
}

// walk yields all that is shown under a resolved folder, the shallowest first.
func (f *folder) walk(top string, left *passedOver) iter.Seq2[string, fs.FileInfo] {
	return func(yield func(string, fs.FileInfo) bool) {
		seen := 0
		for queue := []string{top}; len(queue) > 0; queue = queue[1:] {
			for name, info := range f.shown(queue[0], left) {
				if seen++; seen > maxEntries {
					left.gaps = append(left.gaps, fmt.Sprintf("only the first %d files were looked at; name a smaller folder", maxEntries))
					return
				}
				if !yield(name, info) {
					return
				}
				switch base := path.Base(name); {
				case !info.IsDir():
				case strings.HasPrefix(base, ".") || base == "node_modules" || f.isLink(name):
					left.unwalked = append(left.unwalked, name)
				default:
					queue = append(queue, name)
				}
			}
		}
	}
}

func (f *folder) isLink(name string) bool {
	info, err := f.root.Lstat(name)
	return err == nil && info.Mode()&fs.ModeSymlink != 0
}

// resolveFolder is resolve for a folder that must exist. Models write "/" for the top.
func (f *folder) resolveFolder(given string) (string, error) {
	if given == "/" {
		given = "."
	}
	dir, err := f.resolve(given)
	if err != nil {
		return "", err
	}
	info, err := f.stat(dir)
	if err == nil && !info.IsDir() {
		err = refuse("%q is a file, not a folder; open it with read_file", given)
	}
	return dir, err
}
