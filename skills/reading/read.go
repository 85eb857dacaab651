package reading

import (
	"context"
	"fmt"
	"strings"

	"tandem/internal/document"
	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/internal/passage"
)

const (
	// shortText is what the planner is given whole, in bytes, when the answer takes its own words.
	shortText = 6 << 10

	// mostText bounds the text of a task's documents together.
	mostText = 64 << 20
)

// A job is the skill at work on one task, whose documents it reads once.
type job struct {
	task  skills.Task
	shelf *shelf
}

// A shelf is what could be read of a task's documents.
type shelf struct {
	documents []*document.Document
	size      int
	notices   []string
	unread    []string // documents and parts of them
}

// open reads each document, and fails only if none can be read.
func open(ctx context.Context, given []skills.Document) (*shelf, error) {
	if len(given) == 0 {
		return nil, skills.Errorf(skills.CodeMissingValue, "there is nothing to read; attach a document, or put its text in the form's field text")
	}
	s := new(shelf)
	for _, file := range given {
		d, err := document.Read(ctx, file.Name, file.Data)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err != nil:
			s.unread = append(s.unread, err.Error())
		case strings.TrimSpace(d.Text) == "" && len(d.Unread) == 0:
			s.notices = append(s.notices, fmt.Sprintf("%q has no text", d.Name))
		case s.size+len(d.Text) > mostText:
			return nil, skills.Errorf(skills.CodeTooLarge, "the documents hold more than %d MiB of text; ask about fewer at a time", mostText>>20)
		default:
			s.documents, s.size = append(s.documents, d), s.size+len(d.Text)
			s.notices, s.unread = append(s.notices, d.Notices...), append(s.unread, d.Unread...)
		}
	}
	if len(s.documents) == 0 {
		return nil, skills.Errorf(codeInvalidTask, "documents: %s", strings.Join(append(s.unread, s.notices...), "; "))
	}
	return s, nil
}

// codeInvalidTask is what the harness calls a task whose document it cannot read.
const codeInvalidTask = "invalid_task"

func (j *job) read(ctx context.Context, models skills.Models) (_ skills.Proposal, err error) {
	text, need := questionOf(j.task.Input)
	if need == passage.Other {
		return skills.Proposal{}, fmt.Errorf("%w: it is not a short question (up to %d bytes) that a sentence could answer",
			skills.ErrNotForSkill, passage.LongestQuestion)
	}
	if j.shelf, err = open(ctx, j.task.Documents); err != nil {
		return skills.Proposal{}, err
	}
	find := passage.Read
	if need == passage.Explanation {
		if j.shelf.size <= shortText && len(j.shelf.documents) == len(j.task.Documents) && !j.task.Chosen {
			return skills.Proposal{}, fmt.Errorf("%w: the answer takes more than a few words of the text", skills.ErrNotForSkill)
		}
		find = passage.Explain
	}
	passages := make([]passage.Passage, len(j.shelf.documents))
	for i, d := range j.shelf.documents {
		passages[i] = passage.Passage{Name: d.Name, Text: d.Text}
	}
	found, err := find(ctx, models, passage.Question{Text: text, Fast: j.task.Fast, Thorough: true}, passages)
	if err != nil {
		return skills.Proposal{}, err
	}
	p, f := found.Proposal(), form{}
	if best, ok := found.Best(); ok {
		f = form{Answer: &best.Answer, Quote: best.Source.Quote, Document: best.Source.Name, Composed: need == passage.Explanation}
	} else if len(j.task.Schema) > 0 {
		return skills.Proposal{}, skills.Errorf(skills.CodeMissingValue, "no answer was found in the documents; attach one that has it, or ask in its words")
	}
	p.Args, p.Notices, p.Gaps = jsonobj.Encode(f), append(p.Notices, j.shelf.notices...), append(p.Gaps, j.shelf.unread...)
	return p, nil
}
