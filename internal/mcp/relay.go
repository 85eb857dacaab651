package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// partingGrace is how long calls may go on once the client has closed its end.
const partingGrace = 2 * time.Second

// A Relay serves MCP on a pair of streams, by passing each request to a Handler.
type Relay struct {
	URL    string
	Client *http.Client

	wire  *lines
	calls sync.Map // a request's id, and the function that cancels it
}

// Serve returns when the input or ctx ends, with every call finished or cancelled. Its reader
// stays behind until the input is closed.
func (r *Relay) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	r.wire = newLines(in, out)
	var running sync.WaitGroup
	defer running.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	requests, ended := r.receive(ctx)
	for {
		select {
		case request := <-requests:
			r.dispatch(ctx, request, &running)
		case <-ctx.Done():
			return nil
		case err := <-ended:
			defer time.AfterFunc(partingGrace, cancel).Stop()
			running.Wait()
			if errors.Is(err, io.EOF) {
				return nil
			}
			return err
		}
	}
}

func (r *Relay) receive(ctx context.Context) (<-chan *jsonrpc.Request, <-chan error) {
	requests, ended := make(chan *jsonrpc.Request), make(chan error, 1)
	go func() {
		for ctx.Err() == nil {
			message, err := r.wire.Read(ctx)
			if err != nil {
				ended <- err
				return
			}
			if request, ok := message.(*jsonrpc.Request); ok {
				select {
				case requests <- request:
				case <-ctx.Done():
				}
			}
		}
	}()
	return requests, ended
}

// dispatch passes on no notification, since a Handler keeps no state that one could change.
// A reply that cannot be written has nobody left to be reported to.
func (r *Relay) dispatch(ctx context.Context, request *jsonrpc.Request, running *sync.WaitGroup) {
	switch {
	case request.IsCall():
		ctx, cancel := context.WithCancel(ctx)
		r.calls.Store(request.ID, cancel)
		running.Go(func() {
			defer cancel()
			reply := r.forward(ctx, request)
			r.calls.Delete(request.ID)
			if ctx.Err() == nil {
				_ = r.wire.Write(ctx, reply)
			}
		})
	case request.Method == "notifications/cancelled":
		var params struct{ RequestID any }
		_ = json.Unmarshal(request.Params, &params) // it then names no call
		id, _ := jsonrpc.MakeID(params.RequestID)
		if cancel, ok := r.calls.Load(id); ok {
			cancel.(context.CancelFunc)()
		}
	case request.Method == noise && len(bytes.TrimSpace(request.Params)) > 0:
		_ = r.wire.Write(ctx, &jsonrpc.Response{Error: &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: "send one JSON-RPC message a line"}})
	}
}

func (r *Relay) forward(ctx context.Context, request *jsonrpc.Request) *jsonrpc.Response {
	transport := sdk.StreamableClientTransport{Endpoint: r.URL, HTTPClient: r.Client, MaxRetries: -1, DisableStandaloneSSE: true}
	conn, err := transport.Connect(ctx)
	if err == nil {
		defer conn.Close()
		err = conn.Write(ctx, request)
	}
	for err == nil {
		var message jsonrpc.Message
		message, err = conn.Read(ctx)
		if reply, ok := message.(*jsonrpc.Response); ok {
			return reply
		}
	}
	const rejectedByTransport = -32005 // the SDK's own, which says nothing
	refusal, ok := errors.AsType[*jsonrpc.Error](err)
	if !ok || refusal.Code == rejectedByTransport {
		refusal = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "tandem did not take the request: " + err.Error()}
	}
	return &jsonrpc.Response{ID: request.ID, Error: refusal}
}
