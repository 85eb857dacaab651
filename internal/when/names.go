package when

import (
	"strings"
	"time"
)

var (
	monthNames = map[string]time.Month{
		"january": 1, "february": 2, "march": 3, "april": 4, "may": 5, "june": 6, "july": 7, "august": 8,
		"september": 9, "october": 10, "november": 11, "december": 12,
		"jan": 1, "feb": 2, "mar": 3, "apr": 4, "jun": 6, "jul": 7, "aug": 8, "sep": 9, "sept": 9, "oct": 10, "nov": 11, "dec": 12,
		"janurary": 1, "janaury": 1, "febuary": 2, "feburary": 2, "agust": 8, "septmber": 9, // common slips
	}
	weekdayNames = map[string]time.Weekday{
		"sunday": 0, "monday": 1, "tuesday": 2, "wednesday": 3, "thursday": 4, "friday": 5, "saturday": 6,
		"sun": 0, "mon": 1, "tue": 2, "tues": 2, "wed": 3, "weds": 3, "thu": 4, "thur": 4, "thurs": 4, "fri": 5, "sat": 6,
		"wensday": 3, "wendesday": 3, "thurday": 4,
	}
)

// Weekday returns the day that a word such as "Friday", "fri" or "Fridays" names.
func Weekday(name string) (time.Weekday, bool) {
	name = strings.ToLower(name)
	if strings.HasSuffix(name, "days") {
		name = name[:len(name)-1]
	}
	weekday, ok := weekdayNames[name]
	return weekday, ok
}

func (c *cursor) month() (time.Month, bool) {
	month, ok := monthNames[c.peek().text]
	if ok {
		c.takeName()
	}
	return month, ok
}

func (c *cursor) weekday() (time.Weekday, bool) {
	weekday, ok := weekdayNames[c.peek().text]
	if ok {
		c.takeName()
	}
	return weekday, ok
}

// takeName consumes a name, with the full stop of an abbreviation that a number follows.
func (c *cursor) takeName() {
	name := c.peek().text
	c.i++
	short := len(name) == 3 && name != "may" || name == "sept" || name == "tues" || name == "thurs"
	if short && c.peek().text == "." && (c.at(c.i+1).kind == digits || c.at(c.i+1).text == ",") {
		c.i++
	}
}

// which reads "this", "next" or "last" as 0, 1 or -1.
func (c *cursor) which() (int, bool) {
	switch {
	case c.take("next", "this coming", "this upcoming", "this next", "coming", "upcoming", "following"):
		return 1, true
	case c.take("last", "this past", "this last", "past", "previous", "most recent"):
		return -1, true
	}
	return 0, c.take("this", "current")
}

func (ctx Context) region() string {
	name, _, _ := strings.Cut(ctx.Locale, ".")
	if i := strings.LastIndexAny(name, "-_"); i >= 0 {
		return strings.ToUpper(name[i+1:])
	}
	return ""
}

// order is empty for a locale that has both orders in use, or puts the year first.
func (ctx Context) order() Order {
	if ctx.Order != "" {
		return ctx.Order
	}
	switch ctx.region() {
	case "US", "PR", "GU":
		return MonthFirst
	case "", "CA", "PH", "ZA", "KE", "CN", "JP", "KR", "TW", "HU", "LT", "MN", "IR":
		return ""
	}
	return DayFirst
}
