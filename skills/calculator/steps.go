package calculator

import (
	"context"
	"encoding/json"
	"fmt"

	"tandem/internal/jsonobj"
	"tandem/internal/numword"
	"tandem/skills"
)

const (
	// mostAtOnce is how many numbers a story may have for a worker to write it as one expression.
	mostAtOnce = 2

	// mostWorkingTokens leaves room for some fifteen steps.
	mostWorkingTokens = 320

	// longestWorking is in bytes. A server may ignore the cap on tokens, and folding is not linear.
	longestWorking = 16 * mostWorkingTokens
)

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

// readInSteps has the planner work a story out, and folds its working into the form. With no worker
// to take the short stories, it works those out too: a second prompt would cost more to read than it saves.
func readInSteps(ctx context.Context, models skills.Models, task skills.Task) (skills.Proposal, error) {
	stated := numword.Find(task.Input)
	if len(stated) <= mostAtOnce && workerWrites(ctx, models) {
		return skills.Proposal{}, skills.ErrPlainForm
	}
	answer, err := models.Fill(ctx, skills.Planner, stepsQuestion(task.Input))
	var text string
	if err != nil || json.Unmarshal(answer.Value, &text) != nil || len(text) > longestWorking {
		return skills.Proposal{}, skills.ErrPlainForm
	}
	folded, ok := readWorking(text, stated)
	if !ok {
		return skills.Proposal{}, skills.ErrPlainForm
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
	if folded.hedged {
		p.Gaps = append(p.Gaps, fmt.Sprintf("the working of %s does not end on a plain answer", p.By.Model))
	}
	if len(p.Gaps) == 0 && len(folded.slips) == 0 && couldBeVerified(ctx, models, task) {
		confirm(ctx, models, task.Input, &p)
	}
	return p, nil
}

func workerWrites(ctx context.Context, models skills.Models) bool {
	return len(models.Readers()) > 1 && models.HasVote(ctx, skills.Worker, skills.Writing)
}

// couldBeVerified reports whether the worker's agreement is all that a sound working lacks.
func couldBeVerified(ctx context.Context, models skills.Models, task skills.Task) bool {
	if task.Fast || task.FollowUp || len(task.Documents) > 0 || !workerWrites(ctx, models) {
		return false
	}
	return models.HasVote(ctx, skills.Planner, skills.Writing) && (task.Chosen || models.HasVote(ctx, skills.Planner, skills.Choosing))
}

// confirm has the worker write an expression of its own. That is the harder way, so its dissent refutes nothing.
func confirm(ctx context.Context, models skills.Models, task string, p *skills.Proposal) {
	q := skills.Question{Instructions: instructions, Examples: examples(), Text: task, Schema: json.RawMessage(formSchema), Second: true}
	switch second, err := models.Fill(ctx, skills.Worker, q); {
	case err != nil:
		p.Gaps = append(p.Gaps, "the second reading failed: "+err.Error())
	case !same(p.Args, second.Value):
		p.Gaps = append(p.Gaps, fmt.Sprintf("%s read %s, but %s read %s", p.By.Model, expressionOf(p.Args), second.By.Model, expressionOf(second.Value)))
	default:
		p.Claims[0].Readers = append(p.Claims[0].Readers, second.By)
	}
}
