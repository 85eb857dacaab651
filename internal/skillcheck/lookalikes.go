package skillcheck

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"tandem/pool"
	"tandem/skills"
	"tandem/workers"
)

// findClaims warns of an example that another skill's parser takes, before any routing.
func (k *checkup) findClaims() {
	if k.Path == "" {
		return
	}
	for i, example := range k.Skill.Examples {
		for _, other := range k.Skills.All() {
			if applied, offered := k.rival(other, example.Task); offered && applied.Parse != nil {
				if _, claimed := applied.Parse(example.Task); claimed {
					k.find(Warning, k.lineOf(i), "%q never reaches this skill, since the parser of %s takes it: "+
						"reword it, or name this skill %[2]s to replace that one", example.Task, other.Name)
				}
			}
		}
	}
}

// A text is a description or an example's task: what the router knows a skill by.
type text struct {
	words   string
	example int // -1 for the description
}

func textsOf(skill skills.Skill) []text {
	texts := []text{{skill.Description, -1}}
	for i, example := range skill.Examples {
		texts = append(texts, text{example.Task, i})
	}
	return texts
}

// A scale measures how alike two of the skills' texts are, from 0 to 1.
type scale struct {
	by       string
	likeness func(a, b string) float64
	close    float64 // from here, a text that is nearer to another skill than to its own is at risk
	same     float64 // from here, it is at risk whatever else its skill has
}

// mostLookalikes keeps the report short when many skills are copies of one.
const mostLookalikes = 3

// A lookalike is another skill, with the two texts that put it nearest.
type lookalike struct {
	skill        string
	ours, theirs text
	likeness     float64
}

// findLookalikes warns of the skills that the router may take for this one, or this one for.
func (k *checkup) findLookalikes(ctx context.Context) {
	if k.scale == nil {
		k.scale = k.newScale(ctx)
	}
	var found []lookalike
	for _, other := range k.Skills.All() {
		if l := k.compareWith(other); l.likeness > 0 {
			found = append(found, l)
		}
	}
	slices.SortStableFunc(found, func(a, b lookalike) int { return cmp.Compare(b.likeness, a.likeness) })
	for _, l := range found[:min(len(found), mostLookalikes)] {
		k.find(Warning, k.lineOf(l.ours.example), "the router may confuse %s with %s: %q is like its %q (%.0f%% by %s): "+
			"reword one, or make them one skill with a field that chooses", k.Name, l.skill, l.ours.words, l.theirs.words, 100*l.likeness, k.scale.by)
	}
	if len(found) > mostLookalikes {
		k.find(Note, 0, "only the %d closest of its %d lookalikes are named", mostLookalikes, len(found))
	}
}

// compareWith gives a likeness of zero if the two skills can be told apart.
func (k *checkup) compareWith(other skills.Skill) (nearest lookalike) {
	own, others := textsOf(k.Skill), textsOf(other)
	for _, a := range own {
		for _, b := range others {
			likeness := k.scale.likeness(a.words, b.words)
			if likeness <= nearest.likeness || !k.scale.confuses(likeness, a, own) && !k.scale.confuses(likeness, b, others) {
				continue
			}
			if _, offered := k.rival(other, a.words); offered {
				nearest = lookalike{other.Name, a, b, likeness}
			}
		}
	}
	return nearest
}

// confuses reports whether a text with this likeness to another skill may be drawn away from its own.
func (s *scale) confuses(likeness float64, t text, own []text) bool {
	return likeness >= s.same || likeness >= s.close && !slices.ContainsFunc(own, func(kin text) bool {
		return kin != t && s.likeness(t.words, kin.words) > likeness
	})
}

func (k *checkup) newScale(ctx context.Context) *scale {
	var all []string
	for _, skill := range k.Skills.All() {
		for _, t := range textsOf(skill) {
			all = append(all, t.words)
		}
	}
	if k.Models == nil {
		return byWording(all)
	}
	s, err := byEmbedder(ctx, k.Models, all)
	if err != nil {
		k.find(Note, 0, "the skills are compared by wording, without the embedder: %v", err)
		return byWording(all)
	}
	return s
}

func byEmbedder(ctx context.Context, models *pool.Pool, texts []string) (*scale, error) {
	const perCall = 64
	embed := func(ctx context.Context, req pool.EmbedRequest) (pool.Embeddings, error) {
		req.Tier = pool.Embedder
		return models.Embed(ctx, req)
	}
	vectors := map[string]workers.Vector{}
	for part := range slices.Chunk(texts, perCall) {
		made, _, err := workers.Embed(ctx, embed, part...)
		if err != nil {
			return nil, err
		}
		for i, vector := range made {
			vectors[part[i]] = vector
		}
	}
	return &scale{by: "the embedder", close: 0.6, same: 0.85, likeness: func(a, b string) float64 { return vectors[a].Similarity(vectors[b]) }}, nil
}

// byWording takes the cosine of two texts' sets of telling words.
func byWording(texts []string) *scale {
	sets := map[string][]string{}
	for _, t := range texts {
		sets[t] = tellingWords(t)
	}
	return &scale{by: "wording", close: 0.5, same: 0.8, likeness: func(a, b string) float64 {
		shared := 0
		for _, word := range sets[a] {
			if slices.Contains(sets[b], word) {
				shared++
			}
		}
		if shared < 2 && a != b { // one word in common is chance
			return 0
		}
		return float64(shared) / math.Sqrt(float64(max(len(sets[a])*len(sets[b]), 1)))
	}}
}

const framingWords = " an and are at be by can could do does for from give has have how in is it its many me much my " +
	"of on or our please tell that the there this to we what when which will with would you "

func tellingWords(text string) (words []string) {
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if stem := strings.TrimSuffix(word, "s"); len(word) > 1 && !strings.Contains(framingWords, " "+word+" ") && !slices.Contains(words, stem) {
			words = append(words, stem)
		}
	}
	return words
}
