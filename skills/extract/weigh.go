package extract

import (
	"context"
	"slices"
	"strings"

	"tandem/skills"
	"tandem/skills/extract/internal/mention"
	"tandem/skills/extract/internal/plan"
	"tandem/skills/internal/material"
)

// Small models find values fairly well, but cut them badly and put them in the wrong field. So their
// answers are votes, weighed with a span's shape, the words around it and its likeness to the field.
// The weights choose the answer. They play no part in whether it is verified.
const (
	weightNull     = 1.3 // what a value must beat
	weightLikeness = 4
	weightPointed  = 1.0
	weightWhole    = 0.25
	weightCut      = -0.5 // a part of a name, or two of them, that no model gave
	weightNoticed  = 0.15 // a model gave the span for some field
	weightInOrder  = 0.2  // the second number of the text, for the second number field
	weightWorker   = 0.6
	weightPlanner  = 0.5 // and up to weightSure more
	weightSure     = 1.5
	weightDenial   = 0.125 // of a planner's null, which adds to null and takes from other votes
	weightOwnWord  = -2.0  // "music" is no music service
	weightUnseen   = -0.8  // a plain word that no model gave
	weightCrowded  = -1.0  // anything that no model gave, in a long text
	weightAside    = -0.3  // in a quoted mail or a footer

	usualLikeness = 0.2 // of a value to its field, where the embedder cannot tell
	crowd         = 12  // whole mentions
	mostEmbedded  = 48
	mostOptions   = 6
)

// A slot is a copied field outside any list, on its way to a value.
type slot struct {
	*plan.Field
	pointed []span // by code's own reading
	hinted  []span
	inOrder span
	votes   []vote
	missed  []skills.Role // those that failed to read a window

	options   []option // best first
	outscored []option // by null, and so never converted
	choice    option
	overruled string // why code set the best option aside
}

// An option is a value that a slot could have. Null has no span.
type option struct {
	mention.Mention
	conversion
	score float64
}

func (o option) null() bool { return o.value == nil }

func (v vote) weight() float64 {
	switch {
	case v.by.Role != skills.Planner:
		return weightWorker
	case v.odds < 0:
		return weightPlanner + weightSure/2
	}
	return weightPlanner + weightSure*v.odds*v.odds
}

// fit is how well a mention's kind goes with the field's.
func (r *reading) fit(f *plan.Field, m mention.Mention) float64 {
	wordy := m.Kind <= mention.Name
	switch {
	case f.Kind >= mention.Number && r.suits(f, m):
		if f.Kind == mention.ID && len(f.Qualifiers) > 0 {
			return 0.1 // texts hold ids of many things
		}
		return 0.9
	case f.Kind == mention.ID && m.Kind != mention.Term && m.Kind != mention.Name && m.Kind != mention.Time:
		return -0.8
	case f.Kind.Shaped():
		return -4
	case f.Kind == mention.Number && !f.Numeric, f.Kind == mention.Time:
		return -1
	case f.Numeric:
		return -0.3
	case !wordy:
		return -0.9
	}
	return [3][3]float64{ // by the field's kind, then the mention's
		mention.Phrase: {mention.Phrase: 0, mention.Term: -0.1, mention.Name: 0.1},
		mention.Term:   {mention.Phrase: 0, mention.Term: 0.3, mention.Name: -0.5},
		mention.Name:   {mention.Phrase: -0.1, mention.Term: -0.1, mention.Name: 0.4},
	}[f.Kind][m.Kind]
}

// nextInOrder returns the mention that has the rank among its kind that a new slot would have among its own.
func (r *reading) nextInOrder(f *plan.Field) span {
	rank := 0
	for _, s := range r.slots {
		if s.Kind == f.Kind {
			rank++
		}
	}
	for _, m := range r.scanned.Mentions {
		if m.Whole && m.Kind == f.Kind && (m.Kind == mention.Number || m.Kind == mention.Time) {
			if rank--; rank < 0 {
				return m.Span
			}
		}
	}
	return span{}
}

// candidates returns the spans worth weighing, those that models gave first.
func (r *reading) candidates() (all []mention.Mention) {
	seen := map[span]bool{}
	add := func(s span) {
		if !seen[s] {
			seen[s], all = true, append(all, r.scanned.At(s))
		}
	}
	for _, s := range r.slots {
		for _, place := range slices.Concat(s.pointed[:min(len(s.pointed), mostPlaces)], s.hinted) {
			add(place)
		}
		for _, v := range s.votes {
			for _, place := range v.places {
				add(place)
			}
		}
	}
	for _, m := range r.scanned.Mentions {
		if !r.crowded || r.noticed(m.Span) {
			add(m.Span)
		}
	}
	return all
}

