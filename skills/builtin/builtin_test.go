package builtin_test

import (
	"testing"
	"time"

	"tandem/harness"
	"tandem/internal/jsonobj"
	"tandem/internal/skilltest"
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

func TestAChoiceBetweenRowsIsAQuestionOnTheTable(t *testing.T) {
	rig := skilltest.Setup{Skills: builtin.All(), Planner: skilltest.Says("{}")}.Start(t)
	got := rig.Ask(harness.Task{
		Input:     "Who has the higher salary, Bob or Finn?",
		Documents: []harness.Document{{Name: "staff.csv", Text: "Name,Salary\nBob,40\nFinn,55\n"}},
	})
	if got.Route.Skill != "table" || string(got.Value) != `"Finn"` {
		t.Errorf("got %s by way of %q", got.Value, got.Route.Skill)
	}
}

func TestCodeAloneTellsWhichSkillADocumentIsFor(t *testing.T) {
	const rows = "# Parts\n\n| Item | Stock |\n|---|--:|\n| **Bolt** | 40 |\n| Nut | 55 |\n"
	const both = rows + "\nThe store is run by Mara Lind.\n"
	for _, c := range []struct {
		input, schema, text, skill, value string
	}{
		{"What is the total stock?", "", rows, "table", "95"},
		{"What is the total stock?", "", both, "table", "95"},
		{"Who runs the store?", "", both, "reading", `"Mara Lind"`},
		{"Who runs the store?", `{"type":"string"}`, both, "reading", `"Mara Lind"`},
		{"Extract the details.", `{"properties":{"keeper":{"type":"string"},"city":{"type":"string"}}}`, both, "extract", ""},
		{"What is the topic of this text?", `{"enum":["stock","weather"]}`, both, "classify", ""},
	} {
		rig := skilltest.Setup{Skills: builtin.All(), Planner: skilltest.Says(`{"answer":"Mara Lind"}`)}.Start(t)
		got := rig.Ask(harness.Task{Input: c.input, Schema: []byte(c.schema), Documents: []harness.Document{{Name: "parts.md", Text: c.text}}})
		if got.Route != (harness.Route{Skill: c.skill, By: "parser"}) || c.value != "" && string(got.Value) != c.value {
			t.Errorf("%s: got %s by way of %v", c.input, got.Value, got.Route)
		}
		if c.text == both && c.skill == "table" && got.Verdict != harness.Unverified {
			t.Errorf("%s is %s, though the text round the table was not read", c.input, got.Verdict)
		}
	}
}
