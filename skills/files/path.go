package files

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"unicode"

	"tandem/internal/fserror"
	"tandem/skills"
)

const (
	maxFile    = 32 << 20 // to read, replace or append to
	maxEntries = 5000     // in one search, move or delete
	maxPath    = 1024
)

func (f *folder) absolute(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

func endsAsFolder(given string) bool { return strings.HasSuffix(filepath.ToSlash(given), "/") }

// follow resolves the links of an absolute path whose end need not exist.
func follow(absolute string) (string, error) {
	target, err := filepath.EvalSymlinks(absolute)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(absolute) == absolute {
		return target, err
	}
	if _, err := os.Lstat(absolute); err == nil {
		return "", errors.New("it is a link that leads nowhere")
	}
	parent, err := follow(filepath.Dir(absolute))
	return filepath.Join(parent, filepath.Base(absolute)), err
}

// within returns an absolute path as one of dir, with slashes.
func within(dir, absolute string) (string, bool) {
	name, err := filepath.Rel(dir, absolute)
	return filepath.ToSlash(name), err == nil && filepath.IsLocal(name)
}

// clean returns a form's path as one of the folder, with no link followed.
func (f *folder) clean(given string) (string, error) {
	name := filepath.Clean(filepath.FromSlash(given))
	if filepath.IsAbs(name) {
		for _, dir := range []string{f.dir, f.given} {
			if inside, ok := within(dir, name); ok {
				name = filepath.FromSlash(inside)
				break
			}
		}
	}
	slashed := filepath.ToSlash(name)
	switch {
	case len(given) > maxPath:
		return "", skills.Errorf(skills.CodeTooLarge, "a path may have at most %d bytes", maxPath)
	case strings.ContainsFunc(given, func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }):
		return "", refuse("the path %q has a control character; give only the file's name", given)
	case !filepath.IsLocal(name) || strings.HasPrefix(slashed+"/", "~/"):
		return "", refuse("%q is outside the folder; give a path from the top of the folder, such as notes/todo.txt", given)
	case runtime.GOOS == "windows" && name != "." && (strings.Contains(slashed+"/", "./") || strings.Contains(slashed+"/", " /")):
		return "", refuse("a name in %q ends with a dot or a space, which Windows drops; leave that out", given)
	}
	return slashed, nil
}

// resolve returns the path that a form's path really means. The rules hold for both, and all
// later access goes by the second, through the root.
func (f *folder) resolve(given string) (string, error) {
	name, err := f.clean(given)
	if err != nil {
		return "", err
	}
	if f.isHidden(name) {
		return "", errHidden(given)
	}
	target, err := follow(f.absolute(name))
	if err != nil {
		return "", refuse("%q cannot be reached (%v); use another path", given, fserror.Cause(err))
	}
	name, inside := within(f.dir, target)
	switch {
	case !inside:
		return "", refuse("%q is a link that leads out of the folder; use a file inside it", given)
	case f.isHidden(name):
		return "", errHidden(given)
	}
	return name, nil
}

// resolveToChange is resolve for a path that will be written, moved or deleted.
func (f *folder) resolveToChange(given string) (string, error) {
	name, err := f.resolve(given)
	switch {
	case err != nil:
		return "", err
	case name == ".":
		return "", refuse("%q is the whole folder; name a file or folder inside it", given)
	case f.isProtected(name):
		return "", refuse("%q belongs to the system, a model or tandem, and cannot be changed; use another path", given)
	}
	return name, nil
}

// stat describes a resolved path that must exist.
func (f *folder) stat(name string) (fs.FileInfo, error) {
	info, err := f.root.Lstat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, f.errMissing(name)
	case err != nil:
		return nil, errUnreadable(name, err)
	}
	return info, nil
}

func errUnreadable(name string, err error) error {
	return refuse("%q cannot be read: %v", name, fserror.Cause(err))
}

// errMissing offers the names that the form may have meant, and picks none of them.
func (f *folder) errMissing(name string) error {
	stem := func(name string) string {
		return fold(strings.TrimSuffix(path.Base(strings.ReplaceAll(name, `\`, "/")), path.Ext(name)))
	}
	var alike []string
	wanted := stem(name)
	for found := range f.walk(".", new(passedOver)) {
		if stem(found) == wanted && len(alike) < 5 {
			alike = append(alike, found)
		}
	}
	if len(alike) > 0 {
		return refuse("there is no %q; use one of these paths: %s", name, strings.Join(alike, ", "))
	}
	return refuse("there is no %q; find the path with list_files or search_files", name)
}

// load returns the bytes of a resolved path, which must be a regular file.
func (f *folder) load(name string) ([]byte, fs.FileInfo, error) {
	info, err := f.stat(name)
	switch {
	case err != nil:
		return nil, nil, err
	case info.IsDir():
		return nil, nil, refuse("%q is a folder; name a file, which list_files can find", name)
	case !info.Mode().IsRegular():
		return nil, nil, refuse("%q is a device, pipe or socket; name an ordinary file", name)
	case info.Size() > maxFile:
		return nil, nil, skills.Errorf(skills.CodeTooLarge, "%q is over the limit of %d MiB; split it", name, maxFile>>20)
	}
	file, err := f.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // it may have become a pipe since
	if err != nil {
		return nil, nil, errUnreadable(name, err)
	}
	defer file.Close()
	if opened, err := file.Stat(); err != nil || !os.SameFile(info, opened) {
		return nil, nil, errChanged(name)
	}
	data := make([]byte, info.Size())
	if _, err := io.ReadFull(file, data); err != nil {
		return nil, nil, errUnreadable(name, err)
	}
	if holdsKey(data) {
		return nil, nil, errHidden(name)
	}
	return data, info, nil
}

func errChanged(name string) error {
	return refuse("%q was changed by someone else meanwhile, so it was left as it is; try again", name)
}
