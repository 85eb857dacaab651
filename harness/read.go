package harness

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"tandem/harness/internal/form"
	"tandem/pool"
	"tandem/skills"
	"tandem/workers"
)

const maxRepairs = 3

// A reading is one model's form, held against the task.
type reading struct {
	skills.Grounding
	args     json.RawMessage
	missing  []string // required fields that the model found no value for
	tier     pool.Tier
	by       pool.Usage
	shuffled bool // the options were shown in the other order
	hinted   bool // the model had been told what was wrong, so it is no evidence
}

func (g reading) sound() bool { return len(g.missing) == 0 && !anyFailed(g.Checks) }

// read has the models fill a skill's form, from the cheapest up, until the reading is covered or
// no further one could change the result.
func (r *run) read(ctx context.Context, skill skills.Skill) (proposal, error) {
	if skill.Reading.Read != nil {
		if p, err := r.readItself(ctx, skill); !errors.Is(err, skills.ErrPlainForm) {
			return p, err
		}
	}
	f, err := form.New(skill, r.schemas[skill.Name], r.task.Input)
	if err != nil {
		return proposal{}, err
	}
	tiers, err := r.readers(ctx, f)
	if err != nil {
		return proposal{}, err
	}
	var all []reading
	var lastErr error
	for i, tier := range tiers {
		got, err := r.fill(ctx, f, f.Question(), tier, freshness(len(all) > 0))
		if r.fatal(ctx, err) {
			return proposal{}, err
		}
		if lastErr = err; err == nil {
			all = append(all, got)
		}
		if i == len(tiers)-1 {
			break
		}
		if stop, err := r.stopClimbing(ctx, f, got, err); err != nil {
			return proposal{}, err
		} else if stop {
			break
		}
	}
	if len(all) == 0 {
		return proposal{}, lastErr
	}
	if all, err = r.readFurther(ctx, f, all); err != nil {
		return proposal{}, err
	}
	return r.weigh(ctx, f, all, lastErr)
}

// readers returns the tiers that fill the form, in order.
func (r *run) readers(ctx context.Context, f *form.Form) ([]pool.Tier, error) {
	if r.task.Mode != Auto {
		return []pool.Tier{r.decider()}, nil
	}
	worker, planner := r.firstReader(f.Skill.Name), r.playing(pool.Planner)
	if worker == planner {
		return []pool.Tier{worker}, nil
	}
	// The planner would have to read after a worker with no vote, whose reading counts for nothing.
	for _, m := range r.available(pool.Worker) {
		lack, err := r.lacksVote(ctx, pool.Usage{Model: m.Name, Digest: m.Digest}, f.Kinds()...)
		if err != nil {
			return nil, err
		}
		if lack == "" {
			return []pool.Tier{worker, planner}, nil
		}
	}
	r.escalate(f.Skill.Name, reasonNoVote, "the worker has no vote for this kind of reading, so the planner reads")
	return []pool.Tier{planner}, nil
}

// stopClimbing reports whether the worker's reading is the last that the task needs.
func (r *run) stopClimbing(ctx context.Context, f *form.Form, got reading, fillErr error) (bool, error) {
	switch name := f.Skill.Name; {
	case errors.Is(fillErr, workers.ErrNoForm):
		r.escalate(name, reasonInvalidForm, fillErr.Error())
	case fillErr != nil:
		r.escalate(name, reasonCallFailed, fillErr.Error())
	case len(got.missing) > 0:
		r.escalate(name, reasonMissingValue, "the worker found no "+strings.Join(got.missing, ", "))
	case !got.sound():
		r.escalate(name, reasonCheckFailed, firstFailure(got.Checks))
	case r.task.Fast:
		return true, nil
	case got.Complete:
		lack, err := r.lacksVote(ctx, got.by, f.Kinds()...)
		return lack == "", err
	}
	return false, nil
}

// readFurther repairs a form that no model got right, or has a choice made again in another order.
func (r *run) readFurther(ctx context.Context, f *form.Form, all []reading) ([]reading, error) {
	last := all[len(all)-1]
	if !slices.ContainsFunc(all, reading.sound) {
		return r.repair(ctx, f, all)
	}
	question, ok := f.Shuffled()
	seconded := slices.ContainsFunc(all, func(g reading) bool { return g.sound() && independent(g, last) })
	if !ok || seconded || r.task.Fast || !last.sound() || last.Complete || len(last.Gaps) > 0 {
		return all, nil
	}
	got, err := r.fill(ctx, f, question, last.tier, fresh)
	if r.fatal(ctx, err) {
		return nil, err
	}
	if err != nil {
		return all, nil
	}
	got.shuffled = true
	return append([]reading{got}, all...), nil
}

// repair asks again for the fields that failed, with the rest fixed and refuted labels struck out.
func (r *run) repair(ctx context.Context, f *form.Form, all []reading) ([]reading, error) {
	question := f.Question()
	for range maxRepairs {
		last := all[len(all)-1]
		var ok bool
		if question, ok = form.Correction(question, last.args, last.Wrong, firstFailure(last.Checks)); !ok || len(last.missing) > 0 {
			break
		}
		r.escalate(f.Skill.Name, reasonFieldRepair, "asking again for "+strings.Join(last.Wrong, ", "))
		got, err := r.fill(ctx, f, question, last.tier, cachedWillDo)
		if r.fatal(ctx, err) {
			return nil, err
		}
		if err != nil {
			break
		}
		got.hinted = true
		if all = append(all, got); got.sound() {
			break
		}
	}
	return all, nil
}

func (r *run) fill(ctx context.Context, f *form.Form, question workers.Form, tier pool.Tier, need freshness) (reading, error) {
	r.progress("the %s is filling the %s form", tier, f.Skill.Name)
	filled, err := workers.Fill(ctx, r.model(tier, need), r.asked(f.Skill.Name, tier, question))
	if err == nil {
		filled, tier, err = r.heedOdds(ctx, f.Skill.Name, tier, question, filled)
	}
	if err != nil {
		return reading{}, err
	}
	got := reading{tier: tier, by: filled.By}
	if got.args, got.missing = f.Args(filled.Value); len(got.missing) == 0 {
		got.Grounding = f.Ground(got.args)
		got.Gaps = append(got.Gaps, f.Dropped(filled.Value, got.args)...)
	}
	r.trace(Event{Kind: EventReading, Skill: f.Skill.Name, Text: filled.By.Model + " read " + string(got.args)}, struct {
		skills.Evidence
		Repairs []string `json:"repairs,omitempty"`
	}{got.Evidence, filled.Repairs})
	return got, nil
}
