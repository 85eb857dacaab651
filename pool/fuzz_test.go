package pool_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/iotest"

	"tandem/internal/fuzztext"
	"tandem/pool"
)

const recitalPrompt = "Recite."

// A recital answers one prompt with a fixed body, a byte at a time. The pool's probes reach the fake server.
type recital struct {
	server http.RoundTripper
	body   string
}

func (r recital) RoundTrip(req *http.Request) (*http.Response, error) {
	if req.Body != nil {
		sent, _ := io.ReadAll(req.Body)
		if req.Body = io.NopCloser(bytes.NewReader(sent)); bytes.Contains(sent, []byte(recitalPrompt)) {
			body := io.NopCloser(iotest.OneByteReader(strings.NewReader(r.body)))
			return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: body, Request: req}, nil
		}
	}
	return r.server.RoundTrip(req)
}

// hear has a server of some kind stream a body, and checks what holds for every body.
func hear(t *testing.T, kind, body string, stop ...string) (reply pool.Reply, err error) {
	fleet{{Kind: kind}}.run(t, func(t *testing.T, r *rig) {
		req, streamed := ask(recitalPrompt), pool.Reply{}
		req.Stop, req.Logprobs, req.TopLogprobs = stop, true, 2
		reply, err = r.Stream(t.Context(), req, func(d pool.Delta) error {
			streamed.Content += d.Content
			streamed.Thinking += d.Thinking
			streamed.ToolCalls = append(streamed.ToolCalls, d.ToolCalls...)
			return nil
		})
		if e := r.endpoint(0); e.InFlight != 0 {
			t.Errorf("%q keeps its slot", body)
		}
		if err == nil && (reply.Content != streamed.Content || reply.Thinking != streamed.Thinking || len(reply.ToolCalls) != len(streamed.ToolCalls)) {
			t.Errorf("%q streams %+v, and returns %+v", body, streamed, reply)
		}
	}, func(c *pool.Config) { c.Transport = recital{c.Transport, body} })
	return reply, err
}

var (
	streamKinds = []string{"ollama", "llamacpp", "geniex", "openai"}
	streamWords = fuzztext.Words(`-|-1|1e999|99999999999999999999|null|true|[]|{}|"error":"x",|"error":{"code":503},|"done":true,|"done_reason":"length",|` +
		`"finish_reason":"length",|"index":1,|"id":"b",|"refusal":"no",|"text":"t",|"response":"r",|"thinking":"t",|\ud800|data: |[DONE]|` + "\n|\r\n|: ping\n|\xff")
)

func FuzzAnyStreamIsASoundReplyOrAnError(f *testing.F) {
	const odds = `[{"token":"a","logprob":-0.5,"top_logprobs":[{"token":"b","logprob":-2}]}]`
	f.Add(`{"message":{"content":"a","tool_calls":[{"function":{"name":"f","arguments":{"x":1}}}]},"logprobs":`+odds+"}\n"+
		`{"done":true,"prompt_eval_count":3,"eval_count":2,"load_duration":5}`+"\n", uint8(0))
	f.Add(`{"done":true,"prompt_eval_count":-3,"eval_count":-2}`, uint8(0))
	f.Add(`{"done":true,"logprobs":[{"token":"a","logprob":-1e999}]}`, uint8(0))
	for kind := range uint8(3) {
		f.Add(`data: {"choices":[{"delta":{"content":"a","tool_calls":[{"index":0,"id":"c","function":{"name":"f","arguments":"{}"}}]},"logprobs":{"content":`+odds+"}}]}\n\n"+
			`data: {"choices":[{"finish_reason":"stop"}],"usage":{"prompt_tokens":3,"completion_tokens":2}}`+"\n\ndata: [DONE]\n\n", kind+1)
	}
	f.Fuzz(func(t *testing.T, body string, kind uint8) {
		body = streamWords.Spell(body)
		reply, err := hear(t, streamKinds[kind%4], body)
		if err != nil {
			return
		}
		if _, err := json.Marshal(reply); err != nil || reply.Finish == "" || min(reply.PromptTokens, reply.OutputTokens, int(reply.Took), int(reply.Waited)) < 0 {
			t.Fatalf("%q gives %+v, %v", body, reply, err)
		}
		for _, call := range reply.ToolCalls {
			if call.ID == "" || call.Name == "" || json.Unmarshal(call.Arguments, new(map[string]json.RawMessage)) != nil {
				t.Fatalf("%q gives the call %+v", body, call)
			}
		}
	})
}

func FuzzPiecesArriveWholeAndACutStreamFails(f *testing.F) {
	for kind := range uint8(4) {
		f.Add("data: |é\n\n|[DONE]|\"error\"| E|N|D|x", "END", kind, uint16(70))
	}
	f.Fuzz(func(t *testing.T, text, stop string, choice uint8, cut uint16) {
		kind, pieces := streamKinds[choice%4], strings.Split(strings.ToValidUTF8(text, "|"), "|")
		frame, end := `data: {"choices":[{"delta":{"content":%s}}]}`+"\n\n", `data: {"choices":[{"finish_reason":"stop"}]}`
		if kind == "ollama" {
			frame, end = `{"message":{"content":%s}}`+"\n", `{"done":true}`
		}
		pieces = pieces[:min(len(pieces), 20)] // a longer run of blanks is ended on purpose
		var body string
		for _, piece := range pieces {
			quoted, _ := json.Marshal(piece)
			body += fmt.Sprintf(frame, quoted)
		}
		body += end
		if reply, err := hear(t, kind, body[:int(cut)%len(body)]); err == nil {
			t.Fatalf("%q was cut at %d, and gives %+v", body, int(cut)%len(body), reply)
		}
		want, stops := strings.Join(pieces, ""), []string(nil)
		if stop = strings.ToValidUTF8(stop, ""); kind == "geniex" && stop != "" {
			want, _, _ = strings.Cut(want, stop)
			stops = []string{stop}
		}
		if reply, err := hear(t, kind, body+"\n\n", stops...); err != nil || reply.Content != want {
			t.Fatalf("%q gives %q, %v; want %q", body, reply.Content, err, want)
		}
	})
}

func TestATokenWithNoOddsIsNotCertain(t *testing.T) {
	reply, err := hear(t, "ollama", `{"done":true,"logprobs":[{"token":"a","logprob":null}]}`)
	if err != nil || reply.Tokens[0].Logprob > -100 {
		t.Errorf("got %+v, %v", reply.Tokens, err)
	}
}
