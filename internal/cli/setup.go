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
	"tandem/pool"
	"tandem/skills"
	"tandem/skills/builtin"
)

func (p *program) setupCommand() *cobra.Command {
	options := setup.Options{OllamaFrom: setup.Auto, ModelsFrom: setup.Auto, NPU: setup.NPUAuto}
	var stop, noExam bool
	cmd := &cobra.Command{
		Use:   "setup",
		Short: "Get Ollama and the models ready",
		Long: "Setup uses a running Ollama, starts an installed one, or installs a private copy without root. Then it gets\n" +
			"a planner, a worker and an embedder that fit this machine's memory, or the models that the config names.\n\n" +
			"Where GenieX is installed, the worker runs on the NPU, and setup writes the endpoints to the config. It never\n" +
			"changes a line that a config already has. A second run downloads nothing, and an interrupted one resumes.",
		Example: "  tandem setup\n  tandem setup --planner llama3.1:8b --worker llama3.2:1b\n  tandem setup --npu alone\n  tandem setup --stop",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := p.readConfig()
			if err != nil {
				return err
			}
			if stop {
				return p.stopServers(cmd.Context(), c)
			}
			return p.runSetup(cmd.Context(), c, options, noExam)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&options.Models.Planner, "planner", "", "the planner's `model`, or none (default: the last choice, else by memory)")
	flags.StringVar(&options.Models.Worker, "worker", "", "the worker's `model`, or none")
	flags.StringVar(&options.Models.Embedder, "embedder", "", "the embedder's `model`, or none")
	flags.Var(newChoice("source", &options.OllamaFrom, setup.Auto, setup.Release, setup.Conda), "ollama-from", "where a private Ollama comes from: auto, release or conda-forge")
	flags.Var(newChoice("source", &options.ModelsFrom, setup.Auto, setup.Registry, setup.HuggingFace), "models-from", "where models come from: auto, registry or huggingface")
	flags.Var(newChoice("use", &options.NPU, setup.NPUAuto, setup.NPUWorkers, setup.NPUAlone, setup.NPUOff), "npu", "what GenieX runs on the NPU: auto, workers, alone or off")
	flags.BoolVar(&noExam, "no-exam", false, "leave loading the models and their entrance exam to the first task")
	flags.BoolVar(&stop, "stop", false, "stop the servers that setup started, and do nothing else")
	for _, name := range []string{"planner", "worker", "embedder", "ollama-from", "models-from", "npu", "no-exam"} {
		cmd.MarkFlagsMutuallyExclusive("stop", name)
	}
	return cmd
}

// A choiceFlag accepts one of a few words.
type choiceFlag[T ~string] struct {
	kind    string
	value   *T
	choices []T
}

func newChoice[T ~string](kind string, value *T, choices ...T) choiceFlag[T] {
	return choiceFlag[T]{kind, value, choices}
}

func (f choiceFlag[T]) String() string { return string(*f.value) }
func (f choiceFlag[T]) Type() string   { return f.kind }

func (f choiceFlag[T]) Set(text string) error {
	if slices.Contains(f.choices, T(text)) {
		*f.value = T(text)
		return nil
	}
	words := f.words()
	last := len(words) - 1
	return fmt.Errorf("use %s or %s", strings.Join(words[:last], ", "), words[last])
}

func (f choiceFlag[T]) words() (words []string) {
	for _, choice := range f.choices {
		words = append(words, string(choice))
	}
	return words
}

func (p *program) setupProgress() setup.Progress {
	return setup.Progress{Out: p.stderr, Terminal: isTerminal(p.stderr)}
}

type setupResult struct {
	Endpoints []setup.Ready   `json:"endpoints"`
	Grades    []harness.Grade `json:"grades,omitempty"`
}

func (p *program) runSetup(ctx context.Context, c *config.Config, options setup.Options, noExam bool) (err error) {
	machine := setup.ThisMachine(p.env)
	if err := options.Check(c, machine); err != nil {
		return usageErrorf("%v", err)
	}
	var result setupResult
	if result.Endpoints, err = setup.Run(ctx, c, machine, options, p.setupProgress()); err != nil {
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
		server := "Ollama " + e.Version
		if e.Kind == pool.GenieX {
			server = "GenieX"
		}
		fmt.Fprintf(out, "%s at %s is ready.\n", server, e.URL)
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

func (p *program) stopServers(ctx context.Context, c *config.Config) error {
	stopped, err := setup.Stop(ctx, c, setup.ThisMachine(p.env))
	urls, servers := []string{}, []string{}
	for _, s := range stopped {
		urls, servers = append(urls, s.URL), append(servers, s.Title+" at "+s.URL)
	}
	switch {
	case err != nil:
		return err
	case p.json:
		return p.printJSON(map[string][]string{"stopped": urls})
	case len(stopped) == 0:
		_, err = fmt.Fprintln(p.stdout, "No Ollama or GenieX that setup started is running.")
	default:
		_, err = fmt.Fprintf(p.stdout, "Stopped %s. The next task starts what it needs again.\n", strings.Join(servers, " and "))
	}
	return err
}
