package fakemodel

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"io"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

type object = map[string]any

// An exchange is one request to a server, with the server's state when it came.
type exchange struct {
	*Server
	cfg   Config
	fault Fault
	ctx   context.Context
	w     http.ResponseWriter
	call  Call
}

// ServeHTTP answers the routes of the server's kind.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	cfg, fault, life := s.state()
	if fault == Down {
		panic(http.ErrAbortHandler)
	}
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(life, cancel)()
	if fault == Trap {
		ctx = life
	}
	body, _ := io.ReadAll(r.Body)
	x := &exchange{s, cfg, fault, ctx, w, parseCall(r.URL.Path, body)}
	switch route := x.route(r.URL.Path); {
	case cfg.Key != "" && !x.isPublic(r.URL.Path) && r.Header.Get("Authorization") != "Bearer "+cfg.Key:
		x.refuse(http.StatusUnauthorized, "wrong key: "+r.Header.Get("Authorization"))
	case route == nil:
		http.NotFound(w, r)
	case r.Method == http.MethodPost && !x.findModel():
		x.refuse(http.StatusNotFound, fmt.Sprintf("model '%s' not found", x.call.Model))
	default:
		route()
	}
}

func (x *exchange) isPublic(path string) bool {
	return x.cfg.Kind == "llamacpp" && (path == "/health" || path == "/v1/models")
}

func (x *exchange) route(path string) func() {
	switch kind := x.cfg.Kind; {
	case kind == "ollama":
		return map[string]func(){
			"/api/version":  func() { x.send(object{"version": "0.24.0"}) },
			"/api/tags":     func() { x.send(object{"models": x.describe(x.cfg.Models)}) },
			"/api/ps":       x.listResident,
			"/api/show":     x.show,
			"/api/chat":     x.chat,
			"/api/generate": x.chat,
			"/api/embed":    x.embed,
		}[path]
	case path == "/health" && kind == "llamacpp", path == "/v1/" && kind == "geniex":
		return func() { x.send(object{"status": "ok"}) }
	case path == "/v1/models":
		return func() { x.send(object{"object": "list", "data": x.describe(x.cfg.Models)}) }
	case path == "/v1/chat/completions", path == "/v1/completions" && kind != "geniex":
		return x.chat
	case path == "/v1/embeddings" && kind != "geniex":
		return x.embed
	}
	return nil
}

func (x *exchange) findModel() bool {
	for _, name := range x.cfg.Models {
		if strings.TrimSuffix(name, ":latest") == strings.TrimSuffix(x.call.Model, ":latest") {
			x.call.Model = name
			return true
		}
	}
	return x.cfg.Kind == "llamacpp" // which answers to any name
}

func parseCall(path string, body []byte) Call {
	r := gjson.ParseBytes(body)
	c := Call{Model: cmp.Or(r.Get("model").Str, r.Get("name").Str), Path: path, Body: body}
	c.MaxTokens = int(cmp.Or(r.Get("options.num_predict").Int(), r.Get("max_completion_tokens").Int(), r.Get("max_tokens").Int()))
	for _, m := range r.Get("messages").Array() {
		text := m.Get("content").Str
		for _, part := range m.Get("content.#.text").Array() {
			text += part.Str
		}
		c.Messages = append(c.Messages, Message{m.Get("role").Str, text})
	}
	if prompt := r.Get("prompt").Str; prompt != "" {
		c.Messages = []Message{{Content: prompt}}
	}
	for _, text := range r.Get("input").Array() {
		c.Texts = append(c.Texts, text.Str)
	}
	for _, path := range []string{"format", "response_format.json_schema.schema", "json_schema"} {
		if schema := r.Get(path); schema.IsObject() {
			c.Schema = json.RawMessage(schema.Raw)
		}
	}
	return c
}

func (x *exchange) describe(names []string) []object {
	list := []object{}
	for _, name := range names {
		m := object{"id": name, "meta": object{"n_ctx": x.cfg.Window}}
		if x.cfg.Kind == "ollama" {
			digest, ok := x.cfg.Digests[name]
			if !ok {
				digest = fmt.Sprintf("%x", sha256.Sum256([]byte(name)))
			}
			m = object{"name": name, "model": name, "digest": digest, "size": 1 << 28}
		}
		if slices.Contains(x.cfg.Remote, name) {
			m["remote_host"] = "https://cloud.invalid"
		}
		list = append(list, m)
	}
	return list
}

func (x *exchange) listResident() {
	x.mu.Lock()
	names := slices.Clone(x.resident)
	x.mu.Unlock()
	x.send(object{"models": x.describe(names)})
}

