// Package files is the world of one real folder: skills that list, search, read and change its files.
//
// Nothing outside the folder is reached, and neither are keys and secrets inside it. Every change
// is made in one step and can be undone, and one that overwrites, moves or deletes says so first.
// The shell, if switched on, is bound by none of this. The skills may be called concurrently.
package files

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

	"tandem/internal/fserror"
	"tandem/skills"
	"tandem/skills/internal/deck"
	"tandem/skills/internal/outfile"
	"tandem/skills/internal/sheet"
)

// Config describes a folder to work in. Root and Backups are required.
type Config struct {
	Root      string
	Shell     bool     // offer run_command
	Protected []string // files and folders that may not be changed, besides the system's and this program
	Hidden    []string // files and folders that may not even be read
	Backups   string   // where replaced and deleted content is kept for an undo; the caller clears it
}

// A folder is an open root with its rules.
type folder struct {
	root      *os.Root
	dir       string // absolute, with links resolved
	given     string // absolute, as the user named it
	protected fences
	hidden    fences
	backups   backups

	planned sync.Map // a call, and the *change that was last described for it
}

// Open returns the world of a folder. The caller must call its Close.
func Open(c Config) (skills.World, error) {
	if c.Root == "" || c.Backups == "" {
		return skills.World{}, errors.New("the files world needs a Root and a folder for Backups")
	}
	given, err := filepath.Abs(c.Root)
	if err != nil {
		return skills.World{}, err
	}
	f := &folder{
		given: given, backups: backups(c.Backups),
		protected: newFences(systemFolders(), c.Protected),
		hidden:    newFences(systemSecrets, c.Hidden, []string{c.Backups}),
	}
	if f.dir, err = filepath.EvalSymlinks(given); err == nil {
		f.root, err = openFolder(f.dir)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return skills.World{}, fmt.Errorf("the folder %s does not exist; create it, or name another", c.Root)
	case err != nil:
		return skills.World{}, fmt.Errorf("the folder %s cannot be opened: %w", c.Root, fserror.Cause(err))
	case f.isHidden("."):
		f.root.Close()
		return skills.World{}, fmt.Errorf("the folder %s holds keys, secrets or tandem's own data; name another", c.Root)
	}
	return skills.World{Skills: f.skills(c.Shell), Close: func() { f.root.Close() }}, nil
}

// openFolder looks first, since opening a pipe would block.
func openFolder(dir string) (*os.Root, error) {
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return nil, errors.New("it is a file; name the folder that it is in")
	}
	return os.OpenRoot(dir)
}

// Names lists the skills that the world can have.
func Names() (names []string) {
	for _, skill := range new(folder).skills(true) {
		names = append(names, skill.Name)
	}
	return names
}

func (f *folder) skills(shell bool) []skills.Skill {
	office := outfile.Folder{Root: f.root, Allow: f.allow}
	all := []skills.Skill{
		f.listSkill(), f.searchSkill(), f.readSkill(), f.writeSkill(), f.appendSkill(), f.moveSkill(), f.deleteSkill(),
		sheet.Read(office), sheet.Create(office), deck.Create(office),
	}
	if shell {
		all = append(all, f.shellSkill())
	}
	return all
}

// allow holds the spreadsheet and deck skills to the folder's rules.
func (f *folder) allow(given string, write bool) error {
	if !write {
		_, err := f.resolve(given)
		return err
	}
	name, err := f.resolveToChange(given)
	if err != nil {
		return err
	}
	return f.mustBeWritable(name)
}

// withForm decodes a call's form before it is used.
func withForm[F, R any](use func(context.Context, F) (R, error)) func(context.Context, json.RawMessage) (R, error) {
	return func(ctx context.Context, args json.RawMessage) (result R, err error) {
		var form F
		if err := json.Unmarshal(args, &form); err != nil {
			return result, refuse("the form cannot be read: %v", err)
		}
		return use(ctx, form)
	}
}

func example(task, args string) skills.Example {
	return skills.Example{Task: task, Args: json.RawMessage(args)}
}

// refuse is an error that another form could avoid.
func refuse(format string, args ...any) error {
	return skills.Errorf(skills.CodeInvalidForm, format, args...)
}

// covered is the evidence of a read: code looked at all that was asked for, or else at all but the gaps.
func covered(detail string, gaps []string) skills.Evidence {
	if len(gaps) > 0 {
		return skills.Evidence{Gaps: gaps}
	}
	return skills.Evidence{Checks: []skills.Check{{Name: "read_whole", Passed: true, Detail: detail}}}
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
