package skills

import "encoding/json"

// Reading refines how a skill's form is read from a task. Every field is optional.
type Reading struct {
	// Ground holds a filled form against the task's text, in place of the general rule that every
	// value stands in the text. A failed check means that the form is wrong.
	Ground func(task string, args json.RawMessage) Evidence
}
