package harness

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"tandem/internal/calibration"
	"tandem/pool"
	"tandem/workers"
)

// calibrated is what a run knows of its models' calibration.
type calibrated struct {
	lessons map[string]calibration.Lesson
	trial   *calibration.Tuning
	told    map[string]bool // the skills whose tuning the trace holds
	odds    []float64       // of each reading, where a threshold asks for them
}

// meetCalibration looks at the file anew for each task, so that a server needs no restart.
func (r *run) meetCalibration(ctx context.Context) {
	r.calibrated = calibrated{trial: calibration.Trial(ctx), told: map[string]bool{}}
	if r.tape != nil {
		r.lessons = r.tape.lessons
	}
	if r.tape != nil || r.trial != nil {
		return
	}
	all, err := r.profiles.Profiles()
	if err != nil {
		r.notice("%v", err)
	}
	var up []calibration.Model
	for _, m := range r.roster {
		if m.Available {
			up = append(up, calibration.Model{Tier: string(m.Tier), Name: m.Name, Digest: m.Digest})
		}
	}
	profile, found := calibration.Find(all, up)
	if r.lessons = profile.Skills; !found && len(all) > 0 {
		r.trace(Event{Kind: EventCalibration, Text: "it was made with other models, so the defaults hold"}, nil)
	}
}

func (r *run) tuning(skill string) calibration.Tuning {
	if r.trial != nil {
		return *r.trial
	}
	if len(r.task.Skills) > 0 {
		skill = calibration.Offered
	}
	lesson, found := r.lessons[skill]
	if found && !r.told[skill] {
		r.told[skill] = true
		r.trace(Event{Kind: EventCalibration, Skill: skill, Text: fmt.Sprintf("%s, as calibrated: %s", skill, lesson.Tuning)}, lesson)
	}
	return lesson.Tuning
}

// firstReader is the tier that plays the worker for a skill in mode auto.
func (r *run) firstReader(skill string) pool.Tier {
	if t := r.tuning(skill); t.SkipWorker || r.task.Fast && t.EscalateBelow >= 1 {
		return r.playing(pool.Planner)
	}
	return r.playing(pool.Worker)
}

func (r *run) weighsOdds(skill string) bool {
	t := r.tuning(skill)
	return r.trial != nil || t.VerifyAbove > 0 || r.task.Fast && t.EscalateBelow > 0
}

// asked returns a question as it is put to the tier.
func (r *run) asked(skill string, tier pool.Tier, question workers.Form) workers.Form {
	way := r.tuning(skill).AskPlanner
	if tier == pool.Worker {
		way = r.tuning(skill).AskWorker
	}
	if way == calibration.Plain {
		question.Shots = nil
	}
	question.Odds = question.Odds || r.weighsOdds(skill)
	return question
}

// heedOdds notes how sure a model was. A fast task has no second reading, so there the planner
// takes the place of a worker that was too unsure.
func (r *run) heedOdds(ctx context.Context, skill string, tier pool.Tier, question workers.Form, filled workers.Filled) (workers.Filled, pool.Tier, error) {
	if !r.weighsOdds(skill) {
		return filled, tier, nil
	}
	odds := 0.0
	if len(filled.Odds) > 0 {
		odds = slices.Min(slices.Collect(maps.Values(filled.Odds)))
	}
	r.odds = append(r.odds, odds)
	text := fmt.Sprintf("%s gave its reading odds of %.2f", filled.By.Model, odds)
	r.trace(Event{Kind: EventOdds, Skill: skill, Text: text}, map[pool.Tier]float64{tier: odds})
	if r.task.Mode != Auto || !r.task.Fast || tier != pool.Worker || odds >= r.tuning(skill).EscalateBelow || len(r.available(pool.Planner)) == 0 {
		return filled, tier, nil
	}
	r.escalate(skill, reasonUnsure, text)
	better, err := workers.Fill(ctx, r.model(pool.Planner, cachedWillDo), r.asked(skill, pool.Planner, question))
	switch {
	case r.fatal(ctx, err):
		return filled, tier, err
	case err != nil:
		r.notice("the worker was unsure, and the planner gave no reading: %v", err)
		return filled, tier, nil
	}
	return r.heedOdds(ctx, skill, pool.Planner, question, better)
}

// holdToCalibration leaves a reading uncovered unless the models were surer of it than of any that
// was wrongly verified in calibration.
func (r *run) holdToCalibration(p *proposal) {
	const why = "these models had an answer of %s wrongly verified in calibration, so "
	switch bar := r.tuning(p.Skill).VerifyAbove; {
	case bar >= 1:
		p.Gaps = append(p.Gaps, fmt.Sprintf(why+"their word does not cover it", p.Skill))
	case bar > 0 && (len(r.odds) == 0 || slices.Min(r.odds) <= bar):
		p.Gaps = append(p.Gaps, fmt.Sprintf(why+"they must give odds above %g, and did not", p.Skill, bar))
	}
}
