package queue

import (
	"context"
	"errors"
	"sync"
	"time"

	"tandem/harness"
	"tandem/internal/store"
)

// flushEvery is how far followers may lag behind a run. A quicker run stores its events with its result.
const flushEvery = 100 * time.Millisecond

// A tracer accompanies a run: it stores the run's events as they come, and interrupts the run once
// the task has been cancelled or taken over.
type tracer struct {
	run       *store.Run
	observe   func(harness.Event)
	interrupt func()

	mu      sync.Mutex
	pending []harness.Event

	done chan struct{}
	loop sync.WaitGroup
}

func (q *Queue) startTracer(run *store.Run, interrupt func()) *tracer {
	t := &tracer{run: run, observe: q.config.OnEvent, interrupt: interrupt, done: make(chan struct{})}
	t.loop.Go(func() {
		watch := q.store.Watch(run.Task.ID)
		defer watch.Stop()
		t.accompany(watch)
	})
	return t
}

func (t *tracer) add(e harness.Event) {
	if t.observe != nil {
		t.observe(e)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pending = append(t.pending, e)
}

// stop returns the events that are not stored.
func (t *tracer) stop() []harness.Event {
	close(t.done)
	t.loop.Wait()
	return t.pending
}

func (t *tracer) accompany(watch *store.Watch) {
	ticker := time.NewTicker(flushEvery)
	defer ticker.Stop()
	for {
		select {
		case <-t.done:
			return
		case <-watch.Changed:
		case <-ticker.C:
			t.flush()
		}
		task, err := watch.Task(context.Background())
		if errors.Is(err, ErrNotFound) || err == nil && !t.run.Holds(task) {
			t.interrupt()
			return
		}
	}
}

// flush keeps the events if the store does not take them.
func (t *tracer) flush() {
	t.mu.Lock()
	events := t.pending
	t.mu.Unlock()
	if len(events) == 0 || t.run.Record(context.Background(), events) != nil {
		return
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pending = t.pending[len(events):]
}
