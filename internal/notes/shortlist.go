package notes

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"strings"

	"tandem/internal/index"
)

const (
	// FTS5 scores every passage that has any of the terms, and a word such as "der" is in nearly all.
	// So only the rarest terms shortlist, as many as have this many mentions. Reranking counts them all.
	mostScored = 2500

	// Each common term costs a pass over its mentions, even where it only narrows the search.
	mostCommonTerms = 4

	// So many times the shortlist's length are taken by sketch, and their vectors then read.
	sketchSurplus = 4
)

// find shortlists by keyword and, given a vector, by meaning, and then reranks. It also returns the hits in their surroundings.
func (v *Vault) find(ctx context.Context, tx *sql.Tx, s search) (hits, around []Hit, err error) {
	query, vector, limit := s.query, s.vector, s.limit
	passages, err := column[int](ctx, tx, `SELECT coalesce((SELECT value FROM facts WHERE name = ? AND value != '0'), (SELECT count(*) FROM chunks))`, factPassages)
	if err != nil {
		return nil, nil, err
	}
	length := max(limit, shortlistLength)
	ids, weights, err := byKeyword(ctx, tx, query, passages[0], length)
	if err == nil && vector != nil {
		var near []int64
		near, err = byMeaning(ctx, tx, vector, length)
		ids = append(ids, near...)
	}
	if err != nil {
		return nil, nil, err
	}
	var shortlist []Hit
	var candidates []index.Candidate
	var hit Hit
	var inside, names string
	var stored sql.RawBytes
	err = each(ctx, tx, `SELECT chunks.id, folder, path, hash, names, heading, place, start, text, vector FROM chunks JOIN files ON files.id = file LEFT JOIN vectors USING (key)
		WHERE chunks.id IN (SELECT value FROM json_each(?)) ORDER BY folder, path, chunks.id`,
		[]any{asJSON(ids)}, []any{&hit.chunk, &hit.Folder, &inside, &hit.Version, &names, &hit.Heading, &hit.Place, &hit.Start, &hit.Text, &stored}, func() {
			if !v.searches(place{hit.Folder, inside}) {
				return
			}
			c := index.Candidate{Title: titleOf(inside, names, hit.Heading), Text: hit.Text}
			if p := packedVector(stored); vector != nil && p.width() == len(vector) {
				c.Cosine, c.Embedded = p.cosine(vector), true
			}
			hit.Name, hit.Title, hit.Cosine = v.name(place{hit.Folder, inside}), strings.TrimSpace(title(inside)+" "+names), c.Cosine
			shortlist, candidates = append(shortlist, hit), append(candidates, c)
		})
	if err != nil {
		return nil, nil, err
	}
	hits = []Hit{}
	for _, m := range index.Rerank(query, weights, candidates) {
		if hit = shortlist[m.Position]; len(hits) < limit {
			hit.Score, hit.Coverage = math.Round(m.Score*1000)/1000, m.Coverage
			hits = append(hits, hit)
		}
	}
	around, err = surround(ctx, tx, hits)
	return hits, around, err
}

// byKeyword returns the chunks that have most of the query's terms, and the weight of each term.
func byKeyword(ctx context.Context, tx *sql.Tx, query string, passages, limit int) (ids []int64, weights map[string]float64, err error) {
	terms := index.Terms(query)
	with := map[string]int{}
	for _, term := range terms {
		with[term], with[index.Root(term)] = 0, 0
	}
	var term string
	var n int
	err = each(ctx, tx, `SELECT term, doc FROM json_each(?) AS sought CROSS JOIN vocabulary ON term = sought.value`,
		[]any{asJSON(slices.Collect(maps.Keys(with)))}, []any{&term, &n}, func() { with[term], passages = n, max(passages, n) })
	if err != nil {
		return nil, nil, err
	}
	weights = map[string]float64{}
	for _, term := range terms {
		if n := cmp.Or(with[term], with[index.Root(term)]); n > 0 {
			weights[term] = index.Rarity(n, passages)
		}
	}
	var rare, common []string
	mentions := 0
	for _, term := range slices.SortedFunc(maps.Keys(with), func(a, b string) int { return cmp.Or(with[a]-with[b], strings.Compare(a, b)) }) {
		switch mentions += with[term]; {
		case with[term] == 0:
		case mentions <= mostScored:
			rare = append(rare, term)
		case slices.Contains(terms, term) && len(common) < mostCommonTerms:
			common = append(common, term)
		}
	}
	for _, match := range matches(rare, common) {
		// The inner limit matters only where even the common terms together are common.
		found, err := column[int64](ctx, tx, `SELECT id FROM (SELECT rowid AS id, bm25(words, 2, 1) AS score FROM words WHERE words MATCH ?
			ORDER BY rowid DESC LIMIT ?) ORDER BY score, id LIMIT ?`, match, mostScored, limit)
		if err != nil {
			return nil, nil, err
		}
		if ids = append(ids, found...); len(ids) >= limit && len(rare) > 0 {
			break
		}
	}
	return ids, weights, nil
}

// matches returns FTS5 queries, the most telling first. A term has only letters, digits and marks,
// and stands in quotes, so nothing that a user types is syntax.
func matches(rare, common []string) (all []string) {
	join := func(terms []string, operator string) string {
		return `("` + strings.Join(terms, `" `+operator+` "`) + `")`
	}
	if len(rare) > 0 {
		all = append(all, join(rare, "OR"))
	}
	if len(common) > 1 {
		all = append(all, join(common, "AND"))
	}
	if len(common) == 1 || len(common) > 1 && len(rare) == 0 {
		all = append(all, join(common[:1], "OR"), "title: "+join(common[:1], "OR"))
	}
	return all
}

// byMeaning returns the chunks whose embeddings are closest to the query's.
func byMeaning(ctx context.Context, tx *sql.Tx, query []float32, limit int) (ids []int64, err error) {
	near, err := nearest(ctx, tx, query, sketchSurplus*limit)
	if err != nil {
		return nil, err
	}
	var exact []estimate
	var id int64
	var vector sql.RawBytes
	err = each(ctx, tx, `SELECT id, vector FROM chunks JOIN vectors USING (key) WHERE id IN (SELECT value FROM json_each(?))`,
		[]any{asJSON(near)}, []any{&id, &vector}, func() {
			if p := packedVector(vector); p.width() == len(query) {
				exact = append(exact, estimate{id, float32(p.cosine(query))})
			}
		})
	for _, e := range best(exact, limit) {
		ids = append(ids, e.chunk)
	}
	return ids, err
}

func asJSON[T int64 | string](list []T) string {
	text, _ := json.Marshal(append([]T{}, list...)) // numbers and strings always encode
	return string(text)
}
