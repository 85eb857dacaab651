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
	"tandem/skills/reading"
	"tandem/skills/table"
	"tandem/skills/units"
)

// All returns the built-in skills.
func All() []skills.Skill {
	labels, fields, rows := classify.Skill(), extract.Skill(), table.Skill()
	all := []skills.Skill{
		calculator.Skill(), polygon.Skill(), dates.Skill(), units.Skill(), labels, fields, rows, code.Skill(),
		givingWay(reading.Skill(), labels, fields, rows),
	}
	for i := range all {
		all[i].Replaceable = true
	}
	return all
}

// givingWay keeps a general skill from the tasks that a narrower one is meant for, so that no model
// is paid to choose between them.
func givingWay(general skills.Skill, narrower ...skills.Skill) skills.Skill {
	bind := general.For
	general.For = func(task skills.Task) (skills.Skill, skills.Suitability) {
		bound, suits := bind(task)
		for i := 0; i < len(narrower) && suits == skills.Intended && !task.Chosen; i++ {
			if _, theirs := narrower[i].For(task); theirs == skills.Intended {
				suits = skills.Unsuited
			}
		}
		return bound, suits
	}
	return general
}
