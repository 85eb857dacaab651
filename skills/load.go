package skills

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tandem/skills/internal/skillfile"
)

const maxSkillFileBytes = 256 << 10

// LoadDir reads the skill files (*.yaml and *.yml) in each folder, but not in its subfolders.
// It returns the good skills together with a joined error that names each mistake by file and
// line. ${NAME} in a file is read from the environment now, not when the skill runs.
func LoadDir(dirs ...string) ([]Skill, error) {
	paths, failures := listSkillFiles(dirs)
	var loaded []Skill
	declaredIn := map[string]string{}
	for _, path := range paths {
		skill, err := loadFile(path, declaredIn)
		if err != nil {
			failures = append(failures, err)
			continue
		}
		loaded, declaredIn[skill.Name] = append(loaded, skill), path
	}
	return loaded, errors.Join(failures...)
}

func listSkillFiles(dirs []string) (paths []string, failures []error) {
	var seen []os.FileInfo
	for _, dir := range dirs {
		info, err := os.Stat(dir)
		if err == nil && slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			continue
		}
		entries, err := os.ReadDir(dir)
		if err != nil {
			failures = append(failures, fmt.Errorf("the skills folder cannot be read (%w): create it, or correct the path", err))
			continue
		}
		seen = append(seen, info)
		for _, entry := range entries {
			// Editors and macOS leave hidden files beside the real ones.
			name := strings.ToLower(entry.Name())
			if ext := filepath.Ext(name); (ext == ".yaml" || ext == ".yml") && name[0] != '.' && !entry.IsDir() {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	return paths, failures
}

func loadFile(path string, declaredIn map[string]string) (Skill, error) {
	content, err := readSkillFile(path)
	if err != nil {
		return Skill{}, err
	}
	file, err := skillfile.Parse(path, content)
	if err != nil {
		return Skill{}, err
	}
	skill := Skill{
		Name:        file.Name,
		Description: file.Description,
		Effect:      Effect(file.Effect),
		Schema:      file.Schema,
		Execute:     fileSkill{file}.execute,
		namedAt:     fmt.Sprintf("%s line %d", path, file.NameLine),
	}
	for _, example := range file.Examples {
		skill.Examples = append(skill.Examples, Example{Task: example.Task, Args: example.Args, Value: example.Value})
	}
	if other, taken := declaredIn[skill.Name]; taken {
		return Skill{}, fmt.Errorf("%s: name: %s also declares %q: rename one", skill.namedAt, other, skill.Name)
	}
	if err := skill.validate(); err != nil { // by now, only the name can be at fault
		return Skill{}, fmt.Errorf("%s: name: %w", skill.namedAt, err)
	}
	return skill, nil
}

func readSkillFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err == nil && (!info.Mode().IsRegular() || info.Size() > maxSkillFileBytes) {
		return nil, fmt.Errorf("%s: a skill is a plain file of at most 256 KiB: shorten it, or move it out of the folder", path)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("a skill file cannot be read (%w): check that it is there and may be read", err)
	}
	return content, nil
}
