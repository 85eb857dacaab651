package form

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tandem/internal/lazy"
	"tandem/internal/wording"
)

// A call's executor is out of sight, so nothing would notice a value in a form that it does not take.
var (
	asksForCode = lazy.Regexp(`(?i)\b(?:codes?|symbols?|tickers?|currenc(?:y|ies)|abbreviat\w+|ISO|IATA)\b`)
	asksForForm = lazy.Regexp(`(?i)\b(?:format\w*|ids?|identifiers?|zones?|timezones?|lower.?case|upper.?case|singular|plural|` +
		`notation|syntax|full name|(?:city|name),? (?:and|&) (?:the )?\w+|city, \w+)\b|(?:e\.g|example|such as|like)\b.*\w(?:, [A-Z]{2}\b|[/_]\w)`)
	asksForScale = lazy.Regexp(`(?i)\b(?:thousands?|millions?|billions?|cents|decimal|fraction|index|zero-based|0-based|negative|timestamp)\b`)

	// asksAbout matches a question about an action, which is no request for it.
	asksAbout = lazy.Regexp(`(?i)(?:^\s*|[.?!,]\s+)(?:should|how (?:to|do|does|can|could|would|should)|(?:do|does|would|will) (?:I|we|it|that|this))\b`)

	code     = lazy.Regexp(`^[A-Z]{2,5}$`)
	digitRun = lazy.Regexp(`\d+`)
)

// doubtSpelling says why a copied text may not be what the caller's code expects, or nothing.
func (t *text) doubtSpelling(x field, start, end int) string {
	copied, about := t.task[start:end], x.spoken()+" "+x.Description
	switch {
	case x.format != "" || asksForForm().MatchString(about) || asksForCode().MatchString(about) && !code().MatchString(copied):
		return "the field may want it in another form"
	case t.echoes(x, copied):
		return "those are the skill's own words"
	case !isQuoted(t.task, start, end) && !isName(copied):
		return "it is neither a name nor quoted, so its exact words are a guess"
	}
	return ""
}

func isQuoted(task string, start, end int) bool {
	const marks = `"'“”‘’«»`
	before, _ := utf8.DecodeLastRuneInString(task[:start])
	after, _ := utf8.DecodeRuneInString(task[end:])
	return strings.ContainsRune(marks, before) && strings.ContainsRune(marks, after)
}

// isName reports whether every word is capitalised, but for joining words inside.
func isName(text string) bool {
	words := strings.Fields(text)
	for i, word := range words {
		joins := i > 0 && i < len(words)-1 && slices.Contains([]string{"of", "the", "de", "van", "von"}, word)
		if !joins && !isCapitalised(word) || strings.ContainsAny(word, ",;") || strings.HasSuffix(word, "'s") {
			return false
		}
	}
	return len(words) > 0
}

func isCapitalised(word string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first)
}

// namesAnother returns the field that the few words before a value name, if they do not name its
// own: final_value in "a final value of 30".
func (t *text) namesAnother(x field, start int) (name string) {
	const near, enough = 3, 64
	from := start
	for from > max(0, start-enough) && !t.used[from-1] { // what stands before another value is about that one
		from--
	}
	before := t.task[from:start]
	before = before[strings.LastIndexAny(before, ",;.0123456789")+1:]
	spans := wording.Spans(before)
	if len(spans) == 0 {
		return ""
	}
	words, own := wording.Stems(before[spans[max(0, len(spans)-near)][0]:]), wording.Stems(x.spoken())
	for _, other := range t.fields {
		theirs := wording.Stems(other.spoken())
		names := func(these, those map[string]bool) bool {
			return some(these, func(word string) bool { return words[word] && !those[word] && !particles()[word] })
		}
		if len(other.inner()) == 0 && names(theirs, own) && !names(own, theirs) {
			return other.Name
		}
	}
	return ""
}

// findSplitNames doubts a value that is part of a longer name, as "New York" is of "New York City".
func (t *text) findSplitNames() {
	spans := wording.Spans(t.task)
	for i := 1; i < len(spans); i++ {
		left, right := spans[i-1], spans[i]
		a, b := t.task[left[0]:left[1]], t.task[right[0]:right[1]]
		opensSentence := i == 1 || strings.ContainsAny(t.task[spans[i-2][1]:left[0]], ".?!:\n")
		switch {
		case t.task[left[1]:right[0]] != " " || !isCapitalised(a) || !isCapitalised(b) || b == "I":
		case t.used[left[0]] && !t.used[right[0]], !t.used[left[0]] && t.used[right[0]] && !opensSentence:
			t.gap("%q may be one name, and only part of it was read", a+" "+b)
		}
	}
}
