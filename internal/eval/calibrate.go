package eval

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"tandem/internal/calibration"
	"tandem/internal/eval/suite"
	"tandem/skills"
)

// A Calibration is what one run of Calibrate learnt and stored.
type Calibration struct {
	File string `json:"file"`
	calibration.Profile

	// WronglyVerified lists each such case once, whichever settings were on trial.
	WronglyVerified []string `json:"wrongly_verified,omitempty"`
	Notices         []string `json:"notices,omitempty"`
}

// A calibrator runs cases on settings that are on trial.
type calibrator struct {
	Plan
	announce func(string)
	keys     []string // of the runs so far; they can be resumed until the last has ended
}

// Calibrate learns how these models best read each skill, from the suites or with none from the
// skills' examples, and stores that in the file. It announces each round of runs.
func (p Plan) Calibrate(ctx context.Context, suites []suite.Suite, file *calibration.File, announce func(string)) (Calibration, error) {
	if p.Setup.Build != Build() {
		return Calibration{}, errors.New("the tandem that owns the data folder is another build; restart it, and calibrate again")
	}
	items := caseItems(suites)
	if len(suites) == 0 {
		items = exampleItems(p.Setup.Examples)
	}
	p.Parallel = max(p.Parallel, 1)
	c, kept := &calibrator{Plan: p, announce: announce}, archive{p.Dir, p.Reuse}
	if err := kept.open(); err != nil {
		return Calibration{}, err
	}
	first, err := c.round(ctx, "all cases", items, auto, calibration.Tuning{})
	if err != nil {
		return Calibration{}, err
	}
	studies, others := c.bySkill(items, first)
	learnt := Calibration{File: file.Path, Profile: calibration.Profile{Models: profileModels(p.Setup.Models), Skills: map[string]calibration.Lesson{}}}
	for _, skill := range slices.Sorted(maps.Keys(studies)) {
		if err := studies[skill].learn(ctx); err != nil {
			return Calibration{}, err
		}
	}
	learnt.takeIn(studies, others, file)
	if len(studies) > 0 {
		err = file.Save(learnt.Profile)
	}
	for _, key := range c.keys {
		err = errors.Join(err, kept.finish(key))
	}
	return learnt, err
}

// round runs the items in one mode, on one tuning.
func (c *calibrator) round(ctx context.Context, what string, items []item, mode Mode, t calibration.Tuning) ([]Run, error) {
	c.announce(fmt.Sprintf("Trying %s in mode %s: %s", what, mode, t))
	items = slices.Clone(items)
	for i := range items {
		items[i].request.Trial = &t
	}
	c.Modes = []Mode{mode}
	kept := archive{c.Dir, c.Reuse}
	slots, found := c.layOut(items, kept)
	if c.Began != nil {
		c.Began(len(slots), found)
	}
	if err := c.fill(ctx, slots, kept); err != nil {
		return nil, fmt.Errorf("nothing was stored: %w\nRun the command again, without --fresh, to go on from here", err)
	}
	runs := make([]Run, len(slots))
	for i, s := range slots {
		if s.run.Disturbed {
			return nil, fmt.Errorf("nothing was stored: an endpoint failed a call of %s/%s, which would count against its model; `tandem doctor` may say why", s.run.Suite, s.run.ID)
		}
		runs[i], c.keys = *s.run, append(c.keys, s.key)
	}
	return runs, nil
}

// bySkill sorts the cases by the skill that took them. The others are those that no setting bears on.
func (c *calibrator) bySkill(items []item, runs []Run) (studies map[string]*study, others []Run) {
	studies = map[string]*study{}
	for i, run := range runs {
		skill := run.Result.Route.Skill
		if len(items[i].request.Task.Skills) > 0 {
			skill = calibration.Offered
		} else if slices.ContainsFunc(run.Result.Checks, isParse) || !slices.Contains(c.Setup.Skills, skill) {
			others = append(others, run)
			continue
		}
		if studies[skill] == nil {
			studies[skill] = &study{calibrator: c, skill: skill}
		}
		s := studies[skill]
		s.items, s.usual, s.seen = append(s.items, items[i]), append(s.usual, run), append(s.seen, run)
	}
	return studies, others
}

func isParse(c skills.Check) bool { return c.Name == "parsed" }

// takeIn adds the studies' lessons to those that the file has for the same models.
func (c *Calibration) takeIn(studies map[string]*study, others []Run, file *calibration.File) {
	all, err := file.Profiles()
	if err != nil && len(studies) > 0 {
		c.Notices = append(c.Notices, fmt.Sprintf("%s could not be used, and is kept as %[1]s.damaged", file.Path))
	}
	earlier, _ := calibration.Find(all, c.Models)
	maps.Copy(c.Skills, earlier.Skills)
	for _, skill := range slices.Sorted(maps.Keys(studies)) {
		s := studies[skill]
		before, known := earlier.Skills[skill]
		if known && len(s.items) < fewestWins { // a stray case must not undo what many taught
			c.Notices = append(c.Notices, fmt.Sprintf("too few cases went to %s to try its earlier settings again, so they stay", skill))
			if s.tuning = before.Tuning; !slices.ContainsFunc(s.seen, Run.wronglyVerified) {
				continue
			}
		}
		s.setBar(before.VerifyAbove)
		c.Skills[skill] = calibration.Lesson{Tuning: s.tuning, Learnt: time.Now().Truncate(time.Second), Cases: len(s.items), Why: s.why}
		for _, run := range where(s.seen, Run.wronglyVerified) {
			c.WronglyVerified = append(c.WronglyVerified, run.Suite+"/"+run.ID)
		}
	}
	for _, run := range where(others, Run.wronglyVerified) {
		c.WronglyVerified = append(c.WronglyVerified, run.Suite+"/"+run.ID)
		c.Notices = append(c.Notices, fmt.Sprintf("no setting mends %s/%s; check its expect, and if that is right, please report it", run.Suite, run.ID))
	}
	c.WronglyVerified = slices.Compact(slices.Sorted(slices.Values(c.WronglyVerified)))
	if len(studies) == 0 {
		c.File, c.Notices = "", append(c.Notices, "no case was read by a model for a skill, so there is nothing to learn")
	}
}

func profileModels(up []Model) (models []calibration.Model) {
	for _, m := range up {
		models = append(models, calibration.Model{Tier: string(m.Tier), Name: m.Name, Digest: m.Digest})
	}
	return models
}

// String is the report for people.
func (c Calibration) String() string {
	var text strings.Builder
	for _, skill := range slices.Sorted(maps.Keys(c.Skills)) {
		lesson := c.Skills[skill]
		fmt.Fprintf(&text, "%s: %s\n", skill, lesson.Tuning)
		for _, why := range lesson.Why {
			fmt.Fprintf(&text, "  %s\n", why)
		}
	}
	if len(c.WronglyVerified) > 0 {
		fmt.Fprintf(&text, "\nWrongly verified: %s\n", strings.Join(c.WronglyVerified, ", "))
	}
	for _, notice := range c.Notices {
		fmt.Fprintf(&text, "note: %s\n", notice)
	}
	if c.File != "" {
		fmt.Fprintf(&text, "\nStored in %s. It holds from the next task on; delete it to go back to the defaults.\n", c.File)
	}
	return text.String()
}
