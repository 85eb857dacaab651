package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/numword"
	"tandem/skills"
	"tandem/skills/code"
	"tandem/skills/internal/passage"
)

const (
	mostFacts     = 3
	callsForFacts = 10 // between them, which leaves the plan and the program theirs
	longestFigure = 60 // bytes

	planInstructions = "List the figures that must be looked up to work out the answer, each as a short question. List none if there is nothing to work out."
)

var planExamples = []struct {
	task  string
	facts []string
}{
	{"How much deeper is Lake Baikal than Loch Ness?", []string{"How deep is Lake Baikal?", "How deep is Loch Ness?"}},
	{"What is the difference between a frog and a toad?", []string{}},
	{"What is the square root of the year Kepler was born?", []string{"In which year was Kepler born?"}},
}

var errNothingToCompute = errors.New("the plan needs no figures")

// researchAndCompute goes plan, research, compute. The plan is made before any page is read.
func (j *job) researchAndCompute(ctx context.Context, question string) (answer, error) {
	q := skills.Question{Instructions: planInstructions, Text: question}
	for _, e := range planExamples {
		q.Examples = append(q.Examples, skills.Example{Task: e.task, Args: jsonobj.Encode(map[string][]string{"facts": e.facts})})
	}
	plan, by, err := j.askForList(ctx, q, "facts", mostFacts)
	if err != nil {
		return answer{}, err
	}
	if len(plan) == 0 || hasQuery(plan, question) {
		return answer{}, errNothingToCompute
	}
	var a answer
	var givens []string
	var figures []answer
	a.Gaps = []string{fmt.Sprintf("nothing confirms the plan of %s, nor the program that works the figures out", by.Model)}
	for _, needed := range plan {
		r := &research{job: j, question: needed}
		if err := r.round(ctx, []string{needed}, callsForFacts/len(plan)); err != nil {
			return answer{}, err
		}
		if !r.fact.found() || !isFigure(r.fact.witnesses[0].Answer) {
			return answer{}, &noAnswer{r.queries, r.notices}
		}
		figure, found := r.fact.witnesses[0].Answer, r.answer()
		givens, figures = append(givens, needed+" "+passage.Mark(unquoted(figure))), append(figures, found)
		a.Notices = slices.Concat(a.Notices, []string{"looked up: " + needed + " " + figure}, found.Notices)
		for _, gap := range found.Gaps {
			a.Gaps = append(a.Gaps, needed+" "+gap)
		}
	}
	err = j.compute(ctx, strings.Join(append(givens, question), "\n"), figures, &a)
	return a, err
}

func isFigure(text string) bool { return len(text) <= longestFigure && len(numword.Find(text)) > 0 }

// unquoted keeps the code skill from taking retrieved words out of their marks, as a variable.
func unquoted(text string) string {
	return strings.NewReplacer(`"`, "″", "“", "″", "”", "″", "'", "′", "‘", "′", "’", "′", "`", "′").Replace(text)
}

// compute has the code skill work out a task that now states its figures.
func (j *job) compute(ctx context.Context, task string, figures []answer, a *answer) error {
	coder, _ := code.Skill().For(skills.Task{Input: task, Fast: true}) // a second program could not verify the plan
	program, err := coder.Reading.Read(ctx, j.models)
	if err != nil {
		return err
	}
	a.By, a.Checks, a.Gaps = program.By, program.Checks, append(a.Gaps, program.Gaps...)
	a.Notices = append(a.Notices, "computed with: "+string(program.Args))
	a.finish = func(ctx context.Context) (skills.Outcome, error) {
		out, err := coder.Execute(ctx, program.Args)
		for _, figure := range figures {
			cited, _ := figure.finish(ctx) // that of a fact never fails
			out.Sources, out.Checks = append(out.Sources, cited.Sources...), append(cited.Checks, out.Checks...)
		}
		return out, err
	}
	return nil
}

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
