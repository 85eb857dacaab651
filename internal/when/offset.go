package when

import (
	"slices"
	"strings"
	"time"
)

const countedFromNow = "the phrase does not say what it counts from, so the present was taken"

// offset reads "in 3 days", "3 days ago", "a week from Friday" and "the day after tomorrow".
func (c *cursor) offset() (value, bool) {
	lead := c.peek().text
	ahead := c.take("in", "after", "within")
	c.take("exactly", "another")
	length, ok := c.try((*cursor).bareLength)
	if !ok {
		c.take("the")
		if length.length = (Length{Days: 1}); ahead || !c.take("day", "night") || c.peek().text != "after" && c.peek().text != "before" {
			return value{}, false
		}
	}
	c.take("' time", "time")
	c.take("away")
	v, way, end := c.present(), 1, c.i
	if length.length.Seconds != 0 {
		v = c.now()
	}
	link := c.peek().text
	switch {
	case !ahead && c.take("ago from today", "ago from now", "ago today", "ago", "back"):
		way = -1
	case c.take("from now", "hence"):
	case !ahead && c.take("before", "prior to", "earlier than", "ahead of", "preceding"):
		way = -1
		fallthrough
	case c.take("after", "from", "following", "later than", "past", "starting from", "counting from") ||
		length.length.Days%7 == 0 && length.length.Days > 0 && slices.Contains(afterWeeks, c.at(c.i+1).text) && c.take("on"):
		if from, ok := c.nested((*cursor).dayOrTime); ok {
			if v = from; v.fromNow && v.length == (Length{}) && v.hasClock() && length.length.Seconds == 0 {
				v = c.present() // "3 days after now" is a day
			}
			if link == "on" && ahead {
				v.assume("the weeks were counted from that weekday")
			}
			break
		}
		if c.i = end; !ahead && (!c.whole || link != "before" && link != "after" || !c.take(link)) {
			return value{}, false
		}
		v.assume(countedFromNow)
	case !ahead && c.take("later", "earlier", "afterwards"):
		if link == "earlier" {
			way = -1
		}
		if !c.ctx.NoClock { // a story that sets the present counts from it
			v.assume(countedFromNow)
		}
	case lead == "within":
		v.assume("a time within a span was taken as its end")
	case lead == "after":
		v.assume(countedFromNow)
	case !ahead && c.at(c.i-1).text != "away":
		return value{}, false
	}
	c.shift(&v, length, way)
	return v, true
}

var afterWeeks = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")

func endsMonth(day time.Time) bool { return day.AddDate(0, 0, 1).Day() == 1 }

// shift moves a value by months, then days, then working days, then time.
func (c *cursor) shift(v *value, by value, way int) {
	length := by.length.Times(way)
	v.absorb(by)
	v.doubtLean()
	if v.fromNow {
		v.length = v.length.Plus(length)
	}
	if !v.hasClock() && length.Seconds%secondsPerDay == 0 {
		length.Days, length.Seconds = length.Days+length.Seconds/secondsPerDay, 0
	}
	if from := v.day; length.Months != 0 {
		if v.move(step{op: byMonths, n: length.Months}); v.day.Day() != from.Day() {
			v.notes = append(slices.Clip(v.notes), v.day.Format("January 2006")+" is too short for the same day, so its last day was taken")
		}
		if endsMonth(from) && !endsMonth(v.day) && slices.ContainsFunc(c.tokens[:min(c.i, len(c.tokens))], func(t token) bool { return t.text == "end" || t.text == "last" }) {
			v.assume("the day of the month was kept, though the end of %s may be meant", v.day.Format("January 2006"))
		}
	}
	if length.Days != 0 {
		v.addDays(length.Days)
	}
	if length.Workdays != 0 {
		v.move(step{op: byWorkdays, n: length.Workdays})
	}
	if v.kind == TimeOfDay && length != (Length{Seconds: length.Seconds}) {
		v.kind = DateTime
	}
	if length.Seconds == 0 {
		return
	}
	if !v.hasClock() {
		v.kind = DateTime
		v.assume("the hours were counted from the start of %s", v.day.Format(longDate))
	}
	from := c.instant(v)
	to := from.Add(time.Duration(length.Seconds) * time.Second)
	v.setInstant(to)
	v.literal, v.steps = false, append(slices.Clip(v.steps), step{op: bySeconds, n: length.Seconds, from: from, to: to})
}
