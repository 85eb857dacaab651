package files

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"time"

	"tandem/skills"
)

// undo goes by what it finds, so it suits a change that was interrupted or is undone already.
func (f *folder) undo(ctx context.Context, made skills.Made) error {
	var c change
	if json.Unmarshal(made.Saved, &c) != nil || c.Path == "" {
		return errors.New("the journal does not say what was there before")
	}
	changing.Lock()
	defer changing.Unlock()
	if !f.leadsToItself(c.Path) {
		return errLater(c.Path)
	}
	now, err := f.survey(ctx, c.Path)
	switch {
	case err != nil:
	case c.To != "":
		err = f.moveBack(ctx, c, now)
	case now.digest() == c.Before.digest():
	case c.After == "":
		err = f.undelete(c, now)
	case now.digest() != c.After:
		err = errLater(c.Path)
	case len(c.Before) == 0:
		err = f.root.Remove(c.Path)
	default:
		err = f.unwrite(c)
	}
	if err == nil {
		f.removeEmpty(c.Folders)
	}
	return err
}

func errLater(name string) error {
	return fmt.Errorf("%q has changed since, and an undo would lose that; undo the later change first", name)
}

func (f *folder) moveBack(ctx context.Context, c change, now state) error {
	if !f.leadsToItself(c.To) {
		return errLater(c.To)
	}
	moved, err := f.survey(ctx, c.To)
	switch {
	case err != nil:
		return err
	case len(moved) == 0 && now.digest() == c.After:
		return nil
	case len(now) > 0:
		return errLater(c.Path)
	case moved.digest() != c.After:
		return errLater(c.To)
	}
	if err := f.root.MkdirAll(path.Dir(c.Path), 0o777); err != nil {
		return err
	}
	return f.root.Rename(c.To, c.Path)
}

// unwrite needs no backup if the change only added to the file.
func (f *folder) unwrite(c change) error {
	old := c.Before[0]
	data, _, err := f.load(c.Path)
	if err == nil && int64(len(data)) >= old.Size && sum(data[:old.Size]) == old.Sum {
		data = data[:old.Size]
	} else if data, err = f.backups.fetch(c.Path, old); err != nil {
		return err
	}
	return f.restore(c.Path, data, old)
}

// undelete puts back what is missing, unless something else has taken the place of any of it.
func (f *folder) undelete(c change, now state) error {
	present := map[string]string{}
	for _, i := range now {
		present[i.Path] = i.identity()
	}
	for _, i := range c.Before {
		if identity, ok := present[i.Path]; ok && identity != i.identity() {
			return errLater(path.Join(c.Path, i.Path))
		}
	}
	err := f.root.MkdirAll(path.Dir(c.Path), 0o777)
	for _, i := range c.Before {
		name := path.Join(c.Path, i.Path)
		switch {
		case err != nil:
			return err
		case present[i.Path] != "":
		case i.Mode.IsDir():
			err = f.root.Mkdir(name, i.Mode.Perm()|0o700)
		default:
			var data []byte
			if data, err = f.backups.fetch(name, i); err == nil {
				err = f.restore(name, data, i)
			}
		}
	}
	return err
}

func (f *folder) restore(name string, data []byte, old item) error {
	if err := put(f.root, name, data, &old.Mode); err != nil {
		return err
	}
	_ = f.root.Chtimes(name, time.Time{}, old.Modified) // the content is back, which is what counts
	return nil
}
