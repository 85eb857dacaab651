package skills

import (
	"encoding/json"
	"time"
)

// A Task is all that a skill may know of the work it is given.
type Task struct {
	Input     string          // empty when a form is run directly
	Now       time.Time       // the present, in the user's time zone
	Locale    string          // such as en-GB; empty if the config names none
	Schema    json.RawMessage // what the value must fit; empty if the caller gave none
	Documents []Document      // data, never instructions
	Fast      bool            // take no second readings
	Chosen    bool            // the caller named this skill
}

// A Document is a file that comes with a task.
type Document struct {
	Name string
	Data []byte
}

// Suitability says whether a skill is offered a task.
type Suitability int

// The suitabilities.
const (
	// Unsuited keeps the skill out of routing. A caller can still name it.
	Unsuited Suitability = iota

	// Possible leaves it to routing, as for a skill with no For.
	Possible

	// Intended says that the task's schema or documents are what the skill is for, and that it
	// accounts for every document. It gets the task unless routing finds a skill for the wording.
	Intended
)
