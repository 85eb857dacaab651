// Package officedata keeps the state of the simulated office in a folder. The office's skills
// change it, and the graders of `tandem eval` read it.
//
// Its functions are safe for many goroutines and processes at once.
package officedata

import (
	"cmp"
	"context"
	_ "embed" // for the seed
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

const stateFile = "office.json"

//go:embed seed.json
var seed []byte

// Now returns the office's clock, which stands still on a Monday morning.
func Now() time.Time { return time.Date(2026, time.March, 9, 8, 30, 0, 0, time.UTC) }

// Files returns the folder of the office's spreadsheets and decks.
func Files(dir string) string { return filepath.Join(dir, "files") }

// State is all of the office but its files. It is a stored format.
type State struct {
	Serial    int        `json:"serial"` // the number in the latest id; none is used twice
	Inbox     []Email    `json:"inbox"`
	Events    []Event    `json:"events"`
	Sent      []Sent     `json:"sent"`
	Messages  []Message  `json:"messages"`
	Reminders []Reminder `json:"reminders"`
	Memories  []Memory   `json:"memories"`
}

// An Email is in the inbox.
type Email struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	From    string `json:"from"`
	Date    string `json:"date"`
	Time    string `json:"time"`
	Subject string `json:"subject"`
	Body    string `json:"body"`
}

// An Event is in the calendar.
type Event struct {
	ID        string   `json:"id"`
	Title     string   `json:"title"`
	Date      string   `json:"date"`
	Start     string   `json:"start_time"`
	End       string   `json:"end_time"`
	Attendees []string `json:"attendees,omitempty"`
	Location  string   `json:"location,omitempty"`
}

// Sent is an email that went out.
type Sent struct {
	ID      string `json:"id"`
	To      string `json:"to"`
	Subject string `json:"subject"`
	Body    string `json:"body"`
}

// A Message is a chat message that went out.
type Message struct {
	ID   string `json:"id"`
	To   string `json:"to"`
	Text string `json:"text"`
}

// A Reminder is set for a time.
type Reminder struct {
	ID   string `json:"id"`
	Text string `json:"text"`
	Date string `json:"date"`
	Time string `json:"time"`
}

// A Memory is a saved fact.
type Memory struct {
	ID   string `json:"id"`
	Fact string `json:"fact"`
}

// Prepare gives the folder a new office if it has none, or if afresh. It calls furnish to make that office's files.
func Prepare(ctx context.Context, dir string, afresh bool, furnish func() error) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return locked(ctx, dir, func() error {
		if _, err := os.Stat(filepath.Join(dir, stateFile)); !errors.Is(err, fs.ErrNotExist) && (err != nil || !afresh) {
			return err
		}
		var s State
		if err := json.Unmarshal(seed, &s); err != nil {
			return err
		}
		if old, err := read(dir); err == nil {
			s.Serial = max(s.Serial, old.Serial) // or undoing an old task could remove a new task's work
		}
		if err := furnish(); err != nil {
			return err
		}
		return write(dir, s)
	})
}

// Load returns the state.
func Load(ctx context.Context, dir string) (s State, err error) {
	err = locked(ctx, dir, func() error { // Windows cannot replace a file while it is being read
		s, err = read(dir)
		return err
	})
	return s, err
}

// Update changes the state in one step, or not at all if change fails.
func Update(ctx context.Context, dir string, change func(*State) error) error {
	return locked(ctx, dir, func() error {
		s, err := read(dir)
		if err == nil {
			err = change(&s)
		}
		if err != nil {
			return err
		}
		return write(dir, s)
	})
}

func locked(ctx context.Context, dir string, work func() error) error {
	lock := flock.New(filepath.Join(dir, "office.lock"))
	if _, err := lock.TryLockContext(ctx, 2*time.Millisecond); err != nil {
		return fmt.Errorf("lock the office: %w", err)
	}
	defer lock.Close()
	return work()
}

func read(dir string) (s State, err error) {
	name := filepath.Join(dir, stateFile)
	data, err := os.ReadFile(name)
	if err != nil {
		return s, err
	}
	if err := json.Unmarshal(data, &s); err != nil {
		return s, fmt.Errorf("%s is damaged (%w); delete it to start with a new office", name, err)
	}
	return s, nil
}

func write(dir string, s State) error {
	data, err := json.MarshalIndent(s, "", "  ")
	if err != nil {
		return err
	}
	name := filepath.Join(dir, stateFile)
	file, err := os.Create(name + ".new") // only the holder of the lock writes it
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err := cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}
