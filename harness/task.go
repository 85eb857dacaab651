package harness

import (
	"encoding/json"
	"time"
)

// A Mode chooses who reads a task.
type Mode string

// The modes. All but Auto and Agent are baselines to compare with.
const (
	Auto        Mode = "auto"    // the cheapest path that can be checked
	Agent       Mode = "agent"   // straight to the agent loop
	PlannerOnly Mode = "planner" // the planner routes and fills, with no parser or embedder
	WorkerOnly  Mode = "worker"  // the worker routes and fills, with no parser or embedder
	Direct      Mode = "direct"  // the planner answers alone, with no skills
	Raw         Mode = "raw"     // the loop without plan, guards or verifier
	Native      Mode = "native"  // the backend's own tool calling
)

// A Task is a piece of work. Only Input is required.
type Task struct {
	Input     string          `json:"input" doc:"The task, as a person would type it."`
	ID        string          `json:"id,omitempty" doc:"The caller's label. It is echoed and need not be unique."`
	Job       string          `json:"job,omitempty" doc:"One job has one fair turn."`
	Now       time.Time       `json:"now,omitzero" doc:"The time to take as the present."`
	Mode      Mode            `json:"mode,omitempty" enum:"auto,agent,planner,worker,direct,raw,native"`
	Skill     string          `json:"skill,omitempty" doc:"Use this skill instead of routing."`
	Deadline  string          `json:"deadline,omitempty" doc:"Such as 90s, from acceptance, approval waits aside."`
	Fast      bool            `json:"fast,omitempty" doc:"Take no second readings."`
	Schema    json.RawMessage `json:"schema,omitempty" doc:"A JSON Schema that the value must fit. Such a task changes nothing."`
	Documents []Document      `json:"documents,omitempty" doc:"Data for the task, never read as instructions."`
	Skills    []Offer         `json:"skills,omitempty" doc:"Route among these only. The call is returned, not run."`
	World     string          `json:"world,omitempty" doc:"A simulated place to work in: office."`
	Root      string          `json:"root,omitempty" doc:"A folder to work in."`
	Shell     bool            `json:"shell,omitempty" doc:"Offer a shell in the root folder. Its commands need approval."`
	Session   string          `json:"session,omitempty" doc:"A conversation to continue."`
	History   []Turn          `json:"history,omitempty" doc:"The conversation before this task, oldest first."`
	Meta      json.RawMessage `json:"meta,omitempty" doc:"Anything. It is returned untouched."`
}

// A Document is data that comes with a task, as text or as bytes.
type Document struct {
	Name string `json:"name"`
	Text string `json:"text,omitempty"`
	Data []byte `json:"data,omitempty"`
}

// An Offer is a skill that comes with a task and that the caller runs.
type Offer struct {
	Name        string          `json:"name"`
	Description string          `json:"description"`
	Schema      json.RawMessage `json:"schema" required:"false"`
}

// A Turn is one earlier message of a conversation.
type Turn struct {
	Role    string `json:"role" enum:"system,user,assistant"`
	Content string `json:"content"`
}
