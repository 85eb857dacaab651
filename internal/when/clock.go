package when

import (
	"slices"
	"time"
)

const hour = 3600

// timeOfDay reads "3 pm", "15:30", "half past nine" or "noon", and its zone. part is the word
// before it, which may be a part of the day.
func (c *cursor) timeOfDay(part string) (value, bool) {
	start := c.i
	v := c.todayValue()
	v.kind = TimeOfDay
	switch {
	case c.take("noon", "midday", "12 noon"):
		v.clock = 12 * hour
	case c.take("midnight", "12 midnight"):
		v.clock, v.leaned = 24*hour, "midnight was taken as the end of the day"
	default:
		if !c.clockFace(&v, part) {
			return v, false
		}
	}
	v.zone = c.zoneSuffix()
	if v.zone != nil {
		v.day = dayOf(c.ctx.Now.In(v.zone.Location))
	}
	return v, c.i > start
}

func (c *cursor) clockFace(v *value, part string) bool {
	start := c.i
	past, spoken := c.minutesPast()
	first := c.peek()
	hours, ok := c.integer(0, 24)
	if !ok || first.kind == digits && len(first.text) > 2 {
		return false
	}
	seconds, colon := c.afterHour(first)
	isTime := spoken || colon || c.take("oclock", "o clock")
	half := c.halfOfDay(part)
	if half == "am" && hours%12 < 6 && c.isNight(part) {
		half = "night"
	}
	switch {
	case half != "" && (hours < 1 || hours > 12):
		if !colon || hours > 12 == (half == "am") {
			return false
		}
	case half == "night":
		if hours %= 12; hours >= 6 {
			hours += 12
		} else {
			hours += 24
			v.assume("%q was taken as the small hours of the next day", c.since(start))
		}
	case half != "":
		if hours %= 12; half == "pm" {
			hours += 12
		}
	case !isTime && (c.at(start-1).text != "at" || seconds != 0 || c.numberGoesOn() || c.peek().kind != mark && !slices.Contains(afterHour, c.peek().text)):
		return false
	case hours >= 1 && hours <= 12 && first.text[0] != '0' && c.at(start-1).text != "t" && !(colon && hours >= 7):
		if hours < 7 {
			hours += 12
		}
		v.assume("%q was taken as %02d:%02d; add am or pm", c.since(start), (hours*hour+seconds+past)/hour, (hours*hour+seconds+past)/60%60)
	}
	if half != "" && !isTime && c.i == start+1 && c.at(start-1).text != "at" {
		return false // "tonight 3 people"
	}
	v.clock = hours*hour + seconds + past
	return hours != 24 || seconds == 0 || half == "night"
}

// afterHour are words that show "at 5" to be a time.
var afterHour = []string{"on", "today", "tomorrow", "tonight", "next", "this", "and", "or", "with", "for", "in", "sharp"}

// minutesPast reads "quarter to" and "ten past", as seconds from the hour.
func (c *cursor) minutesPast() (seconds int, ok bool) {
	start, minutes := c.i, 15
	switch {
	case c.take("half past"):
		return 30 * 60, true
	case c.take("a quarter", "quarter"):
	default:
		minutes, _ = c.integer(1, 29)
		// "5 to 6" is a range.
		if !c.take("minutes") && c.peek().text == "to" && (c.at(start).kind != spelled || minutes%5 != 0 || minutes == 5 || minutes == 10 && !c.whole) {
			minutes = 0
		}
	}
	switch {
	case minutes > 0 && c.take("past"):
		return minutes * 60, true
	case minutes > 0 && c.take("to"):
		return -minutes * 60, true
	}
	c.i = start
	return 0, false
}

// afterHour reads ":30", ":30:15", the ".30" of "3.30 pm" or the "thirty" of "three thirty pm".
func (c *cursor) afterHour(first token) (seconds int, colon bool) {
	start := c.i
	for _, scale := range []int{60, 1} {
		next := c.at(c.i + 1)
		if next.kind != digits || len(next.text) != 2 || next.number > 59 || !c.takeGlued(":") && (colon || !c.takeGlued(".")) {
			break
		}
		colon = c.at(start).text == ":"
		seconds += int(next.number) * scale
		c.i++
	}
	if c.i == start+4 && colon && c.at(c.i+1).kind == digits && c.at(c.i+1).number == 0 && c.takeGlued(".") {
		c.i++ // the .000 of a timestamp
	}
	if c.i == start && first.kind == spelled && c.peek().kind == spelled {
		minutes, _ := c.integer(10, 59)
		seconds = minutes * 60
	}
	return seconds, colon
}

// isNight reports whether the word before a time, or the day after it, names a night.
func (c *cursor) isNight(part string) bool {
	return slices.ContainsFunc([]string{part, c.peek().text, c.at(c.i + 1).text, c.at(c.i + 2).text}, func(word string) bool {
		return word == "night" || word == "tonight"
	})
}

// halfOfDay returns "am", "pm", "night" or nothing.
func (c *cursor) halfOfDay(part string) string {
	switch {
	case c.take("am", "a . m .", "a . m", "in the morning"):
		return "am"
	case c.take("pm", "p . m .", "p . m", "in the afternoon", "in the evening"):
		return "pm"
	case c.take("at night"):
		return "night"
	}
	if part == "" {
		if part = c.peek().text; part == "this" || part == "tomorrow" || part == "yesterday" {
			part = c.at(c.i + 1).text
		}
	}
	return map[string]string{"morning": "am", "afternoon": "pm", "evening": "pm", "night": "night", "tonight": "night"}[part]
}

func (v *value) setInstant(t time.Time) {
	v.exact, v.day, v.clock = t, dayOf(t), t.Hour()*hour+t.Minute()*60+t.Second()
}

// instant finds when the zone's clocks show the value's day and time, which may be never or twice.
func (c *cursor) instant(v *value) time.Time {
	if !v.exact.IsZero() {
		return v.exact
	}
	place := c.ctx.Now.Location()
	if v.zone != nil {
		place = v.zone.Location
	}
	face := v.day.Add(time.Duration(v.clock) * time.Second)
	var shown []time.Time
	for _, days := range []int{-1, 1} {
		_, offset := face.AddDate(0, 0, days).In(place).Zone()
		t := face.Add(-time.Duration(offset) * time.Second).In(place)
		if _, actual := t.Zone(); actual == offset && !slices.ContainsFunc(shown, t.Equal) {
			shown = append(shown, t)
		}
	}
	const layout = "15:04 on " + longDate
	if len(shown) == 0 {
		v.fail("the clocks in %s skip %s; give a time before or after the change", place, face.Format(layout))
		return face
	}
	if len(shown) > 1 {
		v.assume("the clocks in %s show %s twice; the first was taken", place, face.Format(layout))
	}
	if v.zone != nil {
		v.assumptions = slices.Concat(v.assumptions, v.zone.Assumptions(shown[0]))
	}
	return shown[0]
}
