package calculator

import (
	"context"
	"slices"
	"strings"
)

const (
	maxSpanWork    = 10_000 // in tokens read; a number costs more, as the grammar may compute with it
	numberWork     = 25
	tooLongToCheck = "the task is too long to check for a second reading"
)

// A span is a stretch of a task that the grammar reads as a calculation.
type span struct {
	tokens     []token
	expression string
	doubt      string
}

// secondReading says why the arithmetic in a task has more than one reading, or returns "".
// Models that agree on such a task have only made the same guess.
func secondReading(task string) string {
	body, _ := unframe(task)
	if len(body) > maxLength {
		return tooLongToCheck
	}
	expression, doubt, whole := readArithmetic(task)
	if doubt != "" {
		return doubt
	}
	if !whole {
		spans := findSpans(tokenize(body))
		if i := slices.IndexFunc(spans, func(s span) bool { return s.doubt != "" }); i >= 0 {
			return spans[i].doubt
		}
		expression = longest(spans).expression
	}
	return convention(expression)
}

// convention names a choice that had to be made in computing an expression, or returns "".
func convention(expression string) string {
	p, err := compile(expression)
	if err != nil {
		return ""
	}
	gaps := p.gaps
	if e, err := evaluate(context.Background(), p, nil); err == nil { // maxWork bounds it
		gaps = append(gaps, e.gaps...)
	}
	return strings.Join(gaps, "; ")
}

// otherValue says so if one calculation holds all the numbers of a task, and a model's expression has another value.
func otherValue(task, expression string) string {
	body, _ := unframe(task)
	if len(body) > maxLength {
		return ""
	}
	tokens := tokenize(body)
	s := longest(findSpans(tokens))
	if numbers := countNumbers(s.tokens); s.doubt != "" || numbers < 2 || numbers < countNumbers(tokens) {
		return ""
	}
	want, errWant := evaluateWith(s.expression, nil)
	got, errGot := evaluateWith(expression, nil)
	if errWant != nil || errGot != nil || want.Cmp(got) == 0 {
		return ""
	}
	return `"` + spell(s.tokens) + `" by itself has another value than ` + expression
}

func countNumbers(tokens []token) (count int) {
	for _, t := range tokens {
		if t.formula != "" {
			count++
		}
	}
	return count
}

func longest(spans []span) span {
	if len(spans) == 0 {
		return span{}
	}
	return slices.MaxFunc(spans, func(a, b span) int { return len(a.tokens) - len(b.tokens) })
}

// findSpans returns the calculations among other words, each as long as it can be.
func findSpans(tokens []token) (spans []span) {
	for work := 0; len(tokens) > 0; {
		if work > maxSpanWork {
			return []span{{doubt: tooLongToCheck}}
		}
		s, ok := leadingSpan(tokens, &work)
		if ok {
			spans = append(spans, s)
		}
		tokens = tokens[max(1, len(s.tokens)):]
	}
	return spans
}

func leadingSpan(tokens []token, work *int) (span, bool) {
	const longestSpan, retreats = 80, 8 // in tokens; they keep the search linear
	end := min(len(tokens), longestSpan)
	for range retreats {
		g := &grammar{tokens: tokens[:end]}
		expression, ok := g.sentence()
		*work += g.at + numberWork*countNumbers(g.tokens[:g.at])
		if ok {
			if !g.computes {
				break
			}
			g.doubt(lookalike(spell(g.tokens)))
			return span{g.tokens, expression, g.doubted}, true
		}
		if end = min(end-1, g.at); end == 0 {
			break
		}
	}
	return span{}, false
}

func spell(tokens []token) string {
	var text strings.Builder
	for i, t := range tokens {
		if t.spaced && i > 0 {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return text.String()
}
