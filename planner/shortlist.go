// Package planner decides which skill takes a task, and answers in words when none does.
// It executes nothing. An Index may be used concurrently.
package planner

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"tandem/pool"
	"tandem/skills"
	"tandem/workers"
)

const (
	shortlistLength = 5

	// The embedder decides alone above this similarity, and with this lead over the next skill.
	sureSimilarity = 0.55
	sureMargin     = 0.2

	// Below this similarity the closest skill is merely the least unlike.
	plausibleSimilarity = 0.25
)

// A Match is a skill's similarity to a task.
type Match struct {
	Skill      string  `json:"skill"`
	Similarity float64 `json:"similarity"`
}

// A Shortlist holds the skills closest to a task, best first.
type Shortlist []Match

// Sure reports whether the first skill is so far ahead that no model need be asked.
func (s Shortlist) Sure() bool {
	if len(s) == 0 || s[0].Similarity < sureSimilarity {
		return false
	}
	return len(s) == 1 || s[0].Similarity-s[1].Similarity >= sureMargin
}

// Favours reports whether the skill leads the list and is like the task.
func (s Shortlist) Favours(skill string) bool {
	return len(s) > 0 && s[0].Skill == skill && s[0].Similarity >= plausibleSimilarity
}

// An Index shortlists skills by their descriptions and examples, which it embeds once a model.
type Index struct {
	skills []skills.Skill

	mu      sync.Mutex
	vectors map[embedderID][][]workers.Vector // by skill, then by text
}

type embedderID struct{ model, digest string }

// NewIndex returns an index of the skills. It calls no model.
func NewIndex(all []skills.Skill) *Index {
	return &Index{skills: all, vectors: map[embedderID][][]workers.Vector{}}
}

// Shortlist returns the skills closest to the task.
func (x *Index) Shortlist(ctx context.Context, embedder workers.Embedder, task string) (Shortlist, error) {
	query, by, err := workers.Embed(ctx, embedder, task)
	if err != nil {
		return nil, err
	}
	known, err := x.embedded(ctx, embedder, embedderID{by.Model, by.Digest})
	if err != nil {
		return nil, err
	}
	list := make(Shortlist, len(x.skills))
	for i, skill := range x.skills {
		list[i].Skill = skill.Name
		for _, vector := range known[i] {
			list[i].Similarity = max(list[i].Similarity, query[0].Similarity(vector))
		}
	}
	slices.SortStableFunc(list, func(a, b Match) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return list[:min(len(list), shortlistLength)], nil
}

// embedded holds no lock while it calls the model, so the first tasks may each embed the skills,
// and none waits on another's deadline.
func (x *Index) embedded(ctx context.Context, embedder workers.Embedder, id embedderID) ([][]workers.Vector, error) {
	x.mu.Lock()
	known := x.vectors[id]
	x.mu.Unlock()
	if known != nil || len(x.skills) == 0 {
		return known, nil
	}
	var texts []string
	for _, skill := range x.skills {
		texts = append(texts, skill.Description)
		for _, example := range skill.Examples {
			texts = append(texts, example.Task)
		}
	}
	vectors, by, err := workers.Embed(ctx, embedder, texts...)
	if err != nil {
		return nil, fmt.Errorf("embed the skills: %w", err)
	}
	if (embedderID{by.Model, by.Digest}) != id {
		return nil, fmt.Errorf("%w: the task and the skills were embedded by different models", pool.ErrBadOutput)
	}
	for _, skill := range x.skills {
		count := 1 + len(skill.Examples)
		known, vectors = append(known, vectors[:count]), vectors[count:]
	}
	x.mu.Lock()
	x.vectors[id] = known
	x.mu.Unlock()
	return known, nil
}
