package gateway_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"tandem/internal/gateway"
	"tandem/pool"
)

// cannedOllama answers at once and costs next to nothing itself.
type cannedOllama struct{}

func (cannedOllama) RoundTrip(r *http.Request) (*http.Response, error) {
	body := `{"version":"0.24.0","models":[{"name":"small","model":"small"}]}`
	if r.URL.Path == chat {
		body = `{"message":{"content":"Hello there."},"done":false}` + "\n" + `{"done":true,"done_reason":"stop","eval_count":3}` + "\n"
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(strings.NewReader(body))}, nil
}

type discard struct {
	header http.Header
	status int
}

func (d *discard) Header() http.Header         { return d.header }
func (d *discard) WriteHeader(status int)      { d.status = status }
func (d *discard) Write(p []byte) (int, error) { return len(p), nil }

// BenchmarkChat measures one whole reply without sockets. The gateway's own cost is the difference.
func BenchmarkChat(b *testing.B) {
	p, err := pool.New(pool.Config{Endpoints: []pool.Endpoint{{URL: "http://canned", Kind: pool.Ollama, Worker: "small"}}, Transport: cannedOllama{}})
	if err != nil {
		b.Fatal(err)
	}
	defer p.Close()
	b.Run("pool alone", func(b *testing.B) {
		request := pool.Request{Target: pool.Target{Model: "small"}, Messages: []pool.Message{{Role: "user", Content: "Hello"}}, Sampling: &pool.Sampling{}}
		for b.Loop() {
			if _, err := p.Chat(b.Context(), request); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("gateway and pool", func(b *testing.B) {
		const body = `{"model":"small","user":"bench","stream":false,` + hello + `}`
		mux, reader, w := http.NewServeMux(), strings.NewReader(body), &discard{header: http.Header{}}
		gateway.Register(mux, gateway.Config{Pool: p})
		request := posting(completions, "").WithContext(b.Context())
		request.Body = io.NopCloser(reader)
		for b.Loop() {
			reader.Reset(body)
			if mux.ServeHTTP(w, request); w.status != http.StatusOK {
				b.Fatalf("status %d", w.status)
			}
		}
	})
}
