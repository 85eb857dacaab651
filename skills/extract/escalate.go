package extract

import (
	"cmp"
	"context"
	"slices"

	"tandem/skills"
)

// clearLead is the score by which a choice must beat its rivals for the planner to be spared it.
const clearLead = 0.3

// worthRereading narrows the uncovered slots to the close calls, if a clear choice already keeps the
// result from being verified. A second reading of the others could not change the verdict, and
// would seldom change a value.
func (r *reading) worthRereading(ctx context.Context, uncovered []*slot) []*slot {
	if !r.leadsAreTelling(ctx) {
		return uncovered
	}
	var closeCalls []*slot
	verifiable := true
	for _, s := range r.slots {
		readers, doubt := r.cover(s)
		doubted := cmp.Or(doubt, r.overlooked(s)) != ""
		// Code does not weigh a phrase that no model gave, so a doubted null is no clear choice.
		if slices.Contains(uncovered, s) && (len(s.missed) > 0 || s.choice.null() && doubted || r.lead(s) < clearLead) {
			closeCalls = append(closeCalls, s)
		} else if doubted || len(readers) == 0 {
			verifiable = false
		}
	}
	if verifiable {
		return uncovered
	}
	return closeCalls
}

// leadsAreTelling reports whether the scores rest on a sound worker and the embedder, and take in all of the task.
func (r *reading) leadsAreTelling(ctx context.Context) bool {
	return !r.task.Fast && !r.crowded && len(r.specifics) == 0 && len(r.likenesses) > 0 && !r.answeredFromMemory() &&
		r.models.HasVote(ctx, skills.Worker, skills.Copying)
}

// lead is the least that the scores would lose if a slot had another value. A slot that gives up its
// span for that falls back on its next option.
func (r *reading) lead(s *slot) float64 {
	least := s.choice.score
	for _, o := range slices.Concat(s.options, s.outscored) {
		if o.Span == s.choice.Span {
			continue
		}
		loss := s.choice.score - o.score
		for _, other := range r.slots {
			if other != s && other.choice.Overlaps(o.Span) {
				next := slices.IndexFunc(other.options, func(x option) bool { return !x.Overlaps(o.Span) && r.isFree(x, s, other) })
				loss += other.choice.score - other.options[next].score // null is always free
			}
		}
		least = min(least, loss)
	}
	return least
}
