package files

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"sync"

	"tandem/internal/fserror"
	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/internal/outfile"
)

// changing keeps two tasks of this process from looking at a path and changing it at the same time.
var changing sync.Mutex

// A change is a call, worked out against the state that it found. Its JSON is what an undo gets,
// and a stored format.
type change struct {
	Path    string   `json:"path"`
	To      string   `json:"to,omitempty"`      // for a move
	Before  state    `json:"before,omitempty"`  // at Path
	After   string   `json:"after,omitempty"`   // the digest of what is written, or moved
	Folders []string `json:"folders,omitempty"` // those that it creates, deepest first

	destroys string
	keep     bool // the content of Before is lost, and needs a backup
	apply    func() error
	outcome  skills.Outcome
}

// changes makes a skill of a function that plans changes. What Destroys described is what Save backs
// up and Execute does, or else nothing is done.
func (f *folder) changes(skill skills.Skill, plan func(context.Context, json.RawMessage) (*change, error)) skills.Skill {
	call := func(args json.RawMessage) string { return skill.Name + string(args) }
	planAnew := func(ctx context.Context, args json.RawMessage) (*change, error) {
		c, err := plan(ctx, args)
		if err == nil {
			f.planned.Store(call(args), c)
		}
		return c, err
	}
	planned := func(ctx context.Context, args json.RawMessage) (*change, error) {
		if c, ok := f.planned.Load(call(args)); ok {
			return c.(*change), nil
		}
		return planAnew(ctx, args)
	}
	skill.Effect = skills.RevertibleWrite
	skill.Change.Undo = f.undo
	skill.Change.Destroys = func(ctx context.Context, args json.RawMessage) (string, error) {
		c, err := planAnew(ctx, args)
		if err != nil {
			return "", err
		}
		return c.destroys, nil
	}
	skill.Change.Save = func(ctx context.Context, args json.RawMessage) (json.RawMessage, error) {
		c, err := planned(ctx, args)
		if err == nil && c.keep {
			err = f.backUp(ctx, c)
		}
		return jsonobj.Encode(c), err
	}
	skill.Execute = func(ctx context.Context, args json.RawMessage) (skills.Outcome, error) {
		defer f.planned.Delete(call(args))
		c, err := planned(ctx, args)
		if err != nil {
			return skills.Outcome{}, err
		}
		return c.outcome, f.carryOut(ctx, c)
	}
	return skill
}

func (f *folder) carryOut(ctx context.Context, c *change) error {
	changing.Lock()
	defer changing.Unlock()
	now, err := f.survey(ctx, c.Path)
	switch {
	case err != nil:
		return err
	case now.digest() != c.Before.digest() || !f.leadsToItself(c.Path):
		return errChanged(c.Path)
	case c.To != "" && (f.exists(c.To) || !f.leadsToItself(c.To)):
		return errChanged(c.To)
	}
	if len(c.Folders) > 0 {
		err = f.root.MkdirAll(c.Folders[0], 0o777)
	}
	if err == nil {
		err = c.apply()
	}
	if err != nil {
		f.removeEmpty(c.Folders)
	}
	return err
}

// leadsToItself reports whether a resolved path may still be changed, and has not become a link.
func (f *folder) leadsToItself(name string) bool {
	now, err := f.resolveToChange(name)
	return err == nil && now == name
}

func (f *folder) exists(name string) bool {
	_, err := f.root.Lstat(name)
	return !errors.Is(err, fs.ErrNotExist)
}

// missingParents returns the folders that a new path needs, deepest first.
func (f *folder) missingParents(name string) (missing []string) {
	for dir := path.Dir(name); dir != "." && !f.exists(dir); dir = path.Dir(dir) {
		missing = append(missing, dir)
	}
	return missing
}

// removeEmpty takes back the folders that a change made, unless something has been put in them.
func (f *folder) removeEmpty(folders []string) {
	for _, dir := range folders {
		if info, err := f.root.Lstat(dir); err == nil && info.IsDir() {
			_ = f.root.Remove(dir) // which fails on one that is not empty
		}
	}
}

// put gives a file its content in one step. With like, it takes that item's permissions.
func put(root *os.Root, name string, data []byte, like *fs.FileMode) error {
	if err := outfile.Put(root, name, data, like); err != nil {
		return fmt.Errorf("%q cannot be written: %w", name, fserror.Cause(err))
	}
	return nil
}
