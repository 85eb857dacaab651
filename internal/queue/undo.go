package queue

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"tandem/harness"
	"tandem/internal/store"
)

// undoTimeout bounds an undo, which goes on when its caller leaves.
const undoTimeout = 5 * time.Minute

// Undone says what became of each change that a task had made, latest first.
type Undone struct {
	TaskID  string            `json:"task_id"`
	Changes []harness.Undoing `json:"changes" nullable:"false"`
}

// Undo takes back the changes of a task that has ended. It may be repeated. While another undo of
// the task is under way, on any node, it is ErrConflict.
func (q *Queue) Undo(ctx context.Context, id string) (Undone, error) {
	undone := Undone{TaskID: id, Changes: []harness.Undoing{}}
	if q.config.Undo == nil {
		return undone, errors.ErrUnsupported
	}
	if err := q.accepting(); err != nil {
		return undone, err
	}
	if _, busy := q.undoing.LoadOrStore(id, true); busy {
		return undone, store.BeingUndone(id)
	}
	defer q.undoing.Delete(id)
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), undoTimeout)
	defer cancel()
	undo, err := q.store.BeginUndo(ctx, id)
	if err != nil {
		return undone, err
	}
	changes, err := q.takeBack(ctx, undo)
	undone.Changes = append(undone.Changes, changes...)
	return undone, errors.Join(err, undo.End(context.WithoutCancel(ctx), undone.notice()))
}

func (q *Queue) takeBack(ctx context.Context, undo *store.Undo) ([]harness.Undoing, error) {
	// A cancelled task has ended before its run has, which may be in the middle of a change.
	if err := q.atWork.await(ctx, undo.Task.ID); err != nil {
		return nil, err
	}
	task, err := q.store.Input(ctx, undo.Task)
	if err != nil {
		return nil, err
	}
	changes, err := q.config.Undo(ctx, undo.Task.ID, task.Task, undo)
	if err != nil && !errors.Is(err, ErrUnavailable) {
		err = fmt.Errorf("%w: the task cannot be undone: %w", ErrConflict, err)
	}
	return changes, err
}

func (u Undone) notice() string {
	n := 0
	for _, change := range u.Changes {
		if change.Undone {
			n++
		}
	}
	if n == 0 {
		return ""
	}
	return fmt.Sprintf("undone since: %d of the task's %d changes", n, len(u.Changes))
}

// atWork knows which tasks have a run in this process.
type atWork struct{ runs sync.Map } // a channel for each, which closes as it returns

func (w *atWork) begin(id string) (end func()) {
	over := make(chan struct{})
	w.runs.Store(id, over)
	return func() {
		w.runs.CompareAndDelete(id, over)
		close(over)
	}
}

func (w *atWork) await(ctx context.Context, id string) error {
	over, running := w.runs.Load(id)
	if !running {
		return nil
	}
	select {
	case <-over.(chan struct{}):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// sweepBackups removes the backups of tasks that are deleted, or that ended too long ago.
func (q *Queue) sweepBackups(ctx context.Context) {
	folders, _ := os.ReadDir(q.config.Backups) // there is none until a file is overwritten
	for _, folder := range folders {
		if ctx.Err() != nil {
			return
		}
		t, err := q.store.Get(ctx, folder.Name())
		old := err == nil && t.Status.Ended() && q.config.KeepBackups > 0 && time.Since(instant(t.Ended)) > q.config.KeepBackups
		if _, busy := q.undoing.Load(folder.Name()); busy || !old && !errors.Is(err, ErrNotFound) {
			continue
		}
		if err := os.RemoveAll(filepath.Join(q.config.Backups, folder.Name())); err != nil {
			q.config.Logger.Warn("could not remove a task's backups", "error", err)
		}
	}
}
