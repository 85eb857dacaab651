package calculator

import (
	"context"
	"encoding/json"

	"tandem/internal/jsonobj"
	"tandem/internal/numword"
	"tandem/skills"
)

const formSchema = `{
  "type": "object",
  "properties": {"expression": {"type": "string", "description": "arithmetic, such as (3+4)*5"}},
  "required": ["expression"],
  "additionalProperties": false
}`

const instructions = "Write the arithmetic expression that answers the question. Use only the numbers it needs. Do not compute it."

// Skill returns the calculator skill.
func Skill() skills.Skill {
	s := skills.Skill{
		Name:        "calculator",
		Description: "Arithmetic, and word problems about amounts.",
		Effect:      skills.Read,
		Schema:      json.RawMessage(formSchema),
		Examples:    examples(),
		Execute:     execute,
		Parse:       parse,
		Reading: skills.Reading{
			Instructions: instructions,
			Kinds:        []skills.ReadingKind{skills.Writing},
			Form:         formFor,
			Ground:       ground,
			Same:         same,
		},
	}
	s.For = func(task skills.Task) (skills.Skill, skills.Suitability) { return bind(s, task) }
	return s
}

func bind(s skills.Skill, task skills.Task) (skills.Skill, skills.Suitability) {
	if !isStory(task.Input) {
		return s, skills.Possible
	}
	s.Reading.Read = func(ctx context.Context, models skills.Models) (skills.Proposal, error) {
		return readInSteps(ctx, models, task)
	}
	return s, skills.Likely
}

func examples() []skills.Example {
	return []skills.Example{
		example("A shelf holds 45 novels and 12 atlases. Readers borrow 17 novels. How many novels are still on the shelf?", "45-17", 28),
		example("Mia packs 6 boxes with 8 jars each, and has 5 jars loose. How many jars does she have?", "6*8+5", 53),
		example("After spending 14 dollars, Omar has 22 dollars. How much did he have at first?", "22+14", 36),
		example("A choir of 84 singers and 3 pianists stands in rows of 7 singers. How many rows are there?", "84/7", 12),
		example("Ana swam 31 laps, Ben 18 laps and Cy 26 laps. How many more laps did Cy swim than Ben?", "26-18", 8),
		example("A coat costs 80 euros and is 15% off. What is the new price?", "80-80*15/100", 68),
	}
}

func example(task, expression string, value int) skills.Example {
	return skills.Example{Task: task, Args: formOf(expression), Value: jsonobj.Encode(value)}
}

func formOf(expression string) json.RawMessage {
	return jsonobj.Object{{Key: "expression", Value: jsonobj.Encode(expression)}}.JSON()
}

func formFor(task string) (json.RawMessage, error) {
	if len(numword.Find(task)) == 0 {
		return nil, skills.Errorf(skills.CodeMissingValue, "the task states no number to calculate with; add the amounts, in digits")
	}
	return json.RawMessage(formSchema), nil
}
