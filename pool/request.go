package pool

import (
	"encoding/json"
	"time"
)

// A Target says which model a call is for, and on whose behalf.
type Target struct {
	Tier   Tier   `json:"tier,omitempty"`   // any model of this tier, unless Model is set
	Model  string `json:"model,omitempty"`  // this model only
	Digest string `json:"digest,omitempty"` // only copies of the model with this digest
	Job    string `json:"-"`                // jobs share slot time fairly

	// Patience is how long the call waits while no endpoint for it is up. Zero fails at once
	// with ErrUnavailable, and a negative value waits until the context ends.
	Patience time.Duration `json:"-"`
}

// A Message is one turn of a chat.
type Message struct {
	Role     string  `json:"role"` // "system", "user", "assistant" or "tool"
	Content  string  `json:"content"`
	Thinking string  `json:"thinking,omitempty"`
	Images   []Image `json:"images,omitempty"`

	ToolCalls []ToolCall `json:"tool_calls,omitempty"` // of an assistant turn

	// A tool turn names the call that it answers by either of these; the pool finds the other.
	ToolCallID string `json:"tool_call_id,omitempty"`
	ToolName   string `json:"tool_name,omitempty"`
}

// An Image is the content of a picture file. The pool fetches no URL.
type Image []byte

// A Tool is a function that the model may ask its caller to run.
type Tool struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"` // a JSON schema
}

// A ToolCall is a model's whole request to run a Tool. In a reply it always has an ID.
type ToolCall struct {
	ID        string          `json:"id,omitempty"`
	Name      string          `json:"name"`
	Arguments json.RawMessage `json:"arguments"` // a JSON object
}

// A ToolChoice says whether the model has to call a tool.
// To force one tool, offer only that one, with ToolRequired.
type ToolChoice string

// The choices. With the zero value the model decides.
const (
	ToolNone     ToolChoice = "none"
	ToolRequired ToolChoice = "required"
)

// Think says how much a model that can think before it answers does so.
type Think string

// The amounts of thinking. The zero value is none.
const (
	ThinkDefault Think = "default" // as the model does when nobody says
	ThinkOn      Think = "on"
	ThinkLow     Think = "low"
	ThinkMedium  Think = "medium"
	ThinkHigh    Think = "high"
)

// Sampling holds a client's own decoding settings. A nil field is left to the server.
type Sampling struct {
	Temperature      *float64 `json:"temperature,omitempty"`
	TopP             *float64 `json:"top_p,omitempty"`
	TopK             *int     `json:"top_k,omitempty"`
	MinP             *float64 `json:"min_p,omitempty"`
	TypicalP         *float64 `json:"typical_p,omitempty"`
	Seed             *int     `json:"seed,omitempty"`
	RepeatPenalty    *float64 `json:"repeat_penalty,omitempty"`
	RepeatLastN      *int     `json:"repeat_last_n,omitempty"`
	PresencePenalty  *float64 `json:"presence_penalty,omitempty"`
	FrequencyPenalty *float64 `json:"frequency_penalty,omitempty"`

	LogitBias map[string]float64 `json:"logit_bias,omitempty"` // by token id
}

// A Request is one chat call. Its zero settings decode greedily with seed 42 and thinking off.
// It goes only to an endpoint that can honour all of it; with none, the error is ErrBadRequest.
type Request struct {
	Target
	Messages []Message `json:"messages"`

	// Prompt, in place of Messages, is text for the model to continue, with no chat template.
	// With a Suffix the model fills the gap between the two.
	Prompt string `json:"prompt,omitempty"`
	Suffix string `json:"suffix,omitempty"`

	// Schema shapes the reply: by constrained decoding where the endpoint enforces it, and through
	// the prompt where it does not. It is no guarantee, so the caller validates the reply.
	Schema json.RawMessage `json:"schema,omitempty"`
	JSON   bool            `json:"json,omitempty"` // as Schema, for any JSON object

	// MaxTokens caps the reply. The endpoint's own cap and its window apply too.
	MaxTokens int      `json:"max_tokens,omitempty"`
	Stop      []string `json:"stop,omitempty"`

	Logprobs     bool `json:"logprobs,omitempty"`      // fill Reply.Tokens, where the endpoint can
	NeedLogprobs bool `json:"need_logprobs,omitempty"` // the same, but only such an endpoint will do
	TopLogprobs  int  `json:"top_logprobs,omitempty"`  // alternatives for each token, up to 20

	Sampling *Sampling `json:"sampling,omitempty"` // nil is greedy; an empty one is the server's defaults
	Think    Think     `json:"think,omitempty"`

	Tools       []Tool     `json:"tools,omitempty"`
	ToolChoice  ToolChoice `json:"tool_choice,omitempty"`
	OneToolCall bool       `json:"one_tool_call,omitempty"` // no parallel calls

	// Context is the smallest window that will do. Windows are pinned, since a change reloads the
	// model, so this chooses among endpoints and resizes nothing.
	Context int `json:"context,omitempty"`
}

// A Token is one generated token with its log-probability, taken before any grammar mask.
type Token struct {
	Text    string  `json:"text"`
	Logprob float64 `json:"logprob"`
	Top     []Token `json:"top,omitempty"` // the likeliest tokens at this place
}

// A Delta is the next piece of a streamed reply. Tool calls arrive whole.
type Delta struct {
	Model     string // the model that is answering
	Content   string
	Thinking  string
	ToolCalls []ToolCall
	Tokens    []Token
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
	Content   string     `json:"content"`
	Thinking  string     `json:"thinking,omitempty"`
	ToolCalls []ToolCall `json:"tool_calls,omitempty"`
	Finish    string     `json:"finish"` // "stop", "length" or "tool_calls"; a hosted API may give others
	Tokens    []Token    `json:"tokens,omitempty"`

	// Constrained says that the endpoint enforced the request's Schema or JSON while decoding.
	Constrained bool `json:"constrained,omitempty"`
}

// An EmbedRequest asks for one vector a text. With no Model it uses the first embedder configured.
type EmbedRequest struct {
	Target
	Texts []string

	Truncate   bool // clip a text to the model's window, where the endpoint can; by default it is ErrTooLong
	Dimensions int  // shorten the vectors to this length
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

	Parameters int64 `json:"parameters,omitempty"` // how many weights it has; zero where no server says

	// Capabilities are Ollama's words, such as "completion", "tools", "vision" and "embedding".
	Capabilities []string `json:"capabilities,omitempty"`
}
