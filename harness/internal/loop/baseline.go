package loop

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tandem/harness/internal/intent"
	"tandem/internal/jsonobj"
	"tandem/pool"
	"tandem/skills"
)

// The baselines choose anew every turn, so they are offered more skills than a plan is.
const (
	offered = 24
	done    = "done"
)

// A chooser returns the model's next call, or with no skill its closing words.
type chooser func(ctx context.Context, tools []*intent.Tool) (call Call, summary string, err error)

// Raw is the loop with no plan, no guards and no end check: one constrained call a turn.
func Raw(ctx context.Context, host Host, job Job) (skills.Outcome, error) {
	r, err := start(host, job)
	if err != nil {
		return skills.Outcome{}, err
	}
	return r.unguarded(ctx, r.nextByForm)
}

// Native is as Raw, with the backend's own tool calling in place of a constrained call.
func Native(ctx context.Context, host Host, job Job) (skills.Outcome, error) {
	r, err := start(host, job)
	if err != nil {
		return skills.Outcome{}, err
	}
	return r.unguarded(ctx, r.nextByTools())
}

func (r *run) unguarded(ctx context.Context, next chooser) (skills.Outcome, error) {
	related := r.Task.Related()
	related = related[:min(len(related), offered)]
	// In the registry's order, so that tasks share a prompt prefix and the order gives no hint.
	tools := slices.DeleteFunc(slices.Clone(r.Task.Tools), func(t *intent.Tool) bool {
		return len(r.Task.Tools) > offered && !slices.Contains(related, t)
	})
	for {
		call, summary, err := next(ctx, tools)
		switch {
		case err != nil:
		case call.Skill == "":
			outcome := skills.Outcome{Answer: summary, Value: r.account().Value}
			if r.Schema != nil {
				_, err = r.answer(ctx, &outcome)
			}
			outcome.Gaps = []string{"this mode checks nothing, so this is the planner's word alone"}
			return outcome, err
		default:
			err = r.perform(ctx, 0, call)
		}
		if err != nil {
			return skills.Outcome{}, err
		}
	}
}

// opening is the first user turn: all of the background but the results, which follow as turns.
func (r *run) opening() string {
	fresh := *r
	fresh.Steps = nil
	return fresh.background(true) + "Task: " + r.Task.Text
}

// recent returns the latest steps that fit the context, each with its result as the model sees it.
func (r *run) recent() (steps []Step, results []string) {
	room := r.Context * bytesPerToken
	for _, step := range slices.Backward(r.Steps) {
		if room < leastExcerpt {
			r.notice("the model was not shown the earliest results, for want of room")
			break
		}
		text := r.clip("the result of "+step.Skill, result(step), room)
		steps, results = slices.Insert(steps, 0, step), slices.Insert(results, 0, text)
		room -= len(text) + len(step.Args)
	}
	return steps, results
}

func (r *run) nextByForm(ctx context.Context, tools []*intent.Tool) (Call, string, error) {
	q := skills.Question{Instructions: "Do the task by calling skills, one a turn. When it is complete, call done.", Text: r.opening(), MaxTokens: 400}
	var forms []json.RawMessage
	offer := func(name string, args json.RawMessage) {
		forms = append(forms, jsonobj.Schema(jsonobj.Object{{Key: "skill", Value: jsonobj.Enum(name)}, {Key: "args", Value: args}}))
	}
	for _, tool := range tools {
		var fields []string
		for _, f := range tool.Fields {
			if fields = append(fields, f.Name); !f.Required {
				fields[len(fields)-1] += "?"
			}
		}
		q.Instructions += fmt.Sprintf("\n%s(%s): %s", tool.Name, strings.Join(fields, ", "), gist(tool.Description))
		offer(tool.Name, tool.Form.Inlined())
	}
	q.Instructions += "\ndone(summary): End the task.\nDates are YYYY-MM-DD and times HH:MM."
	offer(done, jsonobj.Schema(jsonobj.Object{{Key: "summary", Value: json.RawMessage(`{"type":"string"}`)}}))
	q.Schema = jsonobj.Object{{Key: "anyOf", Value: jsonobj.Encode(forms)}}.JSON()
	steps, results := r.recent()
	for i, step := range steps {
		call := jsonobj.Object{{Key: "skill", Value: jsonobj.Encode(step.Skill)}, {Key: "args", Value: step.Args}}
		q.Examples = append(q.Examples, skills.Example{Task: q.Text, Args: call.JSON()})
		q.Text = "Result: " + results[i]
	}
	answer, err := r.host.Fill(ctx, skills.Planner, q)
	name, args := field[string](answer.Value, "skill"), field[json.RawMessage](answer.Value, "args")
	if err != nil || name == done {
		return Call{}, field[string](args, "summary"), err
	}
	return Call{Skill: name, Args: args, By: answer.By}, "", nil
}

// nextByTools makes all the calls of one reply before it asks again.
func (r *run) nextByTools() chooser {
	var queued []Call
	return func(ctx context.Context, tools []*intent.Tool) (Call, string, error) {
		if len(queued) == 0 {
			reply, err := r.host.Chat(ctx, r.toolRequest(tools))
			if err != nil || len(reply.ToolCalls) == 0 {
				return Call{}, reply.Content, err
			}
			for _, c := range reply.ToolCalls {
				queued = append(queued, Call{Skill: c.Name, Args: c.Arguments, By: skills.Reader{Role: skills.Planner, Model: reply.Model, Endpoint: reply.Endpoint}})
			}
		}
		call := queued[0]
		queued = queued[1:]
		return call, "", nil
	}
}

func (r *run) toolRequest(tools []*intent.Tool) pool.Request {
	req := pool.Request{MaxTokens: 400, Messages: []pool.Message{
		{Role: "system", Content: "Do the task with the tools. When it is complete, say what you did."},
		{Role: "user", Content: r.opening()},
	}}
	for _, tool := range tools {
		req.Tools = append(req.Tools, pool.Tool{Name: tool.Name, Description: gist(tool.Description), Parameters: tool.Form.Inlined()})
	}
	steps, results := r.recent()
	for i, step := range steps {
		id := fmt.Sprintf("call%05d", i)
		req.Messages = append(req.Messages,
			pool.Message{Role: "assistant", ToolCalls: []pool.ToolCall{{ID: id, Name: step.Skill, Arguments: step.Args}}},
			pool.Message{Role: "tool", ToolCallID: id, Content: results[i]})
	}
	return req
}
