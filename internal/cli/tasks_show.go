package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"tandem/harness"
	"tandem/internal/queue"
	"tandem/pool"
	"tandem/skills"
)

// shownTask is what `tasks show --json` prints: a result, with the task and the trace beside its fields.
type shownTask struct {
	queue.State
	Task  harness.Task    `json:"task"`
	Trace []harness.Event `json:"trace"`
}

func (p *program) showTask(ctx context.Context, c *connection, id string, prompts bool) error {
	record, err := c.Record(ctx, id)
	if err != nil {
		return err
	}
	if p.json {
		return p.printJSON(shownTask{record.Result, record.Task, record.Trace})
	}
	var out strings.Builder
	writeFacts(&out, record)
	writeTimeline(&out, record, prompts)
	if text := outcome(record.Result); text != "" {
		out.WriteString("\n" + text)
	}
	_, err = fmt.Fprint(p.stdout, printable(out.String()))
	return err
}

func writeFacts(w io.Writer, record queue.Record) {
	const margin = "          "
	fact := func(name, value string) {
		if value != "" {
			fmt.Fprintln(w, name+indent(value, margin)[len(name):])
		}
	}
	task, state := record.Task, record.Result
	status := string(state.Status)
	if state.Place > 0 {
		status += fmt.Sprintf(", in place %d", state.Place)
	}
	if !state.EndedAt.IsZero() {
		status += fmt.Sprintf(" after %v", state.EndedAt.Sub(state.CreatedAt).Round(time.Millisecond))
	}
	fact("Task", state.TaskID)
	fact("Label", task.ID)
	fact("Job", state.Job)
	fact("Created", state.CreatedAt.Local().Format(time.DateTime))
	fact("Status", status)
	fact("Input", task.Input)
	for _, d := range task.Documents {
		fact("Document", fmt.Sprintf("%s (%s)", d.Name, count(len(d.Text)+len(d.Data), "byte")))
	}
	for _, offer := range task.Skills {
		fact("Offered", offer.Name)
	}
	if !task.Now.IsZero() {
		fact("Now", task.Now.Format(time.RFC3339))
	}
	fact("World", task.World)
	fact("Root", task.Root)
	fact("Session", task.Session)
	fact("Mode", string(task.Mode))
	if state.Route.Skill != "" {
		fact("Skill", fmt.Sprintf("%s, chosen by the %s", state.Route.Skill, state.Route.By))
	}
	fact("Planner", describeCost(state.Usage.Planner))
	fact("Worker", describeCost(state.Usage.Worker))
	fact("Embedder", describeCost(state.Usage.Embedder))
}

func describeCost(c harness.Cost) string {
	if c.Calls == 0 {
		return ""
	}
	return fmt.Sprintf("%s, %d tokens in, %d out, %.1fs", count(c.Calls, "call"), c.PromptTokens, c.OutputTokens, c.Seconds)
}

func writeTimeline(w io.Writer, record queue.Record, prompts bool) {
	if len(record.Trace) > 0 {
		fmt.Fprintln(w)
	}
	hidden := false
	for _, e := range record.Trace {
		fmt.Fprintf(w, "%8.3fs  %-10s  %s\n", e.At.Sub(record.Result.CreatedAt).Seconds(), e.Kind, oneLine(e.Text))
		if e.Kind == harness.EventCall && prompts {
			writeCall(w, e.Data)
		}
		hidden = hidden || e.Kind == harness.EventCall && !prompts
	}
	if hidden {
		fmt.Fprintln(w, "           (--prompts shows each prompt and reply)")
	}
}

func writeCall(w io.Writer, data json.RawMessage) {
	const margin = "           "
	var call struct {
		Request pool.Request  `json:"request"`
		Reply   pool.Reply    `json:"reply"`
		Error   *skills.Error `json:"error"`
	}
	if json.Unmarshal(data, &call) != nil {
		fmt.Fprintln(w, indent(exactJSON(data), margin))
		return
	}
	part := func(name, text string) {
		if text != "" {
			fmt.Fprintf(w, "%s%s:\n%s\n", margin, name, indent(text, margin+"| "))
		}
	}
	for _, m := range call.Request.Messages {
		part(m.Role, m.Content)
	}
	part("prompt", call.Request.Prompt)
	part("schema", string(call.Request.Schema))
	part("reply", call.Reply.Content)
	if call.Error != nil {
		part("error", call.Error.Message)
	}
}

// outcome describes a task's result, or the approval that it waits for.
func outcome(s queue.State) string {
	var out strings.Builder
	switch {
	case s.Status == harness.Done:
		_ = printResult(&out, s.Result) // a Builder does not fail
	case s.Status == harness.Waiting && s.Approval != nil:
		fmt.Fprintf(&out, "%s%s\nDecide with `tandem tasks approve %s --approval %s`, or deny.\n",
			changes(s.Result), describeApproval(*s.Approval), oneLine(s.TaskID), oneLine(s.Approval.ID))
	case s.Error != nil:
		fmt.Fprintf(&out, "%s: %s\n%s%s", oneLine(s.Error.Code), failure(s.Result), notices(s.Result), changes(s.Result))
	}
	return out.String()
}
