package app

import (
	"context"
	"encoding/json"
	"sync/atomic"
	"time"

	"tandem/skills"
)

// effects counts the executors that are changing the world. Any other work can be interrupted and
// done again by the next owner, but an interrupted effect fails its task.
type effects struct{ running atomic.Int64 }

// watch makes each skill with an effect count itself while it runs.
func (e *effects) watch(all []skills.Skill) {
	for i, skill := range all {
		if skill.Effect == "" || skill.Effect == skills.Read {
			continue
		}
		all[i].Execute = func(ctx context.Context, args json.RawMessage) (skills.Outcome, error) {
			e.running.Add(1)
			defer e.running.Add(-1)
			return skill.Execute(ctx, args)
		}
	}
}

// await waits out patience, and then any running effects. It returns early if ctx ends.
func (e *effects) await(ctx context.Context, patience time.Duration) {
	for pause := patience; ; pause = pollInterval {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pause):
		}
		if e.running.Load() == 0 {
			return
		}
	}
}
