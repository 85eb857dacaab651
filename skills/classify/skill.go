// Package classify holds the built-in skill that picks a label for a text.
//
// The labels come from the task's schema, or from its wording. The embedder and a model each read
// the text, and code checks that the value is one that the task offered.
package classify

import (
	"context"
	"encoding/json"
	"slices"

	"tandem/internal/document/grid"
	"tandem/skills"
	"tandem/skills/internal/material"
)

const formSchema = `{
	"type": "object",
	"properties": {
		"labels": {"type": "array", "items": {"type": "string"}, "description": "the labels on offer, unless the task's schema has them"},
		"label": {"type": ["string", "number", "boolean", "null", "array"], "description": "the label chosen, or a list of them"},
		"quote": {"type": "string", "description": "the words that speak most for it"}
	},
	"required": ["label"],
	"additionalProperties": false
}`

// Skill returns the skill.
func Skill() skills.Skill {
	s := skills.Skill{
		Name:        "classify",
		Description: "Pick which of the listed labels fits a text.",
		Schema:      json.RawMessage(formSchema),
		Examples: []skills.Example{
			example("Is this spam or ham: you have won a prize", `["spam","ham"]`, `"spam"`),
			example("Classify as bug or praise: the app crashes", `["bug","praise"]`, `"bug"`),
			example(`Is this review positive, negative or neutral? "I loved every page."`, `["positive","negative","neutral"]`, `"positive"`),
			example("Label this message with one of billing, shipping or other.\n\nMessage: my parcel is late", `["billing","shipping","other"]`, `"shipping"`),
			example("Which category fits this headline, sport or politics: the minister resigns", `["sport","politics"]`, `"politics"`),
		},
		Execute: func(ctx context.Context, args json.RawMessage) (skills.Outcome, error) {
			return new(job).execute(ctx, args)
		},
	}
	s.For = func(task skills.Task) (skills.Skill, skills.Suitability) {
		j := newJob(task)
		bound := s
		bound.Reading.Read, bound.Execute = j.read, j.execute
		switch {
		case len(j.set.Labels) == 0, j.parts.Demand == material.Other && !task.Chosen:
			return bound, skills.Unsuited
		case len(task.Schema) == 0 && !task.Chosen && slices.ContainsFunc(task.Documents, isTable):
			return bound, skills.Unsuited // "Who earns more, Bob or Finn?" is a question on its rows
		case len(task.Schema) > 0, len(task.Documents) > 0:
			return bound, skills.Intended
		}
		return bound, skills.Possible
	}
	return s
}

func isTable(d skills.Document) bool { return grid.Is(d.Name, d.Data) }

func example(task, labels, label string) skills.Example {
	return skills.Example{Task: task, Args: json.RawMessage(`{"labels":` + labels + `,"label":` + label + `}`), Value: json.RawMessage(label)}
}
