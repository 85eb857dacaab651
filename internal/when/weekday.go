package when

import (
	"cmp"
	"slices"
	"time"
)

func (c *cursor) todayValue() value { return value{kind: Date, day: c.today, relative: true} }

// namedWeekday reads "Friday", "next Friday", "Friday next week" and their like.
func (c *cursor) namedWeekday() (value, bool) {
	start := c.i
	article := c.take("the")
	qualifier := c.i
	which, qualified := c.which()
	words := ""
	if qualified {
		words = c.at(c.i - 1).text
	}
	inWeek := qualified && c.take("week", "weeks")
	if inWeek {
		c.take("on", ",")
	}
	name := c.peek().text
	everyday := slices.Contains([]string{"sat", "sun", "wed", "mon"}, name) && !c.capitalised(c.i)
	weekday, ok := c.weekday()
	if !ok || everyday && !qualified && !c.whole {
		return value{}, false
	}
	if end := c.i; !inWeek {
		c.take("of", "in", ",")
		c.take("the")
		if n, ok := c.which(); ok && c.take("week") {
			which, inWeek = n, true
		} else if c.i = end; c.take("the week after next", "of the week after next") {
			which, inWeek = 2, true
		}
	}
	v := c.todayValue()
	switch {
	case inWeek:
		c.inWeek(&v, weekday, which)
		if weekday == time.Sunday || c.today.Weekday() == time.Sunday {
			v.assume("weeks were taken to start on Monday")
		}
	case !qualified && c.take("after next", "before last"):
		c.inWeek(&v, weekday, map[string]int{"next": 2, "last": -2}[c.at(c.i-1).text])
		v.lean(false, c.since(start))
	case !qualified && article:
		return value{}, false
	case !qualified:
		c.bareWeekday(&v, weekday, start)
	case which == 0:
		c.thisWeekday(&v, weekday, start)
	case words == "next" || words == "last" || words == "following" || words == "previous":
		c.inWeek(&v, weekday, which)
		nearest := seek(c.today, weekday, which)
		if article || c.at(qualifier).text == "this" {
			v = c.todayValue()
			v.seek(weekday, which)
		}
		// Some mean the nearest such day, and some the one in the neighbouring week, which for some starts on Sunday.
		if !v.day.Equal(nearest) || article || words == "following" || c.today.Weekday() == time.Sunday && weekday != time.Sunday ||
			which < 0 && weekday == time.Sunday && c.today.Weekday() != time.Sunday {
			v.assume("%q was taken as %s; some mean a week earlier or later", c.since(start), v.day.Format(longDate))
		}
	default:
		v.seek(weekday, which)
	}
	return v, true
}

func (c *cursor) inWeek(v *value, weekday time.Weekday, weeks int) {
	v.addDays(daysBetween(c.today, monday(c.today)) + 7*weeks - 1)
	v.seek(weekday, 1)
}

func (c *cursor) bareWeekday(v *value, weekday time.Weekday, start int) {
	way, sure := c.ctx.side()
	if weekday != c.today.Weekday() || way != 0 && c.ctx.Lean != Present {
		v.seek(weekday, cmp.Or(way, 1))
	}
	v.floating = true
	v.lean(sure && weekday != c.today.Weekday(), c.since(start))
	if way > 0 {
		v.leaned = "" // "two weeks from Friday" counts from the coming one
	}
}

func (c *cursor) thisWeekday(v *value, weekday time.Weekday, start int) {
	c.inWeek(v, weekday, 0)
	way, _ := c.ctx.side()
	passed := v.day.Before(c.today)
	if passed && (way > 0 || way == 0 && c.today.Weekday() == time.Sunday) {
		v.addDays(7)
	}
	if passed || way < 0 || weekday == c.today.Weekday() {
		v.lean(false, c.since(start))
	}
}

// countedWeekday reads "the second Friday after 3 March", "two Sundays from now" and "three Mondays ago".
func (c *cursor) countedWeekday() (value, bool) {
	start := c.i
	ahead := c.take("in")
	c.take("the")
	n, counted := c.integer(1, 1000)
	var way int
	if !counted {
		if way, _ = c.which(); way == 0 {
			n, _ = c.ordinal()
		}
	}
	weekday, ok := Weekday(c.peek().text)
	if !ok || ahead && !counted {
		return value{}, false
	}
	c.i++
	v, including := c.todayValue(), c.take("on or")
	switch {
	case ahead || counted && c.take("from now"):
		way = 1
	case counted && c.take("ago"):
		way = -1
	case c.take("after", "following") || counted && c.take("from"):
		way = 1
		v, ok = c.nested((*cursor).day)
	case c.take("before", "preceding", "prior to"):
		way = -1
		v, ok = c.nested((*cursor).day)
	default:
		return value{}, false
	}
	if !ok {
		return value{}, false
	}
	if including {
		v.addDays(-way)
	}
	v.doubtLean()
	v.seek(weekday, way*max(n, 1))
	v.fromNow, v.length = false, Length{}
	if counted && c.today.Weekday() != weekday {
		v.lean(false, c.since(start)) // some do not count the one in this week
	}
	return v, true
}
