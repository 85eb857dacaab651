package dates

import (
	"strings"

	"tandem/internal/when"
)

// Longer tasks hold more than these grammars account for.
const (
	maxQuestion = 500
	maxMessage  = 4000
)

// A task with none of these words and no phrase is turned away before any pattern is tried.
const calendarWords = "date day days weekday week month year time"

// A parser holds what phrases are tried against. It only asks whether they parse, and as what.
type parser struct{ ctx when.Context }

// parse fills the form if it accounts for every word of the task.
func parse(task string, ctx when.Context) (form, bool) {
	if len(task) > maxMessage || !hasWord(task, calendarWords) && len(when.Find(task, ctx)) == 0 {
		return form{}, false
	}
	p := parser{ctx}
	if q, ok := p.quotation(task); ok {
		return q.form, q.understood
	}
	if len(task) > maxQuestion {
		return form{}, false
	}
	var asides form
	text := takeAsides(tidy(task), &asides)
	if strings.Contains(trimMarks(text), "?") {
		return form{}, false // what is asked is no premise
	}
	premises, question := p.separate(text)
	f, ok := p.question(question, asides)
	if ok && len(premises) > 0 {
		f, ok = p.withPremises(f, premises)
	}
	if f.Whole && f.When == "" {
		return f, false // an age, with no birth
	}
	return f, ok && f.coherent()
}

// coherent reports whether every aside has a bearing on the question.
func (f form) coherent() bool {
	if f.Ask == askDifference {
		return f.Format == "" && (!f.Inclusive || secondsIn[f.Unit] == 0)
	}
	return !f.Inclusive && (f.Format == "" || f.Ask == "" || f.Ask == askDate || f.Ask == askDay)
}

var (
	leadingPremise  = caseBlind(`^(?:if|when|given(?: that)?|assuming(?: that)?|suppose|supposing|say) (.+?),? (?:then )?((?:what|which|when|how)\b.*)$`)
	joinedPremise   = caseBlind(`^(.+?), (?:so |and )?((?:what|when|how)\b.*)$`)
	trailingPremise = caseBlind(`^(.+?),? (?:if|when|given that|assuming(?: that)?) (.+)$`)
)

// separate returns the last sentence as the question, and the other statements.
func (p parser) separate(text string) (premises []string, question string) {
	for _, s := range split(text, sentenceEnd(), when.Find(text, p.ctx)) {
		premises = append(premises, trimMarks(s.of(text)))
	}
	if len(premises) == 0 {
		return nil, ""
	}
	premises, question = premises[:len(premises)-1], premises[len(premises)-1]
	if m := leadingPremise().FindStringSubmatch(question); m != nil {
		return append(premises, m[1]), m[2]
	}
	if m := joinedPremise().FindStringSubmatch(question); m != nil {
		return append(premises, m[1]), m[2]
	}
	if m := trailingPremise().FindStringSubmatch(question); m != nil && len(request().FindString(m[1]+" ")) <= len(m[1]) {
		return append(premises, m[2]), m[1]
	}
	return premises, question
}

// point returns the phrase if all of text names one date or time.
func (p parser) point(text string) (when.Phrase, bool) {
	phrase, ok := when.Parse(strings.Trim(trimMarks(text), `"`), p.ctx)
	return phrase, ok && phrase.Kind != when.Duration && phrase.Kind != when.Period
}

func (p parser) is(kind when.Kind, text string) (when.Phrase, bool) {
	phrase, ok := when.Parse(text, p.ctx)
	return phrase, ok && phrase.Kind == kind
}
