package metrics

import (
	"github.com/prometheus/client_golang/prometheus"

	"tandem/pool"
)

var (
	poolWaiting      = newGauge("tandem_pool_waiting", "Calls that wait for a slot.", "tier")
	tierAvailable    = newGauge("tandem_tier_available", "1 if some endpoint that is up has a model of the tier.", "tier")
	tierOptional     = newGauge("tandem_tier_optional", "1 if every endpoint of the tier is optional.", "tier")
	endpointUp       = newGauge("tandem_endpoint_up", "1 if the endpoint is in service: it answers, and its calls succeed.", "endpoint")
	endpointOptional = newGauge("tandem_endpoint_optional", "1 if the endpoint may be down without an alert.", "endpoint")
	endpointSlots    = newGauge("tandem_endpoint_slots", "Calls that the endpoint may run at a time.", "endpoint")
	endpointInFlight = newGauge("tandem_endpoint_in_flight", "Calls that the endpoint is running.", "endpoint")
	breakerState     = newGauge("tandem_breaker_state", "The endpoint's breaker: 0 closed, 1 half-open, 2 open.", "endpoint")

	breakerValues = map[pool.BreakerState]float64{pool.BreakerClosed: 0, pool.BreakerHalfOpen: 1, pool.BreakerOpen: 2}
)

// poolCollector reads the pool's gauges, and collects the call series once they match its endpoints.
type poolCollector struct {
	stats func() pool.Stats
	calls *callSeries
}

func (c *poolCollector) Describe(out chan<- *prometheus.Desc) {
	for _, g := range []gauge{
		poolWaiting, tierAvailable, tierOptional,
		endpointUp, endpointOptional, endpointSlots, endpointInFlight, breakerState,
	} {
		out <- g.Desc
	}
	for _, series := range c.calls.collectors() {
		series.Describe(out)
	}
}

func (c *poolCollector) Collect(out chan<- prometheus.Metric) {
	if c.stats != nil {
		collectGauges(out, c.calls.follow(c.stats))
	}
	for _, series := range c.calls.collectors() {
		series.Collect(out)
	}
}

func collectGauges(out chan<- prometheus.Metric, stats pool.Stats) {
	required := map[pool.Tier]bool{}
	for _, e := range mergeByName(stats.Endpoints) {
		out <- endpointUp.at(oneIf(e.Up), e.Name)
		out <- endpointOptional.at(oneIf(e.Optional || e.Draining), e.Name)
		out <- endpointSlots.at(float64(e.Slots), e.Name)
		out <- endpointInFlight.at(float64(e.InFlight), e.Name)
		out <- breakerState.at(breakerValues[e.Breaker], e.Name)
		for tier := range e.Models {
			required[tier] = required[tier] || !e.Optional && !e.Draining
		}
	}
	for tier, t := range stats.Tiers {
		out <- poolWaiting.at(float64(t.Waiting), string(tier))
		out <- tierAvailable.at(oneIf(t.Available), string(tier))
		out <- tierOptional.at(oneIf(!required[tier]), string(tier))
	}
}

// mergeByName folds a draining endpoint into the one that took its name, since a series may appear only once.
func mergeByName(endpoints []pool.EndpointStats) map[string]pool.EndpointStats {
	merged := make(map[string]pool.EndpointStats, len(endpoints))
	for _, e := range endpoints {
		if namesake, ok := merged[e.Name]; ok {
			if e.Draining {
				e, namesake = namesake, e
			}
			e.InFlight += namesake.InFlight
		}
		merged[e.Name] = e
	}
	return merged
}
