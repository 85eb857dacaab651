package pool

import (
	"cmp"
	"context"
	"slices"
)

// A BreakerState says whether an endpoint's recent calls let it have more.
type BreakerState string

// The states of a breaker.
const (
	BreakerClosed   BreakerState = "closed"    // in service
	BreakerHalfOpen BreakerState = "half-open" // one trial call may pass
	BreakerOpen     BreakerState = "open"      // out of service
)

// Stats is a snapshot of a pool.
type Stats struct {
	Endpoints []EndpointStats    `json:"endpoints"`
	Tiers     map[Tier]TierStats `json:"tiers"`   // the configured ones
	Waiting   int                `json:"waiting"` // calls in the queue
}

// TierStats describes the endpoints of one tier together.
type TierStats struct {
	Available bool `json:"available"` // some endpoint that is up has a model of the tier
	Waiting   int  `json:"waiting"`
}

// EndpointStats describes one endpoint.
type EndpointStats struct {
	Name     string `json:"name"`
	URL      string `json:"url"`
	Kind     Kind   `json:"kind"`
	Optional bool   `json:"optional"`
	Draining bool   `json:"draining"` // removed by Reload, and finishing its calls

	Up        bool         `json:"up"`      // in service: healthy, not failing its calls, and not wholly quarantined
	Healthy   bool         `json:"healthy"` // it answers health checks, which a broken server may do too
	Breaker   BreakerState `json:"breaker"`
	LastError string       `json:"last_error,omitempty"`

	Slots       int `json:"slots"`
	InFlight    int `json:"in_flight"`
	Quarantined int `json:"quarantined"` // slots that timed out and may still be generating

	Models   map[Tier]string `json:"models"`
	Resident []string        `json:"resident"`
	Missing  []string        `json:"missing"`

	// TokensPerSecond is each model's learned speed of generation; a model not yet heard is absent.
	TokensPerSecond map[string]float64 `json:"tokens_per_second"`
}

// Stats returns a snapshot. Before an endpoint's first health check it shows as down; Models waits for that.
func (p *Pool) Stats() Stats {
	p.mu.Lock()
	defer p.mu.Unlock()
	stats := Stats{Tiers: map[Tier]TierStats{}, Waiting: len(p.sched.queue)}
	for _, e := range p.sched.endpoints {
		stats.Endpoints = append(stats.Endpoints, e.stats())
		for _, d := range e.models {
			for _, tier := range d.tiers {
				if !e.draining {
					stats.Tiers[tier] = TierStats{Available: stats.Tiers[tier].Available || d.usable()}
				}
			}
		}
	}
	for _, c := range p.sched.queue {
		tier := cmp.Or(c.Tier, c.route.deployments[0].tiers[0])
		t := stats.Tiers[tier]
		t.Waiting++
		stats.Tiers[tier] = t
	}
	return stats
}

func (e *endpoint) stats() EndpointStats {
	s := EndpointStats{
		Name: e.cfg.Name, URL: e.cfg.URL, Kind: e.cfg.Kind, Optional: e.cfg.Optional, Draining: e.draining,
		Healthy: e.healthy, Breaker: BreakerClosed, LastError: e.lastError,
		Slots: e.cfg.Slots, InFlight: e.inFlight, Quarantined: e.quarantined + e.stuck,
		Models: map[Tier]string{}, Resident: []string{}, Missing: []string{}, TokensPerSecond: map[string]float64{},
	}
	if e.tripped && e.onTrial {
		s.Breaker = BreakerHalfOpen
	} else if e.tripped {
		s.Breaker = BreakerOpen
	}
	for _, d := range e.models {
		missing := d.bar != nil && d.bar.missing
		s.Up = s.Up || e.inService() && (d.bar == nil || missing)
		for _, tier := range d.tiers {
			s.Models[tier] = d.name
		}
		if missing || d.unlisted {
			s.Missing = append(s.Missing, d.name)
		} else if d.resident && d.loading == 0 {
			s.Resident = append(s.Resident, d.name)
		}
		if pace := d.speed.writing; pace.seconds > 1e-9 {
			s.TokensPerSecond[d.name] = pace.tokens / pace.seconds
		}
	}
	return s
}

// Models lists the configured models, one entry for each name and tier, in the order of the endpoints.
// It waits only for their first health check.
func (p *Pool) Models(ctx context.Context) []Model {
	endpoints := p.checkedEndpoints(ctx)
	p.mu.Lock()
	defer p.mu.Unlock()
	var models []Model
	for _, e := range endpoints {
		if e.draining {
			continue
		}
		for _, d := range e.models {
			for _, tier := range d.tiers {
				i := slices.IndexFunc(models, func(m Model) bool { return m.Tier == tier && sameModel(m.Name, d.name) })
				if i < 0 {
					i, models = len(models), append(models, Model{Name: d.name, Tier: tier, Context: d.window})
				}
				models[i].merge(d)
			}
		}
	}
	return models
}

func (m *Model) merge(d *deployment) {
	if m.Digest == "" || !m.Available && d.usable() {
		m.Digest = d.digest
	}
	if m.Capabilities == nil {
		m.Capabilities = slices.Clone(d.capabilities)
	}
	m.Parameters = max(m.Parameters, d.parameters)
	m.Context = min(m.Context, d.window)
	m.Available = m.Available || d.usable()
	m.Resident = m.Resident || d.usable() && d.resident && d.loading == 0
}
