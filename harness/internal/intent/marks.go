package intent

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"tandem/internal/lazy"
	"tandem/internal/when"
)

// A span is a stretch of the task, in bytes.
type span struct{ start, end int }

func (s span) holds(o span) bool    { return s.start <= o.start && o.end <= s.end }
func (s span) overlaps(o span) bool { return s.start < o.end && o.start < s.end }

type word struct {
	span
	text, lower, stem string
}

var wordPattern = lazy.Regexp(`[\p{L}\p{M}\p{N}]+(?:['’]\p{L}+)?|[\p{S}%*&#]`)

func wordsOf(text string) (words []word) {
	for _, at := range wordPattern().FindAllStringIndex(text, -1) {
		w := text[at[0]:at[1]]
		words = append(words, word{span{at[0], at[1]}, w, strings.ReplaceAll(strings.ToLower(w), "’", "'"), stem(w)})
	}
	return words
}

func (w word) capital() bool {
	first, _ := utf8.DecodeRuneInString(w.text)
	return unicode.IsUpper(first) && w.text != "I" && !strings.HasPrefix(w.lower, "i'")
}

type markKind int

const (
	quoteMark markKind = iota + 1
	addressMark
	fileMark
	dateMark
	periodMark
	clockMark
	lengthMark
)

// A mark is a stretch of the task that code can read as a value.
type mark struct {
	span
	kind  markKind
	value string // a date as YYYY-MM-DD, a time as HH:MM, a length in minutes
	last  string // the last day of a period
	guess string // what was assumed in reading it
}

const clockPart = `(\d{1,2})(?::(\d\d))?\s*([ap]\.?m\b)?`

var (
	quoted     = lazy.Regexp("\"([^\"]+)\"|“([^”]+)”|`([^`]+)`|(?:^|[\\s(:])['‘]((?:[^'’]|['’]\\p{L})+)['’](?:$|[\\s.,;:!?)])")
	address    = lazy.Regexp(`[\w.+-]+@[\w-]+(?:\.[\w-]+)+`)
	fileName   = lazy.Regexp(`(?:[\p{L}\p{N}_.~*-]*/)*[\p{L}\p{N}_.*-]*\.[A-Za-z][A-Za-z0-9]{1,4}\b|[\p{L}.~/][\p{L}\p{N}_.-]*/[\p{L}\p{N}_./-]*[\p{L}\p{N}/]|\p{L}[\p{L}\p{N}_-]*/`)
	clockRange = lazy.Regexp(`(?i)(?:^|\s)(from\s+|between\s+)?` + clockPart + `\s*(?:-|–|to|until|till|and)\s*` + clockPart)
	partOfDay  = lazy.Regexp(`(?i)\s*(?:morning|afternoon|evening|(?:to)?night)`)
	bareHour   = lazy.Regexp(`(?i)\b(?:at|after|before|until)\s+(\d{1,2})(?:$|[\s,;!?]|\.(?:\s|$))`)
	oddLength  = lazy.Regexp(`(?i)\b(?:(\d{1,3})-(min(?:ute)?|hour)|(half[- ](?:an[- ])?hour)|(?:an?|one|first|earliest|next)[- ](?:free|open|spare|available|clear)\s+(hour)|(one-hour|hour-long))\b`)
)

// endsDate tells the end of 25/03/2026 from a path.
var endsDate = lazy.Regexp(`^\d/\d+/\d+$`)

// possessive lets "Friday's" be read as a date, and moves nothing.
var possessive = strings.NewReplacer("day's", "day  ", "day’s", "day    ", "row's", "row  ", "row’s", "row    ")

