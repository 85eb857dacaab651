package queue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"tandem/internal/store"
)

// stopGrace is how long an interrupted run may take to return.
const stopGrace = 5 * time.Second

// A Queue accepts tasks and runs them.
type Queue struct {
	config Config
	store  *store.Store
	room   *semaphore.Weighted // a run takes one unit, and a suspect all of them
	large  *semaphore.Weighted // a large task takes its size
	outage outage

	storeWarning rate.Sometimes

	uploaded chan struct{} // a batch has rows to queue

	atWork  atWork
	undoing sync.Map // the ids of the tasks that this node is undoing

	concurrency atomic.Int64
	storing     atomic.Int64 // runs of the main lane that are over, but for the commit of their result
	delivery    *store.Delivery
	running     context.Context // ends when running tasks are interrupted
	interrupt   context.CancelFunc
	stopUpkeep  context.CancelFunc
	upkeep      sync.WaitGroup

	draining, drained chan struct{}
	drain, close      sync.Once
	closeErr          error
}

// Open opens the store, requeues what an earlier process left running, and starts to run tasks.
func Open(ctx context.Context, c Config) (*Queue, error) {
	if c.Dir == "" || c.Runner == nil || c.Concurrency < 0 || c.Retention < 0 {
		return nil, errors.New("a queue needs a Dir and a Runner, and its Concurrency and Retention cannot be negative")
	}
	c.Concurrency = cmp.Or(c.Concurrency, 16)
	c.lease = cmp.Or(c.lease, 20*time.Second)
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	s, err := store.Open(ctx, store.Config{Dir: c.Dir, Database: c.Database, Guest: c.Guest})
	if err != nil {
		return nil, err
	}
	if c.OnOpen != nil {
		c.OnOpen(s)
	}
	q := &Queue{
		config: c, store: s, room: semaphore.NewWeighted(math.MaxInt32), large: semaphore.NewWeighted(largeAtOnce),
		storeWarning: rate.Sometimes{Interval: time.Minute},
		draining:     make(chan struct{}), drained: make(chan struct{}), uploaded: make(chan struct{}, 1),
	}
	if err := q.start(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("start the queue: %w", err), s.Close())
	}
	return q, nil
}

func (q *Queue) start(ctx context.Context) error {
	failed, err := q.store.Join(ctx)
	if err != nil {
		return err
	}
	q.report(failed...)
	q.running, q.interrupt = context.WithCancel(context.Background())
	q.concurrency.Store(int64(q.config.Concurrency))
	q.delivery, err = q.store.Deliver(q.places, q.work)
	if err != nil {
		q.interrupt()
		return err
	}
	q.startUpkeep()
	return nil
}

// SetConcurrency replaces Config.Concurrency. Tasks that are running go on.
func (q *Queue) SetConcurrency(n int) {
	q.concurrency.Store(int64(max(n, 1)))
	q.delivery.Wake()
}

// places returns how many more tasks of a lane this node can start.
func (q *Queue) places(lane store.Lane, busy int) int {
	switch free := int(q.concurrency.Load()) - busy; lane {
	case store.Alone:
		return 1 - busy
	case store.Stalled:
		return q.outage.admit(free)
	case store.Main:
		// The next tasks need not wait for the disk. The cap bounds the results held while it is full.
		return free + int(min(q.storing.Load(), q.concurrency.Load()))
	default:
		return free
	}
}

// Drain takes no more tasks and starts none, lets running ones finish until ctx ends, and requeues
// the rest. Then every Wait and Follow returns. Tasks can still be read. Call it before stopping the HTTP server.
func (q *Queue) Drain(ctx context.Context) {
	q.drain.Do(func() {
		close(q.draining)
		q.stopRuns(ctx)
		q.stopUpkeep() // only now, since the heartbeat keeps other nodes off the running tasks
		q.upkeep.Wait()
		if err := q.store.Leave(context.Background()); err != nil {
			q.config.Logger.Warn("unfinished tasks stay marked as running until another node or the next start requeues them", "error", err)
		}
		close(q.drained)
	})
}

func (q *Queue) stopRuns(ctx context.Context) {
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		q.delivery.Stop()
	}()
	select {
	case <-stopped:
	case <-ctx.Done():
	}
	q.interrupt()
	select {
	case <-stopped:
	case <-time.After(stopGrace):
		q.config.Logger.Warn("a task ignores its interruption; it is requeued, and its result will be discarded")
	}
}

// Close drains the queue and closes the store. With a ctx that has ended, it requeues at once.
func (q *Queue) Close(ctx context.Context) error {
	q.Drain(ctx)
	q.close.Do(func() { q.closeErr = q.store.Close() })
	return q.closeErr
}

// Ping returns nil if a task could be accepted now.
func (q *Queue) Ping(ctx context.Context) error {
	if err := q.accepting(); err != nil {
		return err
	}
	return q.store.Ping(ctx)
}

func (q *Queue) accepting() error {
	select {
	case <-q.draining:
		return fmt.Errorf("%w: tandem is stopping; try again once it is back", ErrUnavailable)
	default:
		return nil
	}
}

// report tells the hook of tasks that this node has just ended.
func (q *Queue) report(tasks ...store.Task) {
	if q.config.OnResult == nil {
		return
	}
	for _, t := range tasks {
		q.config.OnResult(t.Result(), time.Duration(max(t.Ended-t.Created, 0))*time.Millisecond)
	}
}

// pause sleeps, and reports whether ctx outlasted the sleep.
func pause(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}
