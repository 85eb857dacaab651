package when

import (
	"slices"
	"time"
)

// period reads a week, month, quarter or year.
func (c *cursor) period() (value, bool) {
	return c.longest((*cursor).relativePeriod, (*cursor).namedMonth, (*cursor).numberedPeriod, (*cursor).yearPeriod)
}

// barePeriod is a period that stands alone, where "may" and "2025" could be other things.
func (c *cursor) barePeriod() (value, bool) {
	start := c.i
	v, ok := c.period()
	if c.whole || !ok {
		return v, ok
	}
	if c.i == start+1 {
		return v, slices.Contains([]string{"in", "during", "of", "until", "till", "since"}, c.at(start-1).text) && (c.at(start).text != "may" || c.capitalised(start))
	}
	return v, c.i > start+2 || c.at(start).text != "the"
}

func months(year int, first time.Month, n int) value {
	return value{kind: Period, day: date(year, first, 1), last: date(year, first+time.Month(n), 0)}
}

func (c *cursor) relativePeriod() (value, bool) {
	article := c.take("the")
	n, qualified := c.which()
	if !qualified && !article {
		return value{}, false
	}
	unit := c.peek().text
	c.i++
	if !qualified && c.take("after next") {
		n = 2
	} else if !qualified && c.take("before last") {
		n = -2
	}
	v, ok := c.calendarUnit(unit, n)
	if article && qualified && n != 0 {
		v.assume("the %s was taken as a calendar %s next to this one", unit, unit)
	}
	return v, ok
}

func (c *cursor) calendarUnit(unit string, n int) (v value, ok bool) {
	year, month := c.today.Year(), c.today.Month()
	switch unit {
	case "week":
		first := monday(c.today).AddDate(0, 0, 7*n)
		v = value{kind: Period, day: first, last: first.AddDate(0, 0, 6)}
		v.assume("weeks were taken to run from Monday to Sunday")
	case "weekend":
		first := monday(c.today).AddDate(0, 0, 7*n+5)
		if v = (value{kind: Period, day: first, last: first.AddDate(0, 0, 1)}); n > 0 {
			v.assume("the weekend was taken as that of a later week")
		}
	case "month":
		v = months(year, month+time.Month(n), 1)
	case "quarter":
		v = months(year, month-(month-1)%3+time.Month(3*n), 3)
		v.assume(calendarQuarters)
	case "year":
		v = months(year+n, time.January, 12)
	default:
		return v, false
	}
	v.relative = true
	return v, true
}

const calendarQuarters = "quarters were taken to be those of the calendar year"

func (c *cursor) namedMonth() (value, bool) {
	start := c.i
	c.take("the month of")
	which, qualified := c.which()
	month, ok := c.month()
	in := func(year int) value { return months(year, month, 1) }
	switch {
	case !ok:
		return value{}, false
	case qualified:
		return c.recurring(start, which, in), true
	}
	return c.inYear(start, false, in), true
}

// numberedPeriod reads "the third month of 2025", "Q3 2025" and "week 12 of 2025".
func (c *cursor) numberedPeriod() (value, bool) {
	start := c.i
	c.take("the")
	n, ok := c.ordinal()
	unit := c.peek().text
	if ok {
		c.i++
	} else if c.take("q", "week", "iso week", "calendar week") {
		if n, ok = c.integer(1, 53); unit != "q" {
			unit = "iso"
		}
	}
	var in func(year int) value
	switch {
	case ok && unit == "month" && n <= 12 && c.peek().text == "of":
		in = func(year int) value { return months(year, time.Month(n), 1) }
	case ok && (unit == "quarter" || unit == "q") && n <= 4:
		in = func(year int) value {
			v := months(year, time.Month(3*n-2), 3)
			v.assume(calendarQuarters)
			return v
		}
	case ok && unit == "iso":
		in = func(year int) value { return isoWeek(year, n) }
	default:
		return value{}, false
	}
	return c.inYear(start, false, in), true
}

func isoWeek(year, n int) value {
	first := monday(date(year, time.January, 4)).AddDate(0, 0, 7*(n-1))
	v := value{kind: Period, day: first, last: first.AddDate(0, 0, 6)}
	if _, week := first.ISOWeek(); week != n {
		v.fail("%d has no week %d", year, n)
	}
	v.assume("weeks were numbered as in ISO 8601")
	return v
}

func (c *cursor) yearPeriod() (value, bool) {
	c.take("the year")
	year, ok := c.fullYear()
	return months(year, time.January, 12), ok && !c.countsSomething()
}

// edge reads "the end of the month" and "the start of 2026".
func (c *cursor) edge() (value, bool) {
	c.take("the")
	if unit := c.peek().text; c.at(c.i+1).text == "end" || c.at(c.i+1).text == "-" && c.at(c.i+2).text == "end" {
		v, ok := c.calendarUnit(unit, 0)
		c.i++
		c.take("end", "- end")
		v.kind, v.day = Date, v.last
		return v, ok
	}
	atEnd := c.take("end of", "close of")
	if !atEnd && !c.take("start of", "beginning of") {
		return value{}, false
	}
	v, ok := c.try((*cursor).period)
	if !ok {
		v, ok = c.calendarUnit(c.peek().text, 0)
		c.i++
	}
	if v.kind = Date; atEnd {
		v.day = v.last
	}
	return v, ok
}

// nthInPeriod reads "the last Monday of May", "the first working day of next month" and "the 15th of next month".
func (c *cursor) nthInPeriod() (value, bool) {
	start := c.i
	c.take("the")
	n, ok := c.ordinal()
	switch {
	case ok && c.take("to last", "last", "- to - last", "- last", "from last"):
		n = -n
	case ok:
	case c.take("last", "final"):
		n = -1
	case c.take("penultimate", "next to last"):
		n = -2
	case c.take("day"):
		if n, ok = c.integer(1, 366); !ok {
			return value{}, false
		}
	default:
		return value{}, false
	}
	s := step{op: byDays, n: n}
	working := c.take(workdayNames...)
	if working || c.take("weekday") {
		s.op = byWorkdays
	} else if s.weekday, ok = c.weekday(); ok {
		s.op = toWeekday
	} else if !c.take("day", "calendar day") && n < 0 {
		return value{}, false
	}
	of := c.take("of", "in")
	within := c.i
	v, ok := c.period()
	if !ok || n > 366 || n < -366 || !of && (!v.relative || s.op == toWeekday && n == -1) {
		return value{}, false
	}
	if s.op == byDays && c.at(within-2).ordinal && daysBetween(v.day, v.last) > 31 {
		return value{}, false // "the first of 2025" is a thing, not a day
	}
	first, last := v.day, v.last
	if v.day = first.AddDate(0, 0, -1); n < 0 {
		v.day = last.AddDate(0, 0, 1)
	}
	v.kind = Date
	if v.move(s); v.day.Before(first) || v.day.After(last) {
		v.fail("there is no such day as %q", c.since(start))
	}
	if way, _ := c.ctx.side(); daysBetween(c.today, v.day)*way < 0 {
		v.doubtLean() // the month is this one, but the day lies on the wrong side of today
	}
	if working && !c.ctx.NoHolidays {
		v.assume(HolidaysUnknown)
	}
	return v, true
}
