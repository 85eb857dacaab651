package pool_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"tandem/internal/fakemodel"
	"tandem/pool"
)

func patient(req pool.Request, patience time.Duration) pool.Request {
	req.Patience = patience
	return req
}

func TestAnEndpointThatFailsFastIsTakenOutAndComesBack(t *testing.T) {
	delays(10*ms, 10*ms, 10*ms).run(t, func(t *testing.T, r *rig) {
		r.servers[0].SetFault(fakemodel.Fail)
		r.drive(400, 6, hello)
		atMost(t, "sent to the bad one", r.servers[0].Stats().Requests, 4)
		if e := r.endpoint(0); e.Up || !e.Healthy || e.Breaker != pool.BreakerOpen || e.LastError == "" || len(e.TokensPerSecond) > 0 {
			t.Errorf("stats = %+v", e)
		}
		for _, e := range r.observed() {
			same(t, "failover", e.Failover, e.Outcome == pool.OutcomeError)
		}
		r.servers[0].SetFault(fakemodel.None)
		time.Sleep(5 * time.Second)
		r.wantIdle()
	})
}

func TestAnEndpointThatPassesOnlyTrialsIsStillTakenOut(t *testing.T) {
	fleet{{Reply: always(fakemodel.Reply{Status: 500, Error: "out of memory"})}, {Delay: 10 * ms}}.run(t, func(t *testing.T, r *rig) {
		r.drive(400, 1, hello)
		atMost(t, "clients sent to the bad one", len(r.servers[0].Calls()), 8)
	})
}

func TestACallGetsPastTwoBrokenEndpoints(t *testing.T) {
	for _, fault := range []fakemodel.Fault{fakemodel.Fail, fakemodel.Down, fakemodel.Hang} {
		delays(10*ms, 10*ms, 10*ms).run(t, func(t *testing.T, r *rig) {
			r.servers[0].SetFault(fault)
			r.servers[1].SetFault(fault)
			same(t, "served by", r.chat(ask("Hello")).Endpoint, "c")
		})
	}
}

func TestAKilledEndpointServesAgainSoonAfterItsReturn(t *testing.T) {
	delays(20*ms, 20*ms, 20*ms).run(t, func(t *testing.T, r *rig) {
		stop := r.flood(6, ask("Hello"))
		defer stop()
		time.Sleep(time.Second + 5*ms)
		r.servers[0].SetFault(fakemodel.Down)
		time.Sleep(4 * time.Second)
		r.servers[0].SetFault(fakemodel.None)
		before := len(r.servers[0].Calls())
		time.Sleep(time.Second)
		if len(r.servers[0].Calls()) == before {
			t.Error("it served no client within a second")
		}
	})
}

func TestAHungEndpointCostsOneTimeout(t *testing.T) {
	for _, slots := range []int{1, 4} {
		fleet{{Delay: 50 * ms, Slots: slots}, {Delay: 50 * ms}, {Delay: 50 * ms}}.run(t, func(t *testing.T, r *rig) {
			r.servers[0].SetFault(fakemodel.Hang)
			atMost(t, "time over ideal", r.drive(120, 2, hello).Seconds()/3, 1.4)
			atMost(t, "sent to the bad one", r.servers[0].Stats().Requests, 2)
		})
	}
}

func TestASlotThatTimedOutIsNotLentUntilItsReplyEnds(t *testing.T) {
	delays(4*time.Second, 20*ms).run(t, func(t *testing.T, r *rig) {
		r.servers[0].SetFault(fakemodel.Trap)
		reply := r.chat(ask("Hello"))
		same(t, "served by, after", []any{reply.Endpoint, reply.Waited}, []any{"b", time.Second})
		same(t, "quarantined", r.endpoint(0).Quarantined, 1)
		time.Sleep(3 * time.Second)
		r.wantIdle()
		r.drive(600, 6, hello)
		same(t, "peak", r.servers[0].Stats().Peak, 1)
	})
}

func TestASlotThatNeverAnswersNeedsFiveTimeoutsAndATrial(t *testing.T) {
	fleet{{Delay: 100 * ms}}.run(t, func(t *testing.T, r *rig) {
		r.servers[0].SetFault(fakemodel.Hang)
		r.fails(ask("Hello"), pool.ErrUnavailable, "timed out")
		r.servers[0].SetFault(fakemodel.None)
		same(t, "the next call's wait", r.chat(patient(ask("Hello"), -1)).Waited, 6*time.Second+100*ms)
		same(t, "requests", r.servers[0].Stats(), fakemodel.Stats{Requests: 3, Peak: 1})
	})
}

