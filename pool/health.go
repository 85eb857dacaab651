package pool

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

const (
	checkTimeout = 3 * time.Second
	checkUp      = 2 * time.Second
	checkDown    = 500 * time.Millisecond
	hostedFactor = 10 // a hosted API is asked that much less often

	// So many checks in a row must time out. A machine that is generating may have no time for them.
	idleMisses = 3
	busyMisses = 20
)

// A report is what one health check found.
type report struct {
	models     map[string]sighting // by configured name
	loadsBegun int
}

// A sighting is what a server says of one configured model.
type sighting struct {
	description        // zero fields are unknown
	absent      string // why it cannot be served, with the remedy
	unlisted    bool
	residence   residence
}

type residence int

const (
	notReported residence = iota
	notLoaded
	loaded
	loadedOtherwise // with a window other than ours, so that our first call reloads it
)

// monitor checks an endpoint's health and starts its trials, until it has drained or the pool closes.
func (p *Pool) monitor(e *endpoint) {
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		select {
		case <-p.ctx.Done():
			return
		case <-timer.C:
		case <-e.poke:
		}
		wait, drained := p.check(e)
		if drained {
			return
		}
		timer.Reset(wait)
	}
}

func (p *Pool) check(e *endpoint) (next time.Duration, drained bool) {
	p.mu.Lock()
	drained = p.sched.retire(e)
	cfg, server, loadsBegun := e.cfg, e.dialect, e.loadsBegun
	p.mu.Unlock()
	if drained {
		return 0, true
	}
	ctx, cancel := context.WithTimeout(p.ctx, checkTimeout)
	defer cancel()
	models, err := server.inspect(ctx)
	p.update(func(now time.Time) {
		if e.cfg != cfg || p.closed {
			return // reloaded meanwhile, so check again at once
		}
		if err != nil {
			p.noteMiss(e, err, now)
		} else {
			e.misses = 0
			p.setHealth(e, true, now)
			e.noteModels(&report{models, loadsBegun}, now)
		}
		e.markChecked()
		p.startTrial(e, now)
		next = e.nextCheck(now)
	})
	return next, false
}

func (e *endpoint) markChecked() {
	e.checked = true
	select {
	case <-e.firstCheck:
	default:
		close(e.firstCheck)
	}
}

func (e *endpoint) nextCheck(now time.Time) time.Duration {
	next := checkUp
	if !e.healthy || e.misses > 0 {
		next = checkDown
	}
	if e.cfg.Kind == OpenAI && strings.HasPrefix(e.cfg.URL, "https:") {
		next *= hostedFactor
	}
	if e.needsTrial() {
		next = min(next, e.nextTrial.Sub(now))
	}
	return next
}

// retire drops a removed endpoint once nothing runs on it or waits for it.
func (s *scheduler) retire(e *endpoint) bool {
	needs := func(c *call) bool {
		return slices.ContainsFunc(c.route.deployments, func(d *deployment) bool { return d.endpoint == e })
	}
	if !e.draining || e.inFlight+e.quarantined > 0 || slices.ContainsFunc(s.queue, needs) {
		return false
	}
	s.endpoints = slices.DeleteFunc(s.endpoints, func(other *endpoint) bool { return other == e })
	e.markChecked()
	e.healthy, e.lastError = false, "removed from the config"
	return true
}

func (p *Pool) noteMiss(e *endpoint, err error, now time.Time) {
	e.misses++
	e.lastError = explain(e.cfg, "", err).cause
	if errors.Is(err, context.DeadlineExceeded) {
		e.lastError = fmt.Sprintf("no answer to a health check in %v", checkTimeout)
		if e.healthy && (e.misses < idleMisses || e.inFlight > 0 && e.misses < busyMisses) {
			return
		}
	}
	p.setHealth(e, false, now)
}

func (p *Pool) setHealth(e *endpoint, healthy bool, now time.Time) {
	if e.healthy == healthy && e.checked {
		return
	}
	switch e.healthy = healthy; {
	case healthy && e.checked:
		e.trials, e.nextTrial = 0, now
		p.cfg.Logger.Info("endpoint is back", "endpoint", e.cfg.Name)
	case !healthy:
		for _, d := range e.models {
			d.unload()
		}
		p.cfg.Logger.Warn("endpoint is down", "endpoint", e.cfg.Name, "optional", e.cfg.Optional, "cause", e.lastError)
	}
}

func (e *endpoint) noteModels(r *report, now time.Time) {
	for _, d := range e.models {
		seen, ok := r.models[d.name]
		if seen.absent != "" {
			d.bar = &fault{outcome: OutcomeNoModel, is: ErrNoModel, missing: true, text: e.cfg.Name + " " + seen.absent}
			d.barUntil = now
			continue
		}
		if !now.Before(d.barUntil) {
			d.bar = nil
		}
		if !ok {
			continue
		}
		if seen.digest != d.digest {
			d.probe = newSchemaProbe()
		}
		d.description = seen.description
		d.unlisted = seen.unlisted && !d.speed.reading.known() && !d.speed.writing.known()
		if d.window == 0 {
			d.window = e.cfg.Context
		}
	}
	if r.loadsBegun == e.loadsBegun {
		e.noteResidents(r, now)
	}
}

func (e *endpoint) noteResidents(r *report, now time.Time) {
	if slices.ContainsFunc(e.models, func(d *deployment) bool { return d.loading > 0 }) {
		return
	}
	held := 0
	for _, d := range e.models {
		switch r.models[d.name].residence {
		case loaded:
			if d.resident = true; d.lastUsed.IsZero() {
				d.lastUsed = now
			}
		case notLoaded:
			d.unload()
		case notReported:
			if e.inFlight == 0 && now.Sub(d.lastUsed) > unreportedKeepAlive {
				d.unload()
			}
		}
		if d.resident {
			held++
		}
	}
	if held > e.room {
		e.room, e.full = held, false
	}
}

// unreportedKeepAlive is how long a server that does not list its loaded models keeps an idle one.
const unreportedKeepAlive = 5 * time.Minute

// noteLoad learns what a finished load has really pushed out.
func (e *endpoint) noteLoad(l *lease, r *report, now time.Time) {
	l.model.pushesOut = nil
	for _, d := range e.models {
		if (d.resident || d == l.displaced) && d != l.model && r.models[d.name].residence == notLoaded {
			l.model.pushesOut = append(l.model.pushesOut, d)
			e.full = true
		}
	}
	e.noteResidents(r, now)
}

// inspectResidents asks what a load has pushed out, before the scheduler has to guess.
func (a *attempt) inspectResidents() *report {
	ctx, cancel := context.WithTimeout(a.ctx, time.Second)
	defer cancel()
	models, err := a.dialect.inspect(ctx)
	if err != nil {
		return nil
	}
	return &report{models: models}
}
