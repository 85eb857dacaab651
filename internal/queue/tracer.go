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
		changed, stop := q.store.Watch(run.Task.ID)
		defer stop()
		t.accompany(changed)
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

func (t *tracer) accompany(changed <-chan struct{}) {
	ticker := time.NewTicker(flushEvery)
	defer ticker.Stop()
	unsure := true // the task may have changed before the watch began
	for {
		var err error
		select {
		case <-t.done:
			return
		case <-changed:
			unsure = true
		case <-ticker.C:
			err = t.flush()
		}
		if unsure && err == nil {
			err = t.run.Check(context.Background())
			unsure = err != nil
		}
		if errors.Is(err, store.ErrFenced) {
			t.interrupt()
			return
		}
	}
}

// flush keeps the events if the store does not take them.
func (t *tracer) flush() error {
	t.mu.Lock()
	events := t.pending
	t.mu.Unlock()
	if len(events) == 0 {
		return nil
	}
	if err := t.run.Record(context.Background(), events); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.pending = t.pending[len(events):]
	return nil
}
