package pool_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tidwall/gjson"

	"tandem/internal/fakemodel"
	"tandem/pool"
)

// wantSent checks members of the last request that the first server got; "" means absent.
func (r *rig) wantSent(members map[string]string) {
	r.t.Helper()
	calls := r.servers[0].Calls()
	for path, want := range members {
		same(r.t, path, gjson.GetBytes(calls[len(calls)-1].Body, path).Raw, want)
	}
}

func TestDefaultsOnTheWire(t *testing.T) {
	want := map[string]map[string]string{
		"ollama": {
			"options": `{"temperature":0,"seed":42,"repeat_penalty":1,"num_ctx":4096,"num_predict":100}`,
			"think":   "false", "truncate": "false", "shift": "false", "keep_alive": "1800",
		},
		"llamacpp": {"temperature": "0", "seed": "42", "max_tokens": "100", "chat_template_kwargs.enable_thinking": "false"},
		"geniex":   {"top_k": "1", "seed": "42", "max_completion_tokens": "100", "nctx": "4096", "enable_think": "false"},
		"openai":   {"temperature": "0", "seed": "42", "max_tokens": "100", "top_k": "", "stream": "true"},
	}
	eachKind(t, func(t *testing.T, kind string) {
		fleet{{Kind: kind}}.run(t, func(t *testing.T, r *rig) {
			streamed := ""
			reply, err := r.Stream(t.Context(), ask("Say hello."), func(d pool.Delta) error { streamed += d.Content; return nil })
			same(t, "reply", []any{reply.Content, streamed, reply.Finish, reply.PromptTokens, reply.OutputTokens, err},
				[]any{fakemodel.Greeting, fakemodel.Greeting, "stop", 2, 5, nil})
			r.wantSent(want[kind])

			req := ask("Hello")
			req.Sampling, req.MaxTokens = &pool.Sampling{TopP: new(0.5)}, 5000
			r.chat(req)
			prefix := map[string]string{"ollama": "options."}[kind]
			r.wantSent(map[string]string{prefix + "top_p": "0.5", prefix + "temperature": "", prefix + "seed": ""})
			same(t, "cap", r.servers[0].Calls()[1].MaxTokens, 100)
		}, func(c *pool.Config) { c.Endpoints[0].MaxTokens = 100 })
	})
}

func TestSchemas(t *testing.T) {
	const form = `{"type":"object","properties":{"z":{"type":"string","pattern":"^(?:a)$"},"a":{"type":"integer"}},"required":["z","a"]}`
	eachKind(t, func(t *testing.T, kind string) {
		for _, ignores := range []bool{false, true} {
			fleet{{Kind: kind, Slots: 1, IgnoresSchema: ignores}}.run(t, func(t *testing.T, r *rig) {
				req := ask("Fill it.")
				req.Schema = json.RawMessage(form)
				enforced := !ignores && kind != "geniex"
				r.chat(req)
				same(t, "constrained", r.chat(req).Constrained, enforced)
				call := r.servers[0].Calls()[1]
				same(t, "quoted in the prompt", strings.Contains(call.Messages[0].Content, form), !enforced)
				same(t, "fields sent", gjson.GetBytes(call.Schema, "properties.@keys").Raw, map[bool]string{true: `["z","a"]`}[enforced])
				same(t, "pattern sent", strings.Contains(string(call.Schema), "pattern"), false)
				same(t, "probes", r.servers[0].Stats().Requests-2, map[bool]int{true: 1}[kind != "geniex"])
				same(t, "the caller's messages", req.Messages, ask("Fill it.").Messages)
			})
		}
	})
}

var weather = pool.Tool{Name: "weather", Parameters: json.RawMessage(`{"type":"object","properties":{"city":{"type":"string"}}}`)}

