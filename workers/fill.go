// Package workers gets one valid form, choice or set of embeddings out of a model of any tier.
//
// It prompts, parses, mends what has one reading, validates against the whole schema, and asks
// again with the failing path named. Its functions may be called concurrently, and block until the model is done.
package workers

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"tandem/internal/reply"
	"tandem/internal/schema"
	"tandem/pool"
)

const (
	attempts         = 2
	defaultMaxTokens = 160
)

// ErrNoForm means that the model gave no valid form in the attempts allowed.
var ErrNoForm = errors.New("the model gave no valid form")

// A Model answers one request. It chooses the target, so requests reach it with none.
type Model func(ctx context.Context, req pool.Request) (pool.Reply, error)

// A Shot is a worked example, shown to the model as an earlier turn of the chat.
type Shot struct {
	Task  string
	Value json.RawMessage
}

// A Form is a question whose answer has a schema. All but Task is the prompt's fixed prefix,
// which a model server reads once and caches.
type Form struct {
	Instructions string
	Shots        []Shot
	Task         string
	Schema       json.RawMessage
	MaxTokens    int // default 160; a reply that is cut off is asked for again with four times as many

	// Prose asks for free text in place of Schema. The value, and that of each shot, is a JSON string.
	Prose bool

	// Odds asks for Filled.Odds.
	Odds bool

	// Refuted, if set, is an earlier answer, and Why tells the model what was wrong with it.
	Refuted json.RawMessage
	Why     string
}

// Filled is a valid form, and who filled it.
type Filled struct {
	Value   json.RawMessage
	By      pool.Usage
	Repairs []string // what was mended in the reply

	// Odds is, for each top-level field, the probability that the model gave to the value's text.
	// It is empty where the endpoint reports no probabilities.
	Odds map[string]float64
}

// Fill returns the model's answer to a form, which fits the form's whole schema.
func Fill(ctx context.Context, model Model, f Form) (Filled, error) {
	if f.Prose {
		return prose(ctx, model, f)
	}
	whole, err := schema.Shared(f.Schema)
	if err != nil {
		return Filled{}, fmt.Errorf("compile the form's schema: %w", err)
	}
	req := pool.Request{Messages: f.prompt(), Schema: f.Schema, MaxTokens: f.MaxTokens, Logprobs: f.Odds}
	if req.MaxTokens == 0 {
		req.MaxTokens = defaultMaxTokens
	}
	for attempt := 1; ; attempt++ {
		got, err := model(ctx, req)
		if req.Logprobs && errors.Is(err, pool.ErrBadRequest) { // some servers refuse them, or fail to encode them
			req.Logprobs = false
			got, err = model(ctx, req)
		}
		if errors.Is(err, pool.ErrBadOutput) {
			// Decoding is greedy, so the same prompt would break down in the same way.
			return Filled{}, fmt.Errorf("%w: %w", ErrNoForm, err)
		}
		if err != nil {
			return Filled{}, err
		}
		value, repairs, err := reply.Parse(got.Content, got.Finish, whole)
		if err == nil {
			return Filled{Value: value, By: got.Usage, Repairs: repairs, Odds: odds(got.Tokens)}, nil
		}
		if attempt == attempts {
			return Filled{}, fmt.Errorf("%w: %w; %s replied %s", ErrNoForm, err, got.Model, excerpt(got.Content))
		}
		if got.Finish == "length" {
			req.MaxTokens *= 4
			req.Messages = corrected(req.Messages, "{...", "the reply was too long")
			continue
		}
		req.Messages = corrected(req.Messages, got.Content, err.Error())
	}
}

func (f Form) prompt() []pool.Message {
	messages := []pool.Message{{Role: "system", Content: f.Instructions}}
	for _, shot := range f.Shots {
		messages = append(messages,
			pool.Message{Role: "user", Content: shot.Task},
			pool.Message{Role: "assistant", Content: compact(shot.Value)})
	}
	messages = append(messages, pool.Message{Role: "user", Content: f.Task})
	if f.Refuted != nil {
		return corrected(messages, compact(f.Refuted), f.Why)
	}
	return messages
}

func corrected(messages []pool.Message, answer, why string) []pool.Message {
	return append(slices.Clip(messages),
		pool.Message{Role: "assistant", Content: answer},
		pool.Message{Role: "user", Content: "Wrong: " + why + ". Reply with the corrected JSON only."})
}

// compact drops white space, which models copy from their examples and pay for token by token.
func compact(value json.RawMessage) string {
	var out bytes.Buffer
	if json.Compact(&out, value) != nil {
		return string(value)
	}
	return out.String()
}

func excerpt(text string) string {
	const most = 200
	if runes := []rune(text); len(runes) > most {
		return fmt.Sprintf("%q and %d more characters", string(runes[:most]), len(runes)-most)
	}
	return fmt.Sprintf("%q", text)
}
