package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"tandem/internal/store"
)

func (p *program) backupCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Copy the stored tasks to a new file, while tandem runs or not",
		Args:  needs(1, "give the name of a new file for the backup"),
		RunE: func(cmd *cobra.Command, args []string) error {
			cfg, err := p.readConfig()
			if err != nil {
				return err
			}
			if cfg.Database != "" {
				return usageErrorf("this config keeps its tasks in PostgreSQL: back them up with pg_dump")
			}
			if err := store.Backup(cmd.Context(), cfg.Data, args[0]); err != nil {
				return err
			}
			if p.json {
				return p.printJSON(map[string]string{"file": args[0]})
			}
			_, err = fmt.Fprintf(p.stdout, "The tasks in %s are backed up to %s.\n", cfg.Data, args[0])
			return err
		},
	}
}
