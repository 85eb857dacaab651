package pool

import (
	"encoding/json"
	"time"
)

// A Target says which model a call is for, and on whose behalf.
type Target struct {
	Tier  Tier   `json:"tier,omitempty"`  // any model of this tier, unless Model is set
	Model string `json:"model,omitempty"` // this model only
	Job   string `json:"-"`               // jobs share slot time fairly

	// Patience is how long the call waits while no endpoint for it is up. Zero fails at once
	// with ErrUnavailable, and a negative value waits until the context ends.
	Patience time.Duration `json:"-"`
}

// A Message is one turn of a chat.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// A Request is one chat call. Its zero settings decode greedily with seed 42 and thinking off.
type Request struct {
	Target
	Messages []Message `json:"messages"`

	// Schema shapes the reply: by constrained decoding where the endpoint enforces it, and through
	// the prompt where it does not. It is no guarantee, so the caller validates the reply.
	Schema    json.RawMessage `json:"schema,omitempty"`
	MaxTokens int             `json:"max_tokens,omitempty"`
	Stop      []string        `json:"stop,omitempty"`
	Logprobs  bool            `json:"logprobs,omitempty"` // fill Reply.Tokens, where the endpoint can
}

// A Token is one generated token with its log-probability, taken before any grammar mask.
type Token struct {
	Text    string  `json:"text"`
	Logprob float64 `json:"logprob"`
}

// Usage says who served a call and what it cost.
type Usage struct {
	Endpoint     string        `json:"endpoint"`
	Model        string        `json:"model"`
	Digest       string        `json:"digest,omitempty"` // empty where the server reports none
	PromptTokens int           `json:"prompt_tokens"`
	OutputTokens int           `json:"output_tokens"`
	Waited       time.Duration `json:"waited_ns"` // for a slot, for an endpoint to return and for the model to load
	Took         time.Duration `json:"took_ns"`   // reading the prompt and generating
}

// A Reply is a whole answer: the endpoint marked its end.
type Reply struct {
	Usage
	Content string  `json:"content"`
	Finish  string  `json:"finish"` // "stop", "length" or "tool_calls"
	Tokens  []Token `json:"tokens,omitempty"`
}

// An EmbedRequest asks for one vector a text.
type EmbedRequest struct {
	Target
	Texts []string
}

// Embeddings holds the vectors of an EmbedRequest, in its order.
type Embeddings struct {
	Usage
	Vectors [][]float32
}

// A Model is a configured model, as the endpoints that serve it describe it.
type Model struct {
	Name      string `json:"name"`
	Tier      Tier   `json:"tier"`
	Digest    string `json:"digest,omitempty"` // empty where the server reports none
	Context   int    `json:"context"`          // the smallest window among its endpoints
	Available bool   `json:"available"`        // some endpoint that is up has it
	Resident  bool   `json:"resident"`         // some endpoint that is up has it loaded
}
