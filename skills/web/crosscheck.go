package web

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"tandem/internal/jsonobj"
	"tandem/internal/numword"
	"tandem/skills"
	"tandem/skills/internal/passage"
)

// crossChecked returns the code skill with a search after it, where the task or the config asks for one.
func (s *service) crossChecked(plain skills.Skill) skills.Skill {
	skill := plain
	skill.For = func(task skills.Task) (skills.Skill, skills.Suitability) {
		question, asked := askedToSearch(task.Input)
		task.Input = question
		bound, suits := plain.For(task)
		quotes := len(question) > longestRequest || quotation().MatchString(question)
		if !quotes && needsComputing(question) && properName().MatchString(question) && len(numword.Find(question)) == 0 &&
			(asked || isPublicQuestion(question, task.FollowUp)) {
			suits = skills.Unsuited // its figures are to be looked up first
		}
		if len(task.Documents) > 0 || !asked && (!s.CrossCheck || task.Fast || quotes || !mayLeave(question)) {
			return bound, suits
		}
		j := &job{service: s, task: task}
		read := func(ctx context.Context) (answer, error) { return j.computeAndCheck(ctx, bound, asked) }
		return j.bind(bound, read, bound.Execute), suits
	}
	return skill
}

// computeAndCheck looks up the question that the program answered. The reader of the pages never sees the program's value.
func (j *job) computeAndCheck(ctx context.Context, coder skills.Skill, asked bool) (a answer, err error) {
	if a.Proposal, err = coder.Reading.Read(ctx, j.models); err != nil {
		return a, err
	}
	out, fault := coder.Execute(ctx, a.Args)
	a.finish = func(context.Context) (skills.Outcome, error) { return out, fault }
	if fault != nil {
		return a, nil
	}
	r := &research{job: j, question: withoutCourtesy(j.task.Input)}
	queries, err := j.writeQueries(ctx, r.question, nil)
	if err == nil {
		err = r.round(ctx, withQuestion(queries, r.question), callsPerRound)
	}
	if err != nil || !r.fact.found() {
		why := "the cross-check found no page that answers the question"
		if err != nil {
			why = "the value was not cross-checked: " + err.Error()
		}
		if asked {
			a.Gaps = append(a.Gaps, why)
		} else {
			a.Notices = append(a.Notices, why)
		}
		return a, ctx.Err()
	}
	found := r.answer()
	cited, _ := found.finish(ctx) // that of a fact never fails
	out.Sources, a.Notices = cited.Sources, append(a.Notices, found.Notices...)
	other := slices.IndexFunc(r.fact.witnesses, func(w witness) bool { return !states(w.Answer, out.Value) })
	switch {
	case other >= 0:
		w := r.fact.witnesses[other]
		out.Sources = []skills.Source{w.Source}
		a.Gaps = append([]string{fmt.Sprintf("the program gives %s, but %s says %q", out.Value, w.page.URL, w.Answer)}, a.Gaps...)
	case len(found.Gaps) == 0: // the pages verify the value, whatever is held against the program
		a.Claims, a.Gaps, a.Checks = found.Claims, nil, append(a.Checks, found.Checks...)
		out.Checks = append(out.Checks, cited.Checks...)
	default:
		a.Notices = append(a.Notices, "a search gives the same value, but "+found.Gaps[0])
	}
	return a, nil
}

// states reports whether an answer in words gives the value.
func states(answer string, value json.RawMessage) bool {
	var text string
	if json.Unmarshal(value, &text) == nil && passage.Same(answer, text) {
		return true
	}
	number, isNumber := jsonobj.Number(value)
	written := numword.Find(answer)
	return isNumber && len(written) == 1 && !written[0].Ambiguous && !written[0].Percent && written[0].Value.Cmp(number) == 0
}
