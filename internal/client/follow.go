package client

import (
	"bufio"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"tandem/harness"
	"tandem/internal/api"
	"tandem/internal/queue"
)

// A follower waits for one task: on its event stream if someone watches, and else by long polls.
type follower struct {
	client *Client
	id     string
	watch  func(queue.Update)
	last   string // the id of the last event, from which a new stream goes on
}

func settled(s queue.State) bool { return s.Status.Ended() || s.Status == harness.Waiting }

func (f *follower) settle(ctx context.Context) (state queue.State, err error) {
	for {
		if f.watch == nil {
			state, err = call[queue.State](ctx, f.client, request{
				path: taskPath(f.id, ""), query: url.Values{"wait": {longWait.String()}}, wait: longWait,
			})
		} else {
			err = f.client.persist(ctx, func() (err error) {
				state, err = f.stream(ctx)
				return err
			})
		}
		if err != nil || settled(state) {
			return state, err
		}
		// A server that is stopping answers at once, again and again.
		if err := sleep(ctx, 50*time.Millisecond); err != nil {
			return state, err
		}
	}
}

// stream reads events until the task has settled or the stream ends, and returns the last state.
func (f *follower) stream(ctx context.Context) (state queue.State, err error) {
	// A connection that died in silence would otherwise be read for ever.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer time.AfterFunc(longWait+replyTime, cancel).Stop()

	header := http.Header{"Accept": {"text/event-stream"}}
	if f.last != "" {
		header.Set("Last-Event-ID", f.last)
	}
	body, err := f.client.open(ctx, request{path: taskPath(f.id, "/events"), header: header})
	if err != nil {
		return state, err
	}
	defer body.Close()
	for lines := bufio.NewReader(body); !settled(state); {
		event, ok := readEvent(lines)
		if !ok {
			break // whatever cut the stream, the next request finds out
		}
		if err := f.deliver(event, &state); err != nil {
			return state, f.client.notTandem(http.StatusOK)
		}
	}
	return state, nil
}

func (f *follower) deliver(e event, state *queue.State) error {
	switch e.name {
	case api.EventTrace:
		var traced harness.Event
		if err := json.Unmarshal([]byte(e.data), &traced); err != nil {
			return err
		}
		f.last = e.id
		number, _ := strconv.Atoi(e.id)
		f.watch(queue.Update{Number: number, Event: &traced})
	case api.EventStatus, api.EventResult:
		var next queue.State
		if err := json.Unmarshal([]byte(e.data), &next); err != nil {
			return err
		}
		*state = next
		f.watch(queue.Update{State: &next})
	}
	return nil
}

type event struct{ name, id, data string }

// readEvent reads one server-sent event. It reports false if the stream ends before the event does.
func readEvent(lines *bufio.Reader) (e event, ok bool) {
	for {
		line, err := lines.ReadString('\n')
		if err != nil {
			return event{}, false
		}
		if line = strings.TrimRight(line, "\r\n"); line == "" {
			return e, true
		}
		name, value, _ := strings.Cut(line, ":")
		switch value = strings.TrimPrefix(value, " "); name {
		case "event":
			e.name = value
		case "id":
			e.id = value
		case "data":
			e.data += value + "\n"
		}
	}
}
