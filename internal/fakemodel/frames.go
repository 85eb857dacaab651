package fakemodel

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// A piece is one token of a reply, or one tool call.
type piece struct {
	content, thinking string
	logprob           float64
	tool              *ToolCall
	index             int
}

// frame writes one line or event of a stream, in the server's own framing.
func (x *exchange) frame(v any) {
	data, _ := json.Marshal(v)
	x.write(data)
}

func (x *exchange) write(data []byte) {
	layout := "data: %s\n\n"
	switch x.cfg.Kind {
	case "ollama":
		layout = "%s\n"
	case "geniex":
		layout = "data:%s\n\n"
	}
	_, _ = fmt.Fprintf(x.w, layout, data)
	_ = http.NewResponseController(x.w).Flush()
}

func (x *exchange) logprobs(p piece) []object {
	asked := gjson.GetManyBytes(x.call.Body, "logprobs", "n_probs", "top_logprobs")
	if p.content == "" || x.cfg.Kind == "geniex" || !asked[0].Bool() && !asked[1].Bool() {
		return nil
	}
	token := object{"token": p.content, "logprob": p.logprob}
	if asked[1].Bool() || asked[2].Bool() {
		token["top_logprobs"] = []object{{"token": p.content, "logprob": p.logprob}}
	}
	return []object{token}
}

func (x *exchange) push(p piece) {
	switch {
	case x.call.Path == "/api/generate":
		x.frame(object{"response": p.content, "thinking": p.thinking, "logprobs": x.logprobs(p), "done": false})
	case x.call.Path == "/api/chat":
		message := object{"role": "assistant", "content": p.content, "thinking": p.thinking}
		if p.tool != nil {
			message["tool_calls"] = []object{{"function": object{"name": p.tool.Name, "arguments": json.RawMessage(p.tool.Arguments)}}}
		}
		x.frame(object{"message": message, "logprobs": x.logprobs(p), "done": false})
	case x.call.Path == "/v1/completions":
		x.choice(object{"text": p.content})
	case p.tool != nil:
		arguments := p.tool.Arguments
		x.toolFragment(object{"index": p.index, "id": fmt.Sprint("call_fake_", p.index), "type": "function",
			"function": object{"name": p.tool.Name, "arguments": arguments[:len(arguments)/2]}})
		x.toolFragment(object{"index": p.index, "function": object{"arguments": arguments[len(arguments)/2:]}})
	default:
		x.choice(object{
			"delta":    object{"content": p.content, "reasoning_content": p.thinking},
			"logprobs": object{"content": x.logprobs(p)},
		})
	}
}

func (x *exchange) choice(c object) { x.frame(object{"choices": []object{c}}) }

func (x *exchange) toolFragment(f object) {
	x.choice(object{"delta": object{"tool_calls": []object{f}}})
}

func (x *exchange) end(finish string, tokens int) {
	prompt := 0
	for _, m := range x.call.Messages {
		prompt += len(strings.Fields(m.Content))
	}
	if x.cfg.Kind == "ollama" {
		x.frame(object{"done": true, "done_reason": finish, "prompt_eval_count": prompt, "eval_count": tokens})
		return
	}
	x.choice(object{"delta": object{}, "finish_reason": finish})
	x.frame(object{"choices": []object{}, "usage": object{"prompt_tokens": prompt, "completion_tokens": tokens}})
	x.write([]byte("[DONE]"))
}
