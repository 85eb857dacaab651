package store

import (
	"context"
	"database/sql"
	"sync"
)

// statements is a pool of connections with the statements prepared on it. For SQLite, parsing a
// short statement costs more than running it.
type statements struct {
	db       *sql.DB
	prepared sync.Map // by their text, of which there are few
}

func newStatements(db *sql.DB, connections int) *statements {
	db.SetMaxOpenConns(connections)
	db.SetMaxIdleConns(connections)
	return &statements{db: db}
}

// prepare needs a free connection, so it is not called inside a transaction. A statement that it
// fails on simply runs unprepared.
func (s *statements) prepare(ctx context.Context, texts []string) {
	for _, text := range texts {
		if _, done := s.prepared.Load(text); done {
			continue
		}
		stmt, err := s.db.PrepareContext(ctx, text)
		if err != nil {
			return
		}
		if _, done := s.prepared.LoadOrStore(text, stmt); done {
			_ = stmt.Close()
		}
	}
}

// queries runs statements until one fails. It keeps that error and ignores later statements, so
// that callers need not check each.
type queries struct {
	ctx        context.Context
	pool       *statements
	tx         *sql.Tx // nil for reads
	unprepared []string
	err        error
}

type args []any

func (q *queries) statement(text string) *sql.Stmt {
	stmt, ok := q.pool.prepared.Load(text)
	switch {
	case !ok:
		q.unprepared = append(q.unprepared, text)
		return nil
	case q.tx != nil:
		return q.tx.StmtContext(q.ctx, stmt.(*sql.Stmt))
	}
	return stmt.(*sql.Stmt)
}

// exec runs a statement of a transaction, and returns how many rows it changed.
func (q *queries) exec(text string, values ...any) (changed int64) {
	if q.err != nil {
		return 0
	}
	var result sql.Result
	if stmt := q.statement(text); stmt != nil {
		result, q.err = stmt.ExecContext(q.ctx, values...)
	} else {
		result, q.err = q.tx.ExecContext(q.ctx, text, values...)
	}
	if q.err == nil {
		changed, q.err = result.RowsAffected()
	}
	return changed
}

// each scans every row into the same variables, and calls visit, which runs no statement, after each.
func (q *queries) each(text string, values args, into []any, visit func()) {
	if q.err != nil {
		return
	}
	rows, err := q.query(text, values)
	if err != nil {
		q.err = err
		return
	}
	defer rows.Close()
	for rows.Next() {
		if q.err = rows.Scan(into...); q.err != nil {
			return
		}
		visit()
	}
	q.err = rows.Err()
}

func (q *queries) query(text string, values args) (*sql.Rows, error) {
	if stmt := q.statement(text); stmt != nil {
		return stmt.QueryContext(q.ctx, values...)
	}
	if q.tx != nil {
		return q.tx.QueryContext(q.ctx, text, values...)
	}
	return q.pool.db.QueryContext(q.ctx, text, values...)
}

// row scans the only row, and reports whether there was one.
func (q *queries) row(text string, values args, into ...any) (found bool) {
	q.each(text, values, into, func() { found = true })
	return found
}

// column returns the values of a query with one column.
func column[T any](q *queries, text string, values ...any) (all []T) {
	var one T
	q.each(text, values, []any{&one}, func() { all = append(all, one) })
	return all
}

// read runs queries outside a transaction. A failure of the database outranks do's own error.
func (s *Store) read(ctx context.Context, do func(*queries) error) error {
	bounded, cancel := s.bound(ctx)
	defer cancel()
	q := &queries{ctx: bounded, pool: s.reader}
	err := do(q)
	switch {
	case q.err != nil && ctx.Err() != nil:
		return ctx.Err()
	case q.err != nil:
		return unavailable(q.err)
	}
	s.reader.prepare(bounded, q.unprepared)
	return err
}
