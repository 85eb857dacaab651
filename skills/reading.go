package skills

import (
	"context"
	"encoding/json"
)

// A ReadingKind is an ability that a model must show in an exam before its word counts.
type ReadingKind string

// The kinds of reading.
const (
	Choosing ReadingKind = "choosing" // picking among labels
	Copying  ReadingKind = "copying"  // taking a value from the text
	Writing  ReadingKind = "writing"  // composing an expression
)

// Reading refines how a skill's form is read from a task. Every field is optional.
type Reading struct {
	// Instructions open the prompt. Default: the skill's description and those of its fields.
	Instructions string

	// Kinds are what filling the form takes. Default: Choosing for labels, Copying for other fields.
	Kinds []ReadingKind

	// Form returns the schema that models fill for this task, or an *Error if the task cannot fill
	// one. Default: every field may be null, and a number is one of the task's own.
	Form func(task string) (json.RawMessage, error)

	// Ground holds a filled form against the task's text.
	// Default: every value stands in the text, and the text has no word that the skill does not know.
	Ground func(task string, args json.RawMessage) Grounding

	// Same reports whether two forms mean the same. Default: they are equal as JSON.
	Same func(a, b json.RawMessage) bool

	// Read takes the place of all the above in a skill that alternates models and code to fill its form.
	// With ErrNotForSkill it hands the task back, and with ErrPlainForm it falls back on the above.
	Read func(ctx context.Context, models Models) (Proposal, error)
}

// Grounding is what code can say about a filled form. A failed check means that the form is wrong.
type Grounding struct {
	Evidence
	Wrong []string // the fields that failed a check

	// Complete says that code accounted for every word of the task and arrived at every field's
	// value by itself. That is an independent reading, so one model's agreement is enough.
	Complete bool
}
