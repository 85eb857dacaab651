package app

import (
	"context"
	"errors"
	"slices"
	"time"

	"tandem/internal/client"
	"tandem/internal/config"
	"tandem/internal/index"
	"tandem/pool"
	"tandem/skills/memory"
	"tandem/workers"
)

// embedTimeout bounds a search's wait for the embedder. Past it, the search goes by words.
const embedTimeout = 15 * time.Second

// similarity compares texts through the pool's embedder, and fails at once if there is none.
func similarity(p *pool.Pool) index.Similarity {
	var cache workers.VectorCache
	embed := func(ctx context.Context, req pool.EmbedRequest) (pool.Embeddings, error) {
		req.Tier, req.Truncate = pool.Embedder, true
		return p.Embed(ctx, req)
	}
	return func(ctx context.Context, query string, texts []string) ([]float64, error) {
		ctx, cancel := context.WithTimeout(ctx, embedTimeout)
		defer cancel()
		if !slices.ContainsFunc(p.Models(ctx), func(m pool.Model) bool { return m.Tier == pool.Embedder && m.Available }) {
			return nil, pool.ErrUnavailable
		}
		scores, err := cache.Compare(ctx, embed, []string{query}, texts)
		if err != nil {
			return nil, err
		}
		return scores[0], nil
	}
}

// laterStore stands for the store in skills that are built before it is open. No task runs until it is set.
type laterStore struct{ memory.Store }

// ownersStore reaches the memories through the data folder's owner, for a command that is not attached.
type ownersStore struct{ config *config.Config }

func viaOwner[T any](ctx context.Context, c *config.Config, call func(*client.Client) (T, error)) (reply T, err error) {
	session, err := Attach(ctx, c, Options{NoModels: true})
	if err != nil {
		return reply, err
	}
	reply, err = call(&client.Client{URL: session.URL(), HTTP: session.Client()})
	return reply, errors.Join(err, session.Close())
}

func (s ownersStore) Memories(ctx context.Context) ([]memory.Memory, error) {
	return viaOwner(ctx, s.config, func(c *client.Client) ([]memory.Memory, error) { return c.Memories(ctx) })
}

func (s ownersStore) Remember(ctx context.Context, m memory.Memory) (memory.Memory, error) {
	return viaOwner(ctx, s.config, func(c *client.Client) (memory.Memory, error) { return c.Remember(ctx, m) })
}

func (s ownersStore) Forget(ctx context.Context, id string) (memory.Memory, error) {
	return viaOwner(ctx, s.config, func(c *client.Client) (memory.Memory, error) { return c.Forget(ctx, id) })
}
