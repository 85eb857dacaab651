package harness

import (
	"context"
	"fmt"
	"slices"
	"time"

	"tandem/planner"
	"tandem/pool"
	"tandem/skills"
)

// Who can choose a skill, besides a tier.
const (
	byCaller   = "caller"
	byParser   = "parser"
	byEmbedder = string(pool.Embedder)
)

// A choice is the skill that a task was routed to.
type choice struct {
	skill skills.Skill
	by    string
	model pool.Usage     // if a planner or worker chose
	among []skills.Skill // what it was chosen from
}

func (c choice) none() bool { return c.skill.Name == "" }

// A routing is a route as the trace holds it, with the time that a replay takes as the present.
type routing struct {
	Route
	Now time.Time `json:"now"`
}

func (r *run) setRoute(skill, by string) {
	r.result.Route = Route{Skill: skill, By: by}
	text := fmt.Sprintf("the %s chose %s", by, skill)
	if skill == "" {
		text = "no skill fits"
	}
	r.trace(Event{Kind: EventRoute, Skill: skill, Text: text}, routing{r.result.Route, r.task.Now})
}

// eligibleSkills returns the skills that may take the task, each as it applies to it.
func (r *run) eligibleSkills() (among []skills.Skill) {
	for _, skill := range r.registered {
		if r.task.Mode == Direct || r.task.Skill != "" && skill.Name != r.task.Skill {
			continue
		}
		skill, suits := r.apply(skill)
		fits := suits == skills.Possible && (!r.task.hasSchema() || r.couldFitSchema(skill))
		if fits || suits == skills.Intended || r.task.Skill != "" {
			among = append(among, skill)
		}
	}
	return among
}

// parse returns the form of the one skill whose parser accounts for the whole task.
func (r *run) parse(among []skills.Skill) (claimant skills.Skill, p proposal, ok bool) {
	if r.task.Mode != Auto {
		return claimant, p, false
	}
	for _, skill := range among {
		if skill.Parse == nil {
			continue
		}
		if args, claimed := skill.Parse(r.task.Input); claimed {
			if ok {
				return skills.Skill{}, proposal{}, false // two readings: let the models decide
			}
			claimant, p.Step, ok = skill, Step{Skill: skill.Name, Args: args}, true
		}
	}
	if !ok {
		return claimant, p, false
	}
	if r.task.Skill != "" {
		r.setRoute(claimant.Name, byCaller)
	} else {
		r.setRoute(claimant.Name, byParser)
	}
	p.Basis, p.complete = "a parser read every word", true
	p.Checks = []skills.Check{{Name: "parsed", Passed: true, Detail: p.Basis}}
	r.noteUnread(&p)
	return claimant, p, true
}

func (r *run) route(ctx context.Context, among []skills.Skill) (choice, error) {
	if r.task.Skill != "" {
		r.setRoute(r.task.Skill, byCaller)
		return choice{skill: among[0], by: byCaller}, nil
	}
	var intended, others []skills.Skill
	for _, skill := range among {
		if r.intended[skill.Name] {
			intended = append(intended, skill)
		} else if len(r.task.Documents) == 0 { // only a skill that asks for them reads documents
			others = append(others, skill)
		}
	}
	chosen, err := r.routeAmong(ctx, others)
	if err != nil || !chosen.none() {
		return chosen, err
	}
	if len(intended) == 1 {
		r.setRoute(intended[0].Name, byParser)
		return choice{skill: intended[0], by: byParser}, nil
	}
	return r.routeAmong(ctx, intended)
}

func (r *run) routeAmong(ctx context.Context, among []skills.Skill) (choice, error) {
	if len(among) == 0 {
		return choice{}, nil
	}
	if err := r.makeShortlist(ctx, among); err != nil {
		return choice{}, err
	}
	if r.nothingIsLike(among) {
		r.setRoute("", byEmbedder)
		return choice{}, nil
	}
	skill, unrivalled := r.unrivalled(among)
	among = r.contenders(among)
	if unrivalled {
		r.setRoute(skill.Name, byEmbedder)
		return choice{skill: skill, by: byEmbedder, among: among}, nil
	}
	// Likeness is not intent: "do not send it" is very like "send it".
	if r.shortlist.Sure() && named(among, r.shortlist[0].Skill).Effect == skills.Read {
		r.setRoute(r.shortlist[0].Skill, byEmbedder)
		return choice{skill: named(among, r.shortlist[0].Skill), by: byEmbedder, among: among}, nil
	}
	tier := r.decider()
	r.progress("the %s is choosing a skill", tier)
	name, by, err := planner.Route(ctx, r.model(tier, cachedWillDo), r.task.Input, among)
	if err != nil {
		return choice{}, err
	}
	r.setRoute(name, string(tier))
	return choice{skill: named(among, name), by: string(tier), model: by, among: among}, nil
}

