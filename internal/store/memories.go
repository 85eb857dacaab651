package store

import (
	"context"
	"time"

	"tandem/skills/memory"
)

func (q *queries) memories(clause string, values ...any) (all []memory.Memory) {
	var m memory.Memory
	var saved int64
	q.each(`SELECT id, fact, saved FROM tandem_memories `+clause, values, []any{&m.ID, &m.Fact, &saved}, func() {
		m.SavedAt = time.UnixMilli(saved).UTC()
		all = append(all, m)
	})
	return all
}

// Memories returns every memory, oldest first.
func (s *Store) Memories(ctx context.Context) (all []memory.Memory, err error) {
	err = s.read(ctx, func(q *queries) error {
		all = q.memories(`ORDER BY seq`)
		return nil
	})
	return all, err
}

// Remember stores a memory, or returns the one that has its ID.
func (s *Store) Remember(ctx context.Context, m memory.Memory) (memory.Memory, error) {
	err := s.write(ctx, func(tx *tx) error {
		if held := tx.memories(`WHERE id = $1`, m.ID); len(held) > 0 {
			m = held[0]
			return nil
		}
		tx.exec(`INSERT INTO tandem_memories (id, fact, saved) VALUES ($1, $2, $3)`, m.ID, m.Fact, m.SavedAt.UnixMilli())
		return nil
	})
	return m, err
}

// Forget deletes a memory, and returns it.
func (s *Store) Forget(ctx context.Context, id string) (m memory.Memory, err error) {
	missing := refuse(ErrNotFound, "no memory has the id %.64q; `tandem memories list` has them", id)
	if !Storable(id) {
		return m, missing
	}
	err = s.write(ctx, func(tx *tx) error {
		held := tx.memories(`WHERE id = $1`, id)
		if len(held) == 0 {
			return missing
		}
		m = held[0]
		tx.exec(`DELETE FROM tandem_memories WHERE id = $1`, id)
		return nil
	})
	return m, err
}
