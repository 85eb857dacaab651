package harness

import (
	"context"
	"encoding/json"
	"errors"
)

// StepsSoFar reads the journal of a task that is ended from outside its run. It returns the steps
// that were taken, and whether those are all that the task can have changed.
func StepsSoFar(journal []json.RawMessage) (steps []Step, certain bool) {
	effects, err := readJournal(context.Background(), closedJournal(journal))
	if err != nil || len(effects) == 0 {
		return nil, err == nil
	}
	var r run
	last := effects[len(effects)-1]
	if last.proposed.Loop != nil {
		for _, step := range last.proposed.Loop.Steps {
			r.keepStep(step)
		}
	}
	if !last.started {
		return r.result.Steps, true
	}
	step, done := last.proposed.Proposal.Step, last.outcome()
	step.Result, step.Error, step.Changed = done.Outcome.Value, done.Error, done.Error == nil
	return append(r.result.Steps, step), done.Error == nil || done.Error.Code != CodeEffectUnknown
}

// A closedJournal can only be read.
type closedJournal []json.RawMessage

func (j closedJournal) Entries(context.Context) ([]json.RawMessage, error) { return j, nil }

func (closedJournal) Append(context.Context, json.RawMessage) error { return errors.ErrUnsupported }
