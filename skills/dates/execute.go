package dates

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"tandem/internal/jsonobj"
	"tandem/internal/when"
	"tandem/skills"
)

// A job is one form being worked out. It gathers what each phrase assumed.
type job struct {
	form
	ctx      when.Context
	outcome  skills.Outcome
	source   *when.Zone // from_zone
	story    when.Phrase
	auditErr error
}

func execute(f form, ctx when.Context) (skills.Outcome, error) {
	ctx.Order, ctx.NoHolidays = f.Order, f.NoHolidays
	j := &job{form: f, ctx: ctx}
	if err := j.setPresent(); err != nil {
		return skills.Outcome{}, err
	}
	work := j.point
	if f.Ask == askDifference || f.Ask == "" && f.Until != "" {
		work = j.difference
	} else if f.Until != "" || f.Unit != "" {
		return skills.Outcome{}, skills.Errorf(skills.CodeInvalidForm, `until and unit belong to a difference; set "ask": "difference"`)
	}
	if err := work(); err != nil {
		return skills.Outcome{}, err
	}
	check := skills.Check{Name: "second_method", Passed: j.auditErr == nil, Detail: "counting by day numbers gives the same"}
	if j.auditErr != nil {
		check.Detail = j.auditErr.Error()
	}
	j.outcome.Checks = []skills.Check{check}
	return j.outcome, nil
}

func (j *job) assume(assumptions ...string) {
	for _, text := range assumptions {
		if !slices.Contains(j.outcome.Gaps, text) {
			j.outcome.Gaps = append(j.outcome.Gaps, text)
		}
	}
}

func (j *job) note(notes ...string) { j.outcome.Notices = append(j.outcome.Notices, notes...) }

func (j *job) give(value any, format string, args ...any) {
	j.outcome.Value, j.outcome.Answer = jsonobj.Encode(value), fmt.Sprintf(format, args...)
}

// setPresent applies from_zone and today.
func (j *job) setPresent() (err error) {
	// Where digits leave the order open, the task's other dates and then its format are the best hint.
	for _, p := range when.Find(j.Today+"; "+j.When+"; "+j.Until, j.ctx) {
		j.ctx.LikelyOrder = cmp.Or(j.ctx.LikelyOrder, p.Order)
	}
	j.ctx.LikelyOrder = cmp.Or(j.ctx.LikelyOrder, formatOrder(j.Format))
	if j.FromZone != "" {
		if j.source, err = j.zone(j.FromZone); err != nil {
			return err
		}
		j.ctx.Now = j.ctx.Now.In(j.source.Location)
	}
	if j.Today != "" {
		if j.story, err = j.resolve(j.Today, j.ctx); err != nil {
			return err
		}
		if j.weekdaysAlone() {
			j.story.Assumptions = nil
		}
		if hasWord(j.Today, "plus minus") && hasWord(j.When, "later earlier afterwards") {
			j.assume(fmt.Sprintf("%q was counted from today, not from the date that the task gives", j.When))
		}
		j.accept(j.story)
		j.ctx.Now, j.ctx.NoClock = j.story.Time, !hasClock(j.story)
	}
	j.ctx.Lean = j.Lean
	return nil
}

// weekdaysAlone reports whether the task gives today only as a weekday and asks only for another,
// so that it does not matter which week is taken.
func (j *job) weekdaysAlone() bool {
	first, _, _ := strings.Cut(j.Today, " ")
	_, isWeekday := when.Weekday(first)
	asked, _ := when.Parse(j.When, j.ctx)
	return isWeekday && j.Format == "" && (j.Ask == askDay || j.Ask == askWeekday) &&
		asked.FromNow && asked.Length.Months == 0 && weekdayToday().MatchString(j.Today)
}

var weekdayToday = caseBlind(`^\pL+(?: (?:plus|minus) \d+ days)?$`)

func (j *job) zone(name string) (*when.Zone, error) {
	zone, ok := when.LookupZone(name, j.ctx)
	if !ok {
		return nil, skills.Errorf(skills.CodeInvalidForm, "the time zone %q is not known; give an IANA name such as Europe/Paris, or an offset such as UTC+2", name)
	}
	return zone, nil
}

func (j *job) resolve(text string, ctx when.Context) (when.Phrase, error) {
	p, ok := when.Parse(text, ctx)
	switch {
	case !ok || p.Kind == when.Duration:
		return p, skills.Errorf(skills.CodeInvalidForm, `%q is not understood as a date or time; write it like "3 March 2025", "next Friday at 9 am" or "in 10 days"`, text)
	case p.Err != nil:
		return p, skills.Errorf(skills.CodeUndefined, "%v", p.Err)
	}
	return p, nil
}

