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
	FollowUp  bool            // there are earlier messages, which a skill is not shown

	// PlannerSize returns the planner's parameters in billions. It is for Reading.Read.
	PlannerSize func() float64

	// Retrieve gets something from outside that may not be there later, such as a page, and keeps it
	// in the trace under what. A replay takes it from there and does not call get.
	// It is for Reading.Read and Execute, and for one goroutine.
	Retrieve func(what string, get func() (json.RawMessage, error)) (json.RawMessage, error)
}

// The codes of a retrieval that failed. The message may quote the other side.
const (
	CodeSearchFailed = "search_failed"
	CodeFetchFailed  = "fetch_failed"
)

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

	// Reference keeps the skill out of routing and of the agent loop, but has the task looked up in
	// it if no skill fits. Its Reading.Read returns ErrNotForSkill if it finds no answer.
	Reference

	// RemoteReference is a Reference that sends the task's words off the machine, and so comes last.
	RemoteReference

	// Likely is Possible for a task whose wording code knows as the skill's kind. No model is asked
	// to choose, unless the embedder finds another skill that is much like the task.
	Likely
)
