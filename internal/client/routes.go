package client

import (
	"context"
	"net/http"
	"net/url"
	"strconv"

	"tandem/internal/api"
	"tandem/internal/queue"
	"tandem/pool"
)

func taskPath(id, rest string) string { return "/v1/tasks/" + url.PathEscape(id) + rest }

// Get returns a task's state.
func (c *Client) Get(ctx context.Context, id string) (queue.State, error) {
	return call[queue.State](ctx, c, request{path: taskPath(id, "")})
}

// Record returns a task with its state and its trace.
func (c *Client) Record(ctx context.Context, id string) (queue.Record, error) {
	return call[queue.Record](ctx, c, request{path: taskPath(id, "/trace")})
}

// List returns one page of tasks, newest first.
func (c *Client) List(ctx context.Context, f queue.Filter) (queue.Page, error) {
	query := url.Values{}
	for name, value := range map[string]string{
		"status": string(f.Status), "verdict": string(f.Verdict), "job": f.Job, "skill": f.Skill, "id": f.ID, "cursor": f.Cursor,
	} {
		if value != "" {
			query.Set(name, value)
		}
	}
	if f.Limit > 0 {
		query.Set("limit", strconv.Itoa(f.Limit))
	}
	return call[queue.Page](ctx, c, request{path: "/v1/tasks", query: query})
}

// Cancel stops a task.
func (c *Client) Cancel(ctx context.Context, id string) (queue.State, error) {
	return call[queue.State](ctx, c, request{method: http.MethodPost, path: taskPath(id, "/cancel")})
}

// Decide approves or denies the call that a task waits for.
func (c *Client) Decide(ctx context.Context, id, approvalID string, approve bool) (queue.State, error) {
	path := taskPath(id, "/deny")
	if approve {
		path = taskPath(id, "/approve")
	}
	body, err := encode(api.Decision{ID: approvalID})
	if err != nil {
		return queue.State{}, err
	}
	return call[queue.State](ctx, c, request{method: http.MethodPost, path: path, body: body})
}

// Skills returns the server's skills, without their code.
func (c *Client) Skills(ctx context.Context) (api.SkillList, error) {
	return call[api.SkillList](ctx, c, request{path: "/v1/skills"})
}

// Endpoints returns the state of the server's endpoints.
func (c *Client) Endpoints(ctx context.Context) (pool.Stats, error) {
	return call[pool.Stats](ctx, c, request{path: "/v1/endpoints"})
}
