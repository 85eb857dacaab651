package config

import (
	"slices"

	"tandem/internal/notes"
)

// readNotes does not look for the folders: a drive that is not mounted must not stop every command.
func (c *Config) readNotes(list value) {
	for _, v := range list.list() {
		var folder notes.Folder
		before := len(v.file.faults)
		if v.hasKeys() {
			v.mapping(keys{
				"path":    func(v value) { folder.Path = v.path() },
				"exclude": func(v value) { folder.Exclude = v.each(value.exclusion) },
			})
		} else {
			folder.Path = v.path()
		}
		switch {
		case len(v.file.faults) > before:
		case folder.Path == "":
			v.fail("the path is missing: write a folder, or {path: FOLDER, exclude: [Private]}")
		case slices.ContainsFunc(c.Notes, func(other notes.Folder) bool { return other.Path == folder.Path }):
			v.fail("the folder is listed twice: remove one")
		}
		c.Notes = append(c.Notes, folder)
	}
}

func (v value) exclusion() string {
	text := v.text()
	if err := notes.CheckPattern(text); err != nil && text != "" {
		v.fail("cannot use %q: %v", text, err)
	}
	return text
}
