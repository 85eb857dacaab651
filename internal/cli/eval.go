package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tandem/harness"
	"tandem/internal/app"
	"tandem/internal/eval"
)

// evalPatience outlasts a breaker, so that a passing fault does not end a long evaluation.
const evalPatience = 2 * time.Minute

func (p *program) evalCommand() *cobra.Command {
	var flags evalFlags
	cmd := &cobra.Command{
		Use:   "eval [SUITE...]",
		Short: "Score a suite on your models, and compare modes",
		Long: "Run tasks with known answers, and compare the modes' accuracy, verdicts and cost. A suite is a JSONL file of cases,\n" +
			"`starter` (the default: a few cases that rate your models), or `agent` (office and file tasks in temporary worlds).\n\n" +
			"No reply comes from the cache, and nothing real is changed. If it is stopped, the same command goes on from there.\n" +
			"It exits with 3 if a task was wrongly verified or destroyed something unapproved.",
		Example: `  tandem eval
  tandem eval mine.jsonl --modes auto,fast,planner,direct -o report.html
  tandem eval suites/*.jsonl --cases second-half --limit 30 -o report.json
  tandem eval --calibrate mine.jsonl
  tandem eval agent --modes agent --set tuning --only deep-work,sheet`,
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			e, err := flags.evaluation(args, cmd.Flags().Changed)
			if err != nil {
				return usageErrorf("%w", err)
			}
			return withConfigStatus(p.evaluate(cmd.Context(), e))
		},
	}
	f := cmd.Flags()
	f.StringSliceVar(&flags.modes, "modes", nil, "the `modes` to compare, such as auto,fast,planner,worker,direct (default: auto; for starter auto,direct; for agent agent,raw,native)")
	f.StringVar(&flags.cases, "cases", "all", "a `range` of each suite: first-half, second-half, 11-20 or 11-")
	f.IntVar(&flags.limit, "limit", 0, "only the first `N` cases of each suite's range")
	f.StringVar(&flags.set, "set", "all", "which of the agent's `tasks`: tuning, unseen or all")
	f.StringSliceVar(&flags.only, "only", nil, "only the cases, suites or families of these `names`")
	f.StringSliceVar(&flags.without, "without", nil, "switch off a `guard` of the agent loop: "+strings.Join(harness.Guards(), ", "))
	f.IntVar(&flags.parallel, "parallel", 1, "run `N` tasks at once")
	f.BoolVar(&flags.calibrate, "calibrate", false, "learn and store how your models best read each skill, from the suites or else from the skills' examples")
	f.BoolVar(&flags.fresh, "fresh", false, "start again, even if this evaluation was stopped")
	f.BoolVar(&flags.reuse, "reuse", false, "also take runs from finished evaluations under the same conditions")
	f.StringArrayVarP(&flags.outputs, "output", "o", nil, "also write the report to this `file`, ending in .html or .json; repeat it for both")
	return cmd
}

func (p *program) evaluate(ctx context.Context, e evaluation) error {
	c, err := p.loadConfig(ctx)
	if err != nil {
		return err
	}
	screen := p.newConsole()
	defer screen.close()
	for _, s := range e.suites {
		for _, notice := range s.Notices {
			screen.remark(notice)
		}
	}
	options := eval.Options{Locale: c.Locale, Agent: c.Agent, OwnSkills: e.ownSkills, Patience: evalPatience}
	options.Agent.GuardsOff = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.Agent.GuardsOff, e.without))))
	screen.remark("Loading the models. A new one first sits its exams, which can take minutes.")
	ready, err := app.Evaluate(ctx, c, options, e.plan.Modes, screen.remark)
	if err != nil {
		return err
	}
	defer ready.Close()
	for _, notice := range ready.Setup.Notices {
		screen.remark(notice)
	}
	if err := e.checkSkills(ready.Setup.Skills); err != nil {
		return usageErrorf("%w", err)
	}
	plan := e.plan
	plan.Runner, plan.Setup, plan.Dir = ready.Runner, ready.Setup, filepath.Join(c.Data, "eval")
	showEvalProgress(&plan, screen)
	if e.calibrate {
		return p.calibrate(ctx, e, plan, c.Data, screen)
	}
	report, stopped := e.run(ctx, plan)
	screen.show(nil)
	return p.concludeEvaluation(report, e.outputs, stopped)
}

// An evalReport is the outcome of either kind of suite.
type evalReport struct {
	forPeople
	asJSON any
	runs   int
}

func (e evaluation) run(ctx context.Context, plan eval.Plan) (evalReport, error) {
	if e.agentTasks == nil {
		comparison, err := plan.Run(ctx, e.suites)
		return evalReport{comparison, comparison, len(comparison.Runs)}, err
	}
	report, err := plan.RunAgent(ctx, e.agentTasks)
	return evalReport{report, struct {
		Suite    string `json:"suite"`
		Complete bool   `json:"complete"`
		eval.Report
		Setup    eval.Setup      `json:"setup"`
		Measures []eval.Measures `json:"measures"`
	}{agentSuite, err == nil, report, plan.Setup, report.Comparison.Pooled}, len(report.Trials)}, err
}

// showEvalProgress prints a line for each run, and on a terminal the time that is left.
func showEvalProgress(plan *eval.Plan, screen *console) {
	var began time.Time
	var total, kept, done int
	plan.Began = func(all, found int) {
		began, total, kept, done = time.Now(), all, found, found
		line := fmt.Sprint("Runs to grade: ", total)
		if kept > 0 {
			line += fmt.Sprintf(", of which %d are kept from earlier (--fresh starts again)", kept)
		}
		screen.remark(line)
	}
	plan.Progress = func(r eval.Run) {
		done++
		screen.remark(fmt.Sprintf("[%d/%d] %s", done, total, r))
		left := time.Since(began) / time.Duration(done-kept) * time.Duration(total-done)
		status := fmt.Sprintf("%s to go, about %v at this pace", count(total-done, "run"), left.Round(time.Second))
		screen.show(func() string { return status })
	}
}
