package pool

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/sony/gobreaker/v2"
)

const (
	// Few failures are needed, since each has been shown to be the endpoint's own.
	failuresToTrip = 2

	firstTrial   = time.Second // after a trip; the wait doubles with each trial
	longestTrial = 16 * time.Second
)

var errSilent = errors.New("the endpoint never answered")

func newBreaker() *gobreaker.CircuitBreaker[struct{}] {
	return gobreaker.NewCircuitBreaker[struct{}](gobreaker.Settings{
		Timeout:     firstTrial / 2, // half-open in time for any trial
		ReadyToTrip: func(c gobreaker.Counts) bool { return c.ConsecutiveFailures >= failuresToTrip },
	})
}

// record tells the breaker of an outcome, once it is known whose fault that was.
func (p *Pool) record(d *deployment, failure error, now time.Time) {
	e := d.endpoint
	_, _ = e.breaker.Execute(func() (struct{}, error) { return struct{}{}, failure }) // an open breaker ignores it
	if failure != nil {
		e.lastFault = d
	}
	tripped := e.breaker.State() != gobreaker.StateClosed
	if tripped == e.tripped {
		return
	}
	if e.tripped = tripped; tripped {
		e.nextTrial = now.Add(e.trialDelay())
		e.checkSoon()
		p.cfg.Logger.Warn("breaker opened", "endpoint", e.cfg.Name, "cause", e.lastError)
	} else {
		p.cfg.Logger.Info("breaker closed", "endpoint", e.cfg.Name)
	}
}

func (e *endpoint) trialDelay() time.Duration {
	return min(firstTrial<<min(e.trials, 8), longestTrial)
}

// A control is the one-token call that follows a suspicious fault on the same slot.
// If it fails too, the endpoint is broken; if it passes, the request may be to blame.
type control struct {
	done    chan struct{}
	failed  bool // valid once done
	counted bool // the breaker knows of the fault; guarded by the pool's lock
}

func (p *Pool) runControl(a *attempt) {
	limit := a.cfg.Timeout
	if a.cold || a.fault.crash {
		limit += p.cfg.LoadTimeout
	}
	ctx, cancel := context.WithTimeout(p.ctx, limit)
	defer cancel()
	f := a.explain(a.ping(ctx))
	a.control.failed = f != nil && f.outcome == OutcomeError && p.ctx.Err() == nil
	p.update(func(now time.Time) {
		e := a.model.endpoint
		a.endLoad(f == nil)
		if a.control.failed {
			p.countFault(a, now)
			p.record(a.model, f, now)
			if ctx.Err() != nil {
				a.moveTo(&e.stuck)
				a.slot = nil
				e.nextTrial = now.Add(quarantineTimeouts * a.cfg.Timeout)
			}
		}
		if f != nil && f.unsent {
			p.setHealth(e, false, now)
			e.lastError = f.cause
		}
		a.model.cached = nil
		p.sched.release(a.lease, now)
	})
	close(a.control.done)
}

func (p *Pool) countFault(a *attempt, now time.Time) {
	if !a.control.counted {
		a.control.counted = true
		p.record(a.model, a.fault, now)
	}
}

// blame counts the suspicious faults of a call that then succeeded, and so was not their cause.
func (p *Pool) blame(failed []*attempt) {
	if len(failed) == 0 {
		return
	}
	p.update(func(now time.Time) {
		for _, a := range failed {
			if a.fault.suspicious() {
				p.countFault(a, now)
			}
		}
	})
}

// pointsAtRequest says whether the request may have caused this attempt's failure. A server that
// crashed fails its control call either way, so that clears only one that answered with an error.
func (a *attempt) pointsAtRequest(ctx context.Context) bool {
	if !a.fault.suspicious() || a.fault.crash {
		return a.fault.suspicious()
	}
	select {
	case <-a.control.done:
		return !a.control.failed
	case <-ctx.Done():
		return false
	}
}

// needsTrial says that only a call of the pool's own can bring the endpoint, or a slot of it, back.
func (e *endpoint) needsTrial() bool {
	return e.healthy && !e.onTrial && (e.tripped || e.stuck > 0) && e.inFlight+e.quarantined < e.cfg.Slots
}

// startTrial sends one trial if it is due, so that no client has to risk the endpoint.
// The caller holds the lock.
func (p *Pool) startTrial(e *endpoint, now time.Time) {
	if p.closed || !e.needsTrial() || now.Before(e.nextTrial) {
		return
	}
	// It begins with the model that failed, but one broken model must not keep the others out.
	turn := max(0, slices.Index(e.models, e.lastFault))
	if e.trials > 0 {
		turn++
	}
	d := e.models[turn%len(e.models)]
	e.lastFault = d
	e.nextTrial = now.Add(e.trialDelay())
	if d.bar != nil {
		e.trials++
		return
	}
	l := d.lend(now)
	if e.stuck > 0 {
		l.moveTo(nil)
	}
	l.trial, e.onTrial = true, true
	p.running.Add(1)
	p.running.Go(func() {
		_ = p.start(newCall(p.ctx, Target{}), l).wait() // conclude has the outcome
		p.update(func(now time.Time) {
			e.trials++
			e.nextTrial = now.Add(e.trialDelay())
		})
	})
}

// greeting is the request of the pool's own calls.
func greeting(maxTokens int) *Request {
	return &Request{Messages: []Message{{Role: "user", Content: "Hi"}}, MaxTokens: maxTokens}
}

// ping asks for the least work that shows whether the model runs.
func (l *lease) ping(ctx context.Context) error {
	var err error
	if l.embedsOnly {
		_, err = l.dialect.embed(ctx, l, &EmbedRequest{Texts: []string{"Hi"}})
	} else {
		o := &order{lease: l, Request: *greeting(1)}
		err = newCollector(o, func(*Delta) {}).run(ctx)
	}
	if f := l.explain(err); f != nil && (f.outcome == OutcomeBadRequest || f.outcome == OutcomeBadOutput) {
		return nil // a server that can object is running
	}
	return err
}
