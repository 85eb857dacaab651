// Package cli is the tandem command.
//
// Results go to standard output and progress to standard error. With --json, an error is also a
// result. A command touches the process only through the Process that it is given.
package cli

import (
	"context"
	"encoding/json"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"tandem/internal/config"
	"tandem/internal/memcap"
	"tandem/internal/setup"
)

// A Process is the surroundings of one command.
type Process struct {
	Args   []string // without the program's name
	Env    []string // in the form of os.Environ
	Stdin  io.Reader
	Stdout io.Writer
	Stderr io.Writer

	// CatchInterrupts, if set, makes Ctrl-C arrive on a channel from then on, and leave the context alone.
	CatchInterrupts func() <-chan os.Signal
}

// Main runs the command of this process and returns its exit code. Ctrl-C or SIGTERM cancels
// the command's context, and a second one ends the process at once.
func Main() int {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(memcap.ForHeap(os.DirFS("/")))
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	go func() {
		select {
		case <-interrupts:
		case <-ctx.Done():
		}
		cancel()
		stop()
		signal.Stop(interrupts)
	}()
	catch := func() <-chan os.Signal {
		caught := make(chan os.Signal, 1)
		signal.Notify(caught, os.Interrupt)
		signal.Stop(interrupts)
		return caught
	}
	return Run(ctx, Process{Args: os.Args[1:], Env: os.Environ(), Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, CatchInterrupts: catch})
}

// whileAttended is for a command with tasks to cancel. A closed terminal interrupts it, and a closed
// pipe fails a write. Either would otherwise kill the process, and leave its tasks for a server to run.
func whileAttended(ctx context.Context) (context.Context, context.CancelFunc) {
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	stop := func() {}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
	}
	return ctx, func() {
		stop()
		signal.Stop(brokenPipe)
	}
}

// Run runs one command and returns its exit code.
func Run(ctx context.Context, proc Process) int {
	p := &program{stdin: proc.Stdin, stdout: proc.Stdout, stderr: proc.Stderr, env: proc.Env, catchInterrupts: proc.CatchInterrupts}
	root := p.rootCommand()
	root.SetArgs(keepMinusText(append([]string{}, proc.Args...))) // cobra takes nil to mean os.Args
	started := false
	noteStart(root, &started)
	cmd, err := root.ExecuteContextC(ctx)
	if err != nil && !started {
		// Parsing may have stopped before it came to --json.
		p.json = p.json || asksForJSON(proc.Args)
		err = parseError(err, cmd.CommandPath())
	}
	return p.report(err)
}

// A program is what all commands share.
type program struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	env            config.Env

	catchInterrupts func() <-chan os.Signal // may be nil

	configPath string // --config
	json       bool   // --json
}

func (p *program) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "tandem",
		Short: "Dependable work from small local models",
		Long: "tandem gets dependable work out of small local models: models read, code computes, and checks decide.\n\n" +
			"Start with `tandem setup`, then try `tandem run \"What is 15% of 80?\"`.",
		Version:       buildVersion().Version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(p.stdin)
	root.SetOut(p.stdout)
	root.SetErr(p.stderr)
	root.PersistentFlags().StringVar(&p.configPath, "config", "", "config `file` (default: $TANDEM_CONFIG, ./tandem.yaml, then the user's config folder)")
	root.PersistentFlags().BoolVar(&p.json, "json", false, "print results and errors as JSON")
	root.AddCommand(
		p.serveCommand(),
		p.reloadCommand(),
		p.setupCommand(),
		p.doctorCommand(),
		p.runCommand(),
		p.chatCommand(),
		p.batchCommand(),
		p.tasksCommand(),
		p.sessionsCommand(),
		p.memoriesCommand(),
		p.notesCommand(),
		p.officeCommand(),
		p.skillsCommand(),
		p.evalCommand(),
		p.mcpCommand(),
		p.backupCommand(),
		p.versionCommand(),
	)
	p.addCompletion(root)
	return root
}

// noteStart tells faults of usage, which cobra finds before any RunE, from a command's own.
func noteStart(cmd *cobra.Command, started *bool) {
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			*started = true
			return run(cmd, args)
		}
	} else if cmd.HasParent() && cmd.HasSubCommands() {
		// Left alone, cobra answers a mistyped subcommand with help and success.
		cmd.Args = cobra.NoArgs
		cmd.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	}
	for _, sub := range cmd.Commands() {
		noteStart(sub, started)
	}
}

func asksForJSON(args []string) bool {
	for _, arg := range args {
		switch arg {
		case "--":
			return false
		case "--json", "--json=true":
			return true
		}
	}
	return false
}

// loadConfig returns the config with at least one endpoint: where the file lists none, the local
// Ollama. It starts the Ollama of `tandem setup` if that is needed, and fails only on a bad config.
func (p *program) loadConfig(ctx context.Context) (*config.Config, error) {
	c, err := p.readConfig()
	if err == nil {
		setup.Locate(ctx, c, setup.ThisMachine(p.env), p.setupProgress())
	}
	return c, err
}

// readConfig returns the config as written, for commands that call no model.
func (p *program) readConfig() (*config.Config, error) {
	c, err := config.Load(p.configPath, p.env)
	if err != nil {
		return nil, &exitError{status: exitUsage, code: "config", err: err}
	}
	return c, nil
}

// printJSON writes one value to standard output, on one line.
func (p *program) printJSON(v any) error {
	out := json.NewEncoder(p.stdout)
	out.SetEscapeHTML(false)
	return out.Encode(v)
}

// isTerminal reports whether a person is at the other end of a reader or a writer.
func isTerminal(stream any) bool {
	f, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(f.Fd()))
}
