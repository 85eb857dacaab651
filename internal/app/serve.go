package app

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"sync"

	"github.com/gofrs/flock"

	"tandem/internal/config"
	"tandem/internal/server"
)

// ServeOptions connect a server to its surroundings. Load and Logger are required.
type ServeOptions struct {
	Load    func(context.Context) (*config.Config, error) // rereads the config
	Logger  *slog.Logger
	Version string
	Listen  string               // default: the config's
	Hangup  <-chan os.Signal     // each one reloads
	Started func(address string) // optional; told the address once it answers
}

// Serve owns the data folder and serves until ctx ends. Then it drains, and returns nil.
// It waits for a command that owns the folder, and fails if another server does.
func Serve(ctx context.Context, c *config.Config, o ServeOptions) error {
	p := &process{config: c, isServer: true, version: o.Version, log: o.Logger, load: o.Load}
	address, err := p.startServer(ctx, o.Listen)
	if err != nil {
		if ctx.Err() != nil {
			return nil //nolint:nilerr // asked to stop before it had started
		}
		return err
	}
	p.log.Info("serving", "url", "http://"+address, "token_required", c.Token != "",
		"config", c.Path, "data", c.Data, "endpoints", len(c.Endpoints), "version", o.Version)
	if o.Started != nil {
		o.Started(address)
	}

	running, stop := context.WithCancel(ctx)
	var background sync.WaitGroup
	background.Go(func() { p.keepWarm(running) })
	background.Go(func() { p.runner.watch(running) })
	background.Go(func() { p.activity.Run(running, p.levels) })
	background.Go(func() { p.reloadOnHangup(running, o.Hangup) })
	select {
	case <-ctx.Done():
	case <-p.public.Done():
	case <-p.private.Done():
	}
	stop()
	background.Wait()
	p.log.Info("draining", "limit", drainTimeout)
	err = p.stop(drainTimeout)
	p.log.Info("stopped")
	return err
}

// startServer opens the address before the queue, so that a server that cannot listen runs no task.
func (p *process) startServer(ctx context.Context, address string) (bound string, err error) {
	c := p.config
	if address == "" {
		address = c.Listen
	}
	access := server.Access{Token: c.Token, MetricsToken: c.MetricsToken, Hosts: c.Hosts}
	if err := access.Permits(address); err != nil {
		return "", configError{err}
	}
	if p.lock, err = takeOver(ctx, c, p.log); err != nil {
		return "", err
	}
	listener, err := server.Listen(ctx, address, access)
	if err != nil {
		return "", errors.Join(err, p.lock.Unlock())
	}
	if err := p.start(ctx); err != nil {
		return "", errors.Join(err, listener.Close())
	}
	p.public = server.Start(listener, p.routes, access, p.log)
	return listener.Addr().String(), nil
}

// takeOver gets the folder's lock. A command with the same settings is asked to make way, and goes on
// as the server's client. Any other is waited for, since the server could not run its tasks as it would.
func takeOver(ctx context.Context, c *config.Config, log *slog.Logger) (*flock.Flock, error) {
	notify := withoutRepeats(func(line string) { log.Info(line) })
	settings := fingerprints(c)
	return folder(c.Data).claim(ctx, notify, func(o owner, id identity) (bool, error) {
		if id.Server {
			return false, fmt.Errorf("%s is already running on the data folder %s: stop it, or set another data folder in the config", id, c.Data)
		}
		notify(fmt.Sprintf("waiting for %s to release the data folder", id))
		if len(differing(sharedKeys, settings, id.Settings)) == 0 {
			ctx, cancel := context.WithTimeout(ctx, askTimeout)
			defer cancel()
			_, _ = o.ask(ctx, http.MethodPost, yieldPath, nil) // asked again on the next round
		}
		return false, nil
	})
}

func (p *process) reloadOnHangup(ctx context.Context, hangup <-chan os.Signal) {
	for {
		select {
		case <-ctx.Done():
			return
		case <-hangup:
			_, _ = p.reload(ctx) // it logs both outcomes
		}
	}
}

// keepWarm loads models at the start and after each reload, so that the first call need not wait.
func (p *process) keepWarm(ctx context.Context) {
	for {
		p.pool.Preload(ctx)
		select {
		case <-ctx.Done():
			return
		case <-p.reloaded:
		}
	}
}
