package notes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/notes"
	"tandem/skills"
	"tandem/skills/internal/passage"
)

const (
	passagesListed = 5
	notFound       = "Not found in the notes."
)

func (j *job) execute(ctx context.Context, args json.RawMessage) (skills.Outcome, error) {
	var f form
	if err := json.Unmarshal(args, &f); err != nil {
		return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, "the form does not fit notes: %v", err)
	}
	switch {
	case f.Answer != "" && f.Note != "" && f.Quote != "":
		return j.check(ctx, f)
	case f.Answer+f.Note+f.Quote != "":
		return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, "give answer, note and quote together to check an answer, or none of them to search")
	case j.inVain:
		return skills.Outcome{Value: jsonobj.Null, Answer: notFound, Evidence: skills.Evidence{Gaps: []string{"nothing checks that no note has the answer"}}}, nil
	}
	return j.list(ctx, f.Question)
}

// list gives the passages that bear on some words.
func (j *job) list(ctx context.Context, query string) (skills.Outcome, error) {
	results, err := j.search(ctx, query, passagesListed)
	if err != nil {
		return skills.Outcome{}, err
	}
	outcome := skills.Outcome{Value: jsonobj.Encode(results.Hits), Answer: notFound, Notices: results.Notices}
	outcome.Gaps = []string{"nothing checks that a search has found the right passages"}
	var lines []string
	for _, hit := range results.Hits {
		quote := hit.Excerpt(query)
		lines = append(lines, fmt.Sprintf("%s (%s): %s", hit.Name, hit.Where(), strings.Join(strings.Fields(quote), " ")))
		outcome.Sources = append(outcome.Sources, skills.Source{Name: hit.Name, Place: hit.Where(), Quote: quote})
	}
	if len(lines) > 0 {
		outcome.Answer = strings.Join(lines, "\n")
	}
	return outcome, nil
}

// check holds an answer against its note as that is now, and not as the index has it.
func (j *job) check(ctx context.Context, f form) (skills.Outcome, error) {
	source := skills.Source{Name: f.Note, Quote: f.Quote}
	note, err := j.vault.Open(ctx, f.Note)
	switch {
	case errors.Is(err, notes.ErrNoNote) && j.cited != nil: // it was there a moment ago
		return passage.Outcome(f.Answer, source, ""), nil
	case err != nil && ctx.Err() == nil:
		return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, "%v; a search gives the paths of notes", err)
	case err != nil:
		return skills.Outcome{}, err
	}
	gaps := note.Unread
	at := strings.Index(note.Text, f.Quote)
	if j.cited != nil && j.cited.Version != note.Version {
		gaps = append(gaps, f.Note+" has changed since it was searched; ask again")
	} else if j.cited != nil {
		at = j.cited.Start + j.offset // the same sentence may stand under several headings
	}
	if at >= 0 && at <= len(note.Text) {
		source.Place = note.Place(at)
		if isWithdrawn(note.Text, at+max(strings.Index(f.Quote, f.Answer), 0)) {
			gaps = append(gaps, "the answer is struck out or commented out in "+f.Note)
		}
	}
	outcome := passage.Outcome(f.Answer, source, note.Text)
	outcome.Gaps = append(outcome.Gaps, gaps...)
	return outcome, nil
}

// isWithdrawn reports whether a byte of a note stands in ~~struck~~ text or in a comment.
func isWithdrawn(text string, at int) bool {
	at = len(text) - len(strings.TrimLeft(text[min(at, len(text)):], "~%")) // the answer may begin with the mark
	before := text[:at]
	paragraph := before[strings.LastIndex(before, "\n\n")+1:]
	return strings.Count(strings.ReplaceAll(paragraph, "~~~", ""), "~~")%2 == 1 ||
		strings.Count(before, "%%")%2 == 1 && strings.Contains(text[at:], "%%") ||
		strings.LastIndex(before, "<!--") > strings.LastIndex(before, "-->")
}