func TestToolsThinkingAndImages(t *testing.T) {
	calls := []fakemodel.ToolCall{{Name: "weather", Arguments: `{"city":"Oslo"}`}, {Name: "weather", Arguments: `{"city":"Rome"}`}}
	eachKind(t, func(t *testing.T, kind string) {
		fleet{{Kind: kind, Reply: always(fakemodel.Reply{Thinking: "Let me see", ToolCalls: calls})}}.run(t, func(t *testing.T, r *rig) {
			req := ask("Weather here?")
			req.Tools, req.Think = []pool.Tool{weather}, pool.ThinkOn
			if kind != "geniex" { // which reads only the last message's
				req.Messages[0].Images = []pool.Image{[]byte("GIF89a")}
			}
			req.Messages = append(req.Messages,
				pool.Message{Role: "assistant", ToolCalls: []pool.ToolCall{{Name: "weather"}}}, pool.Message{Role: "tool", Content: "Where?"})
			reply := r.chat(req)
			if len(reply.ToolCalls) != 2 || reply.ToolCalls[0].ID == reply.ToolCalls[1].ID {
				t.Fatalf("reply = %+v", reply)
			}
			same(t, "reply", []string{reply.Finish, reply.Thinking, string(reply.ToolCalls[1].Arguments)},
				[]string{"tool_calls", "Let me see", `{"city":"Rome"}`})
			r.wantSent(map[string]string{
				"tools.0.function.name": `"weather"`, "messages.1.tool_calls.0.id": `"call_1_0"`, "messages.2.tool_call_id": `"call_1_0"`,
			})
			if kind == "ollama" {
				r.wantSent(map[string]string{"messages.0.images": `["R0lGODlh"]`, "messages.2.tool_name": `"weather"`, "think": "true"})
			} else if kind != "geniex" {
				r.wantSent(map[string]string{"messages.0.content.0.image_url.url": `"data:image/gif;base64,R0lGODlh"`})
			}
			req.OneToolCall = true
			same(t, "calls when one is wanted", len(r.chat(req).ToolCalls), 1)
		})
	})
}

func TestARequiredToolCallOnServersWithoutThatSetting(t *testing.T) {
	for kind, content := range map[string]string{
		"ollama":   `{"name": "weather", "arguments": {"city":"Oslo"}}`,
		"llamacpp": `<think>{"city":"Rome"}</think> {'city': 'Oslo'}`,
		"geniex":   "Here:\n```json\n{\"name\": \"weather\", \"arguments\": {\"city\":\"Oslo\"}}\n```",
	} {
		fleet{{Kind: kind, Reply: always(fakemodel.Reply{Content: content})}}.run(t, func(t *testing.T, r *rig) {
			req := ask("Weather in Oslo?")
			req.Tools, req.ToolChoice = []pool.Tool{weather}, pool.ToolRequired
			var pieces []pool.Delta
			reply, err := r.Stream(t.Context(), req, func(d pool.Delta) error { pieces = append(pieces, d); return nil })
			if err != nil || len(pieces) != 1 || len(reply.ToolCalls) != 1 {
				t.Fatalf("reply %+v in pieces %+v, error %v", reply, pieces, err)
			}
			same(t, "reply", []string{reply.Content, reply.Finish, string(reply.ToolCalls[0].Arguments)}, []string{"", "tool_calls", `{"city":"Oslo"}`})
			same(t, "a schema forced it", r.servers[0].Calls()[0].Schema != nil, kind != "geniex")

			r.servers[0].Change(func(c *fakemodel.Config) { c.Reply = always(fakemodel.Reply{Content: `{"name":"other"}`}) })
			r.fails(req, pool.ErrBadOutput)
		})
	}
}

func TestWhatAnEndpointCannotHonourGoesElsewhereOrIsRefused(t *testing.T) {
	for word, edit := range map[string]func(*pool.Request){
		"logprobs":   func(r *pool.Request) { r.NeedLogprobs = true },
		"logit_bias": func(r *pool.Request) { r.Sampling = &pool.Sampling{LogitBias: map[string]float64{"7": -5}} },
		"raw":        func(r *pool.Request) { r.Messages, r.Prompt = nil, "Once" },
		"context":    func(r *pool.Request) { r.Context = 8000 },
		"images before": func(r *pool.Request) {
			r.Messages = append([]pool.Message{{Role: "user", Content: "Look.", Images: []pool.Image{[]byte("GIF89a")}}}, r.Messages...)
		},
	} {
		req := ask("Hello")
		edit(&req)
		fleet{{Kind: "geniex"}}.run(t, func(_ *testing.T, r *rig) { r.fails(req, pool.ErrBadRequest, word) })
		fleet{{Kind: "geniex"}, {Kind: "llamacpp", Delay: 500 * ms}}.run(t, func(t *testing.T, r *rig) {
			reply := r.chat(req)
			same(t, word, []any{reply.Endpoint, reply.Content, len(reply.Tokens) > 0}, []any{"b", fakemodel.Greeting, req.NeedLogprobs})
		})
	}
}

