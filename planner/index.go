package planner

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"tandem/internal/wording"
	"tandem/skills"
	"tandem/workers"
)

// An Index shortlists skills by their descriptions and examples, which it embeds once a model.
type Index struct {
	skills   []skills.Skill
	texts    []string // what the skills are known by
	owners   []int    // the skill of each text
	vectors  *workers.VectorCache
	keywords func() keywords

	warm    atomic.Bool
	warming chan struct{} // a lock that a context can give up on
}

// NewIndex returns an index of the skills. It calls no model.
func NewIndex(all []skills.Skill) *Index { return NewCachedIndex(all, &workers.VectorCache{}) }

// NewCachedIndex returns an index that embeds only the texts that the cache lacks.
func NewCachedIndex(all []skills.Skill, vectors *workers.VectorCache) *Index {
	x := &Index{skills: all, vectors: vectors, warming: make(chan struct{}, 1)}
	x.keywords = sync.OnceValue(func() keywords { return newKeywords(all) })
	for i, skill := range all {
		for _, text := range textsOf(skill) {
			x.texts, x.owners = append(x.texts, text), append(x.owners, i)
		}
	}
	return x
}

// textsOf lets a name such as get_exchange_rate stand in for the examples that a skill lacks.
func textsOf(skill skills.Skill) []string {
	texts := []string{skill.Description}
	for _, example := range skill.Examples {
		texts = append(texts, example.Task)
	}
	if name := wording.Spoken(skill.Name); len(skill.Examples) == 0 && strings.Contains(name, " ") {
		texts = append(texts, name)
	}
	return texts
}

// Shortlist returns the skills closest to the task.
func (x *Index) Shortlist(ctx context.Context, embedder workers.Embedder, task string) (Shortlist, error) {
	all, err := x.Rank(ctx, embedder, task)
	return all[:min(len(all), shortlistLength)], err
}

// Rank returns every skill, the closest to the task first.
func (x *Index) Rank(ctx context.Context, embedder workers.Embedder, task string) (Shortlist, error) {
	if !x.warm.Load() { // the first tasks take turns, or each would embed every skill
		select {
		case x.warming <- struct{}{}:
			defer func() { <-x.warming }()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	scores, err := x.vectors.Compare(ctx, embedder, []string{task}, x.texts)
	if err != nil {
		return nil, fmt.Errorf("compare the task with the skills: %w", err)
	}
	x.warm.Store(true)
	list := make(Shortlist, len(x.skills))
	for i, score := range scores[0] {
		if m := &list[x.owners[i]]; m.Skill == "" || score > m.Similarity {
			*m = Match{Skill: x.skills[x.owners[i]].Name, Similarity: score}
		}
	}
	list.sort()
	return list, nil
}
