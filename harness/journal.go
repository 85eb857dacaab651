package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"tandem/harness/internal/loop"
	"tandem/internal/jsonobj"
	"tandem/skills"
)

// An entry is one line of the journal, and a stored format. An effect is proposed, then started,
// then finished, and perhaps undone; each is written before the next can happen.
type entry struct {
	Kind      string          `json:"kind"`
	Approval  string          `json:"approval"`             // names the effect
	Proposal  *proposal       `json:"proposal,omitempty"`   // when proposed
	SoFar     *Result         `json:"so_far,omitempty"`     // when proposed: the route, the usage and the notices
	InAdvance bool            `json:"in_advance,omitempty"` // when proposed: it is listed as approved
	Free      bool            `json:"free,omitempty"`       // when proposed: it is simulated, or harmless and can be undone
	Destroys  string          `json:"destroys,omitempty"`   // when proposed
	Loop      *checkpoint     `json:"loop,omitempty"`       // when proposed by the agent loop
	Saved     json.RawMessage `json:"saved,omitempty"`      // when started: what an undo needs
	Done      *execution      `json:"done,omitempty"`       // when finished
}

const (
	entryProposed = "proposed"
	entryStarted  = "started"
	entryFinished = "finished"
	entryUndone   = "undone"
)

// An effect is one call that changes the world, and how far it has come.
type effect struct {
	proposed entry
	started  bool
	saved    json.RawMessage
	done     *execution // nil unless it finished
	undone   bool
}

func (e effect) made() skills.Made {
	made := skills.Made{Args: e.proposed.Proposal.Args, Saved: e.saved}
	if e.done != nil {
		made.Value = e.done.Outcome.Value
	}
	return made
}

// outcome is that of an effect which has started.
func (e effect) outcome() execution {
	if e.done != nil {
		return *e.done
	}
	p := e.proposed.Proposal
	return execution{Args: p.Args, Error: effectUnknown(p.Skill, p.Args, "tandem stopped while it ran")}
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

// readJournal returns the task's effects, oldest first.
func readJournal(ctx context.Context, journal Journal) (effects []effect, err error) {
	if journal == nil {
		return nil, nil
	}
	// A task past its deadline must still own up to what it did.
	lines, err := journal.Entries(context.WithoutCancel(ctx))
	if err != nil {
		return nil, fmt.Errorf("read the journal: %w", err)
	}
	unreadable := skills.Errorf(CodeEffectUnknown, "the task's journal cannot be read, so the task is not run again; check by hand what it did")
	place := map[string]int{}
	var steps []loop.Step // of the latest checkpoint
	for _, line := range lines {
		var e entry
		if json.Unmarshal(line, &e) != nil {
			return nil, unreadable
		}
		if at := e.Loop; at != nil {
			if at.Shared < 0 || at.Shared > len(steps) {
				return nil, unreadable
			}
			steps = slices.Concat(steps[:at.Shared], at.Steps)
			at.Shared, at.Steps = 0, steps
		}
		i, known := place[e.Approval]
		switch {
		case e.Kind == entryProposed && e.Proposal != nil && e.SoFar != nil:
			place[e.Approval], effects = len(effects), append(effects, effect{proposed: e})
		case !known:
			return nil, unreadable
		case e.Kind == entryStarted:
			effects[i].started, effects[i].saved = true, e.Saved
		case e.Kind == entryFinished:
			effects[i].started, effects[i].done = true, e.Done
		case e.Kind == entryUndone:
			effects[i].undone = true
		default:
			return nil, unreadable
		}
	}
	return effects, nil
}

func effectUnknown(skill string, args json.RawMessage, cause string) *skills.Error {
	return &skills.Error{Code: CodeEffectUnknown, Message: fmt.Sprintf(
		"%s %s may or may not have taken effect (%s). It was not repeated; check by hand before you submit it again", skill, args, cause)}
}
