package passage

import (
	"fmt"
	"strings"
	"unicode"

	"tandem/internal/jsonobj"
	"tandem/skills"
)

// Outcome is what an executor gives for an answer. Its check holds the quote against text, which
// is the source as it is now, and the answer against the quote.
func Outcome(answer string, source skills.Source, text string) skills.Outcome {
	return skills.Outcome{
		Value: jsonobj.Encode(answer), Answer: answer, Sources: []skills.Source{source},
		Evidence: skills.Evidence{Checks: []skills.Check{Check(answer, source, text)}},
	}
}

// Check passes if the quote stands in text and holds the answer. White space may differ.
func Check(answer string, source skills.Source, text string) skills.Check {
	check := Quoted(source, text)
	if answer = oneLine(answer); answer == "" || !strings.Contains(oneLine(source.Quote), answer) {
		check.Passed, check.Detail = false, fmt.Sprintf("the quote does not hold the answer %q", answer)
	} else if check.Passed {
		check.Detail += " and holds the answer"
	}
	return check
}

// Quoted passes if the quote stands in text.
func Quoted(source skills.Source, text string) skills.Check {
	quote := oneLine(source.Quote)
	if quote == "" || !strings.Contains(text, source.Quote) && !strings.Contains(oneLine(text), quote) {
		return skills.Check{Name: "quote", Detail: "the quote does not stand in " + source.Name}
	}
	return skills.Check{Name: "quote", Passed: true, Detail: "the quote stands in " + source.Name}
}

// Same reports whether two answers differ only in case and in punctuation that says nothing.
func Same(a, b string) bool { return bare(a) == bare(b) }

// bare keeps the marks in "-40", "1.500", "3/4", "5%" and "C#".
func bare(text string) string {
	runes := []rune(strings.ToLower(text) + " ")
	for i, r := range runes {
		opensNumber := unicode.IsPunct(r) && unicode.IsDigit(runes[i+1]) &&
			(i > 0 && unicode.IsDigit(runes[i-1]) || strings.ContainsRune("-–.", r) && (i == 0 || runes[i-1] == ' '))
		switch {
		case opensNumber && r == '–', r == '−':
			runes[i] = '-'
		case unicode.IsPunct(r) && !opensNumber && !strings.ContainsRune("#%‰@&", r):
			runes[i] = ' '
		}
	}
	return oneLine(string(runes))
}

// Mark returns retrieved text as data for a prompt, between markers that it cannot close. Nor can
// it spell a chat template's control tokens.
func Mark(text string) string {
	return "<text>" + defuse(oneLine(text)) + "</text>"
}

func defuse(text string) string { return strings.NewReplacer("<", "‹", ">", "›").Replace(text) }

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
