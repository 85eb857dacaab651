package memory

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/lazy"
	"tandem/skills"
)

var (
	// The skills are offered only to a task that speaks of remembering. So they cost other tasks
	// nothing, and no text that a task reads can plant a memory.
	asksToRemember = lazy.Regexp(`(?i)\b(?:remember|memori[sz]e|(?:to|in|as a) memory|(?:keep|bear) in mind|note that|from now on|(?:don['’]t|do not) forget)\b`)
	asksToRecall   = lazy.Regexp(`(?i)\b(?:remember|recall|memories|saved facts?|(?:from|in|your) memory|did I (?:tell|ask) you|know about me)\b`)

	statement = lazy.Regexp(`(?i)^\s*(?:please\s+)?remember(?:\s+that\s|:)\s*(\S[^\n]*?)[.!]?\s*$`)

	// goesOn matches where a second request, or a question, could begin.
	goesOn = lazy.Regexp(`(?i)[,;:?—–]|[.!]\s|\s-\s|\b(?:and|then|but|so|also|when|before|after|while|if|please)\b`)

	// pointsBack matches the start of a fact that makes no sense without what was said before.
	pointsBack = lazy.Regexp(`(?i)^(?:it|this|that|he|she|they|for|one)\b`)
)

// Skills returns save_memory and recall_memories.
func (b Bank) Skills() []skills.Skill {
	return []skills.Skill{offeredIf(asksToRemember, b.saveSkill()), offeredIf(asksToRecall, b.recallSkill())}
}

func offeredIf(wording func() *regexp.Regexp, skill skills.Skill) skills.Skill {
	skill.Replaceable = true
	applied := skill
	skill.For = func(t skills.Task) (skills.Skill, skills.Suitability) {
		if len(t.Schema) == 0 && wording().MatchString(t.Input) {
			return applied, skills.Possible
		}
		return applied, skills.Unsuited
	}
	return skill
}

type saveForm struct {
	Fact string `json:"fact"`
}

func (b Bank) saveSkill() skills.Skill {
	example := func(task, fact string) skills.Example {
		return skills.Example{Task: task, Args: jsonobj.Encode(saveForm{fact})}
	}
	return skills.Skill{
		Name: "save_memory", Description: "Remember a fact or a preference for later tasks.", Effect: skills.RevertibleWrite,
		Schema: json.RawMessage(`{"type":"object","properties":{"fact":{"type":"string","minLength":1,"x-is":"text",` +
			`"description":"what to remember, in the task's words"}},"required":["fact"],"additionalProperties":false}`),
		Examples: []skills.Example{
			example("Remember that my locker is number 41.", "my locker is number 41"),
			example("Keep in mind that Noor is vegetarian.", "Noor is vegetarian"),
			example("Note that invoices go to the Leeds office.", "invoices go to the Leeds office"),
		},
		Parse: parseStatement, Execute: b.save,
		Change: skills.Change{Save: b.wasHeld, Undo: b.unsave, ReadBack: b.readBack},
	}
}

func parseStatement(task string) (json.RawMessage, bool) {
	if len(task) > MaxFact {
		return nil, false
	}
	match := statement().FindStringSubmatch(task)
	if match == nil || goesOn().MatchString(match[1]) || pointsBack().MatchString(match[1]) || len(strings.Fields(match[1])) < 3 {
		return nil, false
	}
	return jsonobj.Encode(saveForm{match[1]}), true
}

func memoryOf(args json.RawMessage) (Memory, error) {
	var form saveForm
	if err := json.Unmarshal(args, &form); err != nil {
		return Memory{}, err
	}
	return New(form.Fact)
}

func (b Bank) save(ctx context.Context, args json.RawMessage) (skills.Outcome, error) {
	m, err := memoryOf(args)
	if err == nil {
		m, err = b.Store.Remember(ctx, m)
	}
	return skills.Outcome{Value: jsonobj.Encode(m), Answer: "Remembered: " + m.Fact}, err
}

// lookUp reports whether the store holds a form's fact.
func (b Bank) lookUp(ctx context.Context, args json.RawMessage) (m Memory, held bool, err error) {
	if m, err = memoryOf(args); err != nil {
		return m, false, err
	}
	all, err := b.Store.Memories(ctx)
	return m, slices.ContainsFunc(all, func(other Memory) bool { return other.ID == m.ID }), err
}

func (b Bank) wasHeld(ctx context.Context, args json.RawMessage) (json.RawMessage, error) {
	_, held, err := b.lookUp(ctx, args)
	return jsonobj.Encode(held), err
}

// unsave leaves a fact that was there before the task.
func (b Bank) unsave(ctx context.Context, made skills.Made) error {
	m, held, err := b.lookUp(ctx, made.Args)
	if err == nil && held && string(made.Saved) != "true" {
		_, err = b.Store.Forget(ctx, m.ID)
	}
	return err
}

func (b Bank) readBack(ctx context.Context, made skills.Made) error {
	_, held, err := b.lookUp(ctx, made.Args)
	if err == nil && !held {
		return errors.New("the fact is not among the memories")
	}
	return err
}

type recallForm struct {
	Query string `json:"query,omitempty" jsonschema:"what the facts are about; empty for the latest"`
}

func (b Bank) recallSkill() skills.Skill {
	skill := skills.Define("recall_memories", "Find facts that were saved earlier.", b.recall)
	skill.Examples = []skills.Example{
		{Task: "What do you remember about my locker?", Args: jsonobj.Encode(recallForm{"my locker"})},
		{Task: "Recall what I said about Noor.", Args: jsonobj.Encode(recallForm{"Noor"})},
		{Task: "List your memories.", Args: jsonobj.Encode(recallForm{})},
	}
	return skill
}

func (b Bank) recall(ctx context.Context, form recallForm) (out skills.Outcome, err error) {
	var facts []string
	if strings.TrimSpace(form.Query) == "" {
		facts, err = b.facts(ctx)
		facts = facts[max(0, len(facts)-mostRecalled):]
	} else {
		facts, err = b.Recall(ctx, form.Query)
	}
	found := []saveForm{}
	for _, fact := range facts {
		found = append(found, saveForm{fact})
	}
	out.Value, out.Answer = jsonobj.Encode(found), strings.Join(facts, "\n")
	out.Gaps = []string{"a memory is what was once said, and a search can miss one"}
	switch len(facts) {
	case 0:
		out.Answer = "No saved memory bears on that."
	case mostRecalled:
		out.Notices = []string{fmt.Sprintf("at most %d memories are recalled; `tandem memories list` has them all", mostRecalled)}
	}
	return out, err
}
