package literal

import (
	"fmt"
	"slices"
	"strings"

	"tandem/skills/internal/passage/internal/prose"
)

// A Setting is what stands round a sentence.
type Setting struct {
	Heading, Before string
}

// Read returns the answer if the sentence plainly states one in the question's own words.
// Otherwise it says, for people, what stands in the way.
func (s *Sentence) Read(setting Setting) (answer prose.Span, doubt string) {
	if doubt = s.doubt(setting); doubt != "" {
		return prose.Span{}, doubt
	}
	candidates := s.candidates()
	if s.q.Kind == Name && !s.q.Language.IsEnglish() {
		candidates = s.typed()
	}
	if (s.q.Kind.IsDate() || s.q.Kind.IsFigure()) && len(candidates) > 1 {
		return prose.Span{}, fmt.Sprintf("the quote has both %q and %q", s.span(candidates[0]).Of(s.Text), s.span(candidates[1]).Of(s.Text))
	}
	stated := slices.DeleteFunc(candidates, func(r run) bool {
		if s.q.Language.IsEnglish() {
			return !s.fitsKind(r) || !s.isOnePhrase(r) || !s.statesInEnglish(r, setting)
		}
		return !s.fitsKind(r) || !s.echoes(r)
	})
	if len(stated) == 1 && s.standsClear(stated[0], setting) {
		return s.span(stated[0]), ""
	}
	for _, term := range s.q.Terms {
		if !slices.ContainsFunc(s.tokens, func(t prose.Token) bool { return prose.Alike(term, t) }) {
			return prose.Span{}, fmt.Sprintf("the question says %q and the quote does not", term.Text)
		}
	}
	return prose.Span{}, "the quote does not state the answer in the question's own words, so code cannot confirm it"
}

// doubt finds what keeps a sentence from being a plain statement, whatever it states.
func (s *Sentence) doubt(setting Setting) string {
	switch q := s.q; {
	case q.Kind == Unknown || q.Kind == Words || len(q.Terms) == 0:
		return "code confirms answers only to a who, what, when, where or how many, in a language that it knows"
	case !q.single:
		return "the task says more than one plain question"
	case strings.ContainsAny(s.Text, "?？"):
		return "the quote asks rather than states"
	case strings.Contains(s.Text, "~~") || strings.Contains(s.Text, "<!--") || strings.Contains(s.Text, "[ ]"):
		return "the quote is struck out, hidden or still to be done"
	case len(s.Text) > prose.LongestSentence/2 && !s.is(len(s.tokens)-1, prose.Break):
		return "the quote is part of a longer sentence"
	}
	if word := s.Qualifier(prose.Negation | prose.Hedge | prose.Revision); word != "" {
		return fmt.Sprintf("the quote says %q and the question does not", word)
	}
	return ""
}

// standsClear refuses an answer that is a blank in a form, that has a sign or a footnote's mark
// stuck to it, or that the layout may have set beside the wrong label.
func (s *Sentence) standsClear(r run, setting Setting) bool {
	answer := s.span(r)
	before, after := s.Text[:answer.Start], s.Text[answer.End:]
	isLink, isStressed := strings.HasSuffix(before, "[[") || strings.HasPrefix(after, "]("), strings.Count(s.Text, "*")%2 == 0 || strings.HasPrefix(s.Text, "* ")
	hasFigure := s.any(r, prose.Digits)
	switch {
	case s.isPair && (!hasFigure || !strings.Contains(setting.Before, "|")): // it may be the header
		return false
	case strings.HasSuffix(strings.TrimRight(before, " "), ":\n") && !hasFigure:
		return false
	case strings.Trim(strings.ToLower(answer.Of(s.Text)), "x_- ") == "":
		return false
	case s.is(r.from, prose.Glued) && s.says(r.from-1, "[", "{", "#", "@", "-", "!", "^", "~", "/", "\\") && !isLink:
		return false
	}
	return !s.is(r.to, prose.Glued) || !s.says(r.to, "-", "#", "^", "†", "/") && (!s.says(r.to, "*") || isStressed) &&
		(!s.says(r.to, "!") || s.q.Kind != Thing) && !strings.HasPrefix(after, "[^")
}

// Qualifier returns a word of the given classes that the question lacks, if the sentence has one.
func (s *Sentence) Qualifier(c prose.Class) string {
	for _, t := range s.tokens {
		if t.Is(c) && !s.q.has(t) {
			return t.Of(s.Text)
		}
	}
	return ""
}

// isOnePhrase refuses a run that may hold a verb or a choice, as "Bob helps" and "tea or coffee" do.
func (s *Sentence) isOnePhrase(r run) bool {
	if s.q.Kind.IsDate() || s.q.Kind.IsFigure() || s.is(r.from, number|prose.Money) {
		return true
	}
	lower := 0
	for i := r.from; i < r.to; i++ {
		if s.says(i, "or") || s.says(i, vague...) {
			return false
		}
		if s.isNew(i) && !s.is(i, prose.Capital|prose.Digits) {
			lower++
		}
	}
	return lower == 0 || lower <= 2 && (r.from > 0 || r.to == 1) && !s.any(run{r.from, r.to - 1}, prose.Capital)
}

// vague are words that stand where an answer would, and name nothing.
var vague = strings.Fields("someone somebody something anyone anybody everyone everybody everything others one unknown unclear vacant unassigned missing same see war")
