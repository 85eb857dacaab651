package loop

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"tandem/harness/internal/intent"
	"tandem/internal/jsonobj"
	"tandem/skills"
)

// replan lets a model that plans mend the rest of the plan, once, in the light of what was read.
func (r *run) replan(ctx context.Context) error {
	r.Replanned = true
	if !slices.ContainsFunc(r.Task.Clauses, func(c *intent.Clause) bool { return !c.Settled(r.seen()) }) {
		return nil
	}
	err := r.askPlan(ctx, nil)
	r.announce()
	return err
}

// askPlan has the model list the skills still needed, and asks once more if a guard objects.
func (r *run) askPlan(ctx context.Context, first []*intent.Tool) error {
	var tools []*intent.Tool
	for _, it := range r.Todo {
		if it.Skill != "" {
			first = append(first, r.Task.Tool(it.Skill))
		}
	}
	for _, tool := range slices.Concat(r.Task.Related()[:min(shortlisted/2, len(r.Task.Related()))], first, r.Task.Related()) {
		if !slices.Contains(tools, tool) && (len(tools) < shortlisted || slices.Contains(first, tool) && len(tools) < 3*shortlisted) {
			tools = append(tools, tool)
		}
	}
	if len(tools) == 0 {
		return nil
	}
	list := fmt.Sprintf(`{"type":"array","items":%s,"maxItems":%d}`, jsonobj.Enum(names(tools)...), len(r.Task.Clauses)+3)
	q := skills.Question{
		Instructions: "List the skills that are still needed for the task, in order. Change nothing that it does not ask for.\n" + describe(tools),
		Text:         r.background(false) + "Task: " + r.Task.Text,
		Schema:       jsonobj.Schema(jsonobj.Object{{Key: "plan", Value: json.RawMessage(list)}}),
	}
	for range 2 {
		answer, err := r.host.Fill(ctx, skills.Planner, q)
		if r.host.Fatal(ctx, err) {
			return err
		}
		if err != nil {
			r.notice("the plan is code's alone, since the planner gave none: %v", err)
			return nil
		}
		if q.Refuted, q.Why = answer.Value, r.merge(field[[]string](answer.Value, "plan")); q.Why == "" {
			break
		}
	}
	return nil
}

// merge works a model's plan into code's, and returns what a guard holds against it. Its reads
// come before the next write. Each write takes the place of one clause's, or is left out.
func (r *run) merge(plan []string) (why string) {
	taken := map[int]bool{}
	for _, name := range plan {
		tool := r.Task.Tool(name)
		if !tool.Writes() {
			r.addRead(tool, taken)
			continue
		}
		index, planned := r.clauseFor(tool, taken)
		var clause *intent.Clause
		if index >= 0 {
			clause = r.Task.Clauses[index]
		}
		if objections := r.Guards.CheckPlanned(tool, clause, planned); len(objections) > 0 {
			r.object(name, objections)
			why = objections[0].Why
			continue
		}
		at := slices.IndexFunc(r.Todo, func(it item) bool { return it.Clause == index && r.Task.Tool(it.Skill).Writes() })
		switch taken[index] = true; {
		case index < 0: // the guard is off
			r.Todo = append(r.Todo, item{Clause: len(r.Task.Clauses) - 1, Skill: name})
		case at < 0:
			r.Todo = append(r.Todo, item{Clause: index, Skill: name})
		case clause.Sure() == nil:
			r.Todo[at].Skill = name
		}
	}
	slices.SortStableFunc(r.Todo, func(a, b item) int { return a.Clause - b.Clause })
	return why
}

// clauseFor returns the first clause without a write that could be meant for the tool, or -1, and
// the writes that the plan allows it. Before anything is read, that is any for an unknown verb.
func (r *run) clauseFor(tool *intent.Tool, taken map[int]bool) (index int, planned []string) {
	index = -1
	for i, c := range r.Task.Clauses {
		done := slices.ContainsFunc(r.seen(), func(s intent.Seen) bool { return s.Clause == i && s.Changed })
		switch {
		case taken[i] || done:
		case slices.Contains(r.Todo, item{Clause: i, Skill: tool.Name}):
			return i, []string{tool.Name}
		case index >= 0:
		case c.Calls(tool):
			index = i
		case len(r.Steps) == 0 && c.Commands() && c.Act() == intent.Unknown:
			index, planned = i, []string{tool.Name}
		}
	}
	return index, planned
}

func (r *run) addRead(tool *intent.Tool, taken map[int]bool) {
	if slices.ContainsFunc(r.Todo, func(it item) bool { return it.Skill == tool.Name }) ||
		slices.ContainsFunc(r.Steps, func(s Step) bool { return s.Skill == tool.Name }) {
		return
	}
	at := slices.IndexFunc(r.Todo, func(it item) bool { return r.Task.Tool(it.Skill).Writes() && !taken[it.Clause] })
	read := item{Clause: len(r.Task.Clauses) - 1, Skill: tool.Name}
	if at < 0 {
		at = len(r.Todo)
	} else {
		read.Clause = r.Todo[at].Clause
	}
	r.Todo = slices.Insert(r.Todo, at, read)
}
