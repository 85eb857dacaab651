package pool

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

var llamaCppTraits = traits{
	dropsIdle: true,
	clues: []clue{
		{"exceed_context_size_error", classTooLong},
		{"too large to process", classTooLong},
		{"context size has been exceeded", classCrowded}, // the slots' shared pool, not this prompt
		{"unavailable_error", classBusy},
		{"model limit reached", classBusy}, // a router, while two loads race for its last place
		{"proxy error: ", classCrash},      // a router, whose child has died
		{"failed to parse input at pos", classOutput},
		{"output that does not match the expected", classOutput}, // the same, in later versions
		{"requires --jinja", classUnsupported},
		{"not_supported_error", classUnsupported},
		{"is not supported", classUnsupported},
		{"failed to load image", classRequest},
		{"json.exception", classRequest},
		{"jinja", classRequest},
		{"error while executing", classRequest}, // the chat template
		{"failed to parse", classRequest},
		{"failed to load", classCannotLoad},
		{"is not loaded", classCannotLoad},
		{"is not running", classBusy}, // a router has just pushed the model out
		{"not found", classMissing},
		{"compute error", classCrash},
	},
	lacks: func(r *Request) string {
		switch {
		case r.Suffix != "":
			return "a suffix"
		case r.NeedLogprobs && len(r.Tools) > 0:
			return "logprobs together with tools"
		}
		return ""
	},
}

// llamaCpp speaks to llama-server, with one model or as a router.
type llamaCpp struct{ compatible }

func newLlamaCpp(w wire) llamaCpp {
	return llamaCpp{compatible{w, strings.TrimSuffix(w.cfg.URL, "/v1") + "/v1"}}
}

func (s llamaCpp) chat(ctx context.Context, o *order, out *collector) error {
	if o.JSON && o.Schema == nil {
		o.Schema = json.RawMessage(`{"type":"object"}`) // some versions make no grammar for a bare json_object
	}
	f := commonFields(o)
	f["max_tokens"] = o.MaxTokens
	sampling := cmp.Or(o.Sampling, greedy)
	setField(f, "top_k", sampling.TopK)
	setField(f, "min_p", sampling.MinP)
	setField(f, "typical_p", sampling.TypicalP)
	setField(f, "repeat_penalty", sampling.RepeatPenalty)
	setField(f, "repeat_last_n", sampling.RepeatLastN)
	if o.wantsLogprobs() && len(o.Tools) == 0 {
		f["n_probs"] = max(o.TopLogprobs, 1) // with none it reports no token at all
	}
	if o.Prompt != "" && o.Schema != nil {
		delete(f, "response_format")
		f["json_schema"] = o.Schema
	}
	switch o.Think {
	case "", ThinkOn:
		f["chat_template_kwargs"] = fields{"enable_thinking": o.Think == ThinkOn}
	case ThinkLow, ThinkMedium, ThinkHigh:
		f["chat_template_kwargs"] = fields{"enable_thinking": true, "reasoning_effort": o.Think}
	}
	// It makes a grammar of each tool's parameters.
	o.Tools = slices.Clone(o.Tools)
	for i, tool := range o.Tools {
		safe, err := safeParameters(tool)
		if err != nil {
			return err
		}
		if len(tool.Parameters) > 0 && len(safe) < len(tool.Parameters) {
			o.Tools[i].Description += "\nParameters: " + gjson.GetBytes(tool.Parameters, "@ugly").Raw // what the filter took out
		}
		o.Tools[i].Parameters = safe
	}
	return s.stream(ctx, o, f, out)
}

func (s llamaCpp) inspect(ctx context.Context) (map[string]sighting, error) {
	root := strings.TrimSuffix(s.base, "/v1")
	if err := s.fetch(ctx, root+"/health", nil, nil); err != nil {
		return nil, err
	}
	var list listing
	if err := s.fetch(ctx, s.base+"/models", nil, &list); err != nil {
		return nil, err
	}
	var props json.RawMessage
	// It is optional, and a router describes no model there. But of the three, only it asks for the key.
	if e, ok := errors.AsType[*serverError](s.fetch(ctx, root+"/props", nil, &props)); ok && e.status == http.StatusUnauthorized {
		return nil, e
	}
	models := map[string]sighting{}
	for _, name := range s.cfg.modelNames() {
		models[name] = sight(name, list, props)
	}
	return models, nil
}

func sight(name string, list listing, props []byte) sighting {
	seen := sighting{residence: loaded, unlisted: len(list.Data) > 0}
	seen.dropsTools = gjson.GetBytes(props, "chat_template_caps.supports_tools").Type == gjson.False
	for _, m := range list.Data {
		// Only a router reports a status. A plain server has one model, and answers to any name.
		status := gjson.GetBytes(m.Status, "value").Str
		switch {
		case status == "":
			seen.digest = fingerprint(m.Meta)
		case m.ID == name || slices.Contains(m.Aliases, name):
			seen.digest = fileFingerprint(m.Status)
		default:
			continue
		}
		seen.unlisted, seen.parameters = false, gjson.GetBytes(m.Meta, "n_params").Int()
		seen.window = int(cmp.Or(gjson.GetBytes(m.Meta, "n_ctx").Int(), gjson.GetBytes(props, "default_generation_settings.n_ctx").Int()))
		if status != "" && status != "loaded" || gjson.GetBytes(props, "is_sleeping").Bool() {
			seen.residence = notLoaded
		}
	}
	return seen
}

// fileFingerprint is a router's stand-in for a digest. It tells a model's shape only while that is
// loaded, and a digest that came and went would void exams and embeddings at each swap.
func fileFingerprint(status []byte) string {
	args := gjson.GetBytes(status, "args").Array()
	for _, flag := range []string{"--model", "--hf-file", "--hf-repo"} {
		if i := slices.IndexFunc(args, func(arg gjson.Result) bool { return arg.Str == flag }); i >= 0 && i+1 < len(args) {
			file := args[i+1].Str
			return fmt.Sprintf("%x", sha256.Sum256([]byte(file[strings.LastIndexAny(file, `/\`)+1:])))
		}
	}
	return ""
}

// fingerprint stands in for a digest, which llama-server does not report. It leaves out the name,
// so that one file under two names never passes for two models; two tunings of one base may pass for one.
func fingerprint(meta []byte) string {
	if gjson.GetBytes(meta, "n_params").Int() == 0 {
		return ""
	}
	shape := gjson.GetBytes(meta, "[n_params,size,n_vocab,n_embd,n_ctx_train]").Raw
	return fmt.Sprintf("%x", sha256.Sum256([]byte(shape)))
}
