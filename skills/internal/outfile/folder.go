// Package outfile is what the skills that make one file share: a confined folder, a write that is
// whole or absent, and the hooks that read it back and undo it.
package outfile

import (
	"cmp"
	"crypto/rand"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"tandem/skills"
)

// maxSize bounds a file that is read, or kept in the journal so that replacing it can be undone.
const maxSize = 8 << 20

// DraftPrefix begins the name of a file that is still being written.
const DraftPrefix = ".tandem-"

// A Folder is where the files go.
type Folder struct {
	Root *os.Root

	// Allow, if set, may refuse a name. The name is clean, local and written with slashes.
	Allow func(name string, write bool) error
}

// Locate returns the clean name of a file of this extension, which is added if there is none.
func (f Folder) Locate(name, extension string, write bool) (string, error) {
	name = path.Clean(filepath.ToSlash(strings.TrimSpace(name)))
	if path.Ext(name) == "" {
		name += extension
	}
	switch {
	case !filepath.IsLocal(name):
		return "", skills.Errorf(skills.CodeInvalidForm, "%q is outside the folder; give a plain name such as report%s", name, extension)
	case !strings.EqualFold(path.Ext(name), extension):
		return "", skills.Errorf(skills.CodeInvalidForm, "%q is not a %s file; give a name that ends in %[2]s", name, extension)
	case f.Allow != nil:
		return name, f.Allow(name, write)
	}
	return name, nil
}

// Load returns a located file. The error for one that is absent wraps fs.ErrNotExist.
func (f Folder) Load(name string) ([]byte, error) {
	info, err := f.Root.Lstat(name)
	switch {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, skills.Errorf(skills.CodeInvalidForm, "%s is a folder, link or device; name a plain file", name)
	}
	file, err := f.Root.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSize+1))
	if len(data) > maxSize {
		return nil, skills.Errorf(skills.CodeTooLarge, "%s is over %d MiB, too large to read or replace; name another file", name, maxSize>>20)
	}
	return data, err
}

// Store puts data under a located name, all at once. A file that it replaces keeps its permissions.
func (f Folder) Store(name string, data []byte) error {
	if err := f.Root.MkdirAll(path.Dir(name), 0o755); err != nil {
		return err
	}
	if info, err := f.Root.Lstat(name); err == nil {
		mode := info.Mode()
		return Put(f.Root, name, data, &mode)
	}
	return Put(f.Root, name, data, nil)
}

// Put writes a file under a draft name and then renames it, so that it is whole or absent.
// It gets exactly the permissions of like, or with none, those of any new file.
func Put(root *os.Root, name string, data []byte, like *fs.FileMode) error {
	draft, mode := path.Join(path.Dir(name), DraftPrefix+rand.Text()), fs.FileMode(0o666)
	if like != nil {
		mode = like.Perm()
	}
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if like != nil {
		_ = file.Chmod(mode) // past the umask; some file systems have no permissions
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Sync(), file.Close()); err == nil {
		err = root.Rename(draft, name)
	}
	if err != nil {
		_ = root.Remove(draft) // the first error is the one to report
	}
	return err
}
