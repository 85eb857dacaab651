package app

import (
	"fmt"
	"log/slog"
	"slices"

	"tandem/internal/api"
	"tandem/internal/config"
	"tandem/skills"
	"tandem/skills/builtin"
	"tandem/skills/files"
)

// A shelf is the skills at one moment: the built-in ones, and those of the user's files. It never changes.
type shelf struct {
	registry *skills.Registry
	files    []skills.File          // as they are on disk
	inForce  map[string]skills.File // by the skill's name; for a broken file, its last good version
	replaced map[string]bool        // the built-in skills that gave way to a file
}

// newShelf puts the good files in force, and keeps what the last shelf had from a file that is now broken.
// The provided skills count as built in, and take the place of any of package builtin with their names.
func newShelf(files []skills.File, provided []skills.Skill, last *shelf, running *effects) (*shelf, error) {
	s := &shelf{files: files, inForce: map[string]skills.File{}, replaced: map[string]bool{}}
	broken := map[string]bool{}
	for _, file := range files {
		if len(file.Mistakes) == 0 {
			s.inForce[file.Name] = file
		} else {
			broken[file.Path] = true
		}
	}
	for name, file := range last.inForce {
		if _, taken := s.inForce[name]; !taken && broken[file.Path] {
			s.inForce[name] = file
		}
	}
	all := slices.DeleteFunc(builtin.All(), func(plain skills.Skill) bool {
		return slices.ContainsFunc(provided, func(s skills.Skill) bool { return s.Name == plain.Name })
	})
	all = append(all, provided...)
	for _, skill := range all {
		_, s.replaced[skill.Name] = s.inForce[skill.Name]
	}
	for _, file := range s.inForce {
		all = append(all, file.Skill)
	}
	running.watch(all)
	var err error
	if s.registry, err = skills.NewRegistry(all...); err != nil {
		return nil, configError{fmt.Errorf("the skill files: %w", err)}
	}
	return s, nil
}

func (s *shelf) mistakes() (all []skills.Mistake) {
	for _, file := range s.files {
		all = append(all, file.Mistakes...)
	}
	return all
}

func (s *shelf) brokenFiles() (n int) {
	for _, file := range s.files {
		n += min(len(file.Mistakes), 1)
	}
	return n
}

// known returns those of the names that are skills now.
func (s *shelf) known(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, err := s.registry.Find(name)
		return err != nil && !isWorldSkill(name)
	})
}

// checkApprove refuses a name that is no skill, unless a broken file or an MCP server may yet bring it.
func (s *shelf) checkApprove(names []string, c *config.Config) error {
	for _, name := range names {
		if _, own := s.inForce[name]; name == files.ShellSkill && !own {
			return configError{fmt.Errorf("approve: %s runs whatever a model writes, so each command must be approved; remove it from the list", name)}
		}
		if _, err := s.registry.Find(name); err != nil && !isWorldSkill(name) && c.ServerOf(name) == "" && s.brokenFiles() == 0 {
			return configError{fmt.Errorf("approve: %w", err)}
		}
	}
	return nil
}

func (s *shelf) describeFiles() (described []api.SkillFile) {
	nameAt := map[string]string{}
	for name, file := range s.inForce {
		nameAt[file.Path] = name
	}
	for _, file := range s.files {
		name := nameAt[file.Path]
		described = append(described, api.SkillFile{Path: file.Path, Skill: name, ReplacesBuiltin: s.replaced[name], Mistakes: file.Mistakes})
	}
	return described
}

// warnings has a line for each broken file.
func (s *shelf) warnings() (lines []string) {
	for _, file := range s.describeFiles() {
		if len(file.Mistakes) == 0 {
			continue
		}
		fate := "is left out"
		if file.Skill != "" {
			fate = "runs in its last good version"
		}
		lines = append(lines, fmt.Sprintf("a broken skill %s: %v (`tandem skills check` lists every mistake)", fate, file.Mistakes[0]))
	}
	return lines
}

// logChanges says what differs from the last shelf.
func (s *shelf) logChanges(log *slog.Logger, last *shelf) {
	for i, file := range s.describeFiles() {
		switch {
		case slices.ContainsFunc(last.files, s.files[i].Same):
		case len(file.Mistakes) == 0:
			log.Info("loaded a skill", "skill", file.Skill, "file", file.Path, "replaces_builtin", file.ReplacesBuiltin)
		default:
			for _, m := range file.Mistakes {
				log.Error("a skill file is broken", "file", m.File, "line", m.Line, "mistake", m.Message, "keeps_last_good", file.Skill != "")
			}
		}
	}
	for name, file := range last.inForce {
		if _, kept := s.inForce[name]; !kept {
			log.Info("removed a skill", "skill", name, "file", file.Path)
		}
	}
}
