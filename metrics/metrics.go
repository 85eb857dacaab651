// Package metrics turns the snapshots and events of a pool and a harness into Prometheus series.
//
// Hand [Metrics.ObserveCall] to the pool as its Observe function and [Metrics.ObserveEvent] to each
// run as its Trace, report each result to [Metrics.ObserveResult], and serve the Metrics at /metrics.
// All methods may be called concurrently, and the Observe methods never wait for a scrape.
//
// The series live in a registry of their own. Those whose labels are known in advance start at
// zero, those of a removed endpoint disappear, and no label can take an unbounded number of values.
package metrics

import (
	"context"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"tandem/harness"
	"tandem/pool"
	"tandem/skills"
)

// Config says where the series come from. A source left nil leaves its gauges out.
type Config struct {
	Skills *skills.Registry                       // the values of the skill label; any other counts as "other"
	Pool   func() pool.Stats                      // called at each scrape
	Queue  func(context.Context) (Backlog, error) // called at each scrape; an error shows as tandem_store_up 0
}

// A Backlog is a snapshot of the tasks that are accepted and not running.
type Backlog struct {
	Depth     int           // tasks that wait to run
	Oldest    time.Duration // how long the oldest of them has waited
	Approvals int           // tasks that wait for an approval
}

// Metrics holds the series, and serves them as an http.Handler.
type Metrics struct {
	tasks        *taskSeries
	calls        *callSeries
	brokenSkills prometheus.Gauge
	handler      http.Handler
}

// modelBuckets reach from a parser's answer to a cold load or a long generation on a CPU.
var modelBuckets = []float64{.005, .025, .1, .25, .5, 1, 2, 4, 8, 15, 30, 60, 120, 300, 600, 1800}

// New returns the series, all at zero.
func New(c Config) *Metrics {
	m := &Metrics{tasks: newTaskSeries(c.Skills), calls: newCallSeries(), brokenSkills: newBrokenSkills()}
	registry := prometheus.NewRegistry()
	registry.MustRegister(
		collectors.NewGoCollector(),
		collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}),
		m.tasks.total, m.tasks.duration, m.tasks.escalations, m.tasks.checks, m.tasks.guards, m.brokenSkills,
		&poolCollector{stats: c.Pool, calls: m.calls},
	)
	if c.Queue != nil {
		registry.MustRegister(queueCollector(c.Queue))
	}
	m.handler = promhttp.HandlerFor(registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
	return m
}

// ServeHTTP answers a scrape.
func (m *Metrics) ServeHTTP(w http.ResponseWriter, r *http.Request) { m.handler.ServeHTTP(w, r) }

// ObserveCall counts one attempt of a model call.
func (m *Metrics) ObserveCall(e pool.Event) { m.calls.observe(e) }

// ObserveEvent counts one line of a task's trace.
func (m *Metrics) ObserveEvent(e harness.Event) { m.tasks.observeEvent(e) }

// ObserveResult counts a task that has ended, and ignores any other. Call it once for each task.
func (m *Metrics) ObserveResult(r harness.Result, took time.Duration) { m.tasks.observeResult(r, took) }

func newCounter(name, help string, labels ...string) *prometheus.CounterVec {
	return prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, labels)
}

func newHistogram(name, help string, labels ...string) *prometheus.HistogramVec {
	return prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: name, Help: help, Buckets: modelBuckets}, labels)
}

// A gauge is a series that is read from a snapshot at each scrape.
type gauge struct{ *prometheus.Desc }

func newGauge(name, help string, labels ...string) gauge {
	return gauge{prometheus.NewDesc(name, help, labels, nil)}
}

func (g gauge) at(value float64, labels ...string) prometheus.Metric {
	return prometheus.MustNewConstMetric(g.Desc, prometheus.GaugeValue, value, labels...)
}

func oneIf(condition bool) float64 {
	if condition {
		return 1
	}
	return 0
}
