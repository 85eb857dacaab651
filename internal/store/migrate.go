package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"strings"

	"github.com/riverqueue/river/rivermigrate"
)

// The format's number is the count of these files. A released one is never edited.
//
//go:embed migrations/*.sql
var migrations embed.FS

// riverFormat is the version of River's tables that the newest format includes. They are only
// migrated along with ours, so raising it takes a new file, even an empty one.
const riverFormat = 8

// migrateLock is the PostgreSQL advisory lock that lets one node migrate at a time.
const migrateLock = writeLock + 1

func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Glob(migrations, "migrations/*.sql")
	if err != nil {
		return err
	}
	if s.shared {
		lock, err := s.reader.BeginTx(ctx, nil)
		if err != nil {
			return unavailable(err)
		}
		defer lock.Rollback()
		if _, err := lock.ExecContext(ctx, `SELECT pg_advisory_xact_lock($1)`, migrateLock); err != nil {
			return unavailable(err)
		}
	}
	format, err := s.format(ctx)
	switch {
	case err != nil:
		return err
	case format > len(files):
		return fmt.Errorf("it is in format %d, written by a newer tandem, and this one reads up to format %d: upgrade tandem, or restore a backup", format, len(files))
	case format == len(files):
		return nil
	}
	if err := s.migrateRiver(ctx); err != nil {
		return fmt.Errorf("create the queue's tables: %w", err)
	}
	for ; format < len(files); format++ {
		if err := s.apply(ctx, files[format], format+1); err != nil {
			return fmt.Errorf("migrate to format %d: %w", format+1, err)
		}
	}
	return nil
}

// format returns the number of the stored format, which is 0 in an empty database.
func (s *Store) format(ctx context.Context) (format int, err error) {
	if _, err := s.writer.ExecContext(ctx, `CREATE TABLE IF NOT EXISTS tandem_format (version INTEGER NOT NULL)`); err != nil {
		return 0, err
	}
	err = s.writer.QueryRowContext(ctx, `SELECT version FROM tandem_format`).Scan(&format)
	if errors.Is(err, sql.ErrNoRows) {
		return 0, nil
	}
	return format, err
}

func (s *Store) migrateRiver(ctx context.Context) error {
	migrator, err := rivermigrate.New(s.driver, &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err != nil {
		return err
	}
	applied, err := migrator.ExistingVersions(ctx)
	if err != nil || len(applied) >= riverFormat {
		return err
	}
	_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, &rivermigrate.MigrateOpts{TargetVersion: riverFormat})
	return err
}

func (s *Store) apply(ctx context.Context, file string, format int) error {
	script, err := migrations.ReadFile(file)
	if err != nil {
		return err
	}
	// Without AUTOINCREMENT a new task could take the number, and so the readers, of one just deleted.
	types := strings.NewReplacer("SERIAL_KEY", "INTEGER PRIMARY KEY AUTOINCREMENT", "BIGINT_KEY", "INTEGER PRIMARY KEY", "BYTEA", "BLOB")
	if s.shared {
		types = strings.NewReplacer("SERIAL_KEY", "BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY", "BIGINT_KEY", "BIGINT PRIMARY KEY")
	}
	tx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	stamp := fmt.Sprintf("\nDELETE FROM tandem_format; INSERT INTO tandem_format VALUES (%d)", format)
	if _, err := tx.ExecContext(ctx, types.Replace(string(script))+stamp); err != nil {
		return err
	}
	if format == searchFormat {
		q := &queries{ctx: ctx, db: tx}
		if q.fillSearch(); q.err != nil {
			return q.err
		}
	}
	return tx.Commit()
}
