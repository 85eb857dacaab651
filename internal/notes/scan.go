package notes

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"tandem/internal/fserror"
)

const (
	// Some file systems keep times to two seconds, so a file read sooner than this after a change
	// could change again and keep its stamp. Such a file is read once more by the next update.
	settleTime = 3 * time.Second

	maxDepth = 64
)

// A listed file is one to index.
type listed struct {
	place
	stamp string // changes when the file does; empty while it cannot be relied on to
}

// A scan lists the folders' files, and opens none of them.
type scan struct {
	vault *Vault
	apart []fs.FileInfo // the data folder, and the configured ones, which are listed on their own
	only  string        // if set, the one path that is looked for

	files  []listed
	report Report
}

func (v *Vault) newScan() *scan {
	s := &scan{vault: v, report: Report{Ignored: []string{}, Problems: []Problem{}}}
	for _, folder := range append([]Folder{{Path: v.config.Dir}}, v.folders()...) {
		if info, err := os.Stat(folder.Path); err == nil {
			s.apart = append(s.apart, info)
		}
	}
	return s
}

// A walk is the scan of one folder.
type walk struct {
	*scan
	top      string
	root     *os.Root
	excluded exclusions
	used     []bool // by pattern
}

func (s *scan) folder(ctx context.Context, f Folder) {
	missing := func(format string, args ...any) {
		s.report.Problems = append(s.report.Problems, Problem{Path: f.Path, Message: "the notes folder " + f.Path + " " + fmt.Sprintf(format, args...), Folder: true})
	}
	root, err := os.OpenRoot(f.Path + string(os.PathSeparator) + ".") // which fails on a pipe, where the path alone would block
	if err != nil {
		missing("cannot be opened (%v), so it was not searched; mount it, or correct notes in the config", fserror.Cause(err))
		return
	}
	defer root.Close()
	w := walk{scan: s, top: f.Path, root: root, excluded: f.exclusions(), used: make([]bool, len(f.Exclude))}
	files, problems := len(s.files), len(s.report.Problems)
	w.directory(ctx, ".", 0)
	if len(s.files) == files && len(s.report.Problems) == problems {
		missing("holds no notes; if it is on a drive that is not mounted, mount it")
		return
	}
	for i, used := range w.used {
		if !used {
			s.report.Notices = append(s.report.Notices, fmt.Sprintf("the exclusion %q matches nothing in %s; paths start at that folder", f.Exclude[i], f.Path))
		}
	}
}

func (w walk) problem(inside string, folder bool, what string) {
	name := w.vault.name(place{w.top, inside})
	if inside == "." {
		name = w.top
	}
	w.report.Problems = append(w.report.Problems, Problem{Path: name, Message: fmt.Sprintf("%q %s", name, what), Folder: folder})
}

func (w walk) directory(ctx context.Context, dir string, depth int) {
	if depth > maxDepth {
		w.problem(dir, true, fmt.Sprintf("is more than %d folders deep; move it up, or exclude it", maxDepth))
		return
	}
	entries, err := w.entries(dir)
	if err != nil {
		w.problem(dir, true, "is a folder that "+errUnreadable(err).Error())
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		if ctx.Err() != nil || w.only != "" && !strings.HasPrefix(w.only+"/", name+"/") || w.isExcluded(name) || isHidden(entry.Name()) {
			continue
		}
		info, err := entry.Info()
		switch kind := kindOf(name); {
		case os.IsNotExist(err): // it was removed just now
		case err != nil:
			w.problem(name, entry.IsDir(), errUnreadable(err).Error())
		case info.IsDir():
			if !slices.ContainsFunc(w.apart, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
				w.directory(ctx, name, depth+1)
			}
		case kind == attachment:
			w.report.Attachments++
		case info.Mode()&fs.ModeSymlink != 0:
			// What a link inside the folder leads to is listed under its own name, unless it is excluded.
			if _, err := w.root.Stat(name); err != nil {
				w.problem(name, false, "is a link that leads outside the folder or nowhere, so it was not followed; list its target under notes")
			}
		case kind == unknown:
			w.report.Ignored = append(w.report.Ignored, w.vault.name(place{w.top, name}))
		case !info.Mode().IsRegular():
			w.problem(name, false, "is not a plain file, so it was not read")
		default:
			w.files = append(w.files, listed{place{w.top, name}, stampOf(info)})
		}
	}
}

func (w walk) isExcluded(name string) bool {
	which := w.excluded.matching(name)
	for _, i := range which {
		w.used[i] = true
	}
	return len(which) > 0
}

func (w walk) entries(dir string) ([]fs.DirEntry, error) {
	file, err := w.root.Open(dir + "/.")
	if err != nil {
		return nil, err
	}
	defer file.Close()
	all, err := file.ReadDir(-1)
	slices.SortFunc(all, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return all, err
}

// stamp has the time of the last change of any kind too, since sync tools set the modified time back.
func stampOf(info fs.FileInfo) string {
	changed := changeTime(info)
	if time.Since(changed).Abs() < settleTime {
		return ""
	}
	stamp := make([]byte, 0, 40)
	for _, n := range []int64{info.Size(), info.ModTime().UnixNano(), changed.UnixNano()} {
		stamp = append(strconv.AppendInt(stamp, n, 36), ' ')
	}
	return string(stamp)
}

// digest stands for the whole listing, so that an unchanged one need not be compared file by file.
// It is empty if some file must be read again regardless.
func (s *scan) digest() string {
	hash := sha256.New()
	var line []byte
	for _, f := range s.files {
		if f.stamp == "" {
			return ""
		}
		line = line[:0]
		for _, field := range []string{f.folder, f.path, f.stamp} {
			line = append(append(line, field...), 0)
		}
		hash.Write(line)
	}
	return hex.EncodeToString(hash.Sum(nil))
}
