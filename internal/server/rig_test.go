package server_test

import (
	"bufio"
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"testing"

	"tandem/internal/server"
)

// A pipeListener connects in memory, so that tests can run under fake time.
type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
	once   sync.Once
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error   { l.once.Do(func() { close(l.closed) }); return nil }
func (l *pipeListener) Addr() net.Addr { return &net.TCPAddr{} }

type rig struct {
	*server.Server
	t        *testing.T
	listener *pipeListener
}

func start(t *testing.T, access server.Access, routes http.Handler) *rig {
	return startLogging(t, access, routes, slog.New(slog.DiscardHandler))
}

func startLogging(t *testing.T, access server.Access, routes http.Handler, log *slog.Logger) *rig {
	listener := &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
	r := &rig{Server: server.Start(listener, routes, access, log), t: t, listener: listener}
	t.Cleanup(func() {
		if err := r.Stop(t.Context()); err != nil {
			t.Error(err)
		}
	})
	return r
}

// dial opens a connection and sends the text, which may be the start of a request.
func (r *rig) dial(text string) net.Conn {
	client, served := net.Pipe()
	r.listener.conns <- served
	var sending sync.WaitGroup
	sending.Go(func() { _, _ = io.WriteString(client, text) })
	r.t.Cleanup(func() { client.Close(); sending.Wait() })
	return client
}

type reply struct {
	status int
	header http.Header
	body   string
}

func (r *rig) read(conn io.Reader) reply {
	r.t.Helper()
	resp, err := http.ReadResponse(bufio.NewReader(conn), nil)
	if err != nil {
		r.t.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		r.t.Fatalf("the body was cut after %d bytes: %v", len(body), err)
	}
	return reply{resp.StatusCode, resp.Header, string(body)}
}

// ask sends a request line such as "GET /", a Host and other header lines.
func (r *rig) ask(line, host string, headers ...string) reply {
	r.t.Helper()
	text := line + " HTTP/1.1\r\nHost: " + host + "\r\n"
	for _, header := range headers {
		text += header + "\r\n"
	}
	return r.read(r.dial(text + "\r\n"))
}

var accept = http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})

func operations(ready error, reload error) http.Handler {
	mux := http.NewServeMux()
	server.Operations{
		Ready:   func(context.Context) error { return ready },
		Reload:  func(context.Context) (server.Reloaded, error) { return server.Reloaded{Added: []string{"gpu"}}, reload },
		Metrics: accept,
		Console: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "the console") }),
	}.Register(mux)
	return mux
}
