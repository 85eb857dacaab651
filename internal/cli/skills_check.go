package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tandem/internal/app"
	"tandem/internal/config"
	"tandem/internal/skillcheck"
	"tandem/pool"
	"tandem/skills"
)

type checkFlags struct{ live, models bool }

// checkedSkills is what `skills check --json` prints.
type checkedSkills struct {
	OK     bool                `json:"ok"`
	Skills []skillcheck.Report `json:"skills"`
}

func (p *program) checkSkillsCommand() *cobra.Command {
	var flags checkFlags
	cmd := &cobra.Command{
		Use:   "check [NAME|FILE|FOLDER]",
		Short: "Find the mistakes in your skills, and run their examples",
		Long: "Find the mistakes in your skill files, run their examples through the executors, and warn of skills that the router may confuse.\n\n" +
			"Exit codes: 0 passed, perhaps with warnings; 1 an example failed; 2 a file is broken; 3 a skill's own check rejected an example.",
		Example: "  tandem skills check\n  tandem skills check room-hire --models\n  tandem skills check drafts/refund.yaml",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return withConfigStatus(p.checkSkills(cmd.Context(), strings.Join(args, ""), flags))
		},
	}
	cmd.Flags().BoolVar(&flags.live, "live", false, "also run the examples of skills that change the world, for real and without asking")
	cmd.Flags().BoolVar(&flags.models, "models", false, "also have the models route and fill each example's task; nothing that writes is run by this")
	return cmd
}

func (p *program) checkSkills(ctx context.Context, name string, flags checkFlags) error {
	c, err := p.readConfig()
	if err == nil && flags.models {
		c, err = p.loadConfig(ctx)
	}
	if err != nil {
		return err
	}
	var drafts []skills.File
	if ext := strings.ToLower(filepath.Ext(name)); ext == ".yaml" || ext == ".yml" {
		drafts = append(drafts, skills.LoadFile(name))
	}
	local, subjects, err := loadSubjects(c, name, drafts)
	// A skill's name goes before a folder's, since folders called notes or code are common.
	if info, statErr := os.Stat(name); err != nil && statErr == nil && info.IsDir() {
		if drafts = skills.LoadFiles(nil, name); len(drafts) == 0 {
			return usageErrorf("the folder %s holds no .yaml or .yml file; its subfolders are not read", name)
		}
		local, subjects, err = loadSubjects(c, name, drafts)
	}
	if err != nil {
		return err
	}
	defer local.Close()
	reports, err := p.checkEach(ctx, c, local, subjects, flags)
	if err != nil {
		return err
	}
	status := checkStatus(reports)
	if p.json {
		err = p.printJSON(checkedSkills{OK: status == exitOK, Skills: reports})
	} else {
		_, err = fmt.Fprintln(p.stdout, summariseChecks(reports))
	}
	if err != nil || status == exitOK {
		return err
	}
	return exitWith(status)
}

// loadSubjects returns the drafts, or else the files or the built-in skill that name means, or else all the user's files.
func loadSubjects(c *config.Config, name string, drafts []skills.File) (local *app.Local, subjects []skillcheck.Subject, err error) {
	if local, err = app.NewLocal(c, drafts...); err != nil {
		return nil, nil, err
	}
	for i, described := range local.List().Files {
		file := local.Files[i]
		if name == "" || goesBy(file, name) || slices.ContainsFunc(drafts, func(draft skills.File) bool { return draft.Path == file.Path }) {
			subjects = append(subjects, skillcheck.Subject{File: file, ReplacesBuiltin: described.ReplacesBuiltin})
		}
	}
	if name == "" || len(subjects) > 0 {
		return local, subjects, nil
	}
	skill, err := local.Skills.Find(name)
	if err != nil {
		local.Close()
		return nil, nil, usageErrorf("%w", err)
	}
	return local, []skillcheck.Subject{{File: skills.File{Name: name, Skill: skill}}}, nil
}

// goesBy reports whether a user would call a file by this name. A broken one may not show its own.
func goesBy(file skills.File, name string) bool {
	stem := strings.TrimSuffix(filepath.Base(file.Path), filepath.Ext(file.Path))
	return file.Name == name || file.Path == name || len(file.Mistakes) > 0 && stem == name
}

// checkEach prints each report as it comes, since the models are slow.
func (p *program) checkEach(ctx context.Context, c *config.Config, local *app.Local, subjects []skillcheck.Subject, flags checkFlags) ([]skillcheck.Report, error) {
	console := p.newConsole()
	defer console.close()
	settings := skillcheck.Config{Skills: local.Skills, Harness: local.Harness, Locale: c.Locale, Live: flags.live, Dir: c.Data, Progress: console.remark}
	if console.terminal {
		settings.Progress = func(line string) { console.show(func() string { return line }) }
	}
	if flags.models {
		models, err := pool.New(c.Pool())
		if err != nil {
			return nil, &exitError{status: exitUsage, code: "config", err: err}
		}
		defer models.Close()
		settings.Models = models
	}
	checker, err := skillcheck.New(settings)
	if err != nil {
		return nil, err
	}
	reports := []skillcheck.Report{}
	for _, subject := range subjects {
		report, err := checker.Check(ctx, subject)
		if err == nil && !p.json {
			_, err = fmt.Fprint(console.beside(p.stdout), describeReport(report))
		}
		if err != nil {
			return nil, err
		}
		reports = append(reports, report)
	}
	return reports, nil
}

func checkStatus(reports []skillcheck.Report) int {
	has := func(level skillcheck.Level) bool {
		return slices.ContainsFunc(reports, func(r skillcheck.Report) bool { return r.Has(level) })
	}
	switch {
	case has(skillcheck.Broken):
		return exitUsage
	case has(skillcheck.Failed):
		return exitFailed
	case has(skillcheck.Rejected):
		return exitRejected
	}
	return exitOK
}

func describeReport(r skillcheck.Report) string {
	mark, summary := "ok  ", describeTally(r.Executor, "ran right")
	if r.Models != nil {
		summary += "; " + describeTally(*r.Models, "read right by the models")
	}
	if r.Has(skillcheck.Broken) {
		summary = count(len(r.Findings), "mistake")
	}
	if !r.OK() {
		mark = "FAIL"
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s  %s: %s\n", mark, oneLine(cmp.Or(r.Name, filepath.Base(r.File))), summary)
	for _, f := range r.Findings {
		place := skills.Mistake{File: cmp.Or(r.File, r.Name), Line: f.Line, Message: f.Message}
		fmt.Fprintf(&out, "      %s: %s\n", f.Level, shorten(oneLine(place.Error()), 1000))
	}
	return out.String()
}

func describeTally(t skillcheck.Tally, what string) string {
	if t.Passed+t.Failed == 0 {
		return "no example " + strings.Fields(what)[0]
	}
	return fmt.Sprintf("%d of %s %s", t.Passed, count(t.Passed+t.Failed, "example"), what)
}

func summariseChecks(reports []skillcheck.Report) string {
	if len(reports) == 0 {
		return "There are no skill files. `tandem skills new NAME` writes one."
	}
	passed, warnings := 0, 0
	for _, r := range reports {
		if r.OK() {
			passed++
		}
		for _, f := range r.Findings {
			if f.Level == skillcheck.Warning {
				warnings++
			}
		}
	}
	return fmt.Sprintf("\n%d of %s passed, with %s.", passed, count(len(reports), "skill"), count(warnings, "warning"))
}
