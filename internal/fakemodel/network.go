package fakemodel

import (
	"context"
	"errors"
	"io"
	"net"
	"net/http"
)

// A Network is an http.RoundTripper that serves each request in memory, by the host of its URL.
// It refuses connections to any other host, and to a Server that is Down.
type Network map[string]http.Handler

// RoundTrip returns once the handler has written its status. The body then streams, and closing it
// ends the handler's context, as a client's disconnect does.
func (n Network) RoundTrip(req *http.Request) (*http.Response, error) {
	handler := n[req.URL.Host]
	if s, ok := handler.(*Server); ok {
		if _, fault, _ := s.state(); fault == Down {
			handler = nil
		}
	}
	if handler == nil {
		return nil, &net.OpError{Op: "dial", Net: "tcp", Err: errors.New("connection refused")}
	}
	if err := req.Context().Err(); err != nil {
		return nil, err
	}
	ctx, disconnect := context.WithCancel(req.Context())
	served := req.Clone(ctx)
	if served.Body == nil {
		served.Body = http.NoBody
	}
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	w := &response{header: http.Header{}, body: writer, head: make(chan *http.Response, 1)}
	go w.serve(handler, served)
	select {
	case resp, ok := <-w.head:
		if ok {
			resp.Request, resp.Body = req, connection{reader, disconnect}
			return resp, nil
		}
		disconnect()
		return nil, io.ErrUnexpectedEOF
	case <-ctx.Done():
		disconnect()
		return nil, ctx.Err()
	}
}

type connection struct {
	io.Reader
	disconnect context.CancelFunc
}

func (c connection) Close() error {
	c.disconnect()
	return nil
}

type response struct {
	header  http.Header
	body    *io.PipeWriter
	head    chan *http.Response
	started bool
}

func (w *response) serve(handler http.Handler, req *http.Request) {
	defer close(w.head)
	defer func() {
		if cause := recover(); cause != nil {
			if err, ok := cause.(error); !ok || !errors.Is(err, http.ErrAbortHandler) {
				panic(cause)
			}
			w.body.CloseWithError(io.ErrUnexpectedEOF)
		}
	}()
	handler.ServeHTTP(w, req)
	w.Flush()
	_ = w.body.Close()
}

func (w *response) Header() http.Header { return w.header }

func (w *response) WriteHeader(status int) {
	if !w.started {
		w.started = true
		w.head <- &http.Response{StatusCode: status, Status: http.StatusText(status), Header: w.header.Clone(), ContentLength: -1}
	}
}

func (w *response) Write(p []byte) (int, error) {
	w.Flush()
	return w.body.Write(p)
}

func (w *response) Flush() { w.WriteHeader(http.StatusOK) }
