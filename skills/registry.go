package skills

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/internal/schema"
)

// A Registry is a fixed set of skills.
type Registry struct{ sorted []Skill }

var skillName = lazy.Regexp(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

// NewRegistry checks the skills and collects them.
func NewRegistry(all ...Skill) (*Registry, error) {
	sorted := slices.DeleteFunc(slices.Clone(all), func(s Skill) bool {
		return s.Replaceable && slices.ContainsFunc(all, func(other Skill) bool { return other.Name == s.Name && !other.Replaceable })
	})
	slices.SortFunc(sorted, func(a, b Skill) int { return strings.Compare(a.Name, b.Name) })
	for i := range sorted {
		s := &sorted[i]
		s.Effect = cmp.Or(s.Effect, Read)
		if i > 0 && sorted[i-1].Name == s.Name {
			return nil, fmt.Errorf("two skills are named %q; rename %s", s.Name, toRename(sorted[i-1], *s))
		}
		if err := s.validate(); err != nil {
			return nil, fmt.Errorf("skill %q: %w", s.Name, err)
		}
	}
	return &Registry{sorted}, nil
}

func toRename(a, b Skill) string {
	if place := cmp.Or(a.namedAt, b.namedAt); place != "" {
		return "the one in " + place
	}
	return "one"
}

// ValidateName says why a skill cannot have this name, if it cannot.
func ValidateName(name string) error {
	switch {
	case !skillName().MatchString(name):
		return errors.New("a name starts with a letter and has up to 64 letters, digits, - and _")
	case strings.EqualFold(name, "none"):
		return errors.New("the router uses that name when no skill fits; choose another")
	}
	return nil
}

func (s Skill) validate() error {
	if err := ValidateName(s.Name); err != nil {
		return err
	}
	switch {
	case strings.TrimSpace(s.Description) == "":
		return errors.New("it needs a description, which is what tasks are routed by")
	case s.Execute == nil:
		return errors.New("it needs an executor")
	case !slices.Contains([]Effect{Read, RevertibleWrite, WithheldEmission, UnrecoverableEmission}, s.Effect):
		return fmt.Errorf("effect %q is not %s, %s, %s or %s", s.Effect, Read, RevertibleWrite, WithheldEmission, UnrecoverableEmission)
	}
	form, err := schema.Shared(s.Schema)
	if err != nil {
		return fmt.Errorf("schema: %w", err)
	}
	for i, example := range s.Examples {
		if err := form.Validate(example.Args); err != nil {
			return fmt.Errorf("example %d does not fit the schema: %w", i+1, err)
		}
	}
	return nil
}

// All returns the skills, sorted by name.
func (r *Registry) All() []Skill { return slices.Clone(r.sorted) }

// Find returns the named skill, or an error that lists the known ones.
func (r *Registry) Find(name string) (Skill, error) {
	names := make([]string, len(r.sorted))
	for i, s := range r.sorted {
		if s.Name == name {
			return s, nil
		}
		names[i] = s.Name
	}
	return Skill{}, fmt.Errorf("there is no skill %q; the skills are: %s", name, strings.Join(names, ", "))
}
