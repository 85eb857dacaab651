package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Backup copies the SQLite database in dir to a new file. A server may be running meanwhile.
// The file appears only once it is whole.
func Backup(ctx context.Context, dir, to string) error {
	from, err := filepath.Abs(filepath.Join(dir, File))
	if err != nil {
		return err
	}
	if _, err := os.Stat(from); err != nil {
		return fmt.Errorf("there is no database to back up: %w", err)
	}
	if _, err := os.Lstat(to); err == nil {
		return fmt.Errorf("%s already exists; name a new file for the backup", to)
	}
	partial, err := os.CreateTemp(filepath.Dir(to), filepath.Base(to)+".partial-*")
	if err != nil {
		return fmt.Errorf("create the backup: %w", err)
	}
	defer func() { _ = os.Remove(partial.Name()) }() // gone already, if all went well
	err = errors.Join(snapshot(ctx, from, partial.Name()), partial.Sync(), partial.Close())
	if err == nil {
		err = os.Rename(partial.Name(), to)
	}
	if err != nil {
		return fmt.Errorf("back up %s to %s: %w", from, to, err)
	}
	return nil
}

func snapshot(ctx context.Context, from, to string) error {
	to, err := filepath.Abs(to) // SQLite would take a relative name that starts with "file:" for a URI
	if err != nil {
		return err
	}
	db, err := openSQLite(from, 1, "mode=rw")
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, `VACUUM INTO $1`, to)
	return errors.Join(err, db.Close())
}
