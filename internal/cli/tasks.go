package cli

import (
	"context"
	"fmt"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"tandem/harness"
	"tandem/internal/queue"
)

// A taskAction is a subcommand of tasks, given the id of one task.
type taskAction func(ctx context.Context, c *connection, id string) error

func (p *program) tasksCommand() *cobra.Command {
	var server string
	var prompts bool
	var approvalID string
	cmd := &cobra.Command{Use: "tasks", Short: "Look at stored tasks, and cancel, approve, deny, undo or replay one"}
	serverFlag(cmd, &server)
	add := func(name, short string, why purpose, action taskAction) *cobra.Command {
		sub := &cobra.Command{
			Use:   name + " ID",
			Short: short,
			Args:  needs(1, "give one task's id; `tandem tasks list` has them"),
			RunE: func(sub *cobra.Command, args []string) error {
				if args[0] == "" {
					return usageErrorf("the task's id is empty; `tandem tasks list` has them")
				}
				return p.connected(sub.Context(), server, why, func(c *connection) error { return action(sub.Context(), c, args[0]) })
			},
		}
		cmd.AddCommand(sub)
		return sub
	}
	decide := func(approve bool) taskAction {
		return func(ctx context.Context, c *connection, id string) error {
			return p.decideTask(ctx, c, id, approvalID, approve)
		}
	}
	cmd.AddCommand(p.listTasksCommand(&server))
	show := add("show", "Show a task, its result and the timeline of its trace", toReadTasks,
		func(ctx context.Context, c *connection, id string) error { return p.showTask(ctx, c, id, prompts) })
	show.Flags().BoolVar(&prompts, "prompts", false, "include every prompt and reply")
	add("cancel", "Cancel a task", toReadTasks, p.cancelTask)
	add("undo", "Take back the changes of a task that has ended", toReadTasks, p.undoTask)
	add("replay", "Run a task again from its recorded replies, with no model and no effects", toReadTasks, p.replayTask)
	for _, sub := range []*cobra.Command{
		add("approve", "Let a waiting task make its call, and print the result", toRunTasks, decide(true)),
		add("deny", "Refuse a waiting task its call", toReadTasks, decide(false)),
	} {
		sub.Flags().StringVar(&approvalID, "approval", "", "decide only the approval with this `id`, which \"tasks show\" prints")
	}
	return cmd
}

func (p *program) listTasksCommand(server *string) *cobra.Command {
	var f queue.Filter
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List tasks, newest first",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if f.Limit < 1 || f.Limit > queue.MaxPage {
				return usageErrorf("--limit must be from 1 to %d; use --cursor for further pages", queue.MaxPage)
			}
			return p.connected(cmd.Context(), *server, toReadTasks, func(c *connection) error {
				page, err := c.List(cmd.Context(), f)
				if err != nil {
					return asUsage(err, "usage")
				}
				return p.printTasks(page)
			})
		},
	}
	cmd.Flags().StringVar((*string)(&f.Status), "status", "", "only queued, running, waiting, done, failed or cancelled tasks")
	cmd.Flags().StringVar((*string)(&f.Verdict), "verdict", "", "only verified, unverified or rejected answers")
	cmd.Flags().StringVar(&f.Job, "job", "", "only this job's tasks")
	cmd.Flags().StringVar(&f.Skill, "skill", "", "only the tasks that this skill took")
	cmd.Flags().StringVar(&f.ID, "id", "", "only the tasks that the caller labelled so")
	cmd.Flags().IntVar(&f.Limit, "limit", 20, "list at most `N` tasks")
	cmd.Flags().StringVar(&f.Cursor, "cursor", "", "go on where an earlier page ended")
	return cmd
}

func (p *program) printTasks(page queue.Page) error {
	if p.json {
		return p.printJSON(page)
	}
	if len(page.Tasks) == 0 {
		fmt.Fprintln(p.stderr, "No tasks.")
		return nil
	}
	table := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tCREATED\tSTATUS\tVERDICT\tSKILL\tTASK")
	for _, t := range page.Tasks {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%s\n", oneLine(t.TaskID), t.CreatedAt.Local().Format(time.DateTime),
			oneLine(string(t.Status)), orDash(string(t.Verdict)), orDash(t.Route.Skill), shorten(oneLine(t.Title), 60))
	}
	err := table.Flush()
	if page.Next != "" {
		fmt.Fprintln(p.stderr, "There are more: add --cursor", oneLine(page.Next))
	}
	return err
}

func orDash(text string) string {
	if text == "" {
		return "-"
	}
	return oneLine(text)
}

func (p *program) cancelTask(ctx context.Context, c *connection, id string) error {
	state, err := c.Cancel(ctx, id)
	if err != nil {
		return err
	}
	return p.printState(state)
}

// decideTask stays until the task has settled, since this process may be the one that runs it.
func (p *program) decideTask(ctx context.Context, c *connection, id, approvalID string, approve bool) error {
	state, err := c.Get(ctx, id)
	if err != nil {
		return err
	}
	if state.Status != harness.Waiting || state.Approval == nil {
		return fmt.Errorf("task %s is %s, not waiting for an approval", id, state.Status)
	}
	if approvalID == "" {
		approvalID = state.Approval.ID
	}
	if _, err := c.Decide(ctx, id, approvalID, approve); err != nil {
		return err
	}
	decision := "Denied."
	if approve {
		decision = "Approved."
	}
	c.console.remark(describeApproval(*state.Approval) + "\n" + decision)
	if state, err = c.Settle(ctx, id); err != nil {
		return err
	}
	if approve && state.Status.Ended() {
		return p.conclude(state.Result, false)
	}
	return p.printState(state)
}

// printState prints where a task stands, for a command that succeeded however the task did.
func (p *program) printState(s queue.State) error {
	if p.json {
		return p.printJSON(s)
	}
	_, err := fmt.Fprintf(p.stdout, "Task %s is %s.\n%s", oneLine(s.TaskID), oneLine(string(s.Status)), outcome(s))
	return err
}
