package pool

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"sync"
)

var openAITraits = traits{
	overflowsSilently: true, // some do
	dropsIdle:         true,
	hasToolChoice:     true,
	lacks: func(r *Request) string {
		if r.Prompt != "" && r.NeedLogprobs {
			return "logprobs for a raw prompt"
		}
		// Servers differ in whether they honour, refuse or ignore these, so none is sent.
		switch s := r.Sampling; {
		case s == nil:
		case differs(s.TopK, 0):
			return "top_k"
		case differs(s.MinP, 0):
			return "min_p"
		case differs(s.TypicalP, 1):
			return "typical_p"
		case differs(s.RepeatPenalty, 1):
			return "repeat_penalty"
		}
		return ""
	},
}

// differs says whether a setting is given, with a value that has an effect.
func differs[T comparable](setting *T, neutral T) bool { return setting != nil && *setting != neutral }

// openAI speaks to any other server with OpenAI's API, hosted or local.
type openAI struct {
	compatible
	refused sync.Map // of refusedField
}

// A refusedField is a member that the pool adds by itself, and that the server does not take for a model.
type refusedField struct{ model, key string }

func newOpenAI(w wire) *openAI {
	base := w.cfg.URL
	if u, err := url.Parse(base); err == nil && u.Path == "" {
		base += "/v1"
	}
	return &openAI{compatible: compatible{w, base}}
}

func (s *openAI) chat(ctx context.Context, o *order, out *collector) error {
	for {
		f, optional := s.fields(o)
		err := s.stream(ctx, o, f, out)
		if out.pieces > 0 || !s.learnRefusal(err, o.model.name, optional) {
			return err
		}
	}
}

// fields also names those that the caller did not ask for, and that may go if the server objects.
func (s *openAI) fields(o *order) (f fields, optional []string) {
	f = commonFields(o)
	f["max_tokens"] = o.MaxTokens
	f.askForLogprobs(o)
	switch o.Think {
	case ThinkLow, ThinkMedium, ThinkHigh:
		f["reasoning_effort"] = o.Think
	}
	ours := []string{"max_tokens", "stream_options"}
	if o.Sampling == nil {
		ours = append(ours, "temperature", "seed")
	}
	if o.wantsLogprobs() && !o.NeedLogprobs {
		ours = append(ours, "logprobs")
	}
	for _, key := range ours {
		if _, refused := s.refused.Load(refusedField{o.model.name, key}); !refused {
			optional = append(optional, key)
			continue
		}
		delete(f, key)
		switch key {
		case "max_tokens":
			f["max_completion_tokens"] = o.MaxTokens
		case "logprobs":
			delete(f, "top_logprobs")
		}
	}
	return f, optional
}

func (s *openAI) learnRefusal(err error, model string, optional []string) bool {
	e, ok := errors.AsType[*serverError](err)
	if !ok || e.class(nil) != classRequest {
		return false
	}
	for _, key := range optional {
		// Every call needs a cap, so that one goes only when the server names its successor.
		if strings.Contains(e.message, key) && (key != "max_tokens" || strings.Contains(e.message, "max_completion_tokens")) {
			s.refused.Store(refusedField{model, key}, true)
			return true
		}
	}
	return false
}

func (s *openAI) inspect(ctx context.Context) (map[string]sighting, error) {
	var list listing
	err := s.fetch(ctx, s.base+"/models", nil, &list)
	if e, ok := errors.AsType[*serverError](err); ok && (e.status == http.StatusNotFound || e.status == http.StatusTooManyRequests) {
		err = nil // it is there, but has no list for us
	}
	models := map[string]sighting{}
	for _, name := range s.cfg.modelNames() {
		models[name] = sighting{residence: loaded, unlisted: list.lacks(name)}
	}
	return models, err
}

// lacks allows for ids with a folder before the name, or a precision after it.
func (l listing) lacks(name string) bool {
	name = strings.ToLower(name)
	for _, m := range l.Data {
		if id := strings.ToLower(m.ID); sameModel(id, name) || strings.HasSuffix(id, "/"+name) || strings.HasPrefix(id, name+":") {
			return false
		}
	}
	return len(l.Data) > 0
}
