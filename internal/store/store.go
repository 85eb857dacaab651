// Package store keeps tasks, their traces and their journals in SQLite or PostgreSQL.
//
// A task's row is the truth about it. Each time a task is queued, a River job, its ticket, is
// inserted in the same transaction, and River hands tickets to the nodes. A ticket only invites a
// node to claim the task, so one that is stale or delivered twice does no harm. Every write of a
// run is fenced by its claim.
//
// Methods may be called concurrently. Writes are serial, across nodes too, and are on disk when
// they return.
package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/stdlib"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver"
	"github.com/riverqueue/river/riverdriver/riverdatabasesql"
)

// serverTimeout bounds an exchange with PostgreSQL, so that a silent server is an error.
const serverTimeout = 10 * time.Second

// Config says where the store is, and how this process takes part.
type Config struct {
	Dir      string // the data folder; no other Store may be open on it
	Database string // a postgres:// URL; default: SQLite in Dir
	Guest    bool   // keep the tasks queued here for this process, and take no others
}

// A Store is one node's connection to the tasks.
type Store struct {
	shared bool // PostgreSQL: other nodes write too
	writer *sql.DB
	reader *sql.DB
	driver riverdriver.Driver[*sql.Tx]
	issuer *river.Client[*sql.Tx]

	node   string
	home   string
	folder string // the data folder's name in a shared database
	guest  atomic.Bool

	writes  chan *write
	failing atomic.Bool // the last write failed
	bell    *bell
	watches watches

	closing chan struct{}
	loops   sync.WaitGroup
}

// Open opens the store, and brings its format up to date.
func Open(ctx context.Context, c Config) (*Store, error) {
	dir, err := filepath.Abs(c.Dir)
	if err != nil {
		return nil, err
	}
	s := &Store{
		shared:  c.Database != "",
		node:    strings.ToLower(rand.Text()[:16]),
		writes:  make(chan *write),
		bell:    newBell(),
		closing: make(chan struct{}),
	}
	s.guest.Store(c.Guest)
	name := filepath.Join(dir, File)
	if s.shared {
		name, err = s.connectPostgres(c.Database, dir)
	} else {
		err = s.connectSQLite(name)
	}
	if err == nil {
		if err = s.start(ctx); err != nil {
			_ = s.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", name, err)
	}
	return s, nil
}

func (s *Store) start(ctx context.Context) (err error) {
	if err := s.migrate(ctx); err != nil {
		return err
	}
	if s.issuer, err = newIssuer(s.driver); err != nil {
		return err
	}
	s.loops.Go(s.commitLoop)
	if s.shared {
		s.loops.Go(s.pollLoop)
	}
	return nil
}

func limit(db *sql.DB, connections int) *sql.DB {
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return db
}

// connectPostgres returns a name for the database that holds no password.
func (s *Store) connectPostgres(address, dir string) (string, error) {
	config, err := pgx.ParseConfig(address)
	if err != nil {
		return "the database", errors.New("its address is not of the form postgres://USER:PASSWORD@HOST:PORT/NAME, or a setting in it is wrong")
	}
	if s.folder, err = nameFolder(dir); err != nil {
		return dir, err
	}
	if config.ConnectTimeout == 0 {
		config.ConnectTimeout = serverTimeout / 2
	}
	s.writer, s.reader = limit(stdlib.OpenDB(*config), 4), limit(stdlib.OpenDB(*config), 6)
	s.driver = riverdatabasesql.New(s.writer)
	host, _ := os.Hostname() // without it, a restart waits for the lease as any other node does
	s.home = host + ":" + dir
	return fmt.Sprintf("the PostgreSQL database %q at %s:%d", config.Database, config.Host, config.Port), nil
}

// bound limits an exchange with the database. SQLite is never silent, and is faster with a
// context that cannot end.
func (s *Store) bound(ctx context.Context) (context.Context, context.CancelFunc) {
	if s.shared {
		return context.WithTimeout(ctx, serverTimeout)
	}
	return context.WithoutCancel(ctx), func() {}
}

// Ping returns nil if the store answers and takes writes.
func (s *Store) Ping(ctx context.Context) error {
	if s.failing.Load() {
		return s.probe(ctx)
	}
	return s.read(ctx, func(q *queries) error {
		q.row(`SELECT version FROM tandem_format`, nil, new(int))
		return nil
	})
}

// probe needs as much room as a fair task, since a tiny write can succeed on a full disk.
func (s *Store) probe(ctx context.Context) error {
	return s.write(ctx, func(tx *tx) error {
		tx.exec(`INSERT INTO tandem_nodes (id, home, beat) VALUES ('probe', $1, 0)`, strings.Repeat("-", 256<<10))
		tx.exec(`DELETE FROM tandem_nodes WHERE id = 'probe'`)
		tx.grew = true
		return nil
	})
}

// Close releases the database. It is called once.
func (s *Store) Close() error {
	close(s.closing)
	s.loops.Wait()
	return errors.Join(s.reader.Close(), s.writer.Close())
}
