// Package harness takes one task to a verdict: it routes, fills, executes and verifies.
//
// A task takes the cheapest path that can be checked, and climbs to a larger model only when a
// check fails. A Harness may run any number of tasks at once; no goroutine that it starts outlives its task.
package harness

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"tandem/harness/internal/exam"
	"tandem/internal/calibration"
	"tandem/internal/schema"
	"tandem/pool"
	"tandem/skills"
	"tandem/workers"
)

// Config describes a harness. Pool and Skills are required.
type Config struct {
	Pool    *pool.Pool
	Skills  *skills.Registry
	Dir     string   // where exam results and the calibration are kept; with none, results last as long as the harness
	Approve []string // skills approved in advance
	Locale  string   // such as en-GB; it settles date order, gallons and the like
	Budget  Budget
	Agent   AgentConfig
	Worlds  Worlds // with none, a task cannot name a world or a root

	// Recall, if set, returns the saved memories that bear on a task. The agent loop takes them as hints.
	Recall func(ctx context.Context, task string) ([]string, error)

	// CacheBytes bounds the cache of model replies. With zero, no reply is cached or shared.
	CacheBytes int64
}

// A Budget pays for every step of one task, checks and repairs included. Waiting for a slot or
// for a model to load is free, and so is a model's exam. No call starts once a limit is reached.
type Budget struct {
	Calls  int           // to planners and workers; default 16, and in the agent loop as its Profile says
	Tokens int           // read and written; default 100,000
	Time   time.Duration // in models and executors; default 10 minutes
}

// A Harness runs tasks.
type Harness struct {
	config   Config
	current  atomic.Pointer[catalog]
	exams    *exam.Board
	profiles *calibration.File
	cache    *replyCache
	vectors  workers.VectorCache
}

// New returns a harness. It calls no model.
func New(c Config) (*Harness, error) {
	if c.Pool == nil || c.Skills == nil {
		return nil, errors.New("a harness needs a Pool and Skills")
	}
	for _, name := range c.Approve {
		if _, err := c.Skills.Find(name); err != nil && (c.Worlds == nil || !c.Worlds.Has(name)) {
			return nil, fmt.Errorf("approve: %w", err)
		}
	}
	if err := c.Agent.validate(); err != nil {
		return nil, err
	}
	c.Budget = Budget{
		Calls:  c.Budget.Calls,
		Tokens: cmp.Or(c.Budget.Tokens, 100_000),
		Time:   cmp.Or(c.Budget.Time, 10*time.Minute),
	}
	h := &Harness{config: c, exams: exam.NewBoard(c.Dir), profiles: calibration.In(c.Dir), cache: newReplyCache(c.CacheBytes)}
	if err := h.SetSkills(c.Skills); err != nil {
		return nil, err
	}
	return h, nil
}

// Run takes a task to its result. The task's deadline counts from the call; a context that ends
// earlier gives CodeDeadline or the status Cancelled.
func (h *Harness) Run(ctx context.Context, t Task, o Options) Result {
	r := h.newRun(t, o)
	return r.complete(ctx, r.solve)
}

// Replay runs a task again from the replies in its trace, with no model and no effects.
// The options' Approver and Journal are not used.
func (h *Harness) Replay(ctx context.Context, t Task, trace []Event, o Options) Result {
	r := h.newRun(t, Options{TaskID: o.TaskID, Trace: o.Trace})
	r.tape = newTape(trace)
	if t.Now.IsZero() && !r.tape.now.IsZero() {
		r.task.Now = r.tape.now
	}
	result := r.complete(ctx, r.solve)
	result.Usage = Usage{} // recorded calls were charged only so that the budget runs out where it did
	return result
}

// Call runs a skill's executor and its checks on a form, with no model.
func (h *Harness) Call(ctx context.Context, skill string, args json.RawMessage, o Options) Result {
	r := h.newRun(Task{Skill: skill}, o)
	return r.complete(ctx, func(ctx context.Context) error {
		found, err := r.find(skill)
		if err != nil {
			return skills.Errorf(CodeInvalidTask, "%v", err)
		}
		r.setRoute(skill, byCaller)
		return r.carryOut(ctx, found, proposal{Step: Step{Skill: skill, Args: args}, Basis: "you gave the form"})
	})
}

func (h *Harness) newRun(t Task, o Options) *run {
	t.Mode = cmp.Or(t.Mode, Auto)
	if t.Now.IsZero() {
		t.Now = time.Now()
	}
	if o.TaskID == "" {
		o.TaskID = strings.ToLower(rand.Text())
	}
	return &run{
		Harness:    h,
		catalog:    h.current.Load(),
		task:       t,
		options:    o,
		taskSchema: sync.OnceValues(func() (*schema.Schema, error) { return schema.Compile(t.Schema) }),
		intended:   map[string]bool{},
		likely:     map[string]bool{},
		documents:  sync.OnceValue(t.documentsForSkills),
		grades:     map[Grade]sitting{},
		result:     Result{TaskID: o.TaskID, ID: cmp.Or(t.ID, o.TaskID), Meta: t.Meta},
	}
}
