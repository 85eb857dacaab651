// Package skills defines a skill: a form that a model can fill, and code that does the work.
//
// A Skill and a Registry are read-only once built. A skill's functions are called concurrently.
package skills

import (
	"context"
	"encoding/json"
	"fmt"
)

// An Effect says what running a skill does to the world.
type Effect string

// The effects, from harmless to irreversible.
const (
	Read                  Effect = "read"
	RevertibleWrite       Effect = "revertible_write"
	WithheldEmission      Effect = "withheld_emission"
	UnrecoverableEmission Effect = "unrecoverable_emission"
)

// A Skill is a schema and an executor. Name, Description, Schema and Execute are required.
type Skill struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Effect      Effect          `json:"effect"` // default: Read
	Schema      json.RawMessage `json:"schema"` // models fill the fields in this order
	Examples    []Example       `json:"examples,omitempty"`

	// Execute does the work. It sees only forms that fit Schema, and must stop when ctx ends.
	Execute func(ctx context.Context, args json.RawMessage) (Outcome, error) `json:"-"`

	// Parse fills the form without a model. It may claim a task only if it accounts for all of it.
	Parse func(task string) (args json.RawMessage, ok bool) `json:"-"`

	// Reading refines how models fill the form and how their reading is checked.
	Reading Reading `json:"-"`

	// Change lets the harness undo and read back what Execute does to the world.
	Change Change `json:"-"`

	// For returns the skill as it applies to one task, and how well it suits that task. A skill
	// that needs more than the task's text sets it, and the functions that it returns close over the task.
	// It is called for every task, so it must be quick and leave the work to those functions.
	For func(Task) (Skill, Suitability) `json:"-"`

	// Sends says that Execute hands its form to another program or machine. Once the agent loop has
	// read a web page, such a form may hold only the task's own words.
	Sends bool `json:"-"`

	// Replaceable makes the skill give way to another of its name, so that a new built-in skill
	// does not clash with one that a user already has.
	Replaceable bool `json:"-"`

	namedAt string // the file and line of the name, for a skill from a file
}

// An Example teaches the router and the worker, and is a test of the skill.
type Example struct {
	Task  string          `json:"task"`
	Args  json.RawMessage `json:"args"`
	Value json.RawMessage `json:"value,omitempty"`
}

// A Check is one test of a reading or of the work.
type Check struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	Detail string `json:"detail"`
}

// Evidence is what code can say about a reading or about the work.
type Evidence struct {
	Checks []Check  `json:"checks,omitempty"`
	Gaps   []string `json:"gaps,omitempty"` // what no check covers; any gap rules out "verified"
}

// An Outcome is what an executor found. The work counts as covered only if it has a check.
type Outcome struct {
	Evidence
	Value   json.RawMessage `json:"value"`             // for programs
	Answer  string          `json:"answer"`            // for people; default: Value as text
	Notices []string        `json:"notices,omitempty"` // anything rounded, cut or assumed
	Sources []Source        `json:"sources,omitempty"`
}

// A Source is the text that a value came from.
type Source struct {
	Name  string `json:"name"` // the document's, or "input"
	Quote string `json:"quote"`
	Place string `json:"place,omitempty"` // for people, such as "line 12"
	Field string `json:"field,omitempty"` // a JSON Pointer to the part of the value that it backs
}

// An Error is a failure that the user can act on. Its message names the cause and the remedy.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

// Codes that an executor gives its errors.
const (
	CodeMissingValue = "missing_value" // the task does not state a value that the work needs
	CodeInvalidForm  = "invalid_form"  // the form is malformed or contradicts itself
	CodeUndefined    = "undefined"     // the question has no answer, such as a division by zero
	CodeTooLarge     = "too_large"     // past a stated limit
	CodeAmbiguous    = "ambiguous"     // the form does not pin down one answer
)

func (e *Error) Error() string { return e.Message }

// Errorf returns an *Error with a formatted message.
func Errorf(code, format string, args ...any) error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}
