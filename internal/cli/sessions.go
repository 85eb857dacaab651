package cli

import (
	"context"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"tandem/internal/api"
	"tandem/internal/queue"
	"tandem/skills/memory"
)

// A storeAction is a subcommand that reads or changes what the owner of the data folder keeps.
type storeAction struct {
	use, short string // a use of two words takes one argument
	do         func(ctx context.Context, c *connection, argument string) (result any, text string, err error)
}

func (p *program) storeCommand(name, short string, actions ...storeAction) *cobra.Command {
	var server string
	cmd := &cobra.Command{Use: name, Short: short}
	serverFlag(cmd, &server)
	for _, action := range actions {
		sub := &cobra.Command{Use: action.use, Short: action.short, Args: cobra.NoArgs}
		_, argument, takesOne := strings.Cut(action.use, " ")
		if takesOne {
			sub.Args = needs(1, "give one "+argument+", in quotes if it has spaces")
		}
		sub.RunE = func(sub *cobra.Command, args []string) error {
			if takesOne && args[0] == "" {
				return usageErrorf("the %s is empty", argument)
			}
			return p.connected(sub.Context(), server, toReadTasks, func(c *connection) error {
				result, text, err := action.do(sub.Context(), c, strings.Join(args, ""))
				if err != nil {
					return asUsage(err, "usage")
				}
				return p.printEither(result, text)
			})
		}
		cmd.AddCommand(sub)
	}
	return cmd
}

// printEither prints the result with --json, and else the text.
func (p *program) printEither(result any, text string) error {
	if p.json {
		return p.printJSON(result)
	}
	_, err := fmt.Fprint(p.stdout, printable(text))
	return err
}

// columns lays out lines whose cells are parted by tabs.
func columns(header string, rows []string, ifNone string) string {
	if len(rows) == 0 {
		return ifNone + "\n"
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, header+"\n"+strings.Join(rows, "\n"))
	_ = table.Flush() // a Builder does not fail
	return text.String()
}

func (p *program) sessionsCommand() *cobra.Command {
	return p.storeCommand("sessions", "List, show and delete conversations",
		storeAction{"list", "List the sessions, latest first", listSessions},
		storeAction{"show NAME", "Show a session's tasks and their answers", showSession},
		storeAction{"delete NAME", "Delete a session with its tasks, which can then no longer be undone", deleteSession},
	)
}

func listSessions(ctx context.Context, c *connection, _ string) (any, string, error) {
	list, err := c.Sessions(ctx)
	var rows []string
	for _, s := range list.Sessions {
		rows = append(rows, fmt.Sprintf("%s\t%d\t%s", oneLine(s.Name), s.Tasks, s.LatestAt.Local().Format(time.DateTime)))
	}
	return list, columns("NAME\tTASKS\tLATEST", rows, "No sessions."), err
}

func showSession(ctx context.Context, c *connection, name string) (any, string, error) {
	conversation, err := c.Conversation(ctx, name)
	var exchanges []string
	if len(conversation.Tasks) == queue.MaxTurns {
		exchanges = append(exchanges, fmt.Sprintf("Only the last %d tasks of a session are shown.\n", queue.MaxTurns))
	}
	for _, t := range conversation.Tasks {
		state := strings.TrimSpace(string(t.Status) + " " + string(t.Verdict))
		exchanges = append(exchanges, fmt.Sprintf("%s\n%s\n(%s, task %s)\n", indent(t.Input, "> "), t.Reply, state, t.TaskID))
	}
	return conversation, strings.Join(exchanges, "\n"), err
}

func deleteSession(ctx context.Context, c *connection, name string) (any, string, error) {
	deleted, err := c.DeleteSession(ctx, name)
	return deleted, fmt.Sprintf("Deleted the session %s, with %s.\n", oneLine(name), count(deleted.Tasks, "task")), err
}

func (p *program) memoriesCommand() *cobra.Command {
	return p.storeCommand("memories", "List, add and delete saved memories",
		storeAction{"list", "List the memories, oldest first", listMemories},
		storeAction{"add FACT", "Save a fact for later tasks", addMemory},
		storeAction{"delete ID", "Delete a memory", deleteMemory},
	)
}

func listMemories(ctx context.Context, c *connection, _ string) (any, string, error) {
	all, err := c.Memories(ctx)
	var rows []string
	for _, m := range all {
		rows = append(rows, fmt.Sprintf("%s\t%s\t%s", oneLine(m.ID), m.SavedAt.Local().Format(time.DateTime), oneLine(m.Fact)))
	}
	return api.MemoryList{Memories: all}, columns("ID\tSAVED\tFACT", rows, "No memories."), err
}

func addMemory(ctx context.Context, c *connection, fact string) (any, string, error) {
	m, err := c.Remember(ctx, memory.Memory{Fact: fact})
	return m, fmt.Sprintf("Saved as %s.\n", m.ID), err
}

func deleteMemory(ctx context.Context, c *connection, id string) (any, string, error) {
	m, err := c.Forget(ctx, id)
	return m, fmt.Sprintf("Forgot: %s\n", m.Fact), err
}

func (p *program) officeCommand() *cobra.Command {
	return p.storeCommand("office", "Look after the simulated office",
		storeAction{"reset", "Put the office back as it began, without the files that tasks have made", resetOffice})
}

func resetOffice(ctx context.Context, c *connection, _ string) (any, string, error) {
	office, err := c.ResetOffice(ctx)
	return office, fmt.Sprintf("The office in %s is as it began.\n", office.Folder), err
}
