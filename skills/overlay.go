package skills

import (
	"slices"
	"strings"
)

// Overlay returns the skills of top, with those of r that keep accepts and that top has no
// namesake of. Both are checked already, so no schema is compiled again.
func (r *Registry) Overlay(top *Registry, keep func(Skill) bool) *Registry {
	all := slices.DeleteFunc(r.All(), func(s Skill) bool {
		return !keep(s) || slices.ContainsFunc(top.sorted, func(o Skill) bool { return o.Name == s.Name })
	})
	all = append(all, top.sorted...)
	slices.SortFunc(all, func(a, b Skill) int { return strings.Compare(a.Name, b.Name) })
	return &Registry{all}
}
