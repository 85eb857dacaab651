package app

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// A folder is the path of a data folder.
type folder string

// An owner is how to reach the process that holds a folder's lock. The lock alone says who owns the
// folder: this record outlives a killed process, and counts only if its address answers to its token.
type owner struct {
	Address string `json:"address"`
	Token   string `json:"token"`
	PID     int    `json:"pid"`
	Server  bool   `json:"server"`
}

func (f folder) ownerFile() string { return filepath.Join(string(f), "owner.json") }

// tryLock returns the folder's lock, or nil if another holds it.
func (f folder) tryLock() (*flock.Flock, error) {
	// The lock file is never removed: two processes could then lock two files of that name.
	lock := flock.New(filepath.Join(string(f), "owner.lock"))
	err := os.MkdirAll(string(f), 0o700)
	locked := false
	if err == nil {
		locked, err = lock.TryLock()
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use the data folder: %w: run as the user who owns it, or set data in the config", err)
	}
	if !locked {
		return nil, nil
	}
	f.withdraw()
	return lock, nil
}

func (f folder) publish(o owner) error {
	record, err := json.Marshal(o)
	if err == nil {
		err = os.WriteFile(f.ownerFile(), record, 0o600)
	}
	if err != nil {
		return fmt.Errorf("cannot write to the data folder: %w", err)
	}
	return nil
}

// withdraw sends commands to wait for the next owner.
func (f folder) withdraw() {
	if err := os.Remove(f.ownerFile()); err != nil {
		// Windows cannot remove a file that a command is reading. If this fails too, the record is merely stale.
		_ = os.Truncate(f.ownerFile(), 0)
	}
}

// recordedOwner returns the zero owner if the record is missing or still being written.
func (f folder) recordedOwner() (owner, error) {
	record, err := os.ReadFile(f.ownerFile())
	if errors.Is(err, fs.ErrPermission) {
		return owner{}, fmt.Errorf("%w: run as the user who owns the data folder, or reach the server by its URL and token", err)
	}
	var o owner
	if err != nil || json.Unmarshal(record, &o) != nil {
		return owner{}, nil //nolint:nilerr // there is no owner to be found
	}
	return o, nil
}
