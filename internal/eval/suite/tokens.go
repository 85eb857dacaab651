package suite

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// A token is a word, or a number by its value. These rules are the suite format's own: they do not
// share the skills' readers of numbers, so that a fault in those cannot hide in a score.
type token struct {
	word     string
	number   float64
	isNumber bool
}

// tokenize returns at least one token for a scalar. Articles and punctuation count only if there is nothing else.
func tokenize(scalar any) []token {
	var text runes
	for _, r := range cases.Fold().String(norm.NFKC.String(fmt.Sprint(scalar))) {
		switch {
		case r == '−':
			text = append(text, '-')
		case r >= '\u3040' && r <= '\u30ff', r >= '\u3400' && r <= '\u9fff': // kana and Han
			text = append(text, ' ', r, ' ')
		default:
			text = append(text, r)
		}
	}
	var all []token
	for at := 0; at < len(text); {
		end := text.endOfNumber(at)
		if end > at {
			all = append(all, token{number: text[at:end].value(), isNumber: true})
		} else if end = text.skip(at, isLetter); end > at {
			all = append(all, token{word: string(text[at:end])})
		}
		at = max(end, at+1)
	}
	if len(all) == 0 {
		return []token{{word: strings.TrimSpace(string(text))}}
	}
	if kept := slices.DeleteFunc(slices.Clone(all), isArticle); len(kept) > 0 {
		return kept
	}
	return all
}

func isArticle(t token) bool { return t.word == "a" || t.word == "an" || t.word == "the" }

func isLetter(r rune) bool { return unicode.In(r, unicode.L, unicode.Nl, unicode.No) }

func isLetterOrJoiner(r rune) bool { return isLetter(r) || r == '_' }

func isInWord(r rune) bool { return isLetterOrJoiner(r) || unicode.IsDigit(r) }

func numbersIn(tokens []token) (numbers []float64) {
	for _, t := range tokens {
		if t.isNumber {
			numbers = append(numbers, t.number)
		}
	}
	return numbers
}

// soleNumber returns the number that an answer gives after its last "=", if it gives only one.
func soleNumber(answer any) (n float64, alone bool) {
	whole := fmt.Sprint(answer)
	text := runes(whole[strings.LastIndex(whole, "=")+1:])
	var kept runes
	for at := 0; at < len(text); {
		end := text.endOfUnitPart(at)
		if end == at {
			kept, end = append(kept, text[at]), at+1
		}
		at = end
	}
	numbers := slices.Compact(numbersIn(tokenize(string(kept))))
	if len(numbers) != 1 {
		return 0, false
	}
	return numbers[0], true
}

// runes is text that can be looked at beyond its ends, where it is zero.
type runes []rune

func (t runes) at(i int) rune {
	if i < 0 || i >= len(t) {
		return 0
	}
	return t[i]
}

func (t runes) skip(i int, while func(rune) bool) int {
	for while(t.at(i)) {
		i++
	}
	return i
}

func (t runes) digitAt(i int) bool { return unicode.IsDigit(t.at(i)) }

// endOfNumber returns start if no number begins there. A dash after a word or a bracket is no sign.
func (t runes) endOfNumber(start int) int {
	first := start
	if before := t.at(start - 1); t.at(start) == '-' && !isInWord(before) && before != ')' {
		first++
	}
	end := t.skip(first, unicode.IsDigit)
	switch before := t.at(first - 1); {
	case end == first && (t.at(first) != '.' || !t.digitAt(first+1) || isInWord(before) || before == '.'):
		return start
	case end > first && end <= first+3:
		for t.at(end) == ',' && t.skip(end+1, unicode.IsDigit) == end+4 {
			end += 4
		}
	}
	if t.at(end) == '.' && t.digitAt(end+1) {
		end = t.skip(end+1, unicode.IsDigit)
	}
	power := end + 1
	if t.at(power) == '-' || t.at(power) == '+' {
		power++
	}
	if t.at(end) == 'e' && t.digitAt(power) {
		end = t.skip(power, unicode.IsDigit)
	}
	return end
}

// endOfUnitPart passes what would disturb the reading of a number: a currency sign, or the digits
// of m², m^2, H2O and 1/s. It returns start if there is none.
func (t runes) endOfUnitPart(start int) int {
	before := t.at(start - 1)
	inExponent := (before == 'e' || before == 'E') && t.digitAt(start-2)
	switch {
	case strings.ContainsRune("$€£⁰¹²³⁴⁵⁶⁷⁸⁹₀₁₂₃₄₅₆₇₈₉", t.at(start)):
		return start + 1
	case before == ' ' && t.at(start) == '1' && t.at(start+1) == '/' && isLetterOrJoiner(t.at(start+2)):
		return start + 2
	case !isLetterOrJoiner(before) || inExponent:
		return start
	}
	digits := start
	if t.at(digits) == '^' {
		if digits++; t.at(digits) == '-' {
			digits++
		}
	}
	if !t.digitAt(digits) {
		return start
	}
	return t.skip(digits, unicode.IsDigit)
}

// value reads a number in the digits of any script.
func (t runes) value() float64 {
	plain := strings.Map(func(r rune) rune {
		if r == ',' {
			return -1
		}
		zero := r
		for unicode.IsDigit(r) && unicode.IsDigit(zero-1) { // Unicode lays digits out in runs of ten, from zero
			zero--
		}
		if unicode.IsDigit(r) {
			return '0' + (r-zero)%10
		}
		return r
	}, string(t))
	n, _ := strconv.ParseFloat(plain, 64) // the syntax is known, and one too large is infinite
	return n
}
