package code

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/modelname"
	"tandem/internal/sandbox"
	"tandem/skills"
)

const (
	instructions = "Write JavaScript that computes the answer and returns it. Use the given variables. Use BigInt past 2^53."
	replySchema  = `{"type":"object","properties":{"program":{"type":"string"}},"required":["program"],"additionalProperties":false}`
	shownToCoder = 3
	maxTokens    = 300
)

// A reader gets one task's programs out of the models.
type reader struct {
	models skills.Models
	task   statement
	fast   bool
}

// An attempt is a model's program, and what came of running it.
type attempt struct {
	form
	answer skills.Answer
	result sandbox.Result
	fault  *sandbox.Error
}

func (r reader) read(ctx context.Context) (skills.Proposal, error) {
	first, err := r.attempt(ctx, skills.Coder, r.question())
	if err != nil {
		return skills.Proposal{}, err
	}
	first = r.repair(ctx, first)
	p := skills.Proposal{Args: jsonobj.Encode(first.form), By: first.answer.By}
	if first.fault != nil {
		p.Checks = []skills.Check{{Name: "program_runs", Detail: "the program failed, and a repair did not mend it: " + first.fault.Error()}}
		return p, nil
	}
	p.Claims = []skills.Claim{{What: "the program", Kind: skills.Writing, Readers: []skills.Reader{p.By}}}
	p.Gaps = slices.Concat(r.task.gaps, r.task.audit(first))
	if len(p.Gaps) > 0 || len(flaws(first.result)) > 0 || r.fast || p.By.Corrected {
		return p, nil
	}
	err = r.confirm(ctx, first, &p)
	return p, err
}

func (r reader) question() skills.Question {
	q := skills.Question{Instructions: instructions, Text: r.task.prompt(), Schema: json.RawMessage(replySchema), MaxTokens: maxTokens}
	for _, w := range worked[:shownToCoder] {
		q.Examples = append(q.Examples, skills.Example{Task: statementOf(w.task).prompt(), Args: jsonobj.Encode(form{Program: w.program})})
	}
	return q
}

func (r reader) attempt(ctx context.Context, role skills.Role, q skills.Question) (a attempt, err error) {
	if a.answer, err = r.models.Fill(ctx, role, q); err != nil {
		return a, err
	}
	if err := json.Unmarshal(a.answer.Value, &a.form); err != nil {
		return a, fmt.Errorf("read the program: %w", err)
	}
	a.Inputs = r.task.inputs()
	if a.result, err = a.run(ctx); errors.As(err, &a.fault) {
		return a.withoutStrayBrace(ctx), nil
	}
	return a, err
}

// withoutStrayBrace mends a program into which the brace that closes the form has slipped.
// That counts as a correction, so the value is not verified.
func (a attempt) withoutStrayBrace(ctx context.Context) attempt {
	program, cut := strings.CutSuffix(strings.TrimSpace(a.Program), "}")
	if !cut || a.fault.Kind != sandbox.Syntax {
		return a
	}
	mended := a
	mended.Program, mended.fault, mended.answer.By.Corrected = program, nil, true
	var err error
	if mended.result, err = mended.run(ctx); err != nil {
		return a
	}
	return mended
}

// repair sends a program that failed, or whose value is in doubt, back to the coder once.
func (r reader) repair(ctx context.Context, first attempt) attempt {
	q := r.question()
	switch {
	case first.fault != nil:
		q.Why = first.fault.Message
	case len(first.result.Doubts) > 0:
		q.Why = first.result.Doubts[0]
	default:
		return first
	}
	q.Refuted = first.answer.Value
	mended, err := r.attempt(ctx, skills.Coder, q)
	if err != nil || mended.fault != nil {
		return first
	}
	return mended
}

// confirm has another model write a program, if both have a vote, and holds the two together.
func (r reader) confirm(ctx context.Context, first attempt, p *skills.Proposal) error {
	if !r.models.HasVote(ctx, skills.Coder, skills.Writing) {
		p.Gaps = append(p.Gaps, fmt.Sprintf("%s has not passed the exam in writing, so its program is not relied on", p.By.Model))
		return nil
	}
	second, asked, err := r.secondAttempt(ctx, p.By)
	if !asked {
		return nil // the harness says that the claim has one reader
	}
	var gap string
	switch other := second.answer.By.Model; {
	case err != nil:
		gap = "no second program could be had: " + err.Error()
	case second.fault != nil:
		gap = fmt.Sprintf("a second program, by %s, failed: %v", other, second.fault)
	case !jsonobj.Equal(first.result.Value, second.result.Value):
		gap = fmt.Sprintf("a second program, by %s, gives %s", other, brief(second.result.Value))
	case len(flaws(second.result))+len(r.task.audit(second)) > 0:
		gap = fmt.Sprintf("a second program, by %s, agrees but is no evidence: %s", other, slices.Concat(flaws(second.result), r.task.audit(second))[0])
	default:
		gap = r.task.probe(ctx, first, second)
	}
	if gap != "" {
		p.Gaps = append(p.Gaps, gap)
		return ctx.Err()
	}
	p.Claims[0].Readers = append(p.Claims[0].Readers, second.answer.By)
	p.Checks = append(p.Checks, skills.Check{
		Name: "varied_inputs", Passed: true,
		Detail: "the answer follows each of the task's values, and both programs agree when those are changed",
	})
	return nil
}

// secondAttempt asks the strongest model with a vote that did not write the first program.
func (r reader) secondAttempt(ctx context.Context, first skills.Reader) (second attempt, asked bool, err error) {
	q := r.question()
	q.Second = true
	for _, role := range slices.Backward(r.models.Readers()) {
		if role == skills.Planner && first.Role != skills.Coder || !r.models.HasVote(ctx, role, skills.Writing) {
			continue
		}
		second, err = r.attempt(ctx, role, q)
		by := second.answer.By
		if err != nil || !modelname.Same(modelname.Model{Name: by.Model, Digest: by.Digest}, modelname.Model{Name: first.Model, Digest: first.Digest}) {
			return second, true, err
		}
	}
	return attempt{}, false, nil
}

func brief(value json.RawMessage) string {
	const most = 60
	if runes := []rune(string(value)); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return string(value)
}
