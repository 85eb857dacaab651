package when

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A Length is a length of time, in the units that do not convert into one another.
type Length struct {
	Months, Days, Workdays, Seconds int
}

// Times returns the length multiplied by n.
func (l Length) Times(n int) Length {
	return Length{l.Months * n, l.Days * n, l.Workdays * n, l.Seconds * n}
}

// Plus returns the sum of two lengths.
func (l Length) Plus(m Length) Length {
	return Length{l.Months + m.Months, l.Days + m.Days, l.Workdays + m.Workdays, l.Seconds + m.Seconds}
}

// From returns a phrase for the date that lies so far from another phrase's.
func (l Length) From(phrase string) string {
	for _, part := range []struct {
		n    int
		unit string
	}{{l.Months, "months"}, {l.Days, "days"}, {l.Workdays, "working days"}, {l.Seconds, "seconds"}} {
		if part.n > 0 {
			phrase += fmt.Sprintf(" plus %d %s", part.n, part.unit)
		} else if part.n < 0 {
			phrase += fmt.Sprintf(" minus %d %s", -part.n, part.unit)
		}
	}
	return phrase
}

var units = map[string]Length{
	"century": {Months: 1200}, "centurie": {Months: 1200}, "decade": {Months: 120}, "year": {Months: 12}, "yr": {Months: 12},
	"quarter": {Months: 3}, "month": {Months: 1}, "mo": {Months: 1}, "mth": {Months: 1},
	"fortnight": {Days: 14}, "week": {Days: 7}, "wk": {Days: 7}, "day": {Days: 1}, "night": {Days: 1}, "weekday": {Workdays: 1},
	"hour": {Seconds: 3600}, "hr": {Seconds: 3600}, "h": {Seconds: 3600}, "minute": {Seconds: 60}, "min": {Seconds: 60},
	"second": {Seconds: 1}, "sec": {Seconds: 1},
}

var workdayNames = []string{
	"working days", "working day", "business days", "business day", "work days", "work day", "workdays", "workday",
}

// The longest length, in each unit, that fits an int everywhere and can end within the calendar.
const (
	maxMonths  = 12 * 10_000
	maxDays    = 366 * 10_000
	maxSeconds = math.MaxInt32
	maxTerms   = 8
)

// count reads 3, 1,000, 1.5, "three", "a" and "half a".
func (c *cursor) count() (float64, bool) {
	switch {
	case c.take("half an", "half a", "a half", "half"):
		return 0.5, true
	case c.take("a quarter of an", "quarter of an"):
		return 0.25, true
	case c.take("a couple of", "a couple"):
		return 2, true
	case c.take("a dozen"):
		return 12, true
	case c.take("a", "an"):
		return 1, true
	}
	t := c.peek()
	if t.kind < digits || t.ordinal {
		return 0, false
	}
	c.i++
	n := t.number
	for t.kind == digits && n < 1e6 && len(c.at(c.i+1).text) == 3 && c.at(c.i+1).kind == digits && c.takeGlued(",") {
		n = n*1000 + c.peek().number
		c.i++
	}
	// Three digits after a point could be thousands.
	if next := c.at(c.i + 1); t.kind == digits && next.kind == digits && len(next.text) != 3 && c.takeGlued(".") {
		part, _ := strconv.ParseFloat("0."+next.text, 64) // digits alone always parse
		n += part
		c.i++
	}
	if c.take("and a half") {
		n += 0.5
	}
	return n, true
}

// term reads a count and its unit.
func (c *cursor) term() (value, bool) {
	start := c.i
	n, ok := c.count()
	if !ok {
		return value{}, false
	}
	v := value{kind: Duration}
	if strings.Contains(strings.ToLower(c.since(start)), "couple") {
		v.assume("a couple was taken as two")
	}
	c.takeGlued("-")
	c.take("calendar", "full", "whole", "more")
	unit, ok := units[strings.TrimSuffix(c.peek().text, "s")]
	if c.take(workdayNames...) {
		if unit = units["weekday"]; !c.ctx.NoHolidays {
			v.assume(HolidaysUnknown)
		}
	} else if c.i++; !ok || c.at(start).text == "a" && (c.at(start+1).text == "second" || c.at(start+1).text == "quarter") && n == 1 {
		return value{}, false
	}
	if c.take("and a half") {
		n += 0.5
	}
	months, days, seconds := n*float64(unit.Months), n*float64(unit.Days+unit.Workdays), n*float64(unit.Seconds)
	if months > maxMonths || days > maxDays || seconds > maxSeconds {
		v.fail("%q is too long; use larger units, and stay within the years 1 to 9999", c.since(start))
		return v, true
	}
	v.length = Length{Months: int(months), Days: int(days), Seconds: int(math.Round(seconds))}
	if unit.Workdays > 0 {
		v.length = Length{Workdays: int(days)}
	} else {
		v.length.Seconds += int(math.Round((days - math.Floor(days)) * secondsPerDay))
	}
	if months != math.Floor(months) || unit.Workdays > 0 && days != math.Floor(days) {
		v.fail("%q is no whole number of days; give it in days", c.since(start))
	}
	return v, true
}

// bareLength reads "2 years, 3 months and a day". Its units must get smaller.
func (c *cursor) bareLength() (value, bool) {
	v, ok := c.term()
	for last, terms := v.length, 1; ok && terms < maxTerms; terms++ {
		end := c.i
		c.take(",")
		c.take("and")
		next, more := c.term()
		if !more || next.length.roughSeconds() >= last.roughSeconds() {
			c.i = end
			break
		}
		v.absorb(next)
		last, v.length = next.length, v.length.Plus(next.length)
	}
	return v, ok
}

func (l Length) roughSeconds() int64 {
	return int64(l.Months*31+l.Days+l.Workdays)*secondsPerDay + int64(l.Seconds)
}
