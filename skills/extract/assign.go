package extract

import (
	"cmp"
	"context"
	"slices"
)

// weigh gives each slot its best option, such that no two overlap.
func (r *reading) weigh(ctx context.Context) error {
	candidates := r.candidates()
	if err := r.compare(ctx, candidates); err != nil {
		return err
	}
	for _, s := range r.slots {
		null := option{score: weightNull + weightDenial*s.denial()}
		if s.Required && !s.Nullable() {
			null.score = weightNull
		}
		s.options, s.choice, s.outscored = []option{null}, null, nil
		for _, m := range candidates {
			o := option{Mention: m, score: r.prior(s, m) + max(0, s.support(m.Span)-weightDenial*s.denial())}
			if o.score <= null.score {
				s.outscored = append(s.outscored, o)
				continue
			}
			if o.conversion = r.convert(s.Field, r.of(m.Span)); !o.null() {
				s.options = append(s.options, o)
			}
		}
		slices.SortStableFunc(s.options, func(a, b option) int { return cmp.Compare(b.score, a.score) })
		s.options = append(s.options[:min(len(s.options)-1, mostOptions)], null)
	}
	for improved := true; improved; {
		improved = false
		for i, a := range r.slots {
			for _, b := range r.slots[i:] {
				improved = r.improve(a, b) || improved
			}
		}
	}
	return nil
}

// improve chooses anew for two slots together, and reports whether that raised their score.
func (r *reading) improve(a, b *slot) (improved bool) {
	const noise = 1e-9
	for _, x := range a.options {
		for _, y := range b.options {
			compatible := a != b && !x.Overlaps(y.Span) || a == b && x.Span == y.Span
			if compatible && x.score+y.score > a.choice.score+b.choice.score+noise && r.isFree(x, a, b) && r.isFree(y, a, b) {
				a.choice, b.choice, improved = x, y, true
			}
		}
	}
	return improved
}

// isFree reports whether no slot but these two has taken any of an option's span.
func (r *reading) isFree(o option, a, b *slot) bool {
	return !slices.ContainsFunc(r.slots, func(s *slot) bool { return s != a && s != b && s.choice.Overlaps(o.Span) })
}
