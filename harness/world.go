package harness

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"tandem/internal/schema"
	"tandem/skills"
)

// Worlds opens the places that tasks name with World or Root.
type Worlds interface {
	Open(ctx context.Context, t Task) (skills.World, error)

	// Has reports whether some world has a skill of this name.
	Has(skill string) bool
}

func (t Task) hasWorld() bool { return t.World != "" || t.Root != "" }

// enterWorld adds the skills of the task's world to the run's, until leaveWorld.
func (r *run) enterWorld(ctx context.Context) (err error) {
	if !r.task.hasWorld() {
		return nil
	}
	if r.config.Worlds == nil {
		return invalid("world", "this harness has no worlds; set Config.Worlds")
	}
	if r.world, err = r.config.Worlds.Open(ctx, r.task); err != nil {
		return invalid("world", "%v", err)
	}
	if !r.world.Now.IsZero() {
		r.task.Now = r.world.Now
	}
	joined, err := r.inWorld(r.world)
	if err == nil {
		r.catalog = joined
	}
	return err
}

func (r *run) leaveWorld() {
	if r.world.Close != nil {
		r.world.Close()
	}
}

// inWorld returns the catalog as a task in the world sees it.
func (c *catalog) inWorld(world skills.World) (*catalog, error) {
	own, err := skills.NewRegistry(world.Skills...)
	if err != nil {
		return nil, fmt.Errorf("the world's skills: %w", err)
	}
	joined := *c
	kept := slices.DeleteFunc(slices.Clone(c.registered), func(s skills.Skill) bool {
		return world.Simulated && s.Effect != skills.Read || named(world.Skills, s.Name).Name != ""
	})
	joined.registered = append(kept, own.All()...)
	slices.SortFunc(joined.registered, func(a, b skills.Skill) int { return strings.Compare(a.Name, b.Name) })
	joined.schemas = maps.Clone(c.schemas)
	for _, skill := range world.Skills {
		if joined.schemas[skill.Name], err = schema.Shared(skill.Schema); err != nil {
			return nil, fmt.Errorf("skill %q: %w", skill.Name, err)
		}
	}
	return &joined, nil
}
