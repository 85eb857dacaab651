package queue

import (
	"encoding/json"
	"time"

	"tandem/harness"
	"tandem/internal/store"
)

// Errors that a caller acts on. The error returned wraps one, and adds the cause and the remedy.
var (
	ErrNotFound    = store.ErrNotFound
	ErrConflict    = store.ErrConflict    // a reused key, a stale approval, or a task that has ended
	ErrUnavailable = store.ErrUnavailable // a full disk, a lost database or a closed queue; try again
)

// An InvalidError refuses a request for what it says. Nothing was stored.
type InvalidError struct {
	Field   string // empty if only the message names it
	Code    string // harness.CodeInvalidTask, unless the runner gave another
	Message string
}

func (e *InvalidError) Error() string { return e.Message }

// A TaskBody is a task, and the form that it may bring.
type TaskBody = store.TaskBody

// SubmitOptions qualify one submission.
type SubmitOptions struct {
	Key        string // the same key gives the same task, or ErrConflict with another body
	FailFast   bool   // with no endpoint up, fail with harness.CodeUnavailable rather than wait
	Unattended bool   // nobody will approve, so whatever needs approval is declined

	Form json.RawMessage // run the task's skill on this form, through Config.Call

	Wait   time.Duration // once the task is stored, wait so long, as Queue.Wait does
	Stored func()        // optional; called before that wait, which holds none of the task's memory
}

// A State is a task's result so far, with where it stands in the queue.
type State struct {
	harness.Result
	Job       string    `json:"job,omitempty"`
	Title     string    `json:"title" doc:"The start of the input, on one line."`
	Place     int       `json:"place,omitempty" doc:"While queued: 1 is next. Lists and submissions leave out a place beyond 1000."`
	CreatedAt time.Time `json:"created_at"`
	StartedAt time.Time `json:"started_at,omitzero" doc:"When its latest run began."`
	EndedAt   time.Time `json:"ended_at,omitzero"`
}

// A Filter selects tasks. Empty fields match all.
type Filter struct {
	Status  harness.Status
	Verdict harness.Verdict
	Job     string
	Skill   string // the skill that took the task
	ID      string // the caller's label
	Text    string // a task's id, or words that its label, input or answer must hold
	Limit   int    // default 50, at most MaxPage
	Cursor  string // a Page's Next
}

// MaxPage is the most tasks that one Page holds.
const MaxPage = 500

// A Page is part of a list of tasks, newest first.
type Page struct {
	Tasks []State `json:"tasks" nullable:"false"`
	Next  string  `json:"next,omitempty" doc:"The cursor of the next page. The last page has none."`
}

// Progress counts one job's tasks.
type Progress struct {
	Job string `json:"job"`
	Counts
}

// Counts count tasks by status and by verdict.
type Counts struct {
	Total      int `json:"total"`
	Queued     int `json:"queued"`
	Running    int `json:"running"`
	Waiting    int `json:"waiting"`
	Done       int `json:"done"`
	Failed     int `json:"failed"`
	Cancelled  int `json:"cancelled"`
	Verified   int `json:"verified"`
	Unverified int `json:"unverified"`
	Rejected   int `json:"rejected"`
}

func (c *Counts) add(status harness.Status, verdict harness.Verdict, n int) {
	counters := map[any]*int{
		harness.Queued: &c.Queued, harness.Running: &c.Running, harness.Waiting: &c.Waiting,
		harness.Done: &c.Done, harness.Failed: &c.Failed, harness.Cancelled: &c.Cancelled,
		harness.Verified: &c.Verified, harness.Unverified: &c.Unverified, harness.Rejected: &c.Rejected,
	}
	for _, counter := range []*int{&c.Total, counters[status], counters[verdict]} {
		if counter != nil {
			*counter += n
		}
	}
}

// A SkillRecord sums up the stored tasks that a skill took, and that have ended.
type SkillRecord = store.SkillRecord

// A Record is all that is kept of a task: enough to show it and to replay it.
type Record struct {
	Task   harness.Task    `json:"task"`
	Form   json.RawMessage `json:"form,omitempty" doc:"The form that the task brought, if it did."`
	Result State           `json:"result"`
	Trace  []harness.Event `json:"trace" nullable:"false"`
}

// An Update is news of a task. Exactly one of Event and State is set.
type Update struct {
	Number int // of the event; numbers rise, and may skip
	Event  *harness.Event
	State  *State
}

// Stats describe the whole queue, whichever node is asked.
type Stats struct {
	Queued  int
	Running int
	Waiting int           // for an approval
	Oldest  time.Duration // how long the oldest queued task has been queued
}
