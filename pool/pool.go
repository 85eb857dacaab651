// Package pool lends the slots of model servers to calls.
//
// A local model server has few slots, stays busy after a timeout, holds few models and caches one
// prompt prefix a slot. The pool keeps one queue for all its endpoints, never puts more calls on one
// than it has slots, and sends each call where it should finish soonest. Jobs share slot time
// fairly, and calls that share a model or a prefix run back to back for a bounded time. A failed
// call moves to another endpoint, and a failed endpoint returns to service by itself.
//
// Every method is safe for concurrent use. A call blocks until it has a whole reply, an error, or
// its context ends; ending the context stops the generation too.
package pool

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"
)

// A Pool is a set of endpoints behind one queue. Close it when done.
type Pool struct {
	cfg       Config
	transport http.RoundTripper
	ctx       context.Context // ends at Close
	stop      context.CancelFunc
	running   sync.WaitGroup

	mu     sync.Mutex // guards what follows, and every endpoint, deployment, lease and waiting call
	sched  scheduler
	closed bool
}

// New checks the config and starts health checks. It does not wait for them.
func New(cfg Config) (*Pool, error) {
	cfg, err := cfg.withDefaults()
	if err != nil {
		return nil, err
	}
	p := &Pool{cfg: cfg, transport: cfg.Transport}
	if p.transport == nil {
		p.transport = newTransport()
	}
	p.ctx, p.stop = context.WithCancel(context.Background())
	p.sched = newScheduler(cfg.MaxWaiting, func() { p.update(func(time.Time) { p.sched.alarmAt = time.Time{} }) })
	if err := p.configure(cfg.Endpoints); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Close ends every call with ErrClosed and waits for the pool's goroutines.
func (p *Pool) Close() {
	p.mu.Lock()
	p.closed = true
	p.sched.shutDown()
	p.mu.Unlock()
	p.stop()
	p.running.Wait()
	if own, ok := p.transport.(*http.Transport); ok && p.cfg.Transport == nil {
		own.CloseIdleConnections()
	}
}

// Reload replaces the endpoints; on an error nothing changes. An endpoint that stays keeps its calls
// and what was learned of it. A removed one finishes its calls, and those waiting that only it can serve.
func (p *Pool) Reload(endpoints []Endpoint) error {
	if len(endpoints) == 0 {
		return errors.New("no endpoint is configured: list one under endpoints")
	}
	return p.configure(endpoints)
}

func (p *Pool) configure(endpoints []Endpoint) error {
	settings, err := settle(endpoints, p.cfg.Timeout)
	if err != nil {
		return err
	}
	p.update(func(time.Time) {
		if p.closed {
			err = ErrClosed
			return
		}
		old := slices.Clone(p.sched.endpoints)
		var next []*endpoint
		for _, s := range settings {
			e := takeSameServer(&old, s)
			if e == nil {
				e = newEndpoint()
				p.running.Go(func() { p.monitor(e) })
			}
			e.configure(s, newDialect(s, p.transport))
			next = append(next, e)
		}
		for _, e := range old {
			e.draining = true
			e.checkSoon()
		}
		p.sched.setEndpoints(slices.Concat(next, old))
	})
	return err
}

// takeSameServer removes and returns the endpoint that s describes anew, so that the calls on a
// server stay counted whatever else changes.
func takeSameServer(old *[]*endpoint, s *settings) *endpoint {
	same := func(e *endpoint) bool { return e.cfg.URL == s.URL && e.cfg.Kind == s.Kind }
	i := slices.IndexFunc(*old, func(e *endpoint) bool { return same(e) && e.cfg.Name == s.Name })
	if i < 0 {
		i = slices.IndexFunc(*old, same)
	}
	if i < 0 {
		return nil
	}
	e := (*old)[i]
	*old = slices.Delete(*old, i, i+1)
	return e
}

// update makes a change to the endpoints under the lock, and lets the waiting calls react to it.
func (p *Pool) update(change func(now time.Time)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	change(now)
	p.sched.review(now)
	p.sched.dispatch(now)
}

// Chat returns a whole reply. Nothing has reached the caller before, so it may fail over at any point.
func (p *Pool) Chat(ctx context.Context, req Request) (Reply, error) {
	return p.Stream(ctx, req, nil)
}

// Stream is Chat that also hands each piece to emit, on the caller's goroutine. It fails over only
// while nothing was emitted. An error from emit cancels the call and is returned as it is.
// With an error, the reply holds only the time that failed attempts took.
// Pieces are buffered, so a slow emit holds no slot.
func (p *Pool) Stream(ctx context.Context, req Request, emit func(Delta) error) (Reply, error) {
	c, err := newChatCall(ctx, &req)
	if err != nil {
		return Reply{}, err
	}
	c.emit = emit
	a, err := p.do(c)
	if err != nil {
		return Reply{Usage: Usage{Took: c.timeLost()}}, err
	}
	return a.reply, nil
}

// Embed returns a vector for each text. Vectors of different models cannot be compared,
// so it fails over only among endpoints with the same model.
func (p *Pool) Embed(ctx context.Context, req EmbedRequest) (Embeddings, error) {
	if req.Dimensions < 0 {
		return Embeddings{}, fmt.Errorf("%w: dimensions must not be negative", ErrBadRequest)
	}
	if len(req.Texts) == 0 {
		return Embeddings{}, nil
	}
	a, err := p.do(newEmbedCall(ctx, &req))
	if err != nil {
		return Embeddings{}, err
	}
	return Embeddings{Usage: a.reply.Usage, Vectors: a.vectors}, nil
}
