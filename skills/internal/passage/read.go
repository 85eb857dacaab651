package passage

import (
	"context"
	"encoding/json"
	"strings"

	"tandem/internal/index"
	"tandem/skills"
)

// Read looks for the answer in the passages. Finding none is not an error.
func Read(ctx context.Context, models skills.Models, q Question, passages []Passage) (Findings, error) {
	texts := make([]string, len(passages))
	for i, p := range passages {
		texts[i] = p.Heading + "\n" + p.Text
	}
	var found Findings
	for _, i := range index.New(texts).Search(ctx, q.Text, 3, nil) {
		p := passages[i]
		f := Finding{Passage: i, Source: skills.Source{Name: p.Name, Place: p.Place, Quote: p.Text}}
		claim := skills.Claim{What: "the answer", Kind: skills.Copying}
		for _, role := range models.Readers() {
			got, err := models.Fill(ctx, role, skills.Question{
				Instructions: "Copy the shortest answer from the text.", Text: Mark(p.Text) + "\n" + q.Text,
				Schema: json.RawMessage(`{"type":"object","properties":{"answer":{"type":["string","null"]}},"required":["answer"]}`),
			})
			if err != nil {
				return Findings{}, err
			}
			var form struct{ Answer string }
			if json.Unmarshal(got.Value, &form) != nil || form.Answer == "" || !strings.Contains(p.Text, form.Answer) {
				break
			}
			if !Same(f.Answer, form.Answer) {
				f.Answer, f.By, claim.Readers = form.Answer, got.By, nil
			}
			claim.Readers = append(claim.Readers, got.By)
		}
		if f.Claims = []skills.Claim{claim}; f.Answer != "" {
			found.All = append(found.All, f)
		}
	}
	return found, nil
}
