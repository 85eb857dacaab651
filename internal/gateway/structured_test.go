package gateway_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"tandem/internal/fakemodel"
)

const (
	codeSchema = `{"type":"object","properties":{"why":{"type":"string"},"code":{"type":"string","pattern":"^(?:[A-Z]+)$"}},"required":["why","code"]}`
	codeValue  = `{"why":"w","code":"AB"}`

	openAIFormat = `"response_format":{"type":"json_schema","json_schema":{"name":"n","schema":` + codeSchema + `}}`
	ollamaFormat = `"format":` + codeSchema
)

func TestRepliesFitTheSchemaOnEveryKind(t *testing.T) {
	for _, kind := range kinds {
		within(t, kind, kind, func(r *rig) {
			for path, format := range map[string]string{completions: openAIFormat, chat: ollamaFormat} {
				r.script(fakemodel.Reply{Content: `{"why":"w","code":"ab"}`}, fakemodel.Reply{Content: "Sure:\n```json\n{'why': 'w', 'code': 'AB'}\n```"})
				got := r.post(path, `{"model":"small","stream":true,`+format+`,`+hello+`}`)
				if r.ok(got); got.said() != codeValue {
					r.Errorf("%s said %q", path, got.said())
				}
				if correction := r.sent().Get("messages.@reverse.0.content").Str; !strings.Contains(correction, "code must match") {
					r.Errorf("the retry did not name the failing path: %q", correction)
				}
			}
			for _, call := range r.endpoint.Calls() {
				if strings.Contains(string(call.Schema), "pattern") {
					r.Errorf("a pattern reached the grammar: %s", call.Schema)
				}
			}
		})
	}
}

func TestStructuredReplies(t *testing.T) {
	const request = `{"model":"small",` + openAIFormat + `,` + hello
	within(t, "a clean reply is untouched, and every attempt is counted", "ollama", func(r *rig) {
		r.script(fakemodel.Reply{Content: "no"}, fakemodel.Reply{Content: `{"a": 1.50}`})
		r.ok(r.post(chat, `{"model":"small","stream":false,"format":"json",`+hello+`}`), "message.content", `{"a": 1.50}`, "eval_count", "3")
	})
	within(t, "an OpenAI client's descriptions reach the model", "ollama", func(r *rig) {
		const described = `{"$defs":{"Sum":{"properties":{"description":{"description":"in cents"}}}},"$ref":"#/$defs/Sum"}`
		r.script(fakemodel.Reply{Content: `{}`})
		r.ok(r.post(completions, `{"model":"small","response_format":{"type":"json_schema","json_schema":{"schema":`+described+`}},
			"messages":[{"role":"system","content":"Be brief"},{"role":"user","content":"Hello"}]}`))
		r.expect(r.sent(), "messages.#", "2", "messages.0.content", "Be brief\n\nReply in JSON. What its parts mean:\n- description: in cents")
		r.ok(r.post(chat, `{"model":"small","format":`+described+`,`+hello+`}`))
		r.expect(r.sent(), "messages.#.content", `["Hello"]`)
	})
	within(t, "no finish reason is made up", "geniex", func(r *rig) {
		r.script(fakemodel.Reply{Content: `{}`, Finish: "content_filter"})
		r.ok(r.post(completions, `{"model":"small","response_format":{"type":"json_object"},`+hello+`}`), "choices.0.finish_reason", "content_filter")
	})
	within(t, "attempts are bounded", "geniex", func(r *rig) {
		r.script(fakemodel.Reply{Content: `{"why":"w"}`})
		got := r.post(completions, request+`}`)
		r.refused(got, http.StatusBadGateway, "code is missing")
		if calls := len(r.endpoint.Calls()); calls != 3 || got.Header().Get("X-Should-Retry") != "false" {
			r.Errorf("%d calls, headers %v", calls, got.Header())
		}
	})
	within(t, "only the client's own cap excuses a cut reply", "ollama", func(r *rig) {
		r.script(fakemodel.Reply{Content: `{"why":"w`, Finish: "length"})
		r.ok(r.post(completions, request+`,"max_tokens":4}`), "choices.0.finish_reason", "length", "choices.0.message.content", `{"why":"w`)
		r.refused(r.post(completions, request+`}`), http.StatusBadGateway, "truncated")
	})
	within(t, "a slow failure comes as an event", "geniex", func(r *rig) {
		r.script(fakemodel.Reply{Content: "no", Delay: 15 * time.Second})
		got := r.post(completions, request+`,"stream":true}`)
		if r.ok(got, "@reverse.0.error.code", "bad_reply"); got.said() != "" {
			r.Errorf("a failed attempt leaked: %q", got.said())
		}
	})
	within(t, "a tool call needs no format", "llamacpp", func(r *rig) {
		r.script(fakemodel.Reply{ToolCalls: []fakemodel.ToolCall{{Name: "clock", Arguments: "{}"}}})
		r.ok(r.post(completions, request+`,`+weather+`}`), "choices.0.finish_reason", "tool_calls")
	})
}
