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
	var err error
	if question.Documents, err = r.readableDocuments(ctx); err != nil {
		return err
	}
	if r.task.Mode != Direct && len(r.task.Documents) == 0 && webAddress().MatchString(r.task.Input) {
		r.notice("the address in the task was not opened; tandem reads a page only if the config has the key fetch and a short task asks about it")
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

// readableDocuments names those that cannot be read in notices, and fails only if none can.
func (r *run) readableDocuments(ctx context.Context) (readable []planner.Document, err error) {
	var unread []error
	for _, given := range r.documents() {
		read, err := document.Read(ctx, given.Name, given.Data)
		if err != nil {
			unread = append(unread, err)
			continue
		}
		for _, text := range slices.Concat(read.Notices, read.Unread) {
			r.notice("%s", text)
		}
		readable = append(readable, planner.Document{Name: read.Name, Text: read.Text})
	}
	if len(readable) == 0 && len(unread) > 0 {
		return nil, invalid("documents", "%v", unread[0])
	}
	for _, cause := range unread {
		r.notice("a document was left out: %v", cause)
	}
	return readable, nil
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
