package store

import (
	"crypto/rand"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

var folderName = regexp.MustCompile(`^f[a-z2-7]{16}$`)

// nameFolder returns the name by which a shared database knows a data folder. It is kept in the
// folder, since a container gets a new host name each time it is made.
func nameFolder(dir string) (string, error) {
	path := filepath.Join(dir, "folder.id")
	if kept, err := os.ReadFile(path); err == nil && folderName.Match(kept) {
		return string(kept), nil
	}
	name := "f" + strings.ToLower(rand.Text()[:16])
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return name, os.WriteFile(path, []byte(name), 0o600)
}

// isHomeOf reports whether this node may work on a task. A path means another folder on another machine.
func (s *Store) isHomeOf(t *Task) bool { return t.folder == "" || t.folder == s.folder }

// queueNames returns the River queues of a lane that this node fetches from.
func (s *Store) queueNames(lane Lane) []string {
	if s.keeper() != "" || s.folder == "" {
		return []string{lane.queue(s.keeper())}
	}
	return []string{lane.queue(""), lane.queue(s.folder)}
}
