// Package search asks a web search provider: SearXNG, Tavily or DuckDuckGo. Calls are rate-limited,
// and their results cached. An outage or a block is an error, never an empty result.
// A Client may be used concurrently.
package search

import (
	"errors"
	"time"
)

// The providers.
const (
	SearXNG    = "searxng"
	Tavily     = "tavily"
	DuckDuckGo = "duckduckgo"
)

// Config names a provider. With none, search is off.
type Config struct {
	Provider string
	URL      string // required for SearXNG; for the others it replaces their public address
	Key      string // required for Tavily; SearXNG gets it as a bearer token, for a proxy before it

	PerMinute int           // searches; the default depends on the provider
	CacheFor  time.Duration // default: an hour; negative for no cache
}

// Validate says what the provider still needs.
func (c Config) Validate() error {
	switch {
	case c.Provider != SearXNG && c.Provider != Tavily && c.Provider != DuckDuckGo:
		return errors.New("it needs a provider: write searxng, tavily or duckduckgo, or remove the key")
	case c.Provider == SearXNG && c.URL == "":
		return errors.New("searxng needs the address of your server: add url, such as http://127.0.0.1:8888")
	case c.Provider == Tavily && c.Key == "":
		return errors.New("tavily needs an API key: add key, such as ${TAVILY_API_KEY}")
	case c.Provider == DuckDuckGo && c.Key != "":
		return errors.New("duckduckgo takes no key: remove it")
	}
	return nil
}
