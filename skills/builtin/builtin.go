// Package builtin assembles the skills that ship with tandem.
package builtin

import (
	"tandem/skills"
	"tandem/skills/calculator"
	"tandem/skills/polygon"
)

// All returns the built-in skills.
func All() []skills.Skill {
	return []skills.Skill{calculator.Skill(), polygon.Skill()}
}
