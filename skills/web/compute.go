package web

import (
	"context"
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
			return answer{}, r.inVain()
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
