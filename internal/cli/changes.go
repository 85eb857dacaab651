package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"tandem/harness"
)

const widestCall = 200

func describeCall(skill string, args json.RawMessage) string {
	return shorten(oneLine(skill+" "+string(args)), widestCall)
}

// describeStep words a step of the agent loop as it happens.
func describeStep(e harness.Event) string {
	line := shorten(oneLine(e.Text), widestCall)
	var data struct{ Step harness.Step }
	if json.Unmarshal(e.Data, &data) == nil && data.Step.Error != nil {
		line += "\n  failed: " + shorten(oneLine(data.Step.Error.Message), widestCall)
	}
	return line
}

// changes lists what a task did to the world, however it ended, and says how to take that back.
func changes(r harness.Result) string {
	var lines strings.Builder
	for _, step := range r.Steps {
		if step.Changed {
			fmt.Fprintln(&lines, "changed:", describeCall(step.Skill, step.Args))
		} else if step.Error != nil && step.Error.Code == harness.CodeEffectUnknown {
			fmt.Fprintln(&lines, "may have changed:", describeCall(step.Skill, step.Args))
		}
	}
	if lines.Len() > 0 && r.Status.Ended() {
		fmt.Fprintln(&lines, "to take back what can be: tandem tasks undo", oneLine(r.TaskID))
	}
	return lines.String()
}

func (p *program) undoTask(ctx context.Context, c *connection, id string) error {
	undone, err := c.Undo(ctx, id)
	if err != nil {
		return err
	}
	var text strings.Builder
	var status error
	for _, change := range undone.Changes {
		if change.Undone {
			fmt.Fprintln(&text, "undone:", describeCall(change.Skill, change.Args))
		} else {
			fmt.Fprintf(&text, "not undone: %s\n  %s\n", describeCall(change.Skill, change.Args), oneLine(change.Why))
			status = exitWith(exitFailed)
		}
	}
	if len(undone.Changes) == 0 {
		text.WriteString("The task changed nothing.\n")
	}
	if err := p.printEither(undone, text.String()); err != nil {
		return err
	}
	return status
}
