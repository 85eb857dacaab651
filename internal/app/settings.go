package app

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"

	"tandem/internal/config"
	"tandem/pool"
)

// sharedKeys decide what becomes of a task, so a command cares whether the owner's are the same.
var sharedKeys = []string{"endpoints", "database", "skills", "approve", "agent", "mcp", "search", "fetch", "notes"}

// fingerprints stand for a config's settings, by key, and give no secret away.
func fingerprints(c *config.Config) map[string]string {
	values := map[string]any{
		"listen": c.Listen, "token": c.Token, "metrics_token": c.MetricsToken, "hosts": sorted(c.Hosts),
		"data": c.Data, "database": c.Database, "retention": c.Retention,
		"timeout": c.Timeout, "load_timeout": c.LoadTimeout, "cache": c.CacheBytes, "concurrency": c.Concurrency,
		"locale": c.Locale, "approve": sorted(c.Approve), "skills": sorted(c.Skills),
		"mcp": c.MCP, "agent": c.Agent, "roots": c.Roots, "keep_backups": c.KeepBackups,
		"endpoints": modelsServed(c.Endpoints), "search": c.Search, "fetch": c.Fetch, "notes": c.Notes,
	}
	prints := make(map[string]string, len(values))
	for key, value := range values {
		prints[key] = fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", fmt.Sprint(value))))
	}
	return prints
}

// differing returns those of the keys whose fingerprints differ.
func differing(keys []string, a, b map[string]string) []string {
	return slices.DeleteFunc(append([]string{}, keys...), func(key string) bool { return a[key] == b[key] })
}

func only(keys []string, prints map[string]string) map[string]string {
	kept := maps.Clone(prints)
	maps.DeleteFunc(kept, func(key, _ string) bool { return !slices.Contains(keys, key) })
	return kept
}

// modelsServed says which models run where. Slots, keys and the like are the owner's own business.
func modelsServed(endpoints []pool.Endpoint) []string {
	var lines []string
	for _, e := range endpoints {
		line := strings.TrimRight(e.URL, "/")
		if u, err := url.Parse(line); err == nil {
			line = (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path}).String()
		}
		line += " " + string(e.Kind)
		for _, m := range []struct {
			tier pool.Tier
			name string
		}{{pool.Planner, e.Planner}, {pool.Worker, e.Worker}, {pool.Embedder, e.Embedder}, {pool.Coder, e.Coder}} {
			if m.name != "" {
				line += fmt.Sprintf(" %s=%s", m.tier, m.name)
			}
		}
		lines = append(lines, line)
	}
	return sorted(lines)
}

func sorted(list []string) []string { return slices.Sorted(slices.Values(list)) }
