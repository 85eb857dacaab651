package skills_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"tandem/skills"
)

type greeting struct {
	Who   string `json:"who"`
	Times int    `json:"times,omitempty"`
}

func greeter() skills.Skill {
	return skills.Define("greet", "Greet someone.", func(_ context.Context, g greeting) (string, error) { return "Hello, " + g.Who, nil })
}

func TestDefineKeepsTheStructsOrderAndRunsTheFunction(t *testing.T) {
	skill := greeter()
	if text := string(skill.Schema); strings.Index(text, `"who"`) > strings.Index(text, `"times"`) {
		t.Errorf("schema %s", text)
	}
	outcome, err := skill.Execute(t.Context(), json.RawMessage(`{"who":"world"}`))
	if err != nil || string(outcome.Value) != `"Hello, world"` {
		t.Errorf("%s, %v", outcome.Value, err)
	}
}

func TestTheRegistryRefusesABrokenSkill(t *testing.T) {
	for want, breakIt := range map[string]func(*skills.Skill){
		"starts with a letter": func(s *skills.Skill) { s.Name = "a b" },
		"no skill fits":        func(s *skills.Skill) { s.Name = "None" },
		"description":          func(s *skills.Skill) { s.Description = " " },
		"executor":             func(s *skills.Skill) { s.Execute = nil },
		"effect":               func(s *skills.Skill) { s.Effect = "write" },
		"schema":               func(s *skills.Skill) { s.Schema = json.RawMessage(`{"type":7}`) },
		"example 1":            func(s *skills.Skill) { s.Examples = []skills.Example{{Task: "hi", Args: json.RawMessage(`{}`)}} },
	} {
		skill := greeter()
		breakIt(&skill)
		if _, err := skills.NewRegistry(skill); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %q", err, want)
		}
	}
	if _, err := skills.NewRegistry(greeter(), greeter()); err == nil {
		t.Error("two skills may share a name")
	}
}
