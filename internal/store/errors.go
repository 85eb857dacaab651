package store

import (
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// Errors that a caller acts on. The error returned wraps one, and says more.
var (
	ErrUnavailable = errors.New("the task store is unavailable") // trying again later may work
	ErrNotFound    = errors.New("not found")
	ErrConflict    = errors.New("conflict")
	ErrFenced      = errors.New("the task was cancelled, or another run has taken it over")
	ErrNoMemory    = fmt.Errorf("%w: tandem is out of memory", ErrUnavailable)
)

// A refusal is one of the errors above with a whole message of its own.
type refusal struct {
	kind    error
	message string
}

func (r refusal) Error() string { return r.message }
func (r refusal) Unwrap() error { return r.kind }

func refuse(kind error, format string, args ...any) error {
	return refusal{kind, fmt.Sprintf(format, args...)}
}

func noSuchTask(id string) error {
	return refuse(ErrNotFound, "no task has the task_id %.64q; it may have passed the retention period", id)
}

// unavailable wraps a driver's error, and adds the remedy where the cause is known.
func unavailable(err error) error {
	const postgresDiskFull = "53100"
	var lite *sqlite.Error
	var pg *pgconn.PgError
	if errors.As(err, &lite) && (lite.Code()&0xff == sqlite3.SQLITE_FULL || lite.Code()&0xff == sqlite3.SQLITE_IOERR) ||
		errors.As(err, &pg) && pg.Code == postgresDiskFull {
		return fmt.Errorf("%w: its disk is full or failing; free some space and try again (%w)", ErrUnavailable, err)
	}
	// The driver's own allocations fail with a plain error.
	if lite != nil && lite.Code()&0xff == sqlite3.SQLITE_NOMEM || strings.Contains(err.Error(), "sqlite: cannot allocate") {
		return fmt.Errorf("%w (%w)", ErrNoMemory, err)
	}
	return fmt.Errorf("%w: %w", ErrUnavailable, err)
}
