package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tandem/internal/config"
	"tandem/internal/scaffold"
	"tandem/skills"
	"tandem/skills/builtin"
)

// newSkill is what `skills new --json` prints.
type newSkill struct {
	Name            string   `json:"name"`
	Path            string   `json:"path"`
	Files           []string `json:"files"` // Path, and any script
	ReplacesBuiltin bool     `json:"replaces_builtin,omitempty"`
}

func (p *program) newSkillCommand() *cobra.Command {
	var executor string
	kinds := scaffold.Executors()
	cmd := &cobra.Command{
		Use:   "new NAME",
		Short: "Write a working skill, for you to edit",
		Long: "Write a working skill, with comments that explain each part. It goes in the first folder under skills in the config,\n" +
			"or else in the folder skills in your config folder. No file is ever overwritten.",
		Example: "  tandem skills new room-hire\n  tandem skills new stock --executor command",
		Args:    needs(1, "give the new skill a name, as in tandem skills new room-hire"),
		RunE: func(_ *cobra.Command, args []string) error {
			if !slices.Contains(kinds, executor) {
				return usageErrorf("--executor %q is not one of %s", executor, strings.Join(kinds, ", "))
			}
			return p.writeSkill(args[0], executor)
		},
	}
	cmd.Flags().StringVar(&executor, "executor", kinds[0], "what does the work: "+strings.Join(kinds, ", "))
	return cmd
}

func (p *program) writeSkill(name, executor string) error {
	if err := skills.ValidateName(name); err != nil {
		return usageErrorf("%q cannot name a skill: %w", name, err)
	}
	c, err := p.readConfig()
	if missing, ok := errors.AsType[*config.MissingFolder](err); ok && os.MkdirAll(missing.Path, 0o750) == nil {
		c, err = p.readConfig()
	}
	if err != nil {
		return err
	}
	for _, file := range skills.LoadFiles(nil, c.SkillFolders()...) {
		if file.Name == name {
			return usageErrorf("the skill %s already exists in %s: edit that, or choose another name", name, file.Path)
		}
	}
	dir := append(c.Skills, c.UserSkills)[0]
	if dir == "" {
		return usageErrorf("there is no home folder to keep skills in: list a folder under skills in the config")
	}
	paths, err := scaffold.Write(scaffold.Plan{Dir: dir, Name: name, Executor: executor, Server: fromThisMachine(c.Listen)})
	if failed, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrExist) {
		return usageErrorf("%s already exists, and was left as it is: edit it, or choose another name", failed.Path)
	}
	if err != nil {
		return err
	}
	made := newSkill{name, paths[0], paths, slices.ContainsFunc(builtin.All(), func(s skills.Skill) bool { return s.Name == name })}
	if p.json {
		return p.printJSON(made)
	}
	return p.printNextSteps(made, executor)
}

// fromThisMachine returns the address at which this machine reaches a listener.
func fromThisMachine(listen string) string {
	host, port, _ := net.SplitHostPort(listen)
	if net.ParseIP(host).IsUnspecified() {
		host = ""
	}
	return net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port)
}

func (p *program) printNextSteps(made newSkill, executor string) error {
	file := skills.LoadFile(made.Path)
	if len(file.Mistakes) > 0 {
		return file.Mistakes[0]
	}
	tandem := "tandem"
	if p.configPath != "" {
		tandem += ` --config "` + p.configPath + `"`
	}
	var out strings.Builder
	fmt.Fprintf(&out, "Wrote %s\n", strings.Join(made.Files, "\n  and "))
	if made.ReplacesBuiltin {
		fmt.Fprintf(&out, "It replaces the built-in skill %s. Rename it to have both.\n", made.Name)
	}
	for _, m := range file.Missing() {
		fmt.Fprintln(&out, "Before it can run:", m.Message)
	}
	when := "It works as it is"
	if executor == "http" {
		when = "It works while `tandem serve` is running"
	}
	example := file.Skill.Examples[0].Task
	fmt.Fprintf(&out, "\n%s:\n  %s run %s\n", when, tandem, shellQuoted(example))
	fmt.Fprintf(&out, "\nEdit the file to make it yours. A running server follows each save. Then:\n")
	fmt.Fprintf(&out, "  %s skills check %s            # mistakes, and the examples through the executor\n", tandem, made.Name)
	fmt.Fprintf(&out, "  %s skills check %s --models   # also through routing and filling\n", tandem, made.Name)
	_, err := fmt.Fprint(p.stdout, out.String())
	return err
}

// shellQuoted quotes a template's example, none of which has both kinds of quote.
func shellQuoted(task string) string {
	if strings.Contains(task, `"`) {
		return "'" + task + "'"
	}
	return `"` + task + `"`
}
