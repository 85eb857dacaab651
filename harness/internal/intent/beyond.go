package intent

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"tandem/internal/lazy"
	"tandem/internal/when"
	"tandem/skills"
)

// recurring words ask for more than one occurrence.
const recurring lexicon = "every each hourly daily nightly weekly biweekly fortnightly monthly quarterly yearly annually " +
	"recurring repeating repeatedly twice weeks months weekdays weekends"

var (
	recursAtEnd = lazy.Regexp(`(?i)\b(?:(?:every|each) (?:\w+ )?(?:hour|\w*day|morning|evening|night|week|month|year)s?\b|` +
		`(?:hourly|daily|nightly|weekly|fortnightly|monthly|yearly|annually|on (?:\w+days|weekends))\W*$)`)

	zoned = lazy.Regexp(`(?:\d|(?i:\d\s*[ap]\.?m\.?|noon|midnight))\s*\(?((?:UTC|GMT)(?:\s?[+-]\d+)?|Z\b|\+\d\d:?\d\d|[ECMP]T\b|(?i:[ECMP][SD]T|[CEW]ES?T|[BIJK]ST|AE[SD]T|SGT|HKT|NZ[SD]T)\b|` +
		`(?i:pacific|eastern|central|mountain)\b|(?:in )?(?:(?:\p{Lu}\p{L}+ ){1,2}|their |his |her )time\b)`)

	notAtEnd = lazy.Regexp(`(?i)\b(?:to|at|in|on) the (?:top|start|beginning|front|middle)\b|\bas the first line\b`)
	asDraft  = lazy.Regexp(`(?i)\bdraft (?:e?mail|message|reply)\b|\bas (?:a )?draft\b|\bfor (?:my (?:approval|review)|me to (?:approve|review|check|send))\b`)
	attaches = lazy.Regexp(`(?i)\b(?:attach(?:ed|ing)?|(?:as|with) (?:an? |the )?attachments?)\b`)
)

// beyond objects to a wish that the tool would only seem to meet.
func (c *Clause) beyond(t *Tool) string {
	text := c.task.bare[c.start:c.end]
	own := c.task.bare[c.start:max(c.start, c.said.start)]
	if c.saidBy == "" || c.saidBy == `"` {
		own = text
	}
	next := c.after(c.verb.span)
	switch {
	case t.act == Send && !t.nouns["draft"] && t.Effect == skills.UnrecoverableEmission && asDraft().MatchString(own) && c.verb.lower != "send":
		return t.Name + " would send it, and a draft is asked for"
	case t.act == Send && attaches().MatchString(own) && !attaches().MatchString(t.Description) && !bytes.Contains(t.Schema, []byte("attach")):
		return t.Name + " cannot attach a file"
	case t.act == Remind && !t.takes(Person) && c.verb.lower == "remind" && next.capital() && !idle(next.lower) && !marked(c.marks, next):
		return fmt.Sprintf("%s reminds only you; send %s a message instead", t.Name, next.text)
	case t.act == Remind && recursAtEnd().MatchString(text):
		return t.Name + " cannot repeat; name each day in a sentence of its own"
	case t.act == Extend && notAtEnd().MatchString(own):
		return t.Name + " adds only at the end"
	case t.takes(Date, Clock):
		return cmp.Or(c.otherZone(text), c.noSuchDay(own))
	}
	return ""
}

// noSuchDay is for "31 April", in whose place a model would put some day that exists.
func (c *Clause) noSuchDay(text string) string {
	for _, p := range when.Find(text, c.task.context()) {
		if at := (word{span: span{c.start + p.Start, c.start + p.End}}); p.Err != nil && !marked(c.marks, at) {
			return fmt.Sprintf("code cannot read %q: %v", p.Text, p.Err)
		}
	}
	return ""
}

func (c *Clause) otherZone(text string) string {
	_, offset := c.task.Now.Zone()
	for _, found := range zoned().FindAllStringSubmatch(text, -1) {
		if offset != 0 || found[1] != "UTC" && found[1] != "GMT" {
			return fmt.Sprintf("code does not convert %q; give the time in your own zone, %s", found[1], c.task.Now.Format("MST"))
		}
	}
	return ""
}

// refuseOddDays refuses days that one call on one day cannot be meant for.
func (d *drafter) refuseOddDays() {
	day := d.sole(Date)
	for _, m := range d.find(dateMark) {
		words := wordsOf(d.of(m.span))
		weekday := slices.ContainsFunc(words, func(w word) bool { _, is := when.Weekday(w.lower); return is })
		leads := m.end <= d.verb.start && !d.isUsed(m.span) && d.leadsSentence(m)
		switch {
		case m.value == day && weekday && !strings.Contains(d.of(m.span), day[:4]) && day > d.task.Now.AddDate(0, farAhead, 0).Format(time.DateOnly):
			d.refuse("the weekday and the date in %q agree only on %s; check them", d.of(m.span), day)
		case leads && !d.isAbout(m.value) && m.value > d.task.Now.Format(time.DateOnly):
			d.refuse("%s cannot wait until %s; give the order then", d.tool.Name, d.of(m.span))
		case d.tool.act == Remove && d.before(m.span).lower == "to":
			d.refuse("code cannot tell which days %q covers; name each", "to "+d.of(m.span))
		}
	}
}

// refuseSeveralTimes is for "at 9am and at 5pm", which would else be taken as a start and an end.
func (d *drafter) refuseSeveralTimes() {
	clocks := d.find(clockMark)
	for i := 1; i < len(clocks) && d.tool.Writes() && d.tool.needs(Clock); i++ {
		between := d.task.bare[min(clocks[i-1].end, clocks[i].start):clocks[i].start]
		bounds := lexicon("to until till before by").has(d.before(clocks[i].span).lower) || d.has("between end ends ending finish finishes finishing")
		if clocks[i-1].start > d.verb.start && !bounds && slices.ContainsFunc(wordsOf(between), func(w word) bool { return w.lower == "and" }) {
			d.refuse("%q names several times; give each in a sentence of its own", d.Text)
		}
	}
}

// isAbout reports whether a day can say what the write is about, and not when to make it.
func (d *drafter) isAbout(day string) bool {
	if d.target != nil {
		return d.target.get("date") == day
	}
	return d.tool.takes(Date, ID) || d.composes()
}

// leadsSentence reports whether the mark is all that stands before the verb, as in "On Friday, tell Ann".
func (c *Clause) leadsSentence(m mark) bool {
	_, sentence := c.preamble()
	return !slices.ContainsFunc(c.words, func(w word) bool {
		return w.start >= c.verb.start-len(sentence) && w.end <= c.verb.start && !m.overlaps(w.span) && !idle(w.lower)
	}) && m.start >= c.verb.start-len(sentence)
}

// severalDays makes "on Tuesday and Thursday" one call a day, and refuses a range.
func (d *drafter) severalDays(s *Slot, days []mark) {
	if len(days) < 2 || d.count(Date) > 1 || d.tool.takes(ID) {
		return
	}
	listed := d.each == nil && len(d.find(clockMark)) <= d.count(Clock)
	for i, m := range days[1:] {
		joint := strings.ToLower(strings.TrimSpace(d.of(span{min(days[i].end, m.start), m.start})))
		if lexicon("to through thru until till - –").has(joint) || joint == "and" && d.before(days[i].span).lower == "between" {
			d.refuse("%s takes one day, and %q names a range; name each day", d.tool.Name, d.of(span{days[i].start, m.end}))
		}
		listed = listed && listJoins().MatchString(joint)
	}
	if listed {
		d.each = s
	}
}
