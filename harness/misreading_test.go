package harness_test

import (
	"encoding/json"
	"testing"

	"tandem/harness"
	"tandem/skills"
)

// Both models give the same form each time, so the wording alone decides.
func TestSwappedValuesAndOtherQuestionsAreNotVerified(t *testing.T) {
	rug := turf()
	rug.Name, rug.Description = "rug", "The price of a rug."
	rug.Schema = json.RawMessage(`{"type":"object","properties":{"width":{"type":"number"},"length":{"type":"number"}},"required":["width","length"]}`)
	rug.Examples = []skills.Example{{Task: "Price a rug of 5 by 6", Args: json.RawMessage(`{"width":5,"length":6}`)}}
	rug.Examples = append(rug.Examples, skills.Example{Task: "A rug with length 7, width 4", Args: json.RawMessage(`{"width":4,"length":7}`)})
	for task, covered := range map[string]bool{
		"Price a rug of 2 by 3":                        true,
		"Can I get a quote for a rug of 2 by 3?":       true,
		"Price a rug with length 3 and width 2":        true,
		"Price a rug of 3 by 2":                        false,
		"Price a rug of 3 and 2":                       false,
		"Price a rug with width and length of 3 and 2": false,
		"Is a rug of 2 by 3 a rug?":                    false,
		"How much width has a rug of 2 by 3?":          false,
	} {
		s := callers("rug", `{"width":2,"length":3}`)
		s.Skills = []skills.Skill{rug}
		got := s.Start(t).Ask(harness.Task{Input: task, Skill: "rug"})
		if got.Status != harness.Done || (got.Verdict == harness.Verified) != covered {
			t.Errorf("%s: %s because %s, %v", task, got.Verdict, got.Reason, got.Error)
		}
	}
}
