package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tandem/harness"
	"tandem/internal/session"
	"tandem/internal/store"
	"tandem/skills/memory"
)

// MaxTurns is how far back a session is read.
const MaxTurns = 1000

// A Session is the stored tasks that name it.
type Session = store.Session

// A Conversation is a session's tasks, oldest first.
type Conversation struct {
	Name  string        `json:"name"`
	Tasks []SessionTask `json:"tasks" nullable:"false" doc:"The last 1000."`
}

// A SessionTask is one exchange of a Conversation.
type SessionTask struct {
	TaskID  string          `json:"task_id"`
	Input   string          `json:"input"`
	Status  harness.Status  `json:"status"`
	Verdict harness.Verdict `json:"verdict,omitempty"`
	Reply   string          `json:"reply,omitempty" doc:"The answer, or why there is none."`
}

// Sessions returns every session, the latest first.
func (q *Queue) Sessions(ctx context.Context) ([]Session, error) { return q.store.Sessions(ctx) }

// Conversation returns a session's tasks.
func (q *Queue) Conversation(ctx context.Context, name string) (Conversation, error) {
	turns, err := q.store.Turns(ctx, name, 0, MaxTurns)
	c := Conversation{Name: name}
	for _, t := range turns {
		c.Tasks = append(c.Tasks, SessionTask{t.Result.TaskID, t.Said, t.Result.Status, t.Result.Verdict, session.Reply(t.Result)})
	}
	return c, err
}

// DeleteSession deletes a session's tasks and counts them. With one that has not ended, it is ErrConflict.
func (q *Queue) DeleteSession(ctx context.Context, name string) (int, error) {
	deleted, err := q.store.DeleteSession(ctx, name)
	if err == nil {
		q.sweepBackups(ctx)
	}
	return deleted, err
}

// Memories returns the store of saved facts.
func (q *Queue) Memories() memory.Store { return q.store }

func checkSession(t harness.Task) error {
	switch {
	case t.Session == "":
	case strings.Trim(t.Session, " \t\r\n./") == "": // no URL could name it
		return invalid("session", "%.40q is no name; use letters or digits", t.Session)
	case len(t.History) > 0:
		return invalid("session", "a session keeps its own history; leave out one of the two")
	}
	return nil
}

// shown returns what a task was given of its session, and reports false before its first run.
func (q *Queue) shown(ctx context.Context, t store.Task) (h session.History, ok bool, err error) {
	stored, err := q.store.History(ctx, t)
	if err != nil || len(stored) == 0 {
		return h, false, err
	}
	err = json.Unmarshal(stored, &h)
	return h, true, err
}

// history is chosen once, so that a task which resumes or is replayed sees what it saw at first.
func (q *Queue) history(ctx context.Context, run *store.Run, task harness.Task) (session.History, error) {
	h, ok, err := q.shown(ctx, run.Task)
	if ok || err != nil {
		return h, err
	}
	turns, err := q.store.Turns(ctx, task.Session, run.Task.Seq, MaxTurns)
	if err != nil && !errors.Is(err, ErrNotFound) {
		return h, err
	}
	var earlier []session.Exchange
	for _, t := range turns {
		if t.Result.Status.Ended() {
			earlier = append(earlier, session.ExchangeOf(t.Said, t.Result))
		}
	}
	h = session.Choose(ctx, earlier, task.Input, q.config.Similarity)
	if n := len(turns) - len(earlier); n > 0 {
		h.Notices = append(h.Notices, fmt.Sprintf("earlier tasks of the session had not ended, and were left out: %d", n))
	}
	if len(turns) == MaxTurns {
		h.Notices = append(h.Notices, fmt.Sprintf("only the last %d tasks of the session were searched", MaxTurns))
	}
	if err := q.addMemories(ctx, &h, task); err != nil {
		return h, err
	}
	encoded, err := store.Encode(h)
	if err != nil {
		return h, err
	}
	return h, run.KeepHistory(ctx, encoded)
}

// addMemories puts saved facts first in the conversation. The agent loop recalls them itself.
func (q *Queue) addMemories(ctx context.Context, h *session.History, task harness.Task) error {
	if task.World != "" || task.Root != "" || slices.Contains([]harness.Mode{harness.Agent, harness.Raw, harness.Native}, task.Mode) {
		return nil
	}
	facts, err := memory.Bank{Store: q.store, Similarity: q.config.Similarity}.Recall(ctx, task.Input)
	if len(facts) > 0 {
		var recalled session.History
		recalled.Add(session.Exchange{Said: "Remember: " + strings.Join(facts, "; "), Reply: "I will."})
		h.Turns = append(recalled.Turns, h.Turns...)
	}
	return err
}

// runInSession runs a task with the history of its session.
func (q *Queue) runInSession(ctx context.Context, run *store.Run, task harness.Task, options harness.Options) harness.Result {
	var h session.History
	err := q.persist(ctx, func() (err error) {
		h, err = q.history(ctx, run, task)
		return err
	})
	if err != nil && ctx.Err() == nil { // the runner reports an interruption
		return failure("the task's session cannot be read: %v", err)
	}
	task.History = h.Turns
	result := q.config.Runner.Run(ctx, task, options)
	if result.Route.By != "parser" { // which reads no history
		result.Notices = append(result.Notices, h.Notices...)
	}
	return result
}
