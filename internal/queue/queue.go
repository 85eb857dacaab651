package queue

import (
	"context"
	"time"

	"tandem/harness"
)

// A Queue accepts tasks and runs them.
type Queue struct{}

// Open opens the store, requeues what an earlier process left running, and starts to run tasks.
func Open(ctx context.Context, c Config) (*Queue, error) { panic("unwritten") }

// Drain takes no more tasks and starts none, lets running ones finish until ctx ends, and requeues
// the rest. Then every Wait and Follow returns. Tasks can still be read. Call it before stopping the HTTP server.
func (q *Queue) Drain(ctx context.Context) { panic("unwritten") }

// Close drains the queue and closes the store. With a ctx that has ended, it requeues at once.
func (q *Queue) Close(ctx context.Context) error { panic("unwritten") }

// Submit returns once the task is on disk.
func (q *Queue) Submit(ctx context.Context, t harness.Task, o SubmitOptions) (State, error) { panic("unwritten") }

// Get returns a task's state.
func (q *Queue) Get(ctx context.Context, id string) (State, error) { panic("unwritten") }

// Wait returns a task's state once it has ended or waits for an approval, or else after patience
// (negative: no limit) or when the queue has drained.
func (q *Queue) Wait(ctx context.Context, id string, patience time.Duration) (State, error) { panic("unwritten") }

// Follow sends a task's events numbered above after, and each change of status, until it has ended.
func (q *Queue) Follow(ctx context.Context, id string, after int, send func(Update) error) error { panic("unwritten") }

// List returns one page of tasks.
func (q *Queue) List(ctx context.Context, f Filter) (Page, error) { panic("unwritten") }

// Cancel ends a task. One that was already cancelled stays so; one that ended otherwise is ErrConflict.
func (q *Queue) Cancel(ctx context.Context, id string) (State, error) { panic("unwritten") }

// Decide answers the approval that a task waits for. Any other approval id is ErrConflict.
func (q *Queue) Decide(ctx context.Context, id, approval string, approve bool) (State, error) { panic("unwritten") }

// Job counts a job's tasks.
func (q *Queue) Job(ctx context.Context, job string) (Progress, error) { panic("unwritten") }

// Record returns a task with its state and its trace.
func (q *Queue) Record(ctx context.Context, id string) (Record, error) { panic("unwritten") }

// Stats returns a snapshot for the metrics.
func (q *Queue) Stats(ctx context.Context) (Stats, error) { panic("unwritten") }

// Ping returns nil if a task could be accepted now.
func (q *Queue) Ping(ctx context.Context) error { panic("unwritten") }
