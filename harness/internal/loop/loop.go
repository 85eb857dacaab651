package loop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"tandem/harness/internal/guard"
	"tandem/harness/internal/intent"
	"tandem/harness/internal/verify"
	"tandem/internal/jsonobj"
	"tandem/skills"
)

// maxSteps also bounds the steps that need no model, and so cost nothing from the budget.
const maxSteps = 200

// ErrNotForLoop hands back a task that asks for no change and for nothing from its world.
var ErrNotForLoop = errors.New("the task is not one for the agent loop")

// A Job is a task as the loop sees it.
type Job struct {
	Task      *intent.Task
	History   []Turn
	Documents []skills.Source // data that came with the task
	Schema    json.RawMessage // what the value must fit, if anything

	Plan    bool // the model plans, and fills any form that code cannot wholly account for
	Rounds  int  // how often what the end check misses is tried again
	Context int  // tokens of history and results in one prompt
	Guards  guard.Set

	Unattended bool // no person is asked about a doubtful write, as in the simulated office

	Steps []Step          // those so far, if the task resumes
	Notes json.RawMessage // Call.Notes of the last of them
}

// A Turn is an earlier message of the conversation.
type Turn struct{ Role, Content string }

// notes is where a run stands, besides its steps. It is a stored format.
type notes struct {
	Todo      []item         `json:"todo"`
	Served    []int          `json:"served"` // by step, the clause that it was for
	Reads     []string       `json:"reads,omitempty"`
	Scouting  []int          `json:"scouting,omitempty"` // the steps that only prepared the way for a read
	Replanned bool           `json:"replanned,omitempty"`
	Round     int            `json:"round,omitempty"`
	Setbacks  map[int]string `json:"setbacks,omitempty"` // by clause, why its call was not made
	Lacks     bool           `json:"lacks,omitempty"`    // one of them is a value that the task does not give
}

// An item is one skill of the plan.
type item struct {
	Clause int    `json:"clause"`
	Skill  string `json:"skill"`
	Made   int    `json:"made,omitempty"`   // calls so far; a clause about several things takes several
	Survey bool   `json:"survey,omitempty"` // the world's listings are tried first, for a better skill
	Again  bool   `json:"again,omitempty"`  // the end check found it missing
}

type run struct {
	Job
	notes
	host Host
}

func start(host Host, job Job) (*run, error) {
	r := &run{Job: job, host: host}
	r.Steps = slices.Clone(job.Steps)
	if job.Notes != nil && (json.Unmarshal(job.Notes, &r.notes) != nil || !r.notesFit()) {
		return nil, skills.Errorf(skills.CodeInvalidForm, "tandem or its skills changed while the task waited, so the rest was not done; submit that as a new task")
	}
	if r.Setbacks == nil {
		r.Setbacks = map[int]string{}
	}
	return r, nil
}

func (r *run) notesFit() bool {
	return len(r.Served) == len(r.Steps) &&
		!slices.ContainsFunc(r.Todo, func(it item) bool {
			return it.Clause >= len(r.Task.Clauses) || it.Skill != "" && r.Task.Tool(it.Skill) == nil
		})
}

// Run takes a task through plan, guarded calls and the end check.
func Run(ctx context.Context, host Host, job Job) (skills.Outcome, error) {
	r, err := start(host, job)
	if err != nil {
		return skills.Outcome{}, err
	}
	if len(r.Task.Clauses) > intent.MaxClauses {
		return skills.Outcome{}, skills.Errorf(skills.CodeTooLarge, "the task has more than %d parts; split it", intent.MaxClauses)
	}
	if job.Notes == nil {
		if err := r.plan(ctx); err != nil {
			return skills.Outcome{}, err
		}
	}
	for {
		for len(r.Todo) > 0 {
			if err := r.advance(ctx); err != nil {
				return skills.Outcome{}, err
			}
		}
		report := verify.Check(r.Task, r.seen(), func(step int) (skills.Check, bool) { return host.ReadBack(ctx, r.Steps[step]) })
		if !r.tryAgain(report.Missing) {
			return r.finish(ctx, report)
		}
	}
}

