package skills_test

import (
	"os"
	"path/filepath"
	"testing"

	"tandem/skills"
)

func TestARevisionCoversTheScriptButNotTheData(t *testing.T) {
	dir := skillFolder(t, map[string]string{
		"note.yaml": "name: note\ndescription: Take a note.\neffect: revertible_write\nschema: {type: object}\nexecutor: {command: [sh, note.sh, notes.txt]}",
		"note.sh":   `cat >>"$1"`,
	})
	file := skills.LoadFile(filepath.Join(dir, "note.yaml"))
	for name, matters := range map[string]bool{"notes.txt": false, "note.sh": true} {
		before := file.Revision()
		if err := os.WriteFile(filepath.Join(dir, name), []byte("changed"), 0o600); err != nil {
			t.Fatal(err)
		}
		if changed := file.Revision() != before; changed != matters {
			t.Errorf("an edit of %s changed the revision: %v", name, changed)
		}
	}
}
