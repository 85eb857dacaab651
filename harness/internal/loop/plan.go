package loop

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tandem/harness/internal/intent"
	"tandem/internal/jsonobj"
	"tandem/skills"
)

const (
	shortlisted    = 8    // skills in a planning prompt
	likenessWeight = 4    // what a cosine of 1 adds to a tool's score
	leastLikeness  = 0.35 // below it, the embedder alone puts no tool forward
	noSkill        = "none"
)

// plan gives each clause its skill. No result has been read yet, so all of it rests on the user's words.
func (r *run) plan(ctx context.Context) error {
	contenders, unsure := make([][]*intent.Tool, len(r.Task.Clauses)), false
	for i, c := range r.Task.Clauses {
		var err error
		if contenders[i], err = r.contenders(ctx, c); err != nil {
			return err
		}
		unsure = unsure || c.Sure() == nil && !c.Forbids
	}
	if !r.forLoop(contenders) {
		return ErrNotForLoop
	}
	for i, tools := range contenders {
		if len(tools) == 0 {
			continue
		}
		tool, err := r.choose(ctx, r.Task.Clauses[i], tools)
		if err != nil {
			return err
		}
		if tool != nil {
			r.Todo = append(r.Todo, item{Clause: i, Skill: tool.Name})
		}
	}
	if r.Plan && unsure {
		if err := r.askPlan(ctx, slices.Concat(contenders...)); err != nil {
			return err
		}
	}
	r.announce()
	return nil
}

// forLoop reports whether the task needs more than one skill that only computes.
func (r *run) forLoop(contenders [][]*intent.Tool) bool {
	parts := 0
	for i, tools := range contenders {
		c := r.Task.Clauses[i]
		if len(tools) > 0 && (tools[0].Writes() || tools[0].Local && len(r.Documents) == 0) ||
			c.Commands() && c.Act() != intent.Unknown && c.Act() != intent.Create {
			return true
		}
		parts += min(len(tools), 1)
	}
	return parts > 1 && len(r.Documents) == 0
}

// contenders returns the tools that are close to the best for a clause, by wording and by the embedder.
func (r *run) contenders(ctx context.Context, c *intent.Clause) ([]*intent.Tool, error) {
	if tool := c.Sure(); tool != nil {
		return []*intent.Tool{tool}, nil
	}
	matches := c.Rank()
	if len(matches) == 0 || !matches[0].Tool.Writes() {
		for _, tool := range r.Task.Tools {
			listed := slices.ContainsFunc(matches, func(m intent.Match) bool { return m.Tool == tool })
			if !listed && !c.Forbids && (!tool.Writes() || c.Commands() && c.Act() == intent.Unknown) {
				matches = append(matches, intent.Match{Tool: tool})
			}
		}
	}
	var texts []string
	var owners []int
	for i, m := range matches {
		texts, owners = append(texts, m.Tool.Description), append(owners, i)
		for _, example := range m.Tool.Examples {
			texts, owners = append(texts, example.Task), append(owners, i)
		}
	}
	scores, err := r.host.Compare(ctx, []string{c.Text}, texts)
	if err != nil {
		return nil, err
	}
	likeness := make([]float64, len(matches))
	for i, score := range slices.Concat(scores...) {
		likeness[owners[i]] = max(likeness[owners[i]], score)
	}
	var kept []intent.Match
	for i, m := range matches {
		if m.Score > 0 || likeness[i] >= leastLikeness || scores == nil && r.Plan && m.Tool.Local {
			kept = append(kept, intent.Match{Tool: m.Tool, Score: m.Score + likenessWeight*likeness[i]})
		}
	}
	slices.SortStableFunc(kept, func(a, b intent.Match) int { return cmp.Compare(b.Score, a.Score) })
	var tools []*intent.Tool
	for _, m := range kept {
		if kept[0].Score-m.Score < intent.Margin/2 {
			tools = append(tools, m.Tool)
		}
	}
	return tools, nil
}

// choose settles a close race between writes by asking the model. A wrong read does no harm.
// A model that plans has its say later.
func (r *run) choose(ctx context.Context, c *intent.Clause, tools []*intent.Tool) (*intent.Tool, error) {
	called := c.Calls(tools[0])
	switch {
	case !tools[0].Writes(), called && (len(tools) == 1 || r.Plan):
		return tools[0], nil
	case r.Plan:
		return nil, nil
	}
	tools = tools[:min(len(tools), 3)]
	options := names(tools)
	if !called {
		options = append(options, noSkill)
	}
	answer, err := r.host.Fill(ctx, skills.Planner, skills.Question{
		Instructions: "Choose the skill for the task.\n" + describe(tools),
		Text:         c.Text, MaxTokens: 24,
		Schema: jsonobj.Schema(jsonobj.Object{{Key: "skill", Value: jsonobj.Enum(options...)}}),
	})
	switch {
	case r.host.Fatal(ctx, err):
		return nil, err
	case err != nil && called:
		return tools[0], nil
	}
	return r.Task.Tool(field[string](answer.Value, "skill")), nil
}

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
		first = append(first, r.Task.Tool(it.Skill))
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

func (r *run) announce() {
	plan := make([]string, len(r.Todo))
	for i, it := range r.Todo {
		plan[i] = it.Skill
	}
	r.host.Planned(plan)
}

func names(tools []*intent.Tool) []string {
	all := make([]string, len(tools))
	for i, tool := range tools {
		all[i] = tool.Name
	}
	return all
}

func describe(tools []*intent.Tool) string {
	lines := make([]string, len(tools))
	for i, tool := range tools {
		lines[i] = tool.Name + ": " + gist(tool.Description)
	}
	return strings.Join(lines, "\n")
}

// field returns one member of a form that has passed its schema, or else the zero value.
func field[T any](form json.RawMessage, name string) (value T) {
	members, _ := jsonobj.Parse(form)
	if json.Unmarshal(members.Get(name), &value) != nil {
		return *new(T)
	}
	return value
}
