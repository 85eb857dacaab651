package harness

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tandem/harness/internal/intent"
	"tandem/skills"
)

// errWaiting ends a run whose next step is an approval.
var errWaiting = errors.New("the task waits for approval")

// propose takes a task's one call that changes the world to its result.
func (r *run) propose(ctx context.Context, skill skills.Skill, p proposal) error {
	if r.tape != nil {
		done, err := r.tape.execution(skill.Name, p.Args)
		if err != nil && r.tape.proposed[skill.Name+canonical(p.Args)] {
			return r.declined(p) // nobody approves in a replay
		}
		if err != nil {
			return err
		}
		r.notice("%s was not run again; its result is the recorded one", skill.Name)
		return r.report(p, done)
	}
	destroys, err := destroyedBy(ctx, skill, p)
	if err != nil {
		return err
	}
	e, err := r.journalProposal(ctx, skill, p, destroys, nil)
	if err != nil {
		return err
	}
	return r.finishOnly(ctx, e)
}

// finishOnly carries a task's only effect on from wherever it stands, and reports it.
func (r *run) finishOnly(ctx context.Context, e effect) error {
	if err := r.advance(ctx, &e); err != nil {
		return err
	}
	return r.report(*e.proposed.Proposal, e.outcome())
}

// journalProposal settles whether the call needs a person, and writes it down.
func (r *run) journalProposal(ctx context.Context, skill skills.Skill, p proposal, destroys string, loop *checkpoint) (effect, error) {
	if destroys != "" && intent.OnAModelsWord(p.Gaps) {
		return effect{}, skills.Errorf(CodeDeclined, "%s %s was not run, since it would replace what is there and code knows no verb in the task that asks for that; begin with a plain verb, such as replace or move", p.Skill, p.Args)
	}
	soFar := Result{Route: r.result.Route, Usage: r.result.Usage, Notices: r.result.Notices}
	proposed := entry{Kind: entryProposed, Approval: strings.ToLower(rand.Text()), Proposal: &p, SoFar: &soFar, Destroys: destroys, Loop: loop}
	proposed.InAdvance = slices.Contains(r.config.Approve, skill.Name) && !p.Misread
	undoable := skill.Effect == skills.RevertibleWrite && skill.Change.Undo != nil && r.options.Journal != nil
	proposed.Free = r.world.Simulated || undoable && destroys == "" && !p.Misread
	return effect{proposed: proposed}, r.record(ctx, proposed)
}

func destroyedBy(ctx context.Context, skill skills.Skill, p proposal) (string, error) {
	if skill.Change.Destroys == nil {
		return "", nil
	}
	what, err := skill.Change.Destroys(ctx, p.Args)
	return what, refusal(skill, err)
}

// refusal is a skill's error from before it ran.
func refusal(skill skills.Skill, err error) error {
	if _, known := errors.AsType[*skills.Error](err); err == nil || known {
		return err
	}
	return skills.Errorf(CodeExecutor, "%s was not run: %v", skill.Name, err)
}

