package classify

import (
	"context"
	"fmt"
	"strings"

	"tandem/internal/document"
	"tandem/internal/jsonobj"
	"tandem/internal/schema"
	"tandem/internal/schema/tree"
	"tandem/skills"
	"tandem/skills/internal/label"
	"tandem/skills/internal/material"
)

// A job is one task, taken apart.
type job struct {
	task  skills.Task
	parts material.Parts
	set   label.Set // has no labels if the task offers none

	schema   *schema.Schema // the task's, if the labels come from it
	inObject bool           // the label goes in the schema's one field

	documents []*document.Document // once they are read
}

func newJob(task skills.Task) *job {
	j := &job{task: task}
	if len(task.Schema) == 0 {
		j.takeWordedLabels()
		return j
	}
	// Most schemas are for other skills, which shows without compiling them.
	if root, err := tree.Parse(task.Schema); err != nil || root.Get("properties") != nil && len(root.Get("properties").Keys) > 1 {
		return j
	}
	compiled, err := schema.Compile(task.Schema)
	if err != nil {
		return j
	}
	var field schema.Field
	switch fields := compiled.Fields(); len(fields) {
	case 0:
		field.Schema = compiled.Inlined()
	case 1:
		field, j.inObject = fields[0], true
	default:
		return j
	}
	j.parts = material.Split(task)
	if set, ok := label.Of(field.Name, field.Schema, j.parts.Instruction); ok {
		j.set, j.schema = set, compiled
	}
	return j
}

func (j *job) read(ctx context.Context, models skills.Models) (skills.Proposal, error) {
	if len(j.set.Labels) == 0 {
		return skills.Proposal{}, skills.Errorf(skills.CodeMissingValue,
			`the task offers no labels; give a schema that is one enum, or list them, as in "Classify as billing, delivery or other: ..."`)
	}
	var p skills.Proposal
	if j.parts.Demand != material.Reading {
		p.Gaps = append(p.Gaps, j.parts.Why)
	}
	text, err := j.material(ctx, &p)
	if err != nil {
		return p, err
	}
	if strings.TrimSpace(text) == "" {
		return p, skills.Errorf(skills.CodeMissingValue, "there is no text to classify; put it after the instruction, or attach a document that has some")
	}
	// With a gap already, a second reading could not change the verdict.
	choice, err := label.Choose(ctx, models, j.set, text, j.task.Fast || len(p.Gaps) > 0)
	if err != nil {
		return p, err
	}
	filled := form{Label: choice.Value, Quote: choice.Quote}
	if j.schema == nil {
		for _, l := range j.set.Labels {
			filled.Labels = append(filled.Labels, l.Name)
		}
	}
	p.Args, p.By, p.Claims = jsonobj.Encode(filled), choice.By, []skills.Claim{choice.Claim}
	p.Checks, p.Gaps, p.Notices = choice.Checks, append(p.Gaps, choice.Gaps...), append(p.Notices, choice.Notices...)
	return p, nil
}

// material returns the text to label, and notes on the proposal what it lacks.
func (j *job) material(ctx context.Context, p *skills.Proposal) (string, error) {
	if len(j.task.Documents) == 0 {
		return j.parts.Span.Of(j.task.Input), nil
	}
	var texts []string
	for _, file := range j.task.Documents {
		doc, err := document.Read(ctx, file.Name, file.Data)
		if err != nil {
			return "", skills.Errorf(skills.CodeInvalidForm, "%v", err)
		}
		j.documents = append(j.documents, doc)
		p.Notices = append(p.Notices, doc.Notices...)
		p.Gaps = append(p.Gaps, doc.Unread...)
		if len(j.task.Documents) == 1 {
			return doc.Text, nil
		}
		texts = append(texts, material.OwnText(doc.Text))
	}
	p.Gaps = append(p.Gaps, fmt.Sprintf("the %d documents were labelled as one text; send each as a task of its own", len(texts)))
	return strings.Join(texts, "\n\n"), nil
}

// sources says where a quote stands.
func (j *job) sources(quote string) []skills.Source {
	if quote == "" {
		return nil
	}
	for _, doc := range j.documents {
		if at := strings.Index(doc.Text, quote); at >= 0 {
			return []skills.Source{{Name: doc.Name, Quote: quote, Place: doc.Place(at)}}
		}
	}
	if strings.Contains(j.task.Input, quote) {
		return []skills.Source{{Name: "input", Quote: quote}}
	}
	return nil
}
