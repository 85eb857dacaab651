package harness

import (
	"context"
	"fmt"
	"slices"

	"tandem/harness/internal/form"
	"tandem/internal/modelname"
	"tandem/pool"
	"tandem/skills"
)

// A proposal is a form that is ready to execute, with the evidence for its reading.
// The journal stores it, so its JSON is a stored format.
type proposal struct {
	Step            `json:"step"`
	skills.Evidence `json:"evidence"`
	Basis           string `json:"basis,omitempty"`   // what covers the reading, if anything does
	Misread         bool   `json:"misread,omitempty"` // of a form with effects: the task may mean something else

	complete bool // code accounted for the whole task, and so for the choice of skill
}

// weigh picks the last sound reading, which is the largest model's unless the text speaks for an
// earlier one, and says what stands behind it.
// unheard is why a further reading could not be had, if one was tried.
func (r *run) weigh(ctx context.Context, f *form.Form, all []reading, unheard error) (proposal, error) {
	best := len(all) - 1
	for i, g := range slices.Backward(all) {
		if g.sound() && (!all[best].sound() || closerToText(f, g, all[best])) {
			best = i
		}
	}
	chosen := all[best]
	if len(chosen.missing) > 0 {
		return proposal{}, f.AskFor(chosen.missing)
	}
	if borrowed := f.Borrowed(chosen.args, chosen.Wrong); len(borrowed) > 0 {
		return proposal{}, f.AskFor(borrowed)
	}
	p := proposal{
		Step:     Step{Skill: f.Skill.Name, Args: chosen.args, Tier: string(chosen.tier), Model: chosen.by.Model, Endpoint: chosen.by.Endpoint},
		Evidence: chosen.Evidence,
	}
	if !chosen.sound() {
		return p, nil
	}
	p.Misread = f.Skill.Effect != skills.Read && (chosen.hinted || f.Qualified(chosen.args))
	if chosen.hinted {
		p.Gaps = append(p.Gaps, "the model filled the form this way only after it was corrected")
		return p, nil
	}
	agreeing := []reading{chosen}
	for i, other := range all {
		switch {
		case i == best, anyFailed(other.Checks): // code has refuted it already
		case other.sound() && f.Same(chosen.args, other.args):
			agreeing = append(agreeing, other)
		case !chosen.Complete:
			if err := r.hearDissent(ctx, f, chosen, other, &p); err != nil {
				return proposal{}, err
			}
		}
	}
	if len(p.Gaps) > 0 || anyFailed(p.Checks) {
		return p, nil
	}
	err := r.countVotes(ctx, f, agreeing, unheard, &p)
	return p, err
}

// closerToText reports whether a has fewer values without support in the text than b. That says
// nothing of an expression, where using every number is the usual mistake.
func closerToText(f *form.Form, a, b reading) bool {
	return !slices.Contains(f.Kinds(), skills.Writing) && len(a.missing)+len(b.missing) == 0 && len(a.Gaps) < len(b.Gaps)
}

func (r *run) hearDissent(ctx context.Context, f *form.Form, chosen, other reading, p *proposal) error {
	lack, err := r.lacksVote(ctx, other.by, f.Kinds()...)
	detail := fmt.Sprintf("%s read %s, but %s read %s", chosen.by.Model, chosen.args, other.by.Model, other.args)
	// To overlook a value that stands in the text refutes nothing, unless acting on it could do harm.
	overlooked := len(other.missing) > 0 && f.Skill.Effect == skills.Read && f.Skill.Reading.Ground == nil
	if lack == "" && !overlooked && !closerToText(f, chosen, other) {
		p.Checks = append(p.Checks, skills.Check{Name: "second_reading", Detail: detail})
	} else {
		p.Gaps = append(p.Gaps, detail)
	}
	return err
}

// countVotes covers the reading if two independent readers agree on it. One of them may be code.
func (r *run) countVotes(ctx context.Context, f *form.Form, agreeing []reading, unheard error, p *proposal) error {
	complete := agreeing[0].Complete
	if !complete && len(agreeing) == 1 {
		p.Gaps = append(p.Gaps, r.whyAlone(agreeing[0], unheard))
		return nil
	}
	var voters []reading
	gap := "the same model gave both readings; a verified answer needs two different models"
	for _, g := range agreeing {
		lack, err := r.lacksVote(ctx, g.by, f.Kinds()...)
		if err != nil {
			return err
		}
		if lack != "" {
			gap = lack
			continue
		}
		first := slices.IndexFunc(voters, func(earlier reading) bool { return independent(earlier, g) })
		switch {
		case complete:
			p.Basis, p.complete = g.by.Model+" and a grammar of the wording read the task alike", true
		case first >= 0 && g.shuffled != voters[first].shuffled:
			p.Basis = g.by.Model + " chose alike with the options in two orders"
		case first >= 0:
			p.Basis = fmt.Sprintf("%s and %s read the task alike", voters[first].by.Model, g.by.Model)
		default:
			voters = append(voters, g)
			continue
		}
		p.Checks = append(p.Checks, skills.Check{Name: "second_reading", Passed: true, Detail: p.Basis})
		return nil
	}
	p.Gaps = append(p.Gaps, gap)
	return nil
}

func (r *run) whyAlone(only reading, unheard error) string {
	switch {
	case r.task.Fast:
		return "a fast task gets no second reading"
	case unheard != nil:
		return "the second reading failed: " + unheard.Error()
	}
	return fmt.Sprintf("only %s read the task this way; no second model with a vote confirms it", only.by.Model)
}

func independent(a, b reading) bool {
	return !a.hinted && !b.hinted && (a.shuffled != b.shuffled || !sameModel(a.by, b.by))
}

func sameModel(a, b pool.Usage) bool {
	return modelname.Same(modelname.Model{Name: a.Model, Digest: a.Digest}, modelname.Model{Name: b.Model, Digest: b.Digest})
}
