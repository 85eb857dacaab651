package web

import (
	"context"
	"fmt"
	"slices"

	"tandem/skills"
	"tandem/skills/internal/passage"
)

// A witness is a page that gives an answer.
type witness struct {
	passage.Finding
	page page
}

// sound reports whether nothing is held against the reading of the page. Whether its readers have
// a vote is for the harness to say.
func (w witness) sound() bool {
	failed := slices.ContainsFunc(w.Checks, func(c skills.Check) bool { return !c.Passed })
	seconded := len(w.Claims) > 0 && !slices.ContainsFunc(w.Claims, func(c skills.Claim) bool { return len(c.Readers) < 2 })
	return len(w.Gaps) == 0 && !failed && seconded && !w.page.Snippet
}

// stated reports whether code read the answer out of the quote, and not only a model.
func (w witness) stated() bool {
	return slices.ContainsFunc(w.Checks, func(c skills.Check) bool { return c.Name == "stated" && c.Passed })
}

// A fact is what the pages say to one question.
type fact struct {
	witnesses []witness // best first
	notices   []string
	fetchOff  bool
}

func (j *job) readFact(ctx context.Context, question string, pages []page, calls int) (fact, error) {
	// Pages that are not independent share a name, so that the reader goes on to one that is.
	witnesses, notices, err := j.readPages(ctx, passage.Question{Text: question, Sources: 2, Calls: calls}, pages, origins(pages))
	return fact{witnesses, notices, !j.Fetch.On}, err
}

// readPages has the pages read under the given names, and cites them by their URLs.
func (j *job) readPages(ctx context.Context, q passage.Question, pages []page, names []string) (witnesses []witness, notices []string, err error) {
	var passages []passage.Passage
	var from []page
	for i, p := range pages {
		for _, one := range p.stretches() {
			passages, from = append(passages, passage.Passage{Name: names[i], Place: one.Place, Heading: one.Heading, Text: one.Text}), append(from, p)
		}
	}
	q.Fast = j.task.Fast
	found, err := passage.Read(ctx, j.models, q, passages)
	for _, f := range found.All {
		f.Source.Name, f.Gaps = from[f.Passage].URL, slices.Concat(f.Gaps, from[f.Passage].Unread)
		witnesses = append(witnesses, witness{f, from[f.Passage]})
	}
	return witnesses, found.Notices, err
}

func (f fact) found() bool { return len(f.witnesses) > 0 }

// rival returns a page that gives another answer than the best.
func (f fact) rival() (witness, bool) {
	i := slices.IndexFunc(f.witnesses, func(w witness) bool { return !passage.Same(w.Answer, f.witnesses[0].Answer) })
	if i < 0 {
		return witness{}, false
	}
	return f.witnesses[i], true
}

// pair returns two independent pages that soundly give the answer, if no page gives another.
func (f fact) pair() []witness {
	if _, disputed := f.rival(); disputed {
		return nil
	}
	for i, a := range f.witnesses {
		for _, b := range f.witnesses[i+1:] {
			if a.sound() && b.sound() && dependence(a, b) == "" {
				return []witness{a, b}
			}
		}
	}
	return nil
}

// settled reports whether another round could not change the verdict.
func (f fact) settled(fast bool) bool {
	_, disputed := f.rival()
	return f.found() && (fast || f.fetchOff || disputed || f.pair() != nil)
}

// lack says why there is no pair.
func (f fact) lack() string {
	best := f.witnesses[0]
	if rival, disputed := f.rival(); disputed && (!best.stated() || !rival.stated()) { // a model's guess may be all that differs
		return fmt.Sprintf("the sources were read differently: %s as %q and %s as %q", best.page.URL, best.Answer, rival.page.URL, rival.Answer)
	} else if disputed {
		return fmt.Sprintf("the sources disagree: %s says %q and %s says %q", best.page.URL, best.Answer, rival.page.URL, rival.Answer)
	}
	if f.fetchOff {
		return "only the search results' excerpts were read; add the key fetch to the config to have the pages read"
	}
	why := "only one source gives the answer"
	for _, other := range f.witnesses[1:] {
		if why = dependence(best, other); why == "" {
			why = "two sources give the answer, but not both pages were read beyond doubt"
			if len(best.Gaps) == 0 && len(other.Gaps) > 0 { // those of the best are reported anyway
				why += ": " + other.Gaps[0]
			}
			return why
		}
	}
	return why + ", and a fact needs two independent ones"
}

// answer is the best one, with every page that gives it as a source. There must be one.
func (f fact) answer() answer {
	a := answer{Proposal: skills.Proposal{Notices: f.notices}}
	relied := f.pair()
	if relied == nil {
		relied, a.Gaps = f.witnesses[:1], []string{f.lack()}
	}
	a.By = relied[0].By
	for _, w := range relied {
		a.Checks, a.Gaps = append(a.Checks, w.Checks...), append(a.Gaps, w.Gaps...)
		for _, claim := range w.Claims {
			claim.What += " in " + w.page.URL
			a.Claims = append(a.Claims, claim)
		}
	}
	a.finish = func(context.Context) (skills.Outcome, error) { return f.outcome(relied), nil }
	return a
}

func (f fact) outcome(relied []witness) skills.Outcome {
	first := relied[0]
	out := passage.Outcome(first.Answer, first.Source, first.page.text())
	for _, w := range f.witnesses {
		if passage.Same(w.Answer, first.Answer) && w.Source != first.Source {
			out.Sources = append(out.Sources, w.Source)
			out.Checks = append(out.Checks, passage.Check(w.Answer, w.Source, w.page.text()))
		}
	}
	if len(relied) > 1 {
		detail := fmt.Sprintf("%s and %s give it independently, and no page that was read gives another", siteOf(first.page.URL), siteOf(relied[1].page.URL))
		out.Checks = append(out.Checks, skills.Check{Name: "two_sources", Passed: true, Detail: detail})
	}
	return out
}
