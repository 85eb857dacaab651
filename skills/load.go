package skills

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"tandem/internal/fserror"
	"tandem/skills/internal/executor"
	"tandem/skills/internal/skillfile"
)

const maxSkillFileBytes = 256 << 10

// LoadDir reads the skill files (*.yaml and *.yml) in each folder, but not in its subfolders.
// It returns the good skills together with a joined error that names each mistake by file and
// line. ${NAME} in a file is read from the environment now, not when the skill runs.
func LoadDir(dirs ...string) ([]Skill, error) {
	var loaded []Skill
	var failures []error
	for _, file := range LoadFiles(nil, dirs...) {
		if len(file.Mistakes) == 0 {
			loaded = append(loaded, file.Skill)
		}
		for _, mistake := range file.Mistakes {
			failures = append(failures, mistake)
		}
	}
	return loaded, errors.Join(failures...)
}

// LoadFiles reads what LoadDir does, and tells of each file apart. A folder that cannot be read
// counts as a File with a mistake.
//
// To follow edits, pass what the last call returned. A file is then parsed only if its content has
// changed, and keeps its name against a new file that declares the same.
func LoadFiles(earlier []File, dirs ...string) []File {
	before := map[string]File{}
	for _, file := range earlier {
		before[file.Path] = file
	}
	paths, files := listSkillFiles(dirs)
	declaredIn := map[string]string{}
	for _, path := range paths {
		was := before[path]
		file := loadFile(path, was)
		if len(file.Mistakes) == 0 && (declaredIn[file.Name] == "" || len(was.Mistakes) == 0 && was.Name == file.Name) {
			declaredIn[file.Name] = path
		}
		files = append(files, file)
	}
	for i, file := range files {
		if other := declaredIn[file.Name]; len(file.Mistakes) == 0 && other != file.Path {
			files[i].Skill, files[i].clashes = Skill{}, true
			files[i].Mistakes = []Mistake{{file.Path, file.source.NameLine, fmt.Sprintf("name: %s also declares %q: rename one", other, file.Name)}}
		}
	}
	return files
}

// LoadFile reads one skill file, wherever it lies.
func LoadFile(path string) File { return loadFile(path, File{}) }

func listSkillFiles(dirs []string) (paths []string, unreadable []File) {
	var seen []os.FileInfo
	for _, dir := range dirs {
		info, err := os.Stat(dir)
		if err == nil && slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
			continue
		}
		entries, err := os.ReadDir(dir)
		if err != nil {
			message := fmt.Sprintf("the skills folder cannot be read (%v): create it, or correct the path", fserror.Cause(err))
			unreadable = append(unreadable, File{Path: dir, Mistakes: []Mistake{{File: dir, Message: message}}})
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
	return paths, unreadable
}

func loadFile(path string, was File) File {
	content, err := readSkillFile(path)
	if err != nil {
		return File{Path: path, Mistakes: []Mistake{{File: path, Message: err.Error()}}}
	}
	digest := sha256.Sum256(content)
	if digest == was.digest && !was.clashes {
		return was
	}
	source, mistakes := skillfile.Parse(path, content)
	file := File{Path: path, Name: source.Name, digest: digest, source: source}
	if err := ValidateName(source.Name); err != nil && source.Name != "" {
		mistakes = append(mistakes, skillfile.Mistake{Line: source.NameLine, Text: "name: " + err.Error()})
	}
	slices.SortStableFunc(mistakes, func(a, b skillfile.Mistake) int { return a.Line - b.Line })
	for _, m := range mistakes {
		file.Mistakes = append(file.Mistakes, Mistake{path, m.Line, m.Text})
	}
	if len(mistakes) == 0 {
		file.Skill = skillOf(path, source)
	}
	return file
}

func skillOf(path string, source *skillfile.File) Skill {
	skill := Skill{
		Name:        source.Name,
		Description: source.Description,
		Effect:      Effect(source.Effect),
		Schema:      source.Schema,
		Execute:     fileSkill{source}.execute,
		namedAt:     fmt.Sprintf("%s line %d", path, source.NameLine),
	}
	switch source.Executor.(type) {
	case executor.Command, executor.HTTP:
		skill.Sends = true
	}
	for _, example := range source.Examples {
		skill.Examples = append(skill.Examples, Example{Task: example.Task, Args: example.Args, Value: example.Value})
	}
	return skill
}

func readSkillFile(path string) ([]byte, error) {
	info, err := os.Stat(path)
	if err == nil && (!info.Mode().IsRegular() || info.Size() > maxSkillFileBytes) {
		return nil, errors.New("a skill is a plain file of at most 256 KiB: shorten it, or move it out of the folder")
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("the skill file cannot be read (%w): check that it is there and may be read", fserror.Cause(err))
	}
	return content, nil
}
