package pool_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"tandem/internal/fakemodel"
	"tandem/pool"
)

var twoModels = []string{"small", "big"}

func askTier(planner bool) pool.Request {
	req := ask("Say hello.")
	if planner {
		req.Tier = pool.Planner
	}
	return req
}

func askAs(job, text string) pool.Request {
	req := ask(text)
	req.Job = job
	return req
}

func askSkill(skill int) pool.Request {
	req := ask("The task.")
	req.Messages = append([]pool.Message{{Role: "system", Content: strings.Repeat(fmt.Sprintf("skill%d ", skill), 100)}}, req.Messages...)
	return req
}

func TestUnevenEndpointsAreAllKeptBusy(t *testing.T) {
	delays(20*ms, 60*ms, 180*ms).run(t, func(t *testing.T, r *rig) {
		atMost(t, "time over ideal", r.drive(390, 12, hello).Seconds()/5.4, 1.03)
	})
}

func TestASlowEndpointTakesNoneOfTheLastCalls(t *testing.T) {
	for calls := 60; calls < 73; calls++ {
		delays(20*ms, 60*ms, 180*ms).run(t, func(t *testing.T, r *rig) {
			atMost(t, "time beyond the ideal", r.drive(calls, 12, hello)-time.Duration(calls)*180*ms/13, 60*ms)
		})
	}
}

func TestAFastEndpointIsWorthItsLoadInTheEnd(t *testing.T) {
	fleet{{Delay: 900 * ms}, {Delay: 100 * ms, Load: 5 * time.Second}}.run(t, func(t *testing.T, r *rig) {
		same(t, "the first call's endpoint", r.chat(ask("Hello")).Endpoint, "a")
		atMost(t, "time", r.drive(50, 1, hello), 15*time.Second)
	})
}

func TestOneClientGetsTheFastestEndpoint(t *testing.T) {
	for _, f := range []fleet{delays(20*ms, 60*ms, 180*ms), delays(180*ms, 60*ms, 20*ms)} {
		f.run(t, func(t *testing.T, r *rig) {
			atMost(t, "time over the fastest", r.drive(100, 1, hello).Seconds()/2, 1.15)
		})
	}
}

func TestACallWaitsForAFastSlotRatherThanTakeAVerySlowOne(t *testing.T) {
	delays(10*ms, 900*ms).run(t, func(t *testing.T, r *rig) {
		r.drive(2, 2, hello)
		atMost(t, "time", r.drive(40, 2, hello), 450*ms)
	})
}

func TestEndpointsTradeSpeeds(t *testing.T) {
	delays(20*ms, 60*ms, 180*ms).run(t, func(t *testing.T, r *rig) {
		r.drive(50, 1, hello)
		r.servers[0].Change(func(c *fakemodel.Config) { c.Delay = 180 * ms })
		r.servers[2].Change(func(c *fakemodel.Config) { c.Delay = 20 * ms })
		r.drive(200, 1, hello)
		atMost(t, "time over the fastest", r.drive(100, 1, hello).Seconds()/2, 1.15)
	})
}

func TestASecondJobIsNotStuckBehindAFlood(t *testing.T) {
	for _, f := range []fleet{delays(20 * ms), delays(20*ms, 20*ms, 20*ms, 20*ms)} {
		f.run(t, func(t *testing.T, r *rig) {
			stop := r.flood(200, askAs("flood", "Hello"))
			defer stop()
			time.Sleep(500 * ms)
			took := r.drive(10, 1, func(int) pool.Request { return askAs("second", "Hello") })
			atMost(t, "wait over service", took.Seconds()/0.2, 2.2)
		})
	}
}

