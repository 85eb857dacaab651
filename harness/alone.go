package harness

import (
	"context"
	"slices"

	"tandem/internal/document"
	"tandem/planner"
	"tandem/pool"
	"tandem/skills"
)

// answerAlone has a model answer with no skill behind it, which can never be verified.
func (r *run) answerAlone(ctx context.Context) error {
	question := planner.Question{Text: r.task.Input}
	for _, turn := range r.task.History {
		question.History = append(question.History, pool.Message{Role: turn.Role, Content: turn.Content})
	}
	for _, given := range r.task.Documents {
		read, err := document.Read(ctx, given.Name, given.bytes())
		if err != nil {
			return invalid("documents", "%v", err)
		}
		for _, text := range slices.Concat(read.Notices, read.Unread) {
			r.notice("%s", text)
		}
		question.Documents = append(question.Documents, planner.Document{Name: read.Name, Text: read.Text})
	}
	tier := r.decider()
	r.result.Route.By = string(tier)
	r.progress("the %s is answering", tier)
	outcome, by, err := r.answer(ctx, tier, question)
	if err != nil {
		return err
	}
	why := "no skill fits the task"
	if r.task.Mode == Direct {
		why = "mode direct uses no skill"
	}
	gap := why + ", so this is the word of " + by.Model + " alone"
	r.conclude(proposal{Evidence: skills.Evidence{Gaps: []string{gap}}}, outcome)
	return nil
}

func (r *run) answer(ctx context.Context, tier pool.Tier, q planner.Question) (skills.Outcome, pool.Usage, error) {
	model := r.model(tier, cachedWillDo)
	if r.task.hasSchema() {
		filled, err := planner.AnswerAs(ctx, model, q, r.task.Schema)
		fits := skills.Check{Name: "schema", Passed: true, Detail: "the value fits the task's schema"}
		return skills.Outcome{Value: filled.Value, Evidence: skills.Evidence{Checks: []skills.Check{fits}}}, filled.By, err
	}
	reply, err := planner.Answer(ctx, model, q)
	outcome := skills.Outcome{Answer: reply.Content}
	if reply.Finish == "length" {
		outcome.Notices = []string{"the answer was cut off at the token cap"}
	}
	return outcome, reply.Usage, err
}
