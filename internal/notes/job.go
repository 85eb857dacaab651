package notes

import (
	"context"
	"sync"
)

// A job runs its work in the background, one round at a time. A caller is served by a round that
// begins after it asked, and so sees every change made before. Callers that wait together share one.
type job struct {
	life context.Context
	work func(context.Context) (Report, error)

	running sync.WaitGroup

	mu   sync.Mutex
	busy bool
	next *round // asked for, and not begun
}

type round struct {
	done   chan struct{}
	result Report
	err    error
}

// request returns the next round, which runs whether or not anyone waits for it.
func (j *job) request() *round {
	j.mu.Lock()
	defer j.mu.Unlock()
	if err := j.life.Err(); err != nil {
		refused := &round{done: make(chan struct{}), err: err}
		close(refused.done)
		return refused
	}
	if j.next == nil {
		j.next = &round{done: make(chan struct{})}
	}
	if !j.busy {
		j.busy = true
		j.running.Go(j.serve)
	}
	return j.next
}

func (r *round) await(ctx context.Context) (Report, error) {
	select {
	case <-r.done:
		return r.result, r.err
	case <-ctx.Done():
		return Report{}, ctx.Err()
	}
}

func (j *job) serve() {
	for r := j.take(); r != nil; r = j.take() {
		r.result, r.err = j.work(j.life)
		close(r.done)
	}
}

func (j *job) take() (r *round) {
	j.mu.Lock()
	defer j.mu.Unlock()
	r, j.next, j.busy = j.next, nil, j.next != nil
	return r
}

// wait returns once no round runs. Life must have ended, so that none can start.
func (j *job) wait() {
	j.mu.Lock() // a caller that found life going has started its goroutine by now
	busy := j.busy
	j.mu.Unlock()
	if busy {
		j.running.Wait()
	}
}
