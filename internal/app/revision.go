package app

import (
	"context"
	"encoding/json"
	"slices"

	"tandem/harness"
	"tandem/internal/jsonobj"
	"tandem/skills"
)

const changedDoubt = "the skill's file or script changed while the task waited, so an earlier approval does not cover it"

// A revisionGuard binds one run's approval to the revision of the skill, by making that part of the
// approval's id. After an edit the stored decision matches nothing, so the task asks again.
type revisionGuard struct {
	outside harness.Options
	began   *shelf
	refresh func() *shelf

	resumed bool             // the call at hand was proposed by an earlier run
	asked   harness.Approval // as the outside saw it
}

func (g *revisionGuard) options() harness.Options {
	o := g.outside
	o.Approver, o.Journal, o.Trace = g, g, g.trace
	return o
}

func (g *revisionGuard) Decide(ctx context.Context, a harness.Approval) (harness.Decision, error) {
	proposed, file := a.ID, g.began.inForce[a.Skill]
	a.ID = bind(proposed, file)
	decision, err := g.outside.Approver.Decide(ctx, a)
	if now := g.refresh().inForce[a.Skill]; decision == harness.Approved && !now.Same(file) {
		// The edit came as the run began, so which of the two it would execute is not known.
		decision, a.ID = harness.Undecided, bind(proposed, now)
	}
	if decision == harness.Undecided && g.resumed {
		a.Doubts = append(slices.Clip(a.Doubts), changedDoubt)
	}
	g.asked = a
	return decision, err
}

func bind(approvalID string, file skills.File) string {
	if file.Path == "" { // a built-in skill
		return approvalID
	}
	return approvalID + "-" + file.Revision()
}

func (g *revisionGuard) Entries(ctx context.Context) ([]json.RawMessage, error) {
	entries, err := g.outside.Journal.Entries(ctx)
	g.resumed = len(entries) > 0
	return entries, err
}

func (g *revisionGuard) Append(ctx context.Context, entry json.RawMessage) error {
	g.resumed = false // any approval from here on is for a new call
	return g.outside.Journal.Append(ctx, entry)
}

// trace shows followers the id that they must answer with.
func (g *revisionGuard) trace(e harness.Event) {
	if e.Kind == harness.EventApproval && g.asked.ID != "" {
		e.Data = jsonobj.Encode(g.asked)
	}
	g.outside.Trace(e)
}
