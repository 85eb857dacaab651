package dates_test

import (
	"encoding/json"
	"strings"
	"testing"

	"tandem/internal/fuzztext"
	"tandem/internal/schema"
	"tandem/skills"
	"tandem/skills/dates"
)

var questionWords = fuzztext.Words("what |which |when |how many |how old am I|is |was |it |the |date |day |time |week number |leap year|days |working days |weeks |months |" +
	"years |hours |Fridays |between |and |from |to |until |since |in |on |if |today |tomorrow |yesterday |ago |after |before |next |last |born |inclusive|" +
	"have passed|as DD/MM/YYYY|mean in this email: |\"|. |? |, |29 February |May |2024 |9999 |0001-01-01 |03/04/25 |3 |9 am |Easter |Tokyo |London |\xff")

func FuzzAnAnswerPassesItsCheckAndHasNoIdleWord(f *testing.F) {
	base := dates.Skill()
	forms, err := schema.Compile(base.Schema)
	if err != nil {
		f.Fatal(err)
	}
	for _, example := range base.Examples {
		f.Add(example.Task)
	}
	f.Fuzz(func(t *testing.T, input string) {
		input = questionWords.Spell(input)
		skill, _ := base.For(skills.Task{Input: input, Now: wednesday})
		args, claimed := skill.Parse(input)
		if !claimed {
			proposal, err := skill.Reading.Read(t.Context(), noModels{})
			if args = proposal.Args; err != nil {
				return
			}
		}
		outcome, err := skill.Execute(t.Context(), args)
		if err != nil {
			return
		}
		if !outcome.Checks[0].Passed || !json.Valid(outcome.Value) || claimed && forms.Validate(args) != nil {
			t.Fatalf("%q gives %s, and that %s, %v", input, args, outcome.Value, outcome.Checks)
		}
		if asked := strings.TrimRight(input, "?. ") + " zq?"; claimed && !strings.Contains(input, `"`) {
			if args, claimed := skill.Parse(asked); claimed {
				t.Fatalf("%q was claimed as %s", asked, args)
			}
		}
	})
}
