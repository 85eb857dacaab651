package api

import (
	"context"
	"net/http"

	"github.com/danielgtaylor/huma/v2"

	"tandem/internal/queue"
	"tandem/skills/memory"
)

const maxFactBody = 16 << 10 // bytes

// agentRoutes serve what outlasts a task: its changes, its session and memories.
func (s *server) agentRoutes() {
	const notFound, conflict = http.StatusNotFound, http.StatusConflict
	route(s, post("/v1/tasks/{id}/undo", "undo-task", "Take back the changes of a task that has ended", notFound, conflict), s.undo)

	route(s, get("/v1/sessions", "list-sessions", "List the sessions, latest first"), s.listSessions)
	route(s, get("/v1/sessions/{name}", "get-session", "Read a session", notFound), s.getSession)
	route(s, remove("/v1/sessions/{name}", "delete-session", "Delete a session with its tasks", notFound, conflict), s.deleteSession)

	route(s, get("/v1/memories", "list-memories", "List the saved memories, oldest first"), s.listMemories)
	save := post("/v1/memories", "save-memory", "Save a fact", http.StatusBadRequest, http.StatusRequestEntityTooLarge)
	routeWithBody[Fact](s, save, s.saveMemory)
	route(s, remove("/v1/memories/{id}", "delete-memory", "Delete a memory", notFound), s.deleteMemory)
}

// admitStored holds a stored task to the rule for new ones, before a caller sets it to work again.
func (s *server) admitStored(ctx context.Context, id string) error {
	task, err := s.Queue.Task(ctx, id)
	if err != nil {
		return err
	}
	return s.Admit(ctx, &task)
}

func (s *server) undo(ctx context.Context, in *TaskPath) (*reply[queue.Undone], error) {
	if err := s.admitStored(ctx, in.ID); err != nil {
		return nil, err
	}
	return answer(s.Queue.Undo(ctx, in.ID))
}

type sessionRequest struct {
	Name string `path:"name"`
}

func (s *server) listSessions(ctx context.Context, _ *struct{}) (*reply[SessionList], error) {
	all, err := s.Queue.Sessions(ctx)
	return answer(SessionList{orEmpty(all)}, err)
}

func (s *server) getSession(ctx context.Context, in *sessionRequest) (*reply[queue.Conversation], error) {
	return answer(s.Queue.Conversation(ctx, in.Name))
}

func (s *server) deleteSession(ctx context.Context, in *sessionRequest) (*reply[DeletedSession], error) {
	tasks, err := s.Queue.DeleteSession(ctx, in.Name)
	return answer(DeletedSession{in.Name, tasks}, err)
}

func (s *server) listMemories(ctx context.Context, _ *struct{}) (*reply[MemoryList], error) {
	all, err := s.Queue.Memories().Memories(ctx)
	return answer(MemoryList{orEmpty(all)}, err)
}

type factRequest struct{ body rawBody }

func (r *factRequest) Resolve(ctx huma.Context) []error { return r.body.Resolve(ctx) }

func (s *server) saveMemory(ctx context.Context, in *factRequest) (*reply[memory.Memory], error) {
	var fact Fact
	if err := s.decode(&in.body, maxFactBody, &fact); err != nil {
		return nil, err
	}
	m, err := memory.New(fact.Fact)
	if err != nil {
		return nil, refuse(http.StatusUnprocessableEntity, "body.fact", err.Error())
	}
	return answer(s.Queue.Memories().Remember(ctx, m))
}

type memoryRequest struct {
	ID string `path:"id"`
}

func (s *server) deleteMemory(ctx context.Context, in *memoryRequest) (*reply[memory.Memory], error) {
	return answer(s.Queue.Memories().Forget(ctx, in.ID))
}
