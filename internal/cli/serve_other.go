//go:build !windows

package cli

import (
	"context"
	"io"
)

// underServiceManager just serves: systemd and launchd send signals and collect standard error.
func underServiceManager(ctx context.Context, stderr io.Writer, serve func(context.Context, io.Writer) error) error {
	return serve(ctx, stderr)
}
