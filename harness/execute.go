package harness

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"tandem/internal/jsonobj"
	"tandem/skills"
)

// An executor gets this long even if the models have used up the task's time.
const leastExecutorTime = 5 * time.Second

// An execution is a form and what its executor made of it, as the trace and the journal hold it.
type execution struct {
	Args    json.RawMessage `json:"args"`
	Outcome skills.Outcome  `json:"outcome,omitzero"`
	Error   *skills.Error   `json:"error,omitempty"`
}

// carryOut executes a form and gives the verdict.
func (r *run) carryOut(ctx context.Context, skill skills.Skill, p proposal) error {
	r.holdToCalibration(&p)
	refuted, misfit := anyFailed(p.Checks), r.schemas[skill.Name].Validate(p.Args)
	switch {
	case refuted && (misfit != nil || skill.Effect != skills.Read):
		r.rejectUnrun(p)
		return nil
	case misfit != nil:
		return skills.Errorf(skills.CodeInvalidForm, "the form does not fit %s: %v; `tandem skills show %s` has its fields", skill.Name, misfit, skill.Name)
	case skill.Effect != skills.Read:
		return r.propose(ctx, skill, p)
	}
	done := r.execute(ctx, skill, p.Args)
	if refuted && done.Error != nil && ctx.Err() == nil {
		r.rejectUnrun(p) // the error is about a form that is not the user's question
		return nil
	}
	return r.report(p, done)
}

func (r *run) rejectUnrun(p proposal) {
	r.result.Steps = []Step{p.Step}
	r.conclude(p, skills.Outcome{Answer: "No answer: the best reading was " + p.Skill + " " + string(p.Args) + ", and it failed a check."})
}

// report turns an execution into the task's result.
func (r *run) report(p proposal, done execution) error {
	p.Result = done.Outcome.Value
	if skill, err := r.find(p.Skill); err == nil && skill.Change.Undo != nil {
		p.Changed = done.Error == nil
	}
	r.result.Steps = []Step{p.Step}
	if done.Error != nil {
		return done.Error
	}
	if r.task.hasSchema() {
		if err := r.fitSchema(&done.Outcome); err != nil {
			return err
		}
	}
	r.conclude(p, done.Outcome)
	return nil
}

func (r *run) execute(ctx context.Context, skill skills.Skill, args json.RawMessage) execution {
	limit := max(r.config.Budget.Time-r.spent.Time, leastExecutorTime)
	outOfTime := fmt.Errorf("the task has used its %s in models and executors", r.config.Budget.Time)
	limited, cancel := context.WithTimeoutCause(ctx, limit, outOfTime)
	defer cancel()
	var outcome skills.Outcome
	var err error
	if why := r.leak(skill, args); why != "" && skill.Effect == skills.Read { // a write is put to a person instead
		err = skills.Errorf(skills.CodeInvalidForm, "it was not run: %s; ask for it in a task of its own", why)
	} else {
		outcome, err = callExecutor(limited, skill, args)
	}
	done := execution{Args: args}
	known, isKnown := errors.AsType[*skills.Error](err)
	switch {
	case err == nil:
		done.Outcome = outcome
	case isKnown && known.Code == CodeEffectUnknown:
		done.Error = known
	case skill.Effect != skills.Read && (limited.Err() != nil || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, errBroke)):
		done.Error = effectUnknown(skill.Name, args, err.Error())
	case errors.Is(context.Cause(limited), outOfTime) && (!isKnown || known.Code == CodeExecutor):
		done.Error = &skills.Error{Code: CodeOverBudget, Message: fmt.Sprintf("%s was stopped, since %v; ask for less", skill.Name, outOfTime)}
	case isKnown:
		done.Error = known
	case limited.Err() != nil:
		done.Error = &skills.Error{Code: CodeOverBudget, Message: skill.Name + " did not finish in the task's time; ask for less"}
	default:
		done.Error = &skills.Error{Code: CodeExecutor, Message: skill.Name + " failed: " + err.Error()}
	}
	text := skill.Name + " gave " + string(done.Outcome.Value)
	if done.Error != nil {
		text = done.Error.Message
	}
	r.trace(Event{Kind: EventExecute, Skill: skill.Name, Text: text}, done)
	return done
}

// retrieve implements skills.Task.Retrieve. The trace holds a retrieval as an execution whose form is text.
func (r *run) retrieve(skill, what string, get func() (json.RawMessage, error)) (json.RawMessage, error) {
	done := execution{Args: jsonobj.Encode(what)}
	var err error
	if r.tape != nil {
		if done, err = r.tape.execution(skill, done.Args); err != nil {
			return nil, err
		}
	} else if done.Outcome.Value, err = get(); err != nil {
		done.Error = failure(err)
	}
	if done.Error != nil {
		r.trace(Event{Kind: EventExecute, Skill: skill, Text: what + ": " + done.Error.Message}, done)
		return nil, done.Error
	}
	r.trace(Event{Kind: EventExecute, Skill: skill, Text: what}, done)
	return done.Outcome.Value, nil
}

// errBroke marks an executor that ran and gave no usable outcome.
var errBroke = errors.New("the executor broke down")

func callExecutor(ctx context.Context, skill skills.Skill, args json.RawMessage) (outcome skills.Outcome, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errBroke, cause)
		}
	}()
	if outcome, err = skill.Execute(ctx, args); err != nil {
		return skills.Outcome{}, err
	}
	if len(outcome.Value) == 0 {
		outcome.Value = jsonobj.Null
	}
	if !json.Valid(outcome.Value) {
		return skills.Outcome{}, fmt.Errorf("%w: its value is not JSON", errBroke)
	}
	return outcome, nil
}
