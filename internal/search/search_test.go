package search_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"tandem/internal/fakemodel"
	"tandem/internal/search"
)

const oneHit = `{"results":[{"url":"https://a.example/mill","title":"The mill","content":"Built in\n1790.","score":1},
	{"url":"https://a.example/mill"},{"url":"magnet:?xt=1"},{"url":null}],"unresponsive_engines":[]}`

const duckPage = `<div id="links">
<div class="result result--ad web-result"><h2><a href="https://ads.example">Buy</a></h2></div>
<div class="result web-result"><h2><a class="result__a" href="//duckduckgo.com/l/?uddg=https%3A%2F%2Fa.example%2Fmill&amp;rut=1">The mill</a></h2>
<a class="result__snippet">Built in <b>1790</b>.</a></div></div>`

// start serves every provider's address in memory.
func start(t *testing.T, c search.Config, handler http.HandlerFunc) *search.Client {
	t.Helper()
	switch c.Provider {
	case search.SearXNG:
		c.URL = "http://searx.test/"
	case search.Tavily:
		c.Key = "tvly-secret"
	}
	client, err := search.New(c, fakemodel.Network{"searx.test": handler, "api.tavily.com": handler, "html.duckduckgo.com": handler})
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestEachDialect(t *testing.T) {
	const typed, sent = "!!g mill &year=1 :fr <3 \\wiki w!", "g mill &year=1 fr 3 wiki w"
	for provider, want := range map[string]string{
		search.SearXNG: "GET /search json  " + sent, search.Tavily: "POST /search  Bearer tvly-secret " + sent, search.DuckDuckGo: "POST /html/   " + sent,
	} {
		var got string
		client := start(t, search.Config{Provider: provider}, func(w http.ResponseWriter, r *http.Request) {
			body := struct{ Query string }{r.FormValue("q")}
			if provider == search.Tavily {
				_ = json.NewDecoder(r.Body).Decode(&body)
			}
			got = strings.Join([]string{r.Method, r.URL.Path, r.FormValue("format"), r.Header.Get("Authorization"), body.Query}, " ")
			fmt.Fprint(w, map[bool]string{false: oneHit, true: duckPage}[provider == search.DuckDuckGo])
		})
		found, err := client.Search(t.Context(), typed)
		if hits := []search.Result{{URL: "https://a.example/mill", Title: "The mill", Snippet: "Built in 1790."}}; err != nil || !reflect.DeepEqual(found.Hits, hits) {
			t.Errorf("%s found %+v, %v", provider, found, err)
		}
		if got != want {
			t.Errorf("%s was sent %q, want %q", provider, got, want)
		}
	}
}

func TestAnOutageIsNotAnEmptyResult(t *testing.T) {
	for _, c := range []struct {
		provider     string
		status       int
		body, remedy string // no remedy: there truly are no hits
	}{
		{search.SearXNG, 200, `{"results":[],"unresponsive_engines":[]}`, ""},
		{search.SearXNG, 200, `{"results":[],"unresponsive_engines":[["brave","CAPTCHA"]]}`, "brave CAPTCHA"},
		{search.SearXNG, 200, `<html>Sign in</html>`, "check search.url"},
		{search.SearXNG, 200, `{}`, "check search.url"},
		{search.SearXNG, 200, strings.Repeat(" ", 5<<20), "more than 4 MiB"},
		{search.SearXNG, 302, ``, "final address"},
		{search.SearXNG, 403, ``, "search.formats"},
		{search.SearXNG, 429, ``, "limiter"},
		{search.SearXNG, 502, ``, "try again later"},
		{search.Tavily, 200, `{"results":[]}`, ""},
		{search.Tavily, 401, `{"detail":{"error":"bad key tvly-secret"}}`, "search.key"},
		{search.Tavily, 429, ``, "per_minute"},
		{search.Tavily, 432, ``, "plan"},
		{search.Tavily, 433, ``, "spending limit"},
		{search.DuckDuckGo, 200, `<div class="no-results">No results.</div>`, ""},
		{search.DuckDuckGo, 202, ``, "blocked"},
		{search.DuckDuckGo, 200, `<form id="challenge-form"></form>`, "blocked"},
		{search.DuckDuckGo, 200, `<div class="redesigned"></div>`, "layout"},
	} {
		client := start(t, search.Config{Provider: c.provider}, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Location", "http://searx.test/elsewhere")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		_, err := client.Search(t.Context(), "mill")
		if (err == nil) != (c.remedy == "") || err != nil && (!strings.Contains(err.Error(), c.remedy) || strings.Contains(err.Error(), "secret")) {
			t.Errorf("%s %d %.40s: got %v, want %q", c.provider, c.status, c.body, err, c.remedy)
		}
	}
	down, _ := search.New(search.Config{Provider: search.SearXNG, URL: "http://down.test"}, fakemodel.Network{})
	if _, err := down.Search(t.Context(), "mill"); err == nil || !strings.Contains(err.Error(), "does not answer at http://down.test") {
		t.Errorf("got %v", err)
	}
}

func TestCacheAndRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var calls, status atomic.Int32
		client := start(t, search.Config{Provider: search.SearXNG, PerMinute: 6000}, func(w http.ResponseWriter, _ *http.Request) {
			calls.Add(1)
			time.Sleep(time.Second)
			w.Header().Set("Retry-After", "300")
			w.WriteHeader(int(status.Load()))
			fmt.Fprint(w, oneHit)
		})
		expect := func(answer int32, query string, wantCalls int32, ok bool) {
			t.Helper()
			status.Store(answer)
			calls.Store(0)
			if _, err := client.Search(t.Context(), query); (err == nil) != ok || calls.Load() != wantCalls {
				t.Errorf("%q: %d calls, error %v", query, calls.Load(), err)
			}
		}
		expect(500, "mill", 1, false)
		expect(200, "mill", 1, true)
		expect(500, " Mill", 0, true)
		expect(429, "barn", 1, false)
		expect(200, "barn", 0, false)
		time.Sleep(time.Hour)
		expect(200, "mill", 1, true)

		calls.Store(0)
		var all sync.WaitGroup
		for range 5 {
			all.Go(func() { _, _ = client.Search(t.Context(), "weir") })
		}
		if all.Wait(); calls.Load() != 1 {
			t.Errorf("equal queries at once made %d calls", calls.Load())
		}
	})
}