// findMarks reads the values in a text. Each is blanked once read, so that no later pattern sees it.
func findMarks(text string, ctx when.Context) (marks []mark) {
	rest := []byte(text)
	take := func(found ...mark) {
		for _, m := range found {
			marks = append(marks, m)
			copy(rest[m.start:m.end], strings.Repeat("_", m.end-m.start))
		}
	}
	for _, at := range quoted().FindAllStringSubmatchIndex(text, -1) {
		i := 2 + slices.IndexFunc(at[2:], func(n int) bool { return n >= 0 })
		m := mark{span: span{at[i], at[i+1]}, kind: quoteMark, value: text[at[i]:at[i+1]]}
		if last := m.value[strings.LastIndexByte(m.value, ' ')+1:]; isFileName(last) && strings.Count(m.value, " ") < 3 && (last == m.value || !isSentence(text[:m.start], m.value)) {
			m.kind = fileMark
		} else if address().FindString(m.value) == m.value {
			m.kind = addressMark
		}
		take(m)
	}
	for _, at := range address().FindAllIndex(rest, -1) {
		take(mark{span: span{at[0], at[1]}, kind: addressMark, value: text[at[0]:at[1]]})
	}
	for _, at := range fileName().FindAllIndex(rest, -1) {
		if !endsDate().Match(rest[max(at[0]-1, 0):at[1]]) {
			take(mark{span: span{at[0], at[1]}, kind: fileMark, value: text[at[0]:at[1]]})
		}
	}
	take(clockRanges(string(rest))...)
	take(oddLengths(string(rest))...)
	for _, p := range when.Find(possessive.Replace(string(rest)), ctx) {
		take(phraseMarks(p)...)
	}
	for _, at := range bareHour().FindAllSubmatchIndex(rest, -1) {
		if value, guess, ok := clock(text[at[2]:at[3]], "", ""); ok {
			take(mark{span: span{at[2], at[3]}, kind: clockMark, value: value, guess: guess})
		}
	}
	slices.SortStableFunc(marks, func(a, b mark) int { return a.start - b.start })
	return marks
}

var leadsToText = lazy.Regexp(`(?i)(?:\b(?:saying|says|text|line|append)|:)\s*\S$`)

// isSentence tells "see plan.txt" from a name with spaces, by its verb or by the words ahead of its quotation mark.
func isSentence(ahead, quotation string) bool {
	first, _, _ := strings.Cut(quotation, " ")
	return lexicon("see read check open delete remove please").has(strings.ToLower(first)) || leadsToText().MatchString(ahead[max(len(ahead)-16, 0):])
}

// isFileName allows for the signs that only a name in quotation marks can hold.
func isFileName(text string) bool {
	plain := strings.Map(func(r rune) rune {
		if strings.ContainsRune("'’()[]+,&#", r) {
			return '_'
		}
		return r
	}, text)
	return text != "" && fileName().FindString(plain) == plain
}

func phraseMarks(p when.Phrase) []mark {
	if p.Err != nil || strings.EqualFold(p.Text, "now") {
		return nil // its words stay unaccounted for
	}
	at, guess := span{p.Start, p.End}, strings.Join(p.Assumptions, "; ")
	if part := partOfDay().FindStringIndex(p.Text); part != nil && p.Kind == when.Date {
		if guess = cmp.Or(guess, fmt.Sprintf("%q names no exact time", p.Text)); part[1] == len(p.Text) && part[0] > 0 {
			at.end = p.Start + part[0] // a date does not account for it
		}
	}
	if p.Zoned {
		guess = fmt.Sprintf("the time zone in %q was not converted", p.Text)
	}
	day := mark{span: at, kind: dateMark, value: p.Time.Format(time.DateOnly), guess: guess}
	hour := mark{span: at, kind: clockMark, value: p.Time.Format("15:04"), guess: guess}
	switch p.Kind {
	case when.Date:
		return []mark{day}
	case when.TimeOfDay:
		return []mark{hour}
	case when.DateTime:
		return []mark{day, hour}
	case when.Period:
		day.kind, day.last = periodMark, p.Last.Format(time.DateOnly)
		return []mark{day}
	}
	if p.Length.Seconds > 0 && p.Length.Seconds%60 == 0 && p.Length == (when.Length{Seconds: p.Length.Seconds}) {
		return []mark{{span: at, kind: lengthMark, value: strconv.Itoa(p.Length.Seconds / 60), guess: guess}}
	}
	return nil
}

