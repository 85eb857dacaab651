package app

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"tandem/harness"
	"tandem/internal/api"
	"tandem/internal/config"
	"tandem/skills"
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
func (w worlds) Open(_ context.Context, t harness.Task) (world skills.World, err error) {
	switch t.World {
	case officeWorld:
		world, err = office.Open(w.data.office())
	default:
		err = fmt.Errorf("there is no world %.40q; use %s", t.World, officeWorld)
	}
	w.effects.watch(world.Skills)
	return world, err
}

// Has implements harness.Worlds.
func (worlds) Has(skill string) bool { return isWorldSkill(skill) }

func isWorldSkill(name string) bool {
	return slices.Contains(office.Names(), name)
}

func (f folder) office() string  { return filepath.Join(string(f), officeWorld) }
func (f folder) backups() string { return filepath.Join(string(f), "backups") }

func (f folder) resetOffice() (api.Office, error) {
	return api.Office{Folder: f.office()}, office.Reset(f.office())
}
