package metrics

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
)

// queueTimeout leaves a scrape time to report a hung database before Prometheus gives up on it.
const queueTimeout = 3 * time.Second

var (
	storeUp          = newGauge("tandem_store_up", "1 if the store of tasks works.")
	queueDepth       = newGauge("tandem_queue_depth", "Tasks that are accepted and not yet running.")
	queueOldest      = newGauge("tandem_queue_oldest_seconds", "How long the oldest queued task has waited.")
	approvalsPending = newGauge("tandem_approvals_pending", "Tasks that wait for an approval.")
)

// queueCollector reads the gauges of the durable queue.
type queueCollector func(context.Context) (Backlog, error)

func (queueCollector) Describe(out chan<- *prometheus.Desc) {
	for _, g := range []gauge{storeUp, queueDepth, queueOldest, approvalsPending} {
		out <- g.Desc
	}
}

func (read queueCollector) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), queueTimeout)
	defer cancel()
	backlog, err := read(ctx)
	out <- storeUp.at(oneIf(err == nil))
	if err != nil {
		return // zeros would claim an empty queue
	}
	out <- queueDepth.at(float64(backlog.Depth))
	out <- queueOldest.at(backlog.Oldest.Seconds())
	out <- approvalsPending.at(float64(backlog.Approvals))
}