func TestJobsShareTimeNotTurns(t *testing.T) {
	byLength := func(c fakemodel.Call) fakemodel.Reply {
		return fakemodel.Reply{Content: c.Last(), Delay: time.Duration(len(c.Last())) * 10 * ms}
	}
	for _, longClients := range []int{1, 10} {
		fleet{{Reply: byLength}}.run(t, func(t *testing.T, r *rig) {
			stopLong := r.flood(longClients, askAs("long", strings.Repeat("word ", 10)))
			stopShort := r.flood(10, askAs("short", "word "))
			time.Sleep(20 * time.Second)
			long, short := float64(stopLong())*0.5, float64(stopShort())*0.05
			atMost(t, "one job's time over the other's", max(long/short, short/long), 1.4)
		})
	}
}

func TestEverNewJobsDoNotStarveAnOldOne(t *testing.T) {
	delays(20*ms).run(t, func(t *testing.T, r *rig) {
		stop := r.flood(5, askAs("old", "Hello"))
		r.drive(200, 4, func(i int) pool.Request { return askAs(fmt.Sprint(i), "Hello") })
		if served := stop(); served < 40 {
			t.Errorf("the old job got %d calls beside 200 of four new jobs at a time", served)
		}
	})
}

func TestJobsRunUpNoDebtToOneThatComesLater(t *testing.T) {
	var calls atomic.Int64
	seldomLong := func(fakemodel.Call) fakemodel.Reply { // which the pool's estimates miss
		return fakemodel.Reply{Content: "Hello", Delay: map[bool]time.Duration{true: 900 * ms}[calls.Add(1)%5 == 0]}
	}
	fleet{{Delay: 50 * ms, Reply: seldomLong}}.run(t, func(t *testing.T, r *rig) {
		defer r.flood(2, askAs("first", "Hello"))()
		defer r.flood(2, askAs("second", "Hello"))()
		time.Sleep(time.Minute)
		before := calls.Load()
		stop := r.flood(2, askAs("late", "Hello"))
		time.Sleep(15 * time.Second)
		atMost(t, "the late job's share of the calls", float64(stop())/float64(calls.Load()-before), 0.5)
	})
}

func TestAFullQueueRefusesAtOnce(t *testing.T) {
	delays(500*ms).run(t, func(t *testing.T, r *rig) {
		stop := r.flood(4, ask("Hello"))
		defer stop()
		synctest.Wait()
		same(t, "waiting", r.Stats().Tiers[pool.Worker], pool.TierStats{Available: true, Waiting: 3})
		start := time.Now()
		_, err := r.Chat(t.Context(), ask("One more"))
		wantError(t, err, pool.ErrQueueFull)
		same(t, "time and Retry-After", []time.Duration{time.Since(start), pool.RetryAfter(err)}, []time.Duration{0, time.Second})
	}, func(c *pool.Config) { c.MaxWaiting = 3 })
}

func TestTwoThousandClientsOnThreeSlots(t *testing.T) {
	delays(10*ms, 10*ms, 10*ms).run(t, func(t *testing.T, r *rig) {
		atMost(t, "time", r.drive(2000, 2000, hello), 6700*ms)
		for _, s := range r.servers {
			atMost(t, "peak", s.Stats().Peak, 1)
		}
		r.wantIdle()
	})
}

func TestMassCancellationFreesEverySlotAndSendsNoExpiredCall(t *testing.T) {
	fleet{{Slots: 2, Delay: 900 * ms}}.run(t, func(t *testing.T, r *rig) {
		ctx, cancel := context.WithTimeout(t.Context(), 300*ms)
		defer cancel()
		var all sync.WaitGroup
		for range 300 {
			all.Go(func() {
				if _, err := r.Chat(ctx, ask("Hello")); !errors.Is(err, context.DeadlineExceeded) {
					t.Errorf("error = %v, want the deadline", err)
				}
			})
		}
		all.Wait()
		_, err := r.Chat(ctx, ask("Too late"))
		wantError(t, err, context.DeadlineExceeded)
		r.wantIdle()
		same(t, "calls sent", r.servers[0].Stats().Requests, 2)
	})
}

