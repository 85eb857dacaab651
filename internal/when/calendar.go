package when

import (
	"slices"
	"time"
)

const (
	secondsPerDay = 24 * 60 * 60
	longDate      = "2 January 2006"
)

func date(year int, month time.Month, day int) time.Time {
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

func dayOf(t time.Time) time.Time { return date(t.Date()) }

func daysIn(year int, month time.Month) int { return date(year, month+1, 0).Day() }

func daysBetween(from, to time.Time) int { return int((to.Unix() - from.Unix()) / secondsPerDay) }

func isWorkday(day time.Time) bool {
	return day.Weekday() != time.Saturday && day.Weekday() != time.Sunday
}

// startOfDay allows for zones whose clocks skip midnight.
func startOfDay(day time.Time, zone *time.Location) time.Time {
	t := time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, zone)
	if t.Day() != day.Day() {
		_, t = t.ZoneBounds()
	}
	return t
}

// addMonths stops at the end of a month that is too short.
func addMonths(day time.Time, n int) time.Time {
	first := date(day.Year(), day.Month()+time.Month(n), 1)
	return first.AddDate(0, 0, min(day.Day(), daysIn(first.Year(), first.Month()))-1)
}

func addWorkdays(day time.Time, n int) time.Time {
	way := sign(n)
	weeks := (n - way) / 5
	day = day.AddDate(0, 0, 7*weeks)
	for left := n - 5*weeks; left != 0; {
		if day = day.AddDate(0, 0, way); isWorkday(day) {
			left -= way
		}
	}
	return day
}

// seek returns the nth such weekday after the day, or before it if n is negative.
func seek(day time.Time, weekday time.Weekday, n int) time.Time {
	way := sign(n)
	nearest := (way*int(weekday-day.Weekday())+13)%7 + 1
	return day.AddDate(0, 0, way*nearest+7*(n-way))
}

func monday(day time.Time) time.Time { return seek(day.AddDate(0, 0, 1), time.Monday, -1) }

// easter is Western Easter Sunday, by the algorithm of Meeus, Jones and Butcher.
func easter(year int) time.Time {
	golden, century, rest := year%19, year/100, year%100
	moon := (19*golden + century - century/4 - (century-(century+8)/25+1)/3 + 15) % 30
	sunday := (32 + 2*(century%4) + 2*(rest/4) - moon - rest%4) % 7
	return date(year, time.March, 22+moon+sunday-7*((golden+11*moon+22*sunday)/451))
}

func sign(n int) int { return max(-1, min(n, 1)) }

// move takes the value to another day, and records the step for Audit.
func (v *value) move(s step) {
	s.from = v.day
	switch s.op {
	case byDays:
		s.to = v.day.AddDate(0, 0, s.n)
	case byMonths:
		s.to = addMonths(v.day, s.n)
	case byWorkdays:
		s.to = addWorkdays(v.day, s.n)
	case toWeekday:
		s.to = seek(v.day, s.weekday, s.n)
	case toEaster:
		s.to = easter(s.n)
	}
	v.day, v.exact, v.literal, v.steps = s.to, time.Time{}, false, append(slices.Clip(v.steps), s)
}

func (v *value) addDays(n int) { v.move(step{op: byDays, n: n}) }

func (v *value) seek(weekday time.Weekday, n int) {
	v.move(step{op: toWeekday, weekday: weekday, n: n})
}
