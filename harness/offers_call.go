package harness

import (
	"context"
	"slices"

	"tandem/harness/internal/form"
	"tandem/internal/jsonobj"
	"tandem/skills"
)

// solveWithOffers is the way of a task that brings its own skills: the call is returned, not run.
func (r *run) solveWithOffers(ctx context.Context) (err error) {
	among := make([]skills.Skill, len(r.task.Skills))
	for i, o := range r.task.Skills {
		among[i] = o.skill()
	}
	if r.catalog, err = newCatalog(among, &r.vectors); err != nil {
		return err
	}
	if err := r.meetModels(ctx); err != nil {
		return err
	}
	chosen, err := r.chooseOffer(ctx, among)
	if err != nil {
		return err
	}
	if chosen.none() {
		r.returnNoCall(chosen.by)
		return nil
	}
	r.setRoute(chosen.skill.Name, chosen.by)
	read, err := r.readCall(ctx, chosen.skill)
	if err != nil && failure(err).Code == skills.CodeMissingValue {
		return r.askOrDecline(ctx, chosen, err)
	}
	if err != nil {
		return err
	}
	if rivals := r.shortlist.Within(offerMargin); len(rivals) > 1 {
		read.Gaps = append(read.Gaps, rivals[0].Skill+" and "+rivals[1].Skill+" are about equally like the task")
	}
	if err := r.coverRoute(ctx, chosen.choice, &read); err != nil {
		return err
	}
	r.noteUnread(&read)
	r.holdToCalibration(&read)
	r.returnCall(read)
	return nil
}

// askOrDecline fails the task for the value that it lacks, unless the lack shows that no skill fits.
func (r *run) askOrDecline(ctx context.Context, chosen offered, lack error) error {
	meant, err := r.meantAnyway(ctx, chosen)
	if err != nil {
		return err
	}
	if meant {
		return lack
	}
	r.notice("%s was considered, but %v", chosen.skill.Name, lack)
	r.returnNoCall(chosen.by)
	return nil
}

// readCall begins with the planner, unless the task is fast. Few calls can be verified, and only
// for those is the worker's second reading worth having.
func (r *run) readCall(ctx context.Context, skill skills.Skill) (proposal, error) {
	f, err := form.NewCall(skill, r.schemas[skill.Name], r.task.Input)
	if err != nil {
		return proposal{}, err
	}
	tiers, err := r.readers(ctx, f)
	if err != nil {
		return proposal{}, err
	}
	if !r.task.Fast {
		slices.Reverse(tiers)
	}
	var all []reading
	var lastErr error
	for _, tier := range tiers {
		got, err := r.fill(ctx, f, f.Question(), tier, freshness(len(all) > 0))
		if r.fatal(ctx, err) {
			return proposal{}, err
		}
		if lastErr = err; err != nil {
			continue
		}
		all = append(all, got)
		if r.task.Fast && got.sound() || !r.task.Fast && (!got.sound() || len(got.Gaps) > 0) {
			break
		}
	}
	if len(all) == 0 {
		return proposal{}, lastErr
	}
	if !r.task.Fast {
		slices.Reverse(all) // weigh takes the last for the largest model's
	}
	return r.weigh(ctx, f, all, lastErr)
}

func (r *run) returnCall(p proposal) {
	fits := skills.Check{Name: "schema", Passed: true, Detail: "the arguments fit the skill's schema"}
	if err := r.schemas[p.Skill].Validate(p.Args); err != nil {
		fits = skills.Check{Name: "schema", Detail: err.Error()}
	}
	call := jsonobj.Object{{Key: "skill", Value: jsonobj.Encode(p.Skill)}, {Key: "args", Value: p.Args}}
	outcome := skills.Outcome{Value: call.JSON(), Answer: p.Skill + " " + string(p.Args)}
	if !slices.Contains(p.Checks, fits) {
		outcome.Checks = []skills.Check{fits}
	}
	r.result.Steps = []Step{p.Step}
	r.conclude(p, outcome)
}

// returnNoCall has no model answer in words: whoever sends skills wants a call or none.
func (r *run) returnNoCall(by string) {
	r.setRoute("", by)
	gap := "no skill fits the task, as far as the " + by + " can tell; nothing confirms that"
	r.conclude(proposal{Evidence: skills.Evidence{Gaps: []string{gap}}}, skills.Outcome{Answer: "None of the task's skills fits."})
}
