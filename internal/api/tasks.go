package api

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tandem/harness"
	"tandem/internal/queue"
)

const maxDecision = 4 << 10 // bytes

func (s *server) taskRoutes() {
	const (
		notFound  = http.StatusNotFound
		conflict  = http.StatusConflict
		malformed = http.StatusBadRequest
		tooLarge  = http.StatusRequestEntityTooLarge
	)
	submit := post("/v1/tasks", "submit-task", "Submit a task", malformed, conflict, tooLarge)
	submit.DefaultStatus = http.StatusAccepted
	submit.Responses = map[string]*huma.Response{
		"200": {Description: "The task has ended.", Content: s.content(jsonType, reflect.TypeFor[queue.State]())},
		"202": {Description: "The task is stored, and has not ended."},
	}
	routeWithBody[queue.TaskBody](s, submit, s.submit)

	route(s, get("/v1/tasks", "list-tasks", "List tasks, newest first"), s.list)
	route(s, get("/v1/tasks/{id}", "get-task", "Read a task's result, or wait for it", notFound), s.get)
	route(s, get("/v1/tasks/{id}/trace", "get-trace", "Read a task as submitted, with its result and trace", notFound), s.trace)
	route(s, post("/v1/tasks/{id}/cancel", "cancel-task", "Cancel a task", notFound, conflict), s.cancel)
	route(s, get("/v1/jobs/{job}", "get-job", "Count a job's tasks", notFound), s.job)

	approve := post("/v1/tasks/{id}/approve", "approve-task", "Let the call that a task waits on run", malformed, notFound, conflict, tooLarge)
	routeWithBody[Decision](s, approve, s.decide(true))
	deny := post("/v1/tasks/{id}/deny", "deny-task", "Decline the call that a task waits on", malformed, notFound, conflict, tooLarge)
	routeWithBody[Decision](s, deny, s.decide(false))
}

// TaskPath names a task in a route. It is exported because huma reads only exported fields.
type TaskPath struct {
	ID string `path:"id" doc:"The task_id."`
}

// WaitQuery says how long a request may wait. It is exported because huma reads only exported fields.
type WaitQuery struct {
	Wait string `query:"wait" example:"30s" doc:"Wait up to this long, at most 1h, for the task to end or to ask for an approval."`
}

func (w WaitQuery) patience() (time.Duration, error) {
	if w.Wait == "" {
		return 0, nil
	}
	text := w.Wait
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "s"
	}
	d, err := time.ParseDuration(text)
	if err != nil || d < 0 || d > maxWait {
		return 0, refuse(http.StatusUnprocessableEntity, "query.wait", fmt.Sprintf("%.40q is not a duration from 0s to 1h, such as 30s", w.Wait))
	}
	return d, nil
}

type submitRequest struct {
	WaitQuery
	FailFast   bool   `query:"fail_fast" doc:"With no endpoint up, fail with the code unavailable rather than wait."`
	Unattended bool   `query:"unattended" doc:"Nobody will approve, so whatever needs approval is declined."`
	Key        string `header:"Idempotency-Key" doc:"The same key gives the same task. With another body it is a conflict."`
	body       rawBody
}

func (r *submitRequest) Resolve(ctx huma.Context) []error { return r.body.Resolve(ctx) }

type submitReply struct {
	Status   int
	Location string `header:"Location" doc:"Where the task can be read."`
	Body     queue.State
}

func (s *server) submit(ctx context.Context, in *submitRequest) (*submitReply, error) {
	patience, err := in.patience()
	if err != nil {
		return nil, err
	}
	var task queue.TaskBody
	defer in.body.release()
	if err := s.decode(&in.body, MaxBody, &task); err != nil {
		return nil, err
	}
	if err := s.Admit(ctx, &task.Task); err != nil {
		return nil, err
	}
	state, err := s.Queue.Submit(ctx, task.Task, queue.SubmitOptions{
		Form: task.Form, Key: in.Key, FailFast: in.FailFast, Unattended: in.Unattended, Wait: patience, Stored: in.body.release,
	})
	if err != nil {
		return nil, err
	}
	out := &submitReply{Status: http.StatusAccepted, Location: "/v1/tasks/" + state.TaskID, Body: state}
	if state.Status.Ended() {
		out.Status = http.StatusOK
	}
	return out, nil
}

type getRequest struct {
	TaskPath
	WaitQuery
}

func (s *server) get(ctx context.Context, in *getRequest) (*reply[queue.State], error) {
	patience, err := in.patience()
	if err != nil {
		return nil, err
	}
	return answer(s.Queue.Wait(ctx, in.ID, patience))
}

// PageQuery asks for one page of a list. It is exported because huma reads only exported fields.
type PageQuery struct {
	Limit  int    `query:"limit" minimum:"1" maximum:"500" default:"50"`
	Cursor string `query:"cursor" pattern:"^[0-9]{1,18}$" doc:"The next of the page before."`
}

type listRequest struct {
	Status  string `query:"status" enum:"queued,running,waiting,done,failed,cancelled"`
	Verdict string `query:"verdict" enum:"verified,unverified,rejected"`
	Job     string `query:"job"`
	Skill   string `query:"skill" doc:"The skill that took the task."`
	ID      string `query:"id" doc:"The caller's label."`
	Text    string `query:"q" maxLength:"200" doc:"A task_id, or words that must all occur in the label, the input or the answer."`
	PageQuery
}

func (s *server) list(ctx context.Context, in *listRequest) (*reply[queue.Page], error) {
	return answer(s.Queue.List(ctx, queue.Filter{
		Status: harness.Status(in.Status), Verdict: harness.Verdict(in.Verdict),
		Job: in.Job, Skill: in.Skill, ID: in.ID, Text: in.Text, Limit: in.Limit, Cursor: in.Cursor,
	}))
}

func (s *server) trace(ctx context.Context, in *TaskPath) (*reply[queue.Record], error) {
	return answer(s.Queue.Record(ctx, in.ID))
}

func (s *server) cancel(ctx context.Context, in *TaskPath) (*reply[queue.State], error) {
	return answer(s.Queue.Cancel(ctx, in.ID))
}

type decideRequest struct {
	TaskPath
	body rawBody
}

func (r *decideRequest) Resolve(ctx huma.Context) []error { return r.body.Resolve(ctx) }

func (s *server) decide(approve bool) func(context.Context, *decideRequest) (*reply[queue.State], error) {
	return func(ctx context.Context, in *decideRequest) (*reply[queue.State], error) {
		var decision Decision
		if err := s.decode(&in.body, maxDecision, &decision); err != nil {
			return nil, err
		}
		if approve {
			if err := s.admitStored(ctx, in.ID); err != nil {
				return nil, err
			}
		}
		return answer(s.Queue.Decide(ctx, in.ID, decision.ID, approve))
	}
}

type jobRequest struct {
	Job string `path:"job"`
}

func (s *server) job(ctx context.Context, in *jobRequest) (*reply[queue.Progress], error) {
	return answer(s.Queue.Job(ctx, in.Job))
}
