package loop

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tandem/harness/internal/guard"
	"tandem/harness/internal/intent"
	"tandem/internal/jsonobj"
	"tandem/skills"
)

// attempt fills a form, has the guards look at it, and runs it or notes why not.
func (r *run) attempt(ctx context.Context, it item, draft intent.Draft) error {
	clause, tool := r.Task.Clauses[it.Clause], r.Task.Tool(it.Skill)
	if draft.Refusal != "" {
		r.Setbacks[it.Clause], r.Lacks = draft.Refusal, true
		return nil
	}
	if lack := draft.Lack(); lack != "" && !(r.Plan && draft.ModelMayMend()) {
		r.Setbacks[it.Clause], r.Lacks = lack, true
		return nil
	}
	call, err := r.fill(ctx, it, draft)
	if err != nil {
		return r.setBack(ctx, it, err)
	}
	check := func(call Call) []guard.Objection {
		objections := r.Guards.Check(guard.Call{Clause: clause, Tool: tool, Args: call.Args, Seen: r.seen(), Reads: r.Reads})
		r.object(tool.Name, objections)
		return objections
	}
	if !tool.Writes() {
		r.Reads = append(r.Reads, tool.Name)
		if call.By.Role == "" && guard.Repeats(guard.Call{Tool: tool, Args: call.Args, Seen: r.seen()}) {
			// Code has looked it up already.
			r.Scouting = slices.DeleteFunc(r.Scouting, func(i int) bool { return r.Steps[i].Skill == tool.Name && jsonobj.Equal(r.Steps[i].Args, call.Args) })
			return nil
		}
	}
	objections := check(call)
	if slices.ContainsFunc(objections, aboutTheForm) {
		second, err := r.fillWhole(ctx, clause, draft, call.Args, objections[0].Why)
		if r.host.Fatal(ctx, err) {
			return err
		}
		if err == nil {
			if again := check(second); !barred(again) || barred(objections) {
				call, objections = second, again
			}
		}
	}
	for _, o := range objections {
		if o.Bars || r.Unattended && aboutTheForm(o) {
			r.Setbacks[it.Clause] = o.Why
			return nil
		}
		call.Doubts = append(call.Doubts, o.Why)
	}
	if tool.Writes() {
		call.Doubts = slices.Concat(call.Doubts, clause.Doubts(tool), draft.Doubts())
	}
	delete(r.Setbacks, it.Clause)
	return r.perform(ctx, it.Clause, call)
}

func aboutTheForm(o guard.Objection) bool {
	return o.Guard != guard.Repeat && o.Guard != guard.Unread && o.Guard != guard.Meant
}

func barred(objections []guard.Objection) bool {
	return slices.ContainsFunc(objections, func(o guard.Objection) bool { return o.Bars })
}

// setBack lets the rest of the plan go on where a model gave no form.
func (r *run) setBack(ctx context.Context, it item, err error) error {
	if _, coded := errors.AsType[*skills.Error](err); coded || r.host.Fatal(ctx, err) {
		return err
	}
	r.Setbacks[it.Clause] = err.Error()
	return nil
}

// fill asks the model for as little as it can.
func (r *run) fill(ctx context.Context, it item, draft intent.Draft) (Call, error) {
	clause, tool := r.Task.Clauses[it.Clause], draft.Tool
	if tool.Parse != nil {
		if args, ok := tool.Parse(strings.TrimSuffix(clause.Text, ".")); ok {
			return Call{Skill: tool.Name, Args: args}, nil
		}
	}
	for i, step := range slices.Backward(r.Steps) {
		if it.Again && r.Served[i] == it.Clause && step.Skill == tool.Name && step.Error != nil {
			return r.fillWhole(ctx, clause, draft, step.Args, step.Error.Message)
		}
	}
	if r.Plan && len(draft.Unaccounted()) > 0 && (tool.Writes() || !tool.Local) && len(tool.Fields) > 0 {
		call, err := r.fillWhole(ctx, clause, draft, nil, "")
		if err == nil || r.host.Fatal(ctx, err) || len(draft.Open()) > 0 {
			return call, err
		}
		r.notice("the form of %s is code's alone, since the planner gave none: %v", tool.Name, err)
	}
	open := draft.Open()
	if len(open) == 0 {
		return Call{Skill: tool.Name, Args: draft.Args()}, nil
	}
	return r.fillOpen(ctx, clause, draft, open)
}

