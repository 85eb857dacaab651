package api

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"tandem/harness"
	"tandem/internal/queue"
)

// keepAliveEvery is below the idle timeouts of common proxies.
const keepAliveEvery = 15 * time.Second

type eventsRequest struct {
	TaskPath
	After int `header:"Last-Event-ID" minimum:"0" doc:"Send only the trace events after this one."`
}

func (s *server) eventRoute() {
	op := get("/v1/tasks/{id}/events", "follow-task", "Follow a task's trace and status as server-sent events", http.StatusNotFound)
	op.Responses = map[string]*huma.Response{"200": {
		Description: "The trace so far and then live. The stream ends after the result, or without one if the server stops.",
		Content: map[string]*huma.MediaType{"text/event-stream": {Schema: &huma.Schema{OneOf: []*huma.Schema{
			s.eventSchema(EventTrace, reflect.TypeFor[harness.Event]()),
			s.eventSchema(EventStatus, reflect.TypeFor[queue.State]()),
			s.eventSchema(EventResult, reflect.TypeFor[queue.State]()),
		}}}},
	}}
	route(s, op, s.events)
}

func (s *server) eventSchema(name string, data reflect.Type) *huma.Schema {
	return &huma.Schema{Type: huma.TypeObject, Required: []string{"event", "data"}, Properties: map[string]*huma.Schema{
		"event": {Type: huma.TypeString, Enum: []any{name}},
		"id":    {Type: huma.TypeString},
		"data":  {Type: huma.TypeString, Extensions: map[string]any{"contentMediaType": "application/json", "contentSchema": s.schemaOf(data)}},
	}}
}

func (s *server) events(ctx context.Context, in *eventsRequest) (*huma.StreamResponse, error) {
	if _, err := s.Queue.Get(ctx, in.ID); err != nil { // while a status can still be sent
		return nil, err
	}
	return &huma.StreamResponse{Body: func(c huma.Context) {
		_, w := humago.Unwrap(c)
		w.Header().Set("Content-Type", "text/event-stream")
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("X-Accel-Buffering", "no")
		stream := &eventStream{w: w}

		following, stop := context.WithCancel(ctx)
		var keepAlive sync.WaitGroup
		keepAlive.Go(func() { stream.keepAlive(following) })
		if err := s.Queue.Follow(following, in.ID, in.After, stream.send); err != nil && ctx.Err() == nil {
			s.Logger.Debug("an event stream ended early", "task", in.ID, "error", err)
		}
		stop()
		keepAlive.Wait()
	}}, nil
}

type eventStream struct {
	mu sync.Mutex
	w  http.ResponseWriter
}

func (e *eventStream) send(u queue.Update) error {
	switch {
	case u.Event != nil:
		return e.write(fmt.Sprintf("id: %d\nevent: %s\ndata: ", u.Number, EventTrace), u.Event)
	case u.State.Status.Ended():
		return e.write("event: "+EventResult+"\ndata: ", u.State)
	}
	return e.write("event: "+EventStatus+"\ndata: ", u.State)
}

func (e *eventStream) write(head string, data any) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	fmt.Fprint(e.w, head) // a failure to write shows again at the flush
	if data != nil {
		if err := huma.DefaultJSONFormat.Marshal(e.w, data); err != nil { // one line, with its end
			return err
		}
	}
	fmt.Fprint(e.w, "\n")
	return http.NewResponseController(e.w).Flush()
}

func (e *eventStream) keepAlive(ctx context.Context) {
	for {
		select {
		case <-time.After(keepAliveEvery):
			if e.write(":\n", nil) != nil {
				return
			}
		case <-ctx.Done():
			return
		}
	}
}
