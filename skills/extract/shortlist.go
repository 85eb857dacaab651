package extract

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"tandem/internal/document"
	"tandem/skills/extract/internal/mention"
	"tandem/skills/extract/internal/plan"
)

const (
	windowBytes  = 3600 // of material in one prompt
	passageBytes = 600
	mostWindows  = 4
	mostCompared = 64 // passages that go to the embedder
)

// A window is the passages that a model is shown in one call.
type window []span

func (c *corpus) show(w window) string {
	texts := make([]string, len(w))
	for i, s := range w {
		texts[i] = c.of(s)
	}
	return strings.Join(texts, "\n\n")
}

func (c *corpus) passages() (all []span) {
	for _, s := range c.sources {
		if s.material.End-s.material.Start <= windowBytes {
			all = append(all, s.material)
			continue
		}
		for _, p := range (&document.Document{Text: c.of(s.material)}).Split(passageBytes) {
			at := s.material.Start + p.Start
			all = append(all, span{Start: at, End: at + len(p.Text)})
		}
	}
	return all
}

func pack(passages []span) (windows []window) {
	size := 0
	for _, p := range passages {
		if size += p.End - p.Start; len(windows) == 0 || size > windowBytes {
			windows, size = append(windows, nil), p.End-p.Start
		}
		windows[len(windows)-1] = append(windows[len(windows)-1], p)
	}
	return windows
}

// shortlist fills the windows that the task can pay for. If the material is longer, each field in
// turn adds the passage that is most about it.
func (r *reading) shortlist(ctx context.Context, most int) error {
	all := r.passages()
	if r.windows = pack(all); len(r.windows) <= most {
		return nil
	}
	scores, err := r.rank(ctx, all)
	if err != nil {
		return err
	}
	taken := make([]bool, len(all))
	var chosen []span
	for turn := 0; ; turn++ {
		best := -1
		for i, score := range scores[turn%len(scores)] {
			if !taken[i] && (best < 0 || score > scores[turn%len(scores)][best]) {
				best = i
			}
		}
		more := append(slices.Clone(chosen), all[best])
		slices.SortFunc(more, func(a, b span) int { return cmp.Compare(a.Start, b.Start) })
		if len(pack(more)) > most {
			break
		}
		chosen, taken[best] = more, true
	}
	r.windows = pack(chosen)
	for i, p := range all {
		if !taken[i] {
			r.skipped = append(r.skipped, p)
		}
	}
	r.notice("the models read the %d of %d passages that are most about the fields", len(chosen), len(all))
	return nil
}

// rank scores each passage for each field, by its words and then by the embedder.
func (r *reading) rank(ctx context.Context, passages []span) ([][]float64, error) {
	leaves := r.root.Leaves()
	lower := make([]string, len(passages))
	for i, p := range passages {
		lower[i] = strings.ToLower(r.of(p))
	}
	scores, best, meanings := make([][]float64, len(leaves)), make([]float64, len(passages)), make([]string, len(leaves))
	for i, f := range leaves {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		scores[i], meanings[i] = wordScores(f, lower), meaning(f)
		for j, score := range scores[i] {
			best[j] = max(best[j], score)
		}
	}
	order := make([]int, len(passages))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(best[b], best[a]) })
	var texts []string
	for _, i := range order[:min(len(order), mostCompared)] {
		texts = append(texts, r.of(passages[i]))
	}
	likeness, err := r.models.Compare(ctx, texts, meanings)
	for n, row := range likeness {
		for i, like := range row {
			scores[i][order[n]] += like
		}
	}
	return scores, err
}

// wordScores gives a passage up to 1 for each of the field's words that it holds, by how rare the word is.
func wordScores(f *plan.Field, passages []string) []float64 {
	scores := make([]float64, len(passages))
	words := slices.DeleteFunc(plan.Words(meaning(f)), mention.IsFunctionWord)
	if f.Kind == mention.Email {
		words = append(words, "@")
	}
	for _, word := range words {
		var holders []int
		for i, p := range passages {
			if strings.Contains(p, strings.TrimSuffix(word, "s")) {
				holders = append(holders, i)
			}
		}
		for _, i := range holders {
			scores[i] += 1 - math.Log(float64(len(holders)))/math.Log(float64(len(passages)+1))
		}
	}
	return scores
}

// skippedCouldMatter reports whether a passage that no model read might hold another value for the field.
func (r *reading) skippedCouldMatter(f *plan.Field) bool {
	return slices.ContainsFunc(r.skipped, func(p span) bool {
		lower := strings.ToLower(r.of(p))
		return !slices.ContainsFunc(f.Qualifiers, func(word string) bool { return !strings.Contains(lower, word[:min(len(word), 5)]) })
	})
}
