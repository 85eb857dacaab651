package pool

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

var ollamaTraits = traits{
	clues: []clue{
		{"does not support", classUnsupported},
		{"missing data required for image input", classUnsupported},
		{"invalid json schema in format", classRequest},
		{"invalid format", classRequest},
		{"must be of type", classRequest},
		{"vocabulary required for format", classRequest}, // really a grammar that did not parse
		{"image: unknown format", classRequest},
		{"error parsing tool call", classOutput},
		{"requires more system memory", classCannotLoad},
		{"process has terminated", classCannotLoad},
		{"timed out waiting for llama", classCannotLoad},
		{"unable to load model", classCannotLoad},
		{"model failed to load", classCannotLoad},
		{"memory layout cannot be allocated", classCannotLoad},
		{"runner has unexpectedly stopped", classCrash},
		{"error was encountered while running the model", classCrash},
		{"server busy", classBusy},
		// From 0.30 it runs llama-server, and passes its errors on.
		{"exceeds the available context size", classTooLong},
		{"out-of-memory during startup", classCannotLoad},
		{"invalid tool call arguments", classOutput},
		{"output that does not match the expected", classOutput},
	},
	lacks: func(r *Request) string {
		if r.Sampling != nil && len(r.Sampling.LogitBias) > 0 {
			return "logit_bias"
		}
		return ""
	},
}

// ollama speaks Ollama's native API. Its OpenAI layer cannot pin a window or refuse a long prompt.
type ollama struct {
	wire
	root      string
	keepAlive float64 // seconds

	mu    sync.Mutex
	shown map[string]description // by name; asked for again when the digest changes
}

func newOllama(w wire) *ollama {
	root := strings.TrimSuffix(strings.TrimSuffix(w.cfg.URL, "/v1"), "/api")
	return &ollama{wire: w, root: root, keepAlive: w.cfg.KeepAlive.Seconds(), shown: map[string]description{}}
}

type ollamaRequest struct {
	Model       string          `json:"model"`
	Messages    []ollamaMessage `json:"messages,omitempty"`
	Prompt      string          `json:"prompt,omitempty"`
	Suffix      string          `json:"suffix,omitempty"`
	Raw         bool            `json:"raw,omitempty"`
	Input       []string        `json:"input,omitempty"`
	Dimensions  int             `json:"dimensions,omitempty"`
	Tools       []wireTool      `json:"tools,omitempty"`
	Format      json.RawMessage `json:"format,omitempty"`
	Think       any             `json:"think,omitempty"`
	Logprobs    bool            `json:"logprobs,omitempty"`
	TopLogprobs int             `json:"top_logprobs,omitempty"`
	Truncate    bool            `json:"truncate"`
	Shift       bool            `json:"shift"`
	KeepAlive   float64         `json:"keep_alive"`
	Options     ollamaOptions   `json:"options"`
}

// ollamaOptions embeds Sampling, whose JSON names are Ollama's.
type ollamaOptions struct {
	*Sampling
	Context   int      `json:"num_ctx"`
	Threads   int      `json:"num_thread,omitempty"`
	MaxTokens int      `json:"num_predict,omitempty"`
	Stop      []string `json:"stop,omitempty"`
}

type ollamaMessage struct {
	Role       string           `json:"role"`
	Content    string           `json:"content"`
	Thinking   string           `json:"thinking,omitempty"`
	Images     []Image          `json:"images,omitempty"`
	ToolCalls  []ollamaToolCall `json:"tool_calls,omitempty"`
	ToolName   string           `json:"tool_name,omitempty"`
	ToolCallID string           `json:"tool_call_id,omitempty"`
}

type ollamaToolCall struct {
	ID       string   `json:"id,omitempty"`
	Function ToolCall `json:"function"`
}

type wireTool struct {
	Type     string `json:"type"`
	Function Tool   `json:"function"`
}

// request has the settings that every request must repeat, or the model would be loaded again.
func (s *ollama) request(l *lease) *ollamaRequest {
	return &ollamaRequest{
		Model: l.model.name, KeepAlive: s.keepAlive,
		Options: ollamaOptions{Context: s.cfg.Context, Threads: s.cfg.Threads},
	}
}

func (s *ollama) chatRequest(o *order) *ollamaRequest {
	req := s.request(o.lease)
	req.Prompt, req.Suffix = o.Prompt, o.Suffix
	req.Raw = o.Prompt != "" && o.Suffix == "" // filling a gap needs the model's template
	req.Logprobs, req.TopLogprobs = o.wantsLogprobs(), o.TopLogprobs
	req.Options.Sampling, req.Options.MaxTokens = cmp.Or(o.Sampling, greedy), o.MaxTokens
	if req.Format = o.Schema; o.JSON && o.Schema == nil {
		req.Format = json.RawMessage(`"json"`)
	}
	if len(o.Stop) > 0 {
		// The option replaces the model's own stop words, which may be all that ends its turn.
		req.Options.Stop = append(o.Stop[:len(o.Stop):len(o.Stop)], o.stops...)
	}
	switch o.Think {
	case "", ThinkOn:
		req.Think = o.Think == ThinkOn
	case ThinkLow, ThinkMedium, ThinkHigh:
		req.Think = o.Think
	}
	req.Messages = make([]ollamaMessage, len(o.Messages))
	for i, m := range o.Messages {
		req.Messages[i] = ollamaMessage{m.Role, m.Content, m.Thinking, m.Images, nil, m.ToolName, m.ToolCallID}
		for _, call := range m.ToolCalls {
			req.Messages[i].ToolCalls = append(req.Messages[i].ToolCalls,
				ollamaToolCall{call.ID, ToolCall{Name: call.Name, Arguments: call.Arguments}})
		}
	}
	for _, tool := range o.Tools {
		req.Tools = append(req.Tools, wireTool{"function", tool})
	}
	return req
}

