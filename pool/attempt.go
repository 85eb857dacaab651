package pool

import (
	"context"
	"fmt"
	"sync"
	"time"
)

const (
	// A slot that timed out is watched for this many timeouts before it is given up on.
	quarantineTimeouts = 5

	// A prompt is read in silence. The timeout covers a short one, and each further token adds
	// what a large model needs on a slow processor.
	shortPrompt    = 64
	perPromptToken = 125 * time.Millisecond
	longestReading = 30 * time.Minute
)

// An attempt is one call on one lease. It runs on its own goroutine, because after a timeout
// the caller moves on while the attempt stays to see when the server is really done.
type attempt struct {
	*lease
	pool     *Pool
	call     *call
	ctx      context.Context
	cancel   context.CancelFunc
	unlink   func() bool // stops the caller's context from cancelling the attempt
	watchdog *time.Timer
	wake     chan struct{}

	mu       sync.Mutex
	deadline time.Time // of the present silence
	heard    time.Time // the first piece of the present request; zero if none yet
	pending  []Delta
	extended time.Duration
	over     bool // the caller has its answer: the fields below are final
	timedOut bool
	givenUp  bool // the quarantine ran out
	ended    time.Time
	fault    *fault

	// The goroutine's own until it succeeds in time.
	sent    time.Time
	loaded  time.Duration // as the server reports it
	warmed  bool          // an earlier request of this attempt loaded the model
	reply   Reply
	vectors [][]float32

	control *control // set with a suspicious fault
}

// start runs an attempt that p.running already counts.
func (p *Pool) start(c *call, l *lease) *attempt {
	a := &attempt{lease: l, pool: p, call: c, wake: make(chan struct{}, 1), sent: l.began}
	a.ctx, a.cancel = context.WithCancel(p.ctx)
	a.unlink = context.AfterFunc(c.ctx, a.cancel)
	silence := a.firstSilence(l.cold)
	a.mu.Lock()
	a.deadline = l.began.Add(silence)
	a.watchdog = time.AfterFunc(min(silence, l.cfg.Timeout), a.watch)
	a.mu.Unlock()
	go a.run()
	return a
}

// firstSilence is how long the server may take over the first piece.
func (a *attempt) firstSilence(cold bool) time.Duration {
	silence := a.cfg.Timeout + min(time.Duration(max(0, a.call.tokens-shortPrompt))*perPromptToken, longestReading)
	if cold {
		silence += a.pool.cfg.LoadTimeout
	}
	return silence
}

func (a *attempt) run() {
	defer a.pool.running.Done()
	defer a.cancel()
	f := a.classify(a.perform())
	now := time.Now()

	a.mu.Lock()
	a.watchdog.Stop()
	late, givenUp, heard := a.timedOut, a.givenUp, a.heard
	if !late {
		a.over, a.ended, a.fault = true, now, f
		a.unlink()
	}
	a.mu.Unlock()

	r := result{fault: f, late: late, givenUp: givenUp, silent: heard.IsZero()}
	if f == nil {
		r.timing = a.account(heard, now)
		if a.cold && a.hasSiblings {
			r.report = a.inspectResidents()
		}
	}
	if !late && !a.trial && f.suspicious() {
		a.control = &control{done: make(chan struct{})}
		a.pool.conclude(a.lease, r, false)
		a.signal(true)
		a.pool.runControl(a)
		return
	}
	a.pool.conclude(a.lease, r, true)
	if !late {
		a.signal(true)
	}
}

// perform makes the request that the call stands for.
func (a *attempt) perform() error {
	switch c := a.call; {
	case c.chat != nil:
		return a.chat()
	case c.embed != nil:
		return a.embed()
	case a.trial:
		return a.ping(a.ctx)
	}
	return a.dialect.load(a.ctx, a.lease)
}

// account fills in the reply's usage, and splits its time into loading, reading and writing.
func (a *attempt) account(heard, now time.Time) timing {
	if heard.IsZero() {
		heard = now
	}
	t := timing{reading: heard.Sub(a.sent), writing: now.Sub(heard), replyTokens: a.reply.OutputTokens}
	switch {
	case a.warmed:
		t.load = a.sent.Sub(a.began)
	case a.loaded > 0 && (a.cold || a.loaded > time.Second): // even a loaded model reports a little
		t.load = min(a.loaded, t.reading)
		t.reading -= t.load
	case a.cold:
		t.load, t.reading, t.mixed = t.reading, 0, true
	}
	u := &a.reply.Usage
	u.Endpoint, u.Model, u.Digest, u.Took = a.cfg.Name, a.model.name, a.digest, t.reading+t.writing
	return t
}

