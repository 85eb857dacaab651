package gateway

import (
	"net/http"
	"time"

	"tandem/pool"
)

const jsonLines = "application/x-ndjson"

// An ollamaResponder writes the reply of /api/chat or /api/generate, whole or one object a line.
type ollamaResponder struct {
	stream
	model     string // as the client named it, since clients key on that
	generate  bool
	began     time.Time
	toolCalls int // sent so far
	scratch   text
}

func (r *ollamaResponder) delta(d pool.Delta) error {
	r.scratch = r.open(&d).raw(`,"done":false}` + "\n")
	return r.send(jsonLines, r.scratch)
}

func (r *ollamaResponder) finish(o *outcome) {
	var d pool.Delta
	if !r.on {
		d = o.whole()
	}
	reason := o.Finish
	if reason == "tool_calls" {
		reason = "stop"
	}
	t := r.open(&d).raw(`,"done":true`).field("done_reason", reason).
		raw(`,"total_duration":`).int(int64(time.Since(r.began))).
		raw(`,"load_duration":`).int(int64(o.Waited)).
		raw(`,"prompt_eval_count":`).int(int64(o.PromptTokens)).
		raw(`,"eval_count":`).int(int64(o.OutputTokens)).
		raw(`,"eval_duration":`).int(int64(o.Took)).
		task(o.task).raw("}\n")
	if r.on {
		_ = r.send(jsonLines, t) // a client that has gone cannot be told
	} else {
		sendJSON(r.w, http.StatusOK, t)
	}
}

// fail ends a stream with an error line. Open WebUI drops those, so the text says it first.
func (r *ollamaResponder) fail(f *failure) {
	if !r.started {
		f.send(r.w, ollamaError(f))
		return
	}
	_ = r.delta(pool.Delta{Content: "\n\n[Error: " + f.message + "]"})
	_ = r.send(jsonLines, append(ollamaError(f), '\n'))
}

func (r *ollamaResponder) open(d *pool.Delta) text {
	if r.scratch == nil {
		r.scratch = make(text, 0, 384+len(d.Content))
	}
	t := r.scratch[:0].raw(`{"model":`).str(r.model).raw(`,"created_at":"`)
	t = time.Now().UTC().AppendFormat(t, time.RFC3339Nano)
	if r.generate {
		t = t.raw(`","response":`).str(d.Content).field("thinking", d.Thinking)
	} else {
		t = t.raw(`","message":{"role":"assistant","content":`).str(d.Content).field("thinking", d.Thinking)
		t = r.calls(t, d.ToolCalls).raw("}")
	}
	if len(d.Tokens) > 0 {
		t = t.raw(`,"logprobs":`).tokens(d.Tokens, true)
	}
	return t
}

func (r *ollamaResponder) calls(t text, calls []pool.ToolCall) text {
	if len(calls) == 0 {
		return t
	}
	t = t.raw(`,"tool_calls":[`)
	for i, call := range calls {
		t = t.comma(i).raw(`{"id":`).str(call.ID).raw(`,"function":{"index":`).int(int64(r.toolCalls)).
			raw(`,"name":`).str(call.Name).raw(`,"arguments":`).compact(call.Arguments).raw("}}")
		r.toolCalls++
	}
	return t.raw("]")
}
