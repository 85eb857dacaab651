package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tandem/harness"
	"tandem/internal/config"
	"tandem/internal/setup"
	"tandem/skills"
	"tandem/skills/builtin"
)

func (p *program) setupCommand() *cobra.Command {
	options := setup.Options{OllamaFrom: setup.Auto, ModelsFrom: setup.Auto}
	var stop, noExam bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Get Ollama and the models ready",
		Long: "Setup uses a running Ollama, starts an installed one, or installs a private copy without root. Then it gets\n" +
			"a planner, a worker and an embedder that fit this machine's memory, or the models that the config names.\n\n" +
			"A second run downloads nothing, and an interrupted one resumes. It never writes a config file.",
		Example: "  tandem setup\n  tandem setup --planner llama3.1:8b --worker llama3.2:1b\n  tandem setup --stop",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := p.readConfig()
			if err != nil {
				return err
			}
			if stop {
				return p.stopOllama(cmd.Context(), c)
			}
			return p.runSetup(cmd.Context(), c, options, noExam)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&options.Models.Planner, "planner", "", "the planner's `model`, or none (default: the last choice, else by memory)")
	flags.StringVar(&options.Models.Worker, "worker", "", "the worker's `model`, or none")
	flags.StringVar(&options.Models.Embedder, "embedder", "", "the embedder's `model`, or none")
	flags.Var(sourceFlag{&options.OllamaFrom, setup.Release, setup.Conda}, "ollama-from", "where a private Ollama comes from: auto, release or conda-forge")
	flags.Var(sourceFlag{&options.ModelsFrom, setup.Registry, setup.HuggingFace}, "models-from", "where models come from: auto, registry or huggingface")
	flags.BoolVar(&noExam, "no-exam", false, "leave loading the models and their entrance exam to the first task")
	flags.BoolVar(&stop, "stop", false, "stop the Ollama that setup started, and do nothing else")
	for _, name := range []string{"planner", "worker", "embedder", "ollama-from", "models-from", "no-exam"} {
		cmd.MarkFlagsMutuallyExclusive("stop", name)
	}
	return cmd
}

// A sourceFlag accepts auto and one pair of sources.
type sourceFlag struct {
	value         *setup.Source
	first, second setup.Source
}

func (f sourceFlag) String() string {
	if f.value == nil {
		return ""
	}
	return string(*f.value)
}

func (sourceFlag) Type() string { return "source" }

func (f sourceFlag) Set(text string) error {
	if !slices.Contains([]setup.Source{setup.Auto, f.first, f.second}, setup.Source(text)) {
		return fmt.Errorf("use %s, %s or %s", setup.Auto, f.first, f.second)
	}
	*f.value = setup.Source(text)
	return nil
}

func (p *program) setupProgress() setup.Progress {
	return setup.Progress{Out: p.stderr, Terminal: isTerminal(p.stderr)}
}

type setupResult struct {
	Endpoints []setup.Ready   `json:"endpoints"`
	Grades    []harness.Grade `json:"grades,omitempty"`
}

func (p *program) runSetup(ctx context.Context, c *config.Config, options setup.Options, noExam bool) (err error) {
	switch models := options.Models; {
	case len(c.Endpoints) > 0 && models != setup.Lineup{}:
		return usageErrorf("%s names the models: change them there, and run setup without --planner, --worker and --embedder", c.Path)
	case models.Planner == setup.None && models.Worker == setup.None:
		return usageErrorf("--planner and --worker cannot both be none: name a model for one of them")
	}
	var result setupResult
	if result.Endpoints, err = setup.Run(ctx, c, setup.ThisMachine(p.env), options, p.setupProgress()); err != nil {
		return err
	}
	if !noExam {
		registry, err := skills.NewRegistry(builtin.All()...)
		if err != nil {
			return err
		}
		if result.Grades, err = setup.Examine(ctx, c, registry, p.setupProgress()); err != nil {
			return fmt.Errorf("the models are in place, but could not sit their exam: %w\n`tandem doctor` looks for the cause.", err)
		}
	}
	if p.json {
		return p.printJSON(result)
	}
	return p.printSetup(result)
}

func (p *program) printSetup(result setupResult) error {
	out := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0)
	for _, e := range result.Endpoints {
		fmt.Fprintf(out, "Ollama %s at %s is ready.\n", e.Version, e.URL)
		for _, tier := range [][2]string{{"planner", e.Planner}, {"worker", e.Worker}, {"embedder", e.Embedder}, {"coder", e.Coder}} {
			if tier[1] != "" {
				fmt.Fprintf(out, "  %s\t%s\n", tier[0], tier[1])
			}
		}
	}
	if len(result.Grades) > 0 {
		fmt.Fprintln(out, "Entrance exam:")
	}
	for _, g := range result.Grades {
		outcome := "passed"
		if !g.Passed {
			outcome = "failed: it still works, but nothing of this kind is verified on its word"
		}
		fmt.Fprintf(out, "  %s\t%s\t%d of %d\t%s\n", g.Model, g.Kind, g.Right, g.Asked, outcome)
	}
	return out.Flush()
}

func (p *program) stopOllama(ctx context.Context, c *config.Config) error {
	stopped, err := setup.Stop(ctx, c, setup.ThisMachine(p.env))
	switch {
	case err != nil:
		return err
	case p.json:
		return p.printJSON(map[string][]string{"stopped": stopped})
	case len(stopped) == 0:
		_, err = fmt.Fprintln(p.stdout, "No Ollama that setup started is running.")
	default:
		_, err = fmt.Fprintf(p.stdout, "Stopped Ollama at %s. The next task starts it again.\n", strings.Join(stopped, " and "))
	}
	return err
}
