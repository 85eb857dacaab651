package dates

import (
	"strings"

	"tandem/internal/when"
)

var (
	supposing = caseBlind(`^(?:suppose|assume|imagine|pretend|say|let's say)(?: that)? `)
	copula    = caseBlind(`(?:'s date)?,? (?:it |the date )?(?:is|was|will be) `)
	itIs      = caseBlind(`^(?:it|this|the (?:current )?(?:date|time)) (is|was|will be) (?:now |currently )?(.+)$`)
	dateOf    = caseBlind(`^the date `)
	blank     = caseBlind(` `)
	birth     = caseBlind(`^i was born (.+)$`)
	event     = caseBlind(`^(?:` + owner + occasions + ` (?:is|was) (?:due )?(?:on )?|` + owner + `\pL+ (?:is|was) due (?:on )?|` +
		`(?:` + owner + `\pL+|\pL+(?: and \pL+)?) (?:got |was |were )?` + happenings + ` on )$`)
	whichIs = caseBlind(`,? (?:which|and that|that) (?:is|was) `)
	elapsed = caseBlind(`^(?:(.+?) (?:has|have) (?:passed|elapsed|gone by)|it has been (.+?))(?: since(?: then| that day)?)?$`)
)

// These are the words that say a thing takes place on a day. Any others may give a date that was only
// planned, guessed or made up.
const (
	owner      = `(?:the|my|our|your|his|her|their|\pL+'s) `
	occasions  = `(?:meeting|appointment|interview|wedding|party|birthday|launch|concert|match|game|exam|test|flight|trip|visit|delivery|deadline|election|conference)`
	happenings = `(?:moved|married|met|born|arrived|left|started|began|ended|finished|opened|closed|launched|joined|graduated|retired|died|happened|took place)`
)

// withPremises applies the statements before a question, if it understands them all.
func (p parser) withPremises(f form, premises []string) (form, bool) {
	first := supposing().ReplaceAllString(premises[0], "")
	if m := birth().FindStringSubmatch(first); m != nil && len(premises) == 1 && f.When == "" {
		born, ok := p.point(m[1])
		f.When = born.Text
		return f, ok && !born.Relative
	}
	today, ok := p.presentOf(first, &f)
	if len(premises) == 2 {
		today, ok = p.presentAfter(first, premises[1])
	}
	f.Today = today
	present, known := p.point(today)
	asked, _ := p.point(f.When)
	needsClock := f.Ask == askTime || f.Zone != ""
	// "If it is 3 pm in London, what is 5 pm in Tokyo" has more than one reading.
	return f, ok && known && len(premises) <= 2 && (!needsClock || hasClock(present) && asked.FromNow)
}

// presentOf reads a statement that ties a date to the present: "yesterday was 3 May 2021".
func (p parser) presentOf(statement string, f *form) (string, bool) {
	if m := itIs().FindStringSubmatch(statement); m != nil {
		rest, places := p.takeZones(m[2])
		if len(places) == 1 && places[0].link == "in" && f.FromZone == "" {
			f.FromZone = places[0].name
		} else if len(places) > 0 {
			return "", false
		}
		if today, ok := p.equate("today", rest); ok && strings.EqualFold(m[1], "is") {
			return today, true
		}
		return p.equateAny(cuts(rest, blank()))
	}
	for _, pair := range cuts(statement, whichIs()) {
		if day, ok := p.eventDay(pair[0]); ok {
			return p.equate(pair[1], day)
		}
	}
	return p.equateAny(cuts(dateOf().ReplaceAllString(statement, ""), copula()))
}

func (p parser) equateAny(pairs [][2]string) (string, bool) {
	for _, pair := range pairs {
		for i := range pair {
			if today, ok := p.equate(pair[i], pair[1-i]); ok {
				return today, true
			}
		}
	}
	return "", false
}

// equate returns a phrase for the present, given that a relative phrase names a certain day.
func (p parser) equate(relative, day string) (string, bool) {
	r, isRelative := p.point(relative)
	d, isDay := p.point(day)
	if !isRelative || !isDay || !r.FromNow || d.Relative && !d.Floating && d.Kind != when.TimeOfDay {
		return "", false
	}
	if d.Kind == when.TimeOfDay && r.Length != (when.Length{Seconds: r.Length.Seconds}) {
		return "", false // "it is 3 pm tomorrow" says nothing of the present
	}
	// Several days can lie a month or a working day from the same one.
	if r.Length.Workdays != 0 || r.Length.Months != 0 && (d.Time.Day() >= 28 || r.Length.Days != 0) || len(r.Assumptions) > 0 {
		return "", false
	}
	return r.Length.Times(-1).From(d.Text), true
}

// eventDay reads "the launch was on 3 May 2021".
func (p parser) eventDay(statement string) (string, bool) {
	found := when.Find(statement, p.ctx)
	if len(found) != 1 || found[0].Kind != when.Date || found[0].End != len(statement) {
		return "", false
	}
	label := statement[:found[0].Start]
	return found[0].Text, event().MatchString(label) && !hasWord(label, "no never not nobody nothing none neither nearly almost")
}

// presentAfter reads an event and the time that has passed since.
func (p parser) presentAfter(first, second string) (string, bool) {
	day, ok := p.eventDay(first)
	m := elapsed().FindStringSubmatch(second)
	if !ok || m == nil {
		return "", false
	}
	start, _ := p.point(day)
	_, ok = p.is(when.Duration, m[1]+m[2])
	return day + " plus " + m[1] + m[2], ok && !start.Relative && !hasWord(first, "is") // time passes from what has happened
}
