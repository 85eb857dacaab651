package dates

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"tandem/internal/when"
	"tandem/skills"
)

const firstDayLeftOut = `the last day was counted and the first was not; say "inclusive" to count both`

var secondsIn = map[string]float64{unitSeconds: 1, unitMinutes: 60, unitHours: 3600}

// difference measures from one phrase to another, or the length of a period.
func (j *job) difference() error {
	if j.Zone != "" || j.Format != "" {
		return skills.Errorf(skills.CodeInvalidForm, "a difference is a number; leave out zone and format")
	}
	from, to, err := j.ends()
	if err != nil {
		return err
	}
	unit := cmp.Or(j.Unit, unitDays)
	if j.Unit == "" && hasClock(from) && hasClock(to) {
		unit = unitHours
	}
	if secondsIn[unit] > 0 && hasClock(from) != hasClock(to) {
		j.assume("a date with no time of day was taken as its first moment")
	}
	if secondsIn[unit] == 0 && hasClock(from) && hasClock(to) && from.Time.Format(time.TimeOnly) != to.Time.Format(time.TimeOnly) {
		j.assume("calendar days were counted, whatever the times of day")
	}
	first, last, way := from.Time, to.Time, 1.0
	if secondsIn[unit] == 0 {
		first, last = calendarDay(first), calendarDay(last)
	}
	if last.Before(first) {
		first, last, way = last, first, -1
		j.assume(fmt.Sprintf("%q comes before %q, so the difference is negative", to.Text, from.Text))
	}
	span := first.Format(longDate) + " to " + last.Format(longDate)
	if secondsIn[unit] > 0 {
		span = describeTime(first) + " to " + describeTime(last)
	}
	if j.Inclusive {
		if secondsIn[unit] > 0 {
			return skills.Errorf(skills.CodeInvalidForm, "only a count of days can include both ends; ask for days")
		}
		first, span = first.AddDate(0, 0, -1), span+", counting both"
	}
	if !j.Inclusive && secondsIn[unit] == 0 && !from.FromNow && !to.FromNow && first.Day() == 1 && last.AddDate(0, 0, 1).Day() == 1 {
		j.assume(firstDayLeftOut) // from a month's first day to a month's last often means all of them
	}
	distance := when.Between(first, last)
	j.auditErr = cmp.Or(j.auditErr, distance.Audit())
	n, rest := j.measure(distance, unit, first, last)
	j.give(way*n, "%s%s, from %s.", counted(n, unit), rest, span)
	return nil
}

func calendarDay(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

func (j *job) wholePeriod(period when.Phrase) (from, to when.Phrase, err error) {
	if period.Kind != when.Period {
		return from, to, skills.Errorf(skills.CodeMissingValue, `a difference needs two dates; give the second as "until"`)
	}
	if j.Unit == unitDays && period.Floating && period.Time.Month() == period.Last.Month() && period.Time.Day() == 1 && period.Last.Day() >= 30 {
		period.Assumptions = nil // only February's length depends on the year
	}
	j.accept(period)
	from, to = period, period
	to.Time, j.Inclusive = period.Last, true
	return from, to, nil
}

// measure returns the distance in the unit, and words for any remainder.
func (j *job) measure(d when.Distance, unit string, first, last time.Time) (n float64, rest string) {
	switch unit {
	case unitDays:
		return float64(d.Days), ""
	case unitSeconds, unitMinutes, unitHours:
		exact := float64(d.Seconds) / secondsIn[unit]
		if j.Whole {
			return math.Floor(exact), ""
		}
		if n = math.Round(exact*1e6) / 1e6; n != exact {
			j.note("rounded to six decimal places")
		}
		_, before := first.Zone()
		if _, after := last.In(first.Location()).Zone(); before != after {
			j.note("the clocks change in between, and the time that really passes was counted")
		}
		return n, ""
	case unitWeeks:
		return float64(d.Days / 7), j.remainder(unit, 0, d.Days%7)
	case unitMonths, unitYears:
		if d.ShortEnd {
			j.assume("a month that lacks the first date's day was taken to be complete on its last day")
		}
		if unit == unitMonths {
			return float64(d.Months), j.remainder(unit, 0, d.OddDays)
		}
		return float64(d.Months / 12), j.remainder(unit, d.Months%12, d.OddDays)
	}
	counts := func(day time.Weekday) bool { return day != time.Saturday && day != time.Sunday }
	n = float64(d.Workdays)
	if weekday, ok := when.Weekday(unit); ok {
		n, counts = float64(d.Weekdays[weekday]), func(day time.Weekday) bool { return day == weekday }
	} else if !j.NoHolidays {
		j.assume(when.HolidaysUnknown)
	}
	if !j.Inclusive && (counts(first.Weekday()) || counts(last.Weekday())) {
		j.assume(firstDayLeftOut)
	}
	return n, ""
}

func (j *job) remainder(unit string, months, days int) (words string) {
	if months > 0 {
		words += " and " + counted(float64(months), unitMonths)
	}
	if days > 0 {
		words = strings.Replace(words, " and", ",", 1) + " and " + counted(float64(days), unitDays)
	}
	if words != "" && !j.Whole {
		j.assume("the value counts only whole " + unit)
	}
	return words
}

func counted(n float64, unit string) string {
	if _, ok := when.Weekday(unit); ok {
		unit = strings.ToUpper(unit[:1]) + unit[1:]
	}
	if unit = strings.ReplaceAll(unit, "_", " "); n == 1 {
		unit = strings.TrimSuffix(unit, "s")
	}
	return strconv.FormatFloat(n, 'f', -1, 64) + " " + unit
}
