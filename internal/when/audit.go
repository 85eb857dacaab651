package when

import (
	"fmt"
	"time"
)

// This file is the second method. It takes only year, month and day from package time, and counts
// in Julian day numbers.

type operation int

const (
	byDays operation = iota
	byMonths
	byWorkdays
	toWeekday
	toEaster
	bySeconds
)

// A step is one move that was made on the way to a result.
type step struct {
	op       operation
	n        int
	weekday  time.Weekday
	from, to time.Time
}

// Audit works the phrase out again by day numbers, and returns an error if the two methods differ.
func (p Phrase) Audit() error {
	if p.Kind == Duration || p.Err != nil {
		return p.Err
	}
	if n := dayNumber(p.Time); weekdayOf(n) != p.Time.Weekday() || n-dayNumberOf(p.Time.Year(), 1, 0) != p.Time.YearDay() {
		return fmt.Errorf("day numbers disagree with the calendar on %s", p.Time.Format(longDate))
	}
	return audit(p.steps)
}

// SameInstant reports whether two clock readings, each less its offset from UTC, come to the same.
func SameInstant(a, b time.Time) bool { return secondNumber(a) == secondNumber(b) }

func audit(steps []step) error {
	for _, s := range steps {
		if !s.holds() {
			return fmt.Errorf("counting by day numbers does not lead from %s to %s", s.from.Format(longDate), s.to.Format(longDate))
		}
	}
	return nil
}

func (s step) holds() bool {
	from, to := dayNumber(s.from), dayNumber(s.to)
	switch s.op {
	case byDays:
		return to-from == s.n
	case byMonths:
		months := s.from.Year()*12 + int(s.from.Month()) - 1 + s.n
		year, month := months/12, months%12+1
		return to == min(dayNumberOf(year, month, s.from.Day()), dayNumberOf(year, month+1, 0))
	case byWorkdays:
		return lands(from, to, s.n, isWorkdayNumber)
	case toWeekday:
		return lands(from, to, s.n, func(n int) bool { return weekdayOf(n) == s.weekday })
	case toEaster:
		return to == easterByEpact(s.n)
	default:
		return secondNumber(s.to)-secondNumber(s.from) == int64(s.n)
	}
}

// lands reports whether to is the nth day that counts, walking from from.
func lands(from, to, n int, counts func(int) bool) bool {
	return n == 0 && from == to || counts(to) && tally(from, to, counts) == n
}

// tally walks from one day to another and counts the days reached; backwards, the count is negative.
func tally(from, to int, counts func(int) bool) (n int) {
	for way := sign(to - from); from != to; {
		if from += way; counts(from) {
			n += way
		}
	}
	return n
}

func dayNumber(t time.Time) int { return dayNumberOf(t.Year(), int(t.Month()), t.Day()) }

// dayNumberOf counts in years that start in March, so that the leap day comes last.
func dayNumberOf(year, month, day int) int {
	if month < 3 {
		year, month = year-1, month+12
	}
	year += 4800
	return day + (153*(month-3)+2)/5 + 365*year + year/4 - year/100 + year/400 - 32045
}

func secondNumber(t time.Time) int64 {
	_, offset := t.Zone()
	return int64(dayNumber(t))*secondsPerDay + int64(t.Hour()*3600+t.Minute()*60+t.Second()-offset)
}

func weekdayOf(dayNumber int) time.Weekday { return time.Weekday((dayNumber + 1) % 7) }

func isWorkdayNumber(dayNumber int) bool { return dayNumber%7 < 5 }

// easterByEpact finds the paschal full moon from the epact, and the Sunday after it.
func easterByEpact(year int) int {
	golden, century := year%19+1, year/100+1
	epact := ((11*golden+20+(8*century+5)/25-5-(3*century/4-12))%30 + 30) % 30
	if epact == 24 || epact == 25 && golden > 11 {
		epact++
	}
	moon := 44 - epact
	if moon < 21 {
		moon += 30
	}
	n := dayNumberOf(year, 3, moon)
	return n + 7 - int(weekdayOf(n))
}