var lineBuffers = sync.Pool{New: func() any { return new([4096]byte) }}

func (s *ollama) chat(ctx context.Context, o *order, out *collector) error {
	path := "/api/chat"
	if o.Prompt != "" {
		path = "/api/generate"
	}
	reply, err := s.open(ctx, s.root+path, s.chatRequest(o))
	if err != nil {
		return err
	}
	defer reply.Close()
	buffer := lineBuffers.Get().(*[4096]byte)
	defer lineBuffers.Put(buffer)
	lines := bufio.NewScanner(reply)
	lines.Buffer(buffer[:], 16<<20)
	for lines.Scan() {
		done, err := readOllamaLine(lines.Text(), out)
		if err != nil {
			return cmp.Or(lines.Err(), err) // half a line is the cut's doing
		}
		if done {
			drain(reply)
			return nil
		}
	}
	if lines.Err() == nil && out.repeating() {
		return out.brokeDown("it repeated one token until the server gave up")
	}
	return cmp.Or(lines.Err(), errCut)
}

func readOllamaLine(line string, out *collector) (done bool, err error) {
	if line == "" {
		return false, nil
	}
	if line[0] != '{' || !gjson.Valid(line) {
		return false, errors.New("the reply is not Ollama's JSON: check the endpoint's url and kind")
	}
	var piece Delta
	var finish string
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "error":
			err = parseError(line)
		case "response":
			piece.Content = value.Str
		case "thinking":
			piece.Thinking = value.Str
		case "message":
			readOllamaMessage(value, &piece)
		case "logprobs":
			piece.Tokens = readTokens(value)
		case "done":
			done = value.Bool()
		case "done_reason":
			finish = value.Str
		case "prompt_eval_count":
			out.reply.PromptTokens = int(value.Int())
		case "eval_count":
			out.reply.OutputTokens = int(value.Int())
		case "load_duration":
			out.loaded = time.Duration(value.Int())
		}
		return err == nil
	})
	if err != nil {
		return false, err
	}
	if done {
		out.reply.Finish = cmp.Or(finish, "stop")
	}
	return done, out.add(piece)
}

func readOllamaMessage(message gjson.Result, piece *Delta) {
	message.ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "content":
			piece.Content = value.Str
		case "thinking":
			piece.Thinking = value.Str
		case "tool_calls":
			for _, call := range value.Array() {
				piece.ToolCalls = append(piece.ToolCalls, ToolCall{
					ID: call.Get("id").Str, Name: call.Get("function.name").Str,
					Arguments: json.RawMessage(call.Get("function.arguments").Raw),
				})
			}
		}
		return true
	})
}

// readTokens reads a list of log-probabilities, which has one shape in every dialect.
func readTokens(list gjson.Result) []Token {
	var tokens []Token
	for _, t := range list.Array() {
		tokens = append(tokens, Token{Text: t.Get("token").Str, Logprob: readLogprob(t.Get("logprob")), Top: readTokens(t.Get("top_logprobs"))})
	}
	return tokens
}

// readLogprob gives a number that JSON can hold. Null, which stands for minus infinity, must not read as zero: that is certainty.
func readLogprob(value gjson.Result) float64 {
	const impossible = -9999 // as OpenAI writes it
	if value.Type != gjson.Number {
		return impossible
	}
	return min(max(value.Num, impossible), 0)
}

func (s *ollama) embed(ctx context.Context, l *lease, e *EmbedRequest) (Embeddings, error) {
	req := s.request(l)
	req.Input, req.Truncate, req.Dimensions = e.Texts, e.Truncate, e.Dimensions
	var reply struct {
		Embeddings [][]float32
		Tokens     int `json:"prompt_eval_count"`
	}
	err := s.fetch(ctx, s.root+"/api/embed", req, &reply)
	return Embeddings{Usage: Usage{PromptTokens: reply.Tokens}, Vectors: reply.Embeddings}, err
}

// load sends a request with nothing to answer.
func (s *ollama) load(ctx context.Context, l *lease) error {
	if l.embedsOnly {
		return s.fetch(ctx, s.root+"/api/embed", s.request(l), nil)
	}
	return s.fetch(ctx, s.root+"/api/chat", s.request(l), nil)
}
