package extract

import (
	"cmp"
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/internal/wording"
	"tandem/skills/extract/internal/mention"
	"tandem/skills/internal/material"
)

// Code and models all go by the field's name beside a value, and overlook alike what the rest of the
// text does to that value. Another reading would not help, so these doubts bear on the verdict alone.

var (
	clauseMark = lazy.Regexp(`(?i)[,;:.?!] |\n|\b(?:and|but|so|because)\b`)
	negation   = lazy.Regexp(`(?i)\b(?:no|not|never|cannot|stop|avoid|neither|nor)\b[^.#]|n['’]t\b`)
	notAbout   = lazy.Regexp(`(?i)(?:\bnot|n['’]t|nothing)\b.*\b(?:about|regarding|concern\w*|mean|to do with)\b`)
	disowned   = lazy.Regexp(`(?i)^\W*(?:is|was)(?: not|n['’]t) (?:the|my|our|mine|right|correct)\b|^ (?:is|was) (?:\pL+ ){1,2}\pL+['’]s\W*$`)

	// revises matches what changes a value that was given earlier.
	revises   = lazy.Regexp(`(?i)\b(?:correct(?:ion|ed)|make (?:that|it)|scratch that|i meant?|should (?:read|have been)|(?:number|id|code|reference) (?:is|was) (?:wrong|incorrect))\b`)
	moves     = lazy.Regexp(`(?i)\b(?:moved|extended|postponed|rescheduled|brought forward|changed|revised|reduced|raised|superseded)\b`)
	turnsAway = lazy.Regexp(`(?i)\b(?:but|now|though|although|however)\b`)
	later     = lazy.Regexp(`(?i)\b(?:(?:the|my|our|a) (?:new|second|latest|next|other) one|(?:a|the) \pL+er one|the one (?:before|after)|this (?:one|time)|mine|my own)\b`)
	nowadays  = lazy.Regexp(`(?i)\b(?:today|now|this time|update[d:])`)
	withdraws = lazy.Regexp(`(?i)\b(?:cancel\w*|declin\w+|dropped|withdr\w+|except|apart from|excluding)\b`)

	limit  = lazy.Regexp(`(?i)(?:\b(?:over|under|above|below|least|most|about|around|approx\w*\.?|roughly|nearly|almost|up to|between|\d+ (?:to|and))|[<>~≈≤≥]) ?$`)
	rate   = lazy.Regexp(`(?i)^(?: \pL+)? ?(?:/|\+|(?:per|each|apiece|too|off|and up|an? \pL+)\b)`)
	owed   = lazy.Regexp(`(?i)\b(?:pay|payable|due|balance|owed?|grand|final|gross|net)\b`)
	scaled = lazy.Regexp(`(?i)\bin (?:thousands|millions|billions|cents|pence)\b|(?:^|\s)000s?\b`)
	// adjusts matches what makes a number one term of a sum, or an amount that is given without one.
	adjusts  = lazy.Regexp(`(?i)\b(?:add|another|more|fewer|less|plus|minus|extra|additional|minimum|maximum|half|double|twice|couple|pair|dozen|alone|free|and (?:me|myself)|my \pL+ and i)\b`)
	unfilled = lazy.Regexp(`(?i)^(?:(?:ditto|same|any|various)$|not? \pL|tb[acd]\b|to be \pL+ed$|see |same as |as (?:above|below)|unknown\b|pending$|not yet\b|[\[<{].*[\]>}]$|x+$|\?+$)`)
	spelled  = lazy.Regexp(`(?i)\w[ (\[]+at[ )\]]+[\w-]+(?:[ (\[]+dot[ )\]]+|\.)\pL{2}`)
	isFax    = lazy.Regexp(`(?i)\bfax\b\W*(?:\pL+\W+)?$`)
	extended = lazy.Regexp(`(?i)^,? ?\(?(?:ext|x)\w*\.? ?\d`)
	givesOwn = lazy.Regexp(`(?i)\b(?:i am|i['’]m|this is|name is|name:|from:?) $`)

	article      = lazy.Regexp(`(?i)\ban? \pL`)
	countsThings = mention.Set(`quantity qty count`)
	asksForRate  = mention.Set(`per each unit rate`)
	wholeOf      = mention.Set(`grand order invoice receipt bill`)
	writers      = mention.Set(`customer sender user client caller buyer applicant`)
)

// nearby bounds the text around a value that is searched for its clause.
const nearby = 200

// around returns the parts of a span's clause that stand before and after it.
func (r *reading) around(s span) (before, after string) {
	in := r.sourceAt(s.Start).material
	before, after = r.text[max(in.Start, s.Start-nearby):s.Start], r.text[s.End:max(s.End, min(in.End, s.End+nearby))]
	if marks := clauseMark().FindAllStringIndex(before, -1); marks != nil {
		before = before[marks[len(marks)-1][1]:]
	}
	if mark := clauseMark().FindStringIndex(after); mark != nil {
		after = after[:mark[0]]
	}
	return before, after
}