func TestWhenHitsAndBlocksAreForgotten(t *testing.T) {
	for _, c := range []struct {
		status, others, calls int
		after                 time.Duration
	}{
		{200, 0, 1, time.Hour - time.Second}, {200, 0, 2, time.Hour + time.Second},
		{200, 511, 512, 0}, {200, 512, 514, 0},
		{429, 0, 1, 59 * time.Second}, {429, 0, 2, time.Minute},
	} {
		synctest.Test(t, func(t *testing.T) {
			var calls atomic.Int32
			client := start(t, search.Config{Provider: search.SearXNG, PerMinute: 6000}, func(w http.ResponseWriter, _ *http.Request) {
				calls.Add(1)
				w.WriteHeader(c.status)
				fmt.Fprint(w, oneHit)
			})
			for i := range 1 + c.others {
				time.Sleep(time.Millisecond) // so that one of them is the oldest
				_, _ = client.Search(t.Context(), fmt.Sprint(i))
			}
			time.Sleep(c.after)
			if _, _ = client.Search(t.Context(), "0"); int(calls.Load()) != c.calls {
				t.Errorf("%+v: %d calls", c, calls.Load())
			}
		})
	}
}

func TestSearchesWaitTheirTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := start(t, search.Config{Provider: search.SearXNG, PerMinute: 6}, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, oneHit) })
		began := time.Now()
		var refused atomic.Int32
		var all sync.WaitGroup
		for i := range 20 {
			all.Go(func() {
				if _, err := client.Search(t.Context(), fmt.Sprint(i)); err != nil && strings.Contains(err.Error(), "raise search.per_minute") {
					refused.Add(1)
				}
			})
		}
		all.Wait()
		if took := time.Since(began); took != 2*time.Minute || refused.Load() < 5 || refused.Load() > 6 {
			t.Errorf("20 searches took %s of the fake clock, and %d were refused", took, refused.Load())
		}
	})
}