func TestAnEndpointThatHungIsNotShunnedOnceItIsBack(t *testing.T) {
	for _, restarted := range []bool{false, true} {
		fleet{{Models: twoModels, Delay: 20 * ms}, {Delay: 200 * ms}}.run(t, func(t *testing.T, r *rig) {
			r.servers[0].SetFault(fakemodel.Hang)
			same(t, "served by", r.chat(ask("Hello")).Endpoint, "b")
			if restarted {
				r.servers[0].SetFault(fakemodel.Down)
			} else {
				time.Sleep(5500 * ms) // the first trial hangs too, so the next is on the other model
			}
			r.servers[0].SetFault(fakemodel.None)
			time.Sleep(time.Minute)
			same(t, "then served by", r.chat(ask("Hello")).Endpoint, "a")
		})
	}
}

func TestClientsThatGiveUpEarlyStillLeaveAHungEndpoint(t *testing.T) {
	delays(20*ms, 20*ms).run(t, func(t *testing.T, r *rig) {
		r.servers[0].SetFault(fakemodel.Hang)
		for range 20 {
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Second)
			_, _ = r.Chat(ctx, ask("Hello"))
			cancel()
		}
		same(t, "sent to the hung one", r.servers[0].Stats().Requests, 1)
	}, timeout(time.Minute))
}

func TestHonestSilencesTripNothing(t *testing.T) {
	t.Run("a long prompt", func(t *testing.T) {
		fleet{{Reading: 30 * ms}}.run(t, func(t *testing.T, r *rig) {
			same(t, "took", r.chat(ask(strings.Repeat("word ", 2000))).Took, time.Minute)
			r.wantIdle()
		})
	})
	t.Run("a cold load", func(t *testing.T) {
		fleet{{Slots: 2, Load: 5 * time.Minute}}.run(t, func(t *testing.T, r *rig) {
			r.drive(4, 4, hello)
			same(t, "loads", r.servers[0].Stats().Loads, 1)
			r.wantIdle()
		})
	})
	t.Run("another program", func(t *testing.T) {
		slowForOthers := func(c fakemodel.Call) fakemodel.Reply {
			return fakemodel.Reply{Content: "Hello", Delay: map[string]time.Duration{"other": 3 * time.Second}[c.Last()]}
		}
		fleet{{Reply: slowForOthers}}.run(t, func(t *testing.T, r *rig) {
			other, err := pool.New(pool.Config{Endpoints: r.endpoints, Transport: fakemodel.Network{"a": r.servers[0]}})
			if err != nil {
				t.Fatal(err)
			}
			defer other.Close()
			for range 4 {
				go other.Chat(t.Context(), ask("other")) //nolint:errcheck // only its hold on the slot matters
				synctest.Wait()
				r.chat(patient(ask("Hello"), 3*time.Second))
				r.wantIdle()
			}
		})
	})
}

func TestARequestThatCrashesRunnersReachesTwoEndpoints(t *testing.T) {
	for name, crash := range map[string]fakemodel.Reply{
		"runner stopped":  {Status: 500, Error: "model runner has unexpectedly stopped"},
		"unknown error":   {Status: 500, Error: "something odd"},
		"connection lost": {Cut: true},
	} {
		t.Run(name, func(t *testing.T) {
			server := fakemodel.Config{Delay: 10 * ms, Reply: always(crash)}
			fleet{server, server, server, server}.run(t, func(t *testing.T, r *rig) {
				for round := 1; round <= 5; round++ {
					r.fails(ask("Poison"), pool.ErrFailed, "not sent again")
					time.Sleep(100 * ms)
					r.wantIdle()
					same(t, "attempts", len(r.observed()), 2*round)
				}
			})
		})
	}
}

