package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"
	"golang.org/x/term"

	"tandem/harness"
)

// A console shares standard error between a status line that redraws itself on a terminal,
// remarks that stay, and questions. Its methods may be called concurrently.
type console struct {
	stderr   io.Writer
	terminal bool
	keyboard *lineReader // nil unless a person can answer
	stop     func()

	mu     sync.Mutex // held for the whole of a question
	status func() string
	drawn  int // columns that the status line takes up now
}

func (p *program) newConsole() *console {
	c := &console{stderr: p.stderr, terminal: isTerminal(p.stderr), stop: func() {}}
	if !c.terminal {
		return c
	}
	if isTerminal(p.stdin) {
		c.keyboard = newLineReader(p.stdin)
	}
	c.stop = every(100*time.Millisecond, func(context.Context) { c.draw() })
	return c
}

// every calls f at intervals until the returned function is called, which waits for it.
func every(interval time.Duration, f func(context.Context)) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for tick := time.Tick(interval); ; {
			select {
			case <-tick:
				f(ctx)
			case <-ctx.Done():
				return
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}

func (c *console) close() {
	c.stop()
	c.show(nil)
}

// show sets where the status line's text comes from. With nil there is no status line.
func (c *console) show(status func() string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.status = status
	c.erase()
}

func (c *console) draw() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.status == nil {
		return
	}
	columns, _, err := term.GetSize(int(c.stderr.(*os.File).Fd()))
	if err != nil || columns < 10 {
		columns = 80
	}
	text := shorten(oneLine(c.status()), columns-1) // a line that wraps cannot be redrawn
	width := uniseg.StringWidth(text)
	fmt.Fprint(c.stderr, "\r", text, strings.Repeat(" ", max(0, c.drawn-width)))
	c.drawn = width
}

// erase uses no escape codes, which an old Windows console would print.
func (c *console) erase() {
	if c.drawn > 0 {
		fmt.Fprint(c.stderr, "\r", strings.Repeat(" ", c.drawn), "\r")
		c.drawn = 0
	}
}

func (c *console) remark(line string) {
	_, _ = c.beside(c.stderr).Write([]byte(line + "\n"))
}

// beside returns a writer to the terminal that keeps clear of the status line and of control codes.
func (c *console) beside(w io.Writer) io.Writer { return besideStatus{c, w} }

type besideStatus struct {
	console *console
	w       io.Writer
}

func (b besideStatus) Write(p []byte) (int, error) {
	b.console.mu.Lock()
	defer b.console.mu.Unlock()
	b.console.erase()
	_, err := io.WriteString(b.w, printable(string(p)))
	return len(p), err
}

// approver returns the function that asks about an effect, or nil if nobody is there to ask.
func (c *console) approver() func(context.Context, harness.Approval) (bool, error) {
	if c.keyboard == nil {
		return nil
	}
	return c.ask
}

func (c *console) ask(ctx context.Context, a harness.Approval) (bool, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	c.erase()
	fmt.Fprintf(c.stderr, "%s\nRun it? [y/N] ", describeApproval(a))
	answer, _ := c.keyboard.next(ctx)
	if !strings.HasSuffix(answer, "\n") { // Ctrl-C and Ctrl-D leave the cursor on the question
		fmt.Fprintln(c.stderr)
	}
	answer = strings.ToLower(strings.TrimSpace(answer))
	return answer == "y" || answer == "yes", context.Cause(ctx)
}

func describeApproval(a harness.Approval) string {
	text := fmt.Sprintf("The skill %s changes the world. Its exact arguments:\n%s", oneLine(a.Skill), indent(exactJSON(a.Args), "  "))
	if a.Destroys != "" {
		text += "\nwhat would be lost: " + oneLine(a.Destroys)
	}
	for _, doubt := range a.Doubts {
		text += "\nnot checked: " + oneLine(doubt)
	}
	return text
}
