package metrics_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil/promlint"

	"tandem/harness"
	"tandem/metrics"
	"tandem/pool"
	"tandem/skills"
)

type rig struct {
	*metrics.Metrics
	t     *testing.T
	stats pool.Stats
	queue func(context.Context) (metrics.Backlog, error)
}

func endpoint(name string, tier pool.Tier) pool.EndpointStats {
	return pool.EndpointStats{Name: name, Up: true, Slots: 2, Breaker: pool.BreakerClosed, Models: map[pool.Tier]string{tier: "m"}}
}

func newRig(t *testing.T) *rig {
	t.Helper()
	registry, err := skills.NewRegistry(skills.Skill{
		Name: "sum", Description: "Adds.", Schema: json.RawMessage(`{"type":"object","properties":{"a":{"type":"number"}}}`),
		Execute: func(context.Context, json.RawMessage) (skills.Outcome, error) { return skills.Outcome{}, nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, stats: pool.Stats{
		Endpoints: []pool.EndpointStats{endpoint("gpu", pool.Worker), endpoint("laptop", pool.Planner)},
		Tiers:     map[pool.Tier]pool.TierStats{pool.Worker: {Available: true, Waiting: 4}, pool.Planner: {}},
	}}
	r.queue = func(context.Context) (metrics.Backlog, error) {
		return metrics.Backlog{Depth: 7, Oldest: 90 * time.Second, Approvals: 2}, nil
	}
	r.Metrics = metrics.New(metrics.Config{
		Skills: registry,
		Pool:   func() pool.Stats { return r.stats },
		Queue:  func(ctx context.Context) (metrics.Backlog, error) { return r.queue(ctx) },
	})
	return r
}

func (r *rig) scrape() string {
	w := httptest.NewRecorder()
	r.ServeHTTP(w, httptest.NewRequestWithContext(r.t.Context(), http.MethodGet, "/metrics", nil))
	return w.Body.String()
}

// want checks that one scrape has each of the lines.
func (r *rig) want(lines string) {
	r.t.Helper()
	got := r.scrape()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		if line = strings.TrimSpace(line); !strings.Contains(got, "\n"+line+"\n") {
			r.t.Errorf("the scrape lacks %s", line)
		}
	}
}

func TestEverySeriesCounts(t *testing.T) {
	r := newRig(t)
	r.stats.Endpoints[0].InFlight = 1
	laptop := &r.stats.Endpoints[1]
	laptop.Up, laptop.Optional, laptop.Breaker = false, true, pool.BreakerOpen
	r.ObserveCall(pool.Event{Endpoint: "gpu", Tier: pool.Worker, Outcome: pool.OutcomeTimeout, Failover: true, Took: time.Minute})
	r.ObserveCall(pool.Event{Endpoint: "gpu", Tier: pool.Worker, Outcome: pool.OutcomeOK, Waited: time.Second, Took: 200 * time.Second, PromptTokens: 30, OutputTokens: 5})
	r.ObserveEvent(harness.Event{Kind: harness.EventRoute, Skill: "sum", Reason: "check"})
	r.ObserveEvent(harness.Event{Kind: harness.EventEscalation, Skill: "sum", Reason: "check"})
	r.ObserveResult(harness.Result{Status: harness.Waiting, Route: harness.Route{Skill: "sum"}}, time.Hour)
	r.ObserveResult(harness.Result{Status: harness.Cancelled}, time.Hour)
	r.ObserveResult(harness.Result{
		Status: harness.Done, Verdict: harness.Verified, Route: harness.Route{Skill: "sum"},
		Checks: []skills.Check{{Name: "exact", Passed: true}},
	}, 3*time.Second)

	r.want(`
		tandem_tasks_total{skill="sum",status="done",verdict="verified"} 1
		tandem_tasks_total{skill="none",status="cancelled",verdict="none"} 1
		tandem_task_duration_seconds_sum{skill="sum"} 3
		tandem_task_duration_seconds_count{skill="none"} 0
		tandem_queue_depth 7
		tandem_queue_oldest_seconds 90
		tandem_approvals_pending 2
		tandem_store_up 1
		tandem_pool_waiting{tier="worker"} 4
		tandem_tier_available{tier="worker"} 1
		tandem_tier_available{tier="planner"} 0
		tandem_tier_optional{tier="worker"} 0
		tandem_tier_optional{tier="planner"} 1
		tandem_escalations_total{reason="check",skill="sum"} 1
		tandem_checks_total{check="exact",passed="true"} 1
		tandem_checks_total{check="exact",passed="false"} 0
		tandem_pool_wait_seconds_sum{tier="worker"} 1
		tandem_model_calls_total{endpoint="gpu",outcome="ok",tier="worker"} 1
		tandem_model_calls_total{endpoint="gpu",outcome="timeout",tier="worker"} 1
		tandem_model_call_duration_seconds_bucket{endpoint="gpu",tier="worker",le="120"} 0
		tandem_model_call_duration_seconds_bucket{endpoint="gpu",tier="worker",le="300"} 1
		tandem_model_tokens_total{direction="prompt",tier="worker"} 30
		tandem_model_tokens_total{direction="output",tier="worker"} 5
		tandem_endpoint_up{endpoint="gpu"} 1
		tandem_endpoint_up{endpoint="laptop"} 0
		tandem_endpoint_optional{endpoint="laptop"} 1
		tandem_endpoint_slots{endpoint="gpu"} 2
		tandem_endpoint_in_flight{endpoint="gpu"} 1
		tandem_breaker_state{endpoint="gpu"} 0
		tandem_breaker_state{endpoint="laptop"} 2
		tandem_failovers_total{endpoint="gpu",reason="timeout"} 1`)
	problems, err := promlint.New(strings.NewReader(r.scrape())).Lint()
	if err != nil || len(problems) > 0 {
		t.Errorf("lint: %v %v", problems, err)
	}
}

func TestKnownSeriesStartAtZero(t *testing.T) {
	newRig(t).want(`
		tandem_tasks_total{skill="sum",status="done",verdict="rejected"} 0
		tandem_tasks_total{skill="none",status="failed",verdict="none"} 0
		tandem_task_duration_seconds_count{skill="sum"} 0
		tandem_escalations_total{reason="check_failed",skill="sum"} 0
		tandem_pool_wait_seconds_count{tier="planner"} 0
		tandem_model_calls_total{endpoint="gpu",outcome="error",tier="worker"} 0
		tandem_model_call_duration_seconds_count{endpoint="laptop",tier="planner"} 0
		tandem_model_tokens_total{direction="output",tier="worker"} 0
		tandem_failovers_total{endpoint="gpu",reason="error"} 0`)
}

func TestSeriesFollowTheEndpoints(t *testing.T) {
	r := newRig(t)
	r.scrape()
	r.ObserveCall(pool.Event{Endpoint: "gpu", Tier: pool.Worker, Outcome: pool.OutcomeOK})
	r.ObserveCall(pool.Event{Endpoint: "brief", Tier: pool.Worker, Outcome: pool.OutcomeError, Failover: true})
	r.stats.Endpoints[1] = endpoint("new", pool.Planner)

	if got := r.scrape(); strings.Contains(got, `"laptop"`) || strings.Contains(got, `"brief"`) {
		t.Errorf("a removed endpoint still has series:\n%s", got)
	}
	r.want(`
		tandem_model_calls_total{endpoint="gpu",outcome="ok",tier="worker"} 1
		tandem_model_calls_total{endpoint="new",outcome="ok",tier="planner"} 0`)
}

func TestADrainingEndpointMayShareItsName(t *testing.T) {
	r := newRig(t)
	old := endpoint("gpu", pool.Worker)
	old.Draining, old.Up, old.InFlight = true, false, 1
	r.stats.Endpoints[0].InFlight = 2
	r.stats.Endpoints = append(r.stats.Endpoints, old)
	r.want(`
		tandem_endpoint_up{endpoint="gpu"} 1
		tandem_endpoint_in_flight{endpoint="gpu"} 3`)
}

func TestChecksAfterTheFirst64AreOther(t *testing.T) {
	r := newRig(t)
	for i := range 65 {
		r.ObserveResult(harness.Result{Status: harness.Done, Checks: []skills.Check{{Name: fmt.Sprint("c", i), Passed: true}}}, 0)
	}
	r.want(`tandem_checks_total{check="c63",passed="true"} 1`)
	r.want(`tandem_checks_total{check="other",passed="true"} 1`)
}

func TestLabelsAreBounded(t *testing.T) {
	r := newRig(t)
	flood := func(from int) int {
		for i := from; i < from+200; i++ {
			text := fmt.Sprint("text ", i)
			r.ObserveEvent(harness.Event{Kind: harness.EventEscalation, Skill: text, Reason: text})
			r.ObserveCall(pool.Event{Endpoint: "gpu", Tier: pool.Tier(text), Outcome: pool.OutcomeOK, OutputTokens: -1})
			r.ObserveResult(harness.Result{
				Status: harness.Failed, Route: harness.Route{Skill: text},
				Checks: []skills.Check{{Name: "\xff" + text}, {Name: text}},
			}, 0)
		}
		return strings.Count(r.scrape(), "\ntandem_")
	}
	if first, second := flood(0), flood(200); second != first {
		t.Errorf("series grew from %d to %d", first, second)
	}
	r.want(`tandem_tasks_total{skill="other",status="failed",verdict="none"} 400`)
}

func TestAHungStoreShowsAsDown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		r.queue = func(ctx context.Context) (metrics.Backlog, error) {
			<-ctx.Done()
			return metrics.Backlog{}, errors.New("no answer")
		}
		r.want(`
			tandem_store_up 0
			tandem_endpoint_up{endpoint="gpu"} 1`)
		if strings.Contains(r.scrape(), "tandem_queue_depth") {
			t.Error("a store that is down reports a queue depth")
		}
	})
}

func BenchmarkObserveCall(b *testing.B) {
	m := metrics.New(metrics.Config{})
	b.ReportAllocs()
	for b.Loop() {
		m.ObserveCall(pool.Event{Endpoint: "gpu", Tier: pool.Worker, Outcome: pool.OutcomeOK, Took: time.Second, OutputTokens: 9})
	}
}