// hear notes a sign of life, and passes a piece on if the caller streams.
func (a *attempt) hear(piece *Delta) {
	now := time.Now()
	a.mu.Lock()
	first := a.heard.IsZero()
	if first {
		a.heard = now
	}
	if !a.over {
		a.deadline = now.Add(a.cfg.Timeout)
		if piece != nil && a.call.emit != nil {
			a.pending = append(a.pending, *piece)
			a.signal(false)
		}
	}
	a.mu.Unlock()
	if first && a.cold {
		a.pool.update(func(time.Time) { a.endLoad(true) })
	}
}

// beginAgain restarts the clocks for a second request. It reports false if nobody waits for one.
func (a *attempt) beginAgain() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.over {
		return false
	}
	a.warmed = a.cold && !a.heard.IsZero()
	a.sent, a.heard = time.Now(), time.Time{}
	a.deadline = a.sent.Add(a.firstSilence(a.cold && !a.warmed))
	return true
}

// signal wakes the caller. The last signal closes the channel.
func (a *attempt) signal(last bool) {
	if last {
		close(a.wake)
		return
	}
	select {
	case a.wake <- struct{}{}:
	default:
	}
}

// watch runs at least once every timeout, so that a piece need not reset a timer.
func (a *attempt) watch() {
	a.mu.Lock()
	defer a.mu.Unlock()
	now := time.Now()
	switch {
	case a.timedOut:
		a.givenUp = true
		a.cancel()
	case a.over || a.ctx.Err() != nil:
	case now.Before(a.deadline) || a.extend(now):
		a.watchdog.Reset(min(a.deadline.Sub(now), a.cfg.Timeout))
	case a.unlink():
		silence := a.cfg.Timeout
		if a.heard.IsZero() {
			silence = now.Sub(a.sent)
		}
		a.over, a.timedOut, a.ended = true, true, now
		a.fault = &fault{outcome: OutcomeTimeout, is: ErrFailed,
			text: fmt.Sprintf("%s was silent for %v", a.cfg.Name, silence.Round(time.Millisecond))}
		a.pool.quarantine(a.lease, a.fault, silence)
		a.watchdog.Reset(quarantineTimeouts * a.cfg.Timeout)
		a.signal(true)
	}
}

// extend spends the caller's patience on this request when there is nowhere else to go:
// it may only be queued behind another program's, and to send it again would lose its place.
func (a *attempt) extend(now time.Time) bool {
	if !a.heard.IsZero() {
		return false
	}
	c := a.call
	a.pool.mu.Lock()
	defer a.pool.mu.Unlock()
	more := min(a.cfg.Timeout, (quarantineTimeouts-1)*a.cfg.Timeout-a.extended)
	if c.Patience >= 0 {
		more = min(more, c.Patience-c.endured)
	}
	if more <= 0 {
		return false
	}
	for _, d := range c.route.deployments {
		if d != a.model && d.usable() && c.accepts(d) {
			return false
		}
	}
	c.endured += more
	a.extended += more
	a.deadline = now.Add(more)
	return true
}

// wait hands pieces to the caller until the attempt is over. It returns an error only if the caller
// or the pool ended the attempt; the endpoint's own failure is in a.fault.
func (a *attempt) wait() error {
	c := a.call
	var err error
	for open := true; open; {
		_, open = <-a.wake
		a.mu.Lock()
		pieces, failed := a.pending, a.fault != nil
		a.pending = nil
		a.mu.Unlock()
		if failed && !c.emitted {
			continue // unsent pieces would only rule out a failover
		}
		for i := 0; i < len(pieces) && err == nil; i++ {
			c.emitted = true
			if err = c.emit(pieces[i]); err != nil {
				a.abandon()
			}
		}
	}
	switch {
	case err != nil || a.fault == nil:
		return err
	case a.pool.ctx.Err() != nil:
		return ErrClosed
	}
	return c.ctx.Err()
}

// abandon stops the generation, unless the attempt is already watching a quarantined slot.
func (a *attempt) abandon() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.over {
		a.cancel()
	}
}
