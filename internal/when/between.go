package when

import (
	"errors"
	"time"
)

// HolidaysUnknown is the assumption behind every count of working days.
const HolidaysUnknown = "public holidays are not known, so every Monday to Friday was taken as a working day"

// A Distance is how far one time lies before another, measured in several ways. Counts of days
// leave out the first day and include the last.
type Distance struct {
	Seconds  int64
	Days     int
	Workdays int
	Weekdays [7]int // how many Sundays, Mondays and so on

	Months   int  // whole ones
	OddDays  int  // left over after Months
	ShortEnd bool // the last month counts as whole only because it is too short for the first day's number

	from, to time.Time
}

// Between measures from one time to another that is no earlier, each on its own zone's calendar.
func Between(from, to time.Time) Distance {
	first, last := dayOf(from), dayOf(to)
	d := Distance{Seconds: to.Unix() - from.Unix(), Days: daysBetween(first, last), from: from, to: to}
	for weekday := time.Sunday; weekday <= time.Saturday; weekday++ {
		next := seek(first, weekday, 1)
		d.Weekdays[weekday] = (daysBetween(next, last) + 7) / 7
		if isWorkday(next) {
			d.Workdays += d.Weekdays[weekday]
		}
	}
	d.Months = (last.Year()-first.Year())*12 + int(last.Month()-first.Month())
	if addMonths(first, d.Months).After(last) {
		d.Months--
	}
	d.OddDays = daysBetween(addMonths(first, d.Months), last)
	d.ShortEnd = d.OddDays == 0 && last.Day() < first.Day()
	return d
}

// Audit measures again by walking through day numbers, and returns an error if the two methods differ.
func (d Distance) Audit() error {
	from, to := dayNumber(d.from), dayNumber(d.to)
	var weekdays [7]int
	for n := from + 1; n <= to; n++ {
		weekdays[weekdayOf(n)]++
	}
	lastWhole := step{op: byMonths, n: d.Months, from: d.from, to: dayOf(d.to).AddDate(0, 0, -d.OddDays)}
	if d.Seconds != secondNumber(d.to)-secondNumber(d.from) || d.Days != to-from || d.Weekdays != weekdays ||
		d.Workdays != tally(from, to, isWorkdayNumber) || !lastWhole.holds() {
		return errors.New("counting by day numbers gives another distance")
	}
	return nil
}