// TestRandomHistories mixes calls, cancellations, faults and reloads. Whatever the order, no server
// gets more calls than it has slots, every call ends, and afterwards every slot can be lent again.
func TestRandomHistories(t *testing.T) {
	for seed := range uint64(12) {
		random := rand.New(rand.NewPCG(seed, 1))
		var f fleet
		for range 2 + random.IntN(3) {
			f = append(f, fakemodel.Config{
				Kind: []string{"ollama", "llamacpp"}[random.IntN(2)], Models: twoModels, Slots: 1 + random.IntN(3),
				Holds: random.IntN(2), Load: 300 * ms, Reading: ms, Delay: time.Duration(10+random.IntN(300)) * ms,
			})
		}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f.run(t, func(t *testing.T, r *rig) {
				var calls sync.WaitGroup
				for range 80 {
					r.randomStep(random, &calls)
					time.Sleep(time.Duration(random.IntN(150)) * ms)
				}
				for _, s := range r.servers {
					s.SetFault(fakemodel.None)
				}
				if err := r.Reload(r.endpoints); err != nil {
					t.Fatal(err)
				}
				start := time.Now()
				calls.Wait()
				if took := time.Since(start); took > time.Minute {
					t.Errorf("the last call ended %v after the faults", took)
				}
				time.Sleep(time.Minute)
				r.wantIdle()
				r.wantEverySlotLent(f)
			}, func(c *pool.Config) { c.LoadTimeout = time.Second })
		})
	}
}

func (r *rig) randomStep(random *rand.Rand, calls *sync.WaitGroup) {
	switch n := random.IntN(20); {
	case n == 0:
		gone := random.IntN(len(r.endpoints))
		if err := r.Reload(slices.Delete(slices.Clone(r.endpoints), gone, gone+1)); err != nil {
			r.t.Error(err)
		}
	case n < 4:
		faults := []fakemodel.Fault{fakemodel.None, fakemodel.None, fakemodel.Down, fakemodel.Fail, fakemodel.Hang, fakemodel.Cut}
		r.servers[random.IntN(len(r.servers))].SetFault(faults[random.IntN(len(faults))])
	default:
		req := askSkill(random.IntN(3))
		req.Target = pool.Target{Tier: askTier(n%2 == 0).Tier, Job: fmt.Sprint(random.IntN(4)), Patience: -1}
		limit := time.Hour
		if n < 8 {
			limit = time.Duration(random.IntN(800)) * ms
		}
		calls.Go(func() {
			ctx, cancel := context.WithTimeout(r.t.Context(), limit)
			defer cancel()
			reply, err := r.Chat(ctx, req)
			if err == nil && reply.Content != fakemodel.Greeting ||
				err != nil && !errors.Is(err, pool.ErrFailed) && !errors.Is(err, context.DeadlineExceeded) {
				r.t.Errorf("reply %q, error %v", reply.Content, err)
			}
		})
	}
	synctest.Wait()
	for _, e := range r.Stats().Endpoints {
		if active := r.servers[e.Name[0]-'a'].Stats().Active; active > e.Slots || e.InFlight > e.Slots || e.InFlight < 0 {
			r.t.Errorf("%d calls are on %+v", active, e)
		}
	}
}

func (r *rig) wantEverySlotLent(f fleet) {
	for _, s := range r.servers {
		s.Change(func(c *fakemodel.Config) { c.Delay = 900 * ms })
	}
	stop := r.flood(100, ask("Hello"))
	defer stop()
	time.Sleep(3 * time.Second)
	for i, c := range f {
		same(r.t, "slots lent", r.endpoint(i).InFlight, c.Slots)
	}
}

func TestReloadDrainsARemovedEndpoint(t *testing.T) {
	fleet{{Models: twoModels, Delay: 100 * ms}, {Delay: 100 * ms}}.run(t, func(t *testing.T, r *rig) {
		var calls sync.WaitGroup
		for i := range 10 {
			calls.Go(func() { r.chat(askTier(i < 3)) })
		}
		synctest.Wait()
		if err := r.Reload(r.endpoints[1:]); err != nil {
			t.Fatal(err)
		}
		same(t, "draining", r.endpoint(1).Draining, true)
		r.fails(askTier(true), pool.ErrNoModel, "planner")
		calls.Wait()
		time.Sleep(3 * time.Second)
		same(t, "endpoints left", len(r.Stats().Endpoints), 1)
		atMost(t, "calls on the removed endpoint", len(r.servers[0].Calls()), 5)
	})
}

