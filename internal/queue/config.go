// Package queue runs tasks durably, on one machine or several.
//
// A task is on disk before Submit returns, and ends with exactly one stored result whatever
// happens to the process. Jobs take turns. A Queue's methods may be called concurrently, and any
// node that shares the database answers for any task.
package queue

import (
	"context"
	"encoding/json"
	"log/slog"
	"time"

	"tandem/harness"
	"tandem/internal/index"
	"tandem/skills/memory"
)

// A Runner takes tasks to their results. *harness.Harness is one.
type Runner interface {
	Validate(harness.Task) error
	Run(context.Context, harness.Task, harness.Options) harness.Result
}

// Config describes a queue. Dir and Runner are required.
type Config struct {
	Dir      string // the data folder, whose lock the caller holds until Close returns
	Database string // a postgres:// URL; default: SQLite in Dir
	Runner   Runner

	// Concurrency is how many tasks of the backlog run at once; default 16. Twice the pool's slots
	// keeps them busy, and much more takes work that another node could start sooner. As many
	// places again are kept for jobs that have nothing else in the queue.
	Concurrency int

	// Retention is how long a task is kept after it has ended. Zero keeps it for ever.
	Retention time.Duration

	// Guest suits a command that owns the data folder for a moment. It runs only the tasks that
	// are submitted, waited for or decided through this Queue, and no other node takes those.
	// What is unfinished at Close joins the common backlog.
	Guest bool

	// Call stands in for the Runner's Run for a task that brings its form. With none, such a task is refused.
	Call func(ctx context.Context, t harness.Task, form json.RawMessage, o harness.Options) harness.Result

	// Undo takes back the changes in a task's journal. With none, no task can be undone.
	Undo func(ctx context.Context, id string, t harness.Task, journal harness.Journal) ([]harness.Undoing, error)

	// Backups, if set, holds a folder for each task that needs one, named by its id. That goes with
	// the task, or KeepBackups after the task has ended, unless KeepBackups is zero.
	Backups     string
	KeepBackups time.Duration

	Similarity index.Similarity // optional; helps to find the earlier tasks of a session

	Logger *slog.Logger // default: discard

	// The hooks are optional. They are called concurrently and must not block.
	OnOpen   func(memory.Store) // before any task runs
	OnEvent  func(harness.Event)
	OnResult func(harness.Result, time.Duration) // a task ended here, so long after its acceptance

	lease time.Duration // how long a node may be silent before its work is taken; default 20 s
}
