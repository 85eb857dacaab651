package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tandem/harness"
	"tandem/internal/client"
	"tandem/internal/queue"
)

type runFlags struct {
	taskFlags
	files   []string
	now     string
	require string
}

func (p *program) runCommand() *cobra.Command {
	var flags runFlags
	cmd := &cobra.Command{
		Use:   "run TEXT|-",
		Short: "Run one task",
		Long: "Run one task, and print its answer, its verdict and the reason for that. With -, the task is read from standard input.\n\n" +
			"Exit codes: 0 done; 1 failed; 2 bad usage or config; 3 rejected, or not verified under --require verified.",
		Example: `  tandem run "What is 15% of 80?"
  tandem run --json --require verified "How many triangles are in a pentagon with all its diagonals?"
  tandem run --schema contact.json --file letter.txt "Who wrote this letter?"
  tandem run --world office "Book Thursday at 14:00 for an hour as Planning."
  tandem run --root ./reports "Move draft.txt into the folder old."`,
		Args: oneTask,
		RunE: func(cmd *cobra.Command, args []string) error { return p.runTask(cmd.Context(), args[0], flags) },
	}
	flags.register(cmd)
	cmd.Flags().StringArrayVar(&flags.files, "file", nil, "pass a `file` as a document; repeat it for more")
	cmd.Flags().StringVar(&flags.now, "now", "", "the `time` to take as the present, such as 2026-03-01T09:00:00Z")
	cmd.Flags().StringVar(&flags.require, "require", "", "with `verified`, exit 3 unless the answer is verified")
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if strings.HasPrefix(err.Error(), "unknown shorthand") {
			return fmt.Errorf("%w\nIf that is the task, put -- before it: tandem run -- \"-x\"", err)
		}
		return err
	})
	return cmd
}

func oneTask(_ *cobra.Command, args []string) error {
	switch len(args) {
	case 0:
		return fmt.Errorf(`give a task, as in tandem run "What is 15%% of 80?", or - to read it from standard input`)
	case 1:
		return nil
	}
	// Joining the words would hide what the shell has done to a * or a $.
	return fmt.Errorf("got %d arguments for one task: put the task in quotes, and repeat --file before each file", len(args))
}

var minusText = regexp.MustCompile(`^-+[\d.(\s]|^-\pL+[(\s]`)

// keepMinusText keeps a task such as "-5 + 3" from being parsed as flags, by a space before it.
func keepMinusText(args []string) []string {
	if command := slices.Index(args, "run"); command >= 0 {
		for i := command + 1; i < len(args); i++ {
			if minusText.MatchString(args[i]) {
				args[i] = " " + args[i]
			}
		}
	}
	return args
}

func (p *program) runTask(ctx context.Context, text string, flags runFlags) error {
	if flags.require != "" && flags.require != string(harness.Verified) {
		return usageErrorf("--require takes only %q", harness.Verified)
	}
	task, err := p.buildTask(ctx, text, flags)
	if err != nil {
		return err
	}
	ctx, stop := whileAttended(ctx)
	defer stop()
	return p.connected(ctx, flags.server, toRunTasks, func(c *connection) error {
		return p.attend(ctx, c, task, flags.require != "")
	})
}

// attend runs a task while a person watches, and prints what comes of it.
func (p *program) attend(ctx context.Context, c *connection, task harness.Task, requireVerified bool) error {
	if task.Now.IsZero() && c.session == nil {
		task.Now = time.Now() // the server may be in another time zone
	}
	key := "run-" + strings.ToLower(rand.Text())
	task.Job = key[:len("run-")+10] // a fair turn of its own
	ask := c.console.approver()
	result, err := c.Run(ctx, task, client.Options{Key: key, FailFast: true, Ask: ask, Watch: watchTask(c.console)})
	c.console.show(nil)
	if err != nil {
		fmt.Fprint(p.stderr, changes(result))
		return asUsage(err, harness.CodeInvalidTask)
	}
	if ask == nil && declined(result) {
		defer c.console.remark(unattendedHint)
	}
	return p.conclude(result, requireVerified)
}

// watchTask shows what a task is doing: all of it on a terminal's status line, and in a log
// each slow step and escalation once. The agent's steps stay on both.
func watchTask(c *console) func(queue.Update) {
	began := time.Now()
	show := func(text string) {
		c.show(func() string { return fmt.Sprintf("%3.0fs  %s", time.Since(began).Seconds(), text) })
	}
	if c.terminal {
		show("starting")
	}
	logged := map[string]bool{}
	return func(u queue.Update) {
		switch {
		case u.Event != nil && u.Event.Kind == harness.EventStep:
			c.remark(describeStep(*u.Event))
		case !c.terminal:
			if e := u.Event; e != nil && (e.Kind == harness.EventProgress || e.Kind == harness.EventEscalation) && !logged[e.Text] {
				logged[e.Text] = true
				c.remark(shorten(oneLine(e.Text), 160))
			}
		case u.Event != nil:
			show(u.Event.Text)
		case u.State.Status == harness.Queued:
			show(fmt.Sprintf("queued, in place %d", max(1, u.State.Place)))
		case u.State.Status == harness.Running:
			show("working")
		}
	}
}