func (x *exchange) show() {
	x.send(object{
		"capabilities": []string{"completion", "tools", "vision", "thinking", "embedding"},
		"model_info":   object{"general.architecture": "llama", "llama.context_length": x.cfg.Window},
	})
}

func (x *exchange) send(v any) {
	x.w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(x.w).Encode(v)
}

func (x *exchange) refuse(status int, message string) {
	x.w.WriteHeader(status)
	x.send(x.errorBody(status, message))
}

func (x *exchange) errorBody(status int, message string) object {
	switch x.cfg.Kind {
	case "ollama":
		return object{"error": message}
	case "geniex":
		return object{"code": -1, "error": message}
	}
	return object{"error": object{"code": status, "message": message, "type": "error"}}
}

// misbehaves acts out the faults that come before any work.
func (x *exchange) misbehaves() bool {
	if x.fault == Hang {
		<-x.ctx.Done()
		panic(http.ErrAbortHandler)
	}
	if x.fault == Fail {
		x.refuse(http.StatusInternalServerError, "the fake model failed")
	}
	return x.fault == Fail
}

func (x *exchange) embed() {
	var logged *Call
	if len(x.call.Texts) > 0 {
		logged = &x.call
	}
	defer x.begin(logged)()
	if x.misbehaves() {
		return
	}
	x.occupy(x.ctx, x.call, func() {
		sleep(x.ctx, x.cfg.Delay)
		embed := x.cfg.Embed
		if embed == nil {
			embed = hashWords
		}
		vectors, data, words := [][]float32{}, []object{}, 0
		for i, text := range x.call.Texts {
			vectors = append(vectors, embed(text))
			data = append(data, object{"index": i, "embedding": vectors[i]})
			words += len(strings.Fields(text))
		}
		if x.cfg.Kind == "ollama" {
			x.send(object{"embeddings": vectors, "prompt_eval_count": words})
		} else {
			x.send(object{"data": data, "usage": object{"prompt_tokens": words}})
		}
	})
}

// hashWords returns a unit vector that counts a text's words in 256 buckets.
func hashWords(text string) []float32 {
	vector := make([]float32, 256)
	words := strings.Fields(strings.ToLower(text))
	for _, word := range words {
		h := fnv.New32a()
		_, _ = io.WriteString(h, strings.Trim(word, `.,:;!?"'`))
		vector[h.Sum32()%256]++
	}
	for i, n := range vector {
		vector[i] = float32(math.Sqrt(float64(n) / float64(max(len(words), 1))))
	}
	return vector
}

func (x *exchange) chat() {
	if len(x.call.Messages) == 0 {
		x.occupy(x.ctx, x.call, func() { x.send(object{"done": true, "done_reason": "load"}) })
		return
	}
	reply, own := ownReply(x.cfg, x.call)
	if own {
		defer x.begin(nil)()
	} else {
		defer x.begin(&x.call)()
	}
	if x.misbehaves() {
		return
	}
	if !own {
		if reply = (Reply{Content: Greeting}); x.cfg.Reply != nil {
			reply = x.cfg.Reply(x.call)
		}
	}
	for key, values := range reply.Header {
		x.w.Header()[key] = values
	}
	if reply.Status != 0 {
		x.refuse(reply.Status, reply.Error)
		return
	}
	x.occupy(x.ctx, x.call, func() { x.generate(reply) })
}

func (x *exchange) generate(reply Reply) {
	var pieces []piece
	for _, word := range words(reply.Thinking) {
		pieces = append(pieces, piece{thinking: word})
	}
	for _, word := range words(reply.Content) {
		pieces = append(pieces, piece{content: word, logprob: reply.Logprob})
	}
	for i, call := range reply.ToolCalls {
		pieces = append(pieces, piece{tool: &call, index: i})
	}
	delay := cmp.Or(reply.Delay, x.cfg.Delay)
	if x.fault == Trap || len(pieces) == 0 {
		sleep(x.ctx, delay)
		delay = 0
	}
	for again := true; again; again = reply.Endless {
		for i, p := range pieces {
			sleep(x.ctx, delay/time.Duration(len(pieces)))
			if x.fault == Cut && i == len(pieces)/2 {
				panic(http.ErrAbortHandler)
			}
			x.push(p)
		}
	}
	switch {
	case reply.Cut:
		panic(http.ErrAbortHandler)
	case reply.Error != "":
		x.frame(x.errorBody(http.StatusInternalServerError, reply.Error))
	case !reply.Unended:
		x.end(cmp.Or(reply.Finish, "stop"), len(pieces))
	}
}

func words(text string) []string {
	return slices.DeleteFunc(strings.SplitAfter(text, " "), func(word string) bool { return word == "" })
}
