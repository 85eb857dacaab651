// Package planner decides which skill takes a task, and answers in words when none does.
// It executes nothing. An Index may be used concurrently.
package planner

import (
	"cmp"
	"slices"
)

const (
	shortlistLength = 5

	// The embedder decides alone above this similarity, and with this lead over the next skill.
	sureSimilarity = 0.55
	sureMargin     = 0.2

	// Below this similarity the closest skill is merely the least unlike.
	plausibleSimilarity = 0.25

	// From this similarity on, a skill that leads is a rival to one that knows the task by its wording.
	rivalSimilarity = 0.4

	// A skill this far behind the closest is not worth its place in a prompt.
	contenderMargin = 0.2

	// Below this similarity a skill and a task have nothing to do with each other.
	unrelatedSimilarity = 0.12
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

// Allows reports whether the skill is like the task, and no other is much like it.
func (s Shortlist) Allows(skill string) bool {
	if !slices.ContainsFunc(s, func(m Match) bool { return m.Skill == skill && m.Similarity >= plausibleSimilarity }) {
		return false
	}
	if s[0].Skill != skill {
		return s[0].Similarity < rivalSimilarity
	}
	return len(s) == 1 || s[1].Similarity < sureSimilarity
}

// Unrelated reports whether the embedder made something of the task, and no skill is at all like it.
func (s Shortlist) Unrelated() bool {
	return len(s) > 0 && s[0].Similarity != 0 && s[0].Similarity < unrelatedSimilarity
}

// Contenders returns the skills that are close enough to the first for a model to choose among.
func (s Shortlist) Contenders() Shortlist { return s.Within(contenderMargin) }

// Within returns the skills that are less than the margin behind the first.
func (s Shortlist) Within(margin float64) Shortlist {
	return slices.DeleteFunc(slices.Clone(s), func(m Match) bool { return s[0].Similarity-m.Similarity >= margin })
}

// Among returns the five closest of the skills that are eligible.
func (s Shortlist) Among(eligible func(skill string) bool) Shortlist {
	var kept Shortlist
	for _, m := range s {
		if len(kept) < shortlistLength && eligible(m.Skill) {
			kept = append(kept, m)
		}
	}
	return kept
}

func (s Shortlist) sort() {
	slices.SortStableFunc(s, func(a, b Match) int { return cmp.Compare(b.Similarity, a.Similarity) })
}
