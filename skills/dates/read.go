package dates

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/when"
	"tandem/skills"
)

// maxStory bounds the text that read looks through.
const maxStory = 8000

// A sketch is a task that code does not wholly understand, and the phrases that it found there.
type sketch struct {
	parser
	text     string
	phrases  []when.Phrase
	clauses  []span
	question span

	// choose settles what the words leave open, and returns the index of an option.
	choose func(what string, options []string) int
}

// read gives the best reading of a task that Parse left. No model can vouch for words that code
// passed over, so the reading always has a gap.
func read(ctx context.Context, models skills.Models, task string, present when.Context) (skills.Proposal, error) {
	if len(task) > maxStory {
		return skills.Proposal{}, fmt.Errorf("%w: it is longer than %d bytes", skills.ErrNotForSkill, maxStory)
	}
	proposal := skills.Proposal{By: skills.Reader{Role: skills.Parser}}
	f, ok := parse(task, present)
	if ok { // a rival skill claimed it too, or the mode has no parsers
		proposal.Args, proposal.Gaps = jsonobj.Encode(f), []string{"only code read the task, after a model chose the skill"}
		return proposal, nil
	}
	p := parser{present}
	if q, isQuotation := p.quotation(task); isQuotation {
		f, ok = q.form, true
	} else {
		f = form{}
		s := newSketch(p, takeAsides(tidy(task), &f))
		s.choose = func(what string, options []string) int {
			i, by := askModel(ctx, models, task, what, options)
			proposal.By = by
			return i
		}
		ok = s.fill(&f)
	}
	if !ok {
		return proposal, fmt.Errorf("%w: it asks for nothing that can be worked out from a date or time in it", skills.ErrNotForSkill)
	}
	proposal.Args = jsonobj.Encode(f)
	proposal.Gaps = []string{"not every word of the task was understood; it was read as " + f.String()}
	return proposal, nil
}

func newSketch(p parser, text string) *sketch {
	s := &sketch{parser: p, text: text, phrases: when.Find(text, p.ctx), question: span{0, len(text)}}
	s.clauses = split(text, clauseEnd(), s.phrases)
	for _, sentence := range split(text, sentenceEnd(), s.phrases) {
		if m := questionWord().FindStringIndex(sentence.of(text)); m != nil {
			s.question = span{sentence.start + m[0], sentence.end}
		}
	}
	return s
}

var questionWord = caseBlind(`\b(?:what|which (?:date|day|week|month|year)|when (?:is|was|will|does|do|did|should|must|can)|how (?:many|long|old|much))\b|^(?:give|tell|find|calculate|work out|convert|is|was)\b`)

// askModel has the strongest model pick an option. Without an answer, the first stands.
func askModel(ctx context.Context, models skills.Models, task, what string, options []string) (int, skills.Reader) {
	code := skills.Reader{Role: skills.Parser}
	readers := models.Readers()
	if len(readers) == 0 {
		return 0, code
	}
	answer, err := models.Fill(ctx, readers[len(readers)-1], skills.Question{
		Instructions: "Read the text and pick one option. Do not calculate.",
		Text:         task + "\n\n" + what + " Options: " + strings.Join(options, "; "),
		Schema:       jsonobj.Schema(jsonobj.Object{{Key: "option", Value: jsonobj.Enum(options...)}}),
		MaxTokens:    40,
	})
	var picked struct{ Option string }
	if err != nil || json.Unmarshal(answer.Value, &picked) != nil {
		return 0, code
	}
	return max(0, slices.Index(options, picked.Option)), answer.By
}

// String tells a reading in words, so that the user can check it.
func (f form) String() string {
	text := fmt.Sprintf("asking about %q", f.When)
	if f.Until != "" {
		text = fmt.Sprintf("the time from %q to %q", f.When, f.Until)
	}
	if f.FromZone != "" {
		text += " in " + f.FromZone
	}
	if f.Today != "" {
		text += fmt.Sprintf(", with the present at %q", f.Today)
	}
	return text
}
