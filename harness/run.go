package harness

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"tandem/harness/internal/loop"
	"tandem/internal/jsonobj"
	"tandem/internal/schema"
	"tandem/planner"
	"tandem/pool"
	"tandem/skills"
)

// A run is one task on its way to a result. It belongs to one goroutine.
type run struct {
	*Harness
	*catalog // the skills as they were when the run began
	calibrated

	task    Task
	options Options
	tape    *tape // set in a replay, where it stands in for the models

	taskSchema func() (*schema.Schema, error) // compiles it on first use
	documents  func() []skills.Document       // copied once, for all skills

	result    Result
	world     skills.World
	steps     []loop.Step // of the agent loop
	began     loopStart   // likewise
	loopCalls int         // what the loop's profile allows, once it has the task
	spent     Budget
	roster    []pool.Model
	grades    map[Grade]sitting // by model, digest and kind
	ranking   planner.Shortlist // the skills closest to the task, once the embedder was asked
	ranked    bool
	shortlist planner.Shortlist // those of them that are being chosen among
	intended  map[string]bool   // the skills that the task's schema or documents call for
	likely    map[string]bool   // those that know the task's wording as their kind

	references []reference // where the task may be looked up, nearest first
}

// complete runs the steps of a task and turns whatever stops them into a result.
func (r *run) complete(ctx context.Context, steps func(context.Context) error) Result {
	defer r.leaveWorld()
	if err := r.contained(ctx, steps); err != nil && !errors.Is(err, errWaiting) {
		r.result.Error = r.withChangesMade(failure(err))
		r.result.Status = Failed
		if r.result.Error.Code == CodeCancelled {
			r.result.Status = Cancelled
		}
	}
	r.containPages()
	switch r.result.Status {
	case Done:
		r.trace(Event{Kind: EventVerdict, Text: fmt.Sprintf("%s: %s", r.result.Verdict, r.result.Reason)}, nil)
	case Failed, Cancelled:
		r.trace(Event{Kind: EventVerdict, Text: fmt.Sprintf("%s: %s", r.result.Status, r.result.Error.Message)}, nil)
	}
	return r.result
}

// contained keeps a skill's panic from taking other tasks with it.
func (r *run) contained(ctx context.Context, steps func(context.Context) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = skills.Errorf(CodeInternal, "the task crashed: %v; please report this", cause)
		}
	}()
	if limit, _ := r.task.deadline(); limit > 0 && r.tape == nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, limit)
		defer cancel()
	}
	err = steps(ctx)
	if err != nil && !errors.Is(err, errWaiting) && ctx.Err() != nil && failure(err).Code != CodeEffectUnknown {
		return ctx.Err()
	}
	return err
}

// solve is the way of a task.
func (r *run) solve(ctx context.Context) error {
	if resumed, err := r.resume(ctx); resumed || err != nil {
		return err
	}
	if err := errors.Join(r.Validate(r.task), ctx.Err()); err != nil {
		return err
	}
	if len(r.task.Skills) > 0 {
		return r.solveWithOffers(ctx)
	}
	if err := r.enterWorld(ctx); err != nil {
		return err
	}
	if err := r.validateSkill(r.task); err != nil {
		return err
	}
	among := r.eligibleSkills()
	if skill, parsed, ok := r.parse(among); ok {
		return r.carryOut(ctx, skill, parsed)
	}
	among, taken, err := r.loopOrRoute(ctx, among)
	if taken || err != nil {
		return err
	}
	choice, err := r.route(ctx, among)
	if err != nil {
		return err
	}
	if choice.none() {
		return r.answerUnrouted(ctx)
	}
	return r.solveWith(ctx, choice, among)
}

// solveWith reads the task as the chosen skill, and turns elsewhere if the task does not fill it.
func (r *run) solveWith(ctx context.Context, choice choice, among []skills.Skill) error {
	read, err := r.read(ctx, choice.skill)
	handedBack := errors.Is(err, skills.ErrNotForSkill) && choice.by != byCaller
	if handedBack || err != nil && failure(err).Code == skills.CodeMissingValue && (r.passedOverSource(choice) || r.doubts(ctx, choice)) {
		r.notice("%s was considered, but %v", choice.skill.Name, err)
		if choice, read, err = r.routeAnew(ctx, choice, among); err == nil && choice.none() {
			return r.answerUnrouted(ctx)
		}
	}
	if err != nil && failure(err).Code == skills.CodeMissingValue && choice.by != byCaller && choice.skill.Replaceable && choice.skill.Effect == skills.Read {
		// What a built-in skill misses may be a fact that the task takes as known. What the user's own misses is asked for.
		if answered, err := r.lookUp(ctx); answered || err != nil {
			return err
		}
	}
	if err != nil {
		return err
	}
	if anyFailed(read.Checks) {
		if choice, read, err = r.tryNextBest(ctx, choice, read); err != nil {
			return err
		}
	}
	if err := r.coverRoute(ctx, choice, &read); err != nil {
		return err
	}
	r.noteUnread(&read)
	return r.carryOut(ctx, choice.skill, read)
}

// noteUnread accounts for the parts of a task that skills do not see.
func (r *run) noteUnread(p *proposal) {
	if len(r.task.Documents) > 0 && !r.intended[p.Skill] {
		p.Gaps = append(p.Gaps, p.Skill+" does not read documents")
	}
	r.noteUnreadHistory(p)
}

func (r *run) notice(format string, args ...any) {
	if text := fmt.Sprintf(format, args...); !slices.Contains(r.result.Notices, text) {
		r.result.Notices = append(r.result.Notices, text)
	}
}

func (r *run) trace(e Event, data any) {
	if r.options.Trace == nil {
		return
	}
	e.At = time.Now()
	if data != nil {
		e.Data = jsonobj.Encode(data)
	}
	r.options.Trace(e)
}

func (r *run) progress(format string, args ...any) {
	r.trace(Event{Kind: EventProgress, Text: fmt.Sprintf(format, args...)}, nil)
}

func (r *run) escalate(skill, reason, why string) {
	r.trace(Event{Kind: EventEscalation, Skill: skill, Reason: reason, Text: why}, nil)
}
