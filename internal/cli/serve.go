package cli

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"tandem/internal/app"
)

type serveFlags struct {
	listen string
	level  slog.Level
}

func (p *program) serveCommand() *cobra.Command {
	var flags serveFlags
	var level string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the task API, the OpenAI and Ollama routes, and metrics",
		Long: "Serve the task API, the OpenAI and Ollama routes, and metrics.\n\n" +
			"Logs go to standard error, as JSON under --json. Skill files are followed as they change.\n" +
			"SIGHUP rereads the config, as `tandem reload` does.\n" +
			"Ctrl-C or SIGTERM lets running work finish for up to 25 seconds; unfinished tasks resume at the next start.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if flags.level.UnmarshalText([]byte(level)) != nil {
				return usageErrorf("--log-level must be debug, info, warn or error, not %q", level)
			}
			return underServiceManager(cmd.Context(), p.stderr, func(ctx context.Context, logs io.Writer) error {
				return p.serve(ctx, flags, logs)
			})
		},
	}
	cmd.Flags().StringVar(&flags.listen, "listen", "", "`host:port` to listen on (default: the config's listen)")
	cmd.Flags().StringVar(&level, "log-level", "info", "debug (which logs each request), info, warn or error")
	return cmd
}

func (p *program) serve(ctx context.Context, flags serveFlags, logs io.Writer) error {
	// Caught from the start, since an early SIGHUP would otherwise end the process.
	hangup := make(chan os.Signal, 1)
	signal.Notify(hangup, syscall.SIGHUP)
	defer signal.Stop(hangup)

	c, err := p.loadConfig(ctx)
	if err != nil {
		return err
	}
	p.configPath = c.Path // a reload must not pass over a file that has gone, and find another

	options := &slog.HandlerOptions{Level: flags.level}
	var handler slog.Handler = slog.NewTextHandler(logs, options)
	if p.json {
		handler = slog.NewJSONHandler(logs, options)
	}
	return withConfigStatus(app.Serve(ctx, c, app.ServeOptions{
		Load: p.loadConfig, Logger: slog.New(handler), Version: buildVersion().Version, Listen: flags.listen, Hangup: hangup,
	}))
}

// withConfigStatus gives the exit code of a bad config to the errors of package app that are one.
func withConfigStatus(err error) error {
	if errors.Is(err, app.ErrConfig) {
		return &exitError{status: exitUsage, code: "config", err: err}
	}
	return err
}
