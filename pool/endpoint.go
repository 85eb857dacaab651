package pool

import (
	"slices"
	"time"

	"github.com/sony/gobreaker/v2"
)

// An endpoint is the live state of one server. The pool's lock guards it.
type endpoint struct {
	cfg      *settings
	dialect  dialect
	models   []*deployment
	draining bool

	// Each slot is free or in exactly one of these.
	inFlight    int
	quarantined int // timed out, with the request still open
	stuck       int // timed out and given up on; only a trial frees it

	poke        chan struct{} // asks the monitor for a check
	firstCheck  chan struct{} // closed once checked
	checked     bool
	healthy     bool
	misses      int // health checks failed in a row
	lastError   string
	busyUntil   time.Time
	singleUntil time.Time // it takes one call at a time

	breaker   *gobreaker.CircuitBreaker[struct{}]
	tripped   bool
	onTrial   bool
	trials    int // since a client was last served
	nextTrial time.Time
	lastFault *deployment

	room          int  // how many of its models it was seen to hold at once
	full          bool // a load was seen to push a model out, so room is its limit
	loadsBegun    int  // tells whether a report of resident models is out of date
	lastRelease   time.Time
	groupingSince time.Time // since when it has passed over the call whose turn it is
}

// A deployment is one model on one endpoint.
type deployment struct {
	endpoint *endpoint
	name     string
	tiers    []Tier
	description
	unlisted bool // the server's list lacks it, but that list need not be whole

	bar      *fault // why it takes no calls, if so
	barUntil time.Time

	resident  bool
	loading   int           // calls that wait for it to load
	pushesOut []*deployment // what its last load was seen to cost; models differ in size
	lastUsed  time.Time
	cached    []outline // the prompts that the server should still hold, the latest last
	speed     speed
	forgone   time.Duration // time that it could have saved while it stood idle and unloaded

	probe *schemaProbe
}

// A description is what a server says of a model.
type description struct {
	digest       string
	window       int
	parameters   int64    // zero if unknown
	capabilities []string // nil if unknown
	stops        []string // the model's own stop words
	dropsTools   bool     // its chat template would leave them out of the prompt
}

func newEndpoint() *endpoint {
	return &endpoint{poke: make(chan struct{}, 1), firstCheck: make(chan struct{}), breaker: newBreaker(), room: 1}
}

// configure applies new settings, and keeps what was learned of the models that load as before.
func (e *endpoint) configure(s *settings, d dialect) {
	var old []*deployment
	if e.cfg != nil {
		e.checkSoon()
		if e.cfg.Context == s.Context && e.cfg.Threads == s.Threads {
			old = e.models
		}
	}
	e.cfg, e.dialect, e.draining, e.models = s, d, false, nil
	e.full = e.full || s.holdsOne
	for _, tier := range tiers {
		name := s.model(tier)
		if name == "" {
			continue
		}
		m := findModel(e.models, name)
		if m == nil {
			if m = findModel(old, name); m == nil {
				m = &deployment{endpoint: e, name: name, description: description{window: s.Context}, probe: newSchemaProbe()}
				e.checked = false // no call may reach a model that no check has seen
			}
			m.tiers, m.barUntil = nil, time.Time{}
			e.models = append(e.models, m)
		}
		m.tiers = append(m.tiers, tier)
	}
}

func findModel(models []*deployment, name string) *deployment {
	for _, d := range models {
		if sameModel(d.name, name) {
			return d
		}
	}
	return nil
}

func (e *endpoint) checkSoon() {
	select {
	case e.poke <- struct{}{}:
	default:
	}
}

// inService says whether calls may wait for this endpoint in good hope.
func (e *endpoint) inService() bool {
	return e.checked && e.healthy && !e.tripped && e.quarantined+e.stuck < e.cfg.Slots
}

// undecided says that a moment will show whether the endpoint serves, so no call gives up on it yet.
func (e *endpoint) undecided() bool {
	return !e.checked || e.healthy && e.tripped && e.trials == 0 && e.quarantined+e.stuck == 0
}

func (e *endpoint) hasFreeSlot(now time.Time) bool {
	taken := e.inFlight + e.quarantined + e.stuck
	return taken < e.cfg.Slots && e.inService() && !now.Before(e.busyUntil) && (e.inFlight == 0 || !now.Before(e.singleUntil))
}

// trouble says why the endpoint is out of service.
func (e *endpoint) trouble() string {
	switch {
	case !e.healthy:
		return "is down (" + e.lastError + "): start its server, or run `tandem doctor`"
	case e.tripped:
		return "is failing its calls (" + e.lastError + "): see its server's log"
	}
	return "has timed out, and may still be generating: wait, restart its server, or raise timeout"
}

func (d *deployment) usable() bool { return d.bar == nil && d.endpoint.inService() }

// embedsOnly says that the model cannot be expected to chat.
func (d *deployment) embedsOnly() bool { return len(d.tiers) == 1 && d.tiers[0] == Embedder }

// victim returns the model that loading d is likely to push out, if any.
// Until a server is seen to hold more, it is taken to hold one.
func (d *deployment) victim() *deployment {
	if d.resident {
		return nil
	}
	var oldest *deployment
	held := 0
	for _, other := range d.endpoint.models {
		if !other.resident {
			continue
		}
		if slices.Contains(d.pushesOut, other) {
			return other
		}
		if held++; oldest == nil || other.lastUsed.Before(oldest.lastUsed) {
			oldest = other
		}
	}
	if held < d.endpoint.room {
		return nil
	}
	return oldest
}

func (d *deployment) unload() { d.resident, d.cached = false, nil }

// follows finds the cached prompt whose prefix o would keep, all or nearly, or returns -1.
// So the next turn of a chat follows the last, and a fresh task follows another's retry.
func (d *deployment) follows(o outline) int {
	best, most := -1, -1
	for i, earlier := range d.cached {
		if n := o.reuses(earlier); 4*n >= 3*earlier.prefix() && n > most {
			best, most = i, n
		}
	}
	return best
}

// remember notes the prompt of a call. A server keeps one for each slot.
func (d *deployment) remember(o outline) {
	if d.endpoint.cfg.forgetsPrompts {
		return
	}
	if i := d.follows(o); i >= 0 {
		d.cached = slices.Delete(d.cached, i, i+1)
	} else if len(d.cached) >= d.endpoint.cfg.Slots {
		d.cached = slices.Delete(d.cached, 0, 1)
	}
	d.cached = append(d.cached, o)
}
