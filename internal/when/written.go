package when

import (
	"cmp"
	"slices"
	"strings"
	"time"
)

// written reads a date that is spelt out, with the weekday that may stand before or after it.
func (c *cursor) written() (value, bool) {
	c.take("this", "next")
	weekday, named := c.weekday()
	if named {
		c.take(",")
	} else if t := c.at(c.i - 1).text; c.i > 0 && (t == "this" || t == "next") {
		return value{}, false
	}
	start := c.i
	v, ok := c.longest((*cursor).numeric, (*cursor).monthThenDay, (*cursor).dayThenMonth, (*cursor).yearThenMonth)
	if !ok {
		return v, false
	}
	if named && v.floating && v.day.Weekday() != weekday && v.err == nil {
		for _, years := range []int{1, -1} { // the weekday tells which year is meant
			if other := addMonths(v.day, 12*years); other.Weekday() == weekday && other.Day() == v.day.Day() {
				v.day, v.assumptions = other, nil
				v.assume("%q was taken as %s", c.since(start), other.Format(longDate))
				break
			}
		}
	}
	if named && v.day.Weekday() != weekday {
		v.assume("%s is a %s, not a %s; the date was followed", v.day.Format(longDate), v.day.Weekday(), weekday)
	}
	v.literal = true
	return v, true
}

func exactDate(year int, month time.Month, day int) value {
	v := value{kind: Date, day: date(year, month, day)}
	if day > daysIn(year, month) {
		v.fail("%s %d has only %d days", month, year, daysIn(year, month))
	}
	return v
}

func (c *cursor) dayOfMonth() (int, bool) {
	t := c.peek()
	day := int(t.number)
	if t.kind < digits || t.kind == digits && len(t.text) > 2 || day < 1 || day > 31 || float64(day) != t.number {
		return 0, false
	}
	c.i++
	return day, true
}

// countsSomething reports whether the number just read belongs to what follows, as in "3 pm" and "2000 days".
func (c *cursor) countsSomething() bool {
	_, isUnit := units[strings.TrimSuffix(c.peek().text, "s")]
	return c.numberGoesOn() || !c.at(c.i-1).ordinal && (isUnit || slices.Contains([]string{"am", "pm", "oclock"}, c.peek().text))
}

func (c *cursor) monthThenDay() (value, bool) {
	start := c.i
	month, ok := c.month()
	if !ok {
		return value{}, false
	}
	joined := c.takeGlued("-", "/")
	c.take("the")
	day, ok := c.dayOfMonth()
	if !ok || !joined && c.at(c.i-2).text != "." && c.countsSomething() {
		return value{}, false
	}
	return c.inYear(start, joined, func(year int) value { return exactDate(year, month, day) }), true
}

func (c *cursor) dayThenMonth() (value, bool) {
	start := c.i
	c.take("the")
	first := c.peek()
	day, ok := c.dayOfMonth()
	if !ok {
		return value{}, false
	}
	joined := c.takeGlued("-", "/", ".") || c.peek().glued
	of := c.take("of", "day of") || c.peek().glued && c.take(".")
	verb := c.peek().text == "may" && !c.capitalised(c.i) && first.kind == spelled && !of && !c.whole // "the first may be"
	month, ok := c.month()
	if !ok || verb {
		return value{}, false
	}
	return c.inYear(start, joined, func(year int) value { return exactDate(year, month, day) }), true
}

// yearThenMonth reads "2025 March 3", and "2025/3/Mar" too, since the name leaves no doubt.
func (c *cursor) yearThenMonth() (value, bool) {
	year, ok := c.fullYear()
	if !ok {
		return value{}, false
	}
	c.take("-", "/", ".", ",")
	month, named := c.month()
	c.takeGlued("-", "/", ".")
	day, ok := c.dayOfMonth()
	if ok && !named {
		c.takeGlued("-", "/", ".")
		month, named = c.month()
	}
	if !ok || !named || c.countsSomething() || c.peek().kind == digits && len(c.peek().text) == 4 {
		return value{}, false
	}
	return exactDate(year, month, day), true
}