func TestBadRequestsReachNoEndpoint(t *testing.T) {
	fleet{{}}.run(t, func(t *testing.T, r *rig) {
		for _, edit := range []func(*pool.Request){
			func(r *pool.Request) { r.Messages = nil },
			func(r *pool.Request) { r.Tier = "" },
			func(r *pool.Request) { r.Prompt = "And messages" },
			func(r *pool.Request) { r.Schema = json.RawMessage(`{"type":`) },
			func(r *pool.Request) { r.ToolChoice = pool.ToolRequired },
			func(r *pool.Request) { r.Stop = []string{""} },
			func(r *pool.Request) { r.TopLogprobs = 21 },
		} {
			req := ask("Hello")
			edit(&req)
			r.fails(req, pool.ErrBadRequest)
		}
		r.fails(ask(strings.Repeat("word ", 20000)), pool.ErrTooLong, "4096")
		same(t, "requests", r.servers[0].Stats().Requests, 0)
	})
}

func TestAPromptThatAServerWouldClipIsTooLong(t *testing.T) {
	for _, kind := range []string{"geniex", "ollama"} { // the fake Ollama ignores truncate, as old ones do
		fleet{{Kind: kind}}.run(t, func(t *testing.T, r *rig) {
			r.fails(ask(strings.Repeat("word ", 4200)), pool.ErrTooLong)
			r.chat(ask(strings.Repeat("word ", 3000)))
			calls := r.servers[0].Calls()
			atMost(t, "the cap", calls[len(calls)-1].MaxTokens, 1096)
		})
	}
}

func TestAPromptTooLongForOneWindowGoesOnlyToALargerOne(t *testing.T) {
	refuses := fakemodel.Config{Window: 2048, Reply: always(fakemodel.Reply{Status: 400, Error: "the input length exceeds the context length"})}
	fleet{refuses, refuses, {}}.run(t, func(t *testing.T, r *rig) {
		same(t, "served by", r.chat(ask(strings.Repeat("word ", 3000))).Endpoint, "c")
		same(t, "attempts", len(r.observed()), 2)
	})
}

func TestStopSequencesOnAServerThatIgnoresThem(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	text := func(n int) (s string) {
		for range n {
			s += string("ab "[random.IntN(3)])
		}
		return s
	}
	echo := func(c fakemodel.Call) fakemodel.Reply { return fakemodel.Reply{Content: c.Last()} }
	fleet{{Kind: "geniex", Reply: echo}}.run(t, func(t *testing.T, r *rig) {
		for range 150 {
			req, streamed := ask(text(20)), ""
			req.Stop = []string{text(2 + random.IntN(3))}
			reply, err := r.Stream(t.Context(), req, func(d pool.Delta) error { streamed += d.Content; return nil })
			want, _, _ := strings.Cut(req.Messages[0].Content, req.Stop[0])
			if err != nil || reply.Content != want || streamed != want {
				t.Fatalf("%+v gave %q, streamed %q, error %v", req, reply.Content, streamed, err)
			}
		}
	})
}

func TestAHostedAPIThatRefusesOurOwnFields(t *testing.T) {
	picky := func(c fakemodel.Call) fakemodel.Reply {
		switch {
		case gjson.GetBytes(c.Body, "max_tokens").Exists():
			return fakemodel.Reply{Status: 400, Error: "'max_tokens' is not supported. Use 'max_completion_tokens' instead."}
		case gjson.GetBytes(c.Body, "temperature").Exists():
			return fakemodel.Reply{Status: 400, Error: "'temperature' does not support 0"}
		}
		return fakemodel.Reply{Content: "Fine"}
	}
	fleet{{Kind: "openai", Models: []string{"o3-mini"}, Reply: picky}}.run(t, func(t *testing.T, r *rig) {
		req := ask("Hello")
		req.MaxTokens = 9
		r.chat(req)
		r.chat(req)
		r.wantSent(map[string]string{"max_completion_tokens": "9"})
		same(t, "requests", len(r.servers[0].Calls()), 4)
		req.Sampling = &pool.Sampling{Temperature: new(0.0)}
		r.fails(req, pool.ErrBadRequest, "temperature") // the client's own wish is never dropped
	})
}

func TestEmbeddingsKeepToOneModel(t *testing.T) {
	embedder := func(name, digest string) fakemodel.Config {
		return fakemodel.Config{Models: []string{"small", "big", name}, Digests: map[string]string{name: digest}}
	}
	fleet{embedder("mini", "1"), embedder("other", "2"), embedder("mini", "3"), embedder("mini", "1")}.run(t, func(t *testing.T, r *rig) {
		req := pool.EmbedRequest{Texts: []string{"one", "two"}}
		r.servers[0].SetFault(fakemodel.Down)
		got, err := r.Embed(t.Context(), req)
		same(t, "embeddings", []any{got.Endpoint, got.Digest, len(got.Vectors), err}, []any{"d", "1", 2, nil})
		r.servers[3].SetFault(fakemodel.Down)
		_, err = r.Embed(t.Context(), req)
		wantError(t, err, pool.ErrUnavailable)
	})
}

