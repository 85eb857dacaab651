package passage

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"tandem/skills"
	"tandem/skills/internal/passage/internal/literal"
	"tandem/skills/internal/passage/internal/prose"
)

const (
	settingWeight = 0.4  // of a word that only the heading or the sentence before has
	kindWeight    = 0.15 // of having a date or figure, when one is asked for
	meaningWeight = 0.6  // of the embedder's cosine

	clearMatch   = 0.6  // a score at which the embedder is not asked
	leastScore   = 0.25 // below which a sentence does not bear on the question
	leastMeaning = 0.2  // a cosine that unrelated texts reach

	mostRanked   = 48      // sentences that are looked at closely
	mostEmbedded = 200     // sentences that are all compared by meaning; beyond that, only those ranked
	mostWords    = 1 << 16 // whose matches are remembered
)

// A sentence is one of a passage's, with the question's terms that it has.
type sentence struct {
	prose.Span
	passage      int
	heading      string
	own, setting literal.Terms
	revises      bool // it may take back what another says
}

// An entry is a sentence as a corpus keeps it, which may be by the million.
type entry struct {
	start, end, section int32
	revises             bool
	own                 literal.Terms
}

// A section is the part of a passage that stands under one heading.
type section struct {
	passage int
	heading string
	terms   literal.Terms
}

// A corpus is the passages as sentences, in order. It holds no copy of their text.
type corpus struct {
	*literal.Question
	passages  []Passage
	sections  []section
	sentences []entry
	scores    map[int]float64 // of the sentences that were ranked
	weights   []float64       // of the terms, by their rarity; they sum to one
}

func newCorpus(ctx context.Context, q *literal.Question, passages []Passage) (*corpus, error) {
	c := &corpus{Question: q, passages: passages, scores: map[int]float64{}}
	known := map[string]literal.Terms{}
	scan := func(text string) (terms literal.Terms, revises bool) {
		for _, t := range q.Language.Tokens(text) {
			matched, ok := known[t.Text]
			if !ok {
				if matched = q.Match(t); len(known) < mostWords && t.IsContent() {
					known[t.Text] = matched
				}
			}
			terms, revises = terms|matched, revises || t.Is(prose.Revision)
		}
		return terms, revises
	}
	for i, p := range passages {
		above, _ := scan(p.Heading)
		c.sections = append(c.sections, section{i, p.Heading, above})
		for span := range prose.Sentences(p.Text) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			s := entry{start: int32(span.Start), end: int32(span.End), section: int32(len(c.sections) - 1)}
			s.own, s.revises = scan(span.Of(p.Text))
			if strings.HasPrefix(span.Of(p.Text), "#") {
				c.sections = append(c.sections, section{i, strings.TrimLeft(span.Of(p.Text), "# "), s.own})
			}
			c.sentences = append(c.sentences, s)
		}
	}
	c.weigh()
	return c, nil
}

func (c *corpus) weigh() {
	c.weights = make([]float64, len(c.Terms))
	sum := 0.0
	for term := range c.weights {
		with := 0
		for _, s := range c.sentences {
			with += int(s.own >> term & 1)
		}
		// A word that no sentence has counts as a rare one, and no more: it may be a synonym.
		c.weights[term] = math.Log(1 + float64(len(c.sentences)+1)/float64(max(with, 1)))
		sum += c.weights[term]
	}
	for term := range c.weights {
		c.weights[term] /= sum
	}
}

func (c *corpus) weightOf(terms literal.Terms) (sum float64) {
	for term, weight := range c.weights {
		sum += weight * float64(terms>>term&1)
	}
	return sum
}

func (c *corpus) at(i int) sentence {
	e := c.sentences[i]
	under := c.sections[e.section]
	s := sentence{prose.Span{Start: int(e.start), End: int(e.end)}, under.passage, under.heading, e.own, under.terms, e.revises}
	if c.follows(i) {
		s.setting |= c.sentences[i-1].own
	}
	return s
}

func (c *corpus) passageOf(i int) int { return c.sections[c.sentences[i].section].passage }

func (c *corpus) text(i int) string {
	return c.passages[c.passageOf(i)].Text[c.sentences[i].start:c.sentences[i].end]
}

// follows reports whether sentence i comes straight after another of its passage.
func (c *corpus) follows(i int) bool {
	return i > 0 && i < len(c.sentences) && c.passageOf(i-1) == c.passageOf(i)
}

func (c *corpus) settingOf(i int) literal.Setting {
	setting := literal.Setting{Heading: c.at(i).heading}
	if c.follows(i) {
		setting.Before = c.text(i - 1)
	}
	return setting
}

// rank returns the positions of the sentences that may answer, best first.
func (c *corpus) rank(ctx context.Context, models skills.Models, q Question) ([]int, error) {
	most := len(c.sentences)
	if most > mostEmbedded {
		most = mostRanked
	}
	var ranked []int
	byScore := func(a, b int) int { return cmp.Or(cmp.Compare(c.scores[b], c.scores[a]), a-b) }
	for i := range c.sentences {
		s := c.at(i)
		if score := c.weightOf(s.own) + settingWeight*c.weightOf(s.setting&^s.own); i < most || score > c.scores[ranked[most-1]] {
			c.scores[i] = score
			place, _ := slices.BinarySearchFunc(ranked, i, byScore)
			ranked = slices.Insert(ranked, place, i)[:min(i+1, most)]
		}
	}
	ranked = slices.DeleteFunc(ranked, func(i int) bool { return len(c.Sentence(c.text(i)).Phrases(false)) == 0 })
	if len(ranked) > 0 && c.scores[ranked[0]] < clearMatch {
		if err := c.addMeaning(ctx, models, q.Text, ranked); err != nil {
			return nil, err
		}
	}
	if !q.Thorough || len(c.sentences) > mostRanked {
		ranked = slices.DeleteFunc(ranked, func(i int) bool { return c.scores[i] < leastScore })
	}
	for _, i := range ranked {
		if (c.Kind.IsDate() || c.Kind.IsFigure()) && c.Sentence(c.text(i)).HasKind() {
			c.scores[i] += kindWeight + c.scores[i]/4
		}
	}
	slices.SortFunc(ranked, byScore)
	return ranked, nil
}

func (c *corpus) addMeaning(ctx context.Context, models skills.Models, question string, among []int) error {
	texts := make([]string, len(among))
	for at, i := range among {
		texts[at] = oneLine(c.text(i))
	}
	cosines, err := models.Compare(ctx, []string{question}, texts)
	if cosines == nil {
		return err
	}
	weight := meaningWeight
	if !c.Language.IsEnglish() {
		weight /= 2 // the usual small embedders know little else
	}
	for at, i := range among {
		c.scores[i] += weight * max(0, cosines[0][at]-leastMeaning)
	}
	return nil
}
