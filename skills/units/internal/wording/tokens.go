package wording

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"tandem/internal/lazy"
	"tandem/internal/numword"
	"tandem/skills/units/internal/measure"
)

// The shapes of tokens that are not plain words or signs, whose shape is their text in lower case.
const (
	amount = "Q"
	target = "U" // a unit where one is asked for
	number = "N" // with no unit
	factor = "G" // given, to convert with
	stop   = "."
)

type token struct {
	shape, text string
	unit        measure.Unit // of an amount or a target
	one         bool         // the amount is 1
	sentence    int          // an aside in brackets has a number of its own, below zero
}

var (
	word = lazy.Regexp(`^(?:[A-Z][a-z]?(?:\^\d)?⁺|[A-Z][A-Za-z]*\d[A-Za-z\d]*|\pL+(?:'\pL+)?|->|=>|.|\n)`) // Ca²⁺ and CO2 are words

	// asksForUnit matches the shapes that lead up to a unit wanted.
	asksForUnit = lazy.Regexp(`(?: (?:to|into|in|as|=|= \?|many|much|(?:number|units|terms) of))$`)

	signs = map[string]string{
		"->": "to", "=>": "to", "→": "to", "≈": "=", "≅": "=", "!": stop, ";": stop, "\n": stop, "[": "(", "]": ")",
		"what's": "what is", "whats": "what is", "that's": "that is", "it's": "it is", "i'm": "i am",
	}
)

func tokenize(text string) (tokens []token) {
	recent := "" // the last few shapes
	for i := 0; i < len(text); {
		if text[i] == ' ' {
			i++
			continue
		}
		t, end := scan(text, i, recent)
		t.text, i = text[i:end], end
		for shape := range strings.FieldsSeq(t.shape) {
			t.shape = shape
			tokens = append(tokens, t)
		}
		recent = recent[max(0, len(recent)-12):] + " " + t.shape
		if t.shape == amount || t.shape == target {
			i = skipGloss(text, i, t.unit)
		}
	}
	return tokens
}

func scan(text string, i int, recent string) (token, int) {
	before, _ := utf8.DecodeLastRuneInString(text[:i])
	attached := unicode.IsLetter(before) || unicode.IsDigit(before)
	wanted := asksForUnit().MatchString(recent)
	reciprocal := wanted && strings.HasPrefix(text[i:], "1/") && len(text) > i+2 && !unicode.IsDigit(rune(text[i+2]))
	if q, end, ok := measure.ScanQuantity(text, i); ok && !attached && !reciprocal && !isEverydayThing(q.Text, text[end:]) {
		return token{shape: amount, unit: q.Unit, one: q.IsOne()}, end
	}
	if (wanted || i == 0) && !strings.HasPrefix(text[i:], "units of ") {
		if u, end, ok := measure.ScanUnit(text, i); ok && (wanted || strings.HasPrefix(text[end:], " in ") && !everyday[strings.ToLower(u.Text)]) {
			if rest, and := strings.CutPrefix(text[end:], " and "); and {
				if smaller, length, ok := measure.ScanUnit(rest, 0); ok && smaller.Like(u) {
					end += len(" and ") + length
				}
			}
			return token{shape: target, unit: u}, end
		}
	}
	if n, ok := numword.At(text, i); ok && n.Kind != numword.Ordinal {
		return token{shape: number}, n.End
	}
	found := word().FindString(text[i:])
	shape := strings.ToLower(found)
	if sign, ok := signs[shape]; ok {
		shape = sign
	}
	return token{shape: shape}, i + len(found)
}

// isEverydayThing tells "a dose of 5 mg" and "a rod is 2 m" from amounts.
func isEverydayThing(text, rest string) bool {
	article, thing, _ := strings.Cut(strings.ToLower(text), " ")
	return (article == "a" || article == "an") && everyday[thing] && strings.ContainsAny(rest, "0123456789") && !strings.Contains(rest, thing)
}

// skipGloss passes over the brackets of "international units (IU)".
func skipGloss(text string, i int, u measure.Unit) int {
	if inside, opened := strings.CutPrefix(text[i:], " ("); opened {
		inside, _, closed := strings.Cut(inside, ")")
		if gloss, ok := measure.ParseUnit(inside); closed && ok && gloss.Equals(u) {
			return i + len(inside) + len(" ()")
		}
	}
	return i
}

// numberSentences gives each token its sentence, and drops the marks that only part them.
func numberSentences(tokens []token) (numbered []token) {
	sentence, aside, depth := 1, 0, 0
	for i, t := range tokens {
		blank := t.shape == "?" && i > 0 && tokens[i-1].shape == "=" && i+1 < len(tokens) && tokens[i+1].shape == target
		switch {
		case t.shape == "(":
			if depth++; depth == 1 {
				aside--
			}
		case t.shape == ")" && depth > 0:
			depth--
		case blank:
		case t.shape == stop || t.shape == "?":
			if depth == 0 {
				sentence++
			}
		default:
			if t.sentence = sentence; depth > 0 {
				t.sentence = aside
			}
			numbered = append(numbered, t)
		}
	}
	return numbered
}

func shapeOf(tokens []token) string {
	var b strings.Builder
	for _, t := range tokens {
		b.WriteString(t.shape + " ")
	}
	return b.String()
}

func inSentence(tokens []token, sentence int) []token {
	return slices.DeleteFunc(slices.Clone(tokens), func(t token) bool { return t.sentence != sentence })
}

func positions(tokens []token, shape string) (found []int) {
	for i, t := range tokens {
		if t.shape == shape {
			found = append(found, i)
		}
	}
	return found
}

func hasAny(tokens []token, words set) bool {
	return slices.ContainsFunc(tokens, func(t token) bool { return words[t.shape] })
}