// advance makes the next call for the first item of the plan, or strikes that item off.
func (r *run) advance(ctx context.Context) error {
	it := &r.Todo[0]
	clause, tool, seen := r.Task.Clauses[it.Clause], r.Task.Tool(it.Skill), r.seen()
	if it.Survey {
		return r.survey(ctx, it)
	}
	if it.Made == 0 || !tool.Writes() {
		if read, args := clause.Lookup(tool, seen); read != nil {
			if it.Made == 0 && !tool.Writes() {
				r.Scouting = append(r.Scouting, len(r.Steps))
			}
			return r.perform(ctx, it.Clause, Call{Skill: read.Name, Args: args})
		}
	}
	if drafts := clause.Drafts(tool, seen); it.Made < len(drafts) {
		it.Made++
		return r.attempt(ctx, *it, drafts[it.Made-1])
	}
	r.Todo = r.Todo[1:]
	if r.Plan && !r.Replanned && !tool.Writes() {
		return r.replan(ctx)
	}
	return nil
}

// survey looks for the listing that a vague clause is about.
func (r *run) survey(ctx context.Context, it *item) error {
	lister, first := r.Task.Clauses[it.Clause].Survey(r.seen())
	switch {
	case first != nil:
		r.Scouting = append(r.Scouting, len(r.Steps))
		return r.perform(ctx, it.Clause, Call{Skill: first.Tool.Name, Args: first.Args})
	case lister != nil:
		it.Skill = lister.Name
	case len(r.Task.Clauses) == 1 && !r.Task.Tool(it.Skill).IsLocal() && r.Notes == nil:
		return ErrNotForLoop
	}
	if it.Survey = false; it.Skill == "" {
		r.Todo = r.Todo[1:]
	}
	return nil
}

// perform notes the call first, so that a run which resumes after it goes on from there.
func (r *run) perform(ctx context.Context, clause int, call Call) error {
	if len(r.Steps) >= maxSteps {
		return skills.Errorf(skills.CodeTooLarge, "the task has taken %d steps, which is the limit; split it", maxSteps)
	}
	r.Served = append(r.Served, clause)
	call.Notes = jsonobj.Encode(r.notes)
	step, err := r.host.Perform(ctx, call)
	r.Steps = append(r.Steps, step)
	return err
}

// tryAgain plans the missing clauses anew, if a round is left.
func (r *run) tryAgain(missing []int) bool {
	if r.Round >= r.Rounds {
		return false
	}
	r.Round++
	for _, i := range missing {
		if ranked := r.Task.Clauses[i].Rank(); len(ranked) > 0 {
			r.Todo = append(r.Todo, item{Clause: i, Skill: ranked[0].Tool.Name, Again: true})
		}
	}
	return len(r.Todo) > 0
}

// seen returns the steps as code's reading of the task takes them.
func (r *run) seen() []intent.Seen {
	seen := make([]intent.Seen, len(r.Steps))
	for i, s := range r.Steps {
		tool := r.Task.Tool(s.Skill)
		if tool == nil { // it was removed while the task waited
			tool = &intent.Tool{Skill: skills.Skill{Name: s.Skill}}
		}
		seen[i] = intent.Seen{
			Tool: tool, Clause: r.Served[i], Args: s.Args, Value: s.Outcome.Value, Answer: s.Outcome.Answer,
			Failed: s.Error != nil, Changed: s.Changed, Destroyed: s.Destroyed, ByModel: s.Tier != "",
		}
	}
	return seen
}

// aside reports whether a step is of no further interest to the model or the user.
func (r *run) aside(step int) bool { return slices.Contains(r.Scouting, step) }

func (r *run) notice(format string, args ...any) { r.host.Notice(fmt.Sprintf(format, args...)) }

func (r *run) object(skill string, objections []guard.Objection) {
	for _, o := range objections {
		r.host.Objected(o.Guard, skill, o.Why)
	}
}
