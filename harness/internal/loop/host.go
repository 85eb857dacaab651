// Package loop takes a task of several steps through plan, guarded calls and a check of the real
// state. It reaches models and skills only through its Host. One run belongs to one goroutine.
package loop

import (
	"context"
	"encoding/json"

	"tandem/pool"
	"tandem/skills"
)

// A Host is the harness as the loop sees it.
type Host interface {
	skills.Models

	// Perform runs a call, with the journal and any approval that it needs. An error ends the run
	// and must be returned; a call that the skill refused or failed is a Step with an Error.
	Perform(ctx context.Context, call Call) (Step, error)

	// ReadBack holds a step's change against the real state. It reports false if the skill cannot.
	ReadBack(ctx context.Context, step Step) (skills.Check, bool)

	// Chat asks the planner with no form, for the mode that uses the backend's own tool calling.
	Chat(ctx context.Context, req pool.Request) (pool.Reply, error)

	// Fatal reports whether a model's failure must end the run, as a deadline or an outage does.
	Fatal(ctx context.Context, err error) bool

	// Notice tells the user of something cut, assumed or left out. It survives a pause for approval.
	Notice(text string)

	// Planned and Objected put a plan, and a guard's firing, in the trace.
	Planned(names []string)
	Objected(guard, skill, why string)
}

// A Call is a filled form that the loop wants run.
type Call struct {
	Skill string
	Args  json.RawMessage
	By    skills.Reader

	// Doubts are what the guards still hold against a write. A real one then runs only if a person approves it.
	Doubts []string

	// Notes come back, with the steps so far, if the task resumes after this call. The journal stores them.
	Notes json.RawMessage
}

// A Step is a call and what came of it. The journal stores it.
type Step struct {
	Skill     string          `json:"skill"`
	Args      json.RawMessage `json:"args"`
	Outcome   skills.Outcome  `json:"outcome,omitzero"`
	Error     *skills.Error   `json:"error,omitempty"`
	Changed   bool            `json:"changed,omitempty"`   // it changed the world
	Destroyed bool            `json:"destroyed,omitempty"` // it overwrote, moved or removed something
	Doubts    []string        `json:"doubts,omitempty"`
	Tier      string          `json:"tier,omitempty"`
	Model     string          `json:"model,omitempty"`
	Endpoint  string          `json:"endpoint,omitempty"`
}
