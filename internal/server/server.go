// Package server is the HTTP front of a tandem process: who may call, how large and how slow a
// request may be, and the routes that an operator uses. It knows nothing of tasks or models.
//
// No limit here bounds how long a reply takes, so long generations and event streams are never cut.
// Every gateway call passes through this package, which therefore allocates next to nothing for one.
package server

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"
)

// The limits on a client.
const (
	maxBodyBytes   = 32 << 20
	maxHeaderBytes = 64 << 10
	headerTimeout  = 10 * time.Second
	requestTimeout = time.Minute // net/http lifts it once the body is read
	stallTimeout   = 30 * time.Second
	idleTimeout    = 2 * time.Minute
)

// Permits refuses an address that would let other machines in without a token.
func (a Access) Permits(address string) error {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return fmt.Errorf("listen: %w: write it as in 127.0.0.1:8765", err)
	}
	if a.Token == "" && !isLoopback(host) {
		return fmt.Errorf("listen: other machines could reach %s: set token in the config, or listen on 127.0.0.1", address)
	}
	return nil
}

// Listen opens the address, if access permits it.
func Listen(ctx context.Context, address string, access Access) (net.Listener, error) {
	if err := access.Permits(address); err != nil {
		return nil, err
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w: choose another address with --listen, or with listen in the config", err)
	}
	return listener, nil
}

// A Server serves one listener.
type Server struct {
	http *http.Server
	done chan struct{}
	err  error
}

// Start serves the routes on the listener, which it closes in the end, until Stop.
func Start(listener net.Listener, routes http.Handler, access Access, log *slog.Logger) *Server {
	handler := newGuard(routes, access)
	if log.Enabled(context.Background(), slog.LevelDebug) {
		handler = logRequests(handler, log)
	}
	s := &Server{done: make(chan struct{}), http: &http.Server{
		Handler:           handler,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       requestTimeout,
		IdleTimeout:       idleTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}}
	go func() {
		defer close(s.done)
		if err := s.http.Serve(stallListener{listener}); !errors.Is(err, http.ErrServerClosed) {
			s.err = fmt.Errorf("serve %s: %w", listener.Addr(), err)
		}
	}()
	return s
}

// Done is closed once the server takes no more connections, be it after Stop or a failure.
func (s *Server) Done() <-chan struct{} { return s.done }

// Stop closes the listener and lets the open requests finish until ctx ends, when it cuts them.
// It returns the failure that ended the server earlier, if one did.
func (s *Server) Stop(ctx context.Context) error {
	if s.http.Shutdown(ctx) != nil {
		_ = s.http.Close() // can only fail to close the listener again
	}
	<-s.done
	return s.err
}

// logRequests leaves out the query and the headers, where a client might put a key.
func logRequests(next http.Handler, log *slog.Logger) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		start, recorder := time.Now(), &statusRecorder{ResponseWriter: w, status: http.StatusOK}
		next.ServeHTTP(recorder, r)
		log.Debug("request", "method", r.Method, "path", r.URL.Path, "status", recorder.status,
			"client", r.RemoteAddr, "took", time.Since(start))
	})
}

type statusRecorder struct {
	http.ResponseWriter
	status int
}

func (r *statusRecorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (r *statusRecorder) Flush() { _ = http.NewResponseController(r.ResponseWriter).Flush() }

func (r *statusRecorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
