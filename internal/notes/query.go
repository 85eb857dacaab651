package notes

import (
	"context"
	"database/sql"
	"fmt"
)

// A querier is a database or a transaction.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// each scans every row of a query into the fields, and then calls use.
func each(ctx context.Context, q querier, query string, args, fields []any, use func()) error {
	rows, err := q.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return fmt.Errorf("it %w: %w", errDamaged, err)
		}
		use()
	}
	return rows.Err()
}

// column returns the only column of a query.
func column[T any](ctx context.Context, q querier, query string, args ...any) (all []T, err error) {
	var value T
	err = each(ctx, q, query, args, []any{&value}, func() { all = append(all, value) })
	return all, err
}

func readFacts(ctx context.Context, q querier) (map[string]string, error) {
	facts := map[string]string{}
	var name, value string
	return facts, each(ctx, q, `SELECT name, value FROM facts`, nil, []any{&name, &value}, func() { facts[name] = value })
}

// A batch runs statements in a transaction, each prepared once. After an error it does nothing.
type batch struct {
	ctx      context.Context
	tx       *sql.Tx
	prepared map[string]*sql.Stmt
	err      error
}

// change runs fill's statements as one transaction, which is too short to be worth interrupting.
func (db *database) change(ctx context.Context, fill func(*batch)) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return db.write(ctx, func(tx *sql.Tx) error {
		b := &batch{ctx: context.WithoutCancel(ctx), tx: tx, prepared: map[string]*sql.Stmt{}}
		fill(b)
		return b.err
	})
}

// run returns the id of the row that the statement inserted, if it did.
func (b *batch) run(statement string, args ...any) (id int64) {
	if b.err == nil && b.prepared[statement] == nil {
		b.prepared[statement], b.err = b.tx.PrepareContext(b.ctx, statement)
	}
	var result sql.Result
	if b.err == nil {
		result, b.err = b.prepared[statement].ExecContext(b.ctx, args...)
	}
	if b.err == nil {
		id, b.err = result.LastInsertId()
	}
	return id
}

func (b *batch) setFact(name string, value any) {
	b.run(`INSERT OR REPLACE INTO facts VALUES (?, ?)`, name, value)
}
