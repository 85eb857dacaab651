// Package units converts amounts between units of measure, exactly.
//
// Code scans a task for amounts and units and judges the words round them. A task that it accounts for
// needs no model. In any other, a model picks among the amounts and units that code found.
package units

import (
	"context"
	"encoding/json"

	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/units/internal/measure"
	"tandem/skills/units/internal/wording"
)

const formSchema = `{
  "type": "object",
  "properties": {
    "from": {"type": "string", "maxLength": 200, "description": "the amount with its unit, such as 5 ft 11 in"},
    "to": {"type": "string", "maxLength": 200, "description": "the unit wanted, such as cm"},
    "given": {"type": "array", "maxItems": 4, "items": {"type": "string", "maxLength": 200},
      "description": "factors to use, such as 18 g/mol or 1 cup = 240 mL"},
    "as": {"enum": ["difference", "torque", "wave"], "description": "what the amount is, where its unit leaves that open"},
    "places": {"type": "integer", "minimum": 0, "maximum": 30, "description": "decimal places to round to"}
  },
  "required": ["from", "to"],
  "additionalProperties": false
}`

// Skill returns the units skill.
func Skill() skills.Skill {
	s := skills.Skill{
		Name:        "units",
		Description: "Convert a measurement to another unit.",
		Effect:      skills.Read,
		Schema:      json.RawMessage(formSchema),
		Examples: []skills.Example{
			example("Convert 12 miles to km.", "12 miles", "km", "19.312128"),
			example("The oven is at 200 °C. What is that in Fahrenheit?", "200 °C", "Fahrenheit", "392"),
			example("How many grams are in 3 lb?", "3 lb", "grams", "1360.77711"),
			example("Express a pressure of 4 atm in kPa.", "4 atm", "kPa", "405.3"),
			example("An infusion runs at 2 mL/min. Convert to L/h.", "2 mL/min", "L/h", "0.12"),
			example("Convert a drug dose of 750 mcg to mg.", "750 mcg", "mg", "0.75"),
			example("Convert an energy of 7 kWh to MJ.", "7 kWh", "MJ", "25.2"),
			example("Convert an absorbed radiation dose of 30 cGy to Gy.", "30 cGy", "Gy", "0.3"),
			example("Convert a density of 2.7 g/cm³ to kg/m³.", "2.7 g/cm³", "kg/m³", "2700"),
			example("I am 6 ft 1 in tall. How many centimetres is that?", "6 ft 1 in", "centimetres", "185.42"),
		},
		Execute: executor(""),
	}
	s.For = func(task skills.Task) (skills.Skill, skills.Suitability) { return bind(s, task) }
	return s
}

// bind offers the skill only a task in which code finds something to convert.
func bind(s skills.Skill, task skills.Task) (skills.Skill, skills.Suitability) {
	question := wording.Read(task.Input, task.Locale)
	s.Execute = executor(task.Locale)
	s.Parse = func(text string) (json.RawMessage, bool) {
		q := question
		if text != task.Input {
			q = wording.Read(text, task.Locale)
		}
		return jsonobj.Encode(q.Form), q.Whole()
	}
	s.Reading.Read = func(ctx context.Context, models skills.Models) (skills.Proposal, error) {
		return read(ctx, models, task, question)
	}
	if task.Chosen || question.Likely {
		return s, skills.Possible
	}
	return s, skills.Unsuited
}

func example(task, from, to, value string) skills.Example {
	return skills.Example{Task: task, Args: jsonobj.Encode(measure.Form{From: from, To: to}), Value: json.RawMessage(value)}
}