// sentence returns the sentence or line that a span starts in.
func (r *reading) sentence(s span) span {
	words := r.scanned.Words
	from, _ := r.scanned.Range(s)
	to := from
	for from > 0 && words[from-1].Sentence == words[to].Sentence {
		from--
	}
	for to+1 < len(words) && words[to+1].Sentence == words[from].Sentence {
		to++
	}
	return span{Start: min(s.Start, words[from].Start), End: max(s.End, words[to].End)}
}

// overlooked returns a reason to doubt a slot's choice, whoever agrees on it.
func (r *reading) overlooked(s *slot) string {
	if s.choice.null() {
		return r.doubtNull(s)
	}
	return cmp.Or(r.doubtStanding(s), r.doubtAmount(s), r.doubtField(s), r.doubtWording(s))
}

func (r *reading) doubtNull(s *slot) string {
	for _, w := range r.scanned.Words {
		counted := s.Kind == mention.Number && mention.Among(w.Lower, s.Qualifiers)
		coded := s.Kind == mention.ID && strings.Count(w.Lower, "-") > 1 && r.sentenceHas(w.Span, s.Qualifiers) && !strings.ContainsAny(w.Lower, "0123456789")
		if counted || coded {
			return "the text speaks of it, and may give it in other words"
		}
	}
	if s.Kind == mention.Number {
		if own := r.ownText(); adjusts().MatchString(own) || slices.ContainsFunc(s.Words, countsThings) && article().MatchString(own) {
			return "the text may give it in other words"
		}
		return r.otherPeriod(s)
	}
	if s.Kind == mention.Email && spelled().MatchString(r.text) {
		return "the text may spell it out"
	}
	return ""
}

var period = lazy.Regexp(`\b(?:minute|hour|day|night|weekend|week|fortnight|month|year|duration)s?\b`)

func isPeriod(text string) bool { return period().MatchString(text) }

// otherPeriod looks for the "week" of "a week and 3 nights".
func (r *reading) otherPeriod(s *slot) string {
	if !slices.ContainsFunc(s.Words, isPeriod) {
		return ""
	}
	for _, m := range r.leftOver() {
		if !m.Overlaps(s.choice.Span) && isPeriod(strings.ToLower(r.of(m.Span))) {
			return r.couldBe(m)
		}
	}
	return ""
}

// ownText returns the words that were read, less those of quoted mails, signatures and footers.
func (r *reading) ownText() string {
	var own []string
	for _, w := range r.scanned.Words {
		if r.part(w.Span) == material.Own {
			own = append(own, w.Lower)
		}
	}
	return strings.Join(own, " ")
}

// doubtStanding looks for a value that the text denies, takes back or leaves blank.
func (r *reading) doubtStanding(s *slot) string {
	c := s.choice
	before, after := r.around(c.Span)
	line := r.sentence(c.Span)
	rest := material.OwnText(r.text[c.End:max(c.End, min(r.sourceAt(c.Start).material.End, c.End+windowBytes))])
	switch {
	case unfilled().MatchString(r.of(c.Span)):
		return "it looks like a blank that is yet to be filled"
	case s.Kind == mention.ID && (notAbout().MatchString(before) || later().MatchString(rest)),
		s.Kind != mention.ID && negation().MatchString(before), disowned().MatchString(after):
		return "the text may deny or qualify it"
	case revises().MatchString(rest), (s.Kind == mention.Number || s.Kind == mention.Time) && moves().MatchString(rest),
		!s.Kind.Shaped() && nowadays().MatchString(rest), s.Kind != mention.ID && turnsAway().MatchString(r.text[c.End:line.End]):
		return "the text may go on to change it"
	}
	return ""
}

// doubtAmount looks for a number whose sign, bound or rate would be lost, and for a total that is not the last.
func (r *reading) doubtAmount(s *slot) string {
	if s.Kind != mention.Number {
		return ""
	}
	c := s.choice
	head, tail := r.text[max(0, c.Start-nearby):c.Start], r.text[c.End:min(len(r.text), c.End+nearby)]
	signed := strings.HasSuffix(head, "(") && strings.HasPrefix(tail, ")") || strings.HasSuffix(head, "−") || strings.HasSuffix(head, "–") ||
		strings.HasPrefix(tail, "-")
	perUnit := slices.ContainsFunc(strings.Fields(material.Words(s.Name+" "+s.Description)), asksForRate)
	switch {
	case signed:
		return "it may be negative"
	case limit().MatchString(head), !perUnit && rate().MatchString(tail):
		return "it may be a bound, a rate or a difference"
	case scaled().MatchString(r.ownText()):
		return "the number may be in another unit"
	case adjusts().MatchString(head + " " + tail):
		return "the text may add to it or take from it"
	}
	for _, m := range r.leftOver() {
		if m.Kind == mention.Number && slices.Contains(s.Words, "total") && owed().MatchString(r.of(r.sentence(m.Span))) {
			return r.couldBe(m)
		}
	}
	return r.otherPeriod(s)
}

