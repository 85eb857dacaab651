package notes

import (
	"context"
	"database/sql"
	"slices"
	"strings"
)

const (
	// The best few hits come with so many passages on either side, and the others with one.
	widelySurrounded = 3
	wideReach        = 4

	widestGap = 100 // bytes of white space between passages that are joined
)

// surround returns the hits with the passages next to them, since the sentence that takes another
// back need share no word with the query. Passages that follow each other under one heading are
// joined, and each byte keeps its distance from Start.
func surround(ctx context.Context, tx *sql.Tx, hits []Hit) (all []Hit, err error) {
	var ids []int64
	for _, hit := range hits {
		ids = append(ids, hit.chunk)
	}
	near := map[string][]Hit{} // by note
	var centre, id, taken int64
	var c chunk
	err = each(ctx, tx, `SELECT hit.id, next.id, next.heading, next.place, next.start, next.text FROM chunks hit
		CROSS JOIN chunks next ON next.id BETWEEN hit.id - ?1 AND hit.id + ?1 AND +next.file = hit.file
		WHERE hit.id IN (SELECT value FROM json_each(?2)) ORDER BY next.id`,
		[]any{wideReach, asJSON(ids)}, []any{&centre, &id, &c.heading, &c.place, &c.start, &c.text}, func() {
			rank := slices.Index(ids, centre)
			if id == taken || rank >= widelySurrounded && max(id-centre, centre-id) > 1 {
				return
			}
			hit := hits[rank]
			hit.Heading, hit.Place, hit.Start, hit.Text, taken = c.heading, c.place, c.start, c.text, id
			near[hit.Name] = join(near[hit.Name], hit)
		})
	for _, hit := range hits {
		all = append(all, near[hit.Name]...)
		delete(near, hit.Name)
	}
	return all, err
}

// join adds a passage to the earlier ones of its note.
func join(earlier []Hit, next Hit) []Hit {
	if len(earlier) > 0 {
		last := &earlier[len(earlier)-1]
		if gap := next.Start - last.Start - len(last.Text); last.Heading == next.Heading && gap >= 0 && gap <= widestGap {
			last.Text += strings.Repeat("\n", gap) + next.Text
			return earlier
		}
	}
	return append(earlier, next)
}
