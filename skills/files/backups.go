package files

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// backups is a folder of old contents, each named by its hash.
type backups string

func (f *folder) backUp(ctx context.Context, c *change) error {
	if err := os.MkdirAll(string(f.backups), 0o700); err != nil {
		return fmt.Errorf("no backup can be kept: %w", err)
	}
	store, err := os.OpenRoot(string(f.backups))
	if err != nil {
		return fmt.Errorf("no backup can be kept: %w", err)
	}
	defer store.Close()
	for _, i := range c.Before {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if i.Mode.IsDir() {
			continue
		}
		name := path.Join(c.Path, i.Path)
		data, _, err := f.load(name)
		if err != nil || sum(data) != i.Sum {
			return errChanged(name)
		}
		if err := put(store, i.Sum, data, new(fs.FileMode(0o600))); err != nil {
			return fmt.Errorf("no backup can be kept in %s: %w", f.backups, err)
		}
	}
	return nil
}

func (b backups) fetch(name string, i item) ([]byte, error) {
	data, err := os.ReadFile(filepath.Join(string(b), i.Sum))
	if err != nil || sum(data) != i.Sum {
		return nil, fmt.Errorf("the backup of %q is gone or damaged; see keep_backups in the config", name)
	}
	return data, nil
}
