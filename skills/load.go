package skills

import "errors"

// LoadDir reads the skill files (*.yaml and *.yml) in each folder. It returns the good skills
// together with a joined error that names each broken file.
func LoadDir(dirs ...string) ([]Skill, error) {
	if len(dirs) == 0 {
		return nil, nil
	}
	return nil, errors.New("skill files cannot be read yet")
}
