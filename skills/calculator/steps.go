package calculator

import (
	"context"
	"encoding/json"
	"fmt"

	"tandem/internal/jsonobj"
	"tandem/internal/numword"
	"tandem/skills"
)

// mostWorkingTokens leaves room for some fifteen steps.
const mostWorkingTokens = 320

// stepsQuestion asks for a working. Its examples set the length of a step, which is most of the cost.
func stepsQuestion(task string) skills.Question {
	worked := func(task, working string) skills.Example {
		return skills.Example{Task: task, Args: jsonobj.Encode(working)}
	}
	return skills.Question{
		Instructions: "Solve the problem step by step, with one calculation a line.",
		Examples: []skills.Example{
			worked("Mia fills 6 boxes with 8 jars each. Omar fills 14 fewer jars than Mia. They sell half of all the jars at $3 each. How much do they earn?",
				"Mia fills 6*8=48 jars.\nOmar fills 48-14=34 jars.\nTogether they fill 48+34=82 jars.\nThey sell 82/2=41 jars.\nThey earn 41*3=123 dollars.\nThe answer is 123"),
			worked("A shelf holds 45 novels and 12 atlases. Readers borrow 17 novels. How many novels are still on the shelf?",
				"The shelf still has 45-17=28 novels.\nThe answer is 28"),
		},
		Text: task, Prose: true, MaxTokens: mostWorkingTokens,
	}
}

// expressionQuestion asks for one expression, in the words that the harness uses for a short problem.
func expressionQuestion(task string) skills.Question {
	return skills.Question{Instructions: instructions, Examples: examples(), Text: task, Schema: json.RawMessage(formSchema)}
}

// readInSteps has the planner work a story out, and folds its working into the form.
func readInSteps(ctx context.Context, models skills.Models, task skills.Task) (skills.Proposal, error) {
	answer, err := models.Fill(ctx, skills.Planner, stepsQuestion(task.Input))
	var text string
	if err == nil {
		err = json.Unmarshal(answer.Value, &text)
	}
	folded, ok := readWorking(text, numword.Find(task.Input))
	if err != nil || !ok {
		return readAtOnce(ctx, models, task.Input)
	}
	p := skills.Proposal{Args: formOf(folded.expression), By: answer.By, Notices: folded.slips}
	p.Claims = []skills.Claim{{What: "the working", Kind: skills.Writing, Readers: []skills.Reader{answer.By}}}
	switch g := ground(task.Input, p.Args); {
	case folded.guessed:
		p.Gaps = []string{fmt.Sprintf("no calculation in the working of %s gives %s, so that is its word alone", p.By.Model, folded.expression)}
	case len(g.Wrong) > 0:
		// A working may rightly bring in what everyone knows, such as the days of a year.
		p.Gaps = []string{g.Checks[0].Detail}
	default:
		p.Evidence = g.Evidence
	}
	if len(p.Gaps) == 0 && len(folded.slips) == 0 && !task.Fast {
		confirm(ctx, models, task.Input, &p)
	}
	return p, nil
}

// readAtOnce takes the place of a working that did not come to an answer.
func readAtOnce(ctx context.Context, models skills.Models, task string) (skills.Proposal, error) {
	answer, err := models.Fill(ctx, skills.Planner, expressionQuestion(task))
	if err != nil {
		return skills.Proposal{}, err
	}
	p := skills.Proposal{Args: answer.Value, By: answer.By, Evidence: ground(task, answer.Value).Evidence}
	p.Gaps = append(p.Gaps, answer.By.Model+" did not work the problem through in steps, and wrote one expression instead")
	return p, nil
}

// confirm has the worker write an expression of its own, if agreement could verify the answer.
func confirm(ctx context.Context, models skills.Models, task string, p *skills.Proposal) {
	if len(models.Readers()) < 2 || !models.HasVote(ctx, skills.Planner, skills.Writing) || !models.HasVote(ctx, skills.Worker, skills.Writing) {
		return
	}
	q := expressionQuestion(task)
	q.Second = true
	switch second, err := models.Fill(ctx, skills.Worker, q); {
	case err != nil:
		p.Gaps = append(p.Gaps, "the second reading failed: "+err.Error())
	case !same(p.Args, second.Value):
		p.Gaps = append(p.Gaps, fmt.Sprintf("%s read %s, but %s read %s", p.By.Model, expressionOf(p.Args), second.By.Model, expressionOf(second.Value)))
	default:
		p.Claims[0].Readers = append(p.Claims[0].Readers, second.By)
	}
}
