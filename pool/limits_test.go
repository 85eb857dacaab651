package pool_test

import (
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"tandem/internal/fakemodel"
	"tandem/pool"
)

func TestALongPromptEarnsABoundedSilence(t *testing.T) {
	const framing = 5 // tokens of a message; a digit is one more
	for tokens, want := range map[int]time.Duration{64: 0, 65: 125 * ms, 14_463: 30*time.Minute - 125*ms, 14_465: 30 * time.Minute} {
		fleet{{Kind: "openai"}}.run(t, func(t *testing.T, r *rig) {
			r.chat(ask("Hello"))
			r.servers[0].SetFault(fakemodel.Hang)
			start := time.Now()
			r.fails(ask(strings.Repeat("1", tokens-framing)), pool.ErrUnavailable, "timed out")
			same(t, "silence past the timeout", time.Since(start)-time.Second, want)
		})
	}
}

func TestACallTimesOutOnThreeEndpointsAtMost(t *testing.T) {
	for hung, served := range map[int]bool{2: true, 3: false} {
		fleet{{}, {}, {}, {}}.run(t, func(t *testing.T, r *rig) {
			for _, s := range r.servers[:hung] {
				s.SetFault(fakemodel.Hang)
			}
			_, err := r.Chat(t.Context(), ask("Hello"))
			same(t, "served", err == nil, served)
		})
	}
}

func TestHowLongARefusalIsRespected(t *testing.T) {
	busy := func(after string) fakemodel.Reply {
		return fakemodel.Reply{Status: 429, Header: http.Header{"Retry-After": {after}}}
	}
	for _, c := range []struct {
		refusal fakemodel.Reply
		rest    time.Duration
	}{
		{busy("0"), time.Second}, {busy("59"), 59 * time.Second}, {busy("61"), time.Minute},
		{fakemodel.Reply{Status: 401}, 10 * time.Second},
		{fakemodel.Reply{Status: 500, Error: "model failed to load"}, 10 * time.Second},
	} {
		fleet{{Reply: always(c.refusal)}}.run(t, func(t *testing.T, r *rig) {
			start := time.Now()
			time.AfterFunc(ms, func() { r.servers[0].Change(func(c *fakemodel.Config) { c.Reply = nil }) })
			for time.Since(start) < time.Hour {
				if _, err := r.Chat(t.Context(), patient(ask("Hello"), -1)); err == nil {
					break
				}
				time.Sleep(250 * ms)
			}
			same(t, "served after", time.Since(start), c.rest)
		})
	}
}

func TestACrowdedServerGetsOneCallAtATimeForAMinute(t *testing.T) {
	for after, want := range map[time.Duration]int{time.Minute - time.Second: 1, time.Minute + ms: 2} {
		fleet{{Kind: "llamacpp", Slots: 2, Reply: always(fakemodel.Reply{Error: "Context size has been exceeded."})}}.run(t, func(t *testing.T, r *rig) {
			start := time.Now()
			time.AfterFunc(ms, func() { r.servers[0].Change(func(c *fakemodel.Config) { c.Reply, c.Delay = nil, 100*ms }) })
			r.chat(ask("Hello"))
			time.Sleep(after - time.Since(start))
			defer r.flood(2, ask("Hello"))()
			same(t, "in flight", r.endpoint(0).InFlight, want)
		})
	}
}

func TestARunOfBlankTokensEndsAReply(t *testing.T) {
	for blanks, want := range map[int]string{23: "stop", 24: "length"} {
		fleet{{Reply: always(fakemodel.Reply{Content: "a " + strings.Repeat(" ", blanks) + "b"})}}.run(t, func(t *testing.T, r *rig) {
			same(t, "finish", r.chat(ask("Hello")).Finish, want)
		})
	}
}

// A spy notes the time between one endpoint's requests to a path.
type spy struct {
	*fakemodel.Server
	path string
	deaf atomic.Bool // to health checks

	mu    sync.Mutex
	times []time.Time
}

func (s *spy) RoundTrip(r *http.Request) (*http.Response, error) {
	s.mu.Lock()
	if strings.HasSuffix(r.URL.Path, s.path) {
		s.times = append(s.times, time.Now())
	}
	s.mu.Unlock()
	if s.deaf.Load() && r.Method == http.MethodGet {
		<-r.Context().Done()
	}
	return fakemodel.Network{"a": s.Server}.RoundTrip(r)
}

// last returns the latest so many intervals.
func (s *spy) last(n int) (gaps []time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for i := max(1, len(s.times)-n); i < len(s.times); i++ {
		gaps = append(gaps, s.times[i].Sub(s.times[i-1]))
	}
	return gaps
}

func spied(t *testing.T, url, path string, c fakemodel.Config, test func(*testing.T, *rig, *spy)) {
	t.Helper()
	s := &spy{path: path}
	fleet{c}.run(t, func(t *testing.T, r *rig) { test(t, r, s) }, func(cfg *pool.Config) {
		s.Server = fakemodel.New(c)
		cfg.Endpoints[0].URL, cfg.Transport, cfg.Timeout = url, s, time.Hour
	})
}

func TestHowOftenHealthIsChecked(t *testing.T) {
	for url, every := range map[string]time.Duration{"http://a": 2 * time.Second, "https://a": 20 * time.Second} {
		spied(t, url, "/models", fakemodel.Config{Kind: "openai"}, func(t *testing.T, _ *rig, s *spy) {
			time.Sleep(3 * every)
			same(t, "while up", s.last(1), []time.Duration{every})
			s.SetFault(fakemodel.Down)
			time.Sleep(2 * every)
			same(t, "while down", s.last(1), []time.Duration{every / 4})
		})
	}
}

func TestHowManyUnansweredChecksTakeAnEndpointDown(t *testing.T) {
	for clients, misses := range map[int]int{0: 3, 1: 20} {
		spied(t, "http://a", "", fakemodel.Config{Delay: 10 * time.Minute}, func(t *testing.T, r *rig, s *spy) {
			defer r.flood(clients, ask("Hello"))()
			synctest.Wait()
			s.deaf.Store(true)
			time.Sleep(2*time.Second + time.Duration(misses)*3*time.Second + time.Duration(misses-1)*500*ms - ms)
			same(t, "healthy before the last miss", r.endpoint(0).Healthy, true)
			time.Sleep(ms)
			same(t, "healthy after it", r.endpoint(0).Healthy, false)
		})
	}
}

func TestTrialsComeAtDoublingIntervals(t *testing.T) {
	spied(t, "http://a", "/api/chat", fakemodel.Config{}, func(t *testing.T, r *rig, s *spy) {
		s.SetFault(fakemodel.Fail)
		if _, err := r.Chat(t.Context(), ask("Hello")); err == nil {
			t.Fatal("a failing server answered")
		}
		time.Sleep(50 * time.Second)
		same(t, "intervals", s.last(6), "[1s 2s 4s 8s 16s 16s]")
	})
}