// doubtField looks for a value that may be that of another field, be it one that the schema lacks.
func (r *reading) doubtField(s *slot) string {
	c := s.choice
	before, after := r.around(c.Span)
	line := r.text[r.sentence(c.Span).Start:c.Start]
	last, direction := r.wordBefore(c.Span), wording.Direction(s.Name)
	byCode := slices.Contains(s.pointed, c.Span)
	named := slices.ContainsFunc(strings.Fields(material.Words(before+" "+after)), func(word string) bool { return mention.Among(word, s.Qualifiers) })
	switch {
	case direction != "" && direction != last && (last == "from" || last == "to") && s.Kind < mention.Number:
		return "it follows the word " + last
	case r.underLongerName(s), s.Kind == mention.Phone && isFax().MatchString(line) && !s.Owns("fax"):
		return "the text gives it under another name"
	case s.Kind == mention.Phone && extended().MatchString(r.text[c.End:]):
		return "an extension follows it"
	case byCode:
		return ""
	case s.Kind >= mention.Number && len(s.Qualifiers) > 0 && !named:
		return "the field's name stands in another clause"
	case s.Kind == mention.Name && slices.ContainsFunc(s.Words, partOfName) && strings.Contains(r.of(c.Span), " "):
		return "it may be more than that part of a name"
	case s.Kind == mention.Name && slices.ContainsFunc(s.Qualifiers, writers) && !named && !r.isAside(c.Span) && !givesOwn().MatchString(line):
		return "the text does not say whose it is"
	}
	for _, other := range r.slots {
		if other != s && !other.choice.null() && other.choice.Kind == c.Kind && !r.toldApart(s, other) {
			return "it could also be the value of " + other.Title()
		}
	}
	return ""
}

var partOfName = mention.Set(`first last middle given family surname forename`)

// wordBefore returns the last word before a span in its sentence that is no article and no link.
func (r *reading) wordBefore(s span) string {
	words := r.scanned.Words
	from, _ := r.scanned.Range(s)
	for i := from - 1; i >= 0 && words[i].Sentence == words[from].Sentence; i-- {
		if !linksCue(words[i].Lower) && words[i].Lower != "the" && words[i].Lower != "a" {
			return words[i].Lower
		}
	}
	return ""
}

// underLongerName reports whether a line such as "Tax total: 24" only ends with the field's name.
func (r *reading) underLongerName(s *slot) bool {
	from, _ := r.scanned.Range(s.choice.Span)
	cue, ok := r.cueBefore(s.Field, s.choice.Span)
	if !ok || s.Kind == mention.ID || !strings.Contains(r.scanned.Gap(from), ":") || r.scanned.Gap(cue) != " " {
		return false
	}
	w := r.scanned.Words[cue-1]
	return !mention.IsFunctionWord(w.Lower) && !s.Owns(w.Lower) && !mention.Among(w.Lower, s.Owners) && !wholeOf(w.Lower)
}

// toldApart reports whether a value's neighbours, or its meaning, keep it from changing places with another field's.
func (r *reading) toldApart(s, other *slot) bool {
	c, theirs := s.choice.Mention, other.choice.Mention
	for _, word := range []string{r.wordBefore(c.Span), r.contentAfter(c.Span)} {
		if word != "" && (s.Owns(word) && !other.Owns(word) || word == wording.Direction(s.Name) && word != wording.Direction(other.Name)) {
			return true
		}
	}
	listed := c.Kind >= mention.Number // "3 and 4" for "width and height"
	if !listed && (slices.Contains(other.pointed, theirs.Span) || r.fit(s.Field, c) != r.fit(other.Field, c)) {
		return true
	}
	return !listed && r.likeness(s, c)+r.likeness(other, theirs) > r.likeness(other, c)+r.likeness(s, theirs)+2*fieldMargin
}

var andWriter = lazy.Regexp(`(?i)\band (?:me|i|us)\b`)

var joinsItems = lazy.Regexp(`(?i)^(?:[\s,;&/"'“”*•-]|\b(?:and|the|an?|some)\b|\d+[.)])*$`)

// overlookedInList looks for items that the text takes back, quotes, or names apart from the others.
func (r *reading) overlookedInList(l *list) string {
	for i, q := range l.best.quotes {
		line := r.of(r.sentence(q.span))
		switch part := r.part(q.span); {
		case part == material.Quoted, part == material.Footer:
			return "an item stands in a quoted mail or a footer, which may be about something else"
		case negation().MatchString(line), withdraws().MatchString(line), revises().MatchString(r.text[q.End:min(len(r.text), q.End+windowBytes)]):
			return "the text may deny an item or take it back"
		case i > 0 && len(l.Item.Fields) == 0 && !q.field.Kind.Shaped() && !joinsItems().MatchString(r.text[min(l.best.quotes[i-1].End, q.Start):q.Start]):
			return "the text does not name its items together"
		case andWriter().MatchString(line):
			return "the text may not name every item"
		}
		if doubt := r.doubtWords(r.context(q.span)); doubt != "" {
			return doubt
		}
	}
	return ""
}
