package gateway_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"tandem/internal/fakemodel"
)

func TestEveryDialectReachesEveryKind(t *testing.T) {
	const answer = "Two \"lines\",\n<b>é\u2028</b>"
	for _, kind := range kinds {
		within(t, kind, kind, func(r *rig) {
			r.script(fakemodel.Reply{Content: answer})
			for _, path := range []string{completions, chat, generate} {
				for _, stream := range []bool{false, true} {
					got := r.post(path, fmt.Sprintf(`{"model":"worker:latest","stream":%t,"prompt":"Hello",%s,"novel":1}`, stream, hello))
					if r.ok(got); got.said() != answer {
						r.Errorf("%s, stream %t, said %q", path, stream, got.said())
					}
					r.expect(r.sent(), "model", "small", "messages.0.content", "Hello")
				}
			}
		})
	}
}

func TestReplyLayouts(t *testing.T) {
	within(t, "ollama", "ollama", func(r *rig) {
		r.script(fakemodel.Reply{Content: "a b", Thinking: "hm", Finish: "length", Logprob: -0.5})
		r.ok(r.post(completions, `{"model":"worker","logprobs":true,"top_logprobs":1,`+hello+`}`),
			"object", "chat.completion", "model", "small", "choices.0.message.role", "assistant",
			"choices.0.message.reasoning_content", "hm", "choices.0.finish_reason", "length", "usage.prompt_tokens", "1",
			"choices.0.logprobs.content.0.bytes.0", "97", "choices.0.logprobs.content.1.top_logprobs.0.logprob", "-0.5")

		r.script(fakemodel.Reply{Content: "a b"})
		got := r.post(completions, `{"model":"small","stream":true,"stream_options":{"include_usage":true},`+hello+`}`)
		r.ok(got, "#", "6", "0.choices.0.delta.role", "assistant", "2.choices.0.finish_reason", "", "3.choices.0.finish_reason", "stop",
			"4.choices", "[]", "4.usage.total_tokens", "3", "4.id", got.Get("0.id").Str, "5", "[DONE]")

		r.ok(r.post(chat, `{"model":"worker","format":"",`+hello+`}`), "#", "3", "0.done", "false", "0.model", "worker",
			"2.message.role", "assistant", "2.done", "true", "2.done_reason", "stop", "2.eval_count", "2")
	})
}

func TestSettingsCrossDialects(t *testing.T) {
	within(t, "OpenAI to Ollama", "ollama", func(r *rig) {
		r.ok(r.post(completions, `{"model":"small","temperature":0,"seed":7,"stop":"END","max_tokens":9,"max_completion_tokens":5,
			"reasoning_effort":"none","messages":[{"role":"developer","content":"Be brief"},{"role":"user","content":[
			{"type":"text","text":"a"},{"type":"image_url","image_url":{"url":"data:image/png;base64,aGk="}},{"type":"text","text":"b"}]}]}`))
		r.expect(r.sent(), "options.temperature", "0", "options.seed", "7", "options.stop", `["END"]`, "options.num_predict", "5",
			"think", "false", "messages.0.role", "system", "messages.1.content", "a\nb", "messages.1.images.0", "aGk=")

		r.ok(r.post(completions, `{"model":"small","stop":null,"seed":null,"response_format":null,"n":1,`+hello+`}`))
		r.expect(r.sent(), "options.temperature", "", "options.seed", "", "options.stop", "")

		r.ok(r.post(completions, `{"model":"Worker","repetition_penalty":1.2,"reasoning":{"effort":"none"},`+hello+`}`))
		r.expect(r.sent(), "options.repeat_penalty", "1.2", "think", "false")
	})
	within(t, "a window larger than any", "geniex", func(r *rig) {
		const request = `{"model":"small","options":{"num_ctx":100000},"prompt":"%s"}`
		r.ok(r.post(generate, fmt.Sprintf(request, "Hello")))
		r.expect(r.sent(), "nctx", "4096")
		r.refused(r.post(generate, fmt.Sprintf(request, strings.Repeat("word ", 9000))), http.StatusBadRequest, "shorten")
	})
	within(t, "Ollama to llama-server", "llamacpp", func(r *rig) {
		r.ok(r.post(generate, `{"model":"small","system":"Be brief","prompt":"Hello","keep_alive":"5m","options":{"top_k":40.0,"seed":-1,"stop":["x"]}}`))
		r.expect(r.sent(), "top_k", "40", "seed", "", "stop.0", "x", "messages.#.role", `["system","user"]`)

		r.ok(r.post(generate, `{"model":"small","raw":true,"prompt":"Once upon"}`))
		r.expect(r.sent(), "prompt", "Once upon", "messages", "")
	})
}

const weather = `"tools":[{"type":"function","function":{"name":"weather","parameters":{"type":"object","properties":{"town":{"type":"string"},"day":{"type":"integer"}}}}},
	{"type":"function","function":{"name":"clock"}}]`