func TestOneCrashAndOneErrorDoNotCondemnARequest(t *testing.T) {
	crash, refusal, answer := fakemodel.Reply{Cut: true}, fakemodel.Reply{Status: 500, Error: "something odd"}, fakemodel.Reply{Content: "Hello."}
	for name, c := range map[string]struct {
		replies []fakemodel.Reply
		want    error
	}{
		"crash first":    {[]fakemodel.Reply{crash, refusal, answer}, nil},
		"error first":    {[]fakemodel.Reply{refusal, crash, answer}, nil},
		"a second crash": {[]fakemodel.Reply{crash, refusal, crash, answer}, pool.ErrFailed},
		"a second error": {[]fakemodel.Reply{refusal, crash, refusal, answer}, pool.ErrFailed},
	} {
		t.Run(name, func(t *testing.T) {
			var sent atomic.Int32
			server := fakemodel.Config{Delay: 10 * ms, Reply: func(fakemodel.Call) fakemodel.Reply { return c.replies[sent.Add(1)-1] }}
			fleet{server, server, server, server}.run(t, func(t *testing.T, r *rig) {
				_, err := r.Chat(t.Context(), hello(0))
				wantError(t, err, c.want)
				same(t, "attempts", len(r.observed()), 3)
			})
		})
	}
}

func TestErrorClasses(t *testing.T) {
	for _, c := range []struct {
		kind    string
		status  int
		message string
		want    error // nil: another endpoint serves it
		outcome pool.Outcome
	}{
		{"ollama", 400, "invalid character", pool.ErrBadRequest, pool.OutcomeBadRequest},
		{"ollama", 400, "the input length exceeds the context length", pool.ErrTooLong, pool.OutcomeBadRequest},
		{"ollama", 500, "invalid JSON schema in format", pool.ErrBadRequest, pool.OutcomeBadRequest},
		{"ollama", 500, "failed to load model vocabulary required for format", pool.ErrBadRequest, pool.OutcomeBadRequest},
		{"ollama", 400, "small does not support tools", nil, pool.OutcomeBadRequest},
		{"ollama", 404, "model 'small' not found", nil, pool.OutcomeNoModel},
		{"ollama", 500, "model requires more system memory", nil, pool.OutcomeNoModel},
		{"ollama", 500, "model failed to load, this may be due to resource limitations", nil, pool.OutcomeNoModel},
		{"ollama", 500, "memory layout cannot be allocated", nil, pool.OutcomeNoModel},
		{"ollama", 500, "llama-server process has terminated: exit status 1", nil, pool.OutcomeNoModel},
		{"ollama", 500, "timed out waiting for llama-server to start", nil, pool.OutcomeNoModel},
		{"ollama", 500, "llama-server reported out-of-memory during startup", nil, pool.OutcomeNoModel},
		{"ollama", 0, "llama-server returned invalid tool call arguments", pool.ErrBadOutput, pool.OutcomeBadOutput},
		{"ollama", 503, "server busy, please try again", nil, pool.OutcomeBusy},
		{"ollama", 403, "", nil, pool.OutcomeDenied},
		{"ollama", 307, "", nil, pool.OutcomeDenied},
		{"llamacpp", 500, "[json.exception.type_error.302]", pool.ErrBadRequest, pool.OutcomeBadRequest},
		{"llamacpp", 500, "Failed to parse input at pos 3", pool.ErrBadOutput, pool.OutcomeBadOutput},
		{"llamacpp", 0, "The model produced output that does not match the expected peg-native format", pool.ErrBadOutput, pool.OutcomeBadOutput},
		{"llamacpp", 500, "tools param requires --jinja flag", nil, pool.OutcomeBadRequest},
		{"llamacpp", 500, "model limit reached, try again later", nil, pool.OutcomeBusy},
		{"llamacpp", 400, "model name=small is not running", nil, pool.OutcomeBusy},
		{"llamacpp", 400, "model 'small' not found", nil, pool.OutcomeNoModel},
		{"llamacpp", 500, "model name=small failed to load", nil, pool.OutcomeNoModel},
		{"llamacpp", 0, "Context size has been exceeded.", nil, pool.OutcomeBusy},
		{"geniex", 400, "unknown content type", pool.ErrBadRequest, pool.OutcomeBadRequest},
		{"geniex", 400, "not support content part type", nil, pool.OutcomeBadRequest},
		{"geniex", 400, "SDKError(File not found or inaccessible), model 'a/b' not found in local cache", nil, pool.OutcomeNoModel},
		{"geniex", 500, "SDKError(Invalid input parameters or handle), quantization 'Q8_0' not found for model 'a/b'", nil, pool.OutcomeNoModel},
		{"geniex", 500, "SDKError(Invalid input parameters or handle)", pool.ErrBadRequest, pool.OutcomeBadRequest},
		{"geniex", 500, "SDKError(Model loading failed)", nil, pool.OutcomeNoModel},
		{"geniex", 0, "SDKError(Input prompt too long)", pool.ErrTooLong, pool.OutcomeBadRequest},
		{"geniex", 0, "generation failed", nil, pool.OutcomeError},
		{"openai", 429, "slow down", nil, pool.OutcomeBusy},
		{"openai", 429, "insufficient_quota", nil, pool.OutcomeDenied},
		{"openai", 502, "", nil, pool.OutcomeError},
	} {
		t.Run(c.kind+" "+c.message, func(t *testing.T) {
			bad := fakemodel.Config{Kind: c.kind, Holds: 1, Reply: always(fakemodel.Reply{Status: c.status, Error: c.message})}
			fleet{bad, {Kind: c.kind}}.run(t, func(t *testing.T, r *rig) {
				if _, err := r.Chat(t.Context(), ask("Hello")); !errors.Is(err, c.want) {
					t.Errorf("error = %v, want %v", err, c.want)
				}
				first := r.observed()[0]
				same(t, "outcome, failover", []any{first.Outcome, first.Failover}, []any{c.outcome, c.want == nil})
				for i := 0; c.want != nil && i < 5; i++ {
					_, _ = r.Chat(t.Context(), ask("Hello"))
				}
				same(t, "breaker", r.endpoint(0).Breaker, pool.BreakerClosed)
			})
		})
	}
}

