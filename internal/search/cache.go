package search

import (
	"context"
	"sync"
	"time"
)

// cachedQueries bounds the cache. Hits are bounded too, and come to some 5 KB a query.
const cachedQueries = 512

// A cache keeps whole results for a time, and has equal queries at once share one call.
type cache struct {
	keepFor time.Duration

	mu      sync.Mutex
	entries map[string]entry
	pending map[string]chan struct{} // closed when the call ends
}

type entry struct {
	found   Results
	expires time.Time
}

func newCache(keepFor time.Duration) *cache {
	return &cache{keepFor: keepFor, entries: map[string]entry{}, pending: map[string]chan struct{}{}}
}

// get keeps no failure, nor an empty result, which may be a failure in disguise.
func (c *cache) get(ctx context.Context, query string, ask func() (Results, error)) (Results, error) {
	if c.keepFor < 0 {
		return ask()
	}
	c.mu.Lock()
	if other, asked := c.pending[query]; asked {
		c.mu.Unlock()
		select {
		case <-other:
		case <-ctx.Done():
			return Results{}, ctx.Err()
		}
		c.mu.Lock()
	}
	if e := c.entries[query]; time.Now().Before(e.expires) {
		c.mu.Unlock()
		return e.found, nil
	}
	done := make(chan struct{})
	c.pending[query] = done
	c.mu.Unlock()

	found, err := ask()

	c.mu.Lock()
	defer c.mu.Unlock()
	if err == nil && len(found.Hits) > 0 {
		c.add(query, found)
	}
	if c.pending[query] == done {
		delete(c.pending, query)
	}
	close(done)
	return found, err
}

func (c *cache) add(query string, found Results) {
	c.entries[query] = entry{found, time.Now().Add(c.keepFor)}
	if len(c.entries) <= cachedQueries {
		return
	}
	oldest := query
	for other, e := range c.entries {
		if e.expires.Before(c.entries[oldest].expires) {
			oldest = other
		}
	}
	delete(c.entries, oldest)
}
