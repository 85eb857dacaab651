package passage

import (
	"cmp"
	"fmt"
	"slices"

	"tandem/skills"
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
	s := r.at(l.at)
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
		if gap := cmp.Or(r.framing(l.at), r.rival(l.at, oneLine(answer.Of(l.Text)))); gap != "" {
			f.Gaps = append(f.Gaps, gap)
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
