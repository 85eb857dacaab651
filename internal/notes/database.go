package notes

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// File is the name of the index in the data folder.
const File = "notes.db"

// version must change with the schema, and with whatever gives a file other passages or other terms.
const version = 1

const (
	lockPoll    = 10 * time.Millisecond
	openTimeout = 30 * time.Second
)

// A chunk's key is the hash of the text that is embedded, so a vector outlives renames and edits
// elsewhere in its file. A block is the chunks whose ids share all but the last blockBits.
var schema = fmt.Sprintf(`
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
CREATE TABLE files (
	id INTEGER PRIMARY KEY, folder TEXT NOT NULL, path TEXT NOT NULL, stamp TEXT NOT NULL, hash INTEGER NOT NULL,
	names TEXT NOT NULL, passages INTEGER NOT NULL, problem TEXT NOT NULL, UNIQUE (folder, path));
CREATE INDEX files_with_problems ON files (folder, path) WHERE problem != '';
CREATE TABLE chunks (
	id INTEGER PRIMARY KEY, file INTEGER NOT NULL, key INTEGER NOT NULL, embedded INTEGER NOT NULL,
	heading TEXT NOT NULL, place TEXT NOT NULL, start INTEGER NOT NULL, text TEXT NOT NULL);
CREATE INDEX chunks_by_file ON chunks (file);
CREATE INDEX chunks_by_key ON chunks (key);
CREATE INDEX chunks_pending ON chunks (id) WHERE NOT embedded;
CREATE VIRTUAL TABLE words USING fts5 (title, text, content='', contentless_delete=1, tokenize='ascii');
CREATE VIRTUAL TABLE vocabulary USING fts5vocab (words, row);
CREATE TABLE vectors (key INTEGER PRIMARY KEY, vector BLOB NOT NULL);
CREATE TABLE dropped (key INTEGER PRIMARY KEY, at INTEGER NOT NULL);
CREATE INDEX dropped_by_time ON dropped (at);
CREATE TABLE blocks (id INTEGER PRIMARY KEY, sketch BLOB);
CREATE TRIGGER chunk_added AFTER INSERT ON chunks WHEN new.embedded BEGIN
	INSERT OR REPLACE INTO blocks VALUES (new.id >> %[1]d, NULL);
END;
CREATE TRIGGER chunk_embedded AFTER UPDATE OF embedded ON chunks WHEN new.embedded BEGIN
	INSERT OR REPLACE INTO blocks VALUES (new.id >> %[1]d, NULL);
END;
CREATE TRIGGER chunk_removed AFTER DELETE ON chunks WHEN old.embedded BEGIN
	INSERT OR REPLACE INTO blocks VALUES (old.id >> %[1]d, NULL);
	INSERT OR REPLACE INTO dropped VALUES (old.key, unixepoch());
END;
PRAGMA user_version = %[2]d;`, blockBits, version)

// The names of the facts.
const (
	factListing  = "listing" // the digest of the scan that the index matches
	factNotes    = "notes"
	factPassages = "passages"
	factEmbedder = "embedder"
	factWidth    = "width" // of the vectors
)

var (
	errDamaged      = errors.New("was damaged")
	errOtherVersion = errors.New("was made by another version of tandem")
)

// A database is one connection to the index, for one goroutine. It is opened for each piece of work,
// so no process keeps to a file that another has replaced.
type database struct {
	*sql.DB
	file os.FileInfo
}

// withIndex runs work on the index. If that proves unusable, it runs the work again on an empty one.
func (v *Vault) withIndex(ctx context.Context, work func(*database) error) error {
	var discard os.FileInfo
	for attempt := 0; ; attempt++ {
		file, err := v.tryIndex(ctx, discard, work)
		fault := faultIn(err)
		switch {
		case err == nil:
			return nil
		case ctx.Err() != nil:
			return ctx.Err()
		case fault == nil || attempt > 0:
			return fmt.Errorf("cannot use the index of the notes, %s: %w; check the disk's space and the file's owner, or delete the file", v.indexPath(), err)
		}
		discard = file
		v.remark("the index of the notes %v, so it is built again", fault)
	}
}

func (v *Vault) indexPath() string { return filepath.Join(v.config.Dir, File) }

