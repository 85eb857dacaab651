package store

import (
	"context"
	"database/sql"
)

// queries runs statements until one fails. It keeps that error and ignores later statements, so
// that callers need not check each.
type queries struct {
	ctx context.Context
	db  interface {
		ExecContext(context.Context, string, ...any) (sql.Result, error)
		QueryContext(context.Context, string, ...any) (*sql.Rows, error)
	}
	err error
}

type args []any

// exec runs a statement, and returns how many rows it changed.
func (q *queries) exec(text string, values ...any) (changed int64) {
	if q.err != nil {
		return 0
	}
	var result sql.Result
	if result, q.err = q.db.ExecContext(q.ctx, text, values...); q.err == nil {
		changed, q.err = result.RowsAffected()
	}
	return changed
}

// each scans every row into the same variables, and calls visit, which runs no statement, after each.
func (q *queries) each(text string, values args, into []any, visit func()) {
	if q.err != nil {
		return
	}
	rows, err := q.db.QueryContext(q.ctx, text, values...)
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
	q := &queries{ctx: bounded, db: s.reader}
	err := do(q)
	switch {
	case q.err != nil && ctx.Err() != nil:
		return ctx.Err()
	case q.err != nil:
		return unavailable(q.err)
	}
	return err
}
