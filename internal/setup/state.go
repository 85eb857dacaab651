package setup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"tandem/internal/config"
)

const (
	stateFormat  = 1
	pollInterval = 25 * time.Millisecond
)

var errDamaged = errors.New("it is damaged: run `tandem setup` to write it anew")

// state is what setup remembers between runs.
type state struct {
	Format  int               `json:"format"`
	Own     string            `json:"own,omitempty"`    // the Ollama to fall back on, with no config
	Ollamas map[string]record `json:"ollamas"`          // by URL
	GenieX  map[string]record `json:"geniex,omitempty"` // by URL
}

// choseWorker reports whether an earlier run settled the worker of an Ollama.
func (s *state) choseWorker() bool {
	for _, r := range s.Ollamas {
		if r.Models.Worker != "" {
			return true
		}
	}
	return false
}

// A record describes one server that setup has worked with.
type record struct {
	Program string `json:"program,omitempty"` // set if setup starts it
	Store   string `json:"store,omitempty"`   // its models' folder, unless that is its default
	Models  Lineup `json:"models,omitzero"`   // chosen for use with no config
}

// A home is the folder that holds setup's state, and the private Ollama with its models.
type home string

// homeOf prefers the user's data folder, so that configs with their own data share one Ollama.
func homeOf(c *config.Config, m Machine) home {
	return home(filepath.Join(cmp.Or(m.Env.DataDir(), c.Data), "ollama"))
}

func (h home) path(parts ...string) string { return filepath.Join(string(h), filepath.Join(parts...)) }
func (h home) stateFile() string           { return h.path("setup.json") }
func (h home) models() string              { return h.path("models") }
func (h home) downloads() string           { return h.path("downloads") }

// load returns an empty state, not nil, with any error.
func (h home) load() (*state, error) {
	empty := &state{Format: stateFormat, Ollamas: map[string]record{}, GenieX: map[string]record{}}
	data, err := os.ReadFile(h.stateFile())
	if errors.Is(err, fs.ErrNotExist) {
		return empty, nil
	} else if err != nil {
		return empty, err
	}
	s := state{GenieX: map[string]record{}}
	err = json.Unmarshal(data, &s)
	switch {
	case s.Format > stateFormat:
		return empty, fmt.Errorf("%s has format %d, from a newer tandem: upgrade this one", h.stateFile(), s.Format)
	case err != nil || s.Ollamas == nil || s.GenieX == nil:
		return empty, fmt.Errorf("cannot read %s: %w", h.stateFile(), errDamaged)
	}
	return &s, nil
}

func (h home) save(s *state) error { return writeJSON(h.stateFile(), s) }

// writeJSON replaces a file in one step, so that a reader never sees half of it.
func writeJSON(path string, v any) error {
	data, err := json.MarshalIndent(v, "", "  ")
	if err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", append(data, '\n'), 0o600); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}

// lock takes a lock that ends with the process at the latest. It calls waiting if it must wait.
func (h home) lock(ctx context.Context, name string, waiting func()) (unlock func(), err error) {
	if err := os.MkdirAll(string(h), 0o700); err != nil {
		return nil, fmt.Errorf("%w: make that folder writable, or choose another with XDG_DATA_HOME", err)
	}
	lock := flock.New(h.path(name))
	taken, err := lock.TryLock()
	if err == nil && !taken {
		waiting()
		_, err = lock.TryLockContext(ctx, pollInterval)
	}
	if err != nil {
		return nil, fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	return func() { lock.Close() }, nil
}
