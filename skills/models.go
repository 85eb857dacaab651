package skills

import (
	"context"
	"encoding/json"
	"errors"
)

// A Role is the part that a reader plays.
type Role string

// The roles.
const (
	Parser   Role = "parser" // code that read the task by itself
	Embedder Role = "embedder"
	Worker   Role = "worker"
	Planner  Role = "planner"
	Coder    Role = "coder" // played by the planner unless an endpoint names one
)

// ErrNotForSkill hands a task back from Reading.Read to be answered otherwise. Wrap it with the reason.
var ErrNotForSkill = errors.New("the task is not one for the skill")

// ErrPlainForm from Reading.Read has the harness fill and check the form as if there were no Read.
var ErrPlainForm = errors.New("the skill leaves its form to the harness")

// Models is how Reading.Read reaches models. Every call is paid from the task's budget and traced.
// It is for one goroutine, until Read returns. Read may carry on after a failed call: if the
// failure was one that ends the task, such as a deadline, the harness still ends it.
type Models interface {
	// Fill returns an answer that fits the question's schema.
	Fill(ctx context.Context, role Role, q Question) (Answer, error)

	// Compare returns the cosine similarity of each text to each candidate, by text and then by
	// candidate. Embeddings are cached. The result is nil if no embedder can serve.
	Compare(ctx context.Context, texts, candidates []string) ([][]float64, error)

	// Readers returns the roles of Worker and Planner that different models play, cheapest first.
	Readers() []Role

	// HasVote reports whether the role's model has passed its exam in this kind of reading.
	HasVote(ctx context.Context, role Role, kind ReadingKind) bool
}

// SideBySide is Models that can put several questions at once, as the harness's can.
type SideBySide interface {
	// FillAll is Fill for each question, with the calls in flight together. Answers and errors are
	// in the questions' order, and if the budget runs out it is the last questions that fail.
	FillAll(ctx context.Context, role Role, questions []Question) ([]Answer, []error)
}

// A Question asks for a form. All but Text is the prompt's fixed prefix, which a server reads once.
type Question struct {
	Instructions string
	Examples     []Example // shown as earlier turns: Task is asked and Args is answered
	Text         string
	Schema       json.RawMessage
	MaxTokens    int // default 160

	Prose    bool // free text in place of Schema: the answer, and each example's Args, is a JSON string
	Second   bool // a second reading, which no cache may answer
	Shuffled bool // the options stand in another order than in an earlier question
	Odds     bool // report Answer.Odds

	// Refuted, if set, is an earlier answer, and Why tells the model what was wrong with it.
	Refuted json.RawMessage
	Why     string
}

// An Answer is a filled form.
type Answer struct {
	Value json.RawMessage
	By    Reader

	// Odds is, for each top-level field, the probability that the model gave to the value's text.
	// It is empty where the endpoint reports no probabilities.
	Odds map[string]float64
}

// A Reader is who read something. Models come from an Answer; for Parser and Embedder, Role is enough.
type Reader struct {
	Role                    Role
	Model, Digest, Endpoint string

	Shuffled  bool // it was shown the options in another order
	Corrected bool // it had been told what was wrong, so its word is no evidence
}

// A Proposal is a form that a skill read by itself, with the evidence for that reading.
type Proposal struct {
	Evidence
	Args json.RawMessage
	By   Reader // whose reading it mainly is

	// Claims make up the reading, which is covered if there are some and each of them is.
	Claims  []Claim
	Notices []string
}

// A Claim is one part of a reading, and those who arrived at it without seeing each other's answer.
// The harness counts it as covered if two of them are independent and have a vote.
// Code has a vote in every kind of reading, and the embedder in Choosing.
type Claim struct {
	What    string // for people, such as "the order number"
	Kind    ReadingKind
	Readers []Reader
}
