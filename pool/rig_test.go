package pool_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"tandem/internal/fakemodel"
	"tandem/pool"
)

const ms = time.Millisecond

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// A rig is a pool over fake servers named a, b, c and so on. A server's first model is the
// endpoint's worker, its second the planner, and its third the embedder.
type rig struct {
	*pool.Pool
	t         *testing.T
	servers   []*fakemodel.Server
	endpoints []pool.Endpoint

	mu     sync.Mutex
	events []pool.Event
}

type fleet []fakemodel.Config

func delays(each ...time.Duration) (f fleet) {
	for _, d := range each {
		f = append(f, fakemodel.Config{Delay: d})
	}
	return f
}

// run gives test a rig under fake time. The pool's timeout is 1 s, unless an edit says otherwise.
func (f fleet) run(t *testing.T, test func(*testing.T, *rig), edits ...func(*pool.Config)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t}
		network := fakemodel.Network{}
		for i, c := range f {
			name := string(rune('a' + i))
			models := append(append([]string{}, c.Models...), "", "", "")
			r.servers = append(r.servers, fakemodel.New(c))
			network[name] = r.servers[i]
			r.endpoints = append(r.endpoints, pool.Endpoint{
				URL: "http://" + name, Kind: pool.Kind(cmp.Or(c.Kind, "ollama")), Slots: c.Slots, Key: c.Key,
				Worker: cmp.Or(models[0], "small"), Planner: models[1], Embedder: models[2],
			})
		}
		cfg := pool.Config{Endpoints: r.endpoints, Timeout: time.Second, Transport: network, Observe: r.observe}
		for _, edit := range edits {
			edit(&cfg)
		}
		var err error
		if r.Pool, err = pool.New(cfg); err != nil {
			t.Fatal(err)
		}
		defer func() {
			r.Close()
			for _, s := range r.servers {
				s.SetFault(fakemodel.Down)
			}
		}()
		r.Models(t.Context())
		test(t, r)
	})
}

func timeout(d time.Duration) func(*pool.Config) { return func(c *pool.Config) { c.Timeout = d } }

func (r *rig) observe(e pool.Event) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.events = append(r.events, e)
}

func (r *rig) observed() []pool.Event {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.events
}

func ask(text string) pool.Request {
	return pool.Request{Target: pool.Target{Tier: pool.Worker}, Messages: []pool.Message{{Role: "user", Content: text}}}
}

func hello(int) pool.Request { return ask("Say hello.") }

func (r *rig) chat(req pool.Request) pool.Reply {
	r.t.Helper()
	reply, err := r.Chat(r.t.Context(), req)
	if err != nil {
		r.t.Errorf("Chat: %v", err)
	}
	return reply
}

// fails checks that a request ends with the sentinel, in a message that has the words.
func (r *rig) fails(req pool.Request, want error, words ...string) {
	r.t.Helper()
	_, err := r.Chat(r.t.Context(), req)
	wantError(r.t, err, want, words...)
}

func wantError(t *testing.T, err, want error, words ...string) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Fatalf("error = %v, want %v", err, want)
	}
	for _, word := range words {
		if !strings.Contains(err.Error(), word) {
			t.Errorf("error %q does not mention %q", err, word)
		}
	}
}

// drive sends requests from clients that each wait for one reply before the next, and returns the time taken.
func (r *rig) drive(requests, clients int, request func(i int) pool.Request) time.Duration {
	var next atomic.Int64
	var all sync.WaitGroup
	start := time.Now()
	for range clients {
		all.Go(func() {
			for i := int(next.Add(1)) - 1; i < requests; i = int(next.Add(1)) - 1 {
				r.chat(request(i))
				time.Sleep(100 * time.Microsecond)
			}
		})
	}
	all.Wait()
	return time.Since(start)
}

// flood keeps so many copies of a request open until stop is called.
func (r *rig) flood(clients int, req pool.Request) (stop func() (served int)) {
	ctx, cancel := context.WithCancel(r.t.Context())
	var all sync.WaitGroup
	var served atomic.Int64
	for range clients {
		all.Go(func() {
			for ctx.Err() == nil {
				if _, err := r.Chat(ctx, req); err == nil {
					served.Add(1)
				} else if ctx.Err() == nil {
					r.t.Errorf("flood: %v", err)
					return
				}
			}
		})
	}
	return func() int {
		cancel()
		all.Wait()
		return int(served.Load())
	}
}

func (r *rig) endpoint(i int) pool.EndpointStats {
	synctest.Wait()
	return r.Stats().Endpoints[i]
}

// wantIdle checks that every endpoint is in service with all its slots free.
func (r *rig) wantIdle() {
	r.t.Helper()
	synctest.Wait()
	stats := r.Stats()
	for i, e := range stats.Endpoints {
		if !e.Up || e.Breaker != pool.BreakerClosed || e.InFlight+e.Quarantined+stats.Waiting+r.servers[i].Stats().Active != 0 {
			r.t.Errorf("not idle and in service: %+v, waiting %d, server %+v", e, stats.Waiting, r.servers[i].Stats())
		}
	}
}

func atMost[T cmp.Ordered](t *testing.T, what string, got, limit T) {
	t.Helper()
	t.Logf("%s: %v", what, got)
	if got > limit {
		t.Errorf("%s = %v, want at most %v", what, got, limit)
	}
}

func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if g, w := fmt.Sprintf("%+v", got), fmt.Sprintf("%+v", want); g != w {
		t.Errorf("%s = %s, want %s", what, g, w)
	}
}

func always(reply fakemodel.Reply) func(fakemodel.Call) fakemodel.Reply {
	return func(fakemodel.Call) fakemodel.Reply { return reply }
}

func eachKind(t *testing.T, test func(t *testing.T, kind string)) {
	for _, kind := range []string{"ollama", "llamacpp", "geniex", "openai"} {
		t.Run(kind, func(t *testing.T) { test(t, kind) })
	}
}
