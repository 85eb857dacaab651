// Package activity keeps a short history of a server's load, so that a plot has something to show
// as soon as it is opened. Longer histories are for Prometheus. A Log may be used concurrently.
package activity

import (
	"context"
	"slices"
	"sync"
	"time"

	"tandem/pool"
)

// A sample is taken Every so often, and kept for ten minutes.
const (
	Every = 2 * time.Second
	kept  = int(10 * time.Minute / Every)
)

// Levels say how much work there is at one moment.
type Levels struct {
	Queued       int `json:"queued"`
	Running      int `json:"running"`
	Waiting      int `json:"waiting" doc:"Tasks that wait for an approval."`
	CallsWaiting int `json:"calls_waiting" doc:"Model calls that wait for a slot of this server."`
}

// A Sample has the levels at its time, and the sums of what this server finished since the one before.
type Sample struct {
	At time.Time `json:"at"`
	Levels
	Tasks       int              `json:"tasks" doc:"Tasks that ended."`
	TaskSeconds float64          `json:"task_seconds" doc:"Their time from acceptance."`
	Endpoints   map[string]Calls `json:"endpoints,omitempty" doc:"By name. An idle one is left out."`
}

// Calls sum the attempts on one endpoint.
type Calls struct {
	Calls       int     `json:"calls" doc:"Those that succeeded."`
	Failures    int     `json:"failures" doc:"Those that did not, unless their caller left."`
	Failovers   int     `json:"failovers" doc:"Failures that went on to another attempt."`
	CallSeconds float64 `json:"call_seconds" doc:"The time of the calls on the endpoint."`
	WaitSeconds float64 `json:"wait_seconds" doc:"Their time in waiting for a slot."`
}

// A Log holds the latest samples. Its zero value is ready for use.
type Log struct {
	mu      sync.Mutex
	open    Sample
	samples []Sample
}

// ObserveCall counts one attempt of a model call.
func (l *Log) ObserveCall(e pool.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.open.Endpoints == nil {
		l.open.Endpoints = map[string]Calls{}
	}
	c := l.open.Endpoints[e.Endpoint]
	switch e.Outcome {
	case pool.OutcomeCancelled:
	case pool.OutcomeOK: // instant errors would make a broken endpoint look fast
		c.Calls++
		c.CallSeconds += e.Took.Seconds()
		c.WaitSeconds += e.Waited.Seconds()
	default:
		c.Failures++
	}
	if e.Failover {
		c.Failovers++
	}
	l.open.Endpoints[e.Endpoint] = c
}

// ObserveTask counts a task that has ended.
func (l *Log) ObserveTask(took time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open.Tasks++
	l.open.TaskSeconds += took.Seconds()
}

// Run takes samples until ctx ends. Where the levels cannot be read, a sample is left out, and its sums go to the next.
func (l *Log) Run(ctx context.Context, levels func(context.Context) (Levels, error)) {
	for tick := time.Tick(Every); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
			if now, err := levels(ctx); err == nil {
				l.sample(now)
			}
		}
	}
}

func (l *Log) sample(now Levels) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.open.At, l.open.Levels = time.Now().UTC().Truncate(time.Millisecond), now
	l.samples = append(l.samples[max(len(l.samples)-kept+1, 0):], l.open)
	l.open = Sample{}
}

// After returns the samples taken after a time, oldest first. The caller must not change their maps.
func (l *Log) After(t time.Time) []Sample {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.DeleteFunc(append([]Sample{}, l.samples...), func(s Sample) bool { return !s.At.After(t) })
}
