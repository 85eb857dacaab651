package cli

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"tandem/harness"
	"tandem/internal/app"
	"tandem/internal/scaffold"
)

// addCompletion adds the command `completion`, and says what Tab offers for flags and arguments.
func (p *program) addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd() // now, so that a mistyped shell is refused like any mistyped subcommand
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	files := cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	flags := map[string]cobra.CompletionFunc{
		"config": files, "file": files, "schema": files, "output": files,
		"root":      cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		"skill":     p.completeSkill(cobra.ShellCompDirectiveNoFileComp),
		"mode":      oneOf(modes...),
		"world":     oneOf(officeWorld),
		"require":   oneOf(harness.Verified),
		"executor":  oneOf(scaffold.Executors()...),
		"without":   oneOf(harness.Guards()...),
		"format":    oneOf("jsonl", "csv", "tsv"),
		"log-level": oneOf("debug", "info", "warn", "error"),
		"status":    oneOf(harness.Queued, harness.Running, harness.Waiting, harness.Done, harness.Failed, harness.Cancelled),
		"verdict":   oneOf(harness.Verified, harness.Unverified, harness.Rejected),
	}
	arguments := map[string]cobra.CompletionFunc{
		"tandem batch":        onlyFirst(files),
		"tandem backup":       onlyFirst(files),
		"tandem eval":         files,
		"tandem skills show":  onlyFirst(flags["skill"]),
		"tandem skills call":  onlyFirst(flags["skill"]),
		"tandem skills check": onlyFirst(p.completeSkill(cobra.ShellCompDirectiveDefault)),
	}
	var visit func(*cobra.Command)
	visit = func(cmd *cobra.Command) {
		cmd.ValidArgsFunction = arguments[cmd.CommandPath()]
		for name, complete := range flags {
			if cmd.Flags().Lookup(name) != nil || cmd.PersistentFlags().Lookup(name) != nil {
				_ = cmd.RegisterFlagCompletionFunc(name, complete) // fails only if the flag has one
			}
		}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			if choice, ok := flag.Value.(interface{ words() []string }); ok {
				_ = cmd.RegisterFlagCompletionFunc(flag.Name, oneOf(choice.words()...)) // likewise
			}
		})
		for _, sub := range cmd.Commands() {
			visit(sub)
		}
	}
	visit(root)
}

func oneOf[Word ~string](words ...Word) cobra.CompletionFunc {
	var choices []cobra.Completion
	for _, word := range words {
		choices = append(choices, string(word))
	}
	return cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)
}

func onlyFirst(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, typed)
	}
}

// completeSkill offers the skills' names. It leaves out MCP tools, since a key press should start no server.
func (p *program) completeSkill(otherwise cobra.ShellCompDirective) cobra.CompletionFunc {
	return func(_ *cobra.Command, _ []string, typed string) (names []cobra.Completion, _ cobra.ShellCompDirective) {
		c, err := p.readConfig()
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		c.MCP, c.Approve = nil, nil // approve may name their tools
		l, err := app.NewLocal(c)
		if err != nil {
			return nil, cobra.ShellCompDirectiveError
		}
		defer l.Close()
		for _, s := range l.Skills.All() {
			if strings.HasPrefix(s.Name, typed) {
				names = append(names, cobra.CompletionWithDesc(s.Name, oneLine(s.Description)))
			}
		}
		return names, otherwise
	}
}
