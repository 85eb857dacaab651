package app

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"tandem/harness"
	"tandem/internal/config"
	"tandem/skills"
	"tandem/skills/files"
	"tandem/skills/office"
)

const officeWorld = "office"

// worlds opens the simulated office, and folders. Whether a caller may name one is for admit to say.
type worlds struct {
	config  func() *config.Config // in force
	data    folder
	effects *effects
}

// A task's id travels in its context, since its backups are kept under that name.
type taskIDKey struct{}

func withTaskID(ctx context.Context, id string) context.Context {
	return context.WithValue(ctx, taskIDKey{}, id)
}

// Open implements harness.Worlds.
func (w worlds) Open(ctx context.Context, t harness.Task) (world skills.World, err error) {
	switch t.World {
	case officeWorld:
		world, err = office.Open(w.data.office())
	case "":
		world, err = w.openFolder(ctx, t)
	default:
		err = fmt.Errorf("there is no world %.40q; use %s", t.World, officeWorld)
	}
	w.effects.watch(world.Skills)
	return world, err
}

func (w worlds) openFolder(ctx context.Context, t harness.Task) (skills.World, error) {
	// The root was resolved when it was admitted. A link put in its place since would lead anywhere.
	if resolved, err := resolveFolder(t.Root); err != nil {
		return skills.World{}, err
	} else if resolved != t.Root {
		return skills.World{}, fmt.Errorf("%s has become a link to another folder since the task was accepted; submit the task again", t.Root)
	}
	c := w.config()
	if t.Shell && slices.Contains(c.Approve, files.ShellSkill) { // for a skill of the user's, which the shell would replace
		return skills.World{}, fmt.Errorf("the shell is not offered while %s is approved in advance; rename your skill of that name", files.ShellSkill)
	}
	id, _ := ctx.Value(taskIDKey{}).(string) // a replay has none, and writes nothing
	return files.Open(files.Config{
		Root: t.Root, Shell: t.Shell, Protected: c.Fences.Protected, Hidden: slices.Concat(c.Fences.Hidden, []string{string(w.data)}),
		Backups: filepath.Join(w.data.backups(), id),
	})
}

// Has implements harness.Worlds.
func (worlds) Has(skill string) bool { return isWorldSkill(skill) }

func isWorldSkill(name string) bool {
	return slices.Contains(office.Names(), name) || slices.Contains(files.Names(), name)
}

func (f folder) office() string  { return filepath.Join(string(f), officeWorld) }
func (f folder) backups() string { return filepath.Join(string(f), "backups") }