func TestEmbeddingsCanBeShortened(t *testing.T) {
	for _, kind := range []string{"ollama", "llamacpp", "openai"} {
		fixed := func(string) []float32 { return []float32{3, 4, 9} }
		fleet{{Kind: kind, Models: []string{"small", "big", "mini"}, Embed: fixed}}.run(t, func(t *testing.T, r *rig) {
			got, err := r.Embed(t.Context(), pool.EmbedRequest{Texts: []string{"a", "b"}, Dimensions: 2})
			same(t, kind, []any{got.Vectors, err}, []any{[][]float32{{0.6, 0.8}, {0.6, 0.8}}, nil})
			_, err = r.Embed(t.Context(), pool.EmbedRequest{Texts: []string{"a"}, Dimensions: 4})
			wantError(t, err, pool.ErrBadRequest, "3 dimensions")
		})
	}
}

func TestModelsFollowTheServer(t *testing.T) {
	fleet{{Window: 2048, Digests: map[string]string{"small": "old"}}}.run(t, func(t *testing.T, r *rig) {
		m := r.Models(t.Context())
		same(t, "models", []any{m[0].Digest, m[0].Context, m[0].Resident, m[1].Name, m[1].Available}, []any{"old", 2048, true, "big", false})
		same(t, "missing", r.endpoint(0).Missing, []string{"big"})
		r.fails(patient(askTier(true), -1), pool.ErrNoModel, "ollama pull big")
		named := ask("Hello")
		named.Target = pool.Target{Model: "unheard"}
		r.fails(named, pool.ErrNoModel, "big, small")
		named.Target = pool.Target{Model: "small:latest", Digest: "old"}
		r.chat(named)

		r.servers[0].Change(func(c *fakemodel.Config) { c.Models, c.Digests = twoModels, map[string]string{"small": "new"} })
		time.Sleep(3 * time.Second)
		r.chat(askTier(true))
		same(t, "digest", r.Models(t.Context())[0].Digest, "new")
		r.fails(named, pool.ErrNoModel, "digest")
	}, func(c *pool.Config) { c.Endpoints[0].Planner = "big" })
}

func TestACloudModelMustBeConfiguredAsOne(t *testing.T) {
	models := []string{"small", "big:20b-cloud"}
	fleet{{Models: models, Remote: models}}.run(t, func(t *testing.T, r *rig) {
		r.fails(askTier(false), pool.ErrNoModel, "cloud")
		r.chat(askTier(true))
		same(t, "calls", len(r.servers[0].Calls()), 1)
	})
}

func TestValidate(t *testing.T) {
	for word, e := range map[string]pool.Endpoint{
		"url must look": {URL: "localhost:11434"},
		"goes in key":   {URL: "http://me:secret@host"},
		"kind must be":  {URL: "http://host", Kind: "vllm"},
		"no model":      {URL: "http://host", Kind: pool.Ollama},
		"slots":         {URL: "http://host", Kind: pool.Ollama, Worker: "m", Slots: -1},
		"key must be":   {URL: "http://host", Kind: pool.Ollama, Worker: "m", Key: "secret\nline"},
		"no embeddings": {URL: "http://host", Kind: pool.GenieX, Embedder: "m"},
	} {
		if err := e.Validate(); err == nil || !strings.Contains(err.Error(), word) || strings.Contains(err.Error(), "secret") {
			t.Errorf("error = %v, want one that says %q", err, word)
		}
	}
	twice := pool.Endpoint{URL: "http://host", Kind: pool.Ollama, Worker: "m"}
	if _, err := pool.New(pool.Config{Endpoints: []pool.Endpoint{twice, twice}}); err == nil {
		t.Error("one server listed twice was accepted")
	}
}

