package loop

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tandem/harness/internal/intent"
	"tandem/harness/internal/verify"
	"tandem/internal/jsonobj"
	"tandem/skills"
)

// finish writes the outcome. What was changed is told from the steps, never by a model.
func (r *run) finish(ctx context.Context, report verify.Report) (skills.Outcome, error) {
	outcome := r.account()
	if r.Lacks && len(report.Missing) > 0 && !slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Changed }) {
		if why := r.Setbacks[report.Missing[0]]; why != "" {
			return outcome, skills.Errorf(skills.CodeMissingValue, "%s", why)
		}
	}
	outcome.Checks, outcome.Gaps = append(outcome.Checks, report.Checks...), append(report.Gaps, outcome.Gaps...)
	if len(r.History)+len(r.Documents) > 0 {
		outcome.Gaps = append(outcome.Gaps, "code does not read the earlier messages and documents, which may bear on the task")
	}
	if len(r.Task.Memories) > 0 && slices.ContainsFunc(r.Task.Clauses, func(c *intent.Clause) bool { return c.Commands() && c.Act() != intent.Keep }) {
		outcome.Gaps = append(outcome.Gaps, "code cannot tell whether the saved memories were heeded")
	}
	lines := r.recount()
	asks := func(c *intent.Clause) bool { return c.Asks() && !c.Settled(r.seen()) }
	if r.Schema != nil || r.learned() && slices.ContainsFunc(r.Task.Clauses, asks) {
		words, err := r.answer(ctx, &outcome)
		if err != nil {
			return outcome, err
		}
		if words != "" {
			lines = slices.Insert(lines, 0, words)
		}
	}
	for i, c := range r.Task.Clauses {
		if slices.Contains(report.Missing, i) || c.Act() == intent.Unknown && r.Setbacks[i] != "" {
			lines = append(lines, fmt.Sprintf("Not done: %s (%s)", c.Text, r.whyNot(i)))
		}
	}
	if outcome.Answer = strings.Join(lines, "\n"); outcome.Answer == "" {
		outcome.Answer = "Nothing was done."
		if n := len(r.Steps); n > 0 && r.Steps[n-1].Error != nil {
			outcome.Answer = "Nothing was done: " + r.Steps[n-1].Error.Message
		}
	}
	return outcome, nil
}

// learned reports whether a model would be shown any result. With none it would make its answer up.
func (r *run) learned() bool {
	for i, step := range r.Steps {
		if step.Error == nil && !r.aside(i) {
			return true
		}
	}
	return false
}

// account gathers what the steps said of themselves. The value is that of the last one that ran.
func (r *run) account() (outcome skills.Outcome) {
	for _, step := range r.Steps {
		if step.Error != nil {
			outcome.Gaps = append(outcome.Gaps, step.Skill+" failed: "+step.Error.Message)
			continue
		}
		outcome.Value = step.Outcome.Value
		outcome.Checks = append(outcome.Checks, step.Outcome.Checks...)
		outcome.Gaps = slices.Concat(outcome.Gaps, step.Doubts, step.Outcome.Gaps)
		outcome.Notices = append(outcome.Notices, step.Outcome.Notices...)
		outcome.Sources = append(outcome.Sources, step.Outcome.Sources...)
		if !step.Changed && len(step.Outcome.Checks) == 0 && !r.Task.Tool(step.Skill).IsLocal() {
			outcome.Gaps = append(outcome.Gaps, "nothing checks the result of "+step.Skill)
		}
	}
	return outcome
}

// recount tells every change, and the last read for each clause that only looks.
func (r *run) recount() (lines []string) {
	changes := slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Changed })
	for i, step := range r.Steps {
		c := r.Task.Clauses[r.Served[i]]
		superseded := r.aside(i)
		for j := i + 1; j < len(r.Steps); j++ {
			superseded = superseded || r.Served[j] == r.Served[i] && !r.aside(j) && r.Steps[j].Error == nil && r.Steps[j].Skill != step.Skill
		}
		switch {
		case step.Changed && step.Outcome.Answer == "":
			lines = append(lines, fmt.Sprintf("Done: %s %s", step.Skill, step.Args))
		case step.Changed, step.Error == nil && !superseded && (c.Asks() || !changes && !c.Commands() || c.Act() == intent.Unknown):
			lines = append(lines, told(step))
		}
	}
	return lines
}

func (r *run) whyNot(clause int) string {
	for i, step := range slices.Backward(r.Steps) {
		if r.Served[i] == clause && step.Error != nil {
			return step.Error.Message
		}
	}
	if why := r.Setbacks[clause]; why != "" {
		return why
	}
	return "no skill here does that"
}

// answer has the model answer from what was read: in words, or with a value if the task has a schema.
func (r *run) answer(ctx context.Context, outcome *skills.Outcome) (string, error) {
	q := skills.Question{
		Instructions: "Answer the task briefly, from the data alone.",
		Text:         r.background(true) + "Task: " + r.Task.Text,
		Schema:       jsonobj.Schema(jsonobj.Object{{Key: "answer", Value: json.RawMessage(`{"type":"string"}`)}}),
	}
	outcome.Gaps = append(outcome.Gaps, "the answer is a model's account of what was read")
	if r.Schema != nil {
		q.Schema, q.MaxTokens = r.Schema, 400
		answer, err := r.host.Fill(ctx, skills.Planner, q)
		outcome.Value = answer.Value
		return "", err
	}
	var earlier []string
	for _, turn := range r.History {
		if turn.Role == "assistant" {
			first, _, _ := strings.Cut(turn.Content, "\n")
			earlier = append(earlier, turn.Content, first)
		}
	}
	for range 2 {
		answer, err := r.host.Fill(ctx, skills.Planner, q)
		if r.host.Fatal(ctx, err) {
			return "", err
		}
		if err != nil {
			r.notice("the results are shown as they are, since the planner did not sum them up: %v", err)
			break
		}
		words := field[string](answer.Value, "answer")
		objections := r.Guards.CheckEcho(words, earlier)
		if len(objections) == 0 {
			return words, nil
		}
		r.object("", objections)
		q.Refuted, q.Why = answer.Value, objections[0].Why
	}
	return "", nil
}
