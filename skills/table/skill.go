// Package table holds the built-in skill of that name.
package table

import (
	"context"
	"encoding/json"

	"tandem/skills"
)

// Skill returns the skill, which takes no task yet.
func Skill() skills.Skill {
	s := skills.Skill{Name: "table", Description: "Takes no task yet.", Schema: json.RawMessage(`{"type":"object"}`)}
	s.Execute = func(context.Context, json.RawMessage) (skills.Outcome, error) {
		return skills.Outcome{}, skills.Errorf(skills.CodeUndefined, "table is not ready")
	}
	s.For = func(skills.Task) (skills.Skill, skills.Suitability) { return s, skills.Unsuited }
	return s
}
