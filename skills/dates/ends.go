package dates

import (
	"fmt"
	"strings"
	"time"

	"tandem/internal/when"
)

// ends resolves both phrases. One that leaves its year or week open is placed next to the other.
func (j *job) ends() (from, to when.Phrase, err error) {
	if from, err = j.resolve(j.When, j.ctx); err != nil {
		return from, to, err
	}
	if j.Until == "" {
		return j.wholePeriod(from)
	}
	if to, err = j.resolve(j.Until, j.ctx); err != nil {
		return from, to, err
	}
	from, to = j.inAfternoon(from, to)
	beside := j.ctx
	switch {
	case to.Floating && !from.FromNow:
		beside.Now, beside.Lean = from.Time, when.LikelyFuture
		to, err = j.resolve(j.Until, beside)
	case from.Floating && !to.FromNow:
		beside.Now, beside.Lean = to.Time, when.LikelyPast
		from, err = j.resolve(j.When, beside)
	case !from.FromNow && !hangsOnOther(from) && hangsOnOther(to):
		to, err = j.countFrom(from, to)
	case !to.Relative && hangsOnOther(from):
		from, err = j.countFrom(to, from)
	case from.Kind == when.TimeOfDay && !to.FromNow && (to.Kind == when.DateTime || to.Zoned && !from.Zoned):
		from, err = j.timeBefore(to)
	case to.Kind == when.TimeOfDay && hasClock(from):
		beside.Now = from.Time
		if to, err = j.resolve(j.Until, beside); err == nil && to.Time.Before(from.Time) {
			beside.Now = from.Time.AddDate(0, 0, 1)
			to, err = j.resolve(j.Until, beside)
			record := j.assume
			if overnight := from.Time.Hour() >= 12 && to.Time.Hour() < 12 && !to.Zoned; overnight || from.FromNow {
				record = j.note
			}
			record(fmt.Sprintf("%q was taken to be on the next day", j.Until))
		}
	case from.Kind == when.TimeOfDay && to.FromNow && (j.Lean == when.Past || strings.EqualFold(to.Text, "now")) && from.Time.After(to.Time):
		beside.Now = to.Time.AddDate(0, 0, -1)
		from, err = j.resolve(j.When, beside)
	}
	if to.Kind == when.TimeOfDay && to.Time.Equal(from.Time) {
		j.assume("both times were taken to be on the same day")
	}
	for _, ends := range [][2]when.Phrase{{from, to}, {to, from}} {
		if eitherHalf().MatchString(ends[0].Text) && ends[1].FromNow && to.Time.Sub(from.Time) >= 12*time.Hour {
			j.assume(fmt.Sprintf("%q was taken as am; add am or pm", ends[0].Text))
		}
	}
	if to.Zoned && !from.Zoned && !from.FromNow || from.Zoned && !to.Zoned && !to.FromNow {
		j.assume("only one of the times names its zone")
	}
	for _, p := range []when.Phrase{from, to} {
		if j.accept(p); p.Kind == when.Period {
			j.assume(fmt.Sprintf("%q was taken as its first day", p.Text))
		}
	}
	return from, to, err
}

// timeBefore gives the first time of "9 am to 5 pm tomorrow" the day and zone of the second.
func (j *job) timeBefore(to when.Phrase) (when.Phrase, error) {
	beside := j.ctx
	beside.Now = to.Time
	from, err := j.resolve(j.When, beside)
	switch {
	case err == nil && from.Time.After(to.Time):
		beside.Now = to.Time.AddDate(0, 0, -1)
		from, err = j.resolve(j.When, beside)
		j.assume(fmt.Sprintf("%q was taken to be on the day before", j.When))
	case to.Relative && to.Kind == when.DateTime && !calendarDay(to.Time).Equal(calendarDay(j.ctx.Now)):
		j.assume(fmt.Sprintf("%q was taken to be on the same day as %q", j.When, j.Until))
	}
	return from, err
}

var (
	// fromPresent matches the words that tie a relative phrase to the present for certain.
	fromPresent = caseBlind(`\b(?:to(?:day|night|m+or+ow)|yesterday|now|ago|this|coming|hence)\b|^in |(?:^|\b(?:of|after|before|from|on|in|\pL+day) )(?:next|last) `)

	// eitherHalf matches a time that package when takes, with no assumption, by the 24-hour clock.
	eitherHalf = caseBlind(`^(?:[7-9]|1[01]):\d\d$`)
)

// hangsOnOther reports whether a phrase, such as "the next day" or "year end", may count from a span's other end.
func hangsOnOther(p when.Phrase) bool {
	return p.Relative && !p.Floating && p.Kind != when.TimeOfDay && !fromPresent().MatchString(p.Text)
}

func (j *job) countFrom(start, p when.Phrase) (when.Phrase, error) {
	beside := j.ctx
	beside.Now, beside.NoClock = start.Time, !hasClock(start)
	p, err := j.resolve(p.Text, beside)
	p.Assumptions = []string{fmt.Sprintf("%q was counted from %q, not from the present", p.Text, start.Text)}
	return p, err
}

// inAfternoon moves a time with no am or pm, as in "7:00 to 9:00 pm", where that makes the span shorter.
func (j *job) inAfternoon(from, to when.Phrase) (when.Phrase, when.Phrase) {
	const halfDay = 12 * time.Hour
	move := func(text *string, p when.Phrase) when.Phrase {
		later, err := j.resolve(*text+" pm", j.ctx)
		if err != nil {
			return p
		}
		j.assume(fmt.Sprintf("%q was taken as pm; add am or pm", *text))
		*text += " pm"
		return later
	}
	switch {
	case eitherHalf().MatchString(j.When) && hasWord(strings.TrimLeft(j.Until, "0123456789:. "), "pm p") && to.Time.Hour()-from.Time.Hour() >= 12 &&
		(to.Kind == when.DateTime || to.Time.Sub(from.Time) > halfDay):
		from = move(&j.When, from)
	case eitherHalf().MatchString(j.Until) && !eitherHalf().MatchString(j.When) && to.Time.Before(from.Time) && from.Time.Sub(to.Time) < halfDay:
		to = move(&j.Until, to)
	}
	return from, to
}
