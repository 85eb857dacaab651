package pool

import (
	"cmp"
	"time"
)

// A lease is one slot, lent for one attempt. It carries a copy of all that the attempt needs
// to know of the endpoint, so that the attempt runs without the pool's lock.
type lease struct {
	model   *deployment
	cfg     *settings
	dialect dialect
	probe   *schemaProbe
	description
	tier        Tier
	embedsOnly  bool
	hasSiblings bool // the endpoint serves other models too
	cold        bool // the model has to load first
	toRead      int
	began       time.Time

	// The pool's lock guards the rest.
	slot      *int // the endpoint's count that includes this slot; nil for a stuck slot on trial
	loading   bool
	displaced *deployment // the model that the load was expected to push out
	trial     bool

	route    *route // nil for the pool's own calls
	job      *job
	advance  time.Duration
	estimate time.Duration
}

// grant lends a waiting call a slot of d.
func (s *scheduler) grant(c *call, d *deployment, now time.Time) {
	estimate := max(c.timeOn(d), time.Millisecond)
	for _, idle := range c.options {
		switch {
		case idle == d || idle.resident || !idle.endpoint.hasFreeSlot(now):
		case c.ready != nil:
			idle.forgone += estimate
		default:
			idle.forgone += max(0, estimate-c.timeOn(idle))
		}
	}
	l := d.lend(now)
	l.tier = cmp.Or(c.Tier, l.tier)
	l.route, l.job, l.estimate = c.route, c.job, estimate
	l.advance = s.charge(c.job, estimate)
	if c.chat != nil || c.embed != nil {
		l.toRead = c.toRead(d)
	}
	if c.chat != nil {
		d.remember(c.outline)
	}
	d.speed.measuredAt = s.lent
	c.lease = l
	s.dequeue(c)
}

// lend takes a slot. From now on the model counts as resident, so that its calls gather here.
func (d *deployment) lend(now time.Time) *lease {
	e := d.endpoint
	l := &lease{
		model: d, cfg: e.cfg, dialect: e.dialect, probe: d.probe, description: d.description,
		tier: d.tiers[0], embedsOnly: d.embedsOnly(), hasSiblings: len(e.models) > 1,
		cold: !d.resident || d.loading > 0, began: now, slot: &e.inFlight,
	}
	e.inFlight++
	if l.displaced = d.victim(); l.displaced != nil {
		l.displaced.resident = false
	}
	if l.cold {
		l.loading = true
		d.loading++
		e.loadsBegun++
	}
	d.resident, d.lastUsed, d.forgone = true, now, 0
	return l
}

// endLoad notes that the lease no longer waits for its model.
func (l *lease) endLoad(loaded bool) {
	if !l.loading {
		return
	}
	l.loading = false
	l.model.loading--
	if !loaded && l.model.loading == 0 {
		l.model.unload() // a server aborts a load that nobody waits for
		l.model.endpoint.checkSoon()
	}
}

// moveTo counts the slot under another of its endpoint's states; nil frees it.
func (l *lease) moveTo(state *int) {
	if l.slot == nil {
		return
	}
	*l.slot--
	if l.slot = state; state != nil {
		*state++
	}
}

// release returns the slot, exactly once for each lease.
func (s *scheduler) release(l *lease, now time.Time) {
	e := l.model.endpoint
	l.endLoad(false)
	l.moveTo(nil)
	l.model.lastUsed, e.lastRelease = now, now
	s.closeAccount(l, now)
	if l.trial {
		e.onTrial = false
	}
	if e.draining || e.needsTrial() {
		e.checkSoon()
	}
}

// closeAccount stops billing the lease's job, which does not pay for a slot in quarantine.
func (s *scheduler) closeAccount(l *lease, now time.Time) {
	if l.job != nil {
		s.settle(l.job, l.advance, now.Sub(l.began))
		l.job = nil
	}
}

// acquire waits for a slot.
func (p *Pool) acquire(c *call) (*lease, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed {
		return nil, ErrClosed
	}
	p.sched.admit(c, time.Now())
	if !c.answered() {
		c.ready = make(chan struct{})
		p.mu.Unlock()
		select {
		case <-c.ready:
		case <-c.ctx.Done():
		}
		p.mu.Lock()
		if !c.answered() {
			p.sched.dismiss(c, c.ctx.Err())
		}
	}
	if c.err != nil {
		return nil, c.err
	}
	now := time.Now()
	err := c.expired(now)
	if p.closed {
		err = ErrClosed
	}
	if err != nil {
		p.sched.release(c.lease, now)
		p.sched.dispatch(now)
		return nil, err
	}
	p.running.Add(1) // for the attempt; under the lock, so that Close cannot miss it
	return c.lease, nil
}
