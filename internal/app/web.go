package app

import (
	"tandem/internal/config"
	"tandem/skills"
	"tandem/skills/web"
)

// webSkills returns the skills that the keys search and fetch turn on.
func webSkills(c *config.Config) []skills.Skill {
	return web.Skills(web.Config{Search: c.Search.Config, Fetch: c.Fetch, Rounds: c.Search.Rounds, CrossCheck: c.Search.CrossCheck})
}
