package pool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"strconv"
	"time"

	"github.com/tidwall/gjson"
)

// A dialect talks to one kind of server. It is safe for concurrent use.
type dialect interface {
	// inspect is the health check. It describes the configured models, as far as the server tells.
	inspect(ctx context.Context) (map[string]sighting, error)
	// chat streams a reply into out. It returns nil only after the server's end marker.
	chat(ctx context.Context, o *order, out *collector) error
	embed(ctx context.Context, l *lease, req *EmbedRequest) (Embeddings, error)
	load(ctx context.Context, l *lease) error
}

// traits are the fixed facts about a kind of server.
type traits struct {
	clues []clue
	// lacks names a part of the request that the kind cannot honour, or returns "".
	lacks func(*Request) string

	holdsOne          bool // model at a time
	forgetsPrompts    bool // it has no prompt cache
	overflowsSilently bool
	ignoresSchema     bool
	ignoresStop       bool
	hasToolChoice     bool // and honours it with any model
	dropsIdle         bool // it may close a kept connection just as we use it again
}

var traitsOf = map[Kind]*traits{Ollama: &ollamaTraits, LlamaCpp: &llamaCppTraits, GenieX: &genieXTraits, OpenAI: &openAITraits}

func newDialect(cfg *settings, transport http.RoundTripper) dialect {
	w := wire{cfg, transport}
	switch cfg.Kind {
	case Ollama:
		return newOllama(w)
	case LlamaCpp:
		return newLlamaCpp(w)
	case GenieX:
		return newGenieX(w)
	}
	return newOpenAI(w)
}

// modelNames lists each configured model once, as the endpoint's deployments name it.
func (s *settings) modelNames() []string {
	var names []string
	for _, tier := range tiers {
		name := s.model(tier)
		for _, earlier := range names {
			if sameModel(earlier, name) {
				name = ""
			}
		}
		if name != "" {
			names = append(names, name)
		}
	}
	return names
}

const maxBody = 256 << 20 // of any reply

func newTransport() *http.Transport {
	return &http.Transport{
		DialContext:         (&net.Dialer{Timeout: 5 * time.Second}).DialContext,
		TLSHandshakeTimeout: 10 * time.Second,
		ForceAttemptHTTP2:   true,
		DisableCompression:  true,
		MaxIdleConnsPerHost: 256,
		IdleConnTimeout:     90 * time.Second,
	}
}

// A wire sends requests to one endpoint. It follows no redirect, which could carry a prompt elsewhere.
type wire struct {
	cfg       *settings
	transport http.RoundTripper
}

// send returns a response with status 200, or an error.
func (w wire) send(req *http.Request) (*http.Response, error) {
	if w.cfg.Key != "" {
		req.Header.Set("Authorization", "Bearer "+w.cfg.Key)
	}
	resp, err := w.transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	if resp.StatusCode == http.StatusOK {
		resp.Body = &body{ReadCloser: resp.Body}
		return resp, nil
	}
	defer resp.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(resp.Body, 64<<10))
	e := parseError(string(text))
	e.status = resp.StatusCode
	e.message = cmp.Or(e.message, http.StatusText(e.status))
	if seconds, err := strconv.Atoi(resp.Header.Get("Retry-After")); err == nil {
		e.retryAfter = time.Duration(min(seconds, 3600)) * time.Second
	} else if at, err := http.ParseTime(resp.Header.Get("Retry-After")); err == nil {
		e.retryAfter = time.Until(at)
	}
	return nil, e
}

var jsonType = []string{"application/json"}

// open makes a GET, or a POST of payload as JSON.
func (w wire) open(ctx context.Context, url string, payload any) (io.ReadCloser, error) {
	method, content := http.MethodGet, io.Reader(nil)
	if payload != nil {
		data, err := encode(payload)
		if err != nil {
			return nil, err
		}
		method, content = http.MethodPost, bytes.NewReader(data)
	}
	req, err := http.NewRequestWithContext(ctx, method, url, content)
	if err != nil {
		return nil, err
	}
	req.Header["Content-Type"] = jsonType
	resp, err := w.send(req)
	if err != nil {
		return nil, err
	}
	return resp.Body, nil
}

// fetch is open for a reply that is one JSON value. A nil result discards it.
func (w wire) fetch(ctx context.Context, url string, payload, result any) error {
	reply, err := w.open(ctx, url, payload)
	if err != nil {
		return err
	}
	defer reply.Close()
	data, err := io.ReadAll(reply)
	if err != nil || result == nil {
		return err
	}
	if json.Unmarshal(data, result) != nil {
		return errors.New("the reply is not the JSON expected: check the endpoint's url and kind")
	}
	return nil
}

func encode(payload any) ([]byte, error) {
	data, err := json.Marshal(payload)
	if err != nil {
		return nil, badRequest(err.Error())
	}
	return data, nil
}

func badRequest(text string) *fault {
	return &fault{outcome: OutcomeBadRequest, is: ErrBadRequest, text: text}
}

// parseError reads an error body or event, which may hold a string, an object, or no JSON at all.
func parseError(text string) *serverError {
	e := &serverError{status: http.StatusInternalServerError, message: text}
	if !gjson.Valid(text) {
		return e
	}
	detail := gjson.Get(text, "error")
	e.code = gjson.Get(text, "code").String()
	if detail.IsObject() {
		e.message = detail.Get("message").String()
		e.code = detail.Get("code").String() + " " + detail.Get("type").String()
	} else if detail.Type == gjson.String {
		e.message = detail.Str
	}
	return e
}

// A body is a reply that cannot grow without end.
type body struct {
	io.ReadCloser
	read  int
	ended bool
}

func (b *body) Read(p []byte) (int, error) {
	if b.read > maxBody {
		return 0, errors.New("the reply is too large")
	}
	n, err := b.ReadCloser.Read(p)
	b.read += n
	b.ended = err != nil
	return n, err
}

// drain reads what follows an end marker, so that the connection can be used again.
func drain(reply io.ReadCloser) {
	if b, ok := reply.(*body); ok && b.ended {
		return
	}
	impatient := time.AfterFunc(50*time.Millisecond, func() { _ = reply.Close() })
	defer impatient.Stop()
	_, _ = io.Copy(io.Discard, reply)
}
