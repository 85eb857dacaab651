package config

import (
	"strings"

	"github.com/goccy/go-yaml/ast"

	"tandem/internal/fetch"
	"tandem/internal/search"
)

const (
	maxSearchRounds   = 3
	maxSearchesMinute = 6000
	maxRedirects      = 20
	maxPageBytes      = 64 << 20
)

// Search is the `search` key: the provider, and how the web skill uses it.
type Search struct {
	search.Config
	Rounds     int  // of search and read; zero: by the planner's size
	CrossCheck bool // look up what the code skill computed
}

// isOff reports whether a key that takes a mapping was given one of the words instead.
func (v value) isOff() bool { return !v.hasKeys() && v.is("off", "false", "no", "none") }

func (v value) hasKeys() bool {
	_, ok := v.node.(ast.MapNode)
	return ok
}

func (c *Config) readSearch(v value) {
	if v.node == nil || v.isOff() {
		return
	}
	s, before := &c.Search, len(v.file.faults)
	v.mapping(keys{
		"provider":    func(v value) { s.Provider = strings.ToLower(v.text()) },
		"url":         func(v value) { s.URL = v.url() },
		"key":         func(v value) { s.Key = v.secret() },
		"per_minute":  func(v value) { s.PerMinute = v.integer(1, maxSearchesMinute) },
		"rounds":      func(v value) { s.Rounds = v.integer(1, maxSearchRounds) },
		"cross_check": func(v value) { s.CrossCheck = v.boolean() },
		"cache": func(v value) {
			if v.isOff() || v.is("0") {
				s.CacheFor = -1
			} else {
				s.CacheFor = v.duration()
			}
		},
	})
	if s.Provider == "none" {
		*s = Search{}
	} else if err := s.Validate(); err != nil && len(v.file.faults) == before {
		v.fail("%v", err)
	}
}

func (c *Config) readFetch(v value) {
	f := &c.Fetch
	if f.On = !v.isOff(); !f.On || !v.hasKeys() && v.is("on", "true", "yes") {
		return
	}
	v.mapping(keys{
		"allow":   func(v value) { f.Allow = v.each(value.fetchRule) },
		"deny":    func(v value) { f.Deny = v.each(value.fetchRule) },
		"timeout": func(v value) { f.Timeout = v.duration() },
		"max_size": func(v value) {
			if f.MaxBytes = v.size(); f.MaxBytes > maxPageBytes {
				v.fail("a page is held in memory: write at most 64MiB")
			}
		},
		"redirects": func(v value) {
			if f.Redirects = v.integer(0, maxRedirects); v.is("0") {
				f.Redirects = -1 // to package fetch, zero is the default
			}
		},
	})
}

func (v value) fetchRule() string {
	text := v.text()
	if err := fetch.CheckRule(text); err != nil && text != "" {
		v.fail("cannot use %q: %v", text, err)
	}
	return text
}
