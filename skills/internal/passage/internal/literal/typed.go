package literal

import (
	"slices"

	"tandem/internal/lazy"
	"tandem/skills/internal/passage/internal/prose"
)

const (
	number = prose.Digits | prose.Numeral
	unit   = prose.Duration | prose.Length | prose.Money | prose.Percent
)

var (
	yearShape = lazy.Regexp(`^(?:1\d|20)\d\d(?:s|'\pL+|[-–/]\d{2,4})?$`)
	dateShape = lazy.Regexp(`^(?:\d{4}[-/.]\d\d?[-/.]\d\d?(?:t[\d:]+z?)?|\d\d?[-/.]\d\d?[-/.]\d{2,4}|\d\d?:\d\d(?::\d\d)?(?:[ap]m)?|\d\d?[ap]m)$`)
)

// HasKind reports whether the sentence has a date, figure or name, whichever is asked for.
func (s *Sentence) HasKind() bool { return len(s.typed()) > 0 }

// typed returns the dates, figures or names that the question does not give itself, if it asks for one.
func (s *Sentence) typed() (runs []run) {
	for i := 0; i < len(s.tokens); i++ {
		r, kind := run{}, s.q.Kind
		switch date, isDate := s.dateAt(i); {
		case isDate && !kind.IsDate():
			i = date.to - 1
		case isDate:
			r = date
		case kind.IsFigure() && s.is(i, number):
			r = s.figureAt(i)
		case kind == Name && s.is(i, prose.Capital) && s.isNew(i):
			r = s.nameAt(i)
		}
		if i = max(i, r.to-1); s.addsToQuestion(r) {
			runs = append(runs, r)
		}
	}
	return runs
}

func (s *Sentence) addsToQuestion(r run) bool {
	for i := r.from; i < r.to; i++ {
		if s.isNew(i) && (s.is(i, number|prose.Calendar|prose.Capital) || s.is(i+1, prose.Period)) {
			return true
		}
	}
	return false
}

// dateAt returns the date or time of day that begins at token i.
func (s *Sentence) dateAt(i int) (run, bool) {
	isOrdinal := s.isNew(i) && !s.is(i, prose.About|prose.Period) && s.says(i+1, "century", "jahrhundert", "jahrhunderts", "siècle", "веке", "века")
	if !s.is(i, prose.Digits|prose.Calendar) && !isOrdinal {
		return run{}, false
	}
	r, isDate := run{i, i + 1}, isOrdinal
	for at := i; ; at = r.to - 1 {
		text := s.tokens[at].Text
		isYear := yearShape().MatchString(text) && !s.is(at-1, prose.Money) && (!s.is(at+1, unit) || s.is(at+1, prose.Period)) &&
			(at+1 == len(s.tokens) || !s.q.Kind.IsFigure() || !s.q.inFocus(s.tokens[at+1]))
		isDate = isDate || isYear || dateShape().MatchString(text) || s.is(at, prose.Calendar) || s.is(at, prose.Period) && !s.is(at, prose.Duration)
		switch next := r.to; {
		case s.is(next, prose.Calendar|prose.Period), s.is(next, prose.Digits) && s.is(at, prose.Calendar|prose.Period):
			r.to++
		case s.says(next, "de", "of", ".", ",", "at", "um", "-", "–") && s.continuesDate(at, next+1):
			r.to += 2
		default:
			if s.is(r.from-1, prose.Period) && !s.is(r.from-1, prose.Unspaced) && !s.q.Language.IsEnglish() { // "ngày 18"
				r.from--
			}
			return s.withModifiers(r), isDate
		}
	}
}

// continuesDate reports whether token next, beyond a small word or a sign, is more of the same date.
func (s *Sentence) continuesDate(at, next int) bool {
	switch {
	case next >= len(s.tokens):
		return false
	case s.is(next, prose.Calendar|prose.Period):
		return !s.says(next-1, ",") || s.is(at, prose.Calendar)
	case s.says(next-1, "at", "um"):
		return dateShape().MatchString(s.tokens[next].Text) || s.is(next, prose.Digits) && s.is(next+1, prose.Period)
	}
	return s.is(next, prose.Digits) && (s.is(at, prose.Calendar) || s.is(at-1, prose.Calendar) && len(s.tokens[at].Text) <= 4 && !yearShape().MatchString(s.tokens[at].Text))
}

// figureAt returns the number that begins at token i, with its range, its unit and its rate.
func (s *Sentence) figureAt(i int) run {
	r := run{i, i + 1}
	if s.is(i-1, prose.Money|prose.Percent) || s.says(i-1, "-", "−", "+", "<", ">", "≤", "≥", "~", "≈") && s.is(i, prose.Glued) && !s.joins(i-1) {
		r.from--
	}
	for hasUnit := s.is(r.from, unit); ; {
		switch next := r.to; {
		case s.is(next, prose.Numeral|unit), s.is(next, prose.Digits) && len(s.tokens[next].Text) == 3 && s.is(next-1, prose.Digits):
			r.to, hasUnit = r.to+1, hasUnit || s.is(next, unit)
		case s.joins(next), s.says(next, "to", "a", "bis", "-", "–") && s.is(next+1, number), s.says(next, "°") && s.isNew(next+1):
			r.to += 2
		case s.says(next, "per", "a", "an", "each", "every") && s.is(next+1, prose.Duration), s.says(next, "per") && s.isNew(next+1):
			r.to, hasUnit = r.to+2, true
		case !hasUnit && s.q.Kind != Count && s.isNew(next) && !s.is(next, prose.Past|prose.Digits|prose.Unspaced):
			r.to, hasUnit = r.to+1, true
		default:
			return s.withModifiers(r)
		}
	}
}

