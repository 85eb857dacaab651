package skills

import (
	"context"
	"encoding/json"
	"time"
)

// A World is a place that a task works in, such as a folder, with the skills that act on it.
type World struct {
	Skills []Skill   // they replace others of their names
	Now    time.Time // its fixed clock, if it has one

	// Simulated says that nothing real is at stake: its skills need no approval, and no skill
	// from outside that changes anything is offered.
	Simulated bool

	// Recall, if set, returns the world's own memories that bear on a task.
	Recall func(ctx context.Context, task string) ([]string, error)

	// Close, if set, is called when the run ends.
	Close func()
}

// Change tells the harness how to watch over a skill that changes the world. Every field is optional.
type Change struct {
	// Destroys says, for people, what running the form would overwrite, move or remove, or nothing
	// if it only adds. It changes nothing. An error refuses the form before anyone is asked.
	Destroys func(ctx context.Context, args json.RawMessage) (string, error)

	// Save is called just before Execute. What it returns is journalled, and given to Undo.
	Save func(ctx context.Context, args json.RawMessage) (json.RawMessage, error)

	// Undo takes a run back, perhaps in another process. It must refuse if that would lose a later
	// change, and do no harm if called twice. Made.Value is empty if the run was interrupted.
	// A RevertibleWrite with an Undo needs approval only where it destroys something.
	Undo func(ctx context.Context, made Made) error

	// ReadBack looks at the real state, and returns an error unless it holds what the form asked for.
	ReadBack func(ctx context.Context, made Made) error
}

// Made is one run of a skill that changes the world.
type Made struct {
	Args, Value, Saved json.RawMessage
}