// advance has a proposed effect approved and run. Unless it returns an error, the effect has started.
func (r *run) advance(ctx context.Context, e *effect) error {
	if e.started {
		return nil
	}
	id, p := e.proposed.Approval, *e.proposed.Proposal
	skill, err := r.find(p.Skill)
	if err == nil {
		err = r.schemas[p.Skill].Validate(p.Args)
	}
	if err != nil {
		return skills.Errorf(CodeInvalidTask, "the skill changed while the task waited (%v); submit the task again", err)
	}
	if err := r.obtainApproval(ctx, e.proposed); err != nil {
		return err
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if now, err := destroyedBy(ctx, skill, p); err != nil {
		return err
	} else if now != e.proposed.Destroys {
		return skills.Errorf(CodeDeclined, "%s %s was not run, since what it would replace has changed meanwhile; submit the task again", p.Skill, p.Args)
	}
	if skill.Change.Save != nil {
		if e.saved, err = skill.Change.Save(ctx, p.Args); err != nil {
			return refusal(skill, err)
		}
	}
	if err := r.record(ctx, entry{Kind: entryStarted, Approval: id, Saved: e.saved}); err != nil {
		return err
	}
	done := r.execute(ctx, skill, p.Args)
	e.started, e.done = true, &done
	// The world has changed, so that is written down and reported even if the task was cancelled meanwhile.
	ctx = context.WithoutCancel(ctx)
	if e.proposed.Loop == nil && done.Error == nil && skill.Change.ReadBack != nil {
		done.Outcome.Checks = append(done.Outcome.Checks, readBack(ctx, skill, e.made()))
	}
	if err := r.record(ctx, entry{Kind: entryFinished, Approval: id, Done: &done}); err != nil {
		r.notice("%s ran, but: %v", skill.Name, err)
	}
	return nil
}

func readBack(ctx context.Context, skill skills.Skill, made skills.Made) skills.Check {
	ctx, cancel := context.WithTimeout(ctx, leastExecutorTime)
	defer cancel()
	if err := skill.Change.ReadBack(ctx, made); err != nil {
		return skills.Check{Name: "read_back", Detail: fmt.Sprintf("the change by %s is not there: %v", skill.Name, err)}
	}
	return skills.Check{Name: "read_back", Passed: true, Detail: "the change by " + skill.Name + " was read back"}
}

func (r *run) obtainApproval(ctx context.Context, proposed entry) error {
	if proposed.Free {
		return nil
	}
	p := *proposed.Proposal
	approval := Approval{ID: proposed.Approval, Skill: p.Skill, Args: p.Args, Doubts: p.Gaps, Destroys: proposed.Destroys}
	decision, err := r.decide(ctx, approval, proposed.InAdvance)
	say := func(what string) {
		r.trace(Event{Kind: EventApproval, Skill: p.Skill, Text: p.Skill + what}, approval)
	}
	switch {
	case err != nil:
		return fmt.Errorf("ask for approval: %w", err)
	case decision == Undecided:
		say(" waits for approval")
		r.result.Status, r.result.Approval = Waiting, &approval
		return errWaiting
	case decision != Approved:
		say(" was declined")
		return r.declined(p)
	}
	say(" was approved")
	return nil
}

func (r *run) declined(p proposal) error {
	result := "nothing was done"
	if slices.ContainsFunc(r.result.Steps, func(s Step) bool { return s.Changed }) {
		result = "it was not run"
	}
	remedy := "submit the task where a person can approve it"
	if p.Misread {
		remedy = "reword the task (" + strings.Join(p.Gaps, "; ") + ")"
	}
	return skills.Errorf(CodeDeclined, "%s %s needs approval and did not get it, so %s; approve it when asked, or %s", p.Skill, p.Args, result, remedy)
}

// decide lets approval in advance stand only if it held from the proposal on, so that a change
// of config cannot overrule a person who was asked.
func (r *run) decide(ctx context.Context, a Approval, inAdvance bool) (Decision, error) {
	switch {
	case inAdvance && slices.Contains(r.config.Approve, a.Skill):
		return Approved, nil
	case r.options.Approver == nil:
		return Denied, nil
	}
	return r.options.Approver.Decide(ctx, a)
}

// resume continues from where the journal ends, and reports whether an earlier run had left one.
func (r *run) resume(ctx context.Context) (bool, error) {
	effects, err := readJournal(ctx, r.options.Journal)
	if err != nil || len(effects) == 0 {
		return false, err
	}
	last := effects[len(effects)-1]
	soFar := last.proposed.SoFar
	r.result.Route, r.result.Usage, r.result.Notices = soFar.Route, soFar.Usage, soFar.Notices
	if last.proposed.Loop != nil {
		return true, r.resumeLoop(ctx, last)
	}
	if !last.started {
		if err := r.enterWorld(ctx); err != nil {
			return true, err
		}
	}
	return true, r.finishOnly(ctx, last)
}
