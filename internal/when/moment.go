package when

import (
	"cmp"
	"slices"
	"time"
)

// absorb takes over what a part of the phrase assumed.
func (v *value) absorb(part value) {
	v.assumptions = slices.Concat(v.assumptions, part.assumptions)
	v.notes = slices.Concat(v.notes, part.notes)
	v.err = cmp.Or(v.err, part.err)
}

// moment reads a day, a time or both, and any "plus 3 days" after it.
func (c *cursor) moment() (value, bool) {
	v, ok := c.dayOrTime()
	for terms := 0; ok && terms < maxTerms; terms++ {
		end, way := c.i, 1
		if c.take("minus", "less") || !c.peek().glued && c.take("-") {
			way = -1
		} else if !c.take("plus", "+") {
			break
		}
		length, more := c.bareLength()
		if !more {
			c.i = end
			break
		}
		c.shift(&v, length, way)
	}
	return v, ok
}

func (c *cursor) dayOrTime() (value, bool) {
	return c.longest((*cursor).dayThenTime, (*cursor).timeThenDay)
}

func (c *cursor) dayThenTime() (value, bool) {
	v, ok := c.day()
	if !ok || v.hasClock() {
		return v, ok
	}
	part := c.at(c.i - 1).text // of "tonight" and "this morning"
	if c.take("morning", "afternoon", "evening", "night") {
		part = c.at(c.i - 1).text
	}
	end := c.i
	c.take(",")
	if !c.take("at", "@") && c.peek().glued {
		c.take("t")
	}
	if clock, ok := c.timeOfDay(part); ok {
		return v.at(clock), true
	}
	c.i = end
	return v, true
}

func (c *cursor) timeThenDay() (value, bool) {
	clock, ok := c.timeOfDay("")
	if !ok {
		return value{}, false
	}
	end := c.i
	c.take(",")
	c.take("on")
	v, ok := c.day()
	if !ok || v.hasClock() {
		c.i = end
		return clock, true
	}
	c.take("morning", "afternoon", "evening", "night")
	if clock.zone == nil {
		clock.zone = c.zoneSuffix()
	}
	return v.at(clock), true
}

func (v *value) at(clock value) value {
	w := *v
	w.absorb(clock)
	w.kind, w.clock, w.zone, w.fromNow, w.length = DateTime, clock.clock, clock.zone, false, Length{}
	if clock.leaned != "" {
		w.assume("%s", clock.leaned)
	}
	return w
}

// day reads anything that names one day. Only "now" and lengths in hours give it a time as well.
func (c *cursor) day() (value, bool) {
	return c.longest((*cursor).deictic, (*cursor).written, (*cursor).holiday, (*cursor).namedWeekday, (*cursor).countedWeekday,
		(*cursor).nthInPeriod, (*cursor).edge, (*cursor).bareDay, (*cursor).offset, (*cursor).dayWithin, (*cursor).neighbour)
}

func (c *cursor) present() value {
	v := c.todayValue()
	v.fromNow = true
	return v
}

// now is the present to the second, where the clock is known.
func (c *cursor) now() value {
	v := c.present()
	if !c.ctx.NoClock {
		v.kind = DateTime
		v.setInstant(c.ctx.Now.Truncate(time.Second))
	}
	return v
}

func (c *cursor) deictic() (value, bool) {
	v, days := c.present(), 0
	switch {
	case c.take("now", "right now"):
		return c.now(), true
	case c.take("today", "todays", "tonight", "this morning", "this afternoon", "this evening"):
	case c.take("tomorrow", "tomorrows", "tommorow", "tomorow", "tommorrow", "tmrw", "tmr"):
		days = 1
	case c.take("yesterday", "yesterdays", "last night"):
		days = -1
	case c.take("overmorrow"):
		days = 2
	default:
		return v, false
	}
	c.shift(&v, value{length: Length{Days: days}}, 1)
	return v, true
}

// neighbour reads "the next working day", "the previous day" and "this day last year".
func (c *cursor) neighbour() (value, bool) {
	v := c.present()
	if c.take("this day", "this date", "the same date", "today") {
		n, ok := c.which()
		unit := units[c.peek().text]
		c.i++
		c.shift(&v, value{length: unit}, n)
		return v, ok && unit.Months+unit.Days > 0
	}
	c.take("the")
	way, _ := c.which()
	length := value{length: Length{Workdays: 1}}
	switch {
	case way == 0:
		return v, false
	case c.take(workdayNames...):
		if !c.ctx.NoHolidays {
			length.assume(HolidaysUnknown)
		}
	case c.take("weekday"):
	case c.at(c.i-1).text != "last" && c.take("day"):
		length.length = Length{Days: 1}
		length.assume(countedFromNow)
	default:
		return v, false
	}
	if way > 0 && c.take("after", "following") || way < 0 && c.take("before") {
		from, ok := c.nested((*cursor).day)
		if !ok {
			return v, false
		}
		v = from
	}
	c.shift(&v, length, way)
	return v, true
}

// dayWithin reads a period and then a day of it: "next month on the 5th", "in two weeks on Friday".
func (c *cursor) dayWithin() (value, bool) {
	start := c.i
	if weekday, ok := c.weekday(); ok {
		return c.weekdayWeeksAway(start, weekday)
	}
	v, ok := c.relativePeriod()
	c.take(",")
	c.take("on")
	if !ok || !c.take("the") || v.day.Month() != v.last.Month() || v.day.Day() != 1 || v.last.Day() < 28 {
		return v, false
	}
	day, ok := c.ordinal()
	if !ok || day > 31 {
		return v, false
	}
	v = exactDate(v.day.Year(), v.day.Month(), day)
	v.relative = true
	return v, true
}

// weekdayWeeksAway reads the rest of "Friday in two weeks" and "Friday three weeks ago".
func (c *cursor) weekdayWeeksAway(start int, weekday time.Weekday) (value, bool) {
	away, ok := c.offset()
	if !ok || !away.fromNow || away.length != (Length{Days: away.length.Days}) || away.length.Days%7 != 0 {
		return away, false
	}
	v := c.todayValue()
	c.inWeek(&v, weekday, away.length.Days/7)
	v.lean(false, c.since(start))
	return v, true
}
