package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"tandem/internal/app"
	"tandem/internal/config"
	"tandem/internal/setup"
	"tandem/skills"
)

func (p *program) doctorCommand() *cobra.Command {
	var noExam bool
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "Name each problem with this machine and config, and its fix",
		Long: "Doctor checks the config, the data folder, the skills, each endpoint, the models, their memory, their\n" +
			"windows and their votes, and looks for a GenieX or a llama-server that no endpoint uses. It exits with 1\n" +
			"if it finds a problem; a warning leaves the exit code at 0.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			findings := p.diagnose(cmd.Context(), noExam)
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			return p.printFindings(findings)
		},
	}
	cmd.Flags().BoolVar(&noExam, "no-exam", false, "call no model, and leave the votes unchecked")
	return cmd
}

func (p *program) diagnose(ctx context.Context, noExam bool) []setup.Finding {
	c, err := config.Load(p.configPath, p.env)
	if err != nil {
		var findings []setup.Finding
		for fault := range strings.Lines(err.Error()) {
			findings = append(findings, setup.Finding{Check: "config", Level: setup.Problem, Detail: strings.TrimSpace(fault)})
		}
		findings[len(findings)-1].Fix = "Correct the config, and run `tandem doctor` again for the other checks."
		return findings
	}
	var servers []setup.Finding
	loadSkills := func() (*skills.Registry, error) {
		local, err := app.NewLocal(c)
		if err != nil {
			return nil, err
		}
		defer local.Close()
		for _, problem := range local.ServerProblems() {
			servers = append(servers, setup.Finding{Check: "mcp", Level: setup.Problem, Detail: problem, Fix: "Correct that server's entry under mcp in the config."})
		}
		return local.Skills, local.Broken()
	}
	findings := setup.Doctor{Config: c, Machine: setup.ThisMachine(p.env), Progress: p.setupProgress(), Skills: loadSkills, NoExam: noExam}.Diagnose(ctx)
	return append(findings, servers...)
}

func (p *program) printFindings(findings []setup.Finding) (err error) {
	var text strings.Builder
	count := map[setup.Level]int{}
	for _, f := range findings {
		count[f.Level]++
		fmt.Fprintf(&text, "%-8s %s: %s\n", f.Level, f.Check, f.Detail)
		if f.Fix != "" {
			fmt.Fprintf(&text, "%8s fix: %s\n", "", f.Fix)
		}
	}
	if p.json {
		err = p.printJSON(struct {
			OK       bool            `json:"ok"`
			Findings []setup.Finding `json:"findings"`
		}{count[setup.Problem] == 0, findings})
	} else {
		_, err = fmt.Fprintf(p.stdout, "%s\nProblems: %d. Warnings: %d.\n", &text, count[setup.Problem], count[setup.Warning])
	}
	if err == nil && count[setup.Problem] > 0 {
		return exitWith(exitFailed)
	}
	return err
}
