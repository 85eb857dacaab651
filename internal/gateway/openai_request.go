package gateway

import (
	"bytes"
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"tandem/pool"
)

type openAIRequest struct {
	settings
	Model         string          `json:"model"`
	Messages      []openAIMessage `json:"messages"`
	User          string          `json:"user"`
	Stream        bool            `json:"stream"`
	StreamOptions struct {
		IncludeUsage bool `json:"include_usage"`
	} `json:"stream_options"`

	MaxTokens           whole `json:"max_tokens"`
	MaxCompletionTokens whole `json:"max_completion_tokens"`
	Logprobs            bool  `json:"logprobs"`
	TopLogprobs         whole `json:"top_logprobs"`

	ResponseFormat    *responseFormat `json:"response_format"`
	Tools             []toolField     `json:"tools"`
	ToolChoice        json.RawMessage `json:"tool_choice"`
	ParallelToolCalls *bool           `json:"parallel_tool_calls"`

	RepetitionPenalty *float64 `json:"repetition_penalty"` // GenieX's name for repeat_penalty

	// Thinking, as OpenAI, Ollama, llama-server and GenieX each ask for it.
	ReasoningEffort any `json:"reasoning_effort"`
	Reasoning       struct {
		Effort any `json:"effort"`
	} `json:"reasoning"`
	TemplateOptions struct {
		EnableThinking any `json:"enable_thinking"`
	} `json:"chat_template_kwargs"`
	EnableThink any `json:"enable_think"`

	// These would change the reply, so they are refused instead of ignored.
	N                whole             `json:"n"`
	Functions        []json.RawMessage `json:"functions"`
	Modalities       []string          `json:"modalities"`
	WebSearchOptions json.RawMessage   `json:"web_search_options"`
	Grammar          string            `json:"grammar"`
	JSONSchema       json.RawMessage   `json:"json_schema"`
}

type openAIMessage struct {
	Role       string          `json:"role"`
	Content    content         `json:"content"`
	Reasoning  string          `json:"reasoning_content"`
	Name       string          `json:"name"`
	ToolCalls  []toolCallField `json:"tool_calls"`
	ToolCallID string          `json:"tool_call_id"`
}

type responseFormat struct {
	Type       string          `json:"type"`
	Schema     json.RawMessage `json:"schema"` // where llama-server's clients put it
	JSONSchema struct {
		Schema json.RawMessage `json:"schema"`
	} `json:"json_schema"`
}

func (g *gateway) openAIChat(w http.ResponseWriter, r *http.Request) {
	var request openAIRequest
	c := call{openAI: true}
	err := decode(r, &request)
	c.model, c.user, c.stream = request.Model, request.User, request.Stream
	if err == nil {
		err = request.read(&c.Request)
	}
	g.answer(w, r, &c, err, newOpenAIResponder(w, &c, request.StreamOptions.IncludeUsage))
}

func (in *openAIRequest) read(r *pool.Request) (err error) {
	if err = in.refuseUnsupported(); err != nil {
		return err
	}
	r.Messages = make([]pool.Message, len(in.Messages))
	for i := range in.Messages {
		if r.Messages[i], err = in.Messages[i].read(); err != nil {
			return err
		}
	}
	in.RepeatPenalty = cmp.Or(in.RepeatPenalty, in.RepetitionPenalty)
	in.apply(r)
	r.MaxTokens = max(0, int(cmp.Or(in.MaxCompletionTokens, in.MaxTokens))) // -1 is llama-server's "no cap"
	think := in.ReasoningEffort
	for _, other := range []any{in.Reasoning.Effort, in.TemplateOptions.EnableThinking, in.EnableThink} {
		if think == nil {
			think = other
		}
	}
	if r.Think, err = readThink("reasoning_effort", think); err != nil {
		return err
	}
	return cmp.Or(setLogprobs(r, in.Logprobs, in.TopLogprobs), in.ResponseFormat.read(r), in.readTools(r))
}

