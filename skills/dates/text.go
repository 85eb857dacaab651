package dates

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"tandem/internal/lazy"
	"tandem/internal/when"
)

// caseBlind compiles an expression on first use.
func caseBlind(expr string) func() *regexp.Regexp {
	return lazy.Regexp("(?i)" + expr)
}

var (
	plainMarks  = strings.NewReplacer("’", "'", "‘", "'", "“", `"`, "”", `"`, "\ufeff", "", "\r", "", "？", "?")
	contraction = caseBlind(`\b(what|when|it|that|how)'?s\b`)
)

// tidy gives text plain quotes, single spaces and "what is" for "what's".
func tidy(text string) string {
	text = contraction().ReplaceAllString(plainMarks.Replace(text), "$1 is")
	return strings.Join(strings.Fields(text), " ")
}

func trimMarks(text string) string { return strings.Trim(text, " ,;:.?!") }

// wordsOf returns the runs of letters and digits, in lower case.
func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// hasWord reports whether text holds one of the space-separated words.
func hasWord(text, words string) bool {
	list := strings.Fields(words)
	return slices.ContainsFunc(wordsOf(text), func(word string) bool { return slices.Contains(list, word) })
}

// A span is a stretch of a text, in bytes.
type span struct{ start, end int }

func (s span) of(text string) string { return text[s.start:s.end] }

func (s span) holds(p when.Phrase) bool { return s.start <= p.Start && p.Start < s.end }

var (
	sentenceEnd = caseBlind(`[.?!;](?: |$)`)
	clauseEnd   = caseBlind(`[.?!;](?: |$)|, and\b|,? \b(?:but|while|whereas|because|although|though)\b`)
	abbreviated = caseBlind(`\b(?:st|jr|mr|mrs|ms|dr|vs)$`)
)

// split cuts text where ends matches, except inside a phrase such as "Jan. 5".
func split(text string, ends *regexp.Regexp, phrases []when.Phrase) (parts []span) {
	start := 0
	for _, m := range ends.FindAllStringIndex(text, -1) {
		inside := slices.ContainsFunc(phrases, func(p when.Phrase) bool { return p.Start < m[0] && m[1] < p.End })
		if !inside && !abbreviated().MatchString(text[max(0, m[0]-4):m[0]]) {
			parts, start = append(parts, span{start, m[1]}), m[1]
		}
	}
	if trimMarks(text[start:]) != "" {
		parts = append(parts, span{start, len(text)})
	}
	return parts
}

// cuts returns the text on both sides of each match of a separator.
func cuts(text string, separator *regexp.Regexp) (pairs [][2]string) {
	for _, m := range separator.FindAllStringIndex(text, -1) {
		pairs = append(pairs, [2]string{trimMarks(text[:m[0]]), trimMarks(text[m[1]:])})
	}
	return pairs
}

// tenseOf returns the lean that a question's own verbs give.
func tenseOf(verbs string) when.Lean {
	switch {
	case hasWord(verbs, "was were did fell"):
		return when.Past
	case hasWord(verbs, "will"):
		return when.Future
	}
	return when.Present
}

var pastVerb = caseBlind(`\b(?:was|were|did|had|went|left|came|met|saw|sent|got|took|paid|began|born|since|\pL{2,}[^e\s]ed)\b`)

// likelyTense guesses the lean from running text.
func likelyTense(text string) when.Lean {
	switch {
	case hasWord(text, "will ll shall going let lets due until till by"):
		return when.LikelyFuture
	case pastVerb().MatchString(text) && !hasWord(text, "is are"):
		return when.LikelyPast
	}
	return when.LikelyFuture
}