func TestLlamaServersHabits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := fakemodel.New(fakemodel.Config{Kind: "llamacpp"})
		began := time.Now()
		var posts atomic.Int64
		habits := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.URL.Path == "/props":
				fmt.Fprintf(w, `{"chat_template_caps":{"supports_tools":false},"is_sleeping":%t}`, time.Since(began) > time.Second)
			case r.Method == http.MethodPost && posts.Add(1)%2 == 1:
				panic(http.ErrAbortHandler) // a kept connection that it had closed
			default:
				server.ServeHTTP(w, r)
			}
		})
		r := &rig{t: t}
		var err error
		r.Pool, err = pool.New(pool.Config{
			Endpoints: []pool.Endpoint{{URL: "http://a/v1", Kind: pool.LlamaCpp, Worker: "any"}},
			Transport: fakemodel.Network{"a": habits}, Observe: r.observe,
		})
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		r.drive(3, 1, hello)
		same(t, "attempts", len(r.observed()), 3)
		req := ask("Weather?")
		req.Tools = []pool.Tool{weather}
		r.fails(req, pool.ErrBadRequest, "does not support tools")
		req = ask("As JSON, please.")
		req.JSON = true
		r.chat(req)
		same(t, "the schema of JSON mode", string(server.Calls()[3].Schema), `{"type":"object"}`)
		same(t, "resident", r.Models(t.Context())[0].Resident, true)
		time.Sleep(3 * time.Second)
		same(t, "resident while it sleeps", r.Models(t.Context())[0].Resident, false)
	})
}

func TestAWrongKeyShowsBeforeAnyCallToLlamaServer(t *testing.T) {
	fleet{{Kind: "llamacpp", Key: "right"}}.run(t, func(t *testing.T, r *rig) {
		same(t, "available", r.Models(t.Context())[0].Available, false)
		r.fails(ask("Hello"), pool.ErrUnavailable, "401")
	}, func(c *pool.Config) { c.Endpoints[0].Key = "wrong" })
}

func TestARoutersModelIsTheSameLoadedOrNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := fakemodel.New(fakemodel.Config{Kind: "llamacpp"})
		router := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/v1/models" {
				server.ServeHTTP(w, r)
				return
			}
			status, meta := "unloaded", "null"
			if len(server.Calls()) > 0 {
				status, meta = "loaded", `{"n_params":7,"n_ctx":512}`
			}
			fmt.Fprintf(w, `{"data":[{"id":"a","aliases":["quick"],"meta":%s,"status":{"value":%q,"args":["--model","/m/a.gguf"]}},
				{"id":"twin","status":{"value":"unloaded","args":["--model","C:\\m\\a.gguf"]}},
				{"id":"b","status":{"value":"unloaded","args":["--hf-repo","maker/b"]}}]}`, meta, status)
		})
		r := &rig{t: t}
		var err error
		r.Pool, err = pool.New(pool.Config{
			Endpoints: []pool.Endpoint{{URL: "http://a", Kind: pool.LlamaCpp, Worker: "quick", Planner: "twin", Embedder: "b", Coder: "absent"}},
			Transport: fakemodel.Network{"a": router},
		})
		if err != nil {
			t.Fatal(err)
		}
		defer r.Close()
		before := r.Models(t.Context())
		same(t, "missing", r.endpoint(0).Missing, []string{"absent"})
		same(t, "one file, another file", []bool{before[0].Digest == before[1].Digest, before[0].Digest == before[2].Digest}, []bool{true, false})
		r.chat(ask("Hello"))
		time.Sleep(3 * time.Second)
		after := r.Models(t.Context())[0]
		same(t, "once loaded", []any{before[0].Resident, after.Resident, after.Context, after.Digest}, []any{false, true, 512, before[0].Digest})
	})
}

// overSockets returns a pool on a real loopback server, and the count of its connections.
func overSockets(tb testing.TB, kind string) (*pool.Pool, *atomic.Int64) {
	var connections atomic.Int64
	server := httptest.NewUnstartedServer(fakemodel.New(fakemodel.Config{Kind: kind}))
	server.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			connections.Add(1)
		}
	}
	server.Start()
	tb.Cleanup(server.Close)
	p, err := pool.New(pool.Config{Endpoints: []pool.Endpoint{{URL: server.URL, Kind: pool.Kind(kind), Worker: "small"}}})
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(p.Close)
	return p, &connections
}

func TestConnectionsAreReused(t *testing.T) {
	eachKind(t, func(t *testing.T, kind string) {
		p, connections := overSockets(t, kind)
		for range 30 {
			if _, err := p.Chat(t.Context(), patient(ask("Hello"), time.Minute)); err != nil {
				t.Fatal(err)
			}
		}
		atMost(t, "connections for 30 calls", connections.Load(), 15)
	})
}