// withModifiers takes in words such as "over" and "early", without which the answer would be another.
func (s *Sentence) withModifiers(r run) run {
	for s.is(r.from-1, prose.About) && !s.asked[r.from-1] || s.joins(r.from-1) && s.is(r.from-2, prose.About) {
		r.from--
	}
	for s.is(r.to, prose.About) && s.is(r.to, prose.Unspaced) {
		r.to++
	}
	return r
}

func (s *Sentence) nameAt(i int) run {
	r := run{i, i + 1}
	for s.is(r.from-1, prose.Capital) && s.tokens[r.from-1].IsContent() && !s.is(r.from-1, prose.Owner) {
		r.from--
	}
	particles := []string{"of", "de", "van", "von", "da", "di", "del", "bin", "el", "al", "der", "&", "and"}
	for {
		switch next := r.to; {
		case s.is(next, prose.Capital) && s.tokens[next].IsContent():
			r.to++
		case s.joins(next), s.isInitial(next - 1), s.says(next, particles...) && s.is(next+1, prose.Capital) && s.isNew(next+1):
			r.to += 2
		case s.says(next, particles...) && s.joins(next+1):
			r.to += 3
		default:
			return r
		}
	}
}

// candidates returns the phrases among which code looks for the answer.
func (s *Sentence) candidates() (runs []run) {
	if s.q.Kind.IsDate() || s.q.Kind.IsFigure() {
		return s.typed()
	}
	for i := 0; i < len(s.tokens); i++ {
		if !s.isNew(i) || s.is(i, prose.Past) {
			continue
		}
		r := s.widen(run{i, i + 1})
		if date, isDate := s.dateAt(i); isDate {
			r = date
		} else if s.is(i, number) && !s.is(i, prose.Capital) {
			r = s.figureAt(i)
		}
		runs, i = append(runs, r), r.to-1
	}
	return runs
}

// fitsKind is stricter than typed: "300 m" is a figure, but no age.
func (s *Sentence) fitsKind(r run) bool {
	tokens := s.tokens[r.from:r.to]
	_, isDate := s.dateAt(r.from)
	if s.says(r.from, "until", "till", "since", "hasta", "desde", "bis", "seit", "depuis", "até") {
		return false // the end of a stretch of time is not when something happened
	}
	switch s.q.Kind {
	case Year:
		return slices.ContainsFunc(tokens, func(t prose.Token) bool { return len(t.Text) >= 4 && yearShape().MatchString(t.Text[:4]) })
	case Time:
		return s.fitsPartOfDate(r)
	case Count:
		return !s.any(r, prose.Money|prose.Percent) && !slices.ContainsFunc(tokens, func(t prose.Token) bool {
			return t.Is(unit) && !s.q.has(t) || t.Is(prose.Digits) && t.Text[len(t.Text)-1] > '9'
		})
	case Amount:
		return s.any(r, prose.Money) || len(s.q.focus) > 0 && len(tokens) > 1
	case Span:
		return s.any(r, prose.Duration|prose.Length)
	case Share:
		return s.any(r, prose.Percent)
	case Name, Place:
		isNumbered := s.q.Kind == Place && s.is(r.from, prose.Capital) && r.to-r.from == 2 && len(s.tokens[r.to-1].Text) < 4 // "Room 4"
		return !isDate && !s.any(r, prose.Calendar) && (isNumbered || !s.any(r, number)) && (s.any(r, prose.Capital) || s.is(r.from-1, prose.Article))
	}
	return true
}

// fitsPartOfDate holds "what time" to a time of day, and "what date" to more than a year.
func (s *Sentence) fitsPartOfDate(r run) bool {
	hasClock := slices.ContainsFunc(s.tokens[r.from:r.to], func(t prose.Token) bool {
		return slices.Contains([]string{"am", "pm", "a.m", "p.m", "noon", "midnight", "o'clock"}, t.Text) || clockShape().MatchString(t.Text)
	})
	switch part := s.q.tokens[s.q.end-1]; {
	case s.q.end-s.q.ask == 1 || !s.q.Language.IsEnglish():
		return true
	case part.Text == "time":
		return hasClock
	case part.Is(prose.Period):
		return s.any(r, prose.Period)
	}
	return s.any(r, prose.Calendar) || !hasClock && dateShape().MatchString(s.tokens[r.to-1].Text)
}

var clockShape = lazy.Regexp(`\d:\d\d|\d[ap]m$`)