func TestACallDoesNotWaitForAnEndpointThatHasDrained(t *testing.T) {
	fleet{{Models: twoModels}, {}}.run(t, func(t *testing.T, r *rig) {
		r.servers[0].SetFault(fakemodel.Hang)
		time.AfterFunc(ms, func() { _ = r.Reload(r.endpoints[1:]) })
		ctx, cancel := context.WithTimeout(t.Context(), time.Hour)
		defer cancel()
		_, err := r.Chat(ctx, patient(askTier(true), -1))
		wantError(t, err, pool.ErrUnavailable, "removed")
		time.Sleep(time.Minute)
		same(t, "endpoints left", len(r.Stats().Endpoints), 1)
	})
}

func TestReloadKeepsCountingTheCallsOnAServer(t *testing.T) {
	delays(100*ms).run(t, func(t *testing.T, r *rig) {
		stop := r.flood(3, ask("Hello"))
		synctest.Wait()
		if r.Reload([]pool.Endpoint{{URL: "nonsense"}}) == nil || r.Reload(nil) == nil {
			t.Error("a bad reload was accepted")
		}
		r.endpoints[0].Name, r.endpoints[0].Context = "renamed", 2048
		if err := r.Reload(r.endpoints); err != nil {
			t.Fatal(err)
		}
		same(t, "served by", r.chat(ask("Hello")).Endpoint, "renamed")
		stop()
		same(t, "peak", r.servers[0].Stats().Peak, 1)
	})
}

func TestCloseEndsRunningAndWaitingCalls(t *testing.T) {
	delays(900*ms).run(t, func(t *testing.T, r *rig) {
		errs := make(chan error, 2)
		for range 2 {
			go func() {
				_, err := r.Chat(t.Context(), ask("Hello"))
				errs <- err
			}()
		}
		synctest.Wait()
		r.Close()
		wantError(t, <-errs, pool.ErrClosed)
		wantError(t, <-errs, pool.ErrClosed)
		r.fails(ask("Hello"), pool.ErrClosed)
	})
}

func TestWarmAndPreload(t *testing.T) {
	cold := fakemodel.Config{Models: twoModels, Load: 30 * time.Second}
	fleet{cold, cold}.run(t, func(t *testing.T, r *rig) {
		r.Preload(t.Context())
		for i := range r.servers {
			same(t, "resident after Preload", r.endpoint(i).Resident, []string{"small"})
		}
		for range 2 {
			if err := r.Warm(t.Context(), pool.Target{Tier: pool.Planner}); err != nil {
				t.Fatal(err)
			}
		}
		same(t, "loads", r.servers[0].Stats().Loads+r.servers[1].Stats().Loads, 3)
		same(t, "wait after Warm", r.chat(askTier(true)).Waited, time.Duration(0))
	})
}

func TestPreloadSparesClientsTheSlowEndpoints(t *testing.T) {
	delays(20*ms, 60*ms, 180*ms).run(t, func(t *testing.T, r *rig) {
		r.Preload(t.Context())
		r.Preload(t.Context())
		atMost(t, "time over the fastest", r.drive(100, 1, hello).Seconds()/2, 1.01)
		same(t, "requests to the slowest", r.servers[2].Stats().Requests, 1)
	})
	for _, f := range []fleet{{{}}, {{Kind: "openai"}, {}}} {
		f.run(t, func(t *testing.T, r *rig) {
			r.Preload(t.Context())
			same(t, "requests to a lone or hosted endpoint", r.servers[0].Stats().Requests, 0)
		})
	}
}
