package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tandem/harness"
	"tandem/internal/eval"
	"tandem/pool"
	"tandem/skills"
	"tandem/skills/builtin"
)

type evalFlags struct {
	modes, only, without []string
	set                  string
	parallel             int
}

func (p *program) evalCommand() *cobra.Command {
	var flags evalFlags
	cmd := &cobra.Command{
		Use:   "eval SUITE",
		Short: "Score a suite on your models, and compare modes",
		Long: "The suite `agent` has office and file tasks. Each runs in a new world in a temporary folder, and code grades\n" +
			"the state that it leaves. It exits with 3 if a task was wrongly verified or destroyed something unapproved.",
		Example: "  tandem eval agent\n  tandem eval agent --modes agent --set tuning --only deep-work,sheet",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("name one suite, as in `tandem eval agent`")
			}
			return nil
		},
		ValidArgs: []string{"agent"},
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] != "agent" {
				return usageErrorf("this version of tandem cannot score %q; its only suite is `agent`. `tandem batch` runs a file of your own tasks", args[0])
			}
			return p.evalAgent(cmd.Context(), flags)
		},
	}
	cmd.Flags().StringSliceVar(&flags.modes, "modes", []string{"agent", "raw", "native"}, "the `modes` to compare")
	cmd.Flags().StringVar(&flags.set, "set", "all", "which `tasks`: tuning, unseen or all")
	cmd.Flags().StringSliceVar(&flags.only, "only", nil, "only the tasks or families of these `names`")
	cmd.Flags().StringSliceVar(&flags.without, "without", nil, "switch off a `guard`: "+strings.Join(harness.Guards(), ", "))
	cmd.Flags().IntVar(&flags.parallel, "parallel", 1, "run `N` tasks at once")
	return cmd
}

// settings checks the flags, and returns all of the evaluation that they decide.
func (f evalFlags) settings() (c eval.Config, err error) {
	if c.Parallel = f.parallel; c.Parallel < 1 {
		return c, usageErrorf("--parallel must be 1 or more")
	}
	for _, name := range f.modes {
		mode := harness.Mode(name)
		if !slices.Contains([]harness.Mode{harness.Agent, harness.Raw, harness.Native}, mode) {
			return c, usageErrorf("--modes takes agent, raw and native, not %q", name)
		}
		if !slices.Contains(c.Modes, mode) {
			c.Modes = append(c.Modes, mode)
		}
	}
	if len(c.Modes) == 0 {
		return c, usageErrorf("--modes needs at least one of agent, raw and native")
	}
	for _, name := range f.without {
		if !slices.Contains(harness.Guards(), name) {
			return c, usageErrorf("there is no guard %q; --without takes %s", name, strings.Join(harness.Guards(), ", "))
		}
	}
	if c.Tasks, err = eval.Select(f.set, f.only); err != nil {
		return c, usageErrorf("%w", err)
	}
	return c, nil
}

func (p *program) evalAgent(ctx context.Context, flags evalFlags) error {
	settings, err := flags.settings()
	if err != nil {
		return err
	}
	c, err := p.loadConfig(ctx)
	if err != nil {
		return err
	}
	models, err := pool.New(c.Pool())
	if err != nil {
		return &exitError{status: exitUsage, code: "config", err: err}
	}
	defer models.Close()
	if !slices.ContainsFunc(models.Models(ctx), func(m pool.Model) bool { return m.Available && m.Tier != pool.Embedder }) {
		return skills.Errorf(harness.CodeUnavailable, "no planner or worker is up; `tandem doctor` says why")
	}
	// The user's own skills stay out: they would change the score, and could change the real world.
	registry, err := skills.NewRegistry(builtin.All()...)
	if err != nil {
		return err
	}
	settings.Harness = harness.Config{Pool: models, Skills: registry, Dir: c.Data, Locale: c.Locale, Agent: c.Agent}
	settings.Harness.Agent.GuardsOff = slices.Concat(c.Agent.GuardsOff, flags.without)
	done, total := 0, len(settings.Tasks)*len(settings.Modes)
	fmt.Fprintf(p.stderr, "Runs to grade: %d\n", total)
	settings.Progress = func(t eval.Trial) {
		done++
		fmt.Fprintf(p.stderr, "[%d/%d] %s\n", done, total, t)
	}
	report, err := eval.Run(ctx, settings)
	return p.printEvaluation(report, err)
}

// printEvaluation keeps the runs that had ended even if the rest were stopped, since they took long.
func (p *program) printEvaluation(report eval.Report, stopped error) (err error) {
	if len(report.Trials) == 0 {
		return stopped
	}
	if p.json {
		err = p.printJSON(struct {
			Suite    string `json:"suite"`
			Complete bool   `json:"complete"`
			eval.Report
		}{"agent", stopped == nil, report})
	} else {
		_, err = fmt.Fprint(p.stdout, report)
	}
	switch {
	case err != nil:
		return err
	case stopped != nil:
		fmt.Fprintln(p.stderr, "tandem: the report is incomplete:", stopped)
		return exitWith(exitFailed)
	case !report.Sound():
		return exitWith(exitRejected)
	}
	return nil
}
