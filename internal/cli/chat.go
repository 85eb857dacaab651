package cli

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"tandem/harness"
)

// A second Ctrl-C within this time ends a chat, whose input may be a long file.
const insisting = time.Second

var errInterrupted = fmt.Errorf("interrupted: %w", context.Canceled)

func (p *program) chatCommand() *cobra.Command {
	var flags taskFlags
	cmd := &cobra.Command{
		Use:   "chat",
		Short: "Run one task after another, as a conversation",
		Long: "Run each line of standard input as a task of one session.\n\n" +
			"Ctrl-C stops the task at hand. Ctrl-D or /exit ends the chat, and so does Ctrl-C twice.",
		Example: `  tandem chat --world office
  tandem chat --root ./notes --session notes`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			every, err := flags.task()
			if err != nil {
				return err
			}
			if every.Session == "" {
				every.Session = "chat-" + strings.ToLower(rand.Text()[:8])
			}
			ctx, stop := whileAttended(cmd.Context())
			defer stop()
			return p.connected(ctx, flags.server, toRunTasks, func(c *connection) error {
				return (&chat{program: p, connection: c, every: every}).hold(ctx)
			})
		},
	}
	flags.register(cmd)
	return cmd
}

// A chat is a conversation in progress.
type chat struct {
	*program
	connection *connection
	every      harness.Task // all but the input

	interrupts    <-chan os.Signal
	lastInterrupt time.Time
	failed        bool
}

func (c *chat) hold(ctx context.Context) error {
	if c.catchInterrupts != nil {
		c.interrupts = c.catchInterrupts()
	}
	lines := c.connection.console.keyboard // approvals are typed there too
	attended := lines != nil
	if !attended {
		lines = newLineReader(c.stdin)
	}
	fmt.Fprintf(c.stderr, "Session %s. Ctrl-C stops a task, and Ctrl-D ends the chat; --session takes it up again.\n", oneLine(c.every.Session))
	for over := false; !over; {
		err := c.interruptibly(ctx, func(ctx context.Context) (err error) {
			over, err = c.exchange(ctx, lines, attended)
			return err
		})
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case errors.Is(err, errInterrupted) && time.Since(c.lastInterrupt) > insisting:
			c.lastInterrupt = time.Now()
		case err != nil:
			return err
		}
	}
	if c.failed && !attended {
		return exitWith(exitFailed)
	}
	return nil
}

// interruptibly calls do with a context that Ctrl-C ends, and then returns errInterrupted.
func (c *chat) interruptibly(ctx context.Context, do func(context.Context) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	var listening sync.WaitGroup
	listening.Go(func() {
		select {
		case <-c.interrupts:
			cancel(errInterrupted)
		case <-ctx.Done():
		}
	})
	err := do(ctx)
	cancel(nil)
	listening.Wait()
	if errors.Is(context.Cause(ctx), errInterrupted) {
		return errInterrupted
	}
	return err
}

// exchange reads one line and answers it. A task that fails does not end the chat.
func (c *chat) exchange(ctx context.Context, lines *lineReader, attended bool) (over bool, err error) {
	if attended {
		fmt.Fprint(c.stderr, "\n> ")
	}
	line, err := lines.next(ctx)
	if over = errors.Is(err, io.EOF); err != nil && !over {
		return false, err
	}
	if over && attended {
		fmt.Fprintln(c.stderr)
	}
	task := c.every
	switch task.Input = strings.TrimSpace(strings.TrimPrefix(line, "\ufeff")); {
	case task.Input == "":
		return over, nil
	case task.Input == "/exit" || task.Input == "/quit":
		return true, nil
	case !utf8.ValidString(task.Input) || strings.ContainsRune(task.Input, 0):
		return true, usageErrorf("the input is not UTF-8 text: convert it, as with `iconv -f windows-1252 -t utf-8`")
	}
	c.failed = c.report(c.attend(ctx, c.connection, task, false)) != exitOK || c.failed
	return over, nil
}