// accept makes a phrase part of the answer, with all that it assumed.
func (j *job) accept(p when.Phrase) {
	j.assume(p.Assumptions...)
	j.note(p.Notes...)
	if j.source != nil {
		j.assume(j.source.Assumptions(p.Time)...)
	}
	j.auditErr = cmp.Or(j.auditErr, p.Audit())
}

func hasClock(p when.Phrase) bool { return p.Kind == when.TimeOfDay || p.Kind == when.DateTime }

// point answers a question about one date or time.
func (j *job) point() error {
	p, err := j.resolve(j.When, j.ctx)
	if err != nil {
		return err
	}
	j.accept(p)
	t := p.Time
	if j.Ask == askZoneGap {
		return j.zoneDifference(p)
	}
	if j.Zone != "" {
		if t, err = j.convert(p); err != nil {
			return err
		}
	}
	ask := j.settleAsk(p)
	if p.Kind == when.Period && ask != askLeap && ask != askYear && ask != askMonth {
		j.assume(fmt.Sprintf("%q lasts until %s; its first day was taken", p.Text, p.Last.Format(longDate)))
	}
	if ask != askTime && hasWord(p.Text, "midnight") {
		j.assume("midnight was taken to belong to the day that it starts")
	}
	switch ask {
	case askTime:
		if !hasClock(p) {
			return skills.Errorf(skills.CodeMissingValue, "%q names no time of day; add one, such as 9 am", p.Text)
		}
		j.give(t.Format(time.RFC3339), "%s", describeTime(t))
	case askWeekday:
		if j.give(t.Weekday().String(), "%s", t.Format("Monday (2 January 2006)")); j.weekdaysAlone() {
			j.outcome.Answer = t.Weekday().String()
		}
	case askMonth:
		j.give(t.Month().String(), "%s", t.Format("January 2006"))
	case askYear:
		j.give(t.Year(), "%d", t.Year())
	case askWeek:
		year, week := t.ISOWeek()
		j.give(week, "%s is in ISO week %d of %d.", t.Format(longDate), week, year)
		if strings.HasSuffix(j.ctx.Locale, "US") {
			j.assume("weeks were numbered as in ISO 8601, not as on American calendars")
		}
	case askDayOfYear:
		j.give(t.YearDay(), "%s is day %d of the year.", t.Format(longDate), t.YearDay())
	case askLeap:
		j.leapYear(t.Year())
	default:
		return j.giveDate(t)
	}
	return nil
}

func (j *job) giveDate(t time.Time) error {
	if j.Format == "" {
		j.give(t.Format(time.DateOnly), "%s", t.Format(longDate))
		return nil
	}
	text, err := formatDate(t, j.Format)
	j.give(text, "%s", text)
	return err
}

// settleAsk decides what an open question such as "what day" wants.
func (j *job) settleAsk(p when.Phrase) string {
	switch {
	case j.Ask != "" && j.Ask != askDay:
		return j.Ask
	case j.Format != "":
		if j.Ask == askDay && p.Literal {
			j.assume(`"what day" was taken to ask for the date in that format`)
		}
		return askDate
	case j.Ask == "" && hasClock(p):
		return askTime
	case j.Ask == "" || namesWeekday(p.Text) && !p.Literal:
		return askDate
	case p.Literal:
		return askWeekday
	case j.story.Floating || p.FromNow && p.Length.Months == 0 && p.Length.Days > -7 && p.Length.Days < 7:
		return askWeekday
	}
	j.assume(`"what day" was taken to ask for the date, not the day of the week`)
	return askDate
}

func namesWeekday(text string) bool {
	return slices.ContainsFunc(wordsOf(text), func(word string) bool {
		_, ok := when.Weekday(word)
		return ok
	})
}

func (j *job) leapYear(year int) {
	leap := year%4 == 0 && (year%100 != 0 || year%400 == 0)
	if days := time.Date(year, time.December, 31, 0, 0, 0, 0, time.UTC).YearDay(); leap != (days == 366) {
		j.auditErr = fmt.Errorf("the calendar gives %d a length of %d days", year, days)
	}
	if leap {
		j.give(true, "Yes, %d is a leap year.", year)
	} else {
		j.give(false, "No, %d is not a leap year.", year)
	}
}
