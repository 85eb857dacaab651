package calculator

import (
	"encoding/json"
	"math/big"
	"regexp"
	"strings"

	"tandem/internal/jsonobj"
	"tandem/internal/lazy"
)

var (
	opening = lazy.Regexp(`^(?:(?:hi|hello|hey|ok|okay|so|quick question|question|q)[,:!.]? )?(?:please,? )?` +
		`(?:(?:can|could|would|will) you (?:please )?|i (?:need|want|would like) to know |do you know )?(?:tell me |give me )?` +
		`(?:what do (?:you|i|we) get (?:when|if) (?:you|i|we) |(?:what(?: is|'s|s| are| does| would| will)?|how (?:much|many) is|` +
		`calculate|compute|evaluate|work out|figure out|find|determine|solve)(?: this| the following)?(?: expression)?(?:: ?| ))?` +
		`(?:the (?:exact )?(?:value|result|answer) (?:of|to|for|when (?:you|i|we)) )?`)
	closing = lazy.Regexp(`(?: ?= ?(?:what|_+)?| (?:is )?equal to(?: what)?| (?:equals?|is|be|makes?|comes? to)(?: what| how much)?)?` +
		`(?:,? (?:exactly|as a decimal))?(?:,? please)? ?[?.]*(?:,? thanks[.!]?| thank you[.!]?)?$`)
	onlySymbols = lazy.Regexp(`^[\d.+*/^() -]*[+*/^][\d.+*/^() -]*$`)
)

// lookalikes are written like arithmetic and usually are not.
var lookalikes = []struct {
	pattern *regexp.Regexp
	what    string
}{
	{regexp.MustCompile(`\b(?:(?:19|20)\d\d[-/]\d\d?[-/]\d\d?|[0-3]?\d/[0-3]?\d/(?:19|20)?\d\d|[0-3]?\d-[0-3]?\d-(?:19|20)?\d\d)\b`), "a date"},
	{regexp.MustCompile(`^(?:(?:1[0-2]|\d)/(?:19|20)\d\d|(?:19|20)\d\d[-/](?:1[0-2]|\d))$`), "a date"},
	{regexp.MustCompile(`\b\d{3}-\d{4}\b|\b\d{3}-\d\d-\d{4}\b|^\d{5}-\d{4}$|^\d{3,}(?:-\d+){3,}$|^\+\d+(?:-\d+)+$`), "a phone or reference number"},
	{regexp.MustCompile(`(?:^|[^\d.,])0[\dx]`), "a code, as it starts with a zero"},
	{regexp.MustCompile(`^(?:9/11|24/7|7[-/]11|20/20|50[-/]50|9-5)$`), "a name or a saying"},
}

var yearRange = lazy.Regexp(`^((?:1\d|20)\d\d)[-/](\d\d|\d{4})$`)

// parse claims a task that is nothing but arithmetic and has one reading. Where only a convention of the
// notation is open, as in 6/2(1+2), it passes the notation on, and execute names the assumption.
func parse(task string) (json.RawMessage, bool) {
	expression, doubt, ok := readArithmetic(task)
	if !ok || doubt != "" {
		return nil, false
	}
	return jsonobj.Object{{Key: "expression", Value: jsonobj.Encode(expression)}}.JSON(), true
}

func readArithmetic(task string) (expression, doubt string, ok bool) {
	body, framed := unframe(task)
	if len(body) > maxLength {
		return body, "", onlySymbols().MatchString(body) // execute states the limit
	}
	tokens := tokenize(body)
	if len(tokens) == 0 {
		return "", "", false
	}
	g := &grammar{tokens: tokens}
	expression, ok = g.sentence()
	if !ok || !g.computes {
		return "", "", false
	}
	if what := lookalike(body); what != "" {
		g.doubt(what)
	}
	// In "Calculate 5!" nothing but the factorial is there to calculate, and "1000000!" can only be refused.
	lone := len(tokens) == 2 && tokens[0].number != nil
	factorial := lone && (framed || tokens[0].number.Value.Cmp(big.NewRat(maxDigits, 1)) > 0)
	if strings.HasSuffix(strings.TrimSpace(task), "!") && strings.HasSuffix(body, "!") && strings.Count(body, "!") == 1 && !factorial {
		g.doubt(`the last "!" may be a factorial or an exclamation mark`)
	}
	return expression, g.doubted, true
}

// unframe strips the question from round the arithmetic.
func unframe(task string) (body string, framed bool) {
	task = strings.TrimSpace(strings.TrimPrefix(task, "\ufeff"))
	if head, tail, ok := strings.Cut(task, ":"); ok && !strings.Contains(head, "\n") {
		task = head + ": " + strings.TrimSpace(tail)
	}
	task = strings.NewReplacer("’", "'", "\u00a0", " ", "`", "", "\n", " ; ").Replace(strings.ToLower(task))
	task = strings.Join(strings.FieldsFunc(task, func(r rune) bool { return r == ' ' || r == '\t' }), " ")
	body = task[len(opening().FindString(task)):]
	framed = len(body) < len(task)
	tail := max(0, len(body)-80) // no closing is longer
	return body[:tail+closing().FindStringIndex(body[tail:])[0]], framed
}

func lookalike(body string) string {
	for _, l := range lookalikes {
		if l.pattern.MatchString(body) {
			return "the numbers may be " + l.what + ", not arithmetic"
		}
	}
	if years := yearRange().FindStringSubmatch(body); years != nil && years[1][4-len(years[2]):] < years[2] {
		return "the numbers may be a range of years, not arithmetic"
	}
	return ""
}
