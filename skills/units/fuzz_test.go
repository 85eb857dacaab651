package units_test

import (
	"encoding/json"
	"errors"
	"math/big"
	"strings"
	"testing"

	"tandem/internal/fuzztext"
	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/units"
	"tandem/skills/units/internal/measure"
)

var unitWords = fuzztext.Words("m|km|ft|in|'|\"|mile|kg|g|lb|oz|s|h|min|L|cup|gal|mol|°C|°F|K|Δ|psig|bar|Hz|rpm|rad|°|Gy|eV|J|W|mpg|MB|%|kilo|milli|" +
	"/|·|^2|^-1|³|⁻¹|(|)| per |square |cubic | of water| and | × |10^|e300|e-300|0|1 |100|1/3 |.5|,000|-|half a |two | | = |\xff")

var taskWords = append(fuzztext.Words("convert | to | into |how many | are in |what is |that |a rise of |using |if |molar mass |valence |rounded to | decimal places|. |? |, "), unitWords...)

func FuzzAClaimedTaskConvertsAndConvertsBack(f *testing.F) {
	base := units.Skill()
	for _, example := range base.Examples {
		f.Add(example.Task)
	}
	f.Add("Convert 0 L/(100 km)^2 × 1/3 Δ°F to ft and in (1 cup = 2e3 g, valence 0)")
	f.Fuzz(func(t *testing.T, task string) {
		task = taskWords.Spell(task)
		skill, _ := base.For(skills.Task{Input: task})
		args, claimed := skill.Parse(task)
		if !claimed {
			return
		}
		if outcome, err := skill.Execute(t.Context(), args); err == nil && (!json.Valid(outcome.Value) || !outcome.Checks[0].Passed) {
			t.Fatalf("%q gives %s, %v", task, outcome.Value, outcome.Checks)
		}
		if args, claimed := skill.Parse(task + " 777"); claimed && !strings.Contains(string(args), "777") {
			t.Fatalf("%q and a further number was claimed as %s", task, args)
		}
	})
}

func FuzzAResultIsItselfInItsOwnUnit(f *testing.F) {
	f.Add("5 ft 11 in", "cm", "")
	f.Add("-40 °C", "°F", "")
	f.Add("30 mpg", "L/100km", "")
	f.Add("190.5 cm", "feet and inches", "")
	f.Add("9 × 10^2 mg/dL", "mmol·L⁻¹", "180 g/mol")
	skill := units.Skill()
	f.Fuzz(func(t *testing.T, from, to, given string) {
		form := measure.Form{From: unitWords.Spell(from), To: unitWords.Spell(to)}
		if given != "" {
			form.Given = []string{unitWords.Spell(given)}
		}
		outcome, err := skill.Execute(t.Context(), jsonobj.Encode(form))
		if _, named := errors.AsType[*skills.Error](err); named {
			return
		}
		if err != nil || !json.Valid(outcome.Value) || !outcome.Checks[0].Passed {
			t.Fatalf("%+v gives %s, %v, %v", form, outcome.Value, outcome.Checks, err)
		}
		value, isNumber := new(big.Rat).SetString(string(outcome.Value))
		again, err := measure.Form{From: string(outcome.Value) + " " + form.To, To: form.To}.Convert("")
		if isNumber && err == nil && len(again.Doubts) == 0 && again.Value.Cmp(value) != 0 {
			t.Fatalf("%s %s is %s %[2]s", outcome.Value, form.To, again.Value.FloatString(20))
		}
	})
}
