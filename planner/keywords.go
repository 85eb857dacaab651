package planner

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"tandem/internal/wording"
	"tandem/skills"
)

const (
	// Shared words are a poorer guide than embeddings, so more skills are kept.
	keywordListLength = 8

	// Skills' texts are so short that even "my" and "is" look rare in them.
	shortWord = 3
)

// keywords holds the weight of each word in each skill, by the skill's name.
type keywords map[string]map[string]float64

// newKeywords weighs words as BM25 does: a rare one counts most, and repeats add ever less.
func newKeywords(all []skills.Skill) keywords {
	k, skillsWith := keywords{}, map[string]float64{}
	for _, skill := range all {
		counts := map[string]float64{}
		for _, text := range append(textsOf(skill), wording.Spoken(skill.Name)) {
			for word := range wording.Stems(text) {
				counts[word]++
			}
		}
		for word := range counts {
			skillsWith[word]++
		}
		k[skill.Name] = counts
	}
	for _, counts := range k {
		for word, count := range counts {
			rarity := math.Log(1 + (float64(len(all))-skillsWith[word]+0.5)/(skillsWith[word]+0.5))
			if len(word) <= shortWord {
				rarity /= 3
			}
			counts[word] = rarity * count / (count + 1)
		}
	}
	return k
}

// ByKeyword keeps a prompt short where there is no embedder: of the index's skills in among, it
// returns the eight that share most words with the task. That is no evidence for any of them.
func (x *Index) ByKeyword(task string, among []skills.Skill) []skills.Skill {
	if len(among) <= keywordListLength {
		return among
	}
	words := slices.Sorted(maps.Keys(wording.Stems(task))) // a fixed order gives the same sums in a replay
	scores := map[string]float64{}
	for name, weights := range x.keywords() {
		for _, word := range words {
			scores[name] += weights[word]
		}
	}
	ranked := slices.Clone(among)
	slices.SortStableFunc(ranked, func(a, b skills.Skill) int { return cmp.Compare(scores[b.Name], scores[a.Name]) })
	return ranked[:keywordListLength]
}
