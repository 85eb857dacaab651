package harness

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/skills"
)

// An entry is one line of the journal, and a stored format. An effect is proposed, then started,
// then finished; each is written before the next can happen.
type entry struct {
	Kind      string     `json:"kind"`
	Approval  string     `json:"approval"`
	Proposal  *proposal  `json:"proposal,omitempty"`   // when proposed
	SoFar     *Result    `json:"so_far,omitempty"`     // when proposed: the route, the usage and the notices
	InAdvance bool       `json:"in_advance,omitempty"` // when proposed: nobody has to be asked
	Done      *execution `json:"done,omitempty"`       // when finished
}

const (
	entryProposed = "proposed"
	entryStarted  = "started"
	entryFinished = "finished"
)

// propose starts a call that changes the world on its way: journal, approval, execution.
func (r *run) propose(ctx context.Context, skill skills.Skill, p proposal) error {
	if r.tape != nil {
		done, err := r.tape.execution(skill.Name, p.Args)
		if err != nil && r.tape.proposed[skill.Name+canonical(p.Args)] {
			return declined(p) // nobody approves in a replay
		}
		if err != nil {
			return err
		}
		r.notice("%s was not run again; its result is the recorded one", skill.Name)
		return r.report(p, done)
	}
	proposed := entry{Kind: entryProposed, Approval: strings.ToLower(rand.Text()), Proposal: &p, SoFar: &r.result}
	proposed.InAdvance = slices.Contains(r.config.Approve, skill.Name) && !p.Misread
	if err := r.record(ctx, proposed); err != nil {
		return err
	}
	return r.approveAndRun(ctx, skill, proposed)
}

func (r *run) approveAndRun(ctx context.Context, skill skills.Skill, proposed entry) error {
	id, p := proposed.Approval, *proposed.Proposal
	approval := Approval{ID: id, Skill: skill.Name, Args: p.Args, Doubts: p.Gaps}
	decision, err := r.decide(ctx, approval, proposed.InAdvance)
	switch {
	case err != nil:
		return fmt.Errorf("ask for approval: %w", err)
	case decision == Undecided:
		r.trace(Event{Kind: EventApproval, Skill: skill.Name, Text: skill.Name + " waits for approval"}, approval)
		r.result.Status, r.result.Approval = Waiting, &approval
		return nil
	case decision != Approved:
		r.trace(Event{Kind: EventApproval, Skill: skill.Name, Text: skill.Name + " was declined"}, approval)
		return declined(p)
	}
	r.trace(Event{Kind: EventApproval, Skill: skill.Name, Text: skill.Name + " was approved"}, approval)
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := r.record(ctx, entry{Kind: entryStarted, Approval: id}); err != nil {
		return err
	}
	done := r.execute(ctx, skill, p.Args)
	// The world has changed, so that is written down and reported even if the task was cancelled meanwhile.
	if err := r.record(context.WithoutCancel(ctx), entry{Kind: entryFinished, Approval: id, Done: &done}); err != nil {
		r.notice("%s ran, but: %v", skill.Name, err)
	}
	return r.report(p, done)
}

func declined(p proposal) error {
	remedy := "list the skill under approve: in the config"
	if p.Misread {
		remedy = "reword the task (" + strings.Join(p.Gaps, "; ") + ")"
	}
	return skills.Errorf(CodeDeclined, "%s %s needs approval and did not get it, so nothing was done; approve it when asked, or %s", p.Skill, p.Args, remedy)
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

func (r *run) record(ctx context.Context, e entry) error {
	if r.options.Journal == nil {
		return nil
	}
	if err := r.options.Journal.Append(ctx, jsonobj.Encode(e)); err != nil {
		return fmt.Errorf("write the journal: %w", err)
	}
	return nil
}

// resume continues from where the journal ends, and reports whether an earlier run had left one.
func (r *run) resume(ctx context.Context) (bool, error) {
	if r.options.Journal == nil {
		return false, nil
	}
	// A task past its deadline must still own up to what it did.
	lines, err := r.options.Journal.Entries(context.WithoutCancel(ctx))
	if err != nil {
		return false, fmt.Errorf("read the journal: %w", err)
	}
	if len(lines) == 0 {
		return false, nil
	}
	var first, last entry
	if json.Unmarshal(lines[0], &first) != nil || json.Unmarshal(lines[len(lines)-1], &last) != nil || first.Proposal == nil || first.SoFar == nil {
		return true, skills.Errorf(CodeEffectUnknown, "the task's journal cannot be read, so the task is not run again; check by hand what it did")
	}
	p := *first.Proposal
	r.result.Route, r.result.Usage, r.result.Notices = first.SoFar.Route, first.SoFar.Usage, first.SoFar.Notices
	switch {
	case last.Kind == entryFinished && last.Done != nil:
		return true, r.report(p, *last.Done)
	case last.Kind != entryProposed:
		return true, r.report(p, execution{Error: effectUnknown(p.Skill, p.Args, "tandem stopped while it ran")})
	}
	skill, err := r.find(p.Skill)
	if err == nil {
		err = r.schemas[p.Skill].Validate(p.Args)
	}
	if err != nil {
		return true, skills.Errorf(CodeInvalidTask, "the skill changed while the task waited (%v); submit the task again", err)
	}
	return true, r.approveAndRun(ctx, skill, first)
}

func effectUnknown(skill string, args json.RawMessage, cause string) *skills.Error {
	return &skills.Error{Code: CodeEffectUnknown, Message: fmt.Sprintf(
		"%s %s may or may not have taken effect (%s). It was not repeated; check by hand before you submit it again", skill, args, cause)}
}
