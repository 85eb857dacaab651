package units

import (
	"context"
	"encoding/json"
	"fmt"

	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/units/internal/measure"
	"tandem/skills/units/internal/wording"
)

var shots = []skills.Example{
	{Task: "My old desk was 2 m. How many inches is 90 cm?", Args: json.RawMessage(`{"from":"90 cm","to":"inches"}`)},
	{Task: "The bag weighs 8 lb at 20 °C. Give it in kg.", Args: json.RawMessage(`{"from":"8 lb","to":"kg"}`)},
}

// read has a model pick the amount and the unit wanted, and holds that against code's own reading.
func read(ctx context.Context, models skills.Models, task skills.Task, q wording.Question) (skills.Proposal, error) {
	if q.Problem != nil {
		return skills.Proposal{}, q.Problem
	}
	code := skills.Reader{Role: skills.Parser}
	proposal := skills.Proposal{Args: jsonobj.Encode(q.Form), By: code}
	proposal.Gaps = q.Gaps
	if !q.Converts && len(q.Gaps) > 0 && !q.Asks && !task.Chosen {
		return skills.Proposal{}, fmt.Errorf("%w: it is more than a conversion", skills.ErrNotForSkill)
	}
	if len(q.Gaps) > 0 && !q.Guessed {
		return proposal, nil // no model's word could verify it, or improve on it
	}
	claim := skills.Claim{What: "the amount and the unit wanted", Kind: skills.Copying, Readers: []skills.Reader{code}}
	for _, role := range models.Readers() {
		picked, by, err := pick(ctx, models, role, task.Input, q)
		if err != nil {
			continue // the harness ends the task if it must; otherwise code's reading stands, uncovered
		}
		if picked.From == q.Form.From && picked.To == q.Form.To {
			proposal.Args, proposal.By, claim.Readers = jsonobj.Encode(q.Form), by, append(claim.Readers, by)
			if task.Fast || len(q.Gaps) > 0 || models.HasVote(ctx, role, skills.Copying) {
				break
			}
		} else if _, err := picked.Convert(task.Locale); err == nil && q.Guessed && role == skills.Planner {
			proposal.Args, proposal.By = jsonobj.Encode(picked), by
		}
	}
	proposal.Claims = []skills.Claim{claim}
	return proposal, nil
}

func pick(ctx context.Context, models skills.Models, role skills.Role, text string, q wording.Question) (measure.Form, skills.Reader, error) {
	answer, err := models.Fill(ctx, role, skills.Question{
		Instructions: "Copy the amount to convert and the unit wanted.",
		Examples:     shots,
		Text:         text,
		Schema:       jsonobj.Schema(jsonobj.Object{{Key: "from", Value: jsonobj.Enum(q.Amounts...)}, {Key: "to", Value: jsonobj.Enum(q.Units...)}}),
	})
	picked := q.Form
	if err == nil {
		err = json.Unmarshal(answer.Value, &picked)
	}
	return picked, answer.By, err
}
