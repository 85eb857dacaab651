package harness

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tandem/internal/numword"
	"tandem/planner"
	"tandem/pool"
	"tandem/skills"
)

// makeShortlist leaves the list empty if there is no embedder or it fails.
func (r *run) makeShortlist(ctx context.Context, among []skills.Skill) error {
	eligible := map[string]bool{}
	for _, skill := range among {
		eligible[skill.Name] = true
	}
	if !r.ranked {
		if err := r.rank(ctx, eligible); err != nil {
			return err
		}
	}
	r.shortlist = r.ranking.Among(func(skill string) bool { return eligible[skill] })
	return nil
}

// rank asks the embedder once a task. It keeps the closest of the eligible skills and of the
// intended ones, which are routed among next if none of the others fits.
func (r *run) rank(ctx context.Context, eligible map[string]bool) (err error) {
	r.ranked = true
	if r.task.Mode != Auto || len(r.available(pool.Embedder)) == 0 {
		return nil
	}
	var all planner.Shortlist
	if r.tape != nil {
		all = r.tape.shortlist
	} else {
		r.announceLoad(pool.Embedder)
		all, err = r.index.Rank(ctx, r.embed, r.task.Input)
	}
	if r.fatal(ctx, err) {
		return err
	}
	if err != nil {
		r.notice("the task was routed without the embedder: %v", err)
		return nil
	}
	r.ranking = slices.Concat(
		all.Among(func(skill string) bool { return eligible[skill] }),
		all.Among(func(skill string) bool { return r.intended[skill] && !eligible[skill] }))
	scores := make([]string, len(r.ranking))
	for i, m := range r.ranking {
		scores[i] = fmt.Sprintf("%s %.2f", m.Skill, m.Similarity)
	}
	r.trace(Event{Kind: EventShortlist, Text: strings.Join(scores, ", ")}, r.ranking)
	return nil
}

// nothingIsLike reports whether no model need be asked to choose.
func (r *run) nothingIsLike(among []skills.Skill) bool {
	switch {
	case len(r.shortlist) == 0 || r.intended[among[0].Name]:
		return false
	case slices.Contains(slices.Collect(maps.Values(r.intended)), true): // a rival must have a claim to the task
		return r.shortlist[0].Similarity != 0 && !r.shortlist.Favours(r.shortlist[0].Skill)
	}
	// An embedder goes by subject, and a word problem may be about anything.
	return r.shortlist.Unrelated() && len(numword.Find(r.task.Input)) == 0
}

// unrivalled returns the one skill that knows the task's wording, if the embedder sees no other for it.
func (r *run) unrivalled(among []skills.Skill) (skills.Skill, bool) {
	likely := slices.DeleteFunc(slices.Clone(among), func(s skills.Skill) bool { return !r.likely[s.Name] })
	if len(likely) != 1 || likely[0].Effect != skills.Read || !r.shortlist.Allows(likely[0].Name) {
		return skills.Skill{}, false
	}
	return likely[0], true
}

// contenders returns the few skills that a model chooses among, however many there are.
func (r *run) contenders(among []skills.Skill) []skills.Skill {
	if len(r.shortlist) == 0 {
		return r.index.ByKeyword(r.task.Input, among)
	}
	return listed(among, r.shortlist.Contenders())
}

func listed(among []skills.Skill, list planner.Shortlist) []skills.Skill {
	kept := make([]skills.Skill, len(list))
	for i, m := range list {
		kept[i] = named(among, m.Skill)
	}
	return kept
}
