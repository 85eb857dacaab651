package store

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/riverqueue/river/riverdriver/riversqlite"
	"modernc.org/sqlite"
)

// File is the name of the SQLite database in the data folder.
const File = "tandem.db"

func (s *Store) connectSQLite(path string) (err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// Tasks are private. SQLite gives its side files the permissions of this one.
	if _, err := os.Stat(path); errors.Is(err, os.ErrNotExist) {
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return err
		}
	}
	s.writer, err = openSQLite(path, 1, "_txlock=immediate&_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)&_pragma=foreign_keys(1)"+
		"&_pragma=cache_size(-8192)&_pragma=journal_size_limit(16777216)&_pragma=temp_store(MEMORY)")
	if err != nil {
		return err
	}
	if s.reader, err = openSQLite(path, 4, "_pragma=query_only(1)"); err != nil {
		return errors.Join(err, s.writer.Close())
	}
	s.driver = riversqlite.New(s.writer)
	return nil
}

func openSQLite(path string, connections int, settings string) (*sql.DB, error) {
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/") // a drive letter needs the slash too
	name := url.URL{Scheme: "file", Path: path, RawQuery: "_pragma=busy_timeout(5000)&" + settings}
	connector, err := sqlite.NewConnector(name.String())
	if err != nil {
		return nil, err
	}
	return limit(sql.OpenDB(cachingConnector{connector}), connections), nil
}

// A cachingConnector makes connections that keep their statements prepared, River's too, as pgx
// does. For SQLite, parsing a short statement costs more than running it.
type cachingConnector struct{ driver.Connector }

func (c cachingConnector) Connect(ctx context.Context) (driver.Conn, error) {
	conn, err := c.Connector.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &cachingConn{conn.(sqliteConn), map[string]sqliteStmt{}}, nil
}

type sqliteConn interface {
	driver.Conn
	driver.ConnBeginTx
	driver.SessionResetter
	driver.Validator
}

type sqliteStmt interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

// A cachingConn cannot run a statement while that statement's own rows are open.
type cachingConn struct {
	sqliteConn
	prepared map[string]sqliteStmt // by their text, of which there are few
}

// SQLite parses a statement anew whenever a parameter that is its whole LIMIT is bound.
var bareLimit = regexp.MustCompile(`LIMIT ([?$])`)

func (c *cachingConn) statement(text string) (sqliteStmt, error) {
	if stmt, ok := c.prepared[text]; ok {
		return stmt, nil
	}
	stmt, err := c.Prepare(bareLimit.ReplaceAllString(text, "LIMIT 0 + $1"))
	if err != nil {
		return nil, err
	}
	c.prepared[text] = stmt.(sqliteStmt)
	return c.prepared[text], nil
}

func (c *cachingConn) ExecContext(ctx context.Context, text string, values []driver.NamedValue) (driver.Result, error) {
	stmt, err := c.statement(text)
	if err != nil {
		return nil, err
	}
	return stmt.ExecContext(ctx, values)
}

func (c *cachingConn) QueryContext(ctx context.Context, text string, values []driver.NamedValue) (driver.Rows, error) {
	stmt, err := c.statement(text)
	if err != nil {
		return nil, err
	}
	return stmt.QueryContext(ctx, values)
}

func (c *cachingConn) Close() error {
	for _, stmt := range c.prepared {
		_ = stmt.Close() // it only repeats the error of the statement's last run
	}
	return c.sqliteConn.Close()
}
