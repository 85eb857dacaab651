package dates

import (
	"slices"
	"strings"

	"tandem/internal/when"
)

var (
	request = caseBlind(`^(?:(?:can|could|would) you |do you know |i (?:need|want|would like) to know |i wonder )?` +
		`(?:(?:tell|give|show) me |(?:calculate|compute|find(?: out)?|work out|determine|give|get|count) )?`)
	askNoun = caseBlind(`^((?:on |in )?(?:what|which) (?:is |was |will be |would be |will |would )?)?(?:the )?(?:current |exact |local |calendar )*` +
		`(date and time|time and date|day of (?:the )?week|week ?day|day of (?:the )?year|iso week(?: number)?|week number|week of the year|week|date|day|time|month|year)\b ?(.*)$`)
	askOwned   = caseBlind(`^(what (?:is|was|will be) )?(today|tomorrow|yesterday)'?s date$`)
	askWhen    = caseBlind(`^when (is|was|will|does|did) (.+)$`)
	askPlain   = caseBlind(`^(?:(?:what|how much) (is|was|will be) |convert |write |format )?(.+?)(?: ?=)?$`)
	askAfter   = caseBlind(`^(.+?),? ((?:is|was|will be|falls|fell)(?: on)? (?:what|which) .+)$`)
	askMeaning = caseBlind(`^(?:what|which) (?:date|day) (?:is meant by (.+)|does (.+) (?:mean|refer to))$`)
	askSum     = caseBlind(`^(?:(add) (.+?) to|(?:subtract|take) (.+?) (?:from|off)) (.+)$`)
	askLeapOf  = caseBlind(`^(?:is|was|will) (.+?) (?:be )?a leap year$`)
	askZones   = caseBlind(`^(?:what is )?(?:the )?(?:current )?time difference between (.+) and (.+?)(?: right now| now| today)?$`)

	nouns = map[string]string{
		"date and time": askTime, "time and date": askTime, "time": askTime, "date": askDate, "day": askDay,
		"day of the week": askWeekday, "day of week": askWeekday, "weekday": askWeekday, "week day": askWeekday,
		"day of the year": askDayOfYear, "day of year": askDayOfYear, "month": askMonth, "year": askYear,
		"week": askWeek, "iso week": askWeek, "iso week number": askWeek, "week number": askWeek, "week of the year": askWeek,
	}

	// Links join the asked noun to its phrase: "what date *will it be* in a week", "what day *does* it *fall on*".
	leadingLinks  = strings.Fields("is was will would it be does did falls fell of for")
	trailingLinks = strings.Fields("is was be it fall falls land on in")
)

// question reads one whole question into the form.
func (p parser) question(text string, f form) (form, bool) {
	text = trimMarks(text[len(request().FindString(text)):])
	for _, reader := range []func(string, form) (form, bool){p.nounQuestion, p.differenceQuestion, p.fixedQuestion, p.plainQuestion} {
		if filled, ok := reader(text, f); ok {
			return filled, true
		}
	}
	return f, false
}

// nounQuestion reads "what date is ...", "the day of the week of ..." and "... is what day".
func (p parser) nounQuestion(text string, f form) (form, bool) {
	if m := askAfter().FindStringSubmatch(text); m != nil {
		verb, noun, _ := strings.Cut(strings.Replace(m[2], " on ", " ", 1), " wh")
		text = "wh" + noun + " " + verb + " " + m[1]
	}
	m := askNoun().FindStringSubmatch(text)
	if m == nil {
		return f, false
	}
	f.Ask = nouns[strings.ToLower(m[2])]
	if m[1] == "" && m[3] == "" || f.Ask == askDay && !hasWord(m[3], strings.Join(leadingLinks, " ")) && hasWord(m[3], "after before") {
		return f, false // "the day after tomorrow" is a phrase
	}
	if m[3] == "" && f.Ask != askDate && f.Ask != askTime {
		return f, false // "what is the day of the week" may want a definition
	}
	return p.subject(m[3], m[1], f)
}

