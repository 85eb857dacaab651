package pool

import (
	"cmp"
	"time"
)

const (
	guessedLoad = 3 * time.Second // until one is measured
	callTokens  = 16              // the fixed cost of a call, in prompt tokens

	// Measuring slower endpoints again may cost one part in recheckShare of all slot time.
	recheckShare   = 25
	longestRecheck = 5 * time.Minute // of slot time
)

// speed is what successful calls have shown of a deployment.
type speed struct {
	reading, writing pace
	load             time.Duration
	stall            time.Duration // a silence since the last success, added to every estimate
	measuredAt       time.Duration // by shares.lent
	recheck          bool          // the paces are old, so the next sample outweighs them
}

// A pace is a moving average of seconds a token, in which long samples weigh more.
type pace struct{ seconds, tokens float64 }

func (p pace) known() bool { return p.tokens > 0 }

func (p pace) of(tokens float64) time.Duration {
	if !p.known() {
		return 0
	}
	return time.Duration(p.seconds / p.tokens * tokens * float64(time.Second))
}

func (p *pace) learn(took time.Duration, tokens float64, afresh bool) {
	keep := 0.7
	switch {
	case !p.known():
		keep = 0
	case afresh:
		keep = 0.1
	default: // one hiccup must not turn the order of endpoints round
		took = min(took, 2*p.of(tokens)+5*time.Millisecond)
	}
	p.seconds = keep*p.seconds + (1-keep)*took.Seconds()
	p.tokens = keep*p.tokens + (1-keep)*tokens
}

// stale says whether enough work has gone by to afford a call that is expected to lose regret.
func (s *speed) stale(regret time.Duration, rivals int, lent time.Duration) bool {
	return regret > 0 && lent-s.measuredAt > min(regret*time.Duration(recheckShare*rivals), longestRecheck)
}

// A timing is how the time of a successful call was spent.
type timing struct {
	load, reading, writing time.Duration
	mixed                  bool // load includes the reading of the prompt
	replyTokens            int
}

func (s *speed) learn(t timing, promptTokens int, late bool) {
	afresh := s.recheck || late
	s.recheck, s.stall = false, 0
	if t.load > 0 {
		s.load = (cmp.Or(s.load, t.load) + t.load) / 2
	}
	if promptTokens > 0 && !t.mixed {
		s.reading.learn(t.reading, float64(promptTokens), afresh)
	}
	if t.replyTokens > 1 {
		s.writing.learn(t.writing, float64(t.replyTokens-1), afresh)
	}
}

// loadTime goes by the same model on another endpoint until d itself has been measured.
func (s *scheduler) loadTime(d *deployment) time.Duration {
	if d.speed.load > 0 {
		return d.speed.load
	}
	for _, e := range s.endpoints {
		if other := findModel(e.models, d.name); other != nil && other.speed.load > 0 {
			return other.speed.load
		}
	}
	return guessedLoad
}

// toRead is the part of c's prompt that d has not cached.
func (c *call) toRead(d *deployment) int {
	reused := 0
	for _, earlier := range d.cached {
		reused = max(reused, c.outline.reuses(earlier))
	}
	return callTokens + c.tokens - reused
}

// timeOn estimates c's time on d once the model is loaded. It is zero for a deployment
// that was never measured, which is how each gets its first call.
func (c *call) timeOn(d *deployment) time.Duration {
	reply := c.route.replyTokens
	if c.chat != nil && c.chat.MaxTokens > 0 {
		reply = min(reply, float64(c.chat.MaxTokens))
	}
	return d.speed.stall + d.speed.reading.of(float64(c.toRead(d))) + d.speed.writing.of(max(reply-1, 0))
}

// backlog estimates how long the loaded options, but for one, need for every call that waits for them.
// Options of unknown speed count, as instant, only if hopeful is set.
func (c *call) backlog(except *deployment, hopeful bool) (wait time.Duration, possible bool) {
	var perSecond float64
	var fastest time.Duration
	for _, d := range c.options {
		t := c.timeOn(d)
		if d == except || !d.resident || t == 0 && !hopeful {
			continue
		}
		if !possible || t < fastest {
			fastest = t
		}
		possible = true
		perSecond += float64(d.endpoint.cfg.Slots) / max(t, time.Microsecond).Seconds()
	}
	if !possible {
		return 0, false
	}
	return fastest + time.Duration(float64(c.route.waiting)/perSecond*float64(time.Second)), true
}
