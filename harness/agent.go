package harness

import (
	"context"
	"encoding/json"
	"slices"

	"tandem/harness/internal/loop"
	"tandem/skills"
)

// needsLoop reports whether the task goes to the agent loop.
func (t Task) needsLoop() bool {
	return slices.Contains([]Mode{Agent, Raw, Native}, t.Mode) || t.hasWorld() && t.Skill == "" && t.Mode != Direct
}

// host is the run as the agent loop sees it.
type host struct{ *lent }

var _ loop.Host = host{}

func (h host) Perform(ctx context.Context, call loop.Call) (loop.Step, error) {
	return h.run.perform(ctx, call)
}

func (h host) ReadBack(ctx context.Context, step loop.Step) (skills.Check, bool) {
	return h.run.readBackStep(ctx, step)
}

// runLoop starts the agent loop, or carries it on from the run's steps and the loop's own notes.
func (r *run) runLoop(_ context.Context, _ json.RawMessage) error {
	return invalid("mode", "the agent loop is not supported by this version")
}
