package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"tandem/harness"
	"tandem/internal/app"
	"tandem/skills"
	"tandem/skills/files"
)

func (p *program) skillsCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "skills", Short: "Write, check, list, show and call skills"}
	var root string
	readers := []*cobra.Command{{
		Use:   "list",
		Short: "List the skills",
		Args:  cobra.NoArgs,
		RunE:  func(cmd *cobra.Command, _ []string) error { return p.inFolder(cmd.Context(), root, p.listSkills) },
	}, {
		Use:   "show NAME",
		Short: "Show a skill's form and examples",
		Args:  needs(1, "give a skill's name; `tandem skills list` has them"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return p.withSkill(cmd.Context(), root, args[0], p.showSkill)
		},
	}, {
		Use:     "call NAME FORM_JSON",
		Short:   "Run a skill's executor and checks on a form, with no model",
		Long:    "Run a skill's executor and its checks on a form, with no model. With - as the form, it is read from standard input.",
		Example: `  tandem skills call calculator '{"expression": "2^100"}'`,
		Args:    needs(2, "give a skill's name and its form, as one JSON object in single quotes"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return p.withSkill(cmd.Context(), root, args[0], func(l *app.Local, s skills.Skill) error {
				if root != "" && isFolderSkill(s.Name) && s.Effect != skills.Read {
					return usageErrorf("%s changes files, and a call is not stored, so it could not be undone: use `tandem run --root`", s.Name)
				}
				return p.callSkill(cmd.Context(), l, s, args[1])
			})
		},
	}}
	for _, reader := range readers {
		reader.Flags().StringVar(&root, "root", "", "add the skills that work on the files in this `folder`")
	}
	cmd.AddCommand(append(readers, p.newSkillCommand(), p.checkSkillsCommand())...)
	return cmd
}

func isFolderSkill(name string) bool {
	return name != files.ShellSkill && slices.Contains(files.Names(), name)
}

// inFolder is local, with the skills of a folder if one is given.
func (p *program) inFolder(ctx context.Context, root string, use func(*app.Local) error) error {
	return p.local(func(l *app.Local) error {
		if root != "" {
			if err := l.Enter(ctx, root); err != nil {
				return usageErrorf("--root: %w", err)
			}
		}
		return use(l)
	})
}

// needs is cobra.ExactArgs with a message that says what the arguments are.
func needs(n int, advice string) cobra.PositionalArgs {
	return func(_ *cobra.Command, args []string) error {
		if len(args) != n {
			return errors.New(advice)
		}
		return nil
	}
}

func (p *program) withSkill(ctx context.Context, root, name string, use func(*app.Local, skills.Skill) error) error {
	return p.inFolder(ctx, root, func(l *app.Local) error {
		for _, file := range l.Files {
			if len(file.Mistakes) > 0 && goesBy(file, name) && fileOf(l, name) == "" {
				return &exitError{status: exitUsage, code: "config", err: fmt.Errorf("%w\n`tandem skills check %s` lists every mistake", file.Mistakes[0], name)}
			}
		}
		s, err := l.Skills.Find(name)
		if err != nil && isFolderSkill(name) {
			return usageErrorf("%s works on a folder: name one with --root", name)
		}
		if err != nil {
			p.printServerProblems(l) // the skill may be a tool of one that is down
			return usageErrorf("%w", err)
		}
		return use(l, s)
	})
}

// fileOf returns the path of the file that puts a skill in force, if one does.
func fileOf(l *app.Local, skill string) string {
	for _, file := range l.Files {
		if file.Name == skill && len(file.Mistakes) == 0 {
			return file.Path
		}
	}
	return ""
}

func (p *program) printServerProblems(l *app.Local) {
	for _, problem := range l.ServerProblems() {
		fmt.Fprintln(p.stderr, oneLine(problem))
	}
}

func (p *program) listSkills(l *app.Local) error {
	list := l.List()
	p.printServerProblems(l)
	if p.json {
		return p.printJSON(list)
	}
	origins := map[string]string{}
	for _, file := range list.Files {
		if origins[file.Skill] = oneLine(filepath.Base(file.Path)); file.ReplacesBuiltin {
			origins[file.Skill] += " (replaces the built-in)"
		}
	}
	table := tabwriter.NewWriter(p.stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tEFFECT\tFROM\tDESCRIPTION")
	for _, s := range list.Skills {
		if server := l.ServerOf(s.Name); server != "" && origins[s.Name] == "" {
			origins[s.Name] = "mcp " + server
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", s.Name, s.Effect, cmp.Or(origins[s.Name], "built-in"), oneLine(s.Description))
	}
	if broken := l.Broken(); broken != nil {
		fmt.Fprintf(p.stderr, "Broken files are left out, though a running server keeps their last good version:\n%s\n\n", indent(printable(broken.Error()), "  "))
	}
	return table.Flush()
}

func (p *program) showSkill(l *app.Local, s skills.Skill) error {
	if p.json {
		return p.printJSON(s)
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s\nEffect: %s\n", s.Name, s.Description, s.Effect)
	if path := fileOf(l, s.Name); path != "" {
		fmt.Fprintln(&out, "File:", path)
	}
	fmt.Fprintf(&out, "\nForm:\n%s\n", indent(exactJSON(s.Schema), "  "))
	if len(s.Examples) > 0 {
		out.WriteString("\nExamples:\n")
	}
	for _, e := range s.Examples {
		fmt.Fprintf(&out, "  %s\n    %s", oneLine(e.Task), oneLine(string(e.Args)))
		if e.Value != nil {
			fmt.Fprintf(&out, " gives %s", oneLine(string(e.Value)))
		}
		out.WriteString("\n")
	}
	_, err := fmt.Fprint(p.stdout, printable(out.String()))
	return err
}

func (p *program) callSkill(ctx context.Context, l *app.Local, s skills.Skill, argument string) error {
	text, err := p.textOrStdin(ctx, argument)
	if err != nil {
		return err
	}
	var form json.RawMessage
	if err := json.Unmarshal([]byte(text), &form); err != nil {
		return usageErrorf("the form is not valid JSON (%w): put it in single quotes, or where the shell drops quotes, give - and pipe it in; `tandem skills show %s` has its fields", err, s.Name)
	}
	c := p.newConsole()
	defer c.close()
	var options harness.Options
	if ask := c.approver(); ask != nil {
		options.Approver = askingApprover(ask)
	}
	result := l.Harness.Call(ctx, s.Name, form, options)
	if options.Approver == nil && declined(result) {
		defer c.remark(unattendedHint)
	}
	return p.conclude(result, false)
}

type askingApprover func(context.Context, harness.Approval) (bool, error)

func (ask askingApprover) Decide(ctx context.Context, a harness.Approval) (harness.Decision, error) {
	if yes, err := ask(ctx, a); !yes {
		return harness.Denied, err
	}
	return harness.Approved, nil
}
