package app

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"time"

	"tandem/harness"
	"tandem/internal/activity"
	"tandem/internal/api"
	"tandem/internal/console"
	"tandem/internal/gateway"
	"tandem/internal/queue"
	"tandem/internal/server"
	"tandem/metrics"
	"tandem/skills"
)

const (
	defaultPatience = 120 * time.Second // the default of the config's timeout
	storeTimeout    = 30 * time.Second
)

func (p *process) newRoutes() *http.ServeMux {
	mux := http.NewServeMux()
	server.Operations{Ready: p.ready, Reload: p.reload, Metrics: p.metrics, Console: console.Handler()}.Register(mux)
	api.Register(mux, api.Config{
		Queue: p.queue, Endpoints: p.pool.Stats, Version: p.version, Logger: p.log,
		Admit: p.admit, Office: folder(p.config.Data).office(), Activity: &p.activity, Replay: p.runner.replay, Diff: p.worlds.diff,
		Skills:     func() []skills.Skill { return p.runner.refresh().registry.All() },
		SkillFiles: func() []api.SkillFile { return p.runner.refresh().describeFiles() },
	})
	gateway.Register(mux, gateway.Config{Pool: p.pool, RunTask: p.runTask, Patience: cmp.Or(p.config.Timeout, defaultPatience), Logger: p.log})
	mux.HandleFunc("/mcp", p.serveMCP)
	return mux
}

func (p *process) ready(ctx context.Context) error {
	if p.queue.Ping(ctx) != nil {
		return errors.New("the store does not accept tasks")
	}
	for _, e := range p.pool.Stats().Endpoints {
		if e.Up && !e.Draining {
			return nil
		}
	}
	return errors.New("no endpoint is up")
}

func (p *process) backlog(ctx context.Context) (metrics.Backlog, error) {
	if err := p.queue.Ping(ctx); err != nil { // a full disk can still be read
		return metrics.Backlog{}, err
	}
	stats, err := p.queue.Stats(ctx)
	return metrics.Backlog{Depth: stats.Queued, Oldest: stats.Oldest, Approvals: stats.Waiting}, err
}

func (p *process) levels(ctx context.Context) (activity.Levels, error) {
	stats, err := p.queue.Stats(ctx)
	return activity.Levels{Queued: stats.Queued, Running: stats.Running, Waiting: stats.Waiting, CallsWaiting: p.pool.Stats().Waiting}, err
}

// runTask runs the task of a chat or MCP client. That client cannot ask for the result later, so its leaving cancels the task.
func (p *process) runTask(ctx context.Context, task harness.Task) (harness.Result, error) {
	// An interrupted submission might store a task whose id nobody knows.
	submitting, done := context.WithTimeout(context.WithoutCancel(ctx), storeTimeout)
	defer done()
	var accepted queue.State
	err := p.admit(ctx, &task)
	if err == nil {
		accepted, err = p.queue.Submit(submitting, task, queue.SubmitOptions{})
	}
	if invalid, ok := errors.AsType[*queue.InvalidError](err); ok {
		return harness.Result{}, &skills.Error{Code: invalid.Code, Message: invalid.Error()}
	}
	if err != nil {
		return harness.Result{}, err
	}
	state, err := p.queue.Wait(ctx, accepted.TaskID, -1)
	if err != nil {
		p.abandon(context.WithoutCancel(ctx), accepted.TaskID)
	}
	return state.Result, err
}

func (p *process) abandon(ctx context.Context, id string) {
	ctx, cancel := context.WithTimeout(ctx, storeTimeout)
	defer cancel()
	if _, err := p.queue.Cancel(ctx, id); err != nil && !errors.Is(err, queue.ErrConflict) {
		p.log.Warn("could not cancel the task of a client that left", "task", id, "error", err)
	}
}
