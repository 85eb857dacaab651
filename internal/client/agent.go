package client

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"tandem/internal/api"
	"tandem/internal/queue"
	"tandem/skills/memory"
)

const undoWait = 5 * time.Minute

// Undo takes back the changes of a task that has ended.
func (c *Client) Undo(ctx context.Context, id string) (queue.Undone, error) {
	return call[queue.Undone](ctx, c, request{method: http.MethodPost, path: taskPath(id, "/undo"), wait: undoWait})
}

// Sessions returns every session, the latest first.
func (c *Client) Sessions(ctx context.Context) (api.SessionList, error) {
	return call[api.SessionList](ctx, c, request{path: "/v1/sessions"})
}

// Conversation returns a session's tasks.
func (c *Client) Conversation(ctx context.Context, name string) (queue.Conversation, error) {
	return call[queue.Conversation](ctx, c, request{path: "/v1/sessions/" + url.PathEscape(name)})
}

// DeleteSession deletes a session with its tasks.
func (c *Client) DeleteSession(ctx context.Context, name string) (api.DeletedSession, error) {
	return call[api.DeletedSession](ctx, c, request{method: http.MethodDelete, path: "/v1/sessions/" + url.PathEscape(name)})
}

// Memories returns the saved memories, oldest first.
func (c *Client) Memories(ctx context.Context) ([]memory.Memory, error) {
	list, err := call[api.MemoryList](ctx, c, request{path: "/v1/memories"})
	return list.Memories, err
}

// Remember saves a memory's fact.
func (c *Client) Remember(ctx context.Context, m memory.Memory) (memory.Memory, error) {
	body, err := encode(api.Fact{Fact: m.Fact})
	if err != nil {
		return m, err
	}
	return call[memory.Memory](ctx, c, request{method: http.MethodPost, path: "/v1/memories", body: body})
}

// Forget deletes a memory, and returns it.
func (c *Client) Forget(ctx context.Context, id string) (memory.Memory, error) {
	return call[memory.Memory](ctx, c, request{method: http.MethodDelete, path: "/v1/memories/" + url.PathEscape(id)})
}

// ResetOffice puts the simulated office back as it began.
func (c *Client) ResetOffice(ctx context.Context) (api.Office, error) {
	return call[api.Office](ctx, c, request{method: http.MethodPost, path: "/v1/office/reset"})
}
