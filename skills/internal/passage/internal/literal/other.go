package literal

import (
	"slices"
	"strings"

	"tandem/skills/internal/passage/internal/prose"
)

// Offers returns something of the kind asked for that is not the answer, if the sentence has it.
func (s *Sentence) Offers(answer string) (other string) {
	if other = s.Alternative(answer); other != "" {
		return other
	}
	kind, runs := s.q.Kind, s.typed()
	if whole, _, has := s.Whole(answer); has && len(runs) <= 1 && (!kind.IsFigure() || whole.Of(s.Text) == answer) {
		return ""
	}
	if !kind.IsDate() && !kind.IsFigure() && kind != Name {
		runs = s.candidates()
	}
	for _, r := range runs {
		isRole := kind == Name && r.to-r.from == 1 && s.says(r.from-1, "the") // "the Tenant"
		if text := s.span(r).Of(s.Text); !isRole && !repeats(answer, text, kind.IsFigure()) {
			return text
		}
	}
	return ""
}

// repeats reports whether text is the answer again. A date or a name may be given in part, a figure not.
func repeats(answer, text string, isFigure bool) bool {
	return answer == text || !isFigure && strings.Contains(" "+answer+" ", " "+text+" ")
}

// Alternative returns another date, or another figure in a like unit, if the answer is one.
func (s *Sentence) Alternative(answer string) (other string) {
	wanted := s.q.Sentence(answer).values()
	for _, v := range s.values() {
		if len(wanted) > 0 && v.measure == wanted[0].measure && !repeats(answer, v.text, v.measure != aDate) {
			return v.text
		}
	}
	return ""
}

// A value is a date or a figure with its unit.
type value struct{ text, measure string }

const aDate = "a date"

func (s *Sentence) values() (values []value) {
	for i := 0; i < len(s.tokens); i++ {
		r, isDate := s.dateAt(i)
		measure := aDate
		if !isDate && !s.is(i, number) {
			continue
		}
		if !isDate {
			switch r = s.figureAt(i); {
			case s.any(r, prose.Money):
				measure = "money"
			case s.any(r, prose.Duration):
				measure = "time"
			default:
				measure = s.tokens[r.to-1].Stem
			}
		}
		values, i = append(values, value{s.span(r).Of(s.Text), measure}), r.to-1
	}
	return values
}

// Refers reports a sentence that may speak of something that it does not name.
func (s *Sentence) Refers() bool {
	return slices.ContainsFunc(s.tokens, func(t prose.Token) bool { return t.Text == "it" || t.Text == "it's" || t.Text == "?" })
}

// HasSubject reports whether the sentence names what it is about, as a clause, a label or a row does.
func (s *Sentence) HasSubject() bool {
	first := slices.IndexFunc(s.tokens, func(t prose.Token) bool { return !t.Is(prose.Mark) })
	return s.is(first, prose.Article) || strings.ContainsAny(s.Text, "|") || strings.Contains(s.Text, ": ") ||
		len(s.tokens) > 0 && s.any(run{1, len(s.tokens)}, prose.Be|prose.Auxiliary|prose.Past)
}

// Denies reports a negation that the question lacks. What somebody must not do denies nothing.
func (s *Sentence) Denies() bool {
	isRule := slices.ContainsFunc(s.tokens, func(t prose.Token) bool { return t.Text == "must" || t.Text == "shall" })
	return s.Qualifier(prose.Negation) != "" && (!isRule || s.q.Kind != Name)
}
