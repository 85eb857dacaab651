package dates

import (
	"slices"
	"strings"

	"tandem/internal/when"
)

var (
	wantsCount    = caseBlind(`\b(?:how many|number of) (?:more )?` + unitPattern + `\b|\bhow (long|old)\b`)
	asksIfWeekday = caseBlind(`^(?:is|was) .* an? (?:\pL+day|weekend)\b`)
	weekdaysOnly  = caseBlind(`\b(?:exclud\w+|except|without|not counting|skipping) (?:the )?weekends?\b`)
	wantsPoint    = caseBlind(`\b(day of (?:the )?week|weekday)\b|\b(?:what|which)(?: is| was| will be)?(?: the)? (time|day|month|year)\b|\b(?:date|when|deadline|expire|due|convert)\b`)
)

// fill reads the task by its cue words, and reports whether it found something to work out.
func (s *sketch) fill(f *form) bool {
	question := s.question.of(s.text)
	if f.Order == "" && dayFirstIn().MatchString(s.story()) {
		f.Order = when.DayFirst
	}
	if s.tellsPresent() && len(s.anchors()) == 0 && year.MatchString(s.story()) {
		return false // the story has a present of its own, which code cannot find
	}
	asked, understood := s.parser.question(trimMarks(question), *f)
	if understood && asked.When != "" && s.question.start > 0 && s.fitsStory(&asked) {
		*f = asked
		return true
	}
	if m := wantsCount().FindStringSubmatch(question); m != nil {
		f.Ask, f.Format, f.Whole = askDifference, "", m[1] != ""
		if f.setUnit(m[2]); strings.EqualFold(m[3], "old") {
			f.Unit, f.Whole = unitYears, true
		}
		f.Inclusive = f.Inclusive && secondsIn[f.Unit] == 0
		return s.fillDifference(f)
	}
	m := wantsPoint().FindStringSubmatch(question)
	if m == nil && !asksIfWeekday().MatchString(question) && f.Format == "" || hasWord(question, "many much") {
		return false
	}
	if f.Ask = askWeekday; m != nil {
		f.Ask = nouns[strings.ToLower(m[1]+m[2])]
	}
	if f.Format != "" || f.Ask == "" && hasWord(question, "date") {
		f.Ask = askDate
	}
	return s.fillPoint(f)
}

// fitsStory gives a question that is clear in itself the present that its story sets.
func (s *sketch) fitsStory(f *form) bool {
	asked, _ := s.point(f.When)
	if f.Until == "" && !asked.Relative {
		return true
	}
	if f.Until == "" && f.When == "now" && (f.Ask == askTime || !s.tellsPresent()) && len(s.anchors()) > 0 {
		return false // "... what time is it in Tokyo" asks about what went before
	}
	if s.tellsPresent() || f.Until == "" {
		f.Today = s.present()
	}
	return f.coherent()
}

// where returns the phrases that pass a test.
func (s *sketch) where(keep func(when.Phrase) bool) []when.Phrase {
	return slices.DeleteFunc(slices.Clone(s.phrases), func(p when.Phrase) bool { return !keep(p) })
}

func isPoint(p when.Phrase) bool { return p.Kind != when.Duration && p.Kind != when.Period }

