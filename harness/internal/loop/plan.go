package loop

import (
	"cmp"
	"context"
	"encoding/json"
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
		unsure = unsure || c.Sure() == nil && !c.Forbids && !r.surveys(c)
	}
	if !r.forLoop(contenders) {
		return ErrNotForLoop
	}
	for i, tools := range contenders {
		if r.surveys(r.Task.Clauses[i]) {
			r.Todo = append(r.Todo, item{Clause: i, Skill: append(names(tools), "")[0], Survey: true})
			continue
		}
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

func (r *run) surveys(c *intent.Clause) bool {
	return len(r.Documents) == 0 && c.Vague() && r.inWorld()
}

func (r *run) inWorld() bool { return slices.ContainsFunc(r.Task.Tools, (*intent.Tool).IsLocal) }

// forLoop reports whether the task needs more than one skill that only computes.
func (r *run) forLoop(contenders [][]*intent.Tool) bool {
	parts := 0
	for i, tools := range contenders {
		c := r.Task.Clauses[i]
		if r.surveys(c) || c.Forbids && len(r.Task.Clauses) == 1 || len(tools) > 0 && (tools[0].Writes() || tools[0].Local && len(r.Documents) == 0) ||
			c.Commands() && c.Act() != intent.Unknown && (c.Act() != intent.Create || r.inWorld()) {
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
			if !listed && !c.Forbids && (!tool.Writes() || c.Commands() && c.Act() == intent.Unknown && !c.Ignores(tool)) {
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

func (r *run) announce() {
	plan := make([]string, len(r.Todo))
	for i, it := range r.Todo {
		plan[i] = cmp.Or(it.Skill, "(a search)")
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
