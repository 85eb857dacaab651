package index

import (
	"cmp"
	"slices"
)

// What each sign of a good chunk weighs. One mention of a term in the text counts 1.
const (
	titleMention = 2.0
	akinMention  = 0.5 // of another form of the word

	phraseWeight  = 0.25 // of two terms that follow each other as in the query, against their own
	meaningWeight = 0.5  // of the cosine, against words that score from 0 to about 1
)

// A Candidate is a shortlisted chunk.
type Candidate struct {
	Title    string // what it goes by: its file's names, its headings
	Text     string
	Cosine   float64 // with the query
	Embedded bool    // false: Cosine is not known
}

// A Match is a candidate that bears on the query.
type Match struct {
	Position int // among the candidates
	Score    float64
	Coverage float64 // the share of the query's terms that it has, in some form
}

// Rerank orders candidates, best first, by the query's terms in their texts and titles, by phrases
// and by meaning. It drops those that have neither a term nor a related meaning. Weights has the
// Rarity of the query's terms; a term that it lacks is in no chunk at all.
func Rerank(query string, weights map[string]float64, candidates []Candidate) (matches []Match) {
	q := newSought(Terms(query), weights)
	counted, meanLength := make([]mentions, len(candidates)), 0.0
	for i, c := range candidates {
		counted[i] = q.count(c)
		meanLength += float64(counted[i].length) / float64(len(candidates))
	}
	usual := usualCosine(candidates)
	for i, c := range candidates {
		words, coverage := q.score(counted[i], meanLength)
		if coverage == 0 && c.Cosine < related {
			continue
		}
		if !c.Embedded {
			c.Cosine = usual
		}
		matches = append(matches, Match{Position: i, Score: words + meaningWeight*max(c.Cosine, 0), Coverage: coverage})
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	return matches
}

// usualCosine stands in for an embedding that is yet to be made, so that a new chunk is not sunk for it.
func usualCosine(candidates []Candidate) float64 {
	sum, n := 0.0, 0
	for _, c := range candidates {
		if c.Embedded {
			sum, n = sum+c.Cosine, n+1
		}
	}
	return sum / float64(max(n, 1))
}

// sought is a query's distinct terms, which are known by their positions.
type sought struct {
	terms   []string
	weights []float64
	total   float64
	byRoot  map[string][]int
	follows map[[2]int]bool
}

func newSought(terms []string, weights map[string]float64) sought {
	q, previous := sought{byRoot: map[string][]int{}, follows: map[[2]int]bool{}}, -1
	for _, term := range terms {
		i := slices.Index(q.terms, term)
		if i < 0 {
			i = len(q.terms)
			q.terms, q.weights = append(q.terms, term), append(q.weights, weights[term])
			q.byRoot[Root(term)] = append(q.byRoot[Root(term)], i)
			q.total += weights[term]
		}
		if previous >= 0 {
			q.follows[[2]int{previous, i}] = true
		}
		previous = i
	}
	return q
}

// mentions are what one candidate has of each sought term.
type mentions struct {
	counts   []float64
	inPhrase []bool
	length   int
}

func (q sought) count(c Candidate) mentions {
	m := mentions{counts: make([]float64, len(q.terms)), inPhrase: make([]bool, len(q.terms))}
	add := func(terms []string, worth float64) {
		previous := -1
		for _, term := range terms {
			found := -1
			for _, i := range q.byRoot[Root(term)] {
				if term == q.terms[i] {
					m.counts[i], found = m.counts[i]+worth, i
				} else if akin(term, q.terms[i]) {
					m.counts[i] += worth * akinMention
				}
			}
			if found >= 0 && q.follows[[2]int{previous, found}] {
				m.inPhrase[previous], m.inPhrase[found] = true, true
			}
			previous = found
		}
	}
	text := Terms(c.Text)
	add(text, 1)
	add(Terms(c.Title), titleMention)
	m.length = max(len(text), 1)
	return m
}

func (q sought) score(m mentions, meanLength float64) (words, coverage float64) {
	for i, count := range m.counts {
		if count == 0 {
			continue
		}
		coverage += 1 / float64(len(q.terms))
		earned := presence(count, m.length, meanLength)
		if m.inPhrase[i] {
			earned += phraseWeight
		}
		if q.total > 0 {
			words += earned * q.weights[i] / q.total
		}
	}
	return words, coverage
}
