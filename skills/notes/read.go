package notes

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/lazy"
	"tandem/internal/notes"
	"tandem/skills"
	"tandem/skills/internal/passage"
)

const (
	// All of these are held against the answer, though models read only the best few.
	passagesCompared = 20

	// A question that does not name the notes is read against them only if a passage has so much of
	// its words or its meaning, and then with so few calls, since the web may need the rest.
	leastCoverage  = 0.5
	leastCosine    = 0.55
	callsInPassing = 5
)

// codeUnavailable is the code of the error when no notes can be searched.
const codeUnavailable = "unavailable"

// An excerpt is a hit in its surroundings, as the trace keeps it.
type excerpt struct {
	notes.Hit
	Context string `json:"context"` // the note's names and the passage's headings
	Version int64  `json:"version,string"`
	Start   int    `json:"start"`
}

type found struct {
	Excerpts []excerpt `json:"excerpts"`
	Notices  []string  `json:"notices"`
	Partial  bool      `json:"partial"`
	Close    bool      `json:"close"` // some hit is close to the question
}

func (j *job) search(ctx context.Context, query string, limit int) (notes.Results, error) {
	results, err := j.vault.Search(ctx, query, limit)
	switch {
	case errors.Is(err, notes.ErrBadQuery) && len(query) > notes.MaxQuery:
		err = skills.Errorf(skills.CodeTooLarge, "%v", err)
	case errors.Is(err, notes.ErrBadQuery):
		err = skills.Errorf(skills.CodeMissingValue, "say what to look for in the notes")
	case err != nil && ctx.Err() == nil:
		err = skills.Errorf(codeUnavailable, "%v", err)
	}
	return results, err
}

// retrieve searches through the trace, so that a replay reads what the task read.
func (j *job) retrieve(ctx context.Context) (f found, err error) {
	raw, err := j.task.Retrieve("searched the notes", func() (json.RawMessage, error) {
		results, err := j.search(ctx, j.text, passagesCompared)
		kept := found{Notices: results.Notices, Partial: results.Partial}
		kept.Close = slices.ContainsFunc(results.Hits, func(hit notes.Hit) bool { return hit.Coverage >= leastCoverage || hit.Cosine >= leastCosine })
		for _, hit := range results.Around {
			kept.Excerpts = append(kept.Excerpts, excerpt{hit, strings.TrimSuffix(hit.Title+": "+hit.Heading, ": "), hit.Version, hit.Start})
		}
		return jsonobj.Encode(kept), err
	})
	if err == nil {
		err = json.Unmarshal(raw, &f)
	}
	return f, err
}

func (j *job) read(ctx context.Context, models skills.Models) (skills.Proposal, error) {
	inPassing := !j.named && !j.task.Chosen
	if inPassing && j.mentioned {
		return skills.Proposal{}, fmt.Errorf("%w: no note was read or changed; ask a question of the notes, or search them", skills.ErrNotForSkill)
	}
	if inPassing && j.overlong {
		return skills.Proposal{}, fmt.Errorf("%w: no note was read, since the task is over %d bytes; ask the notes a shorter question", skills.ErrNotForSkill, longestRequest)
	}
	f, err := j.retrieve(ctx)
	if inPassing && err != nil && ctx.Err() == nil {
		return skills.Proposal{}, fmt.Errorf("%w: %s", skills.ErrNotForSkill, err.Error())
	}
	if err != nil {
		return skills.Proposal{}, err
	}
	q := passage.Question{Text: j.text, Fast: j.task.Fast}
	if inPassing {
		if q.Calls = callsInPassing; !f.Close {
			return skills.Proposal{}, f.passOn()
		}
	}
	passages := make([]passage.Passage, len(f.Excerpts))
	for i, e := range f.Excerpts {
		passages[i] = passage.Passage{Name: e.Name, Place: e.Where(), Heading: e.Context, Text: e.Text}
	}
	findings, err := passage.Read(ctx, models, q, passages)
	if err != nil {
		return skills.Proposal{}, err
	}
	p, filled := findings.Proposal(), form{Question: j.text}
	best, answered := findings.Best()
	switch j.inVain = !answered; {
	case answered:
		j.cited, j.offset = &f.Excerpts[best.Passage], best.Offset
		filled.Answer, filled.Note, filled.Quote = plain(best.Answer), j.cited.Name, best.Source.Quote
	case inPassing:
		return skills.Proposal{}, f.passOn()
	}
	if f.Partial {
		p.Gaps = append(p.Gaps, "some notes were not searched, and may say otherwise")
	}
	p.Args, p.Notices = jsonobj.Encode(filled), slices.Concat(f.Notices, p.Notices)
	return p, nil
}

// passOn hands the task back, and says so if the answer could be in what was not searched.
func (f found) passOn() error {
	if f.Partial {
		return fmt.Errorf("%w: no answer was found, though %s", skills.ErrNotForSkill, strings.Join(f.Notices, "; "))
	}
	return fmt.Errorf("%w: no answer was found in the notes", skills.ErrNotForSkill)
}

var marked = lazy.Regexp("^(?:\\[\\[(?:[^\\]|]*\\|)?([^\\]]+)\\]\\]|\\*\\*([^*]+)\\*\\*|==([^=]+)==|`([^`]+)`)$")

// plain takes off the brackets of a wikilink, or the emphasis, that is around a whole answer.
func plain(answer string) string { return marked().ReplaceAllString(answer, "$1$2$3$4") }
