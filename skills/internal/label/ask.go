package label

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/wording"
	"tandem/skills"
	"tandem/skills/internal/material"
)

const (
	mostShown     = 40 // labels in one prompt
	mostExplained = 12 // up to here, labels with meanings are all shown, in a prefix that the server keeps
	shortlisted   = 4  // labels that the embedder passes on; twice as many of a large set

	// noneFits is offered where the set has no catch-all, so that a model need not force a fit.
	noneFits = "none of these"
)

// A ballot is the question that models are asked about a text.
type ballot struct {
	set     Set
	text    string
	offered []int // in the set's order, so that the embedder's ranking does not show
	escape  bool  // noneFits is offered too
}

// A vote is a model's reading.
type vote struct {
	by     skills.Reader
	chosen []int   // empty if no label fits
	odds   float64 // negative where the endpoint reports none
}

// assured reports whether the model gave its answer at least these odds, as far as is known.
func (v vote) assured(odds float64) bool { return v.odds < 0 || v.odds >= odds }

// explained reports whether the labels come with more than names. That a catch-all is for the rest goes without saying.
func (s Set) explained() bool {
	return slices.ContainsFunc(s.Labels, func(l Label) bool { return !l.CatchAll && l.Meaning != "" || len(l.Examples) > 0 })
}

// ballot offers all the labels, or those that lead the ranking.
func (s Set) ballot(text string, ranking []int) ballot {
	b := ballot{set: s, text: text}
	keep := len(s.Labels)
	switch {
	case ranking == nil:
		ranking, keep = s.ranked(s.sharedWords(text)), mostShown
	case s.Many:
		keep = mostExplained
	case len(s.Labels) > mostShown:
		keep = 2 * shortlisted
	case len(s.Labels) > mostExplained || !s.explained():
		keep = shortlisted
	}
	none := s.catchAlls()
	if len(none) > 1 && isNull(s.Labels[none[len(none)-1]]) {
		none = none[:len(none)-1]
	}
	b.offered = append(slices.Sorted(slices.Values(ranking[:min(keep, len(ranking))])), none...)
	b.escape = len(none) == 0 && s.topical() && !s.Many
	return b
}

// sharedWords scores labels by the words that they share with a text, for want of an embedder.
func (s Set) sharedWords(text string) []float64 {
	has := wording.Stems(text)
	scores := make([]float64, len(s.Labels))
	for i, l := range s.Labels {
		for stem := range wording.Stems(material.Words(l.Name), l.Meaning) {
			if has[stem] {
				scores[i]++
			}
		}
	}
	return scores
}

// names returns what the offered labels are called: in plain words, which models read best, unless two would be alike.
func (b ballot) names() []string {
	var plain, exact []string
	for _, i := range b.offered {
		name := b.set.Labels[i].Name
		plain, exact = append(plain, strings.ReplaceAll(name, "_", " ")), append(exact, name)
	}
	if len(slices.Compact(slices.Sorted(slices.Values(plain)))) < len(plain) {
		plain = exact
	}
	if b.escape {
		plain = append(plain, noneFits)
	}
	return plain
}

// cast asks a model. A second reading sees the labels in the opposite order.
func (b ballot) cast(ctx context.Context, models skills.Models, role skills.Role, second bool) (vote, error) {
	if second {
		b.offered = slices.Clone(b.offered)
		slices.Reverse(b.offered)
	}
	names := b.names()
	q := b.question(names)
	q.Second, q.Shuffled, q.Odds = second, second, true
	answer, err := models.Fill(ctx, role, q)
	if err != nil {
		return vote{}, err
	}
	filled, _ := jsonobj.Parse(answer.Value)
	picked := make([]string, 1)
	var into any = &picked[0]
	if b.set.Many {
		into = &picked
	}
	if err := json.Unmarshal(filled.Get(b.key()), into); err != nil {
		return vote{}, fmt.Errorf("read the chosen label: %w", err)
	}
	v := vote{by: answer.By, odds: -1}
	if odds, known := answer.Odds[b.key()]; known {
		v.odds = odds
	}
	for n, i := range b.offered {
		if slices.Contains(picked, names[n]) {
			v.chosen = append(v.chosen, i)
		}
	}
	slices.Sort(v.chosen)
	return v, nil
}
