package passage

import (
	"cmp"
	"context"
	"slices"

	"tandem/skills"
	"tandem/skills/internal/passage/internal/literal"
	"tandem/skills/internal/passage/internal/prose"
)

const (
	defaultCalls = 8
	mostLeads    = 4    // sentences that workers read
	mostChosen   = 2    // sentences that the planner chooses among, beyond one for each further source
	nearBest     = 0.65 // the share of the best score that earns a sentence a reading
	tiedBest     = 0.95 // and at which it is as good as the best
	sureOdds     = 0.1  // of a phrase, among all that a model could have written
)

var byCode = skills.Reader{Role: skills.Parser}

// A lead is a sentence that may answer, and what its readers made of it.
type lead struct {
	*literal.Sentence
	at     int        // among the corpus's sentences
	stated prose.Span // code's own answer, if it has no doubt
	doubt  string
	votes  []vote // the most trusted last
}

// A vote is a model's answer, as the whole phrase.
type vote struct {
	prose.Span
	by     skills.Reader
	ofKind bool
	odds   float64 // zero where the endpoint reports none
}

// A reading is one question on its way to findings.
type reading struct {
	*corpus
	asked  Question
	models skills.Models
	calls  int   // left
	heard  bool  // some model has replied
	failed error // the first call that did not
}

// Read looks for the answer in the passages. Finding none is not an error.
func Read(ctx context.Context, models skills.Models, q Question, passages []Passage) (Findings, error) {
	c, err := newCorpus(ctx, literal.Parse(q.Text), passages)
	if err != nil {
		return Findings{}, err
	}
	ranked, err := c.rank(ctx, models, q)
	if err != nil || len(ranked) == 0 {
		return Findings{}, err
	}
	q.Sources = max(q.Sources, 1)
	r := &reading{corpus: c, asked: q, models: models, calls: cmp.Or(q.Calls, defaultCalls)}
	leads := r.leads(ranked)
	if leads[0].doubt == "" {
		r.confirm(ctx, leads)
	} else {
		leads = r.search(ctx, leads)
	}
	found := r.findings(leads)
	switch {
	case ctx.Err() != nil:
		return Findings{}, ctx.Err()
	case r.failed != nil && len(found.All) == 0 && !r.heard:
		return Findings{}, r.failed
	case r.failed != nil:
		found.Notices = append(found.Notices, "a reading failed: "+r.failed.Error())
	}
	return found, nil
}

// leads picks the sentences to read: those that code can read itself first, and the best of each
// source that is wanted before the second best of any.
func (r *reading) leads(ranked []int) []*lead {
	var all []*lead
	for _, i := range ranked[:min(len(ranked), mostRanked)] {
		l := &lead{Sentence: r.Sentence(r.text(i)), at: i}
		l.stated, l.doubt = l.Read(r.settingOf(i))
		all = append(all, l)
	}
	best := r.scores[all[0].at]
	slices.SortStableFunc(all, func(a, b *lead) int { return min(len(a.doubt), 1) - min(len(b.doubt), 1) })
	var first, rest []*lead
	for _, l := range all {
		isNew := !slices.ContainsFunc(first, func(other *lead) bool { return r.nameOf(other.at) == r.nameOf(l.at) })
		repeats := slices.ContainsFunc(slices.Concat(first, rest), func(other *lead) bool { return other.Text == l.Text })
		switch {
		case isNew && len(first) < r.asked.Sources:
			first = append(first, l)
		case all[0].doubt != "" && !repeats && r.scores[l.at] >= nearBest*best:
			rest = append(rest, l)
		}
	}
	return append(first, rest[:min(len(rest), max(0, mostLeads-len(first)))]...)
}

func (c *corpus) nameOf(i int) string { return c.passages[c.passageOf(i)].Name }

