package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"tandem/internal/app"
	"tandem/internal/notes"
	"tandem/internal/setup"
)

const (
	// A person who sees the progress and can interrupt waits longer for the index than a task does.
	searchPatience = time.Minute

	ignoredNamed   = 10
	excerptColumns = 240
)

func (p *program) notesCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "notes", Short: "Index and search the folders listed under notes in the config"}
	cmd.AddCommand(p.notesIndexCommand(), p.notesSearchCommand())
	return cmd
}

func (p *program) notesIndexCommand() *cobra.Command {
	var rebuild bool
	cmd := &cobra.Command{
		Use:   "index",
		Short: "Bring the index up to date, and name what cannot be searched",
		Long:  "index reads the notes that have changed, and embeds their passages. If it is interrupted, it goes on from there next time.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var report notes.Report
			err := p.withNotes(cmd.Context(), func(vault *notes.Vault) (err error) {
				if rebuild {
					err = vault.Clear(cmd.Context())
				}
				if err == nil {
					report, err = vault.Update(cmd.Context())
				}
				return err
			})
			if err != nil {
				return err
			}
			if err := p.printEither(report, describeIndex(report)); err != nil {
				return err
			}
			p.remarkOnNotes(troublesOf(report))
			if report.Notes == 0 && len(report.Problems) > 0 {
				return exitWith(exitFailed)
			}
			return nil
		},
	}
	cmd.Flags().BoolVar(&rebuild, "rebuild", false, "empty the index first, embeddings too")
	return cmd
}

func (p *program) notesSearchCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:     "search QUERY...",
		Short:   "Show the passages that bear on some words or a question",
		Example: "  tandem notes search boiler service\n  tandem notes search --json -n 3 \"Who has the spare key?\"",
		RunE: func(cmd *cobra.Command, args []string) error {
			query := strings.TrimSpace(strings.Join(args, " "))
			if query == "" {
				return usageErrorf("give some words to search for")
			}
			if limit < 1 || limit > notes.MaxHits {
				return usageErrorf("--limit must be from 1 to %d", notes.MaxHits)
			}
			var results notes.Results
			err := p.withNotes(cmd.Context(), func(vault *notes.Vault) (err error) {
				results, err = vault.Search(cmd.Context(), query, limit)
				return err
			})
			if errors.Is(err, notes.ErrBadQuery) {
				return usageErrorf("%w", err)
			}
			if err != nil {
				return err
			}
			defer p.remarkOnNotes(results.Notices)
			return p.printEither(results, describeHits(results.Hits, query))
		},
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 5, "the most passages to show")
	return cmd
}

// withNotes calls use with the config's notes, and meanwhile shows how far indexing has come.
func (p *program) withNotes(ctx context.Context, use func(*notes.Vault) error) error {
	cfg, err := p.readConfig()
	if err == nil && len(cfg.Notes) == 0 {
		err = &exitError{status: exitUsage, code: "config", err: errors.New("no notes are configured: add a line such as `notes: [./vault]` to tandem.yaml")}
	}
	if err != nil {
		return err
	}
	setup.Locate(ctx, cfg, setup.ThisMachine(p.env), p.setupProgress())
	vault, closeVault := app.OpenNotes(cfg, searchPatience)
	defer closeVault()
	c := p.newConsole()
	defer c.close()
	if c.terminal {
		c.show(func() string { return vault.Progress().String() })
	} else {
		defer every(5*time.Second, func(context.Context) {
			if line := vault.Progress().String(); line != "" {
				c.remark(line)
			}
		})()
	}
	return use(vault)
}

// remarkOnNotes prints what JSON output already holds.
func (p *program) remarkOnNotes(lines []string) {
	for _, line := range lines {
		if !p.json {
			fmt.Fprintln(p.stderr, "note:", oneLine(line))
		}
	}
}

func describeIndex(r notes.Report) string {
	text := fmt.Sprintf("%s, %s. Read %s, removed %d and embedded %s.", count(r.Notes, "note"), count(r.Passages, "passage"),
		count(r.Read, "file"), r.Removed, count(r.Embedded, "passage"))
	if r.Pending > 0 && r.Embedder != "" {
		text += fmt.Sprintf(" %d are still to be embedded.", r.Pending)
	}
	if r.Attachments > 0 {
		text += fmt.Sprintf(" Left out %s.", count(r.Attachments, "attachment"))
	}
	return text + "\n"
}

func troublesOf(r notes.Report) []string {
	lines := r.Notices
	for _, problem := range r.Problems {
		lines = append(lines, problem.Message)
	}
	if len(r.Ignored) > 0 {
		line := "not read, being of no kind that tandem knows: " + strings.Join(r.Ignored[:min(len(r.Ignored), ignoredNamed)], ", ")
		if more := len(r.Ignored) - ignoredNamed; more > 0 {
			line += fmt.Sprintf(" and %d more, which --json lists", more)
		}
		lines = append(lines, line)
	}
	return lines
}

func describeHits(hits []notes.Hit, query string) string {
	if len(hits) == 0 {
		return "No note matches.\n"
	}
	var entries []string
	for i, hit := range hits {
		entries = append(entries, fmt.Sprintf("%d. %s (%s)\n   %s\n", i+1, oneLine(hit.Name), oneLine(hit.Where()), shorten(oneLine(hit.Excerpt(query)), excerptColumns)))
	}
	return strings.Join(entries, "\n")
}
