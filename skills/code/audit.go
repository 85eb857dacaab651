package code

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/numword"
)

// token splits JavaScript well enough to find its literals and names. Where it errs, as inside a
// regular expression, a value goes untraced and the answer unverified.
var token = regexp.MustCompile(`//.*|(?s:/\*.*?\*/)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\d\w*(?:\.\d\w*)?|[\w$]+|\S`)

// ordinary matches the numbers that any program may need: digits, and the ends of runs of them.
var ordinary = regexp.MustCompile(`^(?:\d|0\.5|10+|9+)$`)

// literal returns the value of a token that is a number or a string without escapes.
func literal(word string) (json.RawMessage, bool) {
	switch {
	case len(word) > 1 && (word[0] == '"' || word[0] == '\''):
		return jsonobj.Encode(word[1 : len(word)-1]), !strings.Contains(word, `\`)
	case word[0] < '0' || word[0] > '9':
		return nil, false
	}
	digits := strings.ReplaceAll(strings.TrimSuffix(word, "n"), "_", "")
	if whole, err := strconv.ParseInt(digits, 0, 64); err == nil {
		return jsonobj.Encode(whole), true
	}
	if float, err := strconv.ParseFloat(digits, 64); err == nil && strings.Contains(digits, "e") {
		digits = strconv.FormatFloat(float, 'f', -1, 64)
	}
	return json.RawMessage(digits), json.Valid([]byte(digits))
}

func literals(program string) (values []json.RawMessage) {
	for _, word := range token.FindAllString(program, -1) {
		if value, ok := literal(word); ok {
			values = append(values, value)
		}
	}
	return values
}

// audit lists the signs, in a program's text, that its value does not come from the task.
func (s statement) audit(a attempt) (gaps []string) {
	for _, value := range literals(a.Program) {
		switch {
		case ordinary.Match(value) || s.states(value):
		case jsonobj.Equal(value, a.result.Value):
			return []string{"the program states the answer instead of computing it"}
		case value[0] != '"':
			return []string{fmt.Sprintf("the program brings in %s, which the task does not state", brief(value))}
		}
	}
	givens := s.tracedInto(a.Program)
	if len(givens) == 0 {
		return []string{"the program takes no number or text from the task"}
	}
	for _, g := range givens {
		if !g.namedIn(a.Program) && !g.writtenIn(a.Program) {
			gaps = append(gaps, "the program does not use the task's "+g.written)
		}
	}
	return gaps
}

// states reports whether a number or a text stands in the task. A literal has no sign.
func (s statement) states(value json.RawMessage) bool {
	var text string
	if json.Unmarshal(value, &text) == nil {
		return strings.Contains(s.text, text)
	}
	number, ok := jsonobj.Number(value)
	return ok && slices.ContainsFunc(numword.Find(s.text), func(n numword.Number) bool { return n.Value.Abs(n.Value).Cmp(number) == 0 })
}

// tracedInto returns the givens, and the unquoted words of the task that a program has as a string.
func (s statement) tracedInto(program string) []given {
	givens := slices.Clone(s.givens)
	for _, value := range literals(program) {
		var text string
		known := slices.ContainsFunc(givens, func(g given) bool { return jsonobj.Equal(g.value, value) })
		if json.Unmarshal(value, &text) != nil || known || len(strings.TrimSpace(text)) < 3 {
			continue
		}
		// A part of a word is a word that was copied wrongly.
		if regexp.MustCompile(`(?:^|[^\pL\d])` + regexp.QuoteMeta(text) + `(?:$|[^\pL\d])`).MatchString(s.text) {
			givens = append(givens, given{written: text, value: value})
		}
	}
	return givens
}

func (g given) namedIn(program string) bool {
	return slices.Contains(token.FindAllString(program, -1), g.name)
}

// writtenIn reports whether a program has the value itself, where that cannot be by chance.
func (g given) writtenIn(program string) bool {
	small := g.value[0] != '"' && (len(g.value) == 1 || string(g.value) == "10")
	return !small && slices.ContainsFunc(literals(program), func(value json.RawMessage) bool { return jsonobj.Equal(value, g.value) })
}

// doesWork reports whether a program loops, calls or looks into a value, and so is more than a line of arithmetic.
func doesWork(program string) bool {
	words := token.FindAllString(program, -1)
	for i := 1; i < len(words); i++ {
		if name := words[i-1]; name == "." || words[i] == "(" && name != "return" && name != "if" && len(name) > 1 {
			return true
		}
	}
	return false
}
