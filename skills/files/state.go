package files

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"time"

	"github.com/dustin/go-humanize"

	"tandem/skills"
)

// maxHashed is how much of a folder is known by its content, and so how much one delete can back up.
const maxHashed = 256 << 20

// An item is one file or folder as it stood. It is a stored format.
type item struct {
	Path     string      `json:"path"` // from the top of its state, which is "."
	Mode     fs.FileMode `json:"mode"`
	Size     int64       `json:"size,omitempty"`
	Modified time.Time   `json:"modified,omitzero"`
	Sum      string      `json:"sum,omitempty"` // of a regular file that is small enough
}

// identity is what must stay the same for an item to count as unchanged.
func (i item) identity() string {
	if i.Sum != "" || i.Mode.IsDir() {
		return fmt.Sprintf("%q %s", i.Path, i.Sum)
	}
	return fmt.Sprintf("%q %d %d", i.Path, i.Size, i.Modified.UnixNano())
}

// A state is all that stands at a path, parents first. It is empty if nothing does.
type state []item

func sum(data []byte) string {
	hash := sha256.Sum256(data)
	return hex.EncodeToString(hash[:])
}

func fileState(data []byte) state { return state{{Path: ".", Size: int64(len(data)), Sum: sum(data)}} }

func (s state) digest() string {
	var all []byte
	for _, i := range s {
		all = fmt.Appendln(all, i.identity())
	}
	return sum(all)
}

// describe names a state for the person who approves its loss. The text changes if the content does.
func (s state) describe(name string) string {
	var size int64
	files := 0
	for _, i := range s {
		if !i.Mode.IsDir() {
			size, files = size+i.Size, files+1
		}
	}
	facts := fmt.Sprintf("%s, content %s", humanize.Bytes(uint64(size)), s.digest()[:16])
	if s[0].Mode.IsDir() {
		return fmt.Sprintf("the folder %s (%s, %s)", name, count(files, "file"), facts)
	}
	return fmt.Sprintf("%s (%s)", name, facts)
}

// survey returns the state at a resolved path. It refuses a folder that holds anything off limits,
// so that nothing is changed through its parent.
func (f *folder) survey(ctx context.Context, top string) (s state, err error) {
	if _, err := f.root.Lstat(top); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var hashed int64
	for queue := []string{"."}; len(queue) > 0; queue = queue[1:] {
		name := path.Join(top, queue[0])
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case len(s)+len(queue)-1 > maxEntries: // the top does not count
			return nil, skills.Errorf(skills.CodeTooLarge, "%q holds more than %d files; take its subfolders one at a time", top, maxEntries)
		case f.isHidden(name) || f.isProtected(name):
			return nil, errHolds(top)
		}
		info, err := f.stat(name)
		if err != nil {
			return nil, err
		}
		next := item{Path: queue[0], Mode: info.Mode(), Size: info.Size(), Modified: info.ModTime()}
		switch {
		case info.IsDir():
			inside, err := f.entries(name)
			if err != nil {
				return nil, err
			}
			for _, entry := range inside {
				queue = append(queue, path.Join(next.Path, entry.Name()))
			}
		case info.Mode().IsRegular() && next.Size <= maxFile && hashed+next.Size <= maxHashed:
			data, _, err := f.load(name)
			if err != nil {
				return nil, err
			}
			next.Sum, hashed = sum(data), hashed+next.Size
		}
		s = append(s, next)
	}
	return s, nil
}

func errHolds(name string) error {
	return refuse("%q would take secrets or protected files with it; name its other files one at a time", name)
}