func (r *reading) noticed(at span) bool { return r.anyVote(at.Overlaps) }

func (r *reading) given(at span) bool { return r.anyVote(func(s span) bool { return s == at }) }

func (r *reading) anyVote(isFor func(span) bool) bool {
	return slices.ContainsFunc(r.slots, func(s *slot) bool {
		return slices.ContainsFunc(s.votes, func(v vote) bool { return slices.ContainsFunc(v.places, isFor) })
	})
}

// compare has the embedder liken the candidates that it has not yet seen to every slot.
func (r *reading) compare(ctx context.Context, candidates []mention.Mention) error {
	if !slices.ContainsFunc(r.slots, func(s *slot) bool { return !s.Kind.Shaped() }) {
		return nil
	}
	var texts, meanings []string
	for _, m := range candidates {
		if text := clip(r.of(m.Span)); r.likenesses[text] == nil && !m.Kind.Shaped() && len(texts) < mostEmbedded && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	for _, s := range r.slots {
		meanings = append(meanings, meaning(s.Field))
	}
	rows, err := r.models.Compare(ctx, texts, meanings)
	for i, row := range rows {
		r.likenesses[texts[i]] = row
	}
	return err
}

func (r *reading) likeness(s *slot, m mention.Mention) float64 {
	row := r.likenesses[clip(r.of(m.Span))]
	if row == nil || s.Kind.Shaped() {
		return usualLikeness
	}
	like := row[slices.Index(r.slots, s)]
	if s.Kind == mention.Name && m.Kind <= mention.Name || s.Kind >= mention.Number && r.suits(s.Field, m) {
		return max(like, usualLikeness) // a title can be about anything
	}
	return like
}

// prior scores a mention for a slot, leaving aside what models said of that slot.
func (r *reading) prior(s *slot, m mention.Mention) float64 {
	score := r.fit(s.Field, m) + weightLikeness*r.likeness(s, m)
	if m.Whole {
		score += weightWhole
	} else if m.Kind == mention.Name && !r.given(m.Span) {
		score += weightCut
	}
	if part := r.part(m.Span); part == material.Quoted || part == material.Footer {
		score += weightAside
	}
	if m.Span == s.inOrder {
		score += weightInOrder
	}
	from, to := r.scanned.Range(m.Span)
	switch {
	case slices.Contains(s.pointed, m.Span), slices.Contains(s.hinted, m.Span):
		return score + weightPointed
	case m.Kind != mention.Name && slices.ContainsFunc(r.scanned.Words[from:to], func(w mention.Word) bool { return !w.Capital() && (s.Owns(w.Lower) || r.namesField(w.Lower)) }) && to-from <= 2:
		return score + weightOwnWord
	case r.noticed(m.Span), s.misspelt(r.of(m.Span)):
		return score + weightNoticed
	case r.crowded:
		return score + weightCrowded
	case m.Kind <= mention.Term:
		return score + weightUnseen
	}
	return score
}

func (r *reading) namesField(word string) bool {
	return slices.ContainsFunc(r.slots, func(s *slot) bool { return mention.Among(word, s.Words) })
}

// misspelt reports whether a model gave another form of a word, as "windy" is of "windier".
func (s *slot) misspelt(word string) bool {
	return slices.ContainsFunc(s.votes, func(v vote) bool {
		return len(v.places) == 0 && len(v.said) > 4 && !strings.Contains(word, " ") && strings.HasPrefix(word, v.said[:len(v.said)-1])
	})
}

// support is the weight of the votes for a span. One for an overlapping span counts in part.
func (s *slot) support(at span) (sum float64) {
	for _, v := range s.votes {
		share := 0.0
		for _, place := range v.places {
			common := float64(min(at.End, place.End) - max(at.Start, place.Start))
			union := float64(max(at.End, place.End) - min(at.Start, place.Start))
			if place == at {
				share = 1
			} else if common > 0 {
				share = max(share, 0.8*common/union)
			}
		}
		sum += share * v.weight()
	}
	return sum
}

// denial is the weight of the planner's null, if it gave no value in any window. Workers say null too readily to count.
func (s *slot) denial() (weight float64) {
	for _, v := range s.votes {
		switch {
		case v.by.Role != skills.Planner:
		case len(v.places) > 0:
			return 0
		case v.said == "":
			weight = v.weight()
		}
	}
	return weight
}
