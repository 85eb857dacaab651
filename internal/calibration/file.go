package calibration

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
)

// A File is the profiles of a data folder, newest first.
type File struct {
	Path string

	mu       sync.Mutex
	seen     fs.FileInfo
	profiles []Profile
	damage   error
}

type content struct {
	Profiles []Profile `json:"profiles"`
}

// In returns the file of a data folder. With no folder it has no profiles.
func In(dir string) *File {
	if dir == "" {
		return &File{}
	}
	return &File{Path: filepath.Join(dir, "calibration.json")}
}

// Profiles returns what the file holds now, which the caller must not change. A missing file holds none.
func (f *File) Profiles() ([]Profile, error) {
	now, err := os.Stat(f.Path)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return nil, nil
	} else if err != nil {
		return nil, f.unusable(err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.seen == nil || !os.SameFile(f.seen, now) || !f.seen.ModTime().Equal(now.ModTime()) || f.seen.Size() != now.Size() {
		data, err := os.ReadFile(f.Path)
		if err != nil {
			return nil, f.unusable(err)
		}
		f.seen = now
		if f.profiles, f.damage = parse(data); f.damage != nil {
			f.damage = f.unusable(f.damage)
		}
	}
	return f.profiles, f.damage
}

func (f *File) unusable(cause error) error {
	return fmt.Errorf("the calibration in %s is ignored (%w); correct or delete it, or run `tandem eval --calibrate`", f.Path, cause)
}

func parse(data []byte) ([]Profile, error) {
	var c content
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields() // a misspelt threshold must not pass for none
	if err := decoder.Decode(&c); err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	if len(bytes.TrimSpace(data[decoder.InputOffset():])) > 0 {
		return nil, errors.New("it is damaged: text follows its closing brace")
	}
	for _, p := range c.Profiles {
		for skill, lesson := range p.Skills {
			if err := lesson.validate(); err != nil {
				return nil, fmt.Errorf("%s: %w", skill, err)
			}
		}
	}
	return c.Profiles, nil
}

// Save puts a profile in the place of any for the same models. A damaged file is set aside as NAME.damaged.
func (f *File) Save(p Profile) error {
	all, damage := f.Profiles()
	if damage != nil {
		if err := os.Rename(f.Path, f.Path+".damaged"); err != nil {
			return err
		}
	}
	others := slices.DeleteFunc(slices.Clone(all), func(old Profile) bool { return old.covers(p.Models) && p.covers(old.Models) })
	data, err := json.MarshalIndent(content{append([]Profile{p}, others...)}, "", "  ")
	if err != nil {
		return err
	}
	draft, err := os.CreateTemp(filepath.Dir(f.Path), ".calibration-*")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name()) //nolint:errcheck // it is gone once it is renamed
	_, err = draft.Write(append(data, '\n'))
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), f.Path)
}
