package dates

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/when"
)

// A quotation is a question about a phrase that is quoted from a message.
type quotation struct {
	form       form
	understood bool // nothing else in the task could change the phrase's meaning
}

var (
	quoted       = caseBlind(`"([^"\n]{1,120})"|(?:^|\s)'([^\n]{1,120}?)'(?:\W|$)`)
	messageStart = caseBlind(`(?:\s*\n)?\s*(?:\b(?:message|e-?mail|mail|text|note|sentence|context)\s*)?:\s+|\s*\n\s*`)
	frameWords   = strings.Fields("what which when date day calendar exact is was does do they meant mean means by refer refers referred to " +
		"the this following phrase words expression in message email mail text note sentence below here resolve convert a into")
	dependent = caseBlind(`^\W{0,2}(?:of|after|before|from|following|prior|since|in|bc|bce|week|fortnight)\b`)
	year      = regexp.MustCompile(`\b(?:1[6-9]|2[01])\d\d\b`)
)

// otherTimes are words that may put a message's present somewhere else.
const otherTimes = "said told wrote written sent dated then ago old once forwarded fwd if unless whenever every each midnight"

// aheadCues show that "in 3 days" lies ahead, and is not how long something takes.
const aheadCues = "will ll shall going let lets due available free see meet leaving coming arriving"

// Words by which a message shows that a phrase counts from the day it was written.
const (
	correspondents = "i me my we us our you your let lets please"
	afterDay       = "at in on for to with by and but so as because around morning afternoon evening night please i we you"
	figurative     = "no not never t like so though"
)

// quotation reads a task that quotes a phrase and also gives the message that it comes from.
func (p parser) quotation(task string) (q quotation, ok bool) {
	task = plainMarks.Replace(task)
	m := quoted().FindStringSubmatchIndex(task)
	if m == nil {
		return q, false
	}
	quote := span{max(m[2], m[4]), max(m[3], m[5])}
	phrase, ok := p.point(quote.of(task))
	after := task[quote.end+1:]
	cut := messageStart().FindStringIndex(after)
	if !ok || cut == nil {
		return q, false
	}
	frame, message := task[:quote.start-1]+" "+after[:cut[0]], after[cut[1]:]
	frame = takeAsides(tidy(frame), &q.form)
	if !hasWord(frame, "date day when mean meant refer") || !strings.Contains(strings.ToLower(tidy(message)), strings.ToLower(tidy(phrase.Text))) {
		return q, false
	}
	q.form.Ask, q.form.When = askDate, phrase.Text
	if hasWord(frame, "weekday week") {
		q.form.Ask = askWeekday
	}
	plainFrame := !slices.ContainsFunc(wordsOf(frame), func(word string) bool { return !slices.Contains(frameWords, word) })
	// What follows a message may be more of the request.
	var later form
	if takeAsides(tidy(message), &later); q.form.Ask == askDate {
		q.form.Format = cmp.Or(q.form.Format, later.Format)
	}
	goesOn := later.Format != "" || strings.Contains(strings.TrimSpace(message), "\n\n") || hasWord(message, "answer also")
	q.understood = p.inMessage(&q.form, phrase, tidy(message)) && plainFrame && !goesOn && q.form.coherent()
	return q, true
}

// inMessage refines the form by the quoted phrase's surroundings. It reports whether they leave no doubt.
func (p parser) inMessage(f *form, quote when.Phrase, message string) bool {
	found := when.Find(message, p.ctx)
	i := slices.IndexFunc(found, func(ph when.Phrase) bool {
		return ph.Kind != when.Duration && strings.Contains(strings.ToLower(ph.Text), strings.ToLower(tidy(quote.Text)))
	})
	if i < 0 {
		return false
	}
	whole := found[i]
	if quote.Floating || quote.Relative && strings.HasPrefix(whole.Text, quote.Text) && whole.Kind == quote.Kind {
		f.When = whole.Text // the words around it say more
	}
	same := whole.Kind == quote.Kind && whole.Time.Equal(quote.Time) || quote.Floating && whole.Literal ||
		whole.Kind == when.DateTime && calendarDay(whole.Time).Equal(calendarDay(quote.Time))
	if !whole.Relative || !quote.Relative {
		return same && !hasWord(message, "bc bce julian orthodox")
	}
	for _, s := range split(message, sentenceEnd(), found) {
		if s.holds(whole) {
			f.Lean = likelyTense(s.of(message))
		}
	}
	rest := message[:whole.Start] + " " + message[whole.End:]
	others := slices.DeleteFunc(slices.Delete(found, i, i+1), func(ph when.Phrase) bool { return ph.Kind == when.TimeOfDay })
	for _, other := range others {
		if other.Literal && !other.Relative && other.Err == nil && hasWord(message[max(0, other.Start-20):other.Start], "sent date dated written today wrote") {
			f.Today = other.Text
		}
	}
	if stated := year.FindString(rest); stated != "" && f.When == whole.Text && whole.Floating && f.Today == "" {
		if _, ok := p.point(whole.Text + " " + stated); ok {
			f.When += " " + stated
		}
	}
	return same && !p.speaksOfAnotherTime(message, whole) && countsFromWriting(message, whole) &&
		len(others) == 0 && !year.MatchString(rest) && !hasWord(rest, otherTimes) && !dependent().MatchString(message[whole.End:])
}

// speaksOfAnotherTime reports whether a relative phrase may not count from the present: it is
// reported speech or a figure of speech, or it lies ahead and the message tells of the past.
func (p parser) speaksOfAnotherTime(message string, phrase when.Phrase) bool {
	before := message[:phrase.Start]
	lead := wordsOf(before)
	return strings.Contains(before, ": ") || strings.Contains(before, `"`) ||
		len(lead) > 0 && lead[len(lead)-1] == "of" ||
		!phrase.Floating && phrase.Time.After(p.ctx.Now) && likelyTense(message) == when.LikelyPast ||
		phrase.FromNow && wordsOf(phrase.Text)[0] == "in" && !hasWord(message, aheadCues)
}

// countsFromWriting reports whether a message is plainly about its writer's own days. In a story, a saying
// or "kids today", the phrase is tied to no date.
func countsFromWriting(message string, phrase when.Phrase) bool {
	before, after := wordsOf(message[:phrase.Start]), wordsOf(message[phrase.End:])
	if len(before) > 0 && hasWord(before[len(before)-1], "the my our your his her their") {
		return false // "my last Friday at work"
	}
	if !phrase.FromNow || len(before)+len(after) == 0 {
		return true
	}
	if !hasWord(message, correspondents) {
		return false
	}
	if len(wordsOf(phrase.Text)) > 1 {
		return true
	}
	// One word alone may be a noun, as in "a better tomorrow", a title, or mean "these days".
	endsClause := len(after) == 0 || strings.ContainsAny(message[phrase.End:][:1], ".,;!?") || hasWord(after[0], afterDay)
	isNoun := slices.Contains(before[max(0, len(before)-2):], "a") || len(before) > 0 && phrase.Text != strings.ToLower(phrase.Text)
	once := likelyTense(message) == when.LikelyPast || !hasWord(phrase.Text, "today now yesterday") ||
		!hasWord(phrase.Text, "yesterday") && hasWord(message, aheadCues+" please")
	return endsClause && !isNoun && once && !hasWord(message, figurative)
}
