package when

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"tandem/internal/numword"
)

type tokenKind int

const (
	mark tokenKind = iota // punctuation, a blank line, or the end of the text
	word
	digits
	spelled // a number in words
)

type token struct {
	kind       tokenKind
	text       string // lower case, with no apostrophes
	start, end int
	number     float64
	ordinal    bool
	glued      bool // no space stands before it
}

// maxDigits keeps every count far from overflow.
const maxDigits = 9

func lex(text string) []token {
	var tokens []token
	for i, lastEnd, newlines := 0, -1, 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		t := token{start: i, end: i + size, text: string(r)}
		switch {
		case r == '\n' && newlines == 1: // no phrase runs across a blank line
		case unicode.IsSpace(r):
			if r == '\n' {
				newlines++
			}
			i += size
			continue
		case isDigit(r):
			t = lexDigits(text, i)
		case unicode.IsLetter(r):
			t = lexWord(text, i)
		case r == '−' || r == '‑':
			t.text = "-"
		case r == '’':
			t.text = "'"
		}
		t.glued = lastEnd == i
		tokens = append(tokens, t)
		i, lastEnd, newlines = t.end, t.end, 0
	}
	return tokens
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

func runEnd(text string, i int, in func(rune) bool) int {
	if n := strings.IndexFunc(text[i:], func(r rune) bool { return !in(r) }); n >= 0 {
		return i + n
	}
	return len(text)
}

func lexDigits(text string, i int) token {
	t := token{kind: digits, start: i, end: runEnd(text, i, isDigit)}
	if t.text = text[i:t.end]; len(t.text) > maxDigits {
		t.kind = word
		return t
	}
	t.number, _ = strconv.ParseFloat(t.text, 64) // digits alone always parse
	end := runEnd(text, t.end, unicode.IsLetter)
	if slices.Contains([]string{"st", "nd", "rd", "th"}, strings.ToLower(text[t.end:end])) {
		t.end, t.ordinal = end, true
	}
	return t
}

var apostrophes = strings.NewReplacer("'", "", "’", "")

func lexWord(text string, i int) token {
	end := runEnd(text, i, unicode.IsLetter)
	if r, size := utf8.DecodeRuneInString(text[end:]); r == '\'' || r == '’' {
		if after := runEnd(text, end+size, unicode.IsLetter); after > end+size {
			end = after
		}
	}
	t := token{kind: word, start: i, end: end, text: apostrophes.Replace(strings.ToLower(text[i:end]))}
	n, ok := numword.At(text, i)
	if !ok || n.End < end || n.Kind == numword.Multiplier || n.Kind == numword.Fraction && !strings.HasSuffix(text[i:n.End], "a half") {
		return t
	}
	if value, _ := n.Value.Float64(); value < 1e9 && value != 0.5 {
		t.kind, t.number, t.ordinal, t.end, t.text = spelled, value, n.Kind == numword.Ordinal, n.End, strings.ToLower(text[i:n.End])
	}
	return t
}
