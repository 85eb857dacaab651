package api

import (
	"context"
	"fmt"
	"net/http"

	"tandem/harness"
	"tandem/internal/highlight"
	"tandem/internal/queue"
)

// inspectRoutes look into one task, and change nothing.
func (s *server) inspectRoutes() {
	const notFound, conflict = http.StatusNotFound, http.StatusConflict
	route(s, get("/v1/tasks/{id}/sources", "get-sources", "Read a task's texts, with what backs its answer marked", notFound), s.sources)
	route(s, get("/v1/tasks/{id}/approval", "get-approval", "Read the approval that a task waits for, with a diff for a file", notFound, conflict), s.approval)
	if s.Replay != nil {
		route(s, post("/v1/tasks/{id}/replay", "replay-task", "Run a task again from its trace, with no model and no effects", notFound, conflict), s.replay)
	}
}

// A TextList is the reply of /v1/tasks/{id}/sources.
type TextList struct {
	Texts []highlight.Text `json:"texts" nullable:"false" doc:"The input, and then each document."`
}

func (s *server) sources(ctx context.Context, in *TaskPath) (*reply[TextList], error) {
	state, task, err := s.stored(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	texts, err := highlight.Texts(ctx, task, state.Result)
	return answer(TextList{texts}, err)
}

func (s *server) stored(ctx context.Context, id string) (queue.State, harness.Task, error) {
	state, err := s.Queue.Get(ctx, id)
	if err != nil {
		return state, harness.Task{}, err
	}
	task, err := s.Queue.Task(ctx, id)
	return state, task, err
}

// A Proposal is an approval, with what it would do to a file.
type Proposal struct {
	harness.Approval
	Diff   string `json:"diff,omitempty" doc:"A unified diff of the file that would be written, added to or deleted."`
	NoDiff string `json:"no_diff,omitempty" doc:"Why such a file has no diff."`
}

func (s *server) approval(ctx context.Context, in *TaskPath) (*reply[Proposal], error) {
	state, task, err := s.stored(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	if state.Status != harness.Waiting || state.Approval == nil {
		return nil, fmt.Errorf("%w: task %s waits for no approval; it is %s", queue.ErrConflict, in.ID, state.Status)
	}
	p := Proposal{Approval: *state.Approval}
	// A diff shows the file, so it is only for a caller who may work in that folder.
	if err = s.Admit(ctx, new(task)); err == nil && s.Diff != nil {
		p.Diff, err = s.Diff(ctx, task, p.Approval)
	}
	if err != nil {
		p.NoDiff = err.Error()
	}
	return answer(p, nil)
}

func (s *server) replay(ctx context.Context, in *TaskPath) (*reply[Replayed], error) {
	record, err := s.Queue.Record(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	if status := record.Result.Status; status != harness.Done && status != harness.Failed {
		return nil, fmt.Errorf("%w: task %s is %s; only a task that ran to its end can be replayed", queue.ErrConflict, in.ID, status)
	}
	if record.Form != nil {
		return nil, fmt.Errorf("%w: task %s brought its own form, so it has no reading to replay; submit the form again", queue.ErrConflict, in.ID)
	}
	if err := s.Admit(ctx, new(record.Task)); err != nil {
		return nil, err
	}
	return answer(Compare(record.Result.Result, s.Replay(ctx, record)), ctx.Err())
}
