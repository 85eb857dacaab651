package eval

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"tandem/internal/jsonobj"
)

// keptFor bounds the archive, and how old the figures of one report can be.
const keptFor = 14 * 24 * time.Hour

// The folders of an archive, by whether the evaluation that made a run came to its end.
const (
	unfinished = "unfinished"
	finished   = "finished"
)

// Reuse says which earlier runs stand in for new ones. Only one of the same task and mode under the same conditions can.
type Reuse int

// The choices.
const (
	ReuseUnfinished Reuse = iota // those of evaluations that were stopped
	ReuseNone
	ReuseAll
)

// An archive keeps attempts, a file each, so that two evaluations can share it. With no folder it keeps nothing.
type archive struct {
	dir   string
	reuse Reuse
}

func (a archive) path(state, key string) string { return filepath.Join(a.dir, state, key+".json") }

// open makes the folders, and removes what is too old.
func (a archive) open() error {
	if a.dir == "" {
		return nil
	}
	for _, state := range []string{unfinished, finished} {
		dir := filepath.Join(a.dir, state)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return fmt.Errorf("cannot keep the runs: %w", err)
		}
		entries, _ := os.ReadDir(dir) // what cannot be listed cannot be pruned
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > keptFor {
				_ = os.Remove(filepath.Join(dir, entry.Name())) // another evaluation may have
			}
		}
	}
	return nil
}

// take returns the attempt that stands in for a run. Starting afresh drops it, or a later resumption would mix old and new.
func (a archive) take(key string) (attempt Attempt, ok bool) {
	if a.dir == "" {
		return Attempt{}, false
	}
	states := []string{unfinished}
	switch a.reuse {
	case ReuseNone:
		_ = os.Remove(a.path(unfinished, key)) // as a rule there is none
		return Attempt{}, false
	case ReuseAll:
		states = append(states, finished)
	}
	for _, state := range states {
		// A file that a crash cut short is not JSON, and its run is made again.
		if data, err := os.ReadFile(a.path(state, key)); err == nil && json.Unmarshal(data, &attempt) == nil && attempt.Result.Status != "" {
			return attempt, true
		}
	}
	return Attempt{}, false
}

func (a archive) keep(key string, attempt Attempt) error {
	if a.dir == "" || attempt.Disturbed {
		return nil
	}
	if err := os.WriteFile(a.path(unfinished, key), jsonobj.Encode(attempt), 0o600); err != nil {
		return fmt.Errorf("cannot keep the run: %w", err)
	}
	return nil
}

// finish sets a run aside, so that the same evaluation measures anew.
func (a archive) finish(key string) error {
	if a.dir == "" {
		return nil
	}
	if err := os.Rename(a.path(unfinished, key), a.path(finished, key)); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}
