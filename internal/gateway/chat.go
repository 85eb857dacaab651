package gateway

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"tandem/harness"
	"tandem/pool"
)

// A call is a chat request of either dialect. Its Target is not yet set.
type call struct {
	pool.Request
	model  string // as the client named it
	user   string
	stream bool
	unload bool // the client wants the model unloaded afterwards
	openAI bool // the client expects the model to read its schema's descriptions
}

// An outcome is the end of a call that succeeded.
type outcome struct {
	pool.Reply
	streamed bool            // its pieces have been sent already
	task     *harness.Result // if it ran as a task
}

func (o *outcome) whole() pool.Delta {
	return pool.Delta{Model: o.Model, Content: o.Content, Thinking: o.Thinking, ToolCalls: o.ToolCalls, Tokens: o.Tokens}
}

// A responder writes a call's reply in one dialect. Exactly one of finish and fail ends it.
type responder interface {
	delta(pool.Delta) error // an empty one keeps a stream alive
	finish(*outcome)
	fail(*failure)
	begun() bool
}

// answer takes a call to its reply. A call that could not be read comes with the error that says why.
func (g *gateway) answer(w http.ResponseWriter, r *http.Request, c *call, err error, out responder) {
	var o outcome
	if baseName(c.model) == taskModel {
		forbidRetry(w) // a task may have effects
	}
	if err == nil {
		c.Target, err = g.target(r, c.model, c.user)
	}
	if err == nil {
		o, err = g.run(r.Context(), c, out)
	}
	if errors.Is(err, pool.ErrBadRequest) && c.Context > 0 && !out.begun() {
		// Many clients send a large num_ctx with every prompt. With no window that large, a smaller
		// one serves, since a prompt that does not fit it is refused and never clipped.
		if m, _ := g.findModel(r.Context(), c.model); m.Context < c.Context {
			c.Context = 0
			o, err = g.run(r.Context(), c, out)
		}
	}
	if err != nil {
		out.fail(g.failure(r, err))
		return
	}
	if c.stream && !o.streamed && out.delta(o.whole()) != nil {
		return
	}
	out.finish(&o)
}

func (g *gateway) run(ctx context.Context, c *call, out responder) (o outcome, err error) {
	switch {
	case len(c.Messages) == 0 && c.Prompt == "" && c.Suffix == "":
		return g.preload(ctx, c)
	case baseName(c.model) == taskModel:
		return keptAlive(ctx, c, out, g.runTask)
	case c.Schema != nil || c.JSON:
		return keptAlive(ctx, c, out, g.structured)
	case c.stream:
		o.streamed = true
		o.Reply, err = g.Pool.Stream(ctx, c.Request, out.delta)
	default:
		o.Reply, err = g.Pool.Chat(ctx, c.Request)
	}
	return o, err
}

// preload answers a call with nothing to say, which is how Ollama clients load and unload a model.
// Models are shared, so no one client unloads one.
func (g *gateway) preload(ctx context.Context, c *call) (o outcome, err error) {
	o.Finish, o.streamed = "load", true
	if c.unload {
		o.Finish = "stop"
		_, err = g.findModel(ctx, c.model)
	} else if baseName(c.model) != taskModel {
		err = g.Pool.Warm(ctx, c.Target)
	}
	return o, err
}

// keepAliveEvery is well under the idle limit of common proxies, yet lets most failures come first
// and have a status of their own.
const keepAliveEvery = 10 * time.Second

// keptAlive does work whose reply comes all at once, and meanwhile sends a stream empty pieces.
func keptAlive(ctx context.Context, c *call, out responder, work func(context.Context, *call) (outcome, error)) (outcome, error) {
	if !c.stream {
		return work(ctx, c)
	}
	ctx, stop := watch(ctx, keepAliveEvery, func() error { return out.delta(pool.Delta{}) })
	defer stop()
	return work(ctx, c)
}

// watch runs check at intervals, and ends the context with its first error as the cause.
// When stop returns, check is not running.
func watch(ctx context.Context, every time.Duration, check func() error) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	var watcher sync.WaitGroup
	watcher.Go(func() {
		ticker := time.NewTicker(every)
		defer ticker.Stop()
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case <-ticker.C:
				if err := check(); err != nil {
					cancel(err)
				}
			}
		}
	})
	return ctx, func() {
		cancel(nil)
		watcher.Wait()
	}
}
