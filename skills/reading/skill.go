// Package reading is the built-in skill that answers a question from the task's documents.
//
// The answer is a few words of a document, given with the sentence that holds them. Code checks that
// quote, and the answer is verified only if code can itself read the sentence as answering.
package reading

import (
	"encoding/json"
	"slices"

	"tandem/internal/document/grid"
	"tandem/internal/lazy"
	"tandem/internal/schema"
	"tandem/skills"
	"tandem/skills/internal/passage"
)

const formSchema = `{
	"type": "object",
	"properties": {
		"answer": {"type": ["string", "null"], "description": "a few words of the quote, or null if the documents do not say"},
		"quote": {"type": "string", "description": "the sentence that answers"},
		"document": {"type": "string", "description": "the one that has the quote, if there are several"},
		"composed": {"type": "boolean", "description": "the answer is in a model's words, not the quote's"},
		"text": {"type": "string", "description": "the text itself, for a call without documents"}
	},
	"required": ["answer"],
	"additionalProperties": false
}`

// Skill returns the reading skill.
func Skill() skills.Skill {
	s := skills.Skill{
		Name:        "reading",
		Description: "A question that a sentence of an attached document answers.",
		Effect:      skills.Read,
		Schema:      json.RawMessage(formSchema),
		Examples: []skills.Example{{
			Task:  "According to the attached lease, when is the rent due?",
			Args:  json.RawMessage(`{"answer":"1 June","quote":"The rent is due on 1 June.","text":"Keys are at the desk. The rent is due on 1 June."}`),
			Value: json.RawMessage(`"1 June"`),
		}, {
			Task:  "Who does this report name as its author?",
			Args:  json.RawMessage(`{"answer":"Ines Okafor","quote":"Author: Ines Okafor","text":"Soil survey\nAuthor: Ines Okafor"}`),
			Value: json.RawMessage(`"Ines Okafor"`),
		}},
		Execute: new(job).execute,
	}
	s.For = func(task skills.Task) (skills.Skill, skills.Suitability) {
		j, bound := &job{task: task}, s
		bound.Reading.Read, bound.Execute = j.read, j.execute
		if suits(task) {
			return bound, skills.Intended
		}
		return bound, skills.Unsuited
	}
	return s
}

// suits leaves tables to the table skill, and what no sentence answers to the planner.
func suits(task skills.Task) bool {
	isProse := func(d skills.Document) bool { return !grid.Is(d.Name, d.Data) }
	if !slices.ContainsFunc(task.Documents, isProse) || len(task.Schema) > 0 && !takesAnyText(task.Schema) {
		return false
	}
	_, need := questionOf(task.Input)
	return need != passage.Other
}

// takesAnyText reports a schema of one string, bare or in its only field.
func takesAnyText(raw json.RawMessage) bool {
	compiled, err := schema.Compile(raw)
	if err != nil {
		return false
	}
	if fields := compiled.Fields(); len(fields) == 1 {
		compiled, err = schema.Compile(fields[0].Schema)
	} else if len(fields) > 1 {
		return false
	}
	return err == nil && compiled.Validate(json.RawMessage(`"a few words"`)) == nil
}

const aDocument = `(?:the|this|these|my|our) (?:attached )?(?:document|file|text|passage|pdf|attachment|page|article|e-?mail|letter|report)s?`

var (
	// pointer matches words that only point at the documents.
	pointer = lazy.Regexp(`(?i)^\s*(?:according to|based on|in|from) ` + aDocument + `[,:]\s*|,? according to ` + aDocument + `\b`)

	// wholeWork matches a request about a document as a whole, or for working something out.
	wholeWork = lazy.Regexp(`(?i)^\W*(?:(?:please|can you|could you|would you)\W+)*(?:summari[sz]e|translate|rewrite|write|draft|explain|describe|list|compare|proofread|review|count|calculate|compute)\b|` +
		`\b(?:summary|gist|tl;?dr|(?:main|key) (?:points?|ideas?|topics?|takeaways?))\b|\b(?:is|are|'s) (?:this|it|` + aDocument + `) about\W*$|` +
		`\bhow many (?:words|lines|pages|paragraphs|sentences)\b.*\b(?:this|` + aDocument + `)\b|\bwhat does (?:this|it|` + aDocument + `) say\W*$`)
)

// questionOf returns the question that a task asks of its documents, and what answering it takes.
func questionOf(input string) (string, passage.Need) {
	if passage.Needs(input) == passage.Other || wholeWork().MatchString(input) {
		return "", passage.Other
	}
	question := pointer().ReplaceAllString(input, "")
	return question, passage.Needs(question)
}
