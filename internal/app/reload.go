package app

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"tandem/internal/config"
	"tandem/internal/server"
	"tandem/pool"
)

// Reload has the server that owns the config's data folder reread its own config file.
func Reload(ctx context.Context, c *config.Config) (server.Reloaded, error) {
	o, err := folder(c.Data).recordedOwner()
	if err != nil {
		return server.Reloaded{}, err
	}
	if id, ok := o.identify(ctx); !ok || !id.Server {
		return server.Reloaded{}, fmt.Errorf("no `tandem serve` is running on the data folder %s: start one, or name its config with --config", c.Data)
	}
	var reply struct {
		server.Reloaded
		server.Problem
	}
	status, err := o.ask(ctx, http.MethodPost, "/v1/reload", &reply)
	if err != nil {
		return server.Reloaded{}, fmt.Errorf("the server did not answer: %w", err)
	}
	if status != http.StatusOK {
		return server.Reloaded{}, configError{errors.New(reply.Detail)}
	}
	return reply.Reloaded, nil
}

// reload puts the config's endpoints, skill folders, notes, roots and approvals in force. If it fails, nothing has changed.
func (p *process) reload(ctx context.Context) (server.Reloaded, error) {
	if !p.isServer {
		return server.Reloaded{}, errors.New("only `tandem serve` can reload")
	}
	p.reloading.Lock()
	defer p.reloading.Unlock()
	c, err := p.load(ctx)
	if err == nil {
		err = p.runner.configure(c, func() error { return p.pool.Reload(c.Endpoints) })
	}
	if err != nil {
		p.log.Error("reload failed, and nothing changed", "error", err)
		return server.Reloaded{}, fmt.Errorf("the server keeps its present config: %w", err)
	}
	p.queue.SetConcurrency(concurrency(p.config.Concurrency, c.Endpoints))
	report := p.adopt(c)
	p.log.Info("reloaded", "added", report.Added, "changed", report.Changed, "removed", report.Removed)
	if len(report.NeedsRestart) > 0 {
		p.log.Warn("some changes take effect only after a restart", "keys", strings.Join(report.NeedsRestart, ","))
	}
	signal(p.reloaded)
	return report, nil
}

// adopt notes the settings that are now in force, and says what differs from before.
func (p *process) adopt(c *config.Config) server.Reloaded {
	wanted := fingerprints(c)
	p.mu.Lock()
	defer p.mu.Unlock()
	report := compareEndpoints(p.endpoints, c.Endpoints)
	p.endpoints = c.Endpoints
	maps.Copy(p.settings, only([]string{"endpoints", "skills", "approve", "roots"}, wanted))
	if p.library.setFolders(c.Notes) {
		p.settings["notes"] = wanted["notes"]
	}
	report.Config = c.Path
	report.NeedsRestart = differing(slices.Sorted(maps.Keys(wanted)), p.settings, wanted)
	return report
}

func compareEndpoints(before, after []pool.Endpoint) server.Reloaded {
	report := server.Reloaded{Added: []string{}, Changed: []string{}}
	left := map[string]pool.Endpoint{}
	for _, e := range before {
		left[endpointName(e)] = e
	}
	for _, e := range after {
		name := endpointName(e)
		if old, known := left[name]; !known {
			report.Added = append(report.Added, name)
		} else if old != e {
			report.Changed = append(report.Changed, name)
		}
		delete(left, name)
	}
	report.Removed = append([]string{}, slices.Sorted(maps.Keys(left))...)
	return report
}

func endpointName(e pool.Endpoint) string {
	if u, err := url.Parse(e.URL); e.Name == "" && err == nil {
		return u.Host
	}
	return e.Name
}