// confirm has models read sentences that code has read already, the cheapest model first. They
// choose among all phrases, since agreeing to the only one on offer would show nothing.
func (r *reading) confirm(ctx context.Context, leads []*lead) {
	roles := r.models.Readers()
	for i, role := range roles {
		open := slices.DeleteFunc(slices.Clone(leads), func(l *lead) bool { return l.doubt == "" && (r.asked.Fast || len(l.backers(l.stated)) > 0) })
		if len(open) > 0 && (i == len(roles)-1 || r.models.HasVote(ctx, role, skills.Copying)) {
			r.readEach(ctx, role, open)
		}
	}
}

// search has workers read the leads and, unless the first settles it, the planner choose among
// those that hold something. It returns the leads, the chosen one first.
func (r *reading) search(ctx context.Context, leads []*lead) []*lead {
	room, unread := mostChosen+r.asked.Sources-1, leads
	hasWorker := len(r.models.Readers()) > 1
	isTied := len(leads) > 1 && r.scores[leads[1].at] >= tiedBest*r.scores[leads[0].at]
	r.calls-- // the planner's
	if r.asked.Sources == 1 && (hasWorker && !isTied || r.asked.Fast) {
		r.readEach(ctx, skills.Worker, leads[:1])
		if r.isSettled(leads) {
			return leads[:1]
		}
		unread = leads[1:]
	}
	if r.asked.Fast || r.asked.Sources > 1 || hasWorker && len(leads) > room {
		r.readEach(ctx, skills.Worker, unread)
	}
	if r.asked.Fast && r.heard {
		return leads
	}
	shown := slices.Clone(leads)
	promise := func(l *lead) int { return min(len(l.votes), 1) }
	slices.SortStableFunc(shown[1:], func(a, b *lead) int { return promise(b) - promise(a) })
	shown = shown[:min(room, len(shown))]
	at := make([]int, len(shown))
	for i, l := range shown {
		at[i] = l.at
	}
	answer, err := r.models.Fill(ctx, skills.Planner, r.question(r.asked.Text, at, true))
	if !r.note(err) {
		return leads
	}
	for _, l := range shown {
		if l.take(answer) {
			return append([]*lead{l}, slices.DeleteFunc(leads, func(other *lead) bool { return other == l || r.asked.Sources == 1 })...)
		}
	}
	return nil
}

// isSettled reports whether the worker's answer from the best lead leaves the planner little to choose.
func (r *reading) isSettled(leads []*lead) bool {
	if len(leads[0].votes) == 0 {
		return false
	}
	v := leads[0].votes[0]
	return len(leads) == 1 || r.asked.Fast || v.odds >= sureOdds || v.ofKind && (r.Kind.IsDate() || r.Kind.IsFigure())
}

func (r *reading) readEach(ctx context.Context, role skills.Role, leads []*lead) {
	leads = leads[:max(0, min(len(leads), r.calls))]
	if r.calls -= len(leads); len(leads) == 0 {
		return
	}
	questions := make([]skills.Question, len(leads))
	for i, l := range leads {
		questions[i] = r.question(r.asked.Text, []int{l.at}, l.doubt != "")
	}
	answers, errs := fillAll(ctx, r.models, role, questions)
	for i, l := range leads {
		if r.note(errs[i]) {
			l.take(answers[i])
		}
	}
}

// note reports whether a call succeeded.
func (r *reading) note(err error) bool {
	r.heard, r.failed = r.heard || err == nil, cmp.Or(r.failed, err)
	return err == nil
}

// take counts a model's answer as a vote, if its words are the sentence's.
func (l *lead) take(answer skills.Answer) bool {
	whole, ofKind, ok := l.Whole(wordsOf(answer))
	if ok {
		l.votes = append(l.votes, vote{whole, answer.By, ofKind, answer.Odds["answer"]})
	}
	return ok
}

// backers returns the models whose answer is this one, or lies within it.
func (l *lead) backers(answer prose.Span) (readers []skills.Reader) {
	for _, v := range l.votes {
		if answer.Start <= v.Start && v.End <= answer.End {
			readers = append(readers, v.by)
		}
	}
	return readers
}
