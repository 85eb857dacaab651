package web

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/skills"
)

const querySchema = `{
  "type": "object",
  "properties": {"query": {"type": "string", "minLength": 1, "description": "what to search for"}},
  "required": ["query"],
  "additionalProperties": false
}`

type queryForm struct {
	Query string `json:"query"`
}

func (s *service) webSkill() skills.Skill {
	skill := skills.Skill{
		Name:        "web",
		Description: "Search the web for a fact.",
		Effect:      skills.Read,
		Schema:      json.RawMessage(querySchema),
		Execute:     (&job{service: s}).listHits,
		Examples: []skills.Example{
			{Task: "Search the web for the height of Ben Nevis.", Args: jsonobj.Encode(queryForm{"height of Ben Nevis"})},
			{Task: "Look up online who designed the Forth Bridge.", Args: jsonobj.Encode(queryForm{"who designed the Forth Bridge"})},
		},
	}
	skill.For = func(task skills.Task) (skills.Skill, skills.Suitability) {
		j := &job{service: s, task: task}
		question, asked := askedToSearch(task.Input)
		read := func(ctx context.Context) (answer, error) {
			return j.answerFromWeb(ctx, withoutCourtesy(question), asked || task.Chosen)
		}
		bound := j.bind(skill, read, j.listHits)
		switch {
		case len(task.Documents) > 0 || len(task.Schema) > 0:
			return bound, skills.Unsuited
		case asked:
			return bound, skills.Intended
		case !task.Chosen && askedAtLength(task.Input):
			return j.bind(skill, declineLongTask, j.listHits), skills.Reference
		case isPublicQuestion(task.Input, task.FollowUp):
			return bound, skills.RemoteReference
		}
		return bound, skills.Unsuited
	}
	return skill
}

// declineLongTask gives the planner's answer a notice that it is not from the web.
func declineLongTask(context.Context) (answer, error) {
	return answer{}, fmt.Errorf("%w: nothing was searched, since the task is over %d bytes; ask the web a shorter question", skills.ErrNotForSkill, longestRequest)
}

// answerFromWeb hands a task that did not ask for a search back, if the web has no answer.
func (j *job) answerFromWeb(ctx context.Context, question string, asked bool) (a answer, err error) {
	switch {
	case len(question) > longestRequest:
		return a, skills.Errorf(skills.CodeTooLarge, "a question for the web has at most %d bytes, and this has %d; shorten it", longestRequest, len(question))
	case len(words(question)) == 0:
		return a, skills.Errorf(skills.CodeMissingValue, "say what to search the web for")
	}
	err = errNothingToCompute
	if needsComputing(question) {
		a, err = j.researchAndCompute(ctx, question)
	}
	if errors.Is(err, errNothingToCompute) {
		a, err = j.lookUp(ctx, question, asked)
	}
	if none, ok := errors.AsType[*noAnswer](err); ok {
		if !asked {
			return a, fmt.Errorf("%w: %s", skills.ErrNotForSkill, strings.Join(append([]string{none.Error()}, none.notices...), "; "))
		}
		a, err = notFound("on the web", append(none.notices, none.Error())), nil
	}
	a.Args = jsonobj.Encode(queryForm{question})
	return a, err
}

// noAnswer is a search that worked, and whose pages do not answer.
type noAnswer struct{ queries, notices []string }

func (n *noAnswer) Error() string {
	return "the search found no answer (it tried: " + strings.Join(n.queries, "; ") + ")"
}

// lookUp answers a question of fact.
func (j *job) lookUp(ctx context.Context, question string, asked bool) (answer, error) {
	queries, err := j.writeQueries(ctx, question, nil)
	if err != nil {
		return answer{}, err
	}
	if len(queries) == 0 && !asked {
		return answer{}, fmt.Errorf("%w: the planner saw nothing to search for", skills.ErrNotForSkill)
	}
	r := &research{job: j, question: question}
	if err := r.run(ctx, withQuestion(queries, question)); err != nil {
		return answer{}, err
	}
	if r.fact.found() {
		return r.answer(), nil
	}
	if r.unnamed != "" {
		return answer{}, r.inVain()
	}
	a, found, err := j.compose(ctx, question, r.pages)
	if isOverBudget(err) {
		r.notices, err = append(r.notices, "no answer was worded from the pages: "+err.Error()), nil
	}
	if err == nil && !found {
		err = r.inVain()
	}
	a.Notices = append(a.Notices, r.notices...)
	return a, err
}

// listHits runs a bare form. If there is a task, a model filled the form after seeing who knows what.
func (j *job) listHits(ctx context.Context, args json.RawMessage) (skills.Outcome, error) {
	var form queryForm
	if err := json.Unmarshal(args, &form); err != nil {
		return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, `the form does not fit web: write it like {"query": "height of Ben Nevis"}`)
	}
	var out skills.Outcome
	if j.task.Input != "" {
		own := ownWords(form.Query, j.task.Input)
		if own == "" {
			return out, skills.Errorf(skills.CodeInvalidForm, "a query may hold only words of the task, and this has none")
		}
		if len(setOf(words(own))) < len(setOf(words(form.Query))) {
			out.Notices = []string{fmt.Sprintf("only the task's own words were searched for: %q", own)}
		}
		form.Query = own
	}
	found, err := j.search(ctx, form.Query)
	if err != nil {
		return out, err
	}
	lines := []string{}
	for _, hit := range found.Hits {
		lines = append(lines, fmt.Sprintf("%s: %s (%s)", hit.Title, hit.Snippet, hit.URL))
		out.Sources = append(out.Sources, skills.Source{Name: hit.URL, Quote: hit.Snippet})
	}
	out.Value, out.Answer = jsonobj.Encode(found.Hits), strings.Join(lines, "\n")
	if len(lines) == 0 {
		out.Value, out.Answer = json.RawMessage("[]"), "The search has no hits."
	}
	if found.Partial != "" {
		out.Notices = append(out.Notices, found.Partial)
	}
	out.Checks, out.Gaps = []skills.Check{readCheck}, []string{"nothing checks what the hits say"}
	return out, nil
}