// numeric reads 2025-03-04, 20250304, 03/04/2025, 3.4.25 and 3/4.
func (c *cursor) numeric() (value, bool) {
	start := c.i
	var parts []token
	separator := c.at(c.i + 1).text
	for c.peek().kind == digits && !c.peek().ordinal {
		parts = append(parts, c.peek())
		c.i++
		if len(parts) > 3 || c.at(c.i+1).kind != digits || !strings.Contains("/-.", separator) || !c.takeGlued(separator) {
			break
		}
	}
	n := func(i int) int { return int(parts[i].number) }
	switch {
	case len(parts) == 1 && len(parts[0].text) == 8 && c.whole:
		return yearFirst(n(0)/10000, n(0)/100%100, n(0)%100)
	case len(parts) == 3 && len(parts[0].text) == 4 && len(parts[1].text) <= 2 && len(parts[2].text) <= 2:
		return yearFirst(n(0), n(1), n(2))
	case len(parts) < 2 || len(parts) > 3 || len(parts[0].text) > 2 || len(parts[1].text) > 2:
		return value{}, false
	case len(parts) == 2 && (separator != "/" || c.countsSomething() || c.peek().text == "of"):
		return value{}, false
	case len(parts) == 3 && len(parts[2].text) != 2 && len(parts[2].text) != 4:
		return value{}, false
	}
	month, day, proved := n(0), n(1), Order("")
	if min(month, day) < 1 || min(month, day) > 12 || max(month, day) > 31 {
		return value{}, false
	}
	if month > 12 {
		proved = DayFirst
	} else if day > 12 {
		proved = MonthFirst
	}
	text := c.since(start)
	settled := cmp.Or(proved, c.statedOrder(), c.ctx.order())
	// Those who write dates with points put the day first.
	if likely := cmp.Or(settled, c.ctx.LikelyOrder); likely == DayFirst || likely == "" && separator == "." {
		month, day = day, month
	}
	in := func(year int) value { return exactDate(year, time.Month(month), day) }
	var v value
	switch {
	case len(parts) == 2:
		v = c.inYear(start, false, in)
	case len(parts[2].text) == 2:
		v = c.inShortYear(n(2), in)
	default:
		v = in(n(2))
	}
	if v.order = proved; settled == "" && month != day {
		v.assume("%s was read as %d %s, not %d %s; name the month or set a locale", text, day, time.Month(month), month, time.Month(day))
	}
	return v, true
}

func yearFirst(year, month, day int) (value, bool) {
	if month < 1 || month > 12 || day < 1 || day > 31 {
		return value{}, false
	}
	return exactDate(year, time.Month(month), day), true
}

// statedOrder reads the "(DD/MM/YYYY)" that may explain a date.
func (c *cursor) statedOrder() Order {
	switch {
	case c.take("( dd / mm / yyyy )", "( dd / mm / yy )", "( dd / mm )", "( dd . mm . yyyy )", "( dd - mm - yyyy )", "( day first )"):
		return DayFirst
	case c.take("( mm / dd / yyyy )", "( mm / dd / yy )", "( mm / dd )", "( mm - dd - yyyy )", "( month first )"):
		return MonthFirst
	}
	return ""
}

// bareDay reads "the 15th" and "Friday the 13th", which leave the month open.
func (c *cursor) bareDay() (value, bool) {
	start := c.i
	weekday, named := c.weekday()
	if named {
		c.take(",")
	}
	article := c.take("the")
	t := c.peek()
	day, ok := c.dayOfMonth()
	ends := c.peek().kind == mark && c.peek().text != "-" || slices.Contains(afterDay, c.peek().text) ||
		c.peek().text == "of" && (c.at(c.i+1).text == "each" || c.at(c.i+1).text == "every")
	if !ok || c.countsSomething() || !named && (!t.ordinal || !ends || !c.whole && (!article || t.kind == spelled && c.at(start-1).text != "on")) {
		return value{}, false
	}
	if named && !t.ordinal && !ends {
		return value{}, false
	}
	// The nearest month that has such a day, on the side that the lean asks for. 14 months bring any Friday the 13th.
	way, sure := c.ctx.side()
	for distance := range 30 {
		first := date(c.today.Year(), c.today.Month()+time.Month(distance*cmp.Or(way, 1)), 1)
		v := exactDate(first.Year(), first.Month(), day)
		if v.err != nil || named && v.day.Weekday() != weekday || daysBetween(c.today, v.day)*way < 0 {
			continue
		}
		v.floating = true
		v.lean(sure && distance == 0, c.since(start))
		return v, true
	}
	return value{}, false
}

// afterDay are words that show "the 15th" to be a date, where "the 15th floor" is none.
var afterDay = strings.Fields("at and or to from until till by for if so but is was will please plus minus")
