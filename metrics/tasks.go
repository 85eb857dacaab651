package metrics

import (
	"cmp"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"tandem/harness"
	"tandem/skills"
)

// taskSeries counts what the harness does.
type taskSeries struct {
	total, escalations, checks, guards *prometheus.CounterVec
	duration                           *prometheus.HistogramVec

	reasons, checkNames, guardNames openLabel

	mu     sync.RWMutex
	skills map[string]bool
}

func newTaskSeries(registry *skills.Registry) *taskSeries {
	s := &taskSeries{
		total:       newCounter("tandem_tasks_total", "Tasks that ended.", "skill", "status", "verdict"),
		duration:    newHistogram("tandem_task_duration_seconds", "Time that a task took to reach its answer or to fail.", "skill"),
		escalations: newCounter("tandem_escalations_total", "Times that a task climbed to a costlier path.", "skill", "reason"),
		checks:      newCounter("tandem_checks_total", "Checks in the results of tasks.", "check", "passed"),
		guards:      newCounter("tandem_guards_total", "Times that a guard of the agent loop fired.", "guard"),
	}
	for _, guard := range harness.Guards() {
		s.guards.WithLabelValues(s.guardNames.admit(guard))
	}
	s.setSkills(registry)
	return s
}

func (s *taskSeries) startAtZero(skill string) {
	for _, verdict := range []harness.Verdict{harness.Verified, harness.Unverified, harness.Rejected} {
		s.total.WithLabelValues(skill, string(harness.Done), string(verdict))
	}
	s.total.WithLabelValues(skill, string(harness.Failed), none)
	s.total.WithLabelValues(skill, string(harness.Cancelled), none)
	s.duration.WithLabelValues(skill)
	for _, reason := range harness.EscalationReasons() {
		s.escalations.WithLabelValues(skill, s.reasons.admit(reason))
	}
}

func (s *taskSeries) skillLabel(name string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if name = cmp.Or(name, none); s.skills[name] {
		return name
	}
	return other
}

func (s *taskSeries) observeEvent(e harness.Event) {
	if e.Kind == harness.EventEscalation {
		s.escalations.WithLabelValues(s.skillLabel(e.Skill), s.reasons.admit(e.Reason)).Inc()
	}
	if e.Kind == harness.EventGuard {
		s.guards.WithLabelValues(s.guardNames.admit(e.Reason)).Inc()
	}
}

func (s *taskSeries) observeResult(r harness.Result, took time.Duration) {
	if !r.Status.Ended() {
		return
	}
	skill := s.skillLabel(r.Route.Skill)
	s.total.WithLabelValues(skill, string(r.Status), cmp.Or(string(r.Verdict), none)).Inc()
	if r.Status != harness.Cancelled { // which would time the caller's patience
		s.duration.WithLabelValues(skill).Observe(took.Seconds())
	}
	for _, check := range r.Checks {
		name := s.checkNames.admit(check.Name)
		s.checks.WithLabelValues(name, strconv.FormatBool(check.Passed)).Inc()
		s.checks.WithLabelValues(name, strconv.FormatBool(!check.Passed)) // so that its first count shows as a rise
	}
}
