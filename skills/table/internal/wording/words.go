package wording

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// A word is a run of letters and digits, or a sign that could mean something.
type word struct {
	text       string // in lower case, without accents
	start, end int
}

// appendWords splits a question, a column's name or a cell, all in the same way.
func appendWords(words []word, text string) []word {
	for i := 0; i < len(text); {
		r, size := utf8.DecodeRuneInString(text[i:])
		end := i + size
		switch {
		case inWord(r):
			end = wordEnd(text, i)
			w := word{plain(text[i:end]), i, end}
			for _, suffix := range []string{"'t", "’t"} {
				if strings.HasPrefix(text[end:], suffix) && among(w.text, "isn aren wasn weren don doesn didn hasn haven hadn") {
					end += len(suffix)
					w.text, w.end = "not", end
				}
			}
			words = append(words, w)
		case unicode.IsSpace(r), strings.ContainsRune("?.,;:\"'()[]`‘’“”_", r), r == '!' && !strings.HasPrefix(text[end:], "="):
		case strings.ContainsRune("-–/", r) && len(words) > 0 && words[len(words)-1].end == i && startsWord(text[end:]):
		default:
			words = append(words, word{text[i:end], i, end})
		}
		i = end
	}
	return words
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

func startsWord(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return inWord(r)
}

func isDigit(b byte) bool { return b >= '0' && b <= '9' }

// wordEnd keeps the marks inside a number.
func wordEnd(text string, start int) int {
	for i, r := range text[start:] {
		at := start + i
		if !inWord(r) && (r != '.' && r != ',' || !isDigit(text[at-1]) || at+1 == len(text) || !isDigit(text[at+1])) {
			return at
		}
	}
	return len(text)
}

func plain(text string) string {
	if strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		text = strings.Map(func(r rune) rune {
			if r >= 0x300 && r <= 0x36f {
				return -1
			}
			return r
		}, norm.NFKD.String(text))
	}
	return strings.ToLower(text)
}

var spelledOut = map[string]string{
	"qty": "quantity", "amt": "amount", "dept": "department", "num": "number", "nr": "number", "#": "number", "pct": "percent", "%": "percent",
	"percentage": "percent", "pop": "population", "avg": "average", "hr": "hour", "pt": "point", "pos": "position", "assigned": "assignee", "sq": "square", "mi": "mile",
}

// stem is the singular of a noun, with common abbreviations spelled out.
func stem(w string) string {
	switch {
	case len(w) > 4 && strings.HasSuffix(w, "ies"):
		w = w[:len(w)-3] + "y"
	case len(w) > 4 && slices.ContainsFunc([]string{"sses", "xes", "ches", "shes", "tuses", "nuses"}, func(s string) bool { return strings.HasSuffix(w, s) }):
		w = w[:len(w)-2]
	case len(w) > 2 && strings.HasSuffix(w, "s") && !strings.HasSuffix(w, "ss") && (!strings.HasSuffix(w, "us") || w == "skus"):
		w = w[:len(w)-1]
	}
	if long, ok := spelledOut[w]; ok {
		return long
	}
	return w
}

// nameStems splits a name such as "unitPrice" or "order_no".
func nameStems(name string) (stems []string) {
	var spaced strings.Builder
	var last rune
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(last) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(r)
		last = r
	}
	for _, w := range appendWords(nil, strings.ReplaceAll(spaced.String(), "(s)", "")) {
		if w.text == "no" && len(stems) > 0 {
			w.text = "number"
		}
		stems = append(stems, stem(w.text))
	}
	return stems
}

// among reports whether w is one of the space-separated words.
func among(w, list string) bool {
	for member := range strings.FieldsSeq(list) {
		if member == w {
			return true
		}
	}
	return false
}

func anyAmong(words []string, list string) bool {
	return slices.ContainsFunc(words, func(w string) bool { return among(w, list) })
}

func allAmong(words []string, list string) bool {
	return !slices.ContainsFunc(words, func(w string) bool { return !among(w, list) })
}
