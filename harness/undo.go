package harness

import (
	"context"
	"encoding/json"
	"slices"

	"tandem/skills"
)

// An Undoing says what became of one change when its task was undone.
type Undoing struct {
	Skill  string          `json:"skill"`
	Args   json.RawMessage `json:"args"`
	Undone bool            `json:"undone"`
	Why    string          `json:"why,omitempty" doc:"Why it could not be taken back."`
}

// Undo takes back the changes in the journal of a task that has ended, latest first. One that
// cannot be taken back does not stop the rest. It may be called again, but not twice at once.
func (h *Harness) Undo(ctx context.Context, t Task, journal Journal) ([]Undoing, error) {
	r := h.newRun(t, Options{Journal: journal})
	effects, err := readJournal(ctx, journal)
	if err != nil || len(effects) == 0 {
		return nil, err
	}
	defer r.leaveWorld()
	if err := r.enterWorld(ctx); err != nil {
		return nil, err
	}
	var all []Undoing
	for _, e := range slices.Backward(effects) {
		if failed := e.outcome().Error; !e.started || failed != nil && failed.Code != CodeEffectUnknown {
			continue
		}
		p := e.proposed.Proposal
		undoing := Undoing{Skill: p.Skill, Args: p.Args, Undone: true}
		if err := r.undo(ctx, e); err != nil {
			undoing.Undone, undoing.Why = false, err.Error()
		}
		all = append(all, undoing)
	}
	return all, nil
}

func (r *run) undo(ctx context.Context, e effect) error {
	if e.undone {
		return nil
	}
	skill, err := r.find(e.proposed.Proposal.Skill)
	switch {
	case err != nil:
		return err
	case skill.Change.Undo == nil:
		return skills.Errorf(skills.CodeUndefined, "tandem cannot take back what %s does", skill.Name)
	}
	if err := skill.Change.Undo(ctx, e.made()); err != nil {
		return err
	}
	return r.record(context.WithoutCancel(ctx), entry{Kind: entryUndone, Approval: e.proposed.Approval})
}
