package queue

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"time"

	"tandem/harness"
	"tandem/internal/store"
	"tandem/skills"
)

// work runs a ticket's task, if the ticket is still good. Its ctx ends when the queue starts to
// drain. A ticket that it does not claim is offered again.
func (q *Queue) work(ctx context.Context, ticket store.Ticket) {
	units := int64(1)
	if ticket.Lane == store.Alone {
		units = math.MaxInt32
	}
	if q.room.Acquire(ctx, units) != nil {
		return
	}
	defer q.room.Release(units)

	run := q.store.NewRun(ticket)
	if q.persist(ctx, func() error { return run.Claim(ctx) }) != nil {
		if ticket.Lane == store.Stalled {
			q.outage.refund()
		}
		return
	}
	turn := &turn{among: q.large}
	defer turn.end()
	result, events := q.execute(run, turn)
	if ticket.Lane == store.Main {
		q.storing.Add(1)
		defer q.storing.Add(-1)
		ticket.Refill()
	}
	if err := q.conclude(run, result, events); err != nil && !errors.Is(err, store.ErrFenced) {
		q.config.Logger.Warn("a result could not be stored, so its task will run again", "task", ticket.Task, "error", err)
	}
}

// execute returns the run's result, and the events that are not yet stored.
func (q *Queue) execute(run *store.Run, turn *turn) (harness.Result, []harness.Event) {
	defer q.atWork.begin(run.Task.ID)()
	ctx, cancel := context.WithCancel(q.running)
	defer cancel()
	if run.Task.Expires > 0 {
		var release context.CancelFunc
		ctx, release = context.WithDeadline(ctx, time.UnixMilli(run.Task.Expires))
		defer release()
	}
	tracer := q.startTracer(run, cancel)
	patient := patientRun{run, q}
	options := harness.Options{TaskID: run.Task.ID, Trace: tracer.add, Journal: patient}
	if !run.Task.Unattended {
		options.Approver = patient
	}
	if err := turn.await(ctx, run.Size); err != nil {
		return unstarted(ctx, err), tracer.stop()
	}
	result := q.call(ctx, run, options)
	return result, tracer.stop()
}

// call turns whatever the runner does into a result that can be stored.
func (q *Queue) call(ctx context.Context, run *store.Run, options harness.Options) (result harness.Result) {
	defer func() {
		if cause := recover(); cause != nil {
			q.config.Logger.Error("a task panicked", "task", options.TaskID, "panic", cause, "stack", string(debug.Stack()))
			result = failure("the task panicked: %v", cause)
		}
	}()
	var task TaskBody
	err := q.persist(ctx, func() (err error) {
		task, err = run.Input(ctx)
		return err
	})
	if err != nil {
		return unstarted(ctx, err)
	}
	// "Tomorrow" must not move while a task is queued. The stored body stays as it came, for its Idempotency-Key.
	if task.Now.IsZero() {
		task.Now = time.UnixMilli(run.Task.Created)
	}
	switch {
	case task.Form != nil:
		result = q.config.Call(ctx, task.Task, task.Form, options)
	case task.Session != "":
		result = q.runInSession(ctx, run, task.Task, options)
	default:
		result = q.config.Runner.Run(ctx, task.Task, options)
	}
	if !result.Status.Ended() && (result.Status != harness.Waiting || result.Approval == nil) {
		return failure("the run stopped as %q, with no result", result.Status)
	}
	return result
}

func failure(format string, args ...any) harness.Result {
	return harness.Result{Status: harness.Failed, Error: &skills.Error{Code: harness.CodeInternal, Message: fmt.Sprintf(format, args...)}}
}

// conclude stores what became of a run. A result is held for as long as the store is unavailable.
func (q *Queue) conclude(run *store.Run, result harness.Result, events []harness.Event) error {
	ctx := context.Background() // an interrupted run still gets one try
	if q.running.Err() != nil && result.Status != harness.Done && result.Status != harness.Waiting {
		return run.Record(ctx, events) // Drain requeues it
	}
	stalled := result.Error != nil && result.Error.Code == harness.CodeUnavailable
	if stalled {
		q.outage.begin()
	} else if run.Task.Lane == store.Stalled {
		q.outage.end() // the place that this run frees makes the lane fetch again
	}
	save := func() (err error) {
		var t store.Task
		switch {
		case result.Error == tooLate, result.Error == noMemory:
			t, err = run.Abort(ctx, result.Error)
		case stalled && !run.Task.FailFast:
			return run.Stall(ctx, events)
		default:
			t, err = run.Finish(ctx, events, result)
		}
		if err == nil && t.Status.Ended() {
			q.report(t)
		}
		return err
	}
	err := q.persist(q.running, save)
	if errors.Is(err, store.ErrNoMemory) { // there may still be room to say so
		result.Error = noMemory
		err = q.persist(q.running, save)
	}
	return err
}

// A patientRun is a task's journal and approver. It waits for a store that is unavailable, since a
// full disk must not fail a task that was accepted.
type patientRun struct {
	run   *store.Run
	queue *Queue
}

func (p patientRun) persist(ctx context.Context, call func() error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.queue.running, cancel)() // a stop ends the wait, even if the runner's context cannot end
	return p.queue.persist(ctx, call)
}

func (p patientRun) Entries(ctx context.Context) (entries []json.RawMessage, err error) {
	err = p.persist(ctx, func() (err error) {
		entries, err = p.run.Entries(ctx)
		return err
	})
	return entries, err
}

func (p patientRun) Append(ctx context.Context, entry json.RawMessage) error {
	return p.persist(ctx, func() error { return p.run.Append(ctx, entry) })
}

func (p patientRun) Decide(ctx context.Context, a harness.Approval) (decision harness.Decision, err error) {
	err = p.persist(ctx, func() (err error) {
		decision, err = p.run.Decide(ctx, a)
		return err
	})
	return decision, err
}
