package harness

import (
	"context"
	"slices"

	"tandem/planner"
	"tandem/skills"
)

// A task's own skills have no examples, and a task is less like a description than like an
// example, so these similarities differ from those for registered skills.
const (
	offerUnlike = 0.2  // below this, no skill is worth a model's time
	offerLike   = 0.45 // above this the embedder chooses alone, if no other skill is within the margin
	offerMargin = 0.08
	offerSure   = 0.65 // above this a skill is meant even if the task cannot fill its form

	// Small models say yes to any tool, but less surely to a wrong one. Where an endpoint
	// reports no odds, the embedder must second the yes.
	sureOdds      = 0.95
	offerSeconded = 0.5
)

// An offered is the choice of one of the task's own skills, and how well founded it is.
type offered struct {
	choice
	similarity float64 // zero with no embedder
	odds       float64 // zero unless a model chose, and its endpoint reports them
}

func (r *run) chooseOffer(ctx context.Context, among []skills.Skill) (offered, error) {
	if r.task.Skill != "" {
		return offered{choice: choice{skill: named(among, r.task.Skill), by: byCaller}}, nil
	}
	if err := r.makeShortlist(ctx, among); err != nil {
		return offered{}, err
	}
	if len(r.shortlist) == 0 || r.shortlist[0].Similarity == 0 {
		r.shortlist = nil
		return r.askForOffer(ctx, r.contenders(among))
	}
	switch best, rivals := r.shortlist[0], listed(among, r.shortlist.Within(offerMargin)); {
	case best.Similarity < offerUnlike:
		return offered{choice: choice{by: byEmbedder}}, nil
	case best.Similarity >= offerLike && len(rivals) == 1:
		return offered{choice: choice{skill: rivals[0], by: byEmbedder, among: r.contenders(among)}, similarity: best.Similarity}, nil
	default:
		return r.askForOffer(ctx, rivals)
	}
}

func (r *run) askForOffer(ctx context.Context, among []skills.Skill) (offered, error) {
	tier := r.decider()
	r.progress("the %s is choosing a skill", tier)
	picked, err := planner.RouteWithOdds(ctx, r.model(tier, cachedWillDo), r.task.Input, among)
	o := offered{choice: choice{skill: named(among, picked.Label), by: string(tier), model: picked.By, among: among}, odds: picked.Odds}
	if i := slices.IndexFunc(r.shortlist, func(m planner.Match) bool { return m.Skill == picked.Label }); i >= 0 {
		o.similarity = r.shortlist[i].Similarity
	}
	return o, err
}

// meantAnyway reports whether the task asks for the skill though it lacks a value for it. More
// often than not, a form that cannot be filled shows that the task is about something else.
func (r *run) meantAnyway(ctx context.Context, o offered) (bool, error) {
	if o.by == byCaller || o.similarity >= offerSure {
		return true, nil
	}
	if o.by == byEmbedder {
		var err error
		if o, err = r.askForOffer(ctx, []skills.Skill{o.skill}); err != nil {
			return false, err
		}
	}
	seconded := len(r.shortlist) == 0 || o.similarity >= offerSeconded
	return !o.none() && (o.odds >= sureOdds || o.odds == 0 && seconded), nil
}