func TestOneClientsOddRequestDoesNotBarAModel(t *testing.T) {
	chatOnly := func(c fakemodel.Call) fakemodel.Reply {
		return fakemodel.Reply{Content: "Hello", Status: map[string]int{"/v1/completions": 404}[c.Path]}
	}
	fleet{{Kind: "openai", Reply: chatOnly}}.run(t, func(_ *testing.T, r *rig) {
		r.fails(pool.Request{Target: pool.Target{Tier: pool.Worker}, Prompt: "Once"}, pool.ErrBadRequest)
		r.chat(ask("Hello"))
	})
}

func TestRetryAfterIsHonoured(t *testing.T) {
	busy := fakemodel.Reply{Status: 429, Header: http.Header{"Retry-After": {"7"}}}
	fleet{{Kind: "openai", Reply: always(busy)}}.run(t, func(t *testing.T, r *rig) {
		time.AfterFunc(time.Second, func() { r.servers[0].Change(func(c *fakemodel.Config) { c.Reply = nil }) })
		same(t, "waited", r.chat(ask("Hello")).Waited, 7*time.Second)
	})
}

func TestCallsThatOverfillASharedContextRunOneAtATime(t *testing.T) {
	fleet{{Kind: "llamacpp", Slots: 4, Delay: 500 * ms}}.run(t, func(t *testing.T, r *rig) {
		r.servers[0].Change(func(c *fakemodel.Config) {
			c.Reply = func(fakemodel.Call) fakemodel.Reply {
				time.Sleep(10 * ms)
				crowded := r.servers[0].Stats().Active > 1
				return fakemodel.Reply{Content: "Hello", Error: map[bool]string{true: "Context size has been exceeded."}[crowded]}
			}
		})
		r.drive(8, 4, hello)
		time.Sleep(time.Minute)
		r.servers[0].Change(func(c *fakemodel.Config) { c.Reply = nil })
		r.wantEverySlotLent(fleet{{Slots: 4}})
	})
}

func TestAServerTooBusyForHealthChecksStaysInService(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := fakemodel.New(fakemodel.Config{Delay: 20 * time.Second})
		saturated := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == http.MethodGet && server.Stats().Requests > 0 {
				<-r.Context().Done()
			}
			server.ServeHTTP(w, r)
		})
		p, err := pool.New(pool.Config{
			Endpoints: []pool.Endpoint{{URL: "http://a", Kind: pool.Ollama, Worker: "small"}}, Transport: fakemodel.Network{"a": saturated},
		})
		if err != nil {
			t.Fatal(err)
		}
		defer p.Close()
		r := &rig{Pool: p, t: t}
		r.drive(10, 3, hello)
		time.Sleep(15 * time.Second)
		same(t, "healthy when idle and still silent", r.endpoint(0).Healthy, false)
	})
}

