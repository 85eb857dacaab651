package prose

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tandem/internal/lazy"
)

const (
	// LongestSentence is where a text with no full stop is cut, in bytes.
	LongestSentence = 1000

	// A line shorter than this was ended by its writer, and not by the margin.
	wrappedLine = 48
)

var (
	ownLine       = lazy.Regexp(`^(?:[-*+•>]\s|#|\||\d{1,3}[.)]\s|[\p{Lu}*][^:.,\n]{0,30}:\**\s|` + "```)")
	abbreviations = strings.Fields("mr mrs ms dr prof st mt jr sr no nr vol vs approx ca fig inc ltd co corp gen gov rev capt col lt sgt sra bzw jan feb aug sept oct nov dec")
)

// Sentences returns the spans of a text's sentences, headings, list items and table rows. Between
// them they hold all but its white space.
func Sentences(text string) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for at := 0; ; {
			rest := strings.TrimLeftFunc(text[at:], unicode.IsSpace)
			if rest == "" {
				return
			}
			start := len(text) - len(rest)
			at = start + sentenceEnd(text, start)
			if !yield(Span{start, start + len(strings.TrimRightFunc(text[start:at], unicode.IsSpace))}) {
				return
			}
		}
	}
}

// sentenceEnd returns the length of the sentence that begins at start.
func sentenceEnd(text string, start int) int {
	rest, lastSpace := text[start:], 0
	whole := rest[0] == '|' || rest[0] == '#' // a row or a heading runs to the end of its line
	for i, r := range rest {
		switch {
		case i >= LongestSentence && lastSpace > i/2:
			return lastSpace
		case i >= LongestSentence:
			return i
		case r == '\n' && (whole || endsAtLine(text[:start+i], rest[i+1:])):
			return i
		case r == ' ':
			lastSpace = i
		case !whole && strings.ContainsRune(".!?。！？।؟", r):
			after := strings.TrimLeft(rest[i+utf8.RuneLen(r):], `"')]*_”’»」』）`)
			if r >= utf8.RuneSelf || endsAtStop(rest[:i], after) {
				return len(rest) - len(after)
			}
		}
	}
	return len(rest)
}

func endsAtLine(before, after string) bool {
	before = before[max(0, len(before)-4*wrappedLine):]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	after = strings.TrimLeft(after[:min(len(after), 4*wrappedLine)], " \t")
	next, _, _ := strings.Cut(after, "\n")
	first, _ := utf8.DecodeRuneInString(after)
	return next == "" || ownLine().MatchString(after) || strings.Contains(next, " | ") || strings.Contains(line, " | ") ||
		len(line) < wrappedLine && !unicode.IsLower(first) && !endsOpen(line)
}

// endsOpen reports a line that cannot be the end of a statement, such as "Total:" or "it was on".
func endsOpen(line string) bool {
	tokens := languages()[0].Tokens(line)
	return len(tokens) > 0 && (tokens[len(tokens)-1].Is(Article|Preposition|Be|Conjunction|Negation) || strings.HasSuffix(line, ":"))
}

func endsAtStop(before, after string) bool {
	following := strings.TrimLeftFunc(after[:min(len(after), 40)], unicode.IsSpace)
	next, _ := utf8.DecodeRuneInString(following)
	if first, _ := utf8.DecodeRuneInString(after); after != "" && !unicode.IsSpace(first) {
		return false
	}
	word := before[len(strings.TrimRightFunc(before, inWord)):]
	letter, size := utf8.DecodeRuneInString(word)
	switch {
	case strings.HasPrefix(after, "\n\n"):
		return true
	case unicode.IsLower(next):
		return strings.HasPrefix(after, "\n")
	case unicode.IsDigit(letter) && len(word) <= 2: // an item's number, or an ordinal as in "3. März"
		return word != before && !opensWithDateWord(following)
	}
	isInitial := size == len(word) && unicode.IsLetter(letter) && !strings.HasSuffix(before, "°"+word)
	return !isInitial && !slices.Contains(abbreviations, strings.ToLower(word))
}

func opensWithDateWord(text string) bool {
	tokens := scan(text)
	return len(tokens) > 0 && slices.ContainsFunc(languages(), func(l *Language) bool {
		return !l.IsEnglish() && l.classes[tokens[0].Text]&(Calendar|Period) != 0
	})
}
