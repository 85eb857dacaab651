package pool_test

import (
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tandem/internal/fakemodel"
	"tandem/pool"
)

func TestEndpointsSplitTwoModelsBetweenThem(t *testing.T) {
	swapper := fakemodel.Config{Models: twoModels, Holds: 1, Delay: 40 * ms, Load: 150 * ms}
	for seed := range uint64(4) {
		fleet{swapper, swapper}.run(t, func(t *testing.T, r *rig) {
			order := rand.New(rand.NewPCG(seed, 7)).Perm(160)
			took := r.drive(160, 12, func(i int) pool.Request { return askTier(order[i]%2 == 0) })
			atMost(t, "loads", r.servers[0].Stats().Loads+r.servers[1].Stats().Loads, 3)
			atMost(t, "time over ideal", took.Seconds()/3.275, 1.25)
		})
	}
}

func TestTasksAlternateTiersOnOneSlotThatHoldsOneModel(t *testing.T) {
	for _, kind := range []string{"ollama", "geniex"} {
		fleet{{Kind: kind, Models: twoModels, Holds: 1, Delay: 100 * ms, Load: 2 * time.Second}}.run(t, func(t *testing.T, r *rig) {
			var tasks sync.WaitGroup
			for task := range 20 {
				tasks.Go(func() {
					for step := range 4 {
						req := askTier((task+step)%2 == 0)
						req.Job = fmt.Sprint(task)
						r.chat(req)
					}
				})
			}
			tasks.Wait()
			atMost(t, "loads for 80 calls", r.servers[0].Stats().Loads, 6)
		})
	}
}

func TestAServerWithRoomForBothModelsIsNotTreatedAsSwapping(t *testing.T) {
	fleet{{Models: twoModels, Delay: 100 * ms, Load: 2 * time.Second}}.run(t, func(t *testing.T, r *rig) {
		r.drive(2, 1, func(i int) pool.Request { return askTier(i == 1) })
		same(t, "resident", r.endpoint(0).Resident, twoModels)
		stop := r.flood(5, askTier(false))
		defer stop()
		synctest.Wait()
		atMost(t, "the planner's wait", r.chat(askTier(true)).Waited, 700*ms)
	})
}

func TestModelsThatTurnOutNotToFitTogetherAreGrouped(t *testing.T) {
	fleet{{Models: []string{"small", "big", "mini"}, Holds: 2, Delay: 100 * ms, Load: 2 * time.Second}}.run(t, func(t *testing.T, r *rig) {
		r.servers[0].Change(func(c *fakemodel.Config) { c.Holds = 1 })
		if err := r.Warm(t.Context(), pool.Target{Tier: pool.Embedder}); err != nil {
			t.Fatal(err)
		}
		r.drive(60, 20, func(i int) pool.Request { return askTier(i%2 == 0) })
		atMost(t, "loads", r.servers[0].Stats().Loads, 7)
	})
}

func TestGroupingByModelHasABound(t *testing.T) {
	fleet{{Models: twoModels, Holds: 1, Delay: 100 * ms, Load: 2 * time.Second}}.run(t, func(t *testing.T, r *rig) {
		r.drive(2, 1, func(i int) pool.Request { return askTier(i == 0) })
		stop := r.flood(5, askTier(false))
		defer stop()
		synctest.Wait()
		atMost(t, "the wait within one job", r.chat(askTier(true)).Waited, 23*time.Second)
		time.Sleep(5 * time.Second)
		other := askTier(true)
		other.Job = "other"
		atMost(t, "another job's wait", r.chat(other).Waited, 9*time.Second)
	})
}

func TestCallsWithOnePrefixRunBackToBack(t *testing.T) {
	fleet{{Delay: 100 * ms, Reading: 10 * ms}}.run(t, func(t *testing.T, r *rig) {
		r.drive(60, 20, func(i int) pool.Request { return askSkill(i % 2) })
		atMost(t, "prefixes read for 60 calls", r.servers[0].Stats().Misses, 5)
	})
}

func TestEachPrefixKeepsToItsEndpoint(t *testing.T) {
	server := fakemodel.Config{Delay: 100 * ms, Reading: 10 * ms}
	fleet{server, server}.run(t, func(t *testing.T, r *rig) {
		r.drive(40, 1, func(i int) pool.Request { return askSkill(i % 2) })
		atMost(t, "prefixes read for 40 calls", r.servers[0].Stats().Misses+r.servers[1].Stats().Misses, 4)
	})
}

func TestCallsGroupByModelThoughTheirPrefixesDiffer(t *testing.T) {
	fleet{{Models: twoModels, Holds: 1, Delay: 100 * ms, Reading: ms, Load: 2 * time.Second}}.run(t, func(t *testing.T, r *rig) {
		r.drive(60, 20, func(i int) pool.Request {
			req := askSkill(i)
			req.Tier = askTier(i%2 == 0).Tier
			return req
		})
		atMost(t, "loads for 60 calls", r.servers[0].Stats().Loads, 5)
	})
}

func TestAConversationKeepsToItsEndpoint(t *testing.T) {
	fleet{{Delay: 100 * ms, Reading: 10 * ms}, {Delay: 100 * ms, Reading: 10 * ms}}.run(t, func(t *testing.T, r *rig) {
		chats := []pool.Request{askSkill(0), askSkill(1)}
		for turn := range 12 {
			chat := &chats[turn%2]
			reply := r.chat(*chat)
			same(t, fmt.Sprint("the endpoint of turn ", turn), reply.Endpoint, "ab"[turn%2:][:1])
			chat.Messages = append(chat.Messages, pool.Message{Role: "assistant", Content: reply.Content}, ask("Go on.").Messages[0])
		}
	})
}

func TestARetryDoesNotBreakUpItsGroup(t *testing.T) {
	fleet{{Delay: 100 * ms, Reading: 10 * ms}}.run(t, func(t *testing.T, r *rig) {
		r.drive(60, 20, func(i int) pool.Request {
			req := askSkill(i % 2)
			if i%3 == 0 {
				req.Messages = append(req.Messages, pool.Message{Role: "assistant", Content: fmt.Sprint(i)}, ask("Try again.").Messages[0])
			}
			return req
		})
		atMost(t, "prefixes read for 60 calls", r.servers[0].Stats().Misses, 5)
	})
}

func TestNoJobIsPassedOverToSaveAPrefixThatNobodyWants(t *testing.T) {
	fleet{{Models: twoModels, Delay: 100 * ms, Reading: 10 * ms}}.run(t, func(t *testing.T, r *rig) {
		batch := askTier(true)
		batch.Job = "batch"
		r.chat(askSkill(0))
		defer r.flood(5, batch)()
		time.Sleep(3 * time.Second)
		atMost(t, "the wait", r.chat(askSkill(1)).Waited, 200*ms)
	})
}
