package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"tandem/harness/internal/guard"
	"tandem/harness/internal/intent"
	"tandem/harness/internal/loop"
	"tandem/internal/document"
	"tandem/pool"
	"tandem/skills"
)

// agentRoute is what Route.Skill says of a task that the agent loop took.
const agentRoute = "agent"

// Code reads no more of a task than this for the loop. Data belongs in documents and files.
const maxLoopInput = 8 << 10

// A longer task than this is mostly material, in which an order is not the user's own.
const maxPlainSteps = 1 << 10

// needsLoop reports whether the task's mode or world sends it to the agent loop.
func (t Task) needsLoop() bool {
	return slices.Contains([]Mode{Agent, Raw, Native}, t.Mode) || t.hasWorld() && t.Skill == "" && t.Mode != Direct
}

// takesSteps reports whether a task with no world plainly asks for several things, a change among them.
func (r *run) takesSteps() bool {
	t := r.task
	writes := func(s skills.Skill) bool { return s.Effect != skills.Read }
	return t.Mode == Auto && t.Skill == "" && !t.hasSchema() && len(t.Documents) == 0 && len(t.Input) <= maxPlainSteps &&
		slices.ContainsFunc(r.registered, writes) && r.readTask(loopStart{Now: t.Now}).TakesSteps()
}

// A loopStart is what the loop learned from outside before its first step. The trace and the
// journal hold it, so that a replay or a resumed run reads the task as the first run did.
type loopStart struct {
	Now      time.Time `json:"now"`
	Memories []string  `json:"memories,omitempty"`
}

// runLoop starts the agent loop, or carries it on from the run's steps and the loop's own notes.
// It returns loop.ErrNotForLoop, having changed nothing, for a task that is better routed.
func (r *run) runLoop(ctx context.Context, notes json.RawMessage) error {
	if len(r.task.Input) > maxLoopInput {
		return skills.Errorf(CodeTooLong, "input: it has %d bytes and the limit for a task of several steps is %d; put the data in a file", len(r.task.Input), maxLoopInput)
	}
	if err := r.meetModels(ctx); err != nil {
		return err
	}
	if notes == nil {
		r.recall(ctx)
		r.setRoute(agentRoute, string(r.decider()))
	}
	drive := loop.Run
	switch r.task.Mode {
	case Agent:
		r.task.Mode = Auto // from here on they are the same, the embedder included
	case Raw:
		drive = loop.Raw
	case Native:
		drive = loop.Native
	}
	job, err := r.loopJob(ctx, notes)
	if err != nil {
		return err
	}
	outcome, err := drive(ctx, host{&lent{run: r, skill: agentRoute}}, job)
	if err != nil {
		return err
	}
	if len(outcome.Checks) == 0 && len(outcome.Gaps) == 0 {
		outcome.Gaps = []string{"nothing was checked"}
	}
	p := proposal{Step: Step{Skill: agentRoute}, Basis: "code read every word", Evidence: skills.Evidence{Gaps: outcome.Gaps}}
	outcome.Gaps = nil
	if len(outcome.Checks) == 0 { // conclude would ask for a skill's check
		defer func(value json.RawMessage) { r.result.Value = value }(outcome.Value)
		outcome.Value = nil
	}
	r.conclude(p, outcome)
	return nil
}

func (r *run) loopJob(ctx context.Context, notes json.RawMessage) (loop.Job, error) {
	profile := r.profile()
	r.loopCalls = profile.Calls
	job := loop.Job{
		Task: r.readTask(r.began), Steps: r.steps, Notes: notes,
		Plan: profile.Plan, Rounds: profile.Rounds, Context: profile.Context, Guards: guard.Set{Off: r.config.Agent.GuardsOff},
		Unattended: r.world.Simulated,
	}
	if r.task.hasSchema() {
		job.Schema = r.task.Schema
	}
	for _, turn := range r.task.History {
		job.History = append(job.History, loop.Turn(turn))
	}
	for _, given := range r.documents() {
		read, err := document.Read(ctx, given.Name, given.Data)
		if err != nil {
			return job, invalid("documents", "%v", err)
		}
		job.Documents = append(job.Documents, skills.Source{Name: read.Name, Quote: read.Text})
	}
	return job, nil
}

