package gateway

import (
	"bytes"
	"cmp"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"

	"tandem/pool"
)

const eventStream = "text/event-stream"

// An openAIResponder writes a chat completion, whole or as server-sent events.
type openAIResponder struct {
	stream
	model        string // the one that answers, once that is known
	id           uint64
	created      int64
	includeUsage bool
	toolCalls    int // sent so far
	scratch      text
}

func newOpenAIResponder(w http.ResponseWriter, c *call, includeUsage bool) *openAIResponder {
	return &openAIResponder{
		stream: stream{w: w, on: c.stream}, model: c.model,
		id: rand.Uint64(), created: time.Now().Unix(), includeUsage: includeUsage,
	}
}

func (r *openAIResponder) delta(d pool.Delta) error {
	r.model = cmp.Or(d.Model, r.model)
	t := r.openDelta().raw(`"content":`).str(d.Content)
	t = r.closeChoice(r.extras(t, &d).raw("}"), d.Tokens, "")
	r.scratch = t.raw("}\n\n")
	return r.send(eventStream, r.scratch)
}

func (r *openAIResponder) finish(o *outcome) {
	r.model = cmp.Or(o.Model, r.model)
	if !r.on {
		r.sendWhole(o)
		return
	}
	t := r.closeChoice(r.openDelta().raw("}"), nil, o.Finish).task(o.task).raw("}\n\n")
	if r.includeUsage {
		t = openAIUsage(r.openChunk(t).raw(`,"choices":[]`), &o.Usage).raw("}\n\n")
	}
	_ = r.send(eventStream, t.raw("data: [DONE]\n\n")) // a client that has gone cannot be told
}

func (r *openAIResponder) sendWhole(o *outcome) {
	buffer := buffers.Get().(*bytes.Buffer)
	defer recycle(buffer)
	buffer.Grow(1024 + len(o.Content))
	t := r.open(buffer.AvailableBuffer(), "chat.completion").raw(`,"choices":[{"index":0,"message":{"role":"assistant","content":`)
	if o.Content == "" && len(o.ToolCalls) > 0 {
		t = t.raw("null")
	} else {
		t = t.str(o.Content)
	}
	d := o.whole()
	t = r.closeChoice(r.extras(t, &d).raw("}"), o.Tokens, o.Finish)
	sendJSON(r.w, http.StatusOK, openAIUsage(t, &o.Usage).task(o.task).raw("}"))
}

// fail ends a stream with an error event, and with neither a finish reason nor [DONE].
func (r *openAIResponder) fail(f *failure) {
	if !r.started {
		f.send(r.w, openAIError(f))
		return
	}
	_ = r.send(eventStream, append(text("data: "), openAIError(f)...).raw("\n\n"))
}

func (r *openAIResponder) open(t text, object string) text {
	t = strconv.AppendUint(t.raw(`{"id":"chatcmpl-`), r.id, 36)
	return t.raw(`","object":"`).raw(object).raw(`","created":`).int(r.created).raw(`,"model":`).str(r.model)
}

func (r *openAIResponder) openChunk(t text) text {
	return r.open(t.raw("data: "), "chat.completion.chunk")
}

// openDelta starts a chunk, after the one that names the role if this is the first.
func (r *openAIResponder) openDelta() text {
	const choice = `,"choices":[{"index":0,"delta":{`
	t := r.scratch[:0]
	if !r.started {
		t = r.openChunk(t).raw(choice).raw(`"role":"assistant","content":""}`)
		t = r.closeChoice(t, nil, "").raw("}\n\n")
	}
	return r.openChunk(t).raw(choice)
}

// extras appends what a message holds besides its content.
func (r *openAIResponder) extras(t text, d *pool.Delta) text {
	t = t.field("reasoning_content", d.Thinking)
	if len(d.ToolCalls) == 0 {
		return t
	}
	t = t.raw(`,"tool_calls":[`)
	for i, call := range d.ToolCalls {
		t = t.comma(i).raw(`{"id":`).str(call.ID)
		if r.on {
			t = t.raw(`,"index":`).int(int64(r.toolCalls))
			r.toolCalls++
		}
		t = t.raw(`,"type":"function","function":{"name":`).str(call.Name).raw(`,"arguments":`).str(string(call.Arguments)).raw("}}")
	}
	return t.raw("]")
}

func (r *openAIResponder) closeChoice(t text, tokens []pool.Token, finish string) text {
	if len(tokens) > 0 {
		t = t.raw(`,"logprobs":{"content":`).tokens(tokens, true).raw("}")
	}
	if finish == "" {
		return t.raw(`,"finish_reason":null}]`)
	}
	return t.field("finish_reason", finish).raw("}]")
}

func openAIUsage(t text, u *pool.Usage) text {
	return t.raw(`,"usage":{"prompt_tokens":`).int(int64(u.PromptTokens)).
		raw(`,"completion_tokens":`).int(int64(u.OutputTokens)).
		raw(`,"total_tokens":`).int(int64(u.PromptTokens + u.OutputTokens)).raw("}")
}
