package pool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"github.com/sashabaranov/go-openai"
	"github.com/tidwall/gjson"
)

// fields are members of a request's JSON. go-openai's structs leave out zeros, lack the members that
// local servers add, and refuse some by the model's name, so every setting travels this way.
type fields map[string]any

func setField[T any](f fields, key string, value *T) {
	if value != nil {
		f[key] = *value
	}
}

// compatible is the part of OpenAI's dialect that llama-server, GenieX and hosted APIs share.
type compatible struct {
	wire
	base string // ends in /v1, or the like
}

// An exchange is the HTTP client that go-openai gets for one request.
type exchange struct {
	wire
	extra fields
	reply io.ReadCloser
}

func (x *exchange) Do(req *http.Request) (*http.Response, error) {
	if len(x.extra) > 0 {
		own, err := io.ReadAll(req.Body)
		if err != nil {
			return nil, err
		}
		extra, err := encode(x.extra)
		if err != nil {
			return nil, err
		}
		merged := append(append(bytes.TrimSuffix(bytes.TrimSpace(own), []byte("}")), ','), extra[1:]...)
		req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(merged)), nil }
		req.Body, _ = req.GetBody()
		req.ContentLength = int64(len(merged))
	}
	start := time.Now()
	resp, err := x.send(req)
	if _, answered := errors.AsType[*serverError](err); err != nil && !answered && x.cfg.dropsIdle && time.Since(start) < staleWithin {
		resp, err = x.resend(req, err)
	}
	if err == nil {
		x.reply = resp.Body
	}
	return resp, err
}

// staleWithin is how soon a connection that the server had already closed shows it.
const staleWithin = 250 * time.Millisecond

// resend tries a fresh connection. If none can be made, the first error stands: the request may have killed the server.
func (x *exchange) resend(req *http.Request, first error) (*http.Response, error) {
	if req.GetBody == nil || neverSent(first) {
		return nil, first
	}
	req = req.Clone(req.Context())
	req.Body, _ = req.GetBody()
	resp, err := x.send(req)
	if neverSent(err) {
		return nil, first
	}
	return resp, err
}

func (s compatible) client(extra fields) (*openai.Client, *exchange) {
	x := &exchange{wire: s.wire, extra: extra}
	config := openai.DefaultConfig("")
	config.BaseURL, config.HTTPClient = s.base, x
	config.EmptyMessagesLimit = 1 << 20 // keep-alive comments; the timeout limits a silence
	return openai.NewClientWithConfig(config), x
}

// commonFields has the settings that OpenAI's API defines, but for the token cap.
func commonFields(o *order) fields {
	f := fields{"stream_options": fields{"include_usage": true}}
	sampling := cmp.Or(o.Sampling, greedy)
	setField(f, "temperature", sampling.Temperature)
	setField(f, "top_p", sampling.TopP)
	setField(f, "seed", sampling.Seed)
	setField(f, "presence_penalty", sampling.PresencePenalty)
	setField(f, "frequency_penalty", sampling.FrequencyPenalty)
	if len(sampling.LogitBias) > 0 {
		f["logit_bias"] = sampling.LogitBias
	}
	if len(o.Stop) > 0 && !o.cfg.ignoresStop {
		f["stop"] = o.Stop
	}
	if o.Schema != nil {
		f["response_format"] = fields{"type": "json_schema", "json_schema": fields{"name": "reply", "schema": o.Schema}}
	} else if o.JSON {
		f["response_format"] = fields{"type": "json_object"}
	}
	if len(o.Tools) > 0 && o.cfg.hasToolChoice {
		if o.ToolChoice != "" {
			f["tool_choice"] = o.ToolChoice
		}
		if o.OneToolCall {
			f["parallel_tool_calls"] = false
		}
	}
	return f
}

func (f fields) askForLogprobs(o *order) {
	if o.wantsLogprobs() && o.Prompt == "" {
		f["logprobs"], f["top_logprobs"] = true, o.TopLogprobs
	}
}

func toOpenAIMessage(m Message) openai.ChatCompletionMessage {
	out := openai.ChatCompletionMessage{Role: m.Role, Content: m.Content, ReasoningContent: m.Thinking, ToolCallID: m.ToolCallID}
	for _, call := range m.ToolCalls {
		out.ToolCalls = append(out.ToolCalls, openai.ToolCall{
			ID: call.ID, Type: openai.ToolTypeFunction, Function: openai.FunctionCall{Name: call.Name, Arguments: string(call.Arguments)},
		})
	}
	if len(m.Images) == 0 {
		if m.Content == "" && len(m.ToolCalls) == 0 {
			out.Content = " " // go-openai would leave the member out, and servers require it
		}
		return out
	}
	for _, image := range m.Images {
		url := "data:" + http.DetectContentType(image) + ";base64," + base64.StdEncoding.EncodeToString(image)
		out.MultiContent = append(out.MultiContent,
			openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: url}})
	}
	if out.Content = ""; m.Content != "" {
		out.MultiContent = append(out.MultiContent, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeText, Text: m.Content})
	}
	return out
}

type eventStream interface {
	RecvRaw() ([]byte, error)
	Close() error
}

