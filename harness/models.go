package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tandem/pool"
	"tandem/skills"
	"tandem/workers"
)

const (
	outagePoll = 250 * time.Millisecond

	// No tokenizer packs ordinary text tighter than this, so a longer task cannot fit the window.
	mostBytesPerToken = 8
)

// A call is a request and what came of it, as the trace holds it.
type call struct {
	Request pool.Request  `json:"request"`
	Reply   pool.Reply    `json:"reply,omitzero"`
	Cached  bool          `json:"cached,omitempty"`
	Error   *skills.Error `json:"error,omitempty"`
}

// meetModels learns which models the task can use, and waits out an outage as long as it may.
func (r *run) meetModels(ctx context.Context) (err error) {
	if r.tape != nil {
		r.roster, err = r.tape.models()
	} else {
		r.roster, err = r.awaitReaders(ctx)
	}
	if err != nil {
		return err
	}
	var names []string
	window := 0
	for _, m := range r.roster {
		if m.Available {
			names = append(names, fmt.Sprintf("%s %s", m.Tier, m.Name))
		}
		if isReader(m) {
			window = max(window, m.Context)
		}
	}
	r.trace(Event{Kind: EventModels, Text: strings.Join(names, ", ")}, r.roster)
	r.meetCalibration(ctx)
	if window > 0 && len(r.task.Input) > window*mostBytesPerToken {
		return skills.Errorf(CodeTooLong, "the task has %d characters, too many for a window of %d tokens; shorten it or raise the endpoint's context",
			len([]rune(r.task.Input)), window)
	}
	return nil
}

func (r *run) awaitReaders(ctx context.Context) ([]pool.Model, error) {
	for start, told := time.Now(), false; ; told = true {
		roster := r.config.Pool.Models(ctx)
		if anyReader(roster) {
			return roster, nil
		}
		tier := pool.Planner
		if !slices.ContainsFunc(roster, func(m pool.Model) bool { return m.Tier == tier }) {
			tier = pool.Worker
		}
		// The pool knows why the model is out of reach, and says so when asked for it.
		err := r.config.Pool.Warm(ctx, pool.Target{Tier: tier, Job: r.task.Job})
		patience := r.options.Patience
		if err != nil && (!errors.Is(err, pool.ErrUnavailable) || patience >= 0 && time.Since(start) >= patience) {
			return nil, err
		}
		if !told {
			r.progress("waiting for an endpoint to come up")
		}
		select {
		case <-time.After(outagePoll):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func isReader(m pool.Model) bool {
	return m.Available && (m.Tier == pool.Planner || m.Tier == pool.Worker)
}

func anyReader(roster []pool.Model) bool { return slices.ContainsFunc(roster, isReader) }

// available returns the tier's models that can serve.
func (r *run) available(tier pool.Tier) []pool.Model {
	return slices.DeleteFunc(slices.Clone(r.roster), func(m pool.Model) bool { return m.Tier != tier || !m.Available })
}

// playing returns the tier that plays a part: its own, or the other one if it has no model.
func (r *run) playing(part pool.Tier) pool.Tier {
	if len(r.available(part)) > 0 {
		return part
	}
	other := pool.Planner
	if part == pool.Planner {
		other = pool.Worker
	}
	if i := slices.IndexFunc(r.roster, func(m pool.Model) bool { return m.Tier == part }); i >= 0 {
		r.notice("the %s %s is not available, so the %s stood in; `tandem doctor` says why", part, r.roster[i].Name, other)
	} else {
		r.notice("no %s is configured, so the %s stood in", part, other)
	}
	return other
}

// decider is the tier that routes, and that answers when no skill does.
func (r *run) decider() pool.Tier {
	if r.task.Mode == WorkerOnly {
		return r.playing(pool.Worker)
	}
	return r.playing(pool.Planner)
}

// freshness says whether a call may be answered from the cache. A second reading may not.
type freshness bool

const (
	cachedWillDo freshness = false
	fresh        freshness = true
)

// model returns a tier as the task's steps see it: budgeted, cached and traced.
func (r *run) model(tier pool.Tier, need freshness) workers.Model {
	return func(ctx context.Context, req pool.Request) (pool.Reply, error) {
		if err := r.affordCall(); err != nil {
			return pool.Reply{}, err
		}
		req.Target = r.target(tier)
		r.announceLoad(tier)
		reply, cached, err := r.chat(ctx, req, need)
		r.spent.Calls++
		if !cached {
			r.charge(tier, reply.Usage)
		}
		return reply, err
	}
}

func (r *run) target(tier pool.Tier) pool.Target {
	return pool.Target{Tier: tier, Job: r.task.Job, Patience: r.options.Patience}
}

func (r *run) announceLoad(tier pool.Tier) {
	for i, m := range r.roster {
		if m.Tier == tier && m.Available {
			if !m.Resident && r.tape == nil {
				r.progress("loading %s", m.Name)
				r.roster[i].Resident = true
			}
			return
		}
	}
}

func (r *run) chat(ctx context.Context, req pool.Request, need freshness) (reply pool.Reply, cached bool, err error) {
	reply, cached, err = r.send(ctx, req, need)
	r.traceCall(req, reply, cached, err)
	return reply, cached, err
}

// send changes nothing of the run, so several may be in flight.
func (r *run) send(ctx context.Context, req pool.Request, need freshness) (reply pool.Reply, cached bool, err error) {
	switch {
	case r.tape != nil:
		reply, cached, err = r.tape.reply(req)
	case need == fresh || r.cache == nil:
		reply, err = r.config.Pool.Chat(ctx, req)
	default:
		reply, cached, err = r.cache.chat(ctx, r.config.Pool, req)
	}
	if errors.Is(err, pool.ErrFailed) && r.tape == nil && !anyReader(r.config.Pool.Models(ctx)) {
		err = fmt.Errorf("%w: %w", pool.ErrUnavailable, err)
	}
	return reply, cached, err
}

func (r *run) traceCall(req pool.Request, reply pool.Reply, cached bool, err error) {
	made := call{Request: req, Reply: reply, Cached: cached}
	text := fmt.Sprintf("%s replied in %.1f s", reply.Model, reply.Took.Seconds())
	if cached {
		text = "a cached reply of " + reply.Model
	}
	if err != nil {
		made.Error, text = failure(err), "the call failed: "+err.Error()
	}
	r.trace(Event{Kind: EventCall, Text: text}, made)
}

func (r *run) embed(ctx context.Context, req pool.EmbedRequest) (pool.Embeddings, error) {
	// The embedder is optional, so nobody waits for it to come back.
	req.Target = pool.Target{Tier: pool.Embedder, Job: r.task.Job}
	got, err := r.config.Pool.Embed(ctx, req)
	r.charge(pool.Embedder, got.Usage)
	return got, err
}
