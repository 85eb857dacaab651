package pool

import (
	"slices"
	"time"
)

const (
	// A free slot is left idle only if a call would take this many times longer there than by
	// waiting for faster ones. An idle slot costs throughput, so the margin is wide while calls keep coming.
	slowMargin = 2
	// A model in demand is pushed out only if waiting would take this many times longer.
	swapMargin = 3
	// A model is in demand for this many of its load times after a call.
	demandLoads = 20

	// Grouping passes over the call whose turn it is for so many times the switch that it saves,
	// less when that call is another job's, and never for longer than longestGrouping.
	groupWithinJob  = 10
	groupAcrossJobs = 3
	longestGrouping = time.Minute

	// Before a switch, a slot waits this share of its cost for the last caller's next call.
	lingerShare   = 50
	longestLinger = 20 * time.Millisecond
)

// dispatch lends free slots until no waiting call wants one.
func (s *scheduler) dispatch(now time.Time) {
	for again := true; again; {
		again = false
		for _, e := range s.endpoints {
			if len(s.queue) == 0 {
				return
			}
			if now.Before(e.busyUntil) {
				s.wakeAt(e.busyUntil, now)
			}
			if !e.hasFreeSlot(now) {
				continue
			}
			c := s.next(e, now)
			if c == nil {
				continue
			}
			again = true
			if err := c.expired(now); err != nil {
				s.dismiss(c, err)
			} else {
				s.grant(c, s.soonest(c, now), now)
			}
		}
	}
}

// A bid is a call that would take a free slot, and what serving it would throw away.
type bid struct {
	call  *call
	loss  time.Duration // the time it would take to restore
	loser *deployment   // which loses its prefix, or with swap its place in memory
	swap  bool
}

func (b bid) yieldsTo(c *call) bool { return b.call == nil || c.job.before(b.call.job) }

// next chooses the call for a free slot: the one whose turn it is, unless that would throw away
// a loaded model or a cached prefix which another call can use.
func (s *scheduler) next(e *endpoint, now time.Time) *call {
	due, cheap := s.bids(e, now)
	if due.loss > 0 {
		if e.groupingSince.IsZero() {
			e.groupingSince = now
		}
		if now.Sub(e.groupingSince) < min(s.forbearance(due, cheap), longestGrouping) {
			if cheap != nil {
				return cheap
			}
			if until := e.lastRelease.Add(min(due.loss/lingerShare, longestLinger)); now.Before(until) {
				s.wakeAt(until, now)
				return nil
			}
		}
	}
	e.groupingSince = time.Time{}
	return due.call
}

// bids finds the call whose turn it is on e, and the first in turn that would lose less.
func (s *scheduler) bids(e *endpoint, now time.Time) (due bid, cheap *call) {
	var lossless, loaded bid
	s.beginContest()
	for _, c := range s.queue {
		d := c.optionOn(e)
		if d == nil {
			continue
		}
		s.enter(c.job)
		if !lossless.yieldsTo(c) || !s.takes(c, d, now) {
			continue
		}
		b := s.bid(c, d)
		if due.yieldsTo(c) {
			due = b
		}
		if b.loss == 0 {
			lossless = b
		} else if !b.swap && loaded.yieldsTo(c) {
			loaded = b
		}
	}
	if due.swap && lossless.call == nil {
		return due, loaded.call
	}
	return due, lossless.call
}

func (s *scheduler) bid(c *call, d *deployment) bid {
	b := bid{call: c, loser: d}
	if victim := d.victim(); victim != nil {
		if !s.heldElsewhere(victim) || s.heldElsewhere(d) { // else a spare copy makes way for a model that has none
			b.loss, b.loser, b.swap = s.loadTime(victim), victim, true
		}
	} else if c.chat != nil && len(d.cached) >= d.endpoint.cfg.Slots && d.follows(c.outline) < 0 {
		b.loss = d.speed.reading.of(float64(d.cached[0].prefix() - c.outline.reuses(d.cached[0])))
	}
	return b
}

// forbearance is how long due may be passed over. It waits for another job only to save what a call is waiting to use.
func (s *scheduler) forbearance(due bid, cheap *call) time.Duration {
	if cheap == nil || cheap.job == due.call.job {
		return due.loss * groupWithinJob
	}
	if slices.ContainsFunc(s.queue, func(c *call) bool {
		return slices.Contains(c.options, due.loser) && (due.swap || s.bid(c, due.loser).loss == 0)
	}) {
		return due.loss * groupAcrossJobs
	}
	return 0
}

// takes says whether c should have a free slot of d rather than wait for a better one.
// The estimates may be wrong, so no call holds out for longer than it stood to lose.
func (s *scheduler) takes(c *call, d *deployment, now time.Time) bool {
	if d.victim() != nil && slices.ContainsFunc(d.endpoint.models, func(m *deployment) bool { return m.loading > 0 }) {
		return false // it would push out a model before its first use
	}
	if len(c.options) == 1 {
		return true
	}
	here, upheaval := c.timeOn(d), s.upheaval(d, now)
	wait, possible := c.backlog(d, upheaval > 0)
	holdOut := here
	switch {
	case !possible:
		return true
	case upheaval > 0:
		holdOut = swapMargin * (here + upheaval)
		// Only a load shows whether a server has room for both models, and at some point that is worth knowing.
		if wait > holdOut || !d.endpoint.full && d.forgone > holdOut {
			return true
		}
	case here <= wait, here <= slowMargin*wait && !c.route.shrinking:
		return true
	}
	until := c.queuedAt.Add(holdOut)
	if !now.Before(until) {
		return true
	}
	s.wakeAt(until, now)
	return false
}

// upheaval is the cost of loading d in place of a model that is in demand.
func (s *scheduler) upheaval(d *deployment, now time.Time) time.Duration {
	victim := d.victim()
	if victim == nil || now.Sub(victim.lastUsed) > demandLoads*s.loadTime(victim) {
		return 0
	}
	if s.heldElsewhere(victim) {
		return s.loadTime(d)
	}
	return s.loadTime(d) + s.loadTime(victim)
}

// heldElsewhere says whether another endpoint in service has d's model loaded.
func (s *scheduler) heldElsewhere(d *deployment) bool {
	for _, e := range s.endpoints {
		if other := findModel(e.models, d.name); other != nil && other != d && other.resident && other.usable() && !e.draining {
			return true
		}
	}
	return false
}

// soonest returns the free deployment that should finish c first, or now and then one whose speed
// is due to be measured again. The slot that c was chosen for is always a candidate.
func (s *scheduler) soonest(c *call, now time.Time) *deployment {
	var best *deployment
	var least time.Duration
	for _, d := range c.options {
		if !d.endpoint.hasFreeSlot(now) || !s.takes(c, d, now) {
			continue
		}
		t := c.timeOn(d)
		t += t * time.Duration(d.endpoint.inFlight) / time.Duration(d.endpoint.cfg.Slots) // calls share the hardware
		if !d.resident || d.loading > 0 {
			t += max(s.loadTime(d)-d.forgone, s.upheaval(d, now)) // no one call is worth a load, but a run of them is
		}
		if best == nil || t < least || t == least && d.endpoint.inFlight < best.endpoint.inFlight {
			best, least = d, t
		}
	}
	for _, d := range c.options {
		if d != best && d.resident && d.endpoint.inFlight == 0 && d.endpoint.hasFreeSlot(now) &&
			d.speed.stale(c.timeOn(d)-least, len(c.options), s.lent) {
			d.speed.recheck = true
			return d
		}
	}
	return best
}
