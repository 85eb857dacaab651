package pool

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// A scheduler holds the one queue and decides which call gets which slot. It does no I/O, and the
// pool's lock guards it. This file admits calls and turns them away; schedule.go chooses among them.
type scheduler struct {
	endpoints  []*endpoint
	routes     map[routeKey]*route
	queue      []*call // in order of first arrival
	maxWaiting int
	arrivals   uint64
	shares

	alarm   *time.Timer // for decisions that change with time alone
	alarmAt time.Time
}

type routeKey struct {
	tier  Tier
	model string
	embed bool
}

// A route is the deployments that serve one target, and the demand for them.
type route struct {
	deployments []*deployment
	waiting     int
	shrinking   bool    // no call has come since one last left
	replyTokens float64 // of a typical reply
}

func newScheduler(maxWaiting int, onAlarm func()) scheduler {
	alarm := time.AfterFunc(time.Hour, onAlarm)
	alarm.Stop()
	return scheduler{maxWaiting: maxWaiting, alarm: alarm, shares: shares{jobs: map[uint64]*job{}}}
}

func (s *scheduler) wakeAt(at, now time.Time) {
	if s.alarmAt.IsZero() || at.Before(s.alarmAt) {
		s.alarmAt = at
		s.alarm.Reset(at.Sub(now))
	}
}

// setEndpoints moves each waiting call to the new endpoints, unless none of them can serve it.
func (s *scheduler) setEndpoints(endpoints []*endpoint) {
	s.endpoints, s.routes = endpoints, map[routeKey]*route{}
	for _, c := range s.queue {
		if r, err := s.route(c); err == nil && slices.ContainsFunc(r.deployments, c.accepts) {
			c.route.waiting--
			c.route = r
			c.route.waiting++
		}
	}
}

func (s *scheduler) route(c *call) (*route, error) {
	key := routeKey{c.Tier, strings.ToLower(strings.TrimSuffix(c.Model, ":latest")), c.embed != nil}
	if key.model != "" {
		key.tier = ""
	}
	if r := s.routes[key]; r != nil {
		return r, nil
	}
	r := &route{}
	var names []string
	for _, e := range s.endpoints {
		for _, d := range e.models {
			if e.draining {
				break
			}
			names = append(names, d.name)
			if sameModel(d.name, key.model) || slices.Contains(d.tiers, key.tier) {
				r.deployments = append(r.deployments, d)
			}
		}
	}
	switch {
	case len(r.deployments) > 0:
	case key.model != "":
		slices.Sort(names)
		return nil, fmt.Errorf("%w: no endpoint is configured with %q; the models are %s",
			ErrNoModel, clip(c.Model), strings.Join(slices.Compact(names), ", "))
	case key.tier == "":
		return nil, fmt.Errorf("%w: it names neither a tier nor a model", ErrBadRequest)
	default:
		return nil, fmt.Errorf("%w: no endpoint has a model for the tier %s: add one to the config", ErrNoModel, key.tier)
	}
	if key.embed && key.model == "" {
		c.Model = r.deployments[0].name
		return s.route(c)
	}
	s.routes[key] = r
	return r, nil
}

// admit queues a call and tries to serve it. The answer is c.lease or c.err, now or later.
// A call that fails over keeps its place, and is never refused for a full queue.
func (s *scheduler) admit(c *call, now time.Time) {
	c.lease, c.err, c.ready, c.queuedAt = nil, nil, nil, now
	r, err := s.route(c)
	if err != nil && c.route == nil {
		c.err = err
		return
	}
	c.route = cmp.Or(r, c.route)
	if c.err = s.prospects(c, now); c.err != nil {
		return
	}
	isNew := c.arrival == 0
	if isNew {
		s.arrivals++
		c.arrival = s.arrivals
	}
	c.job = s.join(c.jobID)
	c.route.waiting++
	c.route.shrinking = false
	s.queue = slices.Insert(s.queue, s.place(c), c)
	s.dispatch(now)
	if isNew && !c.answered() && len(s.queue) > s.maxWaiting {
		s.dismiss(c, &queueFullError{s.maxWaiting, s.retryAfter(c)})
	}
}