func (s *sketch) fillDifference(f *form) bool {
	question := s.question.of(s.text)
	points := s.where(func(p when.Phrase) bool { return isPoint(p) && !p.FromNow })
	if secondsIn[f.Unit] == 0 && f.Unit != "" {
		points = slices.DeleteFunc(points, func(p when.Phrase) bool { return p.Kind == when.TimeOfDay })
	}
	if len(points) > 1 && s.tellsPresent() && s.question.holds(points[len(points)-1]) && !s.question.holds(points[len(points)-2]) {
		f.Today, points = s.present(), points[len(points)-1:]
	}
	if weekdaysOnly().MatchString(s.text) && f.Unit == unitDays {
		f.Unit, f.NoHolidays = unitWorkdays, true
	}
	switch {
	case len(points) == 0:
		periods := s.where(func(p when.Phrase) bool { return p.Kind == when.Period })
		if len(periods) != 1 || !strings.HasSuffix(f.Unit, "days") || !s.question.holds(periods[0]) {
			return false
		}
		switch f.When = periods[0].Text; {
		case hasWord(question, "left remain remaining"):
			f.When, f.Until = "today", "the end of "+f.When
		case hasWord(question, "since"):
			f.Until = "today"
		case hasWord(question, "until till before"):
			f.When, f.Until, f.Lean = "today", f.When, when.LikelyFuture
		}
	case len(points) > 1:
		if inQuestion := slices.DeleteFunc(slices.Clone(points), func(p when.Phrase) bool { return !s.question.holds(p) }); len(inQuestion) > 1 {
			points = inQuestion
		}
		f.When, f.Until = points[0].Text, points[len(points)-1].Text
		if !points[0].Relative && points[len(points)-1].Time.Before(points[0].Time) && !points[len(points)-1].Relative {
			f.When, f.Until = f.Until, f.When
		}
	case hasWord(question, "since ago old been passed") || !points[0].Relative && f.Today == "" && points[0].Time.Before(s.ctx.Now):
		f.When, f.Until, f.Lean = points[0].Text, "now", when.LikelyPast
	case hasWord(question, "until till til before left away go remain to"):
		f.When, f.Until, f.Lean = "now", points[0].Text, when.LikelyFuture
	default:
		return false
	}
	return true
}

func (s *sketch) fillPoint(f *form) bool {
	f.Lean = likelyTense(s.text)
	inQuestion := s.where(func(p when.Phrase) bool { return isPoint(p) && s.question.holds(p) })
	anchors := s.anchors()
	if len(inQuestion) > 0 && (len(anchors) == 0 || s.tellsPresent() || !inQuestion[0].FromNow) {
		if f.When = inQuestion[0].Text; inQuestion[0].Relative && s.tellsPresent() {
			f.Today = s.present()
		}
		return s.addZones(f)
	}
	if len(anchors) == 0 {
		anchors = s.where(isPoint)
	}
	if len(anchors) == 0 {
		return false
	}
	start := s.likeliest(anchors, "Which date does the question count from?")
	f.When = start.Text
	if i := slices.IndexFunc(anchors, func(p when.Phrase) bool { return p.Kind == when.TimeOfDay }); i >= 0 && start.Kind == when.Date {
		f.When = anchors[i].Text + " on " + start.Text
	}
	for _, p := range s.phrases {
		if p.Start == start.Start || p.Kind != when.Duration && !p.FromNow {
			continue
		}
		length := p.Length
		if p.Kind == when.Duration && hasWord(s.around(p), "before earlier prior early forward notice back ahead advance") && !hasWord(s.clauseOf(p), "pushed put moved set") ||
			p.Kind == when.Duration && hasWord(s.around(p), "forward up earlier") {
			length = length.Times(-1)
		}
		f.When = length.From(f.When)
	}
	return s.addZones(f)
}

// addZones takes a zone before the question as the time's own, and the last one in it as that asked for.
func (s *sketch) addZones(f *form) bool {
	phrase, ok := s.point(f.When)
	if !ok || f.Ask == askTime && !hasClock(phrase) {
		return false
	}
	_, before := s.takeZones(s.text[:s.question.start])
	_, within := s.takeZones(s.text[s.question.start:])
	if places := slices.Concat(before, within); hasClock(phrase) && len(places) > 0 {
		if len(places) > 1 && !phrase.Zoned || len(within) == 0 {
			f.FromZone = places[0].name
		}
		if len(within) > 0 {
			f.Zone = within[len(within)-1].name
		}
	}
	return true
}

// around returns the few words on either side of a phrase.
func (s *sketch) around(p when.Phrase) string {
	before, after := wordsOf(s.text[:p.Start]), wordsOf(s.text[p.End:])
	return strings.Join(slices.Concat(before[max(0, len(before)-2):], after[:min(2, len(after))]), " ")
}

func (s *sketch) clauseOf(p when.Phrase) string {
	i := slices.IndexFunc(s.clauses, func(c span) bool { return c.holds(p) })
	if i < 0 {
		return s.text
	}
	end := s.clauses[i].end
	if p.Start < s.question.start {
		end = min(end, s.question.start)
	}
	return s.text[s.clauses[i].start:end]
}
