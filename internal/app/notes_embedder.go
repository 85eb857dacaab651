package app

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"tandem/internal/config"
	"tandem/internal/jsonobj"
	"tandem/internal/notes"
	"tandem/pool"
	"tandem/workers"
)

// A poolEmbedder embeds notes with the first embedder of the config, and never with another in its
// stead, which would have every note embedded again.
type poolEmbedder struct{ pool *pool.Pool }

func (e poolEmbedder) first(ctx context.Context) (m pool.Model, identity string, err error) {
	models := e.pool.Models(ctx)
	i := slices.IndexFunc(models, func(m pool.Model) bool { return m.Tier == pool.Embedder })
	if i < 0 {
		return m, "", notes.ErrNoEmbedder
	}
	if m = models[i]; !m.Available {
		return m, "", fmt.Errorf("%s is not available; `tandem doctor` says why", m.Name)
	}
	const shortDigest = 12
	identity = strings.TrimSuffix(m.Name, ":latest")
	if digest := strings.TrimPrefix(m.Digest, "sha256:"); digest != "" {
		identity += "@" + digest[:min(len(digest), shortDigest)]
	}
	return m, identity, nil
}

func (e poolEmbedder) Model(ctx context.Context) (string, error) {
	_, identity, err := e.first(ctx)
	return identity, err
}

func (e poolEmbedder) Embed(ctx context.Context, model string, texts []string) ([][]float32, error) {
	m, identity, err := e.first(ctx)
	if err != nil {
		return nil, err
	}
	if identity != model {
		return nil, fmt.Errorf("it has just changed from %s to %s", model, identity)
	}
	units, _, err := workers.Embed(ctx, func(ctx context.Context, req pool.EmbedRequest) (pool.Embeddings, error) {
		req.Target, req.Truncate = pool.Target{Tier: pool.Embedder, Model: m.Name, Digest: m.Digest, Job: "notes"}, true
		return e.pool.Embed(ctx, req)
	}, texts...)
	for _, byText := range []error{pool.ErrTooLong, pool.ErrBadRequest, pool.ErrBadOutput, pool.ErrFailed} {
		if errors.Is(err, byText) {
			return nil, fmt.Errorf("%w: %w", notes.ErrRefused, err)
		}
	}
	vectors := make([][]float32, len(units))
	for i, unit := range units {
		vectors[i] = unit
	}
	return vectors, err
}

// An embedding is what a command and a server send each other. With no texts it asks for the model.
type embedding struct {
	Model   string      `json:"model"`
	Texts   []string    `json:"texts,omitempty"`
	Vectors [][]float32 `json:"vectors,omitempty"`

	Error   string `json:"error,omitempty"`
	None    bool   `json:"none,omitempty"`    // the error is notes.ErrNoEmbedder
	Refused bool   `json:"refused,omitempty"` // or notes.ErrRefused
}

func (e poolEmbedder) answer(ctx context.Context, asked embedding) (got embedding) {
	var err error
	if len(asked.Texts) == 0 {
		got.Model, err = e.Model(ctx)
	} else {
		got.Vectors, err = e.Embed(ctx, asked.Model, asked.Texts)
	}
	if err != nil {
		got.Error = strings.TrimPrefix(err.Error(), notes.ErrRefused.Error()+": ")
		got.None, got.Refused = errors.Is(err, notes.ErrNoEmbedder), errors.Is(err, notes.ErrRefused)
	}
	return got
}

func (e embedding) err() error {
	switch {
	case e.None:
		return notes.ErrNoEmbedder
	case e.Refused:
		return fmt.Errorf("%w: %s", notes.ErrRefused, e.Error)
	case e.Error != "":
		return errors.New(e.Error)
	}
	return nil
}

// lendEmbedder serves commands on the private address.
func (p *process) lendEmbedder(w http.ResponseWriter, r *http.Request) {
	var asked embedding
	if err := json.NewDecoder(r.Body).Decode(&asked); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	_ = json.NewEncoder(w).Encode(poolEmbedder{p.pool}.answer(r.Context(), asked)) // fails only if the command has left
}

// A commandEmbedder takes its turn at a running server's slots. With no server it has a pool of its own.
type commandEmbedder struct {
	config *config.Config

	once sync.Once
	own  *pool.Pool
	err  error
}

func (e *commandEmbedder) ask(ctx context.Context, asked embedding) (got embedding, err error) {
	if o, _ := folder(e.config.Data).recordedOwner(); o.Server {
		if _, answers := o.identify(ctx); answers {
			if status, err := o.send(ctx, http.MethodPost, embedPath, bytes.NewReader(jsonobj.Encode(asked)), &got); err == nil && status == http.StatusOK {
				return got, got.err()
			}
		}
	}
	e.once.Do(func() {
		c := e.config.Pool()
		c.Endpoints = slices.DeleteFunc(c.Endpoints, func(e pool.Endpoint) bool { return e.Embedder == "" })
		e.own, e.err = pool.New(c)
	})
	if err := cmp.Or(ctx.Err(), e.err); err != nil {
		return embedding{}, err
	}
	got = poolEmbedder{e.own}.answer(ctx, asked)
	return got, got.err()
}

func (e *commandEmbedder) Model(ctx context.Context) (string, error) {
	got, err := e.ask(ctx, embedding{})
	return got.Model, err
}

func (e *commandEmbedder) Embed(ctx context.Context, model string, texts []string) ([][]float32, error) {
	got, err := e.ask(ctx, embedding{Model: model, Texts: texts})
	return got.Vectors, err
}

func (e *commandEmbedder) close() {
	if e.once.Do(func() { e.err = pool.ErrClosed }); e.own != nil {
		e.own.Close()
	}
}
