package store

import (
	"context"
	"database/sql"
	"runtime"
	"time"

	"github.com/riverqueue/river"
)

// maxGroup is the most writes that share one transaction.
const maxGroup = 256

// writeLock is the PostgreSQL advisory lock that makes all nodes' writes serial, as SQLite's are.
const writeLock int64 = 0x74616e64656d01

// A write is one caller's part of a transaction. Its function may be run more than once. It
// returns an error only to refuse, and what it wrote before that stands.
type write struct {
	do      func(*tx) error
	refusal error
	done    chan error
}

// A tx is a transaction, with what must follow once it commits.
type tx struct {
	queries
	tx      *sql.Tx
	store   *Store
	now     int64
	tickets []river.InsertManyParams
	changed []Task
	grew    bool // it took new room, so the disk is not full
}

// write returns once do's statements are durable. Writes that arrive while the disk is busy share
// the next commit. Once begun, a write is seen through whatever becomes of ctx.
func (s *Store) write(ctx context.Context, do func(*tx) error) error {
	w := &write{do: do, done: make(chan error, 1)}
	select {
	case s.writes <- w:
		return <-w.done
	case <-s.closing:
		return refuse(ErrUnavailable, "the task store is closed")
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *Store) commitLoop() {
	for {
		select {
		case first := <-s.writes:
			runtime.Gosched() // lets those that the last commit woke join this one
			s.commitGroup(s.gather(first))
		case <-s.closing:
			return
		}
	}
}

func (s *Store) gather(first *write) []*write {
	group := []*write{first}
	for len(group) < maxGroup {
		select {
		case w := <-s.writes:
			group = append(group, w)
		default:
			return group
		}
	}
	return group
}

func (s *Store) commitGroup(group []*write) {
	culprit, err := s.commit(group)
	if culprit >= 0 && len(group) > 1 {
		// One write, such as a task too large for the room left, must not fail its neighbours.
		group[culprit].done <- unavailable(err)
		s.commitGroup(append(group[:culprit:culprit], group[culprit+1:]...))
		return
	}
	for _, w := range group {
		if err != nil {
			w.done <- unavailable(err)
		} else {
			w.done <- w.refusal
		}
	}
}

// commit runs the group in one transaction. If one write is to blame for a failure, it returns
// that write's index, and otherwise -1.
func (s *Store) commit(group []*write) (culprit int, err error) {
	defer func() {
		if err != nil {
			s.failing.Store(true)
		}
	}()
	ctx, cancel := s.bound(context.Background())
	defer cancel()
	t, err := s.begin(ctx)
	if err != nil {
		return -1, err
	}
	defer t.tx.Rollback()
	for i, w := range group {
		if w.refusal = w.do(t); t.err != nil {
			return i, t.err
		}
	}
	if len(t.tickets) > 0 {
		if _, err := s.issuer.InsertManyFastTx(ctx, t.tx, t.tickets); err != nil {
			return -1, err
		}
	}
	if err := t.tx.Commit(); err != nil {
		return -1, err
	}
	t.announce()
	return -1, nil
}

func (s *Store) begin(ctx context.Context) (*tx, error) {
	sqlTx, err := s.writer.BeginTx(ctx, nil)
	if err != nil {
		return nil, err
	}
	t := &tx{queries: queries{ctx: ctx, db: sqlTx}, tx: sqlTx, store: s}
	if s.shared {
		// The timeout frees the lock if this node freezes while it holds it.
		t.exec(`SELECT set_config('idle_in_transaction_session_timeout', '5s', true), pg_advisory_xact_lock($1)`, writeLock)
	}
	if t.err != nil {
		_ = sqlTx.Rollback()
		return nil, t.err
	}
	t.now = time.Now().UnixMilli()
	return t, nil
}

func (t *tx) announce() {
	if t.grew {
		t.store.failing.Store(false)
	}
	for _, ticket := range t.tickets {
		t.store.bell.ring(ticket.InsertOpts.Queue)
	}
	for _, task := range t.changed {
		t.store.watches.notify(task.ID, func(w *Watch) { w.learn(task) })
	}
}
