package builtin_test

import (
	"testing"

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
			outcome, err := skill.Execute(t.Context(), example.Args)
			if err != nil || !jsonobj.Equal(outcome.Value, example.Value) {
				t.Errorf("%s gives %s, %v; want %s", example.Task, outcome.Value, err, example.Value)
			}
			for _, check := range skill.Reading.Ground(example.Task, example.Args).Checks {
				if !check.Passed {
					t.Errorf("%s: %s", example.Task, check.Detail)
				}
			}
		}
	}
}
