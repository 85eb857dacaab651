package cli

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"tandem/internal/app"
	"tandem/internal/server"
)

func (p *program) reloadCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "reload",
		Short: "Have the running server reread its endpoints, skill folders and approvals",
		Long: "Have the running server reread endpoints, skills and approve in its config file. A removed endpoint finishes its calls.\n" +
			"Skill files need no reload: the server follows them by itself.\n\n" +
			"A broken config changes nothing. Other keys that have changed are named, and take effect after a restart.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := p.readConfig()
			if err != nil {
				return err
			}
			reloaded, err := app.Reload(cmd.Context(), c)
			if err != nil {
				return withConfigStatus(err)
			}
			if p.json {
				return p.printJSON(reloaded)
			}
			_, err = io.WriteString(p.stdout, describeReload(reloaded))
			return err
		},
	}
}

func describeReload(r server.Reloaded) string {
	var text strings.Builder
	fmt.Fprintln(&text, strings.TrimSpace("Reloaded "+r.Config))
	list := func(label string, names []string) {
		if len(names) > 0 {
			fmt.Fprintf(&text, "  %s: %s\n", label, strings.Join(names, ", "))
		}
	}
	if len(r.Added)+len(r.Changed)+len(r.Removed) == 0 {
		text.WriteString("  the endpoints are unchanged\n")
	}
	list("added", r.Added)
	list("changed", r.Changed)
	list("removed, once its calls end", r.Removed)
	list("not in force until a restart", r.NeedsRestart)
	return text.String()
}
