package calculator

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"tandem/internal/lazy"
	"tandem/internal/numword"
)

// A token is a word, a symbol, a number or a whole function call of a task.
type token struct {
	text    string // as written, in lower case
	spaced  bool   // a space comes before it
	number  *numword.Number
	formula string // the expression for a number or a call
	doubt   string
}

var (
	taskSymbols   = strings.NewReplacer("−", "-", " – ", " - ", "**", "^", "×", "*", "✕", "*", " · ", " * ", "⋅", "*", "π", " pi")
	leadingRaised = lazy.Regexp(`^` + superscripts().String())
	couldBeList   = lazy.Regexp(`^[1-9]\d\d(?:,[1-9]\d\d)+$`)
	longFraction  = lazy.Regexp(`\w[ -](?:hundred|thousand|[a-z]+ty)[ -][a-z]+s$`) // "two hundred thousandths"
	openCall      = lazy.Regexp(`\b(?:log|root)\(.*,|\b[1-9]\d{0,2}\.\d\d0\b`)
)

func tokenize(body string) (tokens []token) {
	body = taskSymbols.Replace(body)
	for i := 0; i < len(body); {
		if body[i] == ' ' {
			i++
			continue
		}
		t := tokenAt(body, i)
		t.spaced = i > 0 && body[i-1] == ' '
		i += len(t.text)
		tokens = append(tokens, t)
	}
	return tokens
}

func tokenAt(body string, i int) token {
	rest := body[i:]
	if n, ok := numword.At(body, i); ok {
		return numberToken(body[i:n.End], n)
	}
	if name := namePattern().FindString(rest); name != "" {
		return wordOrCall(name, rest)
	}
	if raised := leadingRaised().FindString(rest); raised != "" {
		return token{text: raised}
	}
	// A foreign word is one token, or numword would scan the rest of it at every letter.
	_, size := utf8.DecodeRuneInString(rest)
	letters := len(rest) - len(strings.TrimLeftFunc(rest, unicode.IsLetter))
	return token{text: rest[:max(size, letters)]}
}

func numberToken(text string, n numword.Number) token {
	t := token{text: text, number: &n, formula: "(" + n.Value.String() + ")"}
	if plainLiteral().FindString(text) == text {
		t.formula = text
	} else if places, terminates := n.Value.FloatPrec(); terminates {
		t.formula = n.Value.FloatString(places)
	}
	// Among nothing but arithmetic, "a third" is a fraction; "3 quarters" may still be coins.
	if n.Ambiguous && (n.Kind != numword.Fraction || plainLiteral().MatchString(text)) || longFraction().MatchString(text) {
		t.doubt = `"` + text + `" can be read as more than one number`
	}
	return t
}

// wordOrCall keeps a call in the calculator's own notation whole, since its commas are not the sentence's.
func wordOrCall(name, rest string) token {
	if _, known := functions[name]; !known && aliases[name] == "" || name == "mod" || !strings.HasPrefix(rest[len(name):], "(") {
		return token{text: name}
	}
	for i, depth := len(name), 0; i < len(rest); i++ {
		switch rest[i] {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth > 0 {
			continue
		}
		call := token{text: rest[:i+1], formula: rest[:i+1]}
		if _, err := compile(call.text); isMalformed(err) {
			break
		}
		if openCall().MatchString(call.text) {
			call.doubt = "conventions differ on how to read the numbers in " + call.text
		}
		return call
	}
	return token{text: name + "("} // no rule takes this
}
