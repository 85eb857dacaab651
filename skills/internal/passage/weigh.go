package passage

import (
	"fmt"
	"slices"
	"strings"

	"tandem/skills"
	"tandem/skills/internal/passage/internal/literal"
	"tandem/skills/internal/passage/internal/prose"
)

const (
	revisionReach = 2   // sentences after the quote, which can take it back without naming it
	sameSubject   = 0.3 // the weight of shared words at which a revision further off may be about it
	sameQuestion  = 0.7 // and at which another sentence may answer too
)

// findings keeps the first answer of each passage.
func (r *reading) findings(leads []*lead) (found Findings) {
	for _, l := range leads {
		f, ok := r.finding(l)
		if ok && !slices.ContainsFunc(found.All, func(other Finding) bool { return other.Passage == f.Passage }) {
			found.All = append(found.All, f)
		}
	}
	for i, f := range found.All {
		// A guess at a doubtful sentence does not outweigh a plain statement: rival judges those.
		other := slices.IndexFunc(found.All, func(other Finding) bool { return !Same(f.Answer, other.Answer) })
		if other >= 0 && len(f.Gaps) > 0 {
			found.All[i].Gaps = append(f.Gaps, fmt.Sprintf("%s was read as saying %q", found.All[other].Source.Name, found.All[other].Answer))
		}
	}
	return found
}

// finding weighs what was made of a lead. Models alone, however many agree, leave a gap: they can
// all take a sentence that is merely like the question for one that answers it.
func (r *reading) finding(l *lead) (Finding, bool) {
	s := r.sentences[l.at]
	p := r.passages[s.passage]
	f := Finding{Passage: s.passage, Offset: s.Start, Source: skills.Source{Name: p.Name, Place: p.Place, Quote: l.Text}, By: byCode}
	answer, claim := l.stated, skills.Claim{What: "the answer", Kind: skills.Copying}
	switch {
	case l.doubt == "":
		claim.Readers = append([]skills.Reader{byCode}, l.backers(answer)...)
		f.Checks = []skills.Check{{Name: "stated", Passed: true, Detail: "the quote states the answer in the question's own words"}}
		if last := len(l.votes) - 1; last >= 0 && len(claim.Readers) == 1 {
			f.Gaps = append(f.Gaps, fmt.Sprintf("%s read the answer as %q", l.votes[last].by.Model, l.votes[last].Of(l.Text)))
		}
		if rival := r.rival(l.at, answer.Of(l.Text)); rival != "" {
			f.Gaps = append(f.Gaps, rival)
		}
	case len(l.votes) == 0:
		return Finding{}, false
	default:
		best := l.votes[0]
		for _, v := range l.votes {
			if v.ofKind || !best.ofKind {
				best = v
			}
		}
		answer, claim.Readers, f.Gaps = best.Span, l.backers(best.Span), []string{l.doubt}
	}
	f.Answer, f.By = oneLine(answer.Of(l.Text)), claim.Readers[len(claim.Readers)-1]
	if l.doubt == "" || len(claim.Readers) > 1 {
		f.Claims = []skills.Claim{claim}
	}
	return f, true
}

// rival looks through all the text for a sentence that answers otherwise, or takes the answer back.
func (c *corpus) rival(quote int, answer string) (gap string) {
	for i, s := range c.sentences {
		near := i > quote && i <= quote+revisionReach && s.passage == c.sentences[quote].passage
		if i == quote || s.own == 0 && !near && !s.revises {
			continue
		}
		text := c.text(i)
		if s.revises && (near || c.weightOf(s.own) >= sameSubject || strings.Contains(text, answer)) && c.Sentence(text).Qualifier(prose.Revision) != "" ||
			near && i == quote+1 && c.pointsBack(i) && c.Sentence(text).Qualifier(prose.Negation|prose.Hedge) != "" {
			return fmt.Sprintf("%s may take that back: %q", c.nameOf(i), excerpt(text))
		}
		if s.own == 0 || c.weightOf(s.own|s.setting) < sameQuestion || c.weightOf(c.termsOf(i)) < sameQuestion || strings.HasPrefix(text, "#") {
			continue
		}
		if other := c.Sentence(text); other.Qualifier(prose.Negation) != "" || other.Offers(answer) != "" {
			return fmt.Sprintf("%s may give another answer: %q", c.nameOf(i), excerpt(text))
		}
	}
	return ""
}

// termsOf returns the terms that a sentence is about: its own, its heading's, and those it points back to.
func (c *corpus) termsOf(i int) literal.Terms {
	s := c.sentences[i]
	if c.pointsBack(i) {
		return s.own | s.setting
	}
	for _, t := range c.Language.Tokens(s.heading) {
		s.own |= c.Match(t)
	}
	return s.own
}

// pointsBack reports a sentence that opens with a word such as "it", "that" or "but".
func (c *corpus) pointsBack(i int) bool {
	tokens := c.Language.Tokens(c.text(i))
	return len(tokens) > 0 && tokens[0].Is(prose.Pronoun|prose.Link|prose.Conjunction|prose.Filler|prose.Negation|prose.Past)
}

func excerpt(text string) string { return fmt.Sprintf("%.160s", oneLine(text)) }
