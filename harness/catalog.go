package harness

import (
	"fmt"

	"tandem/internal/schema"
	"tandem/planner"
	"tandem/skills"
)

// A catalog is a set of skills, ready to be routed among and validated against. It never changes.
type catalog struct {
	registry *skills.Registry
	schemas  map[string]*schema.Schema // each skill's, compiled
	index    *planner.Index
}

func newCatalog(registry *skills.Registry) (*catalog, error) {
	c := &catalog{registry: registry, schemas: map[string]*schema.Schema{}, index: planner.NewIndex(registry.All())}
	for _, skill := range registry.All() {
		var err error
		if c.schemas[skill.Name], err = schema.Compile(skill.Schema); err != nil {
			return nil, fmt.Errorf("skill %q: %w", skill.Name, err)
		}
	}
	return c, nil
}

// SetSkills replaces the skills. Tasks that are running keep those they began with.
func (h *Harness) SetSkills(registry *skills.Registry) error {
	c, err := newCatalog(registry)
	if err == nil {
		h.current.Store(c)
	}
	return err
}

// find returns the named skill as it applies to the task.
func (r *run) find(name string) (skills.Skill, error) {
	skill, err := r.registry.Find(name)
	if err == nil {
		skill, _ = r.apply(skill)
	}
	return skill, err
}

// apply binds a skill to the task. What approvals and validation go by stays as registered.
func (r *run) apply(skill skills.Skill) (skills.Skill, skills.Suitability) {
	if skill.For == nil {
		return skill, skills.Possible
	}
	view := skills.Task{Input: r.task.Input, Now: r.task.Now, Locale: r.config.Locale, Fast: r.task.Fast, Chosen: r.task.Skill == skill.Name}
	if r.task.hasSchema() {
		view.Schema = r.task.Schema
	}
	for _, document := range r.task.Documents {
		view.Documents = append(view.Documents, skills.Document{Name: document.Name, Data: document.bytes()})
	}
	applied, suits := skill.For(view)
	applied.Name, applied.Effect, applied.Schema = skill.Name, skill.Effect, skill.Schema
	r.intended[skill.Name] = suits == skills.Intended
	return applied, suits
}

func (d Document) bytes() []byte {
	if len(d.Data) > 0 {
		return d.Data
	}
	return []byte(d.Text)
}
