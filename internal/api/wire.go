package api

import (
	"time"

	"github.com/danielgtaylor/huma/v2"

	"tandem/internal/queue"
	"tandem/skills"
	"tandem/skills/memory"
)

// Stated limits of a request.
const (
	MaxBody = 32 << 20 // bytes in a submission
	maxWait = time.Hour
)

// A Problem is the body of every error reply (RFC 9457). Detail is a whole message for people, and
// each of Errors has the Location of a field, such as "body.schema" or "query.wait".
type Problem = huma.ErrorModel

// A Decision is the body of approve and deny.
type Decision struct {
	ID string `json:"id" minLength:"1" maxLength:"256" doc:"The id of the approval that the task waits for."`
}

// A SkillList is the reply of /v1/skills.
type SkillList struct {
	Skills []skills.Skill `json:"skills" nullable:"false"`
	Files  []SkillFile    `json:"files,omitempty" doc:"The user's skill files, broken ones included."`

	Records map[string]queue.SkillRecord `json:"records,omitzero" doc:"If asked for: by skill, of the stored tasks that have ended."`
}

// A SkillFile says what became of one of the user's files.
type SkillFile struct {
	Path            string           `json:"path"`
	Skill           string           `json:"skill,omitempty" doc:"The skill that it puts in force. With mistakes, that is its last good version."`
	ReplacesBuiltin bool             `json:"replaces_builtin,omitempty"`
	Mistakes        []skills.Mistake `json:"mistakes,omitempty"`
}

// A SessionList is the reply of /v1/sessions.
type SessionList struct {
	Sessions []queue.Session `json:"sessions" nullable:"false"`
}

// A DeletedSession says how many tasks went with it.
type DeletedSession struct {
	Name  string `json:"name"`
	Tasks int    `json:"tasks"`
}

// A MemoryList is the reply of /v1/memories.
type MemoryList struct {
	Memories []memory.Memory `json:"memories" nullable:"false"`
}

// A Fact is the body that saves a memory.
type Fact struct {
	Fact string `json:"fact" doc:"Up to 500 characters."`
}

// An Office is the simulated one.
type Office struct {
	Folder string `json:"folder" doc:"Where the server keeps its state and its files."`
}

// Names of the server-sent events of /v1/tasks/{id}/events.
const (
	EventTrace  = "trace"  // a harness.Event, with an id for Last-Event-ID
	EventStatus = "status" // a queue.State that has not ended
	EventResult = "result" // the queue.State at the end; nothing follows
)
