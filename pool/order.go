package pool

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
)

// An order is a Request as one endpoint gets it: with a token cap, and with a Schema only if
// that endpoint enforces it.
type order struct {
	*lease
	Request
	added int // tokens of instructions put in the prompt
}

// greedy repeats a run. Some servers penalise repeats by default, which works against copying values.
var greedy = &Sampling{Temperature: new(0.0), Seed: new(42), RepeatPenalty: new(1.0)}

func (s *settings) shortenRemedy() string {
	if s.Kind == LlamaCpp {
		return "shorten the input, or raise llama-server's -c, and for embeddings its -ub"
	}
	return "shorten the input, or raise the endpoint's context"
}

func (r *Request) wantsLogprobs() bool { return r.Logprobs || r.NeedLogprobs || r.TopLogprobs > 0 }
func (r *Request) shaped() bool        { return r.JSON || r.Schema != nil }

func (r *Request) hasImages() bool {
	return slices.ContainsFunc(r.Messages, func(m Message) bool { return len(m.Images) > 0 })
}

// validate checks the pool's own copy of a request, and brings it to one spelling.
func (r *Request) validate() error {
	switch {
	case (len(r.Messages) == 0) == (r.Prompt == ""):
		return errors.New("it needs either messages or a prompt")
	case r.Prompt == "" && r.Suffix != "":
		return errors.New("a suffix needs a prompt")
	case r.Prompt != "" && len(r.Tools) > 0:
		return errors.New("tools need messages, not a raw prompt")
	case r.MaxTokens < 0 || r.Context < 0:
		return errors.New("the token cap and the context must not be negative")
	case r.TopLogprobs < 0 || r.TopLogprobs > 20:
		return errors.New("top_logprobs must be from 0 to 20")
	case slices.Contains(r.Stop, ""):
		return errors.New("a stop sequence must not be empty")
	case !slices.Contains([]Think{"", ThinkDefault, ThinkOn, ThinkLow, ThinkMedium, ThinkHigh}, r.Think):
		return fmt.Errorf("%q is not an amount of thinking", clip(string(r.Think)))
	}
	if len(r.Schema) == 0 {
		r.Schema = nil
	}
	return r.validateTools()
}

// cannotHonour says why d could not serve the chat call c as it was asked.
func cannotHonour(c *call, d *deployment) error {
	req, cfg := c.chat, d.endpoint.cfg
	lack := cfg.lacks(req)
	if lack == "" && d.capabilities != nil && !slices.Contains(d.capabilities, "vision") && req.hasImages() {
		lack = "images"
	}
	if lack == "" && d.dropsTools && len(req.Tools) > 0 && req.ToolChoice == "" {
		lack = "tools"
	}
	if lack != "" {
		return fmt.Errorf("%w: %s on %s (%s) does not support %s: leave that out, or add an endpoint that does",
			ErrBadRequest, d.name, cfg.Name, cfg.Kind, lack)
	}
	if !cfg.knowsWindow() {
		return nil
	}
	if req.Context > d.window {
		return fmt.Errorf("%w: it asks for a context of %d tokens, and %s on %s is pinned to %d: ask for less, or raise the endpoint's context",
			ErrBadRequest, req.Context, d.name, cfg.Name, d.window)
	}
	// A server that refuses a long prompt counts better than we do, so it judges all but the plain cases.
	limit := d.window * surelyTooLong
	if cfg.countsForServer() {
		limit = d.window - min(cmp.Or(req.MaxTokens, leastReply), leastReply)
	}
	if c.tokens > limit {
		return tooLong(c.tokens, d.window, cfg)
	}
	return nil
}

// knowsWindow is false where the window is only our default, which the server was never told.
func (s *settings) knowsWindow() bool { return s.Kind != OpenAI || s.statedContext }

// countsForServer says that nothing but our estimate keeps a long prompt from being clipped.
func (s *settings) countsForServer() bool { return s.overflowsSilently && s.knowsWindow() }

const (
	surelyTooLong = 3  // times the window, by an estimate that errs high
	leastReply    = 16 // tokens
)

func tooLong(tokens, window int, cfg *settings) *fault {
	return &fault{outcome: OutcomeBadRequest, is: ErrTooLong,
		text: fmt.Sprintf("about %d tokens, and %s takes %d: %s", tokens, cfg.Name, window, cfg.shortenRemedy())}
}

// chat fits the call's request to the endpoint, and collects the reply.
func (a *attempt) chat() error {
	o := &order{lease: a.lease, Request: *a.call.chat}
	forced, err := o.fitToolChoice()
	if err != nil {
		return err
	}
	constrained, err := a.fitSchema(o)
	if err != nil {
		return err
	}
	tokens := a.call.tokens + o.added
	if a.cfg.countsForServer() && tokens >= a.window {
		return tooLong(tokens, a.window, a.cfg)
	}
	o.MaxTokens = o.tokenCap(tokens)
	out := newCollector(o, a.hear)
	out.form = forced || a.call.chat.shaped()
	if forced {
		out.forcedTools = a.call.chat.Tools
	}
	if err := out.run(a.ctx); err != nil {
		return err
	}
	// A server that took more than its window has dropped some of it.
	if n := out.reply.PromptTokens; n > a.window && a.cfg.knowsWindow() {
		return tooLong(n, a.window, a.cfg)
	}
	a.reply, a.loaded = out.reply, out.loaded
	a.reply.Constrained = constrained && !forced
	a.reply.PromptTokens = cmp.Or(a.reply.PromptTokens, tokens)
	return nil
}

func (o *order) tokenCap(promptTokens int) int {
	left := o.window - promptTokens
	limit := cmp.Or(o.MaxTokens, o.cfg.MaxTokens, max(left, o.window/4, 1))
	limit = min(limit, cmp.Or(o.cfg.MaxTokens, math.MaxInt32))
	if o.cfg.countsForServer() {
		limit = min(limit, max(left, 1))
	}
	return limit
}

func (a *attempt) embed() error {
	req := a.call.embed
	got, err := a.dialect.embed(a.ctx, a.lease, req)
	if err != nil {
		return err
	}
	if len(got.Vectors) != len(req.Texts) || slices.ContainsFunc(got.Vectors, func(v []float32) bool {
		return len(v) == 0 || len(v) != len(got.Vectors[0])
	}) {
		return &serverError{status: 500, message: fmt.Sprintf("the reply lacks a whole vector for each of %d texts", len(req.Texts))}
	}
	if n := len(got.Vectors[0]); req.Dimensions > n {
		return badRequest(fmt.Sprintf("%s has %d dimensions, fewer than the %d asked for", a.model.name, n, req.Dimensions))
	} else if req.Dimensions > 0 && req.Dimensions < n {
		for i, v := range got.Vectors {
			got.Vectors[i] = normalise(v[:req.Dimensions]) // as the servers that know the option do
		}
	}
	a.reply.Usage, a.vectors = got.Usage, got.Vectors
	return nil
}

func normalise(v []float32) []float32 {
	var squares float64
	for _, x := range v {
		squares += float64(x) * float64(x)
	}
	if squares > 0 {
		for i := range v {
			v[i] /= float32(math.Sqrt(squares))
		}
	}
	return v
}
