package app

import (
	"context"
	"errors"
	"slices"

	"tandem/harness"
	"tandem/internal/api"
	"tandem/internal/config"
	"tandem/internal/mcp"
	"tandem/pool"
	"tandem/skills"
	"tandem/skills/memory"
)

// Local holds the skills and a harness that has no models. It takes no lock until a skill needs the memories.
type Local struct {
	Skills  *skills.Registry
	Files   []skills.File // the broken ones too, which are not among Skills
	Harness *harness.Harness

	config  *config.Config
	servers *mcp.Clients
	library *library
	shelf   *shelf
	pool    *pool.Pool
	leave   func() // the folder of Enter
}

// NewLocal loads the config's skills, and starts its MCP servers.
// Each of drafts takes the place of any file with its skill's name.
func NewLocal(c *config.Config, drafts ...skills.File) (_ *Local, err error) {
	servers := mcp.Connect(context.Background(), c.MCP, nil)
	library := commandLibrary(c, 0)
	defer func() {
		if err != nil {
			servers.Close()
			library.close()
		}
	}()
	files := slices.DeleteFunc(skills.LoadFiles(nil, c.SkillFolders()...), func(file skills.File) bool {
		return slices.ContainsFunc(drafts, func(draft skills.File) bool { return draft.Name == file.Name })
	})
	own := append(memory.Bank{Store: ownersStore{c}}.Skills(), configuredSkills(c, library)...)
	s, err := newShelf(append(files, drafts...), withServers(own, servers), new(shelf), new(effects))
	if err == nil {
		err = s.checkApprove(c.Approve, c)
	}
	if err != nil {
		return nil, err
	}
	empty, err := pool.New(pool.Config{})
	if err != nil {
		return nil, err
	}
	h, err := harness.New(harness.Config{
		Pool: empty, Skills: s.registry, Approve: s.known(c.Approve), Locale: c.Locale, Agent: c.Agent,
		Worlds: worlds{config: func() *config.Config { return c }, data: folder(c.Data), effects: new(effects)},
	})
	if err != nil {
		empty.Close()
		return nil, configError{err}
	}
	return &Local{Skills: s.registry, Files: s.files, Harness: h, config: c, servers: servers, library: library, shelf: s, pool: empty}, nil
}

// Enter adds the skills that work on the files under root. They replace others of their names.
func (l *Local) Enter(ctx context.Context, root string) error {
	resolved, err := resolveFolder(root)
	if err != nil {
		return err
	}
	world, err := worlds{config: func() *config.Config { return l.config }, data: folder(l.config.Data)}.openFolder(ctx, harness.Task{Root: resolved})
	if err != nil {
		return err
	}
	l.leave = world.Close
	others := slices.DeleteFunc(l.Skills.All(), func(other skills.Skill) bool {
		return slices.ContainsFunc(world.Skills, func(s skills.Skill) bool { return s.Name == other.Name })
	})
	if l.Skills, err = skills.NewRegistry(append(others, world.Skills...)...); err != nil {
		return err
	}
	return l.Harness.SetSkills(l.Skills)
}

// List returns the skills and their files, as a server would.
func (l *Local) List() api.SkillList {
	return api.SkillList{Skills: l.Skills.All(), Files: l.shelf.describeFiles()}
}

// Broken returns an error with every mistake in the skill files, or nil if they have none.
func (l *Local) Broken() error {
	var all []error
	for _, mistake := range l.shelf.mistakes() {
		all = append(all, mistake)
	}
	return errors.Join(all...)
}

// ServerOf returns the MCP server that a skill is a tool of, or "" if it is none's.
func (l *Local) ServerOf(skill string) string { return l.config.ServerOf(skill) }

// ServerProblems has a line for each MCP server that is down or wrongly set up.
func (l *Local) ServerProblems() []string { return l.servers.Problems() }

// Close releases what NewLocal started.
func (l *Local) Close() {
	if l.leave != nil {
		l.leave()
	}
	l.library.close()
	l.pool.Close()
	l.servers.Close()
}
