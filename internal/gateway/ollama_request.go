package gateway

import (
	"cmp"
	"encoding/json"
	"net/http"
	"time"

	"tandem/pool"
)

// ollamaRequest holds the fields of both /api/chat and /api/generate.
type ollamaRequest struct {
	Model       string          `json:"model"`
	User        string          `json:"user"`
	Stream      *bool           `json:"stream"`
	Format      json.RawMessage `json:"format"`
	Think       any             `json:"think"`
	KeepAlive   any             `json:"keep_alive"`
	Logprobs    bool            `json:"logprobs"`
	TopLogprobs whole           `json:"top_logprobs"`
	Options     struct {
		settings
		NumPredict whole `json:"num_predict"`
		NumCtx     whole `json:"num_ctx"`
	} `json:"options"`

	Messages []ollamaMessage `json:"messages"`
	Tools    []toolField     `json:"tools"`

	Prompt   string   `json:"prompt"`
	Suffix   string   `json:"suffix"`
	System   string   `json:"system"`
	Images   []string `json:"images"`
	Raw      bool     `json:"raw"`
	Template string   `json:"template"`
	Context  []int    `json:"context"`
}

type ollamaMessage struct {
	Role       string          `json:"role"`
	Content    string          `json:"content"`
	Thinking   string          `json:"thinking"`
	Images     []string        `json:"images"`
	ToolCalls  []toolCallField `json:"tool_calls"`
	ToolCallID string          `json:"tool_call_id"`
	ToolName   string          `json:"tool_name"`
}

func (g *gateway) ollamaChat(w http.ResponseWriter, r *http.Request)     { g.ollamaCall(w, r, false) }
func (g *gateway) ollamaGenerate(w http.ResponseWriter, r *http.Request) { g.ollamaCall(w, r, true) }

func (g *gateway) ollamaCall(w http.ResponseWriter, r *http.Request, generate bool) {
	var request ollamaRequest
	var c call
	err := decode(r, &request)
	c.model, c.user, c.stream = request.Model, request.User, request.Stream == nil || *request.Stream
	if err == nil {
		err = request.read(&c.Request, generate)
	}
	c.unload = request.unloads()
	g.answer(w, r, &c, err, &ollamaResponder{stream: stream{w: w, on: c.stream}, model: c.model, generate: generate, began: time.Now()})
}

func (in *ollamaRequest) read(r *pool.Request, generate bool) (err error) {
	if generate {
		err = in.readPrompt(r)
	} else {
		err = in.readChat(r)
	}
	if err != nil {
		return err
	}
	in.Options.apply(r)
	r.MaxTokens, r.Context = max(0, int(in.Options.NumPredict)), max(0, int(in.Options.NumCtx))
	if r.Think, err = readThink("think", in.Think); err != nil {
		return err
	}
	return cmp.Or(setLogprobs(r, in.Logprobs, in.TopLogprobs), in.readFormat(r))
}

func (in *ollamaRequest) readChat(r *pool.Request) (err error) {
	r.Messages = make([]pool.Message, len(in.Messages))
	for i := range in.Messages {
		if r.Messages[i], err = in.Messages[i].read(); err != nil {
			return err
		}
	}
	r.Tools, err = readTools(in.Tools)
	return err
}

// readPrompt makes a chat of the prompt, as Ollama does, unless the text is to be continued as it is.
func (in *ollamaRequest) readPrompt(r *pool.Request) error {
	asIs := in.Raw || in.Suffix != ""
	switch {
	case in.Template != "":
		return invalid("template", "is not supported: apply it yourself and send the result with raw")
	case len(in.Context) > 0:
		return invalid("context", "is not supported: send the conversation to /api/chat")
	case asIs && len(in.Images) > 0, in.Raw && in.System != "":
		return invalid("", "raw text takes no system prompt and no images")
	case asIs:
		r.Prompt, r.Suffix = in.Prompt, in.Suffix
		return nil
	case in.Prompt == "" && len(in.Images) == 0:
		return nil
	}
	if in.System != "" {
		r.Messages = append(r.Messages, pool.Message{Role: "system", Content: in.System})
	}
	prompt, err := (&ollamaMessage{Role: "user", Content: in.Prompt, Images: in.Images}).read()
	r.Messages = append(r.Messages, prompt)
	return err
}

func (in *ollamaMessage) read() (m pool.Message, err error) {
	m = pool.Message{Content: in.Content, Thinking: in.Thinking, ToolCallID: in.ToolCallID, ToolName: in.ToolName}
	if m.Role, err = readRole(in.Role); err != nil {
		return m, err
	}
	for _, encoded := range in.Images {
		image, err := readImage(encoded)
		if err != nil {
			return m, err
		}
		m.Images = append(m.Images, image)
	}
	m.ToolCalls, err = readToolCalls(in.ToolCalls)
	return m, err
}

func (in *ollamaRequest) readFormat(r *pool.Request) error {
	switch format := string(in.Format); {
	case !given(in.Format) || format == `""`:
	case format == `"json"`:
		r.JSON = true
	case format[0] == '{':
		r.Schema = in.Format
	default:
		return invalid("format", `must be "json" or a JSON Schema object`)
	}
	return nil
}

// unloads reports whether keep_alive is zero, as a number or as a duration.
func (in *ollamaRequest) unloads() bool {
	if spelled, ok := in.KeepAlive.(string); ok {
		d, err := time.ParseDuration(spelled)
		return err == nil && d == 0
	}
	return in.KeepAlive == 0.0
}
