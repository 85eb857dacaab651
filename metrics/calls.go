package metrics

import (
	"sync"

	"github.com/prometheus/client_golang/prometheus"

	"tandem/pool"
)

const (
	directionPrompt = "prompt"
	directionOutput = "output"
)

// callSeries counts the attempts that the pool reports.
type callSeries struct {
	total, tokens, failovers *prometheus.CounterVec
	duration, wait           *prometheus.HistogramVec

	endpoints sync.Map // the names of those that have series
}

func newCallSeries() *callSeries {
	return &callSeries{
		total:     newCounter("tandem_model_calls_total", "Attempts of model calls, by how they ended.", "endpoint", "tier", "outcome"),
		tokens:    newCounter("tandem_model_tokens_total", "Tokens that models read (prompt) and wrote (output).", "tier", "direction"),
		failovers: newCounter("tandem_failovers_total", "Calls that left an endpoint for another attempt.", "endpoint", "reason"),
		duration:  newHistogram("tandem_model_call_duration_seconds", "Time that a successful call spent on its endpoint.", "endpoint", "tier"),
		wait:      newHistogram("tandem_pool_wait_seconds", "Time that an attempt waited for a slot.", "tier"),
	}
}

func (s *callSeries) collectors() []prometheus.Collector {
	return []prometheus.Collector{s.total, s.tokens, s.failovers, s.duration, s.wait}
}

func (s *callSeries) observe(e pool.Event) {
	tier := tierLabel(e.Tier)
	s.total.WithLabelValues(e.Endpoint, tier, string(e.Outcome)).Inc()
	s.wait.WithLabelValues(tier).Observe(e.Waited.Seconds())
	if e.Outcome == pool.OutcomeOK { // instant errors would make a broken endpoint look fast
		s.duration.WithLabelValues(e.Endpoint, tier).Observe(e.Took.Seconds())
	}
	if e.Failover {
		s.failovers.WithLabelValues(e.Endpoint, string(e.Outcome)).Inc()
	}
	// The counts come from the endpoint, and a counter panics on a negative one.
	s.tokens.WithLabelValues(tier, directionPrompt).Add(float64(max(e.PromptTokens, 0)))
	s.tokens.WithLabelValues(tier, directionOutput).Add(float64(max(e.OutputTokens, 0)))
	if _, known := s.endpoints.Load(e.Endpoint); !known {
		s.endpoints.Store(e.Endpoint, nil)
	}
}

func tierLabel(tier pool.Tier) string {
	switch tier {
	case pool.Planner, pool.Worker, pool.Embedder, pool.Coder:
		return string(tier)
	case "":
		return none
	}
	return other
}

// follow takes a snapshot of the pool, starts the series of new endpoints and drops those of removed ones.
func (s *callSeries) follow(snapshot func() pool.Stats) pool.Stats {
	// The names are listed first, or an endpoint added just after the snapshot would count as removed.
	removed := map[any]bool{}
	for name := range s.endpoints.Range {
		removed[name] = true
	}
	stats := snapshot()
	for _, endpoint := range stats.Endpoints {
		delete(removed, endpoint.Name)
		s.startAtZero(endpoint)
	}
	for name := range removed {
		s.drop(name.(string))
	}
	return stats
}

func (s *callSeries) startAtZero(e pool.EndpointStats) {
	s.endpoints.Store(e.Name, nil)
	for tier := range e.Models {
		label := tierLabel(tier)
		s.wait.WithLabelValues(label)
		s.tokens.WithLabelValues(label, directionPrompt)
		s.tokens.WithLabelValues(label, directionOutput)
		s.duration.WithLabelValues(e.Name, label)
		for _, outcome := range pool.Outcomes() {
			s.total.WithLabelValues(e.Name, label, string(outcome))
		}
	}
	for _, outcome := range pool.Outcomes() {
		switch outcome {
		case pool.OutcomeOK, pool.OutcomeCancelled, pool.OutcomeBadRequest, pool.OutcomeBadOutput: // no reason to move
		default:
			s.failovers.WithLabelValues(e.Name, string(outcome))
		}
	}
}

func (s *callSeries) drop(endpoint string) {
	s.endpoints.Delete(endpoint)
	labels := prometheus.Labels{"endpoint": endpoint}
	s.total.DeletePartialMatch(labels)
	s.duration.DeletePartialMatch(labels)
	s.failovers.DeletePartialMatch(labels)
}
