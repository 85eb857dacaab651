package when

import "fmt"

// fullYear reads 1999, "nineteen ninety-nine", "twenty oh five" or "two thousand and five".
func (c *cursor) fullYear() (int, bool) {
	start, t := c.i, c.peek()
	if t.kind == spelled {
		if century, ok := c.integer(15, 21); ok {
			c.takeGlued("-")
			low, high := 10, 99
			if c.take("oh", "o") {
				low, high = 1, 9
			}
			if c.peek().kind == spelled {
				if rest, ok := c.integer(low, high); ok {
					return century*100 + rest, true
				}
			}
			c.i = start
			return 0, false
		}
	}
	if t.kind == digits && len(t.text) != 4 {
		return 0, false
	}
	return c.integer(1000, 9999)
}

// inYear reads the year that may follow a day or month, and finds the date in that year. If the
// parts are joined, as in 3-Mar-25, the year may have two digits.
func (c *cursor) inYear(start int, joined bool, in func(year int) value) value {
	end := c.i
	if joined && (c.takeGlued("-", "/", ".") || c.peek().glued) || c.take("'", ", '") {
		if t := c.peek(); t.kind == digits && len(t.text) == 2 && !t.ordinal {
			c.i++
			return c.inShortYear(int(t.number), in)
		}
	}
	c.take(",")
	c.take("of", "in", "for")
	c.take("the year")
	if year, ok := c.fullYear(); ok && !c.countsSomething() {
		return in(year)
	}
	c.i = end
	c.take(",")
	c.take("of", "in")
	if n, ok := c.which(); ok && c.take("year") {
		v := in(c.today.Year() + n)
		v.relative = true
		return v
	}
	c.i = end
	return c.inOpenYear(c.since(start), in)
}

func (c *cursor) inShortYear(short int, in func(year int) value) value {
	const ahead = 30 // years; a later one is taken to be past
	latest := c.today.Year() + ahead
	year := latest - ((latest-short)%100+100)%100
	v := in(year)
	if distance := year - c.today.Year(); c.ctx.order() == "" || distance < -10 || distance > 10 {
		v.assume("%02d was taken as the year %d", short, year)
	}
	return v
}

// side returns -1 for the past, 1 for the future and 0 for neither, and whether that is known.
func (ctx Context) side() (way int, sure bool) {
	switch ctx.Lean {
	case Future, Present, LikelyFuture:
		return 1, ctx.Lean != LikelyFuture
	case Past, LikelyPast:
		return -1, ctx.Lean == Past
	}
	return 0, false
}

func (c *cursor) inOpenYear(text string, in func(year int) value) value {
	way, sure := c.ctx.side()
	v := c.nearestYear(way, 0, in)
	v.floating = true
	// "Until Christmas", said on the day, may mean no time or a year.
	v.lean(sure && (v.day.Year() == c.today.Year() || c.ctx.Lean != Present) && (c.ctx.Lean == Present || !v.day.Equal(c.today)), text)
	return v
}

// nearestYear returns the first occurrence that lies at least so many days to one side of today.
func (c *cursor) nearestYear(way, least int, in func(year int) value) value {
	v := in(c.today.Year())
	for years := 0; way != 0 && years <= 8; years++ { // leap days can be eight years apart
		other := in(c.today.Year() + way*years)
		reach := other.day
		if other.kind == Period && way > 0 && least == 0 || other.kind == Period && way < 0 && least > 0 {
			reach = other.last
		}
		if other.err == nil && daysBetween(c.today, reach)*way >= least {
			return other
		}
	}
	return v
}

// lean records how an open year, month or week was filled in.
func (v *value) lean(sure bool, text string) {
	layout := longDate
	if v.kind == Period {
		layout = "January 2006"
	}
	if v.leaned = fmt.Sprintf("%q was taken as %s", text, v.day.Format(layout)); !sure {
		v.doubtLean()
	}
}

func (v *value) doubtLean() {
	if v.leaned != "" {
		v.assume("%s", v.leaned)
		v.leaned = ""
	}
}

// recurring applies "this", "next" or "last" to what comes once a year.
func (c *cursor) recurring(start, which int, in func(year int) value) value {
	v := c.nearestYear(which, 1, in)
	v.relative = true
	end := v.day
	if v.kind == Period {
		end = v.last
	}
	// "Last Easter" in the same year is clear enough; "next March" in January and "this Easter" in December are not.
	if which == 0 && end.Before(c.today) || which > 0 && v.day.Year() == c.today.Year() ||
		which < 0 && v.day.Year() == c.today.Year() && v.kind == Period {
		v.lean(false, c.since(start))
	}
	return v
}