func (in *openAIRequest) refuseUnsupported() error {
	switch {
	case len(in.Messages) == 0:
		return invalid("messages", "must hold at least one message")
	case in.N > 1 || in.N < 0:
		return invalid("n", "must be 1: send one request for each choice")
	case len(in.Functions) > 0:
		return invalid("functions", "is not supported: send them as tools")
	case slices.ContainsFunc(in.Modalities, func(m string) bool { return m != "text" }):
		return invalid("modalities", "can only be text")
	case given(in.WebSearchOptions):
		return invalid("web_search_options", "is not supported")
	case in.Grammar != "":
		return invalid("grammar", "is not supported: send a JSON Schema as response_format")
	case given(in.JSONSchema):
		return invalid("json_schema", "belongs inside response_format")
	}
	return nil
}

func (in *openAIMessage) read() (m pool.Message, err error) {
	m = pool.Message{Content: in.Content.text, Images: in.Content.images, Thinking: in.Reasoning, ToolCallID: in.ToolCallID}
	if m.Role, err = readRole(in.Role); err != nil {
		return m, err
	}
	if m.Role == "tool" {
		m.ToolName = in.Name
	}
	m.ToolCalls, err = readToolCalls(in.ToolCalls)
	return m, err
}

func (f *responseFormat) read(r *pool.Request) error {
	switch {
	case f == nil || f.Type == "text":
	case f.Type != "json_object" && f.Type != "json_schema":
		return invalid("response_format.type", "must be text, json_object or json_schema")
	case given(f.JSONSchema.Schema):
		r.Schema = f.JSONSchema.Schema
	case given(f.Schema):
		r.Schema = f.Schema
	case f.Type == "json_schema":
		return invalid("response_format.json_schema.schema", "is required")
	default:
		r.JSON = true
	}
	return nil
}

func (in *openAIRequest) readTools(r *pool.Request) (err error) {
	if r.Tools, err = readTools(in.Tools); err != nil {
		return err
	}
	r.OneToolCall = len(r.Tools) > 0 && in.ParallelToolCalls != nil && !*in.ParallelToolCalls
	switch string(in.ToolChoice) {
	case "", "null", `"auto"`:
		return nil
	case `"none"`:
		if len(r.Tools) > 0 {
			r.ToolChoice = pool.ToolNone
		}
		return nil
	case `"required"`:
	default:
		var named toolField
		_ = json.Unmarshal(in.ToolChoice, &named) // anything else names no tool
		r.Tools = slices.DeleteFunc(r.Tools, func(t pool.Tool) bool { return t.Name != named.Function.Name })
	}
	if len(r.Tools) == 0 {
		return invalid("tool_choice", "must be auto or none, or else required or a function that is among the tools")
	}
	r.ToolChoice = pool.ToolRequired
	return nil
}

// content is a message's content: a string, a list of parts, or null.
type content struct {
	text   string
	images []pool.Image
}

type contentPart struct {
	Type     string          `json:"type"`
	Text     string          `json:"text"`
	Refusal  string          `json:"refusal"`
	ImageURL json.RawMessage `json:"image_url"`
}

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] == '"' && bytes.IndexByte(data, '\\') < 0 && utf8.Valid(data) {
		c.text = string(data[1 : len(data)-1]) // the common case needs no second decoder
		return nil
	}
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []contentPart
	if err := json.Unmarshal(data, &parts); err != nil {
		return err
	}
	var texts []string
	for _, part := range parts {
		switch part.Type {
		case "text", "refusal":
			texts = append(texts, part.Text+part.Refusal)
		case "image_url":
			image, err := readImage(part.url())
			if err != nil {
				return err
			}
			c.images = append(c.images, image)
		default:
			return invalid("messages", "hold a part of type %.40q, and only text and image_url are supported", part.Type)
		}
	}
	c.text = strings.Join(texts, "\n")
	return nil
}

// url returns the image's URL, which is sent in an object or bare. It is empty if it is neither.
func (p *contentPart) url() string {
	var image struct{ URL string }
	if json.Unmarshal(p.ImageURL, &image) != nil {
		_ = json.Unmarshal(p.ImageURL, &image.URL)
	}
	return image.URL
}
