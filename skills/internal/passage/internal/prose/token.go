// Package prose cuts text into sentences and words, and knows the small words of some languages.
// Text in any other language is cut just the same, and all its words count as content.
//
// It runs in time linear in its input, and may be used concurrently.
package prose

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A Span is a run of bytes in a text.
type Span struct{ Start, End int }

// Of returns the span's part of the text.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

// A Class is a set of traits of a token.
type Class uint64

// Traits that a token has by its shape.
const (
	Break    Class = 1 << iota // punctuation that parts clauses
	Mark                       // any other punctuation, such as quotes and Markdown's stars
	Digits                     // it holds a digit
	Capital                    // it begins with a capital letter
	Unspaced                   // one character of a script that does not set its words apart
	Glued                      // no space parts it from the token before
	Owner                      // it ends in 's

	// Traits that a word has by its language's lexicon.

	Article
	Preposition
	Be
	Auxiliary
	Conjunction // and, or
	Pronoun
	Link   // any other word with no content of its own
	Filler // an adverb that leaves a statement as it is
	Negation
	Hedge    // it makes a statement conditional, doubtful or somebody's claim
	Revision // it takes back or changes what was said
	Limit    // it makes another thing of a name, as "vice" does
	About    // it belongs to the figure or date beside it, as "over" does
	Numeral
	Calendar // a month or a weekday
	Period   // it makes a date of a number, as "century" does
	Duration
	Length
	Money
	Percent
	Past // a verb's past tense or participle

	// Function is any word with no content of its own.
	Function = Article | Preposition | Be | Auxiliary | Conjunction | Pronoun | Link | Filler
)

// A Token is a word, a number or a sign.
type Token struct {
	Span
	Text  string // in lower case
	Stem  string // what the word's forms share
	Class Class
}

// Is reports whether the token has any of the traits.
func (t Token) Is(c Class) bool { return t.Class&c != 0 }

// IsContent reports whether the token is a word or number that carries meaning.
func (t Token) IsContent() bool { return !t.Is(Function | Break | Mark) }

// scan cuts a text into tokens, with the traits of their shape.
func scan(text string) (tokens []Token) {
	for at, glued := 0, false; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		t := Token{Span: Span{at, at + size}}
		switch {
		case unicode.IsSpace(r) || unicode.Is(unicode.Cf, r):
			at, glued = t.End, false
			continue
		case isUnspaced(r):
			t.Class, t.End = Unspaced, len(text)-len(strings.TrimLeftFunc(text[t.End:], unicode.IsMark))
		case inWord(r):
			t.End = wordEnd(text, at)
			if unicode.IsUpper(r) {
				t.Class |= Capital
			}
			if strings.ContainsFunc(t.Of(text), unicode.IsNumber) {
				t.Class |= Digits
			}
		case unicode.Is(unicode.Sc, r):
			t.Class = Money
		case r == '%' || r == '％':
			t.Class = Percent
		case strings.ContainsRune(",;:.!?()|—…，；：。！？（）、¿¡", r):
			t.Class = Break
		case !strings.ContainsRune("°+<>≤≥≈±=§", r):
			t.Class = Mark
		}
		if glued {
			t.Class |= Glued
		}
		t.Text = fold(t.Of(text))
		tokens, at, glued = append(tokens, t), t.End, true
	}
	return tokens
}

// wordEnd keeps "3.5", "10:30", "don't" and "ana@example.org" whole.
func wordEnd(text string, start int) int {
	var before rune
	for i, r := range text[start:] {
		at := start + i
		if inWord(r) {
			before = r
			continue
		}
		after, _ := utf8.DecodeRuneInString(text[min(at+utf8.RuneLen(r), len(text)):])
		inNumber := unicode.IsDigit(before) && unicode.IsDigit(after) && strings.ContainsRune(".,:/-–\u00a0\u202f", r)
		inName := inWord(after) && strings.ContainsRune("'’@_&\u00ad", r) || r == '.' && after < utf8.RuneSelf && unicode.IsLower(after)
		if r == utf8.RuneError || !inNumber && !inName {
			return at
		}
		before = r
	}
	return len(text)
}

func inWord(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)) && !isUnspaced(r)
}

func isUnspaced(r rune) bool {
	return r >= 0xe00 && (r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar))
}

func fold(word string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '’':
			return '\''
		case '\u00ad':
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKC.String(word))
}
