package app

import (
	"fmt"
	"strings"

	"tandem/harness"
	"tandem/internal/config"
	"tandem/pool"
	"tandem/skills"
	"tandem/skills/builtin"
)

// Local holds the skills and a harness that has no models. It takes no lock and writes nothing.
type Local struct {
	Skills  *skills.Registry
	Harness *harness.Harness

	pool *pool.Pool
}

// NewLocal loads the config's skills.
func NewLocal(c *config.Config) (*Local, error) {
	registry, err := loadSkills(c, new(effects))
	if err != nil {
		return nil, err
	}
	empty, err := pool.New(pool.Config{})
	if err != nil {
		return nil, err
	}
	h, err := harness.New(harness.Config{Pool: empty, Skills: registry, Approve: c.Approve, Locale: c.Locale})
	if err != nil {
		empty.Close()
		return nil, configError{err}
	}
	return &Local{Skills: registry, Harness: h, pool: empty}, nil
}

// Close releases what NewLocal started.
func (l *Local) Close() { l.pool.Close() }

func loadSkills(c *config.Config, running *effects) (*skills.Registry, error) {
	own, err := skills.LoadDir(c.Skills...)
	if err != nil {
		return nil, configError{err}
	}
	all := append(builtin.All(), own...)
	running.watch(all)
	registry, err := skills.NewRegistry(all...)
	if err != nil {
		return nil, configError{fmt.Errorf("the skill files in %s: %w", strings.Join(c.Skills, ", "), err)}
	}
	return registry, nil
}
