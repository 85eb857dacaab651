package notes

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"strings"

	"tandem/internal/document"
	"tandem/internal/fserror"
)

// ErrNoNote is the error for a name that is not that of a note which is searched.
var ErrNoNote = errors.New("there is no such note")

// A Note is a file as it is now.
type Note struct {
	Text    string
	Version int64 // differs from a hit's if the file has changed since it was indexed

	Unread []string // says which parts of the file gave no text, such as scanned pages

	document *document.Document
	markdown bool
}

// Open reads a note by the name that a hit gives it. It opens nothing that a search would leave out,
// and does not say whether such a file exists.
func (v *Vault) Open(ctx context.Context, name string) (*Note, error) {
	for _, folder := range v.folders() {
		top := strings.TrimSuffix(v.name(place{folder.Path, "x"}), "x")
		if inside, ok := strings.CutPrefix(name, top); ok && v.admits(folder, inside) {
			return open(ctx, folder, inside, name)
		}
	}
	return nil, fmt.Errorf("%w as %q", ErrNoNote, name)
}

func open(ctx context.Context, folder Folder, inside, name string) (*Note, error) {
	root, err := os.OpenRoot(folder.Path)
	if err != nil {
		return nil, fmt.Errorf("%w as %q, since its folder cannot be opened: %w", ErrNoNote, name, fserror.Cause(err))
	}
	defer root.Close()
	data, err := readFile(root, inside)
	if err != nil {
		return nil, fmt.Errorf("%w as %q", ErrNoNote, name)
	}
	d, err := decode(ctx, name, data)
	if err != nil {
		return nil, err
	}
	return &Note{Text: d.Text, Version: hashOf(data), Unread: d.Unread, document: d, markdown: kindOf(name) == markdown}, nil
}

// admits reports whether a scan of the folder lists the path. Asking the scan, and not the patterns,
// leaves no other spelling by which an excluded file could be named.
func (v *Vault) admits(folder Folder, inside string) bool {
	if kindOf(inside) < markdown || path.Clean(inside) != inside {
		return false
	}
	s := v.newScan()
	s.only = inside
	s.folder(context.Background(), folder)
	return len(s.files) > 0
}

// Place says where a byte of Text stands: under which headings, and on which line or page.
func (n *Note) Place(offset int) string {
	heading := ""
	for _, s := range outline(n.Text, n.markdown) {
		if s.start <= offset {
			heading = s.heading
		}
	}
	return where(heading, n.document.Place(offset))
}