func (s *scheduler) place(c *call) int {
	i, _ := slices.BinarySearchFunc(s.queue, c.arrival, func(other *call, arrival uint64) int {
		return cmp.Compare(other.arrival, arrival)
	})
	return i
}

// dequeue takes an answered call out of the queue and wakes it.
func (s *scheduler) dequeue(c *call) {
	i := s.place(c)
	s.queue = slices.Delete(s.queue, i, i+1)
	c.route.waiting--
	c.route.shrinking = true
	if c.ready != nil {
		close(c.ready)
	}
}

func (s *scheduler) dismiss(c *call, err error) {
	c.err = err
	s.leave(c.job)
	s.dequeue(c)
}

func (s *scheduler) shutDown() {
	for len(s.queue) > 0 {
		s.dismiss(s.queue[len(s.queue)-1], ErrClosed)
	}
	s.alarm.Stop()
}

// retryAfter estimates when a tenth of the queue will have gone.
func (s *scheduler) retryAfter(c *call) time.Duration {
	drain, _ := c.backlog(nil, false)
	return min(max((drain/10).Round(time.Second), time.Second), time.Minute)
}

// review lets every waiting call react to a change in the endpoints, or to the passing of time.
func (s *scheduler) review(now time.Time) {
	for i := len(s.queue) - 1; i >= 0; i-- {
		if err := s.prospects(s.queue[i], now); err != nil {
			s.dismiss(s.queue[i], err)
		}
	}
}

// prospects works out where c may go. It returns an error if c should wait no longer.
func (s *scheduler) prospects(c *call, now time.Time) error {
	if !c.downSince.IsZero() {
		c.endured += now.Sub(c.downSince)
		c.downSince = time.Time{}
	}
	able := keep(c.route.deployments, c.accepts)
	if len(able) == 0 {
		return c.refusal()
	}
	if c.embed != nil {
		able = sameWeights(able)
	}
	c.options = keep(able, (*deployment).usable)
	if fresh := keep(c.options, c.hasNotFailedOn); len(fresh) > 0 {
		c.options = fresh
	}
	if len(c.options) > 0 || slices.ContainsFunc(able, func(d *deployment) bool { return d.endpoint.undecided() }) {
		return nil
	}
	if !slices.ContainsFunc(able, func(d *deployment) bool { return d.bar == nil || !d.bar.missing || !d.endpoint.healthy }) {
		return able[0].bar
	}
	if !slices.ContainsFunc(able, func(d *deployment) bool { return !d.endpoint.draining }) {
		return fmt.Errorf("%w; it was removed from the config", unavailable(able))
	}
	if c.Patience >= 0 {
		if c.endured >= c.Patience {
			return unavailable(able)
		}
		s.wakeAt(now.Add(c.Patience-c.endured), now)
	}
	c.downSince = now
	return nil
}

// sameWeights drops deployments whose digest shows another model under the same name.
func sameWeights(all []*deployment) []*deployment {
	i := slices.IndexFunc(all, func(d *deployment) bool { return d.digest != "" })
	return keep(all, func(d *deployment) bool { return d.digest == "" || d.digest == all[i].digest })
}

func unavailable(deployments []*deployment) error {
	var reasons []string
	for _, d := range deployments {
		if d.endpoint.inService() {
			reasons = append(reasons, d.bar.text)
		} else {
			reasons = append(reasons, d.endpoint.cfg.Name+" "+d.endpoint.trouble())
		}
	}
	return fmt.Errorf("%w: %s", ErrUnavailable, strings.Join(reasons, "; "))
}

// keep filters a list, and copies it only if something has to go.
func keep(all []*deployment, wanted func(*deployment) bool) []*deployment {
	for _, d := range all {
		if !wanted(d) {
			return slices.DeleteFunc(slices.Clone(all), func(d *deployment) bool { return !wanted(d) })
		}
	}
	return all
}
