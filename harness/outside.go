package harness

import (
	"context"
	"encoding/json"
	"time"
)

// Options connect one run to the outside. The zero value works.
type Options struct {
	TaskID   string      // default: a new random id
	Trace    func(Event) // called in order, from the goroutine that called Run
	Approver Approver    // with none, whatever needs approval is declined
	Journal  Journal     // with none, a run cannot resume

	// Patience is how long a model call waits while no endpoint for it is up. Zero fails the
	// task at once with CodeUnavailable, and a negative value waits until the context ends.
	Patience time.Duration
}

// An Approval asks whether one call may run, with exactly these arguments.
type Approval struct {
	ID    string          `json:"id"`
	Skill string          `json:"skill"`
	Args  json.RawMessage `json:"args"`

	Doubts   []string `json:"doubts,omitempty" doc:"What no check covers in the reading of the task."`
	Destroys string   `json:"destroys,omitempty" doc:"What the call would overwrite, move or remove."`
}

// A Decision answers an Approval.
type Decision int

// The decisions. Undecided ends the run as Waiting; running the task again with the same
// Journal asks again about the same Approval, and calls no model.
const (
	Denied Decision = iota
	Approved
	Undecided
)

// An Approver decides whether a call that changes the world may run.
type Approver interface {
	Decide(ctx context.Context, a Approval) (Decision, error)
}

// A Journal keeps one task's effects across runs. Its entries are opaque JSON.
type Journal interface {
	// Entries returns all that was appended, oldest first.
	Entries(ctx context.Context) ([]json.RawMessage, error)

	// Append returns once the entry is durable. It must fail if another run has taken the task
	// over, since that is what keeps an effect from happening twice.
	Append(ctx context.Context, entry json.RawMessage) error
}
