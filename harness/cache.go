package harness

import (
	"container/list"
	"context"
	"crypto/sha256"
	"sync"
	"time"

	"tandem/internal/jsonobj"
	"tandem/pool"
)

// entryOverhead is about what an entry takes in memory besides its text.
const entryOverhead = 512

type cacheKey [sha256.Size]byte

type cachedReply struct {
	key   cacheKey
	reply pool.Reply
	at    time.Time
}

// stale is true of an old reply whose model has no digest, as the name may have other weights by now.
func (c cachedReply) stale() bool { return c.reply.Digest == "" && time.Since(c.at) > time.Hour }

func (c cachedReply) size() int64 {
	return int64(entryOverhead + len(c.reply.Content) + len(c.reply.Thinking))
}

// A replyCache lets identical calls in flight share one generation, and keeps the latest replies.
type replyCache struct {
	mu       sync.Mutex
	room     int64
	byKey    map[cacheKey]*list.Element
	byAge    list.List // most recently used first
	inFlight map[cacheKey]chan struct{}
}

func newReplyCache(bytes int64) *replyCache {
	if bytes <= 0 {
		return nil
	}
	return &replyCache{room: bytes, byKey: map[cacheKey]*list.Element{}, inFlight: map[cacheKey]chan struct{}{}}
}

// chat answers from the cache or from the pool. A failure is never shared: it may be the
// cancellation of another task, so the next in line makes the call itself.
func (c *replyCache) chat(ctx context.Context, p *pool.Pool, req pool.Request) (reply pool.Reply, cached bool, err error) {
	models := tierModels(ctx, p, req.Tier)
	if len(models) == 0 { // an outage, which each task waits out with its own patience
		reply, err = p.Chat(ctx, req)
		return reply, false, err
	}
	key := cacheKey(sha256.Sum256(jsonobj.Encode([]any{models, req})))
	for {
		reply, hit, busy := c.claim(key)
		if hit {
			return reply, true, nil
		}
		if busy == nil {
			break
		}
		select {
		case <-busy:
		case <-ctx.Done():
			return pool.Reply{}, false, ctx.Err()
		}
	}
	defer c.release(key)
	if reply, err = p.Chat(ctx, req); err == nil {
		c.keep(cachedReply{key, reply, time.Now()})
	}
	return reply, false, err
}

// tierModels names the weights that may answer for a tier, so that new weights miss the cache.
func tierModels(ctx context.Context, p *pool.Pool, tier pool.Tier) []string {
	var ids []string
	for _, m := range p.Models(ctx) {
		if m.Tier == tier && m.Available {
			ids = append(ids, m.Name, m.Digest)
		}
	}
	return ids
}

// claim returns the cached reply, or a channel to wait on, or neither: then the caller owns the key.
func (c *replyCache) claim(key cacheKey) (reply pool.Reply, hit bool, busy <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if element, ok := c.byKey[key]; ok && element.Value.(cachedReply).stale() {
		c.drop(element)
	} else if ok {
		c.byAge.MoveToFront(element)
		return element.Value.(cachedReply).reply, true, nil
	}
	if done, ok := c.inFlight[key]; ok {
		return pool.Reply{}, false, done
	}
	c.inFlight[key] = make(chan struct{})
	return pool.Reply{}, false, nil
}

func (c *replyCache) release(key cacheKey) {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.inFlight[key])
	delete(c.inFlight, key)
}

func (c *replyCache) keep(entry cachedReply) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.byKey[entry.key] = c.byAge.PushFront(entry)
	for c.room -= entry.size(); c.room < 0; {
		c.drop(c.byAge.Back())
	}
}

func (c *replyCache) drop(element *list.Element) {
	entry := c.byAge.Remove(element).(cachedReply)
	delete(c.byKey, entry.key)
	c.room += entry.size()
}