// subject reads the phrase that a question is about, with its links and zones. With none, it is the present.
func (p parser) subject(text, verbs string, f form) (form, bool) {
	words := strings.Fields(text)
	for len(words) > 0 && slices.Contains(leadingLinks, strings.ToLower(words[0])) {
		verbs, words = verbs+" "+words[0], words[1:]
	}
	for len(words) > 0 && slices.Contains(trailingLinks, strings.ToLower(words[len(words)-1])) {
		verbs, words = verbs+" "+words[len(words)-1], words[:len(words)-1]
	}
	rest, zones := p.takeZones(strings.Join(words, " "))
	rest = strings.TrimSpace(innerLink().ReplaceAllString(rest, " "))
	lean := tenseOf(verbs + " " + innerLink().FindString(text))
	if rest == "" {
		if rest = "now"; lean != when.Present {
			return f, false // "what day was it" leans on something said before
		}
	}
	phrase, ok := p.point(rest)
	if !ok || f.Ask == askTime && !hasClock(phrase) || (f.Ask == askMonth || f.Ask == askYear) && (phrase.Floating || phrase.Literal) {
		return f, false
	}
	if f.Ask == askTime && phrase.Zoned && len(zones) == 0 && !hasWord(rest, "now plus minus after before from ago") {
		return f, false // "what time is 3 pm EST" wants it in a zone that it does not name
	}
	if f.When = phrase.Text; phrase.Relative {
		f.Lean = lean
	}
	return f, placeZones(&f, phrase, zones)
}

// innerLink matches the verb in "does Christmas *fall* in 2030" and "in Tokyo *is it* now".
var innerLink = caseBlind(`(?:^| )(?:fall on|fall|land on|is it|will it be)(?: |$)|^is `)

// fixedQuestion reads the questions that have a shape of their own.
func (p parser) fixedQuestion(text string, f form) (form, bool) {
	if m := askOwned().FindStringSubmatch(text); m != nil {
		f.Ask, f.When = askDate, m[2]
		return f, true
	}
	if m := askMeaning().FindStringSubmatch(text); m != nil {
		phrase, ok := p.point(m[1] + m[2])
		f.Ask, f.When = askDate, phrase.Text
		return f, ok
	}
	if m := askWhen().FindStringSubmatch(text); m != nil {
		filled, ok := p.subject(m[2], m[1], f)
		return filled, ok && filled.When != "now"
	}
	if m := askSum().FindStringSubmatch(text); m != nil {
		_, isLength := p.is(when.Duration, m[2]+m[3])
		operator := " minus "
		if m[1] != "" {
			operator = " plus "
		}
		start, isPoint := p.point(m[4])
		sum, ok := p.point(start.Text + operator + m[2] + m[3])
		f.When = sum.Text
		return f, isLength && isPoint && ok
	}
	if m := askLeapOf().FindStringSubmatch(text); m != nil {
		if f.Ask, f.When = askLeap, m[1]; strings.EqualFold(m[1], "this") || strings.EqualFold(m[1], "it") {
			f.When = "this year"
		}
		year, ok := p.is(when.Period, f.When)
		return f, ok && year.Time.YearDay() == 1 && year.Last.YearDay() >= 365
	}
	if m := askZones().FindStringSubmatch(text); m != nil {
		f.Ask, f.When, f.FromZone, f.Zone = askZoneGap, "now", m[1], m[2]
		return f, p.isZone(m[1]) && p.isZone(m[2])
	}
	return f, false
}

// plainQuestion reads a phrase by itself or after "what is", if there is something to work out.
// "What is Easter?" wants no date, and 10/2/25 may be a division.
func (p parser) plainQuestion(text string, f form) (form, bool) {
	m := askPlain().FindStringSubmatch(text)
	if m == nil || len(wordsOf(m[2])) == 0 || slices.Contains(leadingLinks, wordsOf(m[2])[0]) {
		return f, false
	}
	f, ok := p.subject(m[2], m[1], f)
	if !ok || f.When == "now" && !hasWord(text, "now") {
		return f, false
	}
	phrase, _ := p.point(f.When)
	computes := hasWord(f.When, "plus minus after before from ago") || strings.Contains(f.When, "+") || strings.Contains(f.When, " - ")
	return f, f.Format != "" || f.Zone != "" || computes && !phrase.Literal ||
		phrase.Kind != when.TimeOfDay && !phrase.Literal && !phrase.Floating && (m[1] != "" || len(wordsOf(f.When)) > 1)
}
