package form

import (
	"encoding/json"
	"fmt"

	"tandem/internal/jsonobj"
	"tandem/skills"
)

// withoutSurplus takes out of a registered skill's form the optional values that the task gives no
// room for: a number that another field has taken, and a label when every word is accounted for
// without it. A form with effects is left as it is, for its approver to see.
func (f *Form) withoutSurplus(answer json.RawMessage) json.RawMessage {
	given, isObject := jsonobj.Parse(answer)
	if !isObject || f.Skill.Effect != skills.Read || f.Skill.Reading.Ground != nil || f.Skill.Reading.Form != nil {
		return answer
	}
	for _, x := range f.fields {
		value := given.Get(x.Name)
		if x.Required || value == nil || isNull(value) {
			continue
		}
		without := given.With(x.Name, jsonobj.Null)
		if x.numeric() && f.isTaken(value, given) || x.isLabel() && f.accountsForAll(without) && !f.accountsForAll(given) {
			given = without
		}
	}
	return given.JSON()
}

// isTaken reports whether required fields hold the number as often as the task has it.
func (f *Form) isTaken(number json.RawMessage, given jsonobj.Object) bool {
	holders := 0
	for _, x := range f.fields {
		holders += count(x.Required && jsonobj.Equal(given.Get(x.Name), number))
	}
	return holders > 0 && holders >= len(f.newText().placesOf(number))
}

func (f *Form) accountsForAll(given jsonobj.Object) bool {
	t := f.groundInText(given.JSON())
	return len(t.Gaps)+len(t.Wrong) == 0
}

// Dropped returns a gap for each value that Args left out though the model may have had a reason
// for it that code cannot see: a label that is not the default, or a number of the task.
func (f *Form) Dropped(answer, args json.RawMessage) (gaps []string) {
	return dropped(f.fields, answer, args)
}

func dropped(fields []field, answer, args json.RawMessage) (gaps []string) {
	said, _ := jsonobj.Parse(answer)
	kept, _ := jsonobj.Parse(args)
	for _, x := range fields {
		value, stays := said.Get(x.Name), kept.Get(x.Name)
		switch {
		case value == nil || isNull(value) || jsonobj.Equal(value, stays) || x.isDefault(value):
		case len(x.members) > 0:
			gaps = append(gaps, dropped(x.members, value, stays)...)
		case x.chooses() && string(value) != "[]", x.numeric():
			gaps = append(gaps, fmt.Sprintf("the model read %s as %s, and what the task does not state was left out", x.Name, value))
		}
	}
	return gaps
}
