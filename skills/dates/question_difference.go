package dates

import (
	"strings"

	"tandem/internal/when"
)

const unitPattern = `(?:(full|whole|complete) )?(?:calendar )?((?:working|business|work) ?days|weekdays|days|nights|weeks|months|years|hours|minutes|seconds|(?:mon|tues|wednes|thurs|fri|satur|sun)days)`

var (
	askCount = caseBlind(`^(?:(?:how many|(?:what is )?(?:the )?(?:number of|difference in)) )?(?:more )?` + unitPattern + `\b(.*)$`)
	askLong  = caseBlind(`^(?:how long|how much time|(?:what is )?(?:the )?(?:time )?(?:difference|duration))\b(.*?)(?:,? in ` + unitPattern + `)?$`)
	askAge   = caseBlind(`^how old (?:is|am|are|was|were|will|would) (a person|\pL+)(?: be)?(?: (?:who was )?born (.+?))??(?: be)?(?: (?:on|as of) (.+)| (now|today))?$`)

	countLinks = caseBlind(`^(?: (?:are|is|were|was|will|there|it|be|has|have|had|been|do|i|we|passed|elapsed|gone by|left|remain|remaining|to go|lie|fall)\b)*`)
	countTail  = caseBlind(` (?:are there|is it|is there|are left|have passed)$`)
	spanWord   = caseBlind(`^ ?(between|from|until|till|til|to|before|since|in|of|does|did|will|ago (?:is|was)|away is|after) (.+?)(?: have)?$`)
	betweenEnd = caseBlind(` (?:and|&) `)
	fromEnd    = caseBlind(` (?:to|until|till|til|through|thru) `)
	untilStart = caseBlind(` from `)
	dayAlone   = caseBlind(`^(?:the )?\d\d?(?:st|nd|rd|th)?$`)
	dayFirst   = caseBlind(`^(?:the )?\d\d?(?:st|nd|rd|th)? (?:of )?(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)`)
	isEnd      = caseBlind(` (?:is|was) `)
)

// differenceQuestion reads "how many days between ...", "how long until ..." and "how old ...".
func (p parser) differenceQuestion(text string, f form) (form, bool) {
	f.Ask = askDifference
	if m := askAge().FindStringSubmatch(text); m != nil {
		return p.age(m, f)
	}
	var whole, unit, rest string
	if m := askCount().FindStringSubmatch(text); m != nil {
		whole, unit, rest = m[1], m[2], m[3]
	} else if m := askLong().FindStringSubmatch(text); m != nil {
		whole, unit, rest = m[2], m[3], m[1]
	} else {
		return f, false
	}
	f.setUnit(unit)
	f.Whole = whole != ""
	links := countLinks().FindString(rest)
	if hasWord(links, "will") && strings.HasSuffix(rest, " have") { // "will next month have"
		links = ""
	}
	m := spanWord().FindStringSubmatch(countTail().ReplaceAllString(rest[len(links):], ""))
	// "Full days between" may leave out both ends.
	if m == nil || f.Whole && f.Unit != unitWeeks && f.Unit != unitMonths && f.Unit != unitYears {
		return f, false
	}
	// Calendar months may be only those that run from the 1st.
	if hasWord(text, "calendar") && (f.Unit == unitWeeks || f.Unit == unitMonths || f.Unit == unitYears) {
		return f, false
	}
	opener := strings.ToLower(m[1])
	if period, ok := p.is(when.Period, m[2]); ok && (opener == "in" || opener == "of") && hasWord(links, "passed elapsed gone been had") {
		f.When, f.Until = m[2], "today"
		return f, p.isCurrent(period)
	}
	f, ok := p.ends(opener, m[2], hasWord(links, "left remain remaining go") || opener == "in" && hasWord(text, "more"), f)
	return f, ok && (!f.Inclusive || !strings.EqualFold(unit, "nights")) // the last day's night may not count
}

func (p parser) isCurrent(period when.Phrase) bool {
	return !period.Time.After(p.ctx.Now) && period.Last.After(p.ctx.Now)
}

func (f *form) setUnit(words string) {
	switch f.Unit = strings.ToLower(words); {
	case f.Unit == "nights":
		f.Unit = unitDays
	case f.Unit == "weekdays":
		f.Unit, f.NoHolidays = unitWorkdays, true
	case strings.HasPrefix(f.Unit, "work") || strings.HasPrefix(f.Unit, "business"):
		f.Unit = unitWorkdays
	}
}

// ends reads what follows the word that opens a span.
func (p parser) ends(opener, text string, left bool, f form) (form, bool) {
	var pairs [][2]string
	switch opener {
	case "between":
		pairs = cuts(text, betweenEnd())
	case "from":
		pairs = cuts(text, fromEnd())
		f.Inclusive = f.Inclusive || hasWord(text, "through thru") && secondsIn[f.Unit] == 0
	case "after":
		pairs = cuts(text, isEnd())
	case "since", "ago is", "ago was":
		pairs, f.Lean = append(cuts(text, fromEnd()), [2]string{text, "now"}), when.Past
	case "in", "of", "does", "did", "will":
		period, ok := p.is(when.Period, text)
		if left {
			f.When, f.Until = "today", "the end of "+text
			return f, ok && secondsIn[f.Unit] == 0 && p.isCurrent(period)
		}
		f.When = text
		return f, ok && strings.HasSuffix(f.Unit, "days")
	default:
		for _, pair := range append(cuts(text, untilStart()), cuts(text, isEnd())...) {
			if opener == "before" || hasWord(text, "from") {
				pairs = append(pairs, [2]string{pair[1], pair[0]})
			}
		}
		pairs, f.Lean = append([][2]string{{"now", text}}, pairs...), when.Future
	}
	for _, pair := range pairs {
		sharesMonth := dayAlone().MatchString(pair[0]) && dayFirst().MatchString(pair[1])
		if _, shared, _ := strings.Cut(strings.TrimPrefix(pair[1], "the "), " "); sharesMonth {
			pair[0] += " " + shared // "between 5 and 20 March"
		}
		from, fromOK := p.point(pair[0])
		to, toOK := p.point(pair[1])
		if !fromOK || !toOK || sharesMonth && to.Time.Before(from.Time) {
			continue
		}
		if from.FromNow && to.Floating {
			f.Lean = when.Future
		}
		if opener == "between" && to.Time.Before(from.Time) && !from.Floating && !to.Floating && !hangsOnOther(from) && !hangsOnOther(to) &&
			from.Kind != when.TimeOfDay && to.Kind != when.TimeOfDay {
			from, to = to, from
		}
		f.When, f.Until = from.Text, to.Text
		return f, !left || from.FromNow
	}
	return f, false
}

// age leaves When empty if the birth is told elsewhere.
func (p parser) age(m []string, f form) (form, bool) {
	f.Unit, f.Whole, f.Until = unitYears, true, "today"
	if m[2] != "" {
		birth, ok := p.point(m[2])
		if f.When = birth.Text; !ok || birth.Relative {
			return f, false
		}
	}
	if m[3] != "" {
		day, ok := p.point(m[3])
		if f.Until = day.Text; !ok || day.Floating {
			return f, false
		}
	}
	return f, (m[2] == "" && strings.EqualFold(m[1], "i") || m[2] != "" && hasWord(m[1], "someone somebody person anyone")) && (m[3] != "" || !strings.HasPrefix(strings.ToLower(m[0]), "how old w"))
}
