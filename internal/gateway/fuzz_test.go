package gateway_test

import (
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"tandem/harness"
	"tandem/internal/fakemodel"
	"tandem/internal/fuzztext"
)

var requestWords = fuzztext.Words(`null|true|[]|{}|""|-1|1e999|9223372036854775807|\ud800|\u0000|"stream":true,|"model":"tandem",|"model":"mini",|"raw":true,|"suffix":"s",|"system":"s",|` +
	`"format":"json",|"format":{"type":"object"},|"response_format":{"type":"json_object"},|"tool_choice":"required",|"logprobs":true,|"think":"low",|"keep_alive":0,|"dimensions":2,|` +
	`"max_tokens":9223372036854775807,|"options":{"num_ctx":9223372036854775807},|"options":{"num_predict":9223372036854775807},|"logit_bias":{"1":1},|"stop":["{"],|"images":["aGk="],|` +
	`{"role":"tool","content":"t"},|{"role":"assistant"},|{"role":"system","content":"s"},|null,|` + "\xff")

func FuzzARequestArrivesWholeOrIsRefused(f *testing.F) {
	routes := []string{completions, chat, generate, "/v1/embeddings", "/api/embed", "/api/embeddings", "/api/show"}
	const tools = `"tools":[{"type":"function","function":{"name":"f","parameters":{"type":"object"}}}]`
	f.Add(`{"model":"worker","top_p":0.5,`+tools+`,"messages":[{"role":"user","content":[{"type":"text","text":"a"}]},`+
		`{"role":"assistant","tool_calls":[{"id":"c","function":{"name":"f","arguments":"{}"}}]},{"role":"tool","tool_call_id":"c","content":"b"}]}`, uint8(0), uint8(0))
	f.Add(`{"model":"small","options":{"num_ctx":512,"seed":1},"format":{"properties":{"a":{"description":"d"}}},`+hello+`}`, uint8(1), uint8(1))
	f.Add(`{"model":"tandem","prompt":"1+1","system":"Be brief"}`, uint8(2), uint8(2))
	f.Add(`{"model":"embedder","input":["a","b"],"encoding_format":"base64"}`, uint8(3), uint8(3))
	f.Fuzz(func(t *testing.T, body string, route, kind uint8) {
		path, body := routes[int(route)%len(routes)], requestWords.Spell(body)
		within(t, "", kinds[kind%4], func(r *rig) {
			var arrived string
			r.script(fakemodel.Reply{Content: "{}"})
			r.runTask = func(_ context.Context, task harness.Task) (harness.Result, error) {
				arrived = task.Input
				for _, turn := range task.History {
					arrived += turn.Content
				}
				return harness.Result{Status: harness.Done, Value: json.RawMessage("{}")}, nil
			}
			got, calls := r.post(path, body), r.endpoint.Calls()
			message := got.Get("error.message").Str + got.Get("error").Str
			switch {
			case got.Code == http.StatusBadGateway && len(calls) > 0: // the model's one reply fits no schema, and calls no tool
				return
			case got.Code >= 500 || got.Code != http.StatusOK && (message == "" || len(calls) > 0):
				r.Fatalf("%s %s gives %d %s, after %d calls", path, body, got.Code, got.Raw, len(calls))
			case got.Code != http.StatusOK:
				return
			}
			for _, call := range calls {
				if !json.Valid(call.Body) || call.MaxTokens < -1 || gjson.GetBytes(call.Body, "options.num_ctx").Int() < 0 {
					r.Fatalf("%s %s is sent on as %s", path, body, call.Body)
				}
				for _, m := range call.Messages {
					arrived += m.Content
				}
			}
			var sent struct {
				Prompt   string
				Messages []struct{ Content any }
			}
			_ = json.Unmarshal([]byte(body), &sent) // a route ignores the other's field, whatever its type
			texts := map[string][]any{generate: {sent.Prompt}}
			for _, m := range sent.Messages {
				texts[chat] = append(texts[chat], m.Content)
			}
			texts[completions] = texts[chat]
			for _, content := range texts[path] {
				// The fake keeps no record of "Hi", which is what the pool's own probes say.
				if text, _ := content.(string); text != "Hi" && !strings.Contains(arrived, text) {
					r.Fatalf("%s %s arrives as %q", path, body, arrived)
				}
			}
		})
	})
}
