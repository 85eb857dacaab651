package pool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"time"
)

const (
	maxStrikes  = 2 // failures of one sort that the request may have caused
	maxTimeouts = 3
	spareTries  = 6 // attempts beyond one for each endpoint
)

// A call is one request on its way through the pool, over one attempt or several.
// With neither chat nor embed it only loads the model.
type call struct {
	Target
	ctx     context.Context
	chat    *Request
	grammar json.RawMessage // chat.Schema, made safe for a server's grammar converter
	embed   *EmbedRequest
	emit    func(Delta) error
	jobID   uint64
	tokens  int // of the prompt, estimated
	outline outline

	// What its attempts have shown. It changes only while the call is out of the queue.
	failed  []*attempt
	emitted bool

	// Its place in the queue, guarded by the pool's lock.
	arrival   uint64
	queuedAt  time.Time
	route     *route
	options   []*deployment
	job       *job
	downSince time.Time
	endured   time.Duration // of Patience
	ready     chan struct{} // closed when lease or err is set
	lease     *lease
	err       error
}

var hashSeed = maphash.MakeSeed()

func newCall(ctx context.Context, target Target) *call {
	return &call{Target: target, ctx: ctx, jobID: maphash.String(hashSeed, target.Job)}
}

func newChatCall(ctx context.Context, req *Request) (*call, error) {
	c := newCall(ctx, req.Target)
	err := req.validate()
	if err == nil {
		c.grammar, err = grammarFor(req)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadRequest, err)
	}
	c.chat = req
	c.tokens, c.outline = measure(req)
	return c, nil
}

func newEmbedCall(ctx context.Context, req *EmbedRequest) *call {
	c := newCall(ctx, req.Target)
	if c.Tier == "" {
		c.Tier = Embedder
	}
	c.embed = req
	for _, text := range req.Texts {
		c.tokens += countTokens(text)
	}
	return c
}

func (c *call) answered() bool { return c.lease != nil || c.err != nil }

// expired also sees a deadline whose timer has yet to fire.
func (c *call) expired(now time.Time) error {
	if err := c.ctx.Err(); err != nil {
		return err
	}
	if deadline, ok := c.ctx.Deadline(); ok && !now.Before(deadline) {
		return context.DeadlineExceeded
	}
	return nil
}

func (c *call) optionOn(e *endpoint) *deployment {
	for _, d := range c.options {
		if d.endpoint == e {
			return d
		}
	}
	return nil
}

func (c *call) hasNotFailedOn(d *deployment) bool {
	return !slices.ContainsFunc(c.failed, func(a *attempt) bool { return a.model == d })
}

func (c *call) accepts(d *deployment) bool { return c.objection(d) == nil }

// objection says why c can never be served by d.
func (c *call) objection(d *deployment) error {
	for _, a := range c.failed {
		if a.model == d && a.fault.final() || errors.Is(a.fault, ErrTooLong) && d.window <= a.window {
			return a.fault
		}
	}
	if !d.endpoint.checked {
		return nil
	}
	// An endpoint that was never reached has told no digest, and may yet turn out to have it.
	if c.Digest != "" && c.Digest != d.digest && (d.digest != "" || d.endpoint.healthy) {
		return fmt.Errorf("%w: %s on %s does not have the digest %s", ErrNoModel, d.name, d.endpoint.cfg.Name, clip(c.Digest))
	}
	if c.chat == nil {
		return nil
	}
	return cannotHonour(c, d)
}

// refusal explains why no deployment accepts c.
func (c *call) refusal() error { return c.objection(c.route.deployments[0]) }

// do runs attempts until one succeeds or another would be useless or unsafe.
func (p *Pool) do(c *call) (*attempt, error) {
	began := time.Now()
	for {
		l, err := p.acquire(c)
		if err != nil {
			return nil, err
		}
		a := p.start(c, l)
		err = a.wait()
		if err == nil && a.fault == nil {
			a.reply.Waited = a.ended.Sub(began) - a.reply.Took
			p.blame(c.failed)
			p.observe(a, OutcomeOK, false)
			return a, nil
		}
		if err != nil {
			p.observe(a, OutcomeCancelled, false)
			return nil, err
		}
		c.failed = append(c.failed, a)
		err = p.giveUp(c, a)
		p.observe(a, a.fault.outcome, err == nil)
		if err != nil {
			return nil, err
		}
	}
}

// giveUp returns the call's error if the failure of a is the end of it.
func (p *Pool) giveUp(c *call, a *attempt) error {
	f := a.fault
	// A crash and an error that a server survived seldom have one cause, so they are counted apart.
	alike := func(a *attempt) bool { return a.fault.suspicious() && a.fault.crash == f.crash }
	switch {
	case errors.Is(f, ErrTooLong) && !c.emitted: // a larger window may take it
	case f.outcome == OutcomeBadOutput, f.outcome == OutcomeBadRequest && !f.elsewhere:
		return f
	case c.emitted:
		return fmt.Errorf("%w: %s", ErrFailed, f.text)
	case c.count(func(a *attempt) bool { return a.fault.outcome == OutcomeTimeout }) >= maxTimeouts:
		return fmt.Errorf("%w: %s, as in the attempts before: raise timeout if the model is that slow", ErrFailed, f.text)
	case f.suspicious() && c.count(alike) >= maxStrikes &&
		c.count(func(a *attempt) bool { return alike(a) && a.pointsAtRequest(c.ctx) }) >= maxStrikes:
		return fmt.Errorf("%w: %s; this request failed twice and may be the cause, so it is not sent again", ErrFailed, f.text)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(c.failed) >= len(c.route.deployments)+spareTries || !slices.ContainsFunc(c.route.deployments, c.accepts) {
		return f
	}
	return nil
}

func (c *call) timeLost() (lost time.Duration) {
	for _, a := range c.failed {
		lost += a.ended.Sub(a.began)
	}
	return lost
}

func (c *call) count(match func(*attempt) bool) (n int) {
	for _, a := range c.failed {
		if match(a) {
			n++
		}
	}
	return n
}

func (p *Pool) observe(a *attempt, outcome Outcome, failover bool) {
	if p.cfg.Observe == nil {
		return
	}
	event := Event{
		Endpoint: a.cfg.Name, Model: a.model.name, Tier: a.tier, Outcome: outcome, Failover: failover,
		Waited: a.began.Sub(a.call.queuedAt), Took: a.ended.Sub(a.began),
	}
	if outcome == OutcomeOK {
		event.PromptTokens, event.OutputTokens = a.reply.PromptTokens, a.reply.OutputTokens
	}
	p.cfg.Observe(event)
}