// readTask has code read the task, with the skills that the loop may use.
func (r *run) readTask(began loopStart) *intent.Task {
	request := intent.Request{Text: r.task.Input, Now: began.Now, Locale: r.config.Locale, Memories: began.Memories}
	for _, turn := range r.task.History {
		if turn.Role != "assistant" {
			request.Earlier = append(request.Earlier, turn.Content)
		}
	}
	var tools []*intent.Tool
	for _, skill := range r.registered {
		skill, suits := r.apply(skill)
		offered := r.task.Skill == skill.Name || r.task.Skill == "" && suits != skills.Unsuited
		if offered && (skill.Effect == skills.Read || !r.task.hasSchema()) {
			tools = append(tools, intent.NewTool(skill, r.schemas[skill.Name], named(r.world.Skills, skill.Name).Name != ""))
		}
	}
	return intent.Read(request, tools)
}

// recall fetches the memories that bear on the task. They are only hints, so the task can do without.
func (r *run) recall(ctx context.Context) {
	r.began = loopStart{Now: r.task.Now}
	recall := r.world.Recall
	if recall == nil {
		recall = r.config.Recall
	}
	var err error
	switch {
	case r.tape != nil:
		r.began.Memories = r.tape.memories
	case recall != nil:
		if r.began.Memories, err = recall(ctx, r.task.Input); err != nil {
			r.notice("no memories were recalled: %v", err)
		}
	}
	if n := len(r.began.Memories); n > 0 {
		r.trace(Event{Kind: EventRecall, Text: fmt.Sprintf("recalled %d memories", n)}, r.began.Memories)
	}
}

// host is the run as the agent loop sees it.
type host struct{ *lent }

func (h host) Perform(ctx context.Context, call loop.Call) (loop.Step, error) {
	return h.run.perform(ctx, call)
}

func (h host) ReadBack(ctx context.Context, step loop.Step) (skills.Check, bool) {
	return h.run.readBackStep(ctx, step)
}

func (h host) Chat(ctx context.Context, req pool.Request) (pool.Reply, error) {
	return h.run.model(h.run.decider(), cachedWillDo)(ctx, req)
}

func (h host) Fatal(ctx context.Context, err error) bool { return h.run.fatal(ctx, err) }

func (h host) Notice(text string) { h.run.notice("%s", text) }

func (h host) Planned(names []string) {
	h.run.trace(Event{Kind: EventPlan, Text: "the plan: " + strings.Join(names, ", ")}, names)
}

func (h host) Objected(guard, skill, why string) {
	h.run.trace(Event{Kind: EventGuard, Skill: skill, Reason: guard, Text: "the guard " + guard + " objected: " + why}, nil)
}

// loopOrRoute gives the task to the agent loop, or returns the skills to route it among. A task that
// the loop hands back asks for no change, and routing has none of the loop's guards, so it may only read.
func (r *run) loopOrRoute(ctx context.Context, among []skills.Skill) (left []skills.Skill, taken bool, err error) {
	if !r.task.needsLoop() && !r.takesSteps() {
		return among, false, r.meetModels(ctx)
	}
	if err = r.runLoop(ctx, nil); !errors.Is(err, loop.ErrNotForLoop) {
		return nil, true, err
	}
	r.steps, r.result.Steps, r.loopCalls = nil, nil, 0 // it only looked, and found nothing
	if r.task.Skill != "" {
		return among, false, nil
	}
	return slices.DeleteFunc(among, func(s skills.Skill) bool { return s.Effect != skills.Read }), false, nil
}
