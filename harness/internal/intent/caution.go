package intent

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"tandem/internal/lazy"
	"tandem/internal/when"
)

// reversals can turn an order round, or make it one that no single call carries out.
const reversals lexicon = "not no don't dont never sorry mean actually wait instead or nobody"

// farAhead is how many months away a date may be before a slip is likelier than the date.
const farAhead = 9

// Breakfast and dinner are both had at 7:30, but only a late thing is at 9:30 in the evening.
var (
	eitherEnd   = lazy.Regexp(`\b[78]:\d\d`)
	halfDay     = lazy.Regexp(`^\d+[ap]m$`)
	saysLate    = lazy.Regexp(`(?i)night|evening|\b(?:dinner|supper|drinks|party|bed(?:time)?|sleep|movie|film|cinema|concert|theatre|theater|pub|bar)\b`)
	saysMorning = lazy.Regexp(`(?i)\d\s*a\.?m\b|morning|\b0\d:`)
)

// refusal says why a write must not be made at all: a word that its form leaves out could make it
// the opposite of what was meant, or aim it at the wrong thing.
func (d *drafter) refusal(left []word) string {
	if !d.tool.Writes() {
		return ""
	}
	composes := d.composes()
	for _, w := range left {
		_, weekday := when.Weekday(w.lower)
		rewrites := d.tool.takes(File, NewFile) && (d.verb.lower == "clear" || d.verb.lower == "replace" && d.partOfFile())
		switch {
		case rewrites, d.misplaces(w, composes):
		case w.start < d.verb.end || composes || d.said.holds(w.span):
			continue
		case d.namesAnotherEvent(w) && d.verb.lower == "add" && d.before(w.span).lower == "to":
		case d.saidBy == `"` && w.start > d.said.end && marked(d.find(quoteMark), w):
		case lexicon("week fortnight").has(w.lower) && marked(d.find(dateMark), d.before(w.span)): // "on Friday week"
		case d.tool.needs(Date) && (weekday || halfDay().MatchString(w.lower)) && !marked(d.find(dateMark), w) && !marked(d.find(clockMark), w): // "Friday/Saturday"
		case reversals.has(w.lower), recurring.has(w.lower), weekday && strings.HasSuffix(w.lower, "days"):
		case lexicon("before after until till").has(w.lower) && d.tool.act != Remind && d.tool.act != Change && len(d.guesses) == 0:
		case d.tool.act == Remove && d.object().holds(w.span) && !idle(w.lower) && w.lower != "rid" && !d.aimedByGuess():
		case d.postpones(w):
		default:
			continue
		}
		if i := slices.IndexFunc(d.marks, func(m mark) bool { return m.holds(w.span) }); i >= 0 {
			w.text = d.of(d.marks[i].span)
		}
		return fmt.Sprintf("%s cannot do justice to %q in %q; reword that part", d.tool.Name, w.text, d.Text)
	}
	return ""
}

// postpones reports whether a word that the form leaves out may say when to make the change.
func (d *drafter) postpones(w word) bool {
	if d.drawn != nil || d.tool.act != Send && (d.tool.act == Keep || d.tool.takes(Date, Clock)) {
		return false
	}
	return lexicon("later soon shortly sometime").has(w.lower) || slices.ContainsFunc(d.marks, func(m mark) bool {
		timely := m.kind == dateMark || m.kind == periodMark || m.kind == clockMark
		return timely && m.overlaps(w.span) && (d.tool.act == Send || !lexicon("for of from about").has(d.before(m.span).lower))
	})
}

// around returns the words that stand outside the order itself. Any of them could keep it from standing.
func (d *drafter) around(left []word) []word {
	end := d.end
	if at := sentenceBreak().FindStringIndex(d.task.bare[d.verbAt():d.end]); at != nil && !d.composes() {
		end = d.verbAt() + at[0]
	}
	return slices.DeleteFunc(slices.Clone(left), func(w word) bool { return idle(w.lower) || d.verbAt() <= w.start && w.start < end })
}

// composes reports whether the clause describes what to write, and does not spell it out.
func (d *drafter) composes() bool {
	return d.tool.takes(Rows) || d.tool.takes(Text) && d.saidBy == "" && len(d.find(quoteMark)) == 0
}

