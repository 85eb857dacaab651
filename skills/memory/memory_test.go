package memory_test

import (
	"testing"

	"tandem/skills"
	"tandem/skills/memory"
)

func TestOnlyAPlainStatementIsParsed(t *testing.T) {
	save := memory.Bank{}.Skills()[0]
	for task, want := range map[string]string{
		"Remember that the van is parked on level 2.":       `{"fact":"the van is parked on level 2"}`,
		"please remember: Ines takes no sugar":              `{"fact":"Ines takes no sugar"}`,
		"Remember to call Ines":                             "",
		"Remember that trip we took?":                       "",
		"Remember that for next time":                       "",
		"Remember that I like tea and email Ines":           "",
		"Remember that a box holds 12. How many are in two": "",
		"Don't remember that the van is red":                "",
	} {
		if got, _ := save.Parse(task); string(got) != want {
			t.Errorf("%q gives %s, want %s", task, got, want)
		}
	}
}

func TestOtherTasksAreNotOfferedTheSkills(t *testing.T) {
	for _, skill := range (memory.Bank{}).Skills() {
		for _, example := range skill.Examples {
			if _, suits := skill.For(skills.Task{Input: example.Task}); suits != skills.Possible {
				t.Errorf("%s is not offered its own example %q", skill.Name, example.Task)
			}
		}
		if _, suits := skill.For(skills.Task{Input: "Summarise the file about disk memory."}); suits != skills.Unsuited {
			t.Errorf("%s is offered to a task that does not ask for it", skill.Name)
		}
	}
}
