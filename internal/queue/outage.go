package queue

import (
	"sync"
	"time"
)

// probeEvery is how often a node whose endpoints are down tries one stalled task.
const probeEvery = time.Second

// An outage holds back this node's stalled lane while its endpoints are down. Each task is tried
// once on arrival, since it may need no model. From then on it costs nothing, and stays free for a
// node that can run it.
type outage struct {
	mu        sync.Mutex
	nextProbe time.Time // zero while there is no outage
}

func (o *outage) begin() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.nextProbe.IsZero() {
		o.nextProbe = time.Now().Add(probeEvery)
	}
}

func (o *outage) end() {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.nextProbe = time.Time{}
}

// refund allows another probe at once, since the last one found a stale ticket and tried nothing.
func (o *outage) refund() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if !o.nextProbe.IsZero() {
		o.nextProbe = time.Now()
	}
}

// admit returns how many of the free places stalled tasks may take now.
func (o *outage) admit(free int) int {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case o.nextProbe.IsZero():
		return free
	case free <= 0 || time.Now().Before(o.nextProbe):
		return 0
	}
	o.nextProbe = time.Now().Add(probeEvery)
	return 1
}
