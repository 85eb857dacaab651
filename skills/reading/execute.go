package reading

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/document"
	"tandem/internal/jsonobj"
	"tandem/skills"
	"tandem/skills/internal/passage"
)

type form struct {
	Answer   *string `json:"answer"`
	Quote    string  `json:"quote,omitempty"`
	Document string  `json:"document,omitempty"`
	Composed bool    `json:"composed,omitempty"`
	Text     string  `json:"text,omitempty"`
}

func (j *job) execute(ctx context.Context, args json.RawMessage) (_ skills.Outcome, err error) {
	var f form
	if err := json.Unmarshal(args, &f); err != nil {
		return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, "the form is not usable: %v", err)
	}
	s := j.shelf
	if f.Text != "" {
		s, err = open(ctx, []skills.Document{{Name: "text", Data: []byte(f.Text)}})
	} else if s == nil {
		s, err = open(ctx, j.task.Documents)
	}
	switch {
	case err != nil:
		return skills.Outcome{}, err
	case f.Answer == nil:
		return s.notFound(j.shelf != nil), nil
	case strings.TrimSpace(f.Quote) == "":
		return skills.Outcome{}, skills.Errorf(skills.CodeMissingValue, "the form has no quote to hold the answer against; add the field quote")
	}
	d, err := s.holder(f)
	if err != nil {
		return skills.Outcome{}, err
	}
	source := skills.Source{Name: d.Name, Quote: f.Quote}
	if at := strings.Index(d.Text, f.Quote); at >= 0 {
		source.Place = d.Place(at)
	}
	outcome := passage.Outcome(*f.Answer, source, d.Text)
	if f.Composed {
		outcome.Checks = []skills.Check{passage.Quoted(source, d.Text)}
		outcome.Gaps = []string{"the quote is what the answer was written from, and nothing checks that it bears the answer out"}
	}
	return outcome, nil
}

// holder returns the document that the form names. Of several with that name, it is the one with the quote.
func (s *shelf) holder(f form) (*document.Document, error) {
	named := slices.DeleteFunc(slices.Clone(s.documents), func(d *document.Document) bool { return d.Name != cmp.Or(f.Document, d.Name) })
	if len(named) == 0 {
		return nil, skills.Errorf(skills.CodeInvalidForm, "no document that could be read is named %q; name one of the task's, or none", f.Document)
	}
	return named[max(0, slices.IndexFunc(named, func(d *document.Document) bool { return strings.Contains(d.Text, f.Quote) }))], nil
}

// notFound is never verified, since no check can show that a text lacks an answer.
func (s *shelf) notFound(searched bool) skills.Outcome {
	outcome := skills.Outcome{Value: jsonobj.Null, Answer: "Not found in the documents."}
	outcome.Checks = []skills.Check{{Name: "searched", Passed: searched, Detail: fmt.Sprintf("%d bytes of text were searched", s.size)}}
	if !searched {
		outcome.Checks[0].Detail = "the form says that there is no answer, but nothing was searched; give a question and documents to `tandem run`"
	}
	return outcome
}