func TestToolsCrossDialects(t *testing.T) {
	calls := fakemodel.Reply{ToolCalls: []fakemodel.ToolCall{{Name: "weather", Arguments: `{"town":"Oslo"}`}, {Name: "clock", Arguments: "{\n}"}}}
	within(t, "OpenAI to Ollama", "ollama", func(r *rig) {
		r.script(calls)
		r.ok(r.post(completions, `{"model":"small",`+weather+`,`+hello+`}`), "choices.0.finish_reason", "tool_calls",
			"choices.0.message.tool_calls.0.function.arguments.@fromstr.town", "Oslo", "choices.0.message.tool_calls.1.type", "function")
		r.expect(r.sent(), "tools.0.function.parameters.properties.@keys", `["town","day"]`)
		r.ok(r.post(completions, `{"model":"small","stream":true,`+weather+`,`+hello+`}`), "#.choices.0.delta.tool_calls.0.index", "[0,1]")

		r.ok(r.post(completions, `{"model":"small","messages":[{"role":"user","content":"Hello"},
			{"role":"assistant","content":null,"tool_calls":[{"id":"c1","function":{"name":"weather","arguments":"{\"day\":2}"}}]},
			{"role":"tool","tool_call_id":"c1","content":"rain"}]}`))
		r.expect(r.sent(), "messages.1.tool_calls.0.function.arguments.day", "2", "messages.2.tool_name", "weather")
	})
	within(t, "Ollama to llama-server", "llamacpp", func(r *rig) {
		r.script(calls)
		r.ok(r.post(chat, `{"model":"small",`+weather+`,`+hello+`}`),
			"0.message.tool_calls.#.function.arguments", `[{"town":"Oslo"},{}]`, "1.done_reason", "stop")

	})
	within(t, "a named choice", "openai", func(r *rig) {
		r.script(fakemodel.Reply{ToolCalls: calls.ToolCalls[1:]})
		r.ok(r.post(completions, `{"model":"small","tool_choice":{"type":"function","function":{"name":"clock"}},`+weather+`,`+hello+`}`))
		r.expect(r.sent(), "tools.#.function.name", `["clock"]`, "tool_choice", "required")
	})
}

func TestABrokenStreamEndsInAnError(t *testing.T) {
	for name, broken := range map[string]fakemodel.Reply{
		"cut":     {Content: "a b", Cut: true},
		"unended": {Content: "a b", Unended: true},
		"event":   {Content: "a b", Error: "out of memory"},
	} {
		within(t, name, "ollama", func(r *rig) {
			broken.Delay = time.Second // or the pool hears of the break first, and fails over
			r.script(broken)
			r.ok(r.post(completions, `{"model":"small","stream":true,`+hello+`}`),
				"@reverse.0.error.code", "endpoint_failed", "#.choices.0.finish_reason", "[null,null,null]")

			got := r.post(chat, `{"model":"small",`+hello+`}`)
			r.ok(got, "#.done", "[false,false,false]")
			if message := got.Get("@reverse.0.error").Str; message == "" || !strings.Contains(got.said(), message) {
				r.Errorf("want the error as text and as the last line, got %s", got.Raw)
			}
		})
	}
}

func TestRefusals(t *testing.T) {
	within(t, "ollama", "ollama", func(r *rig) {
		for _, c := range []struct{ path, fields, words string }{
			{completions, `"messages":[]`, "messages must hold"},
			{completions, `"messages":"Hello"`, "messages must be a list"},
			{completions, `"messages":[{"role":"robot"}]`, `"robot"`},
			{completions, `"messages":[{"role":"user","content":[{"type":"input_audio"}]}]`, "input_audio"},
			{completions, `"messages":[{"role":"user","content":[{"type":"image_url","image_url":"https://example.invalid/a.png"}]}]`, "fetches no URL"},
			{completions, `"messages":[{"role":"assistant","tool_calls":[{"function":{"name":"a","arguments":"{"}}]}]`, "not a JSON object"},
			{completions, hello + `,"n":2`, "n must be 1"},
			{completions, hello + `,"temperature":"warm"`, "temperature must be a number"},
			{completions, hello + `,"max_tokens":1.5`, "max_tokens must be a whole number"},
			{completions, hello + `,"tool_choice":"required"`, "tool_choice"},
			{completions, hello + `,"reasoning_effort":{}`, "reasoning_effort"},
			{completions, hello + `,"response_format":{"type":"json_schema"}`, "schema is required"},
			{chat, hello + `,"format":{"type":"text"}`, "schema is not valid"},
			{chat, hello + `,"format":"yaml"`, "format must be"},
			{completions, hello + `,"json_schema":{}`, "inside response_format"},
			{chat, hello + `,`, "not valid JSON"},
			{generate, `"prompt":"a","context":[1]`, "/api/chat"},
			{generate, `"prompt":"a","template":"{{.Prompt}}"`, "raw"},
		} {
			r.refused(r.post(c.path, `{"model":"small",`+c.fields+`}`), http.StatusBadRequest, c.words)
		}
		r.refused(r.post("/v1/responses", `{}`), http.StatusNotFound, completions)
		r.refused(r.post(chat, `{`+hello+`}`), http.StatusBadRequest, "model is required")
		r.refused(r.post(chat, `{"model":"huge",`+hello+`}`), http.StatusNotFound, "huge")
		r.refused(r.post(chat, strings.Repeat(" ", 2<<20)), http.StatusRequestEntityTooLarge, "limit")
		if calls := r.endpoint.Calls(); len(calls) > 0 {
			r.Errorf("a refused request reached the endpoint: %s", calls[0].Body)
		}
	})
}

