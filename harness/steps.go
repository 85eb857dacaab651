package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"tandem/harness/internal/loop"
	"tandem/skills"
)

// A checkpoint is where the agent loop stood when it proposed an effect. It is a stored format.
type checkpoint struct {
	Shared int             `json:"shared,omitempty"` // how many steps come first that the checkpoint before it has
	Steps  []loop.Step     `json:"steps,omitempty"`  // the rest; readJournal makes them all
	Notes  json.RawMessage `json:"notes,omitempty"`
	Spent  Budget          `json:"spent"`
	Began  loopStart       `json:"began"`
}

// checkpoint leaves out the steps before the latest change, which were journalled with that.
func (r *run) checkpoint(notes json.RawMessage) *checkpoint {
	shared := 0
	for i, step := range r.steps {
		if step.Changed {
			shared = i
		}
	}
	return &checkpoint{Shared: shared, Steps: r.steps[shared:], Notes: notes, Spent: r.spent, Began: r.began}
}

// perform runs one call of the agent loop and adds it to the task's steps. A call that the skill
// refuses or fails is a step too. An error ends the run.
func (r *run) perform(ctx context.Context, call loop.Call) (loop.Step, error) {
	skill, err := r.find(call.Skill)
	if err == nil {
		err = r.schemas[call.Skill].Validate(call.Args)
	}
	if err == nil && skill.Effect != skills.Read && r.task.hasSchema() {
		err = errors.New("a task with a schema changes nothing")
	}
	switch {
	case ctx.Err() != nil:
		return loop.Step{}, ctx.Err()
	case r.tape != nil:
		return r.replayStep(call)
	case err != nil:
		return r.addStep(call, execution{Error: &skills.Error{Code: skills.CodeInvalidForm, Message: err.Error()}}, nil), nil
	case skill.Effect == skills.Read:
		return r.addStep(call, r.execute(ctx, skill, call.Args), nil), nil
	}
	if why := r.leak(skill, call.Args); why != "" {
		call.Doubts = append(call.Doubts, why)
	}
	p := proposal{Step: stepOf(call), Evidence: skills.Evidence{Gaps: call.Doubts}, Misread: len(call.Doubts) > 0}
	destroys, err := destroyedBy(ctx, skill, p)
	if err != nil {
		return r.addStep(call, execution{Error: failure(err)}, nil), nil
	}
	e, err := r.journalProposal(ctx, skill, p, destroys, r.checkpoint(call.Notes))
	if err != nil {
		return loop.Step{}, err
	}
	return r.finishStep(ctx, e)
}

func (r *run) finishStep(ctx context.Context, e effect) (loop.Step, error) {
	if err := r.advance(ctx, &e); err != nil {
		return loop.Step{}, err
	}
	p := e.proposed.Proposal
	by := skills.Reader{Role: skills.Role(p.Tier), Model: p.Model, Endpoint: p.Endpoint}
	step := r.addStep(loop.Call{Skill: p.Skill, Args: p.Args, By: by, Doubts: p.Gaps}, e.outcome(), &e)
	if step.Error != nil && step.Error.Code == CodeEffectUnknown {
		return step, step.Error // no later step may build on a world that nobody knows
	}
	return step, nil
}

// resumeLoop takes the loop up at its last effect. The steps before it are reported whatever happens.
func (r *run) resumeLoop(ctx context.Context, last effect) error {
	at := last.proposed.Loop
	for _, step := range at.Steps {
		r.keepStep(step)
	}
	r.spent, r.began = at.Spent, at.Began
	entered := r.enterWorld(ctx)
	if entered != nil && !last.started {
		return entered
	}
	if _, err := r.finishStep(ctx, last); err != nil || entered != nil {
		return errors.Join(err, entered)
	}
	return r.runLoop(ctx, at.Notes)
}

func (r *run) addStep(call loop.Call, done execution, of *effect) loop.Step {
	step := loop.Step{
		Skill: call.Skill, Args: call.Args, Doubts: call.Doubts, Outcome: done.Outcome, Error: done.Error,
		Tier: string(call.By.Role), Model: call.By.Model, Endpoint: call.By.Endpoint, Changed: of != nil && done.Error == nil,
	}
	step.Destroyed = step.Changed && of.proposed.Destroys != ""
	r.trace(Event{Kind: EventStep, Skill: step.Skill, Text: fmt.Sprintf("step %d: %s %s", len(r.steps)+1, step.Skill, step.Args)}, numbered{len(r.steps), step})
	r.keepStep(step)
	return step
}

func (r *run) keepStep(step loop.Step) {
	r.steps = append(r.steps, step)
	r.result.Steps = append(r.result.Steps, Step{
		Skill: step.Skill, Args: step.Args, Result: step.Outcome.Value, Error: step.Error, Changed: step.Changed,
		Tier: step.Tier, Model: step.Model, Endpoint: step.Endpoint,
	})
}

func stepOf(call loop.Call) Step {
	return Step{Skill: call.Skill, Args: call.Args, Tier: string(call.By.Role), Model: call.By.Model, Endpoint: call.By.Endpoint}
}

// numbered is a step as the trace holds it.
type numbered struct {
	Index int       `json:"index"`
	Step  loop.Step `json:"step"`
}

// replayStep takes even a read from the trace, since the world has moved on.
func (r *run) replayStep(call loop.Call) (loop.Step, error) {
	step, ok := r.tape.steps[len(r.steps)]
	switch {
	case ok && step.Skill == call.Skill && canonical(step.Args) == canonical(call.Args):
		r.notice("no step was run again; their results are the recorded ones")
		r.keepStep(step)
		return step, nil
	case r.tape.proposed[call.Skill+canonical(call.Args)]:
		return loop.Step{}, r.declined(proposal{Step: stepOf(call)})
	}
	return loop.Step{}, notOnTape("a run of " + call.Skill + " " + string(call.Args))
}

// readBackStep holds a step's change against the real state. It reports false if the skill cannot.
func (r *run) readBackStep(ctx context.Context, step loop.Step) (check skills.Check, ok bool) {
	skill, err := r.find(step.Skill)
	if err != nil || skill.Change.ReadBack == nil {
		return check, false
	}
	key := step.Skill + canonical(step.Args)
	if r.tape != nil {
		check, ok = r.tape.readBacks[key]
		return check, ok
	}
	check = readBack(ctx, skill, skills.Made{Args: step.Args, Value: step.Outcome.Value})
	r.trace(Event{Kind: EventReadBack, Skill: step.Skill, Text: check.Detail}, stateRead{step.Args, check})
	return check, true
}

// A stateRead is a read-back as the trace holds it.
type stateRead struct {
	Args  json.RawMessage `json:"args"`
	Check skills.Check    `json:"check"`
}

// withChangesMade adds to the error of a run that stopped early what it had changed by then.
func (r *run) withChangesMade(cause *skills.Error) *skills.Error {
	var changes []string
	for _, step := range r.steps {
		if step.Changed {
			changes = append(changes, step.Skill+" "+string(step.Args))
		}
	}
	if len(changes) == 0 {
		return cause
	}
	return &skills.Error{Code: cause.Code, Message: cause.Message + ". Done before that: " + strings.Join(changes, "; ")}
}
