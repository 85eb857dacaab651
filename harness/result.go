package harness

import (
	"encoding/json"

	"tandem/skills"
)

// A Status says how far a task has come.
type Status string

// The statuses. A task that came to an answer is Done, whatever its verdict.
const (
	Queued    Status = "queued"
	Running   Status = "running"
	Waiting   Status = "waiting" // for an approval
	Done      Status = "done"
	Failed    Status = "failed"
	Cancelled Status = "cancelled"
)

// Ended reports whether the status is final.
func (s Status) Ended() bool { return s == Done || s == Failed || s == Cancelled }

// A Verdict says whether an answer can be trusted.
type Verdict string

// The verdicts.
const (
	Verified   Verdict = "verified"   // every check passed, and they cover the reading and the work
	Unverified Verdict = "unverified" // no check failed, but something is not covered
	Rejected   Verdict = "rejected"   // a check failed and escalation did not mend it
)

// Codes of a failed task, besides those of package skills.
const (
	CodeInvalidTask    = "invalid_task"
	CodeTooLong        = "too_long"
	CodeUnavailable    = "unavailable" // no endpoint could serve a call; running the task again may work
	CodeMissingModel   = "missing_model"
	CodeBadReply       = "bad_reply"
	CodeModelFailed    = "model_failed" // the endpoints are up, and failed on this task
	CodeOverBudget     = "over_budget"
	CodeDeadline       = "deadline"
	CodeCancelled      = "cancelled"
	CodeExecutor       = "executor_failed"
	CodeSchemaMismatch = "schema_mismatch" // the answer does not fit the task's schema
	CodeDeclined       = "declined"
	CodeEffectUnknown  = skills.CodeEffectUnknown // an interrupted step may have changed the world
	CodeNotRecorded    = "not_recorded"           // a replay needs what the trace does not hold
	CodeInternal       = "internal"
)

// A Result is the state of a task, and its answer once it has one.
type Result struct {
	TaskID   string          `json:"task_id"`
	ID       string          `json:"id"`
	Status   Status          `json:"status" enum:"queued,running,waiting,done,failed,cancelled"`
	Answer   string          `json:"answer,omitempty" doc:"For people."`
	Value    json.RawMessage `json:"value,omitempty" doc:"For programs. Numbers keep every digit."`
	Verdict  Verdict         `json:"verdict,omitempty" enum:"verified,unverified,rejected"`
	Reason   string          `json:"reason,omitempty" doc:"One line on why the verdict was given."`
	Checks   []skills.Check  `json:"checks,omitempty"`
	Route    Route           `json:"route,omitzero"`
	Steps    []Step          `json:"steps,omitempty"`
	Approval *Approval       `json:"approval,omitempty"`
	Sources  []skills.Source `json:"sources,omitempty" doc:"The text that the answer came from."`
	Notices  []string        `json:"notices,omitempty" doc:"Anything cut, assumed or left out."`
	Usage    Usage           `json:"usage"`
	Error    *skills.Error   `json:"error,omitempty"`
	Meta     json.RawMessage `json:"meta,omitempty"`
}

// A Route names the skill that took a task, which is empty if none fitted, and who chose it.
type Route struct {
	Skill string `json:"skill"`
	By    string `json:"by,omitempty" enum:"parser,embedder,worker,planner,caller"`
}

// A Step is one run of an executor, with the model that filled its form, if one did.
type Step struct {
	Skill    string          `json:"skill"`
	Args     json.RawMessage `json:"args"`
	Result   json.RawMessage `json:"result,omitempty"`
	Error    *skills.Error   `json:"error,omitempty" doc:"Why a step of the agent loop failed."`
	Changed  bool            `json:"changed,omitempty" doc:"It changed the world, as a step of the agent loop or as a call that can be undone."`
	Tier     string          `json:"tier,omitempty"`
	Model    string          `json:"model,omitempty"`
	Endpoint string          `json:"endpoint,omitempty"`
}

// Usage is what a task cost, by tier.
type Usage struct {
	Planner  Cost `json:"planner"`
	Worker   Cost `json:"worker"`
	Embedder Cost `json:"embedder"`
}

// A Cost sums the calls to one tier. Waiting for a slot is not counted.
type Cost struct {
	Calls        int     `json:"calls"`
	PromptTokens int     `json:"prompt_tokens"`
	OutputTokens int     `json:"output_tokens"`
	Seconds      float64 `json:"seconds"`
}
