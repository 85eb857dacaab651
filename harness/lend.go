package harness

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"tandem/internal/jsonobj"
	"tandem/pool"
	"tandem/skills"
	"tandem/workers"
)

// lent is the models as a skill that reads by itself sees them.
type lent struct {
	run   *run
	skill string
	fatal error // the first failure that must end the task
}

func (l *lent) note(ctx context.Context, err error) error {
	if l.fatal == nil && l.run.fatal(ctx, err) {
		l.fatal = err
	}
	return err
}

func (l *lent) tier(role skills.Role) pool.Tier {
	switch r := l.run; {
	case r.task.Mode != Auto:
		return r.decider()
	case role == skills.Worker:
		return r.firstReader(l.skill)
	case role == skills.Coder && len(r.available(pool.Coder)) > 0:
		return pool.Coder
	default:
		return r.playing(pool.Planner)
	}
}

func (l *lent) Readers() []skills.Role {
	if l.tier(skills.Worker) == l.tier(skills.Planner) {
		return []skills.Role{skills.Planner}
	}
	return []skills.Role{skills.Worker, skills.Planner}
}

func (l *lent) HasVote(ctx context.Context, role skills.Role, kind skills.ReadingKind) bool {
	return slices.ContainsFunc(l.run.available(l.tier(role)), func(m pool.Model) bool {
		lack, err := l.run.lacksVote(ctx, pool.Usage{Model: m.Name, Digest: m.Digest}, kind)
		return l.note(ctx, err) == nil && lack == ""
	})
}

func (l *lent) Fill(ctx context.Context, role skills.Role, q skills.Question) (skills.Answer, error) {
	if l.fatal != nil {
		return skills.Answer{}, l.fatal
	}
	tier := l.tier(role)
	l.run.progress("the %s is reading for %s", tier, l.skill)
	filled, err := workers.Fill(ctx, l.run.model(tier, freshness(q.Second)), l.run.asked(l.skill, tier, formOf(q)))
	return l.answer(ctx, tier, q, filled, err)
}

func formOf(q skills.Question) workers.Form {
	form := workers.Form{
		Instructions: q.Instructions, Task: q.Text, Schema: q.Schema, MaxTokens: q.MaxTokens, Odds: q.Odds, Refuted: q.Refuted, Why: q.Why,
		Prose: q.Prose,
	}
	for _, example := range q.Examples {
		form.Shots = append(form.Shots, workers.Shot{Task: example.Task, Value: example.Args})
	}
	return form
}

// answer traces a filled form, and names its reader.
func (l *lent) answer(ctx context.Context, tier pool.Tier, q skills.Question, filled workers.Filled, err error) (skills.Answer, error) {
	if err == nil {
		filled, tier, err = l.run.heedOdds(ctx, l.skill, tier, formOf(q), filled)
	}
	if err != nil {
		return skills.Answer{}, l.note(ctx, err)
	}
	l.run.trace(Event{Kind: EventReading, Skill: l.skill, Text: filled.By.Model + " read " + string(filled.Value)}, nil)
	by := skills.Reader{
		Role: skills.Role(tier), Model: filled.By.Model, Digest: filled.By.Digest, Endpoint: filled.By.Endpoint,
		Shuffled: q.Shuffled, Corrected: q.Refuted != nil,
	}
	return skills.Answer{Value: filled.Value, By: by, Odds: filled.Odds}, nil
}

// A likeness is a comparison of texts, as the trace holds it.
type likeness struct {
	Texts  string      `json:"texts"` // their digest
	Scores [][]float64 `json:"scores"`
}

func (l *lent) Compare(ctx context.Context, texts, candidates []string) (scores [][]float64, err error) {
	r := l.run
	if r.task.Mode != Auto || len(r.available(pool.Embedder)) == 0 || len(texts) == 0 || len(candidates) == 0 {
		return nil, nil
	}
	digest := sha256.Sum256(jsonobj.Encode([][]string{texts, candidates}))
	made := likeness{Texts: hex.EncodeToString(digest[:])}
	if r.tape != nil {
		made.Scores = r.tape.likenesses[made.Texts]
	} else {
		r.announceLoad(pool.Embedder)
		made.Scores, err = r.vectors.Compare(ctx, r.embed, texts, candidates)
	}
	if l.note(ctx, err) != nil {
		if l.fatal != nil {
			return nil, l.fatal
		}
		r.notice("%s did without the embedder: %v", l.skill, err)
		return nil, nil
	}
	r.trace(Event{Kind: EventLikeness, Skill: l.skill, Text: fmt.Sprintf("compared %d texts with %d", len(texts), len(candidates))}, made)
	return made.Scores, nil
}