func TestPatience(t *testing.T) {
	fleet{{}}.run(t, func(t *testing.T, r *rig) {
		r.servers[0].SetFault(fakemodel.Down)
		for _, patience := range []time.Duration{0, 3 * time.Second} {
			start := time.Now()
			r.fails(patient(ask("Hello"), patience), pool.ErrUnavailable, "connection refused", "start its server")
			same(t, "time", time.Since(start), patience)
		}
		same(t, "tier", r.Stats().Tiers[pool.Worker], pool.TierStats{})
		time.AfterFunc(time.Minute, func() { r.servers[0].SetFault(fakemodel.None) })
		atMost(t, "wait", r.chat(patient(ask("Hello"), -1)).Waited, 61*time.Second)
	})
}

func TestABrokenStream(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string) {
		for _, broken := range []fakemodel.Reply{{Cut: true}, {Unended: true}, {Error: "boom"}} {
			broken.Content, broken.Delay = "Half a reply", 30*ms
			f := fleet{{Kind: kind, Reply: always(broken)}, {Kind: kind}}
			f.run(t, func(t *testing.T, r *rig) {
				same(t, "Chat's reply", r.chat(ask("Hello")).Content, fakemodel.Greeting)
			})
			f.run(t, func(t *testing.T, r *rig) {
				got := ""
				_, err := r.Stream(t.Context(), ask("Hello"), func(d pool.Delta) error { got += d.Content; return nil })
				wantError(t, err, pool.ErrFailed, broken.Error)
				same(t, "streamed, and calls elsewhere", []any{got, len(r.servers[1].Calls())}, []any{"Half a reply", 0})
			})
		}
	})
}

func TestRepliesThatWouldNeverEnd(t *testing.T) {
	t.Run("a drip of tokens", func(t *testing.T) {
		fleet{{Reply: always(fakemodel.Reply{Content: "and on ", Endless: true, Delay: 900 * ms})}}.run(t, func(t *testing.T, r *rig) {
			req := ask("Hello")
			req.MaxTokens = 50
			same(t, "finish", r.chat(req).Finish, "length")
			r.wantIdle()
		})
	})
	blanks := strings.Repeat(" ", 500)
	for _, c := range []struct {
		name  string
		reply fakemodel.Reply
		want  error
	}{
		{"blanks after a closed form", fakemodel.Reply{Content: `{"a": 1}` + blanks}, nil},
		{"blanks in an open form", fakemodel.Reply{Content: `{"a": 1` + blanks}, pool.ErrBadOutput},
		{"repeats that Ollama gave up on", fakemodel.Reply{Content: strings.Repeat("la ", 30), Unended: true}, pool.ErrBadOutput},
	} {
		t.Run(c.name, func(t *testing.T) {
			c.reply.Delay = 5 * time.Second
			fleet{{Reply: always(c.reply)}}.run(t, func(t *testing.T, r *rig) {
				req := ask("Hello")
				req.JSON = true
				reply, err := r.Chat(t.Context(), req)
				if !errors.Is(err, c.want) || err == nil && (reply.Finish != "stop" || reply.Took > time.Second) {
					t.Errorf("reply %+v, error %v; want error %v", reply, err, c.want)
				}
				r.wantIdle()
			})
		})
	}
}

func TestAClientThatStopsReadingHoldsNoSlot(t *testing.T) {
	delays(100*ms).run(t, func(t *testing.T, r *rig) {
		gone := errors.New("the client has gone")
		_, err := r.Stream(t.Context(), ask("Hello"), func(pool.Delta) error {
			time.Sleep(200 * ms)
			r.wantIdle()
			return gone
		})
		wantError(t, err, gone)

		start := time.Now()
		_, err = r.Stream(t.Context(), ask("Hello"), func(pool.Delta) error { return gone })
		wantError(t, err, gone)
		atMost(t, "time until an error stopped the generation", time.Since(start), 20*ms)
		r.wantIdle()
	})
}

func TestKeysAreSentAndNeverShown(t *testing.T) {
	const key = "sk-very-secret"
	eachKind(t, func(t *testing.T, kind string) {
		echo := always(fakemodel.Reply{Status: 400, Error: "bad call with " + key})
		fleet{{Kind: kind, Key: key, Reply: echo}}.run(t, func(t *testing.T, r *rig) {
			r.fails(ask("Hello"), pool.ErrBadRequest, "bad call with [key]")
			r.servers[0].Change(func(c *fakemodel.Config) { c.Key = "another" })
			_, err := r.Chat(t.Context(), ask("Hello"))
			wantError(t, err, pool.ErrUnavailable, "401", "key")
			if e := r.endpoint(0); e.Up || strings.Contains(err.Error()+e.LastError, key) {
				t.Errorf("error %q, stats %+v", err, e)
			}
		})
	})
}