// fillOpen has the model pick among the few values that code found, and write where it found none.
func (r *run) fillOpen(ctx context.Context, clause *intent.Clause, draft intent.Draft, open []*intent.Slot) (Call, error) {
	var fields jsonobj.Object
	q, composes := skills.Question{MaxTokens: 64}, false
	for _, slot := range open {
		node := slot.Field.Schema
		if len(slot.Options) > 0 {
			node = jsonobj.Enum(slot.Labels()...)
			q.Text += fmt.Sprintf("%s is one of: %s\n", slot.Field.Name, strings.Join(slot.Labels(), "; "))
		} else {
			composes, q.MaxTokens = true, 240
		}
		fields = fields.With(slot.Field.Name, node)
	}
	q.Instructions, q.Schema = instructions(draft.Tool, fields), jsonobj.Schema(fields)
	if composes {
		q.Text = r.background(true) + q.Text
		q.Examples = shots(draft.Tool, fields)
	}
	q.Text += "Task: " + r.wording(clause)
	answer, err := r.host.Fill(ctx, skills.Planner, q)
	if err != nil {
		return Call{}, err
	}
	filled, _ := jsonobj.Parse(answer.Value)
	for _, slot := range open {
		slot.Settle(filled.Get(slot.Field.Name))
	}
	return Call{Skill: draft.Tool.Name, Args: draft.Args(), By: answer.By}, nil
}

// fillWhole has the model fill every field but rows that code has copied. The form may yet be
// invalid as a whole, which is the guards' to say.
func (r *run) fillWhole(ctx context.Context, clause *intent.Clause, draft intent.Draft, refuted json.RawMessage, why string) (Call, error) {
	var fields, copied, found jsonobj.Object
	required := []string{}
	for _, slot := range draft.Slots {
		f := slot.Field
		switch {
		case len(slot.Options) == 1 && slot.Options[0].Copied:
			copied = copied.With(f.Name, slot.Options[0].JSON)
			continue
		case len(slot.Options) == 1:
			found = found.With(f.Name, slot.Options[0].JSON)
		}
		if fields = fields.With(f.Name, f.Schema); f.Required {
			required = append(required, f.Name)
		}
	}
	q := skills.Question{
		Instructions: instructions(draft.Tool, fields), Examples: shots(draft.Tool, fields), MaxTokens: 400, Refuted: refuted, Why: why,
		Schema: fmt.Appendf(nil, `{"type":"object","properties":%s,"required":%s,"additionalProperties":false}`, fields.JSON(), jsonobj.Encode(required)),
		Text:   r.background(true),
	}
	if len(found) > 0 {
		q.Text += "Likely values: " + string(found.JSON()) + "\n"
	}
	q.Text += "Task: " + r.wording(clause)
	answer, err := r.host.Fill(ctx, skills.Planner, q)
	filled, _ := jsonobj.Parse(answer.Value)
	return Call{Skill: draft.Tool.Name, Args: slices.Concat(filled, copied).JSON(), By: answer.By}, err
}

// wording is the clause, with the rest of the task if there is any.
func (r *run) wording(clause *intent.Clause) string {
	if len(r.Task.Clauses) == 1 {
		return r.Task.Text
	}
	return r.Task.Text + "\nDo only this part: " + clause.Text
}

func instructions(tool *intent.Tool, fields jsonobj.Object) string {
	text := "Fill in the form of " + tool.Name + " for the task. " + gist(tool.Description)
	for _, m := range fields {
		if about := tool.Field(m.Key).Description; about != "" {
			text += "\n" + m.Key + ": " + gist(about)
		}
	}
	return text
}

// shots returns up to two of the tool's examples, cut down to the fields that are asked for.
func shots(tool *intent.Tool, fields jsonobj.Object) (examples []skills.Example) {
	for _, example := range tool.Examples {
		args, _ := jsonobj.Parse(example.Args)
		args = slices.DeleteFunc(args, func(m jsonobj.Member) bool { return fields.Get(m.Key) == nil })
		if len(args) > 0 && len(examples) < 2 {
			examples = append(examples, skills.Example{Task: "Task: " + example.Task, Args: args.JSON()})
		}
	}
	return examples
}
