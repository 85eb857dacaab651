package pool

import (
	"time"
)

const (
	barTime    = 10 * time.Second // how long a model that could not be served is left alone
	singleTime = time.Minute      // how long a crowded server gets one call at a time
	// A caller that leaves after this much more silence than was expected has told us something.
	tellingSilence = time.Second
)

// A result is what a finished attempt has shown of its endpoint.
type result struct {
	fault   *fault
	timing  timing
	report  *report // of the endpoint, just after a load
	silent  bool    // no piece came
	late    bool    // it had timed out
	givenUp bool    // and never ended
}

// conclude learns from an attempt, and returns its slot unless the attempt has more to do.
func (p *Pool) conclude(l *lease, r result, release bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	now := time.Now()
	s, e := &p.sched, l.model.endpoint
	served := e.inService()
	switch {
	case r.givenUp:
		l.moveTo(&e.stuck)
		l.slot = nil // it stays stuck when the lease ends
		p.record(l.model, errSilent, now)
		e.nextTrial = now.Add(firstTrial) // a server can take that long to notice the closed request
	case r.fault == nil:
		p.noteSuccess(l, r, now)
	default:
		p.noteFault(l, r, now)
		if r.late {
			l.model.speed.stall = 0 // the silence is over, and the breaker judges the rest
		}
	}
	if release {
		s.release(l, now)
	} else {
		s.closeAccount(l, now)
	}
	if r.late || l.trial || served != e.inService() || r.fault != nil && r.fault.outcome != OutcomeCancelled {
		s.review(now)
	}
	s.dispatch(now)
}

func (p *Pool) noteSuccess(l *lease, r result, now time.Time) {
	d, e := l.model, l.model.endpoint
	l.endLoad(true)
	if r.report != nil {
		e.noteLoad(l, r.report, now)
	}
	d.unlisted, e.misses = false, 0
	d.speed.learn(r.timing, l.toRead, r.late)
	d.speed.measuredAt = p.sched.lent
	p.record(d, nil, now)
	if l.trial {
		e.stuck = 0
		for _, m := range e.models {
			m.speed.stall = 0
		}
	}
	if l.toRead == 0 {
		return
	}
	e.trials = 0
	if tokens := float64(r.timing.replyTokens); l.route.replyTokens == 0 {
		l.route.replyTokens = tokens
	} else {
		l.route.replyTokens += (tokens - l.route.replyTokens) / 5
	}
}

func (p *Pool) noteFault(l *lease, r result, now time.Time) {
	f, d, e := r.fault, l.model, l.model.endpoint
	switch f.outcome {
	case OutcomeCancelled:
		// Clients that give up before the timeout must not hide a hung server for ever.
		if silence := now.Sub(l.began); r.silent && !l.cold && silence > 3*l.estimate+tellingSilence {
			d.speed.stall = max(d.speed.stall, silence)
		}
		return
	case OutcomeBadRequest, OutcomeBadOutput:
		return
	case OutcomeBusy:
		e.busyUntil = now.Add(f.retryAfter)
		if f.crowded {
			e.singleUntil = now.Add(singleTime)
		}
	case OutcomeNoModel:
		d.bar, d.barUntil = f, now.Add(barTime)
	case OutcomeDenied:
		for _, m := range e.models {
			m.bar, m.barUntil = f, now.Add(barTime)
		}
	default:
		if f.crash && l.cfg.Kind == Ollama {
			d.unload() // its runner has to start again
		}
		if f.unsent {
			p.setHealth(e, false, now)
			e.checkSoon()
		}
	}
	e.lastError = f.cause
	// A suspicious fault counts only once something shows that the request was not its cause.
	if f.outcome == OutcomeError && (!f.suspicious() || l.trial || r.late) {
		p.record(d, f, now)
	}
	p.cfg.Logger.Warn("model call failed", "endpoint", l.cfg.Name, "model", d.name, "outcome", f.outcome, "cause", f.cause)
}

// quarantine takes a slot that timed out away from everyone, until its attempt ends.
func (p *Pool) quarantine(l *lease, f *fault, silence time.Duration) {
	p.update(func(now time.Time) {
		e := l.model.endpoint
		l.moveTo(&e.quarantined)
		p.sched.closeAccount(l, now)
		l.model.speed.stall = silence
		e.lastError = f.text
	})
	p.cfg.Logger.Warn("slot quarantined", "endpoint", l.cfg.Name, "model", l.model.name, "silence", silence)
}
