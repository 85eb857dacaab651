// Package builtin assembles the skills that ship with tandem.
package builtin

import (
	"tandem/skills"
	"tandem/skills/calculator"
	"tandem/skills/classify"
	"tandem/skills/code"
	"tandem/skills/dates"
	"tandem/skills/extract"
	"tandem/skills/polygon"
	"tandem/skills/table"
	"tandem/skills/units"
)

// All returns the built-in skills.
func All() []skills.Skill {
	all := []skills.Skill{
		calculator.Skill(), polygon.Skill(), dates.Skill(), units.Skill(), classify.Skill(), extract.Skill(), table.Skill(), code.Skill(),
	}
	for i := range all {
		all[i].Replaceable = true
	}
	return all
}
