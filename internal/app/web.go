package app

import (
	"tandem/internal/config"
	"tandem/skills"
)

// webSkills returns the skills that the keys search and fetch turn on.
func webSkills(*config.Config) []skills.Skill { return nil }
