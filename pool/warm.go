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

// Preload readies every idle endpoint for its first call. It loads the models that push no other out,
// and times a few tokens where endpoints share a tier, so that no client has to find the slow ones.
// It takes no slot that a call waits for. Failures show in Stats.
func (p *Pool) Preload(ctx context.Context) {
	var each sync.WaitGroup
	for _, e := range p.checkedEndpoints(ctx) {
		p.mu.Lock()
		models := e.models
		p.mu.Unlock()
		each.Go(func() {
			for _, d := range models {
				p.runIfIdle(newCall(ctx, Target{}), d, func() bool { return !d.resident && d.victim() == nil })
				sample := newCall(ctx, Target{})
				sample.chat = greeting(sampleTokens)
				p.runIfIdle(sample, d, func() bool { return p.sched.worthTiming(d) })
			}
		})
	}
	each.Wait()
}

// sampleTokens are enough to time a model's writing. So short a prompt says nothing of its reading.
const sampleTokens = 12

// worthTiming says that d's speed will decide where calls go. A hosted API is not asked, since it may charge.
func (s *scheduler) worthTiming(d *deployment) bool {
	if !d.resident || d.embedsOnly() || d.speed.writing.known() || d.endpoint.cfg.Kind == OpenAI {
		return false
	}
	return slices.ContainsFunc(d.tiers, func(tier Tier) bool {
		r, err := s.route(&call{Target: Target{Tier: tier}})
		return err == nil && len(r.deployments) > 1
	})
}

// runIfIdle makes a call of the pool's own on d, if nothing else runs there or waits. It asks wanted under the lock.
func (p *Pool) runIfIdle(c *call, d *deployment, wanted func() bool) {
	p.mu.Lock()
	e, now := d.endpoint, time.Now()
	idle := !p.closed && !e.draining && e.inFlight == 0 && len(p.sched.queue) == 0 && e.hasFreeSlot(now)
	if !idle || c.expired(now) != nil || !d.usable() || !slices.Contains(e.models, d) || !wanted() {
		p.mu.Unlock()
		return
	}
	l := d.lend(now)
	p.running.Add(1)
	p.mu.Unlock()
	_ = p.start(c, l).wait() // conclude has the outcome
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
