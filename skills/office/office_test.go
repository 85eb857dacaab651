package office_test

import (
	"slices"
	"testing"

	"tandem/skills"
	"tandem/skills/office"
)

func TestEverySkillIsFitForTheLoop(t *testing.T) {
	world, err := office.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	defer world.Close()
	if _, err := skills.NewRegistry(world.Skills...); err != nil {
		t.Fatal(err)
	}
	for _, s := range world.Skills {
		if len(s.Examples) < 3 || !slices.Contains(office.Names(), s.Name) {
			t.Errorf("%s has under three examples, or is not among the names", s.Name)
		}
		if s.Effect != skills.Read && (s.Change.Undo == nil || s.Change.ReadBack == nil) {
			t.Errorf("%s cannot be undone and read back", s.Name)
		}
	}
}
