// Package extract fills a caller's schema from a task's input or documents.
//
// Code finds what could be a value, models vote, and each value is traced to the text that it came
// from. A field is covered when a model agrees with code's own reading, or when two models agree and
// code sees no other way to read the text.
package extract

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"tandem/internal/schema"
	"tandem/internal/schema/tree"
	"tandem/skills"
	"tandem/skills/internal/label"
	"tandem/skills/internal/material"
)

// Skill returns the extract skill.
func Skill() skills.Skill { return bound(skills.Task{}, material.Parts{}) }

// bound returns the skill for one task.
func bound(task skills.Task, parts material.Parts) skills.Skill {
	var gathered *corpus // by Read, so that Execute need not read the documents again
	return skills.Skill{
		Name:        "extract",
		Description: "Copy named fields out of a text or document.",
		Schema:      json.RawMessage(formSchema),
		Examples: []skills.Example{{
			Task:  "Extract the invoice number: Invoice 7731 is overdue.",
			Args:  json.RawMessage(`{"text":"Invoice 7731 is overdue.","value":{"invoice_number":"7731"}}`),
			Value: json.RawMessage(`{"invoice_number":"7731"}`),
		}, {
			Task:  "Pull out the guest's name from this note: A room for Ines Okafor.",
			Args:  json.RawMessage(`{"text":"A room for Ines Okafor.","value":{"guest":"Ines Okafor"}}`),
			Value: json.RawMessage(`{"guest":"Ines Okafor"}`),
		}},
		For: func(task skills.Task) (skills.Skill, skills.Suitability) {
			if len(task.Schema) == 0 && !task.Chosen {
				return Skill(), skills.Unsuited
			}
			parts := material.Split(task)
			return bound(task, parts), suitability(task, parts)
		},
		Reading: skills.Reading{Read: func(ctx context.Context, models skills.Models) (_ skills.Proposal, err error) {
			if gathered, err = gather(ctx, task, parts); err != nil {
				return skills.Proposal{}, err
			}
			return read(ctx, models, task, parts, gathered)
		}},
		Execute: func(ctx context.Context, args json.RawMessage) (_ skills.Outcome, err error) {
			var f form
			if err := json.Unmarshal(args, &f); err != nil {
				return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, "the form is not usable: %v", err)
			}
			c := gathered
			switch {
			case f.Text != "":
				c, err = gather(ctx, skills.Task{Input: f.Text}, material.Parts{Span: material.Span{End: len(f.Text)}})
			case task.Input == "" && len(task.Documents) == 0:
				err = skills.Errorf(skills.CodeMissingValue, "the form has no text to hold the value against; add the field text")
			case c == nil:
				c, err = gather(ctx, task, parts)
			}
			if err != nil {
				return skills.Outcome{}, err
			}
			return execute(task, c, f)
		},
	}
}

// suitability leaves one label to classify, and a question with one answer to whatever can answer it.
func suitability(task skills.Task, parts material.Parts) skills.Suitability {
	wanted, err := schema.Compile(task.Schema)
	if err != nil || parts.Demand == material.Other {
		return skills.Unsuited
	}
	fields := wanted.Fields()
	if len(fields) > 1 {
		return skills.Intended
	}
	only := schema.Field{Schema: task.Schema}
	if len(fields) == 1 {
		only = fields[0]
	}
	_, isLabel := label.Of(only.Name, only.Schema, "")
	unnamed := slices.Contains([]string{"", "answer", "result", "value"}, strings.ToLower(only.Name))
	scalar := len(fields) == 1 || !wanted.Shape().Expects(tree.Array)
	switch {
	case isLabel,
		parts.Demand == material.Unsure && len(task.Documents) == 0,
		unnamed && scalar && (parts.Instruction == "" || strings.Contains(parts.Instruction, "?")):
		return skills.Unsuited
	}
	return skills.Intended
}
