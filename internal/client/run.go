package client

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"tandem/harness"
	"tandem/internal/api"
	"tandem/internal/queue"
)

const (
	submitWait = 250 * time.Millisecond // a quick task takes one request, and Ctrl-C waits no longer
	longWait   = 30 * time.Second
	farewell   = 3 * time.Second // to learn a task's id, and again to cancel it, after an interruption
)

// Options qualify Run.
type Options struct {
	Key      string // required; the same key gives the same task
	FailFast bool   // fail rather than wait while no endpoint is up

	// Ask decides whether a call may change the world. With none, the answer is no.
	Ask func(context.Context, harness.Approval) (bool, error)

	// Watch, if set, is told of the task's trace and states as they happen.
	Watch func(queue.Update)
}

// Run submits a task and takes it to its end. If ctx ends first, it cancels the task, and
// returns ctx's error beside what the task had come to.
func (c *Client) Run(ctx context.Context, t harness.Task, o Options) (harness.Result, error) {
	state, err := c.submit(ctx, t, o)
	if err != nil {
		return harness.Result{}, err
	}
	f := follower{client: c, id: state.TaskID, watch: o.Watch}
	for err == nil && !state.Status.Ended() {
		if state.Status == harness.Waiting && state.Approval != nil {
			err = c.answer(ctx, state, o.Ask)
		}
		if err == nil {
			state, err = f.settle(ctx)
		}
	}
	if err != nil && ctx.Err() != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
		defer cancel()
		var failed error
		if state, failed = c.Cancel(ctx, f.id); hasStatus(failed, http.StatusConflict) {
			state, _ = c.Get(ctx, f.id) // it has just ended by itself
		} else if failed != nil && c.Notify != nil && !c.away.Load() {
			c.Notify(fmt.Sprintf("task %s may still run: stop it with `tandem tasks cancel %[1]s`", f.id))
		}
	}
	return state.Result, err
}

// Settle returns a task's state once it has ended or waits for an approval. Unlike Run, it leaves
// the task alone if ctx ends.
func (c *Client) Settle(ctx context.Context, id string) (queue.State, error) {
	return (&follower{client: c, id: id}).settle(ctx)
}

// submit outlives ctx for a moment: a task can be cancelled only once its id has come back.
func (c *Client) submit(ctx context.Context, t harness.Task, o Options) (queue.State, error) {
	if ctx.Err() != nil {
		return queue.State{}, context.Cause(ctx)
	}
	body, err := encode(t)
	if err != nil {
		return queue.State{}, err
	}
	if len(body) > api.MaxBody {
		return queue.State{}, &Error{http.StatusRequestEntityTooLarge,
			fmt.Sprintf("the task with its documents is over the limit of %d MiB: send less at a time", api.MaxBody>>20)}
	}
	r := request{
		method: http.MethodPost, path: "/v1/tasks", body: body,
		header: http.Header{"Idempotency-Key": {o.Key}},
		query:  url.Values{"fail_fast": {strconv.FormatBool(o.FailFast)}, "unattended": {strconv.FormatBool(o.Ask == nil)}},
	}
	if o.Watch == nil {
		r.query.Set("wait", submitWait.String())
	}
	lingering, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	defer cancel(nil)
	defer context.AfterFunc(ctx, func() { time.AfterFunc(farewell, func() { cancel(context.Cause(ctx)) }) })()
	state, err := call[queue.State](lingering, c, r)
	if err == nil && state.TaskID == "" {
		err = c.notTandem(http.StatusOK)
	}
	return state, err
}

func (c *Client) answer(ctx context.Context, state queue.State, ask func(context.Context, harness.Approval) (bool, error)) (err error) {
	approve := false
	if ask != nil {
		if approve, err = ask(ctx, *state.Approval); err != nil {
			return err
		}
	}
	_, err = c.Decide(ctx, state.TaskID, state.Approval.ID, approve)
	if !hasStatus(err, http.StatusConflict) {
		return err
	}
	if c.Notify != nil {
		c.Notify(fmt.Sprintf("task %s was already decided or cancelled", state.TaskID))
	}
	return nil
}
