package harness

import (
	"encoding/json"
	"time"
)

// An EventKind says what an Event records.
type EventKind string

// The kinds of event.
const (
	EventProgress    EventKind = "progress" // something slow has begun, such as loading a model
	EventModels      EventKind = "models"   // the models at hand
	EventCall        EventKind = "call"     // a prompt and its reply
	EventShortlist   EventKind = "shortlist"
	EventLikeness    EventKind = "likeness"    // a skill had the embedder compare texts
	EventExam        EventKind = "exam"        // whether a model has a vote
	EventCalibration EventKind = "calibration" // how a skill is read by these models
	EventOdds        EventKind = "odds"        // how sure a model was, where the calibration asks
	EventRoute       EventKind = "route"
	EventReading     EventKind = "reading" // a filled form, and what code makes of it
	EventExecute     EventKind = "execute"
	EventRecall      EventKind = "recall" // the memories that the agent loop took as hints
	EventPlan        EventKind = "plan"
	EventGuard       EventKind = "guard"     // a guard objected; Reason names it
	EventStep        EventKind = "step"      // a call of the agent loop, and what came of it
	EventReadBack    EventKind = "read_back" // a change was held against the real state
	EventCheck       EventKind = "check"
	EventEscalation  EventKind = "escalation"
	EventApproval    EventKind = "approval"
	EventVerdict     EventKind = "verdict"
)

// An Event is one line of a task's trace.
type Event struct {
	At     time.Time       `json:"at"`
	Kind   EventKind       `json:"kind"`
	Text   string          `json:"text" doc:"One line for people."`
	Skill  string          `json:"skill,omitempty"`
	Reason string          `json:"reason,omitempty" doc:"Why a form was escalated, or which guard objected, from a small fixed set."`
	Data   json.RawMessage `json:"data,omitempty" doc:"The details. A call holds its request and reply."`
}

const (
	reasonNoVote       = "no_vote"
	reasonInvalidForm  = "invalid_form"
	reasonCallFailed   = "call_failed"
	reasonMissingValue = "missing_value"
	reasonCheckFailed  = "check_failed"
	reasonFieldRepair  = "field_repair"
	reasonNextSkill    = "next_skill"
	reasonUnsure       = "unsure"
)

// EscalationReasons returns every Reason that an EventEscalation can have.
func EscalationReasons() []string {
	return []string{reasonNoVote, reasonInvalidForm, reasonCallFailed, reasonMissingValue, reasonCheckFailed, reasonFieldRepair, reasonNextSkill, reasonUnsure}
}
