package pool

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"tandem/internal/modelname"
)

var genieXTraits = traits{
	holdsOne:          true,
	forgetsPrompts:    true,
	overflowsSilently: true,
	ignoresSchema:     true,
	ignoresStop:       true,
	clues: []clue{
		{"input prompt too long", classTooLong},
		{"file not found or inaccessible", classMissing},
		{"not found for model", classMissing}, // a precision
		{"not downloaded for model", classMissing},
		{"model loading failed", classCannotLoad},
		{"invalid model format", classCannotLoad},
		{"memory allocation failed", classCannotLoad},
		{"plugin loading failed", classCannotLoad},
		{"invalid plugin", classCannotLoad},
		{"not support content part", classUnsupported},
		{"invalid input parameters", classRequest}, // the chat template refused the messages
		{"image loading failed", classRequest},
		{"unsupported image format", classRequest},
	},
	lacks: func(r *Request) string {
		switch s := r.Sampling; {
		case r.Prompt != "":
			return "raw prompts"
		case r.NeedLogprobs:
			return "logprobs"
		case len(r.Messages) == 1 && r.Messages[0].Role == "system":
			return "a system message by itself" // which it takes for a warm-up
		case slices.ContainsFunc(r.Messages[:len(r.Messages)-1], func(m Message) bool { return len(m.Images) > 0 }):
			return "images before the last message" // which it leaves out
		case s == nil:
		case len(s.LogitBias) > 0:
			return "logit_bias"
		case differs(s.TypicalP, 1):
			return "typical_p"
		case s.RepeatLastN != nil && differs(s.RepeatPenalty, 1):
			return "repeat_last_n"
		}
		return ""
	},
}

// genieX speaks to Qualcomm's GenieX server, which runs one call at a time behind one lock.
type genieX struct {
	compatible
	listed atomic.Bool
}

func newGenieX(w wire) *genieX {
	return &genieX{compatible: compatible{w, strings.TrimSuffix(w.cfg.URL, "/v1") + "/v1"}}
}

func (s *genieX) chat(ctx context.Context, o *order, out *collector) error {
	f := commonFields(o)
	f["max_completion_tokens"], f["nctx"] = o.MaxTokens, s.cfg.Context
	if f["enable_think"] = o.Think != ""; o.Think != "" {
		f["reasoning_format"] = "deepseek" // keeps it out of the content, in versions that can
	}
	sampling := cmp.Or(o.Sampling, greedy)
	setField(f, "top_k", sampling.TopK)
	setField(f, "min_p", sampling.MinP)
	setField(f, "repetition_penalty", sampling.RepeatPenalty)
	// It takes a zero for "not set".
	if sampling.Temperature != nil && *sampling.Temperature == 0 {
		f["top_k"] = 1
	}
	if sampling.Seed != nil {
		f["seed"] = cmp.Or(int32(*sampling.Seed), 1<<30) //nolint:gosec // any 32 bits of it repeat a run
	}
	return s.stream(ctx, o, f, out)
}

// inspect asks for the models only once: that route waits for the lock, and so for any generation.
func (s *genieX) inspect(ctx context.Context) (map[string]sighting, error) {
	if err := s.fetch(ctx, s.base+"/", nil, nil); err != nil {
		s.listed.Store(false)
		return nil, err
	}
	if s.listed.Swap(true) {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	var list listing
	answered := s.fetch(ctx, s.base+"/models", nil, &list) == nil // without a list, the first call will tell
	models := map[string]sighting{}
	for _, name := range s.cfg.modelNames() {
		unlisted := answered
		for _, m := range list.Data {
			unlisted = unlisted && !modelname.ServedByGenieX(m.ID, name)
		}
		models[name] = sighting{unlisted: unlisted}
	}
	return models, nil
}
