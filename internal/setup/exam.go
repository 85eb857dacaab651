package setup

import (
	"context"
	"fmt"

	"tandem/harness"
	"tandem/internal/config"
	"tandem/pool"
	"tandem/skills"
)

// Examine loads the models of c and has them sit the entrance exams that they have not, so that
// the first task waits for neither.
func Examine(ctx context.Context, c *config.Config, registry *skills.Registry, p Progress) ([]harness.Grade, error) {
	models, err := pool.New(c.Pool())
	if err != nil {
		return nil, err
	}
	defer models.Close()
	for _, m := range models.Models(ctx) {
		if !m.Available || m.Resident || m.Tier == pool.Coder {
			continue
		}
		p.say("Loading %s.", m.Name)
		if err := models.Warm(ctx, pool.Target{Tier: m.Tier, Model: m.Name}); err != nil {
			return nil, fmt.Errorf("load %s: %w", m.Name, err)
		}
	}
	return grade(ctx, c, models, registry, p)
}

func grade(ctx context.Context, c *config.Config, models *pool.Pool, registry *skills.Registry, p Progress) ([]harness.Grade, error) {
	h, err := harness.New(harness.Config{Pool: models, Skills: registry, Dir: c.Data})
	if err != nil {
		return nil, err
	}
	return h.Examine(ctx, harness.Options{Trace: func(e harness.Event) {
		if e.Kind == harness.EventProgress {
			p.say("%s", e.Text)
		}
	}})
}