// tryIndex runs work once, and returns the file that it ran on.
func (v *Vault) tryIndex(ctx context.Context, discard os.FileInfo, work func(*database) error) (os.FileInfo, error) {
	db, err := v.open(ctx, v.indexPath(), discard)
	if db.DB != nil {
		defer db.Close() // all that matters is committed by then
	}
	if err == nil {
		err = work(db)
	}
	return db.file, err
}

// faultIn returns what an error says is wrong with the index itself, if anything.
func faultIn(err error) error {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		code := failure.Code() & 0xff
		if code == codes.SQLITE_CORRUPT || code == codes.SQLITE_NOTADB || code == codes.SQLITE_ERROR { // the last: a table is missing or unreadable
			return errDamaged
		}
	}
	for _, fault := range []error{errDamaged, errOtherVersion} {
		if errors.Is(err, fault) {
			return fault
		}
	}
	return nil
}

// open first removes the file if it is still the one to discard.
func (v *Vault) open(ctx context.Context, path string, discard os.FileInfo) (db *database, err error) {
	db = &database{}
	ctx, cancel := context.WithTimeout(ctx, openTimeout)
	defer cancel()
	unlock, err := v.lock(ctx, "open", func() {})
	if err != nil {
		return db, err
	}
	defer unlock()
	if db.file, err = os.Stat(path); err != nil || discard != nil && os.SameFile(db.file, discard) {
		if db.file, err = createEmpty(path); err != nil {
			return db, err
		}
	}
	name := url.URL{
		Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), // a drive letter needs the slash too
		RawQuery: "_txlock=immediate&_pragma=busy_timeout(30000)&_pragma=page_size(8192)&_pragma=journal_mode(WAL)" +
			"&_pragma=synchronous(NORMAL)&_pragma=cache_size(-16384)&_pragma=temp_store(MEMORY)",
	}
	connector, err := sqlite.NewConnector(name.String())
	if err != nil {
		return db, err
	}
	db.DB = sql.OpenDB(connector)
	db.SetMaxOpenConns(1)
	var found, tables int
	err = db.QueryRowContext(ctx, `SELECT user_version, (SELECT count(*) FROM sqlite_schema) FROM pragma_user_version`).Scan(&found, &tables)
	switch {
	case err != nil || found == version:
		return db, err
	case tables > 0:
		return db, errOtherVersion
	}
	return db, db.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, schema)
		return err
	})
}

// createEmpty makes the file private. SQLite gives its side files the same permissions.
func createEmpty(path string) (os.FileInfo, error) {
	for _, side := range []string{"-wal", "-shm", ""} {
		if err := os.Remove(path + side); err != nil && !errors.Is(err, os.ErrNotExist) {
			return nil, err
		}
	}
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return nil, err
	}
	return os.Stat(path)
}

// lock takes a lock that all processes share, and that ends with its process. It calls waiting if it must wait.
func (v *Vault) lock(ctx context.Context, name string, waiting func()) (unlock func(), err error) {
	if err := os.MkdirAll(v.config.Dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(v.config.Dir, "notes-"+name+".lock"))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		waiting()
		_, err = lock.TryLockContext(ctx, lockPoll)
	}
	return func() { _ = lock.Close() }, err // closing the file frees the lock, whatever it reports
}

func (db *database) write(ctx context.Context, change func(*sql.Tx) error) error {
	return db.transact(ctx, nil, change)
}

// snapshot gives look one state of the index, whatever is written meanwhile.
func (db *database) snapshot(ctx context.Context, look func(*sql.Tx) error) error {
	return db.transact(ctx, &sql.TxOptions{ReadOnly: true}, look)
}

func (db *database) transact(ctx context.Context, options *sql.TxOptions, work func(*sql.Tx) error) error {
	// A transaction that its context ends is rolled back in the background, which would outlast Close.
	tx, err := db.BeginTx(context.WithoutCancel(ctx), options)
	if err != nil {
		return err
	}
	defer tx.Rollback()
	if err := work(tx); err != nil {
		return err
	}
	return tx.Commit()
}

func (db *database) clear(ctx context.Context) error {
	return db.write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `DELETE FROM chunks; DELETE FROM files; INSERT INTO words (words) VALUES ('delete-all');
			DELETE FROM vectors; DELETE FROM dropped; DELETE FROM blocks; DELETE FROM facts`)
		return err
	})
}