func TestAnEmptyCallGeneratesNothing(t *testing.T) {
	within(t, "ollama", "ollama", func(r *rig) {
		r.ok(r.post(generate, `{"model":"tandem","prompt":""}`), "#", "1", "0.done", "true", "0.done_reason", "load")
		r.ok(r.post(chat, `{"model":"small","messages":[],"stream":false}`), "done", "true", "message.role", "assistant")
		r.ok(r.post(generate, `{"model":"small","keep_alive":0}`), "0.done_reason", "stop")
		r.refused(r.post(generate, `{"model":"huge"}`), http.StatusNotFound, "huge")
		r.expect(r.get("/api/ps").Result, "models.0.name", "small")
		if len(r.endpoint.Calls()) > 0 {
			r.Error("a call reached the endpoint")
		}
	})
}

func TestAFullQueueSaysWhenToReturn(t *testing.T) {
	within(t, "ollama", "ollama", func(r *rig) {
		r.script(fakemodel.Reply{Content: "a", Delay: time.Second})
		var clients sync.WaitGroup
		for range 3 {
			clients.Go(func() { r.ok(r.post(chat, `{"model":"small",`+hello+`}`)) })
			synctest.Wait()
		}
		got := r.post(completions, `{"model":"small","stream":true,`+hello+`}`)
		if r.refused(got, http.StatusTooManyRequests, "waiting"); got.Header().Get("Retry-After") == "" {
			r.Error("no Retry-After")
		}
		clients.Wait()
	})
}

func TestACallWaitsOutAnOutage(t *testing.T) {
	within(t, "ollama", "ollama", func(r *rig) {
		r.endpoint.SetFault(fakemodel.Down)
		began := time.Now()
		r.refused(r.post(chat, `{"model":"small",`+hello+`}`), http.StatusServiceUnavailable, "no endpoint")
		if waited := time.Since(began); waited < patience {
			r.Errorf("gave up after %v", waited)
		}
		time.AfterFunc(patience/4, func() { r.endpoint.SetFault(fakemodel.None) })
		r.ok(r.post(chat, `{"model":"small",`+hello+`}`))
	})
}

func TestAPieceMayLieUnreadForThirtySeconds(t *testing.T) {
	within(t, "ollama", "ollama", func(r *rig) {
		began := time.Now()
		r.mux.ServeHTTP(&deafClient{ResponseRecorder: httptest.NewRecorder()}, posting(chat, `{"model":"small",`+hello+`}`))
		if waited := time.Since(began); waited != 30*time.Second {
			r.Errorf("the client was dropped after %v", waited)
		}
	})
}

func TestAStreamThatWaitsGetsAPieceEveryTenSeconds(t *testing.T) {
	within(t, "ollama", "ollama", func(r *rig) {
		pieces := func(delay time.Duration) int {
			r.script(fakemodel.Reply{Content: "{}", Delay: delay})
			return len(r.post(chat, `{"model":"small","format":"json",`+hello+`}`).Array())
		}
		if prompt, under, over := pieces(0), pieces(9999*time.Millisecond), pieces(10001*time.Millisecond); under != prompt || over != prompt+1 {
			r.Errorf("%d pieces at once, %d in just under 10 s, and %d in just over", prompt, under, over)
		}
	})
}

func TestALostClientFreesItsSlot(t *testing.T) {
	const body = `{"model":"small","stream":true,` + hello + `}`
	for name, serve := range map[string]func(*rig){
		"stops reading": func(r *rig) {
			r.mux.ServeHTTP(&deafClient{ResponseRecorder: httptest.NewRecorder()}, posting(completions, body))
		},
		"disconnects": func(r *rig) {
			ctx, cancel := context.WithTimeout(r.Context(), 5*time.Second)
			defer cancel()
			r.do(posting(completions, body).WithContext(ctx))
		},
	} {
		within(t, name, "ollama", func(r *rig) {
			r.script(fakemodel.Reply{Content: "on and on ", Endless: true, Delay: time.Second})
			began := time.Now()
			serve(r)
			synctest.Wait()
			if e := r.pool.Stats().Endpoints[0]; time.Since(began) > time.Minute || e.InFlight != 0 || !e.Up || r.endpoint.Stats().Active != 0 {
				r.Errorf("after %v the endpoint is %+v", time.Since(began), e)
			}
		})
	}
}