func openStream(ctx context.Context, client *openai.Client, o *order) (eventStream, error) {
	if o.Prompt != "" {
		return client.CreateCompletionStream(ctx, openai.CompletionRequest{Model: o.model.name, Prompt: o.Prompt, Suffix: o.Suffix})
	}
	req := openai.ChatCompletionRequest{Model: o.model.name}
	for _, m := range o.Messages {
		req.Messages = append(req.Messages, toOpenAIMessage(m))
	}
	for _, tool := range o.Tools {
		function := &openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters}
		if len(tool.Parameters) == 0 {
			function.Parameters, _ = safeParameters(tool)
		}
		req.Tools = append(req.Tools, openai.Tool{Type: openai.ToolTypeFunction, Function: function})
	}
	return client.CreateChatCompletionStream(ctx, req)
}

func (s compatible) stream(ctx context.Context, o *order, extra fields, out *collector) error {
	client, x := s.client(extra)
	events, err := openStream(ctx, client, o)
	if errors.Is(err, openai.ErrChatCompletionInvalidModel) || errors.Is(err, openai.ErrCompletionUnsupportedModel) {
		return badRequest(o.model.name + " does not take this kind of prompt")
	} else if err != nil {
		return err
	}
	defer events.Close()
	reader := eventReader{out: out}
	for {
		// The raw event is read, because go-openai takes an error event for an empty piece unless "error" comes first.
		event, err := events.RecvRaw()
		if apiErr, ok := errors.AsType[*openai.APIError](err); ok {
			text, _ := json.Marshal(fields{"error": apiErr})
			return eventError(string(text))
		}
		switch {
		case err == nil:
			if err := reader.read(string(event)); err != nil {
				return err
			}
		case out.reply.Finish != "":
			drain(x.reply)
			return reader.passToolCalls()
		case errors.Is(err, io.EOF): // which go-openai also returns for a stream that was cut
			return errCut
		default:
			return err
		}
	}
}

func eventError(event string) error {
	e := parseError(event)
	if status := int(gjson.Get(event, "error.code").Int()); status >= 400 && status < 600 {
		e.status = status
	}
	return e
}

// An eventReader turns events into pieces. Tool calls come in fragments, and are passed on whole.
type eventReader struct {
	out     *collector
	calls   []ToolCall
	indexes []int64
}

func (r *eventReader) read(event string) error {
	if !gjson.Valid(event) {
		return errors.New("an event of the reply is not JSON")
	}
	root := gjson.Parse(event)
	if root.Get("error").Type != gjson.Null {
		return eventError(event)
	}
	if usage := root.Get("usage"); usage.IsObject() {
		r.out.reply.PromptTokens = int(usage.Get("prompt_tokens").Int())
		r.out.reply.OutputTokens = int(usage.Get("completion_tokens").Int())
	}
	choice := root.Get("choices.0")
	delta := choice.Get("delta")
	r.out.reply.Finish = cmp.Or(choice.Get("finish_reason").Str, r.out.reply.Finish)
	for _, fragment := range delta.Get("tool_calls").Array() {
		r.addFragment(fragment)
		if err := r.out.progress(); err != nil {
			return err
		}
	}
	return r.out.add(Delta{
		Content:  cmp.Or(delta.Get("content").Str, delta.Get("refusal").Str, choice.Get("text").Str),
		Thinking: cmp.Or(delta.Get("reasoning_content").Str, delta.Get("reasoning").Str),
		Tokens:   readTokens(choice.Get("logprobs.content")),
	})
}

func (r *eventReader) addFragment(fragment gjson.Result) {
	index, id := fragment.Get("index").Int(), fragment.Get("id").Str
	i := len(r.calls) - 1
	for i >= 0 && r.indexes[i] != index {
		i--
	}
	if i < 0 || id != "" && r.calls[i].ID != "" && id != r.calls[i].ID { // some servers number every call 0
		i, r.calls, r.indexes = len(r.calls), append(r.calls, ToolCall{}), append(r.indexes, index)
	}
	call := &r.calls[i]
	call.ID = cmp.Or(call.ID, id)
	call.Name = cmp.Or(call.Name, fragment.Get("function.name").Str)
	call.Arguments = append(call.Arguments, fragment.Get("function.arguments").String()...)
}

func (r *eventReader) passToolCalls() error {
	if n := len(r.calls); n > 0 && r.out.reply.Finish == "length" && !isObject(r.calls[n-1].Arguments) {
		r.calls = r.calls[:n-1] // cut off, as the finish reason says
	}
	return r.out.add(Delta{ToolCalls: r.calls})
}

func (s compatible) embed(ctx context.Context, l *lease, req *EmbedRequest) (Embeddings, error) {
	client, _ := s.client(nil)
	resp, err := client.CreateEmbeddings(ctx, openai.EmbeddingRequest{
		Input: req.Texts, Model: openai.EmbeddingModel(l.model.name), EncodingFormat: openai.EmbeddingEncodingFormatFloat,
	})
	got := Embeddings{Usage: Usage{PromptTokens: resp.Usage.PromptTokens}, Vectors: make([][]float32, len(resp.Data))}
	for _, item := range resp.Data {
		if item.Index >= 0 && item.Index < len(got.Vectors) {
			got.Vectors[item.Index] = item.Embedding
		}
	}
	return got, err
}

func (compatible) load(ctx context.Context, l *lease) error {
	if !l.cold {
		return nil
	}
	return l.ping(ctx)
}

// A listing is the reply of /v1/models, with llama-server's additions.
type listing struct {
	Data []struct {
		ID           string
		Aliases      []string
		Meta, Status json.RawMessage
	}
}
