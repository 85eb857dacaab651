// Package when reads English phrases for dates, times of day and lengths of time.
//
// It never guesses in silence: where conventions differ, a Phrase names what was assumed. Dates are
// Gregorian, in the years 1 to 9999. The work is linear in the text, and safe for concurrent use.
package when

import (
	"slices"
	"time"
)

// A Context is what a phrase is resolved against. Only Now is required.
type Context struct {
	Now    time.Time // the present, in the zone of any phrase that names none
	Locale string    // such as en-GB; settles the order of day and month, and some zones
	Lean   Lean      // which "Friday" or "3 March" is meant

	Order       Order // overrides the locale's
	LikelyOrder Order // taken, as an assumption, if nothing settles it; default MonthFirst

	NoClock    bool // only the date of Now is known
	NoHolidays bool // every Monday to Friday is a working day
}

// A Lean says on which side of the present a date with no year, or a bare weekday, lies.
type Lean string

// The leans. With none, such a date is taken in this year and a weekday is the coming one.
const (
	Future       Lean = "future"
	Past         Lean = "past"
	Present      Lean = "present"       // as Future, but a date that has passed this year is an assumption
	LikelyFuture Lean = "likely_future" // as Future, but always an assumption
	LikelyPast   Lean = "likely_past"
)

// An Order says how to read 03/04/2025.
type Order string

// The orders.
const (
	MonthFirst Order = "mdy"
	DayFirst   Order = "dmy"
)

// A Kind says what a phrase names.
type Kind int

// The kinds of phrase.
const (
	Date      Kind = iota + 1 // "next Friday"
	TimeOfDay                 // "3 pm", taken to be today
	DateTime                  // "tomorrow at noon", "in 2 hours"
	Duration                  // "90 minutes"
	Period                    // "next week", "March 2025"
)

// A Phrase is a stretch of text and what it means.
type Phrase struct {
	Kind       Kind
	Start, End int // byte offsets
	Text       string

	// Time is in the zone that the phrase names, or else in that of Now. For a Date or a Period it
	// is the start of the day.
	Time time.Time
	Last time.Time // the last day of a Period

	// Length is that of a Duration, or for a phrase with FromNow its signed distance from the present.
	Length Length

	FromNow  bool  // it is the present moved by Length, as "today" and "a week ago" are
	Relative bool  // it depends on the present in any way
	Floating bool  // it leaves the year, month or week open, as "3 March" and "Friday" do
	Literal  bool  // it spells out a date, with nothing to work out
	Zoned    bool  // it names a time zone
	Order    Order // the order that its digits prove, as those of 25/12/2025 do

	Assumptions []string // choices made where conventions differ; the user may have meant otherwise
	Notes       []string // worth telling, but not in doubt
	Err         error    // it names what does not exist, such as 30 February; Time is then unset

	steps []step
}

// Find returns every phrase in text, in order and without overlap, each as long as it can be.
func Find(text string, ctx Context) []Phrase {
	var found []Phrase
	for c := newCursor(text, ctx); c.i < len(c.tokens); {
		start := c.i
		if v, ok := c.phrase(); ok {
			found = append(found, c.finish(v, start))
		} else {
			c.i = start + 1
		}
	}
	return found
}

// Parse returns the phrase that makes up the whole of text, a leading "on" or "at" aside.
func Parse(text string, ctx Context) (Phrase, bool) {
	c := newCursor(text, ctx)
	c.whole = true
	c.take("on", "at")
	start := c.i
	v, ok := c.phrase()
	if !ok || c.i < len(c.tokens) {
		return Phrase{}, false
	}
	return c.finish(v, start), true
}

func (c *cursor) phrase() (value, bool) {
	if t := c.peek(); t.kind == mark || t.kind == digits && c.continuesNumber() {
		return value{}, false
	}
	return c.longest((*cursor).moment, (*cursor).barePeriod, (*cursor).bareLength)
}

func (c *cursor) finish(v value, start int) Phrase {
	var at, last time.Time
	switch {
	case v.kind == Duration:
	case v.hasClock():
		at = c.instant(&v)
	default:
		at = startOfDay(v.day, c.ctx.Now.Location())
		if v.kind == Period {
			last = startOfDay(v.last, c.ctx.Now.Location())
		}
	}
	if v.kind != Duration && (at.Year() < 1 || at.Year() > 9999) {
		v.fail("the date is outside the years 1 to 9999")
	}
	if v.kind != Duration && at.Year() < 1753 {
		v.assume("the Gregorian calendar was used, though some countries still had the Julian one in %d", at.Year())
	}
	if v.err != nil {
		at, last = time.Time{}, time.Time{}
	}
	from, to := c.tokens[start].start, c.tokens[c.i-1].end
	return Phrase{
		Kind: v.kind, Start: from, End: to, Text: c.text[from:to], Time: at, Last: last, Length: v.length,
		FromNow: v.fromNow, Relative: v.relative || v.floating, Floating: v.floating, Literal: v.literal, Zoned: v.zone != nil,
		Order: v.order, Assumptions: slices.Compact(v.assumptions), Notes: v.notes, Err: v.err, steps: v.steps,
	}
}
