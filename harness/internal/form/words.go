package form

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"tandem/internal/lazy"
	"tandem/internal/wording"
)

// particles are the small words that may follow a number without being its unit.
const particleWords = `a an the this that it its i me my we our you your is are am be do does would will can could should
	what how much many which please thanks of for to in on at with and`

var particles = stemsOnce(particleWords)

// plainWords frame a request and qualify nothing. Negations and comparisons are not among them,
// nor are the past tense, "who", "when", "where" and "why", which ask something else.
var plainWords = stemsOnce(particleWords + ` us i'm i'd i've i'll we're we'd we've we'll hi hello hey kindly help
	tell give find calculate compute know want need like get got have has show provide fetch retrieve determine estimate`)

// plainPhrases frame a request too, though their words apart may not.
var plainPhrases = lazy.Regexp(`(?i)\b(?:(?:work|figure|find) out|look(?:ing)? (?:up|for|to)|(?:that|it|this) comes? to|(?:that|it|this) take)\b`)

// denials can turn a request into its opposite.
const denialWords = `no not never cannot without except unless nor neither if`

var denials = stemsOnce(denialWords)

// qualifiers change a request. An example or a description that holds one does not show that the
// form can express it wherever it stands.
var qualifiers = stemsOnce(`but only or more less fewer than each every per also twice again instead`)

// bounds say which way a number limits. A description may use both of a pair, as in "over or under".
var bounds = stemsOnce(`above below over under before after since until least most up down within outside next last previous past
	minimum maximum highest lowest top bottom off exclude avoid`)

// synonyms may stand for each other in any task. A skill that knows one of a row knows them all.
var synonyms = sync.OnceValue(func() (rows []map[string]bool) {
	for _, row := range []string{"price cost charge fee quote", "hire rent rental"} {
		rows = append(rows, wording.Stems(row))
	}
	return rows
})

var unorderedDate = lazy.Regexp(`\b(0?[1-9]|1[0-2])[/.-](0?[1-9]|1[0-2])[/.-]\d{2,4}\b`)

func stemsOnce(words string) func() map[string]bool {
	return sync.OnceValue(func() map[string]bool { return wording.Stems(words) })
}

// isPlain goes by the word as written, since "US" and "IT" are names.
func isPlain(word string) bool {
	return plainWords()[wording.Stem(word)] && (len(word) == 1 || word != strings.ToUpper(word))
}

func isDenial(stem string) bool { return denials()[stem] || strings.HasSuffix(stem, "n't") }

func isQualifier(stem string) bool { return isDenial(stem) || qualifiers()[stem] }

// facesAway reports whether a value follows "from" and fills a field for an end, or the reverse.
func facesAway(x field, before string) bool {
	direction := wording.Direction(x.Name)
	return direction != "" && direction != before && (before == "from" || before == "to")
}

// akin reports whether one of the stems is the same word or derives from it, as "German" and "Germany" do.
func akin(stem string, stems map[string]bool) bool {
	const enough = 5
	return stems[stem] || some(stems, func(other string) bool {
		shared := 0
		for shared < min(len(stem), len(other)) && stem[shared] == other[shared] {
			shared++
		}
		return shared >= enough && shared >= min(len(stem), len(other))-2
	})
}

func some(set map[string]bool, test func(string) bool) bool {
	for word := range set {
		if test(word) {
			return true
		}
	}
	return false
}

func all(set map[string]bool, test func(string) bool) bool {
	return !some(set, func(word string) bool { return !test(word) })
}

func union(into, other map[string]bool) map[string]bool {
	maps.Copy(into, other)
	return into
}

func isLetters(word string) bool { return strings.IndexFunc(word, unicode.IsLetter) == 0 }

// wordBefore returns the last word of text that is no article or "of", as "width" in "a width of".
func wordBefore(text string) string {
	const enough = 64
	text = text[max(0, len(text)-enough):]
	for _, span := range slices.Backward(wording.Spans(text)) {
		if strings.ContainsAny(text[span[1]:], ",;0123456789") { // it belongs to what came before
			break
		}
		if word := wording.Stem(text[span[0]:span[1]]); !slices.Contains([]string{"a", "an", "the", "of", "is", "="}, word) {
			return word
		}
	}
	return ""
}

// locate finds a phrase in the task as whole words, whatever its case.
func locate(task, phrase string) (start, end int, ok bool) {
	if places := locateAll(task, phrase); len(places) > 0 {
		return places[0][0], places[0][1], true
	}
	return 0, 0, false
}

func locateAll(task, phrase string) [][]int {
	pattern, err := regexp.Compile(`(?i)` + regexp.QuoteMeta(phrase))
	if err != nil || phrase == "" {
		return nil
	}
	return slices.DeleteFunc(pattern.FindAllStringIndex(task, -1), func(span []int) bool {
		return insideWord(task, span[0]) || insideWord(task, span[1])
	})
}

func insideWord(text string, i int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	after, _ := utf8.DecodeRuneInString(text[i:])
	return joinsUp(before) && joinsUp(after)
}

// joinsUp is false for scripts that are written without spaces.
func joinsUp(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r)) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
