// Package notes is the skill that answers a question from the user's own notes.
//
// The index finds passages, models copy the answer out of one, and code holds the quote against
// the file as it is when the answer is given.
//
// The package is wired by the tandem program and is not part of the library: a vault is an internal type.
package notes

import (
	"encoding/json"

	"tandem/internal/jsonobj"
	"tandem/internal/notes"
	"tandem/skills"
)

const formSchema = `{
  "type": "object",
  "properties": {
    "question": {"type": "string", "minLength": 1, "description": "a question, or words to search for"},
    "answer": {"type": "string", "description": "to be checked against the quote; leave out to search"},
    "note": {"type": "string", "description": "the path of the note that has the quote"},
    "quote": {"type": "string"}
  },
  "required": ["question"],
  "additionalProperties": false
}`

// A form with only a question is a search. With the rest, it is an answer to check.
type form struct {
	Question string `json:"question"`
	Answer   string `json:"answer,omitempty"`
	Note     string `json:"note,omitempty"`
	Quote    string `json:"quote,omitempty"`
}

// Skill returns the skill for a vault.
func Skill(vault *notes.Vault) skills.Skill {
	s := skills.Skill{
		Name:        "notes",
		Description: "Look something up in the user's own notes.",
		Effect:      skills.Read,
		Schema:      json.RawMessage(formSchema),
		Examples: []skills.Example{
			{Task: "Search my notes for bicycle insurance", Args: jsonobj.Encode(form{Question: "bicycle insurance"})},
			{Task: "What do my notes say about the allotment?", Args: jsonobj.Encode(form{Question: "the allotment"})},
		},
		Execute: (&job{vault: vault}).execute,
		Parse:   parse,
	}
	s.For = func(task skills.Task) (skills.Skill, skills.Suitability) {
		j, bound := &job{vault: vault, task: task, request: requestIn(task.Input)}, s
		bound.Execute, bound.Reading.Read = j.execute, j.read
		switch {
		case len(task.Documents) > 0 || len(task.Schema) > 0 && !j.named:
			return bound, skills.Unsuited
		case j.named, j.mentioned: // the latter so that the agent loop can search them
			return bound, skills.Intended
		case j.isQuestion, j.overlong:
			return bound, skills.Reference
		}
		return bound, skills.Unsuited
	}
	return s
}

// parse claims a task that asks for passages, and not for an answer.
func parse(task string) (json.RawMessage, bool) {
	r := requestIn(task)
	return jsonobj.Encode(form{Question: r.text}), r.named && !r.isQuestion
}

// A job is the skill's work on one task.
type job struct {
	request
	vault *notes.Vault
	task  skills.Task

	// What read came to.
	inVain bool
	cited  *excerpt
	offset int // of the quote in the cited text
}