// partOfFile reports whether the clause is about something in a file, and not all that it holds.
func (d *drafter) partOfFile() bool {
	return !d.has("contents content everything") && slices.ContainsFunc(d.find(fileMark), func(m mark) bool { return d.before(m.span).lower == "in" })
}

// aimedByGuess reports whether a search found the target, so that its words were used after a fashion.
func (d *drafter) aimedByGuess() bool {
	return len(d.find(fileMark))+len(d.free(lengthMark)) == 0
}

// doubtOddities notes what is allowed, but more often a misreading than a wish.
func (d *drafter) doubtOddities() {
	for _, m := range d.find(clockMark) { // "Friday at 3pm" is one stretch, which a date alone accounts for
		if d.isUsed(m.span) && !d.tool.takes(Clock, ID) {
			d.assume("%s has no place for the time in %q", d.tool.Name, d.of(m.span))
		}
	}
	if !d.tool.Writes() {
		for _, m := range d.find(dateMark) {
			if lexicon("to from").has(d.before(m.span).lower) {
				d.assume("%q was taken as that day alone", d.before(m.span).lower+" "+d.of(m.span))
			}
		}
		return
	}
	now := d.task.Now.Format("2006-01-02 15:04")
	day, hour := d.sole(Date), d.sole(Clock)
	if day != "" && (day < now[:len(day)] || hour != "" && day+" "+hour < now || day > d.task.Now.AddDate(0, farAhead, 0).Format(time.DateOnly)) {
		d.assume("%s %s is in the past or far ahead, and may not be meant", day, hour)
	}
	if old := d.target; old != nil && day != "" && day < old.get("date") {
		d.assume("%s is earlier than it was, and a later one may be meant", day)
	}
	if d.each != nil && len(d.each.Options) > 1 && hour != "" {
		d.assume("several things were all given the time %s", hour)
	}
	if hour != "" && hour < "01:00" {
		d.assume("%s was taken as the start of %s, and not its end", hour, day)
	}
	if to := d.sole(NewFile); d.tool.act == Change && path.Ext(to) != "" && d.has("into") {
		d.assume("%s was taken as the new name, and not as a folder", to)
	}
	if d.verb.lower == "rename" && day+hour != "" {
		d.assume("%q was taken as a move", d.Text)
	}
	for _, m := range d.marks {
		if m.kind == clockMark && m.value == hour && hour < midday && (eitherEnd().MatchString(d.of(m.span)) || saysLate().MatchString(d.Text)) && !saysMorning().MatchString(d.Text) {
			d.assume("%q was taken to be in the morning; add am or pm", d.of(m.span))
		}
		if m.kind == lengthMark && strings.HasSuffix(d.task.Text[:m.start], " -") {
			d.assume("the sign ahead of %q was left out", d.of(m.span))
		}
		lead := d.before(m.span).lower
		starts := m.value == day || m.value == hour
		if d.tool.act != Change && !d.said.holds(m.span) && (starts && lead == "to" || d.tool.takes(ID) && lexicon("from to for").has(lead)) {
			d.assume("%q was read as if it were \"on\" or \"at\"", lead+" "+d.of(m.span))
		}
	}
}

// sole returns the value of the tool's first field of a kind, if it has just one.
func (d *drafter) sole(kind Kind) string {
	if f, ok := d.tool.first(kind); ok && len(d.slots[f.Name].Options) == 1 {
		return strings.Join(Strings(d.slots[f.Name].Options[0].JSON), "")
	}
	return ""
}

// byName reports how the words name a thing: wholly, if they end as its title does and any others
// say whom it is with or where; or at all, if one of them is in its title.
func (d *drafter) byName(r row, found []word) (wholly, atAll bool) {
	title := wordsOf(r.title())
	wholly = r.get("path") == "" || len(found) == 0
	ends := false
	for _, w := range found {
		at := slices.IndexFunc(title, func(t word) bool { return t.stem == w.stem })
		if at < 0 {
			wholly = wholly && lexicon("with in at").has(d.before(w.span).lower)
			continue
		}
		atAll, ends = true, ends || at == len(title)-1 && title[at].lower == w.lower
	}
	return wholly && ends == atAll, atAll
}
