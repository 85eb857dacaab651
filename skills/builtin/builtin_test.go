package builtin_test

import (
	"testing"
	"time"

	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/builtin"
)

func TestEveryExampleIsRightAndGrounded(t *testing.T) {
	registry, err := skills.NewRegistry(builtin.All()...)
	if err != nil {
		t.Fatal(err)
	}
	for _, skill := range registry.All() {
		for _, example := range skill.Examples {
			skill := skill
			if skill.For != nil {
				skill, _ = skill.For(skills.Task{Input: example.Task, Now: time.Now(), Chosen: true})
			}
			outcome, err := skill.Execute(t.Context(), example.Args)
			if err != nil || !jsonobj.Equal(outcome.Value, example.Value) {
				t.Errorf("%s gives %s, %v; want %s", example.Task, outcome.Value, err, example.Value)
			}
			if skill.Reading.Ground == nil {
				continue
			}
			for _, check := range skill.Reading.Ground(example.Task, example.Args).Checks {
				if !check.Passed {
					t.Errorf("%s: %s", example.Task, check.Detail)
				}
			}
		}
	}
}
