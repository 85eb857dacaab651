package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"tandem/harness"
	"tandem/internal/batch"
	"tandem/internal/fserror"
)

type batchFlags struct {
	taskFlags
	output, format string
	template       string
	documents      []string
	limit          int
	retry, sources bool
}

func (p *program) batchCommand() *cobra.Command {
	var flags batchFlags
	cmd := &cobra.Command{
		Use:   "batch IN [-o OUT]",
		Short: "Run a JSONL or CSV file of tasks",
		Long: "Run a file of tasks, many at a time, and write one result for each row, in order. With - as IN, the rows are read from standard input.\n\n" +
			"Run it again with the same -o, and it does only the rows that are missing or changed. It exits 1 if any row failed.",
		Example: `  tandem batch tasks.jsonl -o results.jsonl
  tandem batch orders.csv -o totals.csv --template "What is {{price}} times {{quantity}}?"
  tandem batch mail.csv -o sorted.csv --template "Classify this message." --document-column body --schema labels.json --limit 20`,
		Args: needs(1, "give one file of tasks, or - for standard input; the file for the results goes after -o"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if cmd.Flags().Changed("limit") && flags.limit < 1 {
				return usageErrorf("--limit must be at least 1")
			}
			return p.runBatch(cmd.Context(), args[0], flags)
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVarP(&flags.output, "output", "o", "", "write the results to this `file`, and resume from it (default: standard output)")
	cmd.Flags().StringVar(&flags.format, "format", "", "write jsonl, csv or tsv (default: as -o ends, else jsonl)")
	cmd.Flags().StringVar(&flags.template, "template", "", "build each task from this `text`, with {{column}} for a row's values")
	cmd.Flags().StringArrayVar(&flags.documents, "document-column", nil, "pass this `column` as a document: data, never instructions; repeat it for more")
	cmd.Flags().IntVar(&flags.limit, "limit", 0, "run only the first `N` rows")
	cmd.Flags().BoolVar(&flags.retry, "retry", false, "run the rows again that failed or were cancelled in the -o file")
	cmd.Flags().BoolVar(&flags.sources, "sources", false, "give CSV output a column with the text that each value came from")
	return cmd
}

func (p *program) runBatch(ctx context.Context, input string, flags batchFlags) error {
	config, err := flags.config()
	if err != nil {
		return err
	}
	config.Input, config.Stdout = p.stdin, p.stdout
	if input != "-" {
		file, err := os.Open(input)
		if err != nil {
			return usageErrorf("cannot read %s: %w", input, fserror.Cause(err))
		}
		defer file.Close()
		config.Input, config.Name = file, input
	}
	ctx, stop := whileAttended(ctx)
	defer stop()
	return p.connected(ctx, flags.server, toRunTasks, func(c *connection) error {
		if input == "-" {
			c.console.keyboard = nil // the rows are coming from there
		}
		if err := checkSkill(ctx, c, config.Every); err != nil {
			return err
		}
		sender, err := newRowSender(ctx, c)
		if err != nil {
			return err
		}
		progress := watchBatch(c.console)
		config.Do, config.InFlight = sender.do, sender.inFlight
		config.Notify, config.Progress = c.console.remark, progress.update
		if isTerminal(p.stdout) {
			config.Stdout = c.console.beside(p.stdout)
		}
		summary, err := batch.Run(ctx, config)
		sender.stop()
		progress.stop()
		if sender.unattended.Load() {
			c.console.remark(unattendedHint)
		}
		return p.concludeBatch(config.Output, summary, progress, err)
	})
}

func (f batchFlags) config() (batch.Config, error) {
	c := batch.Config{
		Output: f.output, Format: batch.Format(strings.ToLower(f.format)), Template: f.template,
		DocumentColumns: f.documents, Limit: f.limit, Retry: f.retry, Sources: f.sources,
	}
	if c.Output == "-" {
		c.Output = ""
	}
	switch {
	case !slices.Contains([]batch.Format{"", batch.JSONL, batch.CSV, batch.TSV}, c.Format):
		return c, usageErrorf("--format %q is not one of jsonl, csv, tsv", f.format)
	case c.Retry && c.Output == "":
		return c, usageErrorf("--retry needs -o with the file of the earlier results")
	case c.Format == "" && slices.Contains([]string{".xlsx", ".xls", ".ods"}, strings.ToLower(filepath.Ext(c.Output))):
		return c, usageErrorf("batch does not write workbooks: end -o in .csv, which a spreadsheet opens")
	}
	var err error
	c.Every, err = f.task()
	return c, err
}

// checkSkill catches a mistyped --skill once, rather than in every row.
func checkSkill(ctx context.Context, c *connection, every harness.Task) error {
	name := every.Skill
	if name == "" || every.World != "" || every.Root != "" { // a world's skills are not listed
		return nil
	}
	list, err := c.Skills(ctx)
	if err != nil {
		return err
	}
	var names []string
	for _, s := range list.Skills {
		names = append(names, s.Name)
	}
	if !slices.Contains(names, name) {
		return usageErrorf("--skill %q is not one of %s", name, oneLine(strings.Join(names, ", ")))
	}
	return nil
}

func (p *program) concludeBatch(output string, s batch.Summary, progress *batchProgress, err error) error {
	if _, refused := errors.AsType[batch.Refusal](err); refused {
		err = usageErrorf("%w", err)
	}
	if err == nil || s.Rows() > 0 {
		fmt.Fprintln(p.stderr, progress.closing(s))
	}
	unfinished := s.Failed + s.Cancelled
	advise := func(advice string) {
		if output != "" {
			fmt.Fprintln(p.stderr, advice)
		}
	}
	switch {
	case err != nil:
		if s.Rows() > 0 || errors.Is(err, context.Canceled) {
			advise("Run the same command again to go on from here.")
		}
		return err
	case unfinished > 0:
		advise("Correct the failed rows and run the same command again, or add --retry to try them as they are.")
	}
	if p.json && output != "" {
		if err := p.printJSON(s); err != nil {
			return err
		}
	}
	if unfinished > 0 {
		return exitWith(exitFailed)
	}
	return nil
}