func named(among []skills.Skill, name string) skills.Skill {
	if i := slices.IndexFunc(among, func(s skills.Skill) bool { return s.Name == name }); i >= 0 {
		return among[i]
	}
	return skills.Skill{}
}

// doubts reports whether a model's choice finds no support, so that a value which the skill
// misses is no reason to fail the task.
func (r *run) doubts(ctx context.Context, c choice) bool {
	if c.by == byCaller || c.by == byParser || r.shortlist.Favours(c.skill.Name) {
		return false
	}
	if len(r.shortlist) > 0 {
		return true
	}
	name, _, err := planner.RouteAgain(ctx, r.model(r.decider(), fresh), r.task.Input, c.among)
	return err == nil && name != c.skill.Name
}

// tryNextBest offers a task whose form was refuted to the next skill that is like it, and keeps
// the first reading unless the new one passes its checks.
func (r *run) tryNextBest(ctx context.Context, first choice, refuted proposal) (choice, proposal, error) {
	rest := slices.DeleteFunc(slices.Clone(r.shortlist), func(m planner.Match) bool { return m.Skill == first.skill.Name })
	if len(rest) == 0 || !rest.Favours(rest[0].Skill) {
		return first, refuted, nil
	}
	skill, err := r.find(rest[0].Skill)
	if err != nil || skill.Effect != skills.Read {
		return first, refuted, err
	}
	next := choice{skill: skill, by: string(r.decider())}
	next.among = []skills.Skill{next.skill}
	r.escalate(first.skill.Name, reasonNextSkill, "trying "+next.skill.Name)
	name, by, err := planner.Route(ctx, r.model(r.decider(), cachedWillDo), r.task.Input, next.among)
	var read proposal
	if err == nil && name != "" {
		read, err = r.read(ctx, next.skill)
	}
	if r.fatal(ctx, err) {
		return first, refuted, err
	}
	if err != nil || name == "" || anyFailed(read.Checks) {
		return first, refuted, nil
	}
	next.model = by
	read.Gaps = append(read.Gaps, secondChoice(next, first))
	r.setRoute(name, next.by)
	return next, read, nil
}

// routeAnew gives a task that its first skill could not take one more chance, among the skills
// that only read. It returns no choice unless the new skill reads the task soundly.
func (r *run) routeAnew(ctx context.Context, first choice, among []skills.Skill) (choice, proposal, error) {
	rest := slices.DeleteFunc(slices.Clone(among), func(s skills.Skill) bool {
		passedOver := r.intended[first.skill.Name] && !r.intended[s.Name]
		return s.Name == first.skill.Name || s.Effect != skills.Read || passedOver
	})
	next, err := r.route(ctx, rest)
	var read proposal
	if err == nil && !next.none() {
		r.escalate(first.skill.Name, reasonNextSkill, "trying "+next.skill.Name)
		read, err = r.read(ctx, next.skill)
	}
	if r.fatal(ctx, err) {
		return choice{}, proposal{}, err
	}
	if err != nil || next.none() || anyFailed(read.Checks) {
		r.setRoute("", first.by)
		return choice{}, proposal{}, nil
	}
	if !r.intended[next.skill.Name] {
		read.Gaps = append(read.Gaps, secondChoice(next, first))
	}
	return next, read, nil
}

func secondChoice(next, first choice) string {
	return fmt.Sprintf("%s was the second choice, after %s", next.skill.Name, first.skill.Name)
}

// coverRoute gets a second reading of the choice of skill, if nothing else keeps the answer from
// being verified.
func (r *run) coverRoute(ctx context.Context, c choice, p *proposal) error {
	if c.by == byCaller || c.by == byParser || p.complete || len(p.Gaps) > 0 || anyFailed(p.Checks) {
		return nil
	}
	var choosers []pool.Usage
	if c.by != byEmbedder {
		choosers = append(choosers, c.model)
	}
	detail := "the embedder and a model both chose " + c.skill.Name
	if c.by == byEmbedder || !r.shortlist.Favours(c.skill.Name) {
		name, by, err := planner.RouteAgain(ctx, r.model(r.decider(), fresh), r.task.Input, c.among)
		if r.fatal(ctx, err) {
			return err
		}
		if err != nil || name != c.skill.Name {
			p.Gaps = append(p.Gaps, "a second reading did not confirm that the task is one for "+c.skill.Name)
			return nil
		}
		if choosers = append(choosers, by); c.by != byEmbedder {
			detail = c.skill.Name + " was chosen twice, with the options in two orders"
		}
	}
	for _, chooser := range choosers {
		lack, err := r.lacksVote(ctx, chooser, skills.Choosing)
		if err != nil {
			return err
		}
		if lack != "" {
			p.Gaps = append(p.Gaps, "the choice of skill is not covered: "+lack)
			return nil
		}
	}
	p.Checks = append(p.Checks, skills.Check{Name: "route", Passed: true, Detail: detail})
	return nil
}
