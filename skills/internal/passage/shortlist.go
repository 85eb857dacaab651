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
	score        float64
}

// A corpus is the passages as sentences, in order. It holds no copy of their text.
type corpus struct {
	*literal.Question
	passages  []Passage
	sentences []sentence
	weights   []float64 // of the terms, by their rarity; they sum to one
}

func newCorpus(ctx context.Context, q *literal.Question, passages []Passage) (*corpus, error) {
	c := &corpus{Question: q, passages: passages}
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
		heading, before := p.Heading, literal.Terms(0)
		above, _ := scan(heading)
		for span := range prose.Sentences(p.Text) {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			s := sentence{Span: span, passage: i, heading: heading, setting: above | before}
			s.own, s.revises = scan(span.Of(p.Text))
			if before = s.own; strings.HasPrefix(span.Of(p.Text), "#") {
				heading, above = strings.TrimLeft(span.Of(p.Text), "# "), s.own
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

func (c *corpus) text(i int) string {
	return c.sentences[i].Of(c.passages[c.sentences[i].passage].Text)
}

// follows reports whether sentence i comes straight after another of its passage.
func (c *corpus) follows(i int) bool {
	return i > 0 && i < len(c.sentences) && c.sentences[i-1].passage == c.sentences[i].passage
}

func (c *corpus) settingOf(i int) literal.Setting {
	setting := literal.Setting{Heading: c.sentences[i].heading}
	if c.follows(i) {
		setting.Before = c.text(i - 1)
	}
	return setting
}

// rank returns the positions of the sentences that may answer, best first.
func (c *corpus) rank(ctx context.Context, models skills.Models, q Question) ([]int, error) {
	ranked := make([]int, len(c.sentences))
	for i := range c.sentences {
		s := &c.sentences[i]
		ranked[i], s.score = i, c.weightOf(s.own)+settingWeight*c.weightOf(s.setting&^s.own)
	}
	byScore := func(a, b int) int { return cmp.Or(cmp.Compare(c.sentences[b].score, c.sentences[a].score), a-b) }
	slices.SortFunc(ranked, byScore)
	if len(ranked) > mostEmbedded {
		ranked = ranked[:mostRanked]
	}
	ranked = slices.DeleteFunc(ranked, func(i int) bool { return len(c.Sentence(c.text(i)).Phrases(false)) == 0 })
	if len(ranked) > 0 && c.sentences[ranked[0]].score < clearMatch {
		if err := c.addMeaning(ctx, models, q.Text, ranked); err != nil {
			return nil, err
		}
	}
	if !q.Thorough || len(c.sentences) > mostRanked {
		ranked = slices.DeleteFunc(ranked, func(i int) bool { return c.sentences[i].score < leastScore })
	}
	for _, i := range ranked {
		if (c.Kind.IsDate() || c.Kind.IsFigure()) && c.Sentence(c.text(i)).HasKind() {
			c.sentences[i].score += kindWeight + c.sentences[i].score/4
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
		c.sentences[i].score += weight * max(0, cosines[0][at]-leastMeaning)
	}
	return nil
}
