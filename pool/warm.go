package pool

import (
	"context"
	"slices"
	"sync"
	"time"
)

// Warm returns once some endpoint has the target's model loaded. It queues like any call.
func (p *Pool) Warm(ctx context.Context, target Target) error {
	c := newCall(ctx, target)
	p.mu.Lock()
	r, err := p.sched.route(c)
	warm := err == nil && !p.closed && slices.ContainsFunc(r.deployments, func(d *deployment) bool {
		return d.usable() && d.resident && d.loading == 0 && c.accepts(d)
	})
	p.mu.Unlock()
	if err != nil || warm {
		return err
	}
	_, err = p.do(c)
	return err
}

// Preload loads models ahead of their first call, on every endpoint that is idle. It takes no slot
// that a call waits for, and loads nothing that might push another model out. Failures show in Stats.
func (p *Pool) Preload(ctx context.Context) {
	var each sync.WaitGroup
	for _, e := range p.checkedEndpoints(ctx) {
		each.Go(func() {
			for range tiers {
				l := p.lendForPreload(e)
				if l == nil {
					return
				}
				if a := p.start(newCall(ctx, Target{}), l); a.wait() != nil || a.fault != nil {
					return
				}
			}
		})
	}
	each.Wait()
}

func (p *Pool) lendForPreload(e *endpoint) *lease {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	if p.closed || e.draining || e.inFlight > 0 || len(p.sched.queue) > 0 || !e.hasFreeSlot(now) {
		return nil
	}
	for _, d := range e.models {
		if d.usable() && !d.resident && d.victim() == nil {
			p.running.Add(1)
			return d.lend(now)
		}
	}
	return nil
}

// checkedEndpoints returns the endpoints once each has had its first health check, or ctx ends.
func (p *Pool) checkedEndpoints(ctx context.Context) []*endpoint {
	p.mu.Lock()
	endpoints := slices.Clone(p.sched.endpoints)
	p.mu.Unlock()
	for _, e := range endpoints {
		select {
		case <-e.firstCheck:
		case <-ctx.Done():
		case <-p.ctx.Done():
		}
	}
	return endpoints
}
