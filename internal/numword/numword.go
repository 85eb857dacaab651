// Package numword finds the numbers in English text, written in digits or in words.
//
// It reports what is written and computes nothing: "3/4" and "two dozen" are two numbers each.
// Its functions are safe for concurrent use.
package numword

import (
	"math/big"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A Kind says how a number is written.
type Kind int

// The kinds of number.
const (
	Digits     Kind = iota // 42, 1,200.50, 6.02e23
	Cardinal               // two hundred and five, 3.5 million
	Ordinal                // third, 21st
	Fraction               // half, two thirds, one and a half, 2½
	Multiplier             // twice, triple, dozen
)

// A Number is one number in a text.
type Number struct {
	Value      *big.Rat // as written: 15 for "15%"
	Start, End int      // byte offsets, with the sign and without a percent mark
	Kind       Kind
	Percent    bool // "%" or "percent" follows
	Ambiguous  bool // it has another reading, as "1,5", "1.000" and "a third bag" do; Value is the likelier one
}

// Find returns every number in text, in order and without overlap.
func Find(text string) []Number {
	var found []Number
	for i, previousEnd := 0, 0; i < len(text); {
		numbers := read(text, i)
		if len(numbers) == 0 {
			_, size := utf8.DecodeRuneInString(text[i:])
			i += max(size, len(lettersAt(text, i)))
			continue
		}
		applySign(&numbers[0], text[:i], previousEnd)
		found = append(found, numbers...)
		i = numbers[len(numbers)-1].End
		previousEnd = i
	}
	return found
}

// At returns the unsigned number that starts at byte i, for callers with a grammar of their own.
// Where digits and separators run on into several numbers ("1,2,3"), it is the first, marked ambiguous.
func At(text string, i int) (Number, bool) {
	if n, ok := readListItem(text, i); ok {
		return n, true
	}
	numbers := read(text, i)
	if len(numbers) == 0 {
		return Number{}, false
	}
	numbers[0].Ambiguous = numbers[0].Ambiguous || len(numbers) > 1
	return numbers[0], true
}

func read(text string, i int) []Number {
	numbers := readDigits(text, i)
	if len(numbers) == 0 {
		n, ok := readWords(text, i)
		if !ok {
			return nil
		}
		numbers = []Number{n}
	}
	last := &numbers[len(numbers)-1]
	if last.Kind == Digits || last.Kind == Cardinal {
		extend(text, last)
	}
	last.Percent = percentFollows(text, last.End)
	return numbers
}

func percentFollows(text string, i int) bool {
	if after, ok := strings.CutPrefix(strings.TrimLeft(text[i:], " \u00a0\u202f"), "%"); ok {
		if text[i] != '%' {
			after = strings.TrimLeft(after, " ")
		}
		return !isDigit(after, 0) // "10 % 3" is a remainder
	}
	word, end := nextWord(text, i)
	second, _ := nextWord(text, end)
	return word == "percent" || word == "pct" || word == "per" && second == "cent"
}

// beforeSign holds the words after which "minus" cannot be a subtraction.
var beforeSign = map[string]bool{
	"is": true, "was": true, "at": true, "to": true, "of": true, "from": true, "by": true,
	"and": true, "than": true, "times": true, "plus": true, "minus": true, "equals": true,
}

// applySign negates n if the text before it ends in what is clearly a sign.
func applySign(n *Number, before string, previousEnd int) {
	if n.Kind == Ordinal || n.Kind == Multiplier {
		return
	}
	start, word := lastWord(before)
	switch word {
	case "negative":
	case "minus":
		if _, earlier := lastWord(before[:start]); !beforeSign[earlier] && strings.TrimSpace(before[:start]) != "" {
			return
		}
	default:
		var ok bool
		if start, ok = dashSign(before, previousEnd); !ok {
			return
		}
	}
	n.Start = start
	n.Value.Neg(n.Value)
}

// dashSign finds a minus that touches what follows it and has no operand on its left.
func dashSign(before string, previousEnd int) (start int, ok bool) {
	before = strings.TrimRight(before, "$€£¥")
	dash, size := utf8.DecodeLastRuneInString(before)
	if dash != '-' && dash != '−' {
		return 0, false
	}
	before = before[:len(before)-size]
	if before == "" {
		return 0, true
	}
	touching, _ := utf8.DecodeLastRuneInString(before)
	if !unicode.IsSpace(touching) && !strings.ContainsRune("([{=+*/^×÷,:;<>$€£¥", touching) {
		return 0, false
	}
	left := strings.TrimRight(before, " \t")
	last, _ := utf8.DecodeLastRuneInString(left)
	afterOperand := previousEnd > 0 && len(left) == previousEnd || strings.ContainsRune(")]%", last)
	return len(before), !afterOperand
}

// lettersAt returns the run of letters that starts at byte i.
func lettersAt(text string, i int) string {
	if n := strings.IndexFunc(text[i:], notLetter); n >= 0 {
		return text[i : i+n]
	}
	return text[i:]
}

// nextWord returns, in lower case, the word that follows byte i after spaces or one hyphen.
func nextWord(text string, i int) (word string, end int) {
	if strings.HasPrefix(text[i:], "-") {
		i++
	} else {
		i = len(text) - len(strings.TrimLeft(text[i:], " \t\u00a0"))
	}
	word = lettersAt(text, i)
	return strings.ToLower(word), i + len(word)
}

// lastWord returns, in lower case, the word that ends text but for spaces.
func lastWord(text string) (start int, word string) {
	text = strings.TrimRight(text, " \t\u00a0")
	start = len(strings.TrimRightFunc(text, unicode.IsLetter))
	return start, strings.ToLower(text[start:])
}

func notLetter(r rune) bool { return !unicode.IsLetter(r) }

func isDigit(text string, i int) bool {
	return i >= 0 && i < len(text) && '0' <= text[i] && text[i] <= '9'
}
