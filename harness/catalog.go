package harness

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"

	"tandem/internal/schema"
	"tandem/planner"
	"tandem/skills"
	"tandem/workers"
)

// A catalog is a set of skills, ready to be routed among and validated against. It never changes.
type catalog struct {
	registered []skills.Skill            // sorted by name; none for a task's own skills
	schemas    map[string]*schema.Schema // each skill's, compiled
	index      *planner.Index
	embeddings *workers.VectorCache
}

func newCatalog(all []skills.Skill, vectors *workers.VectorCache) (*catalog, error) {
	c := &catalog{schemas: map[string]*schema.Schema{}, index: planner.NewCachedIndex(all, vectors), embeddings: vectors}
	for _, skill := range all {
		var err error
		if c.schemas[skill.Name], err = schema.Shared(skill.Schema); err != nil {
			return nil, fmt.Errorf("skill %q: %w", skill.Name, err)
		}
	}
	return c, nil
}

// SetSkills replaces the skills. Tasks that are running keep those they began with.
func (h *Harness) SetSkills(registry *skills.Registry) error {
	all := registry.All()
	c, err := newCatalog(all, h.skillVectors())
	if err == nil {
		c.registered = all
		h.current.Store(c)
	}
	return err
}

// skillVectors hands the embeddings on from one set of skills to the next. They alone go to
// disk: what tasks bring has no bound, and is the caller's.
func (h *Harness) skillVectors() *workers.VectorCache {
	if c := h.current.Load(); c != nil {
		return c.embeddings
	}
	if h.config.Dir == "" {
		return &workers.VectorCache{}
	}
	return &workers.VectorCache{Dir: filepath.Join(h.config.Dir, "embeddings")}
}

// lookUpSkill returns the named skill as it was registered, or an error that lists the known ones.
func (c *catalog) lookUpSkill(name string) (skills.Skill, error) {
	if skill := named(c.registered, name); skill.Name != "" {
		return skill, nil
	}
	names := make([]string, len(c.registered))
	for i, skill := range c.registered {
		names[i] = skill.Name
	}
	return skills.Skill{}, fmt.Errorf("there is no skill %q; the skills are: %s", name, strings.Join(names, ", "))
}

// find returns the named skill as it applies to the task.
func (r *run) find(name string) (skills.Skill, error) {
	skill, err := r.lookUpSkill(name)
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
	view.Documents, view.FollowUp = r.documents(), len(r.task.History) > 0
	view.PlannerSize = r.plannerSize
	view.Retrieve = func(what string, get func() (json.RawMessage, error)) (json.RawMessage, error) {
		return r.retrieve(skill.Name, what, get)
	}
	applied, suits := skill.For(view)
	applied.Name, applied.Effect, applied.Schema = skill.Name, skill.Effect, skill.Schema
	r.intended[skill.Name] = suits == skills.Intended
	if suits == skills.Likely {
		r.likely[skill.Name] = true
		return applied, skills.Possible
	}
	if suits == skills.Reference || suits == skills.RemoteReference {
		r.addReference(applied, suits)
		return applied, skills.Unsuited
	}
	return applied, suits
}

func (t Task) documentsForSkills() (all []skills.Document) {
	for _, d := range t.Documents {
		all = append(all, skills.Document{Name: d.Name, Data: d.bytes()})
	}
	return all
}

func (d Document) bytes() []byte {
	if len(d.Data) > 0 {
		return d.Data
	}
	return []byte(d.Text)
}
