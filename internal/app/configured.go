package app

import (
	"slices"

	"tandem/internal/config"
	"tandem/skills"
	"tandem/skills/web"
)

// configuredSkills returns the skills that config keys turn on. They count as built in, so a
// user's file of the same name replaces one. A server builds them once, when it starts.
func configuredSkills(c *config.Config, l *library) []skills.Skill {
	all := slices.Concat(webSkills(c), l.skills())
	for i := range all {
		all[i].Replaceable = true
	}
	return all
}

// webSkills returns the skills that the keys search and fetch turn on.
func webSkills(c *config.Config) []skills.Skill {
	return web.Skills(web.Config{Search: c.Search.Config, Fetch: c.Fetch, Rounds: c.Search.Rounds, CrossCheck: c.Search.CrossCheck})
}
