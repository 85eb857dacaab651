// Package index finds the chunks of text that bear on a query: by their words (BM25) and, where
// there is an embedder, by their meaning too.
//
// An Index lives in memory and never changes, so it may be searched concurrently. An index that is
// kept elsewhere makes its own shortlist from [Terms] and [Root], and has [Rerank] order it.
package index

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
)

// BM25's usual constants: how soon repeats of a word stop counting, and how much length weighs.
const (
	saturation   = 1.2
	lengthWeight = 0.75
)

const (
	// related is the least cosine at which a chunk that shares no word with the query is a hit.
	related = 0.4

	// fusionOffset evens out the first ranks when two rankings are merged by their reciprocals.
	fusionOffset = 60
)

// Similarity returns the cosine of the query's embedding with each text's.
type Similarity func(ctx context.Context, query string, texts []string) ([]float64, error)

// An Index is a set of chunks, which are known by their positions.
type Index struct {
	chunks     []string
	postings   map[string][]posting
	lengths    []int
	meanLength float64
}

type posting struct{ chunk, count int }

// New indexes the chunks.
func New(chunks []string) *Index {
	x := &Index{chunks: chunks, postings: map[string][]posting{}, lengths: make([]int, len(chunks))}
	for i, chunk := range chunks {
		for term, count := range terms(chunk) {
			x.postings[term] = append(x.postings[term], posting{i, count})
			x.lengths[i] += count
		}
		x.meanLength += float64(x.lengths[i]) / float64(len(chunks))
	}
	return x
}

// Search returns the positions of at most limit chunks, best first, and of equals the later first.
// With no similarity, or one that fails, it goes by words alone.
func (x *Index) Search(ctx context.Context, query string, limit int, similarity Similarity) []int {
	fused := map[int]float64{}
	for _, scores := range []map[int]float64{x.byWords(query), x.byMeaning(ctx, query, similarity)} {
		for rank, chunk := range ranked(scores) {
			fused[chunk] += 1 / float64(fusionOffset+rank)
		}
	}
	return ranked(fused)[:min(limit, len(fused))]
}

func (x *Index) byWords(query string) map[int]float64 {
	scores := map[int]float64{}
	for _, term := range slices.Sorted(maps.Keys(terms(query))) { // a fixed order gives the same sums
		weight := Rarity(len(x.postings[term]), len(x.chunks))
		for _, p := range x.postings[term] {
			scores[p.chunk] += weight * presence(float64(p.count), x.lengths[p.chunk], x.meanLength)
		}
	}
	return scores
}

// Rarity is the weight of a term that so many chunks have, out of all.
func Rarity(with, all int) float64 {
	return math.Log(1 + (float64(all-with)+0.5)/(float64(with)+0.5))
}

// presence is how much of its weight a term earns in a chunk, from 0 to below 1.
func presence(count float64, length int, meanLength float64) float64 {
	return count / (count + saturation*(1-lengthWeight+lengthWeight*float64(length)/meanLength))
}

func (x *Index) byMeaning(ctx context.Context, query string, similarity Similarity) map[int]float64 {
	if similarity == nil || len(x.chunks) == 0 {
		return nil
	}
	cosines, err := similarity(ctx, query, x.chunks)
	if err != nil || len(cosines) != len(x.chunks) {
		return nil
	}
	scores := map[int]float64{}
	for chunk, cosine := range cosines {
		if cosine >= related {
			scores[chunk] = cosine
		}
	}
	return scores
}

func ranked(scores map[int]float64) []int {
	return slices.SortedFunc(maps.Keys(scores), func(a, b int) int {
		return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(b, a))
	})
}
