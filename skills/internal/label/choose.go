package label

import (
	"context"
	"encoding/json"

	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/internal/material"
)

// A Choice is the value that a text calls for, and what stands behind it.
type Choice struct {
	skills.Evidence
	Value   json.RawMessage
	By      skills.Reader // whose choice it mainly is
	Claim   skills.Claim
	Notices []string
	Quote   string // the part of the text that is most like the label; may be empty
}

// Choose picks the label of a text. Of a mail it reads the subject and the sender's own words.
func Choose(ctx context.Context, models skills.Models, set Set, text string, fast bool) (Choice, error) {
	names, values := []string{}, map[string]json.RawMessage{}
	for _, l := range set.Labels {
		names, values[l.Name] = append(names, l.Name), l.Value
	}
	form := jsonobj.Schema(jsonobj.Object{{Key: "label", Value: jsonobj.Enum(names...)}})
	answer, err := models.Fill(ctx, skills.Worker, skills.Question{Instructions: "Choose the label.", Text: material.OwnText(text), Schema: form})
	if err != nil {
		return Choice{}, err
	}
	var picked struct{ Label string }
	if err := json.Unmarshal(answer.Value, &picked); err != nil {
		return Choice{}, err
	}
	c := Choice{Value: values[picked.Label], By: answer.By, Claim: skills.Claim{What: "the label", Kind: skills.Choosing, Readers: []skills.Reader{answer.By}}}
	if set.Many {
		c.Value = jsonobj.Encode([]json.RawMessage{c.Value})
	}
	return c, nil
}
