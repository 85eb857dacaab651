package config_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"tandem/internal/config"
	"tandem/internal/fetch"
	"tandem/internal/search"
)

func TestSearchAndFetch(t *testing.T) {
	c, err := load(t, t.TempDir(), `
search: {provider: SearXNG, url: "http://127.0.0.1:8888/", per_minute: 5, rounds: 2, cache: off, cross_check: yes}
fetch: {allow: ["*", 10.0.0.0/8], deny: ads.example, max_size: 1MiB, timeout: 5s, redirects: 0}`)
	if err != nil {
		t.Fatal(err)
	}
	wantSearch := config.Search{Config: search.Config{Provider: "searxng", URL: "http://127.0.0.1:8888", PerMinute: 5, CacheFor: -1}, Rounds: 2, CrossCheck: true}
	wantFetch := fetch.Config{On: true, Allow: []string{"*", "10.0.0.0/8"}, Deny: []string{"ads.example"}, MaxBytes: 1 << 20, Timeout: 5 * time.Second, Redirects: -1}
	if c.Search != wantSearch || !reflect.DeepEqual(c.Fetch, wantFetch) {
		t.Errorf("got %+v and %+v", c.Search, c.Fetch)
	}
	for text, on := range map[string]bool{"locale: en": false, "fetch: off\nsearch: none": false, "fetch: {}": true, "fetch: on": true, "fetch: {allow: [], deny: []}": true} {
		if c, err := load(t, t.TempDir(), text); err != nil || c.Fetch.On != on || c.Search.Provider != "" {
			t.Errorf("%q: got %+v, %v", text, c, err)
		}
	}
	for text, remedy := range map[string]string{
		"search: {provider: bing}":                     "searxng, tavily or duckduckgo",
		"search: {provider: searxng}":                  "add url",
		"search: {provider: tavily}":                   "add key",
		"search: {provider: duckduckgo, rounds: 4}":    "from 1 to 3",
		`fetch: {allow: ["https://example.org/page"]}`: "a host alone",
		`fetch: {deny: ["example.org:80"]}`:            "a host alone",
		"fetch: {max_size: 1GiB}":                      "at most 64MiB",
	} {
		if _, err := load(t, t.TempDir(), text); err == nil || !strings.Contains(err.Error(), remedy) {
			t.Errorf("%q: got %v", text, err)
		}
	}
}