// clockRanges reads "2-3pm" and "from 9 to 10:30", where one end explains the other.
func clockRanges(text string) (marks []mark) {
	for _, at := range clockRange().FindAllStringSubmatchIndex(text, -1) {
		part := func(i int) string {
			if at[2*i] < 0 {
				return ""
			}
			return strings.ToLower(text[at[2*i]:at[2*i+1]])
		}
		if part(3)+part(4)+part(6)+part(7) == "" && part(1) == "" || at[1] < len(text) && strings.ContainsRune("0123456789-/", rune(text[at[1]])) {
			continue
		}
		if before := strings.Fields(text[:at[0]]); part(1) == "" && part(3)+part(4) == "" && len(before) > 0 && !prepositions.has(before[len(before)-1]) && part(7) == "" {
			continue // "March 5 to 14:00"
		}
		from, fromGuess, ok := clock(part(2), part(3), cmp.Or(part(4), part(7)))
		to, toGuess, ok2 := clock(part(5), part(6), part(7))
		if ok && ok2 && from > to && part(4) == "" && part(7) != "" {
			from, fromGuess, ok = clock(part(2), part(3), "am")
		}
		if ok && ok2 && from > to && part(4) != "" && part(7) == "" {
			if evening, _, fits := clock(part(5), part(6), "pm"); fits { // "7pm to 9:30"
				to = evening
			}
		}
		if ok && ok2 {
			marks = append(marks,
				mark{span: span{at[4], max(at[5], at[7], at[9])}, kind: clockMark, value: from, guess: fromGuess},
				mark{span: span{at[10], max(at[11], at[13], at[15])}, kind: clockMark, value: to, guess: toGuess})
		}
	}
	return marks
}

// clock takes an hour with no am or pm to lie in the working day.
func clock(hour, minute, half string) (value, guess string, ok bool) {
	h, _ := strconv.Atoi(hour)
	m, _ := strconv.Atoi(minute)
	switch {
	case h > 23 || m > 59 || half != "" && (h > 12 || h == 0):
		return "", "", false
	case half != "":
		if h %= 12; half[0] == 'p' {
			h += 12
		}
	case hour[0] != '0' && h < 7:
		h += 12
		fallthrough
	case hour[0] != '0' && h <= 12 && minute == "":
		guess = fmt.Sprintf("%s o'clock was taken as %02d:%02d", hour, h, m)
	}
	return fmt.Sprintf("%02d:%02d", h, m), guess, true
}

func oddLengths(text string) (marks []mark) {
	for _, at := range oddLength().FindAllStringSubmatchIndex(text, -1) {
		m := mark{span: span{at[0], at[1]}, kind: lengthMark, value: "60"}
		switch {
		case at[2] >= 0:
			n, _ := strconv.Atoi(text[at[2]:at[3]])
			if strings.EqualFold(text[at[4]:at[5]], "hour") {
				n *= 60
			}
			m.value = strconv.Itoa(n)
		case at[6] >= 0:
			m.value = "30"
		case at[8] >= 0:
			m.span = span{at[8], at[9]}
		}
		marks = append(marks, m)
	}
	return marks
}

// minutesOf returns the minutes since midnight of a time as HH:MM.
func minutesOf(clock string) (int, bool) {
	t, err := time.Parse("15:04", clock)
	return t.Hour()*60 + t.Minute(), err == nil
}

func later(clock string, minutes int) (string, bool) {
	n, ok := minutesOf(clock)
	n += minutes
	return fmt.Sprintf("%02d:%02d", n/60, n%60), ok && n >= 0 && n < 24*60
}
