package calculator

import (
	"math/big"
	"slices"
	"strings"
)

const maybeRange = "the wording may mean these numbers alone, or every number between them"

// list reads "a, b and c", and says which of the conjunctions came before the final item.
func (g *grammar) list(conjunctions string) (items []phrase, last string) {
	for !g.failed {
		if couldBeList().MatchString(g.peek(0).text) {
			g.doubt(`"` + g.peek(0).text + `" may be one number or several`)
		}
		if g.ascends(0, 2) && g.peek(1).text == "-" && !g.peek(1).spaced {
			g.doubt(maybeRange)
		}
		items = append(items, g.chain())
		comma := g.accept(",")
		if last = g.peek(0).text; g.accept(conjunctions) {
			final := g.argument()
			// "The sum of half of 8 and 6" may halve both, and "multiply 3, 4 by 5" may want two products.
			reaches := func(p phrase) bool { return p.open != "" && p.open != "list" && p.open != "chain" && final.open == "" }
			if last == "and" && slices.ContainsFunc(items, reaches) || last != "and" && last != "to" && len(items) > 1 {
				g.doubt(unclearEnd)
			}
			return append(items, final), last
		}
		if !comma {
			g.failed = g.failed || len(items) < 3 || g.at < len(g.tokens)
			break
		}
	}
	if end := g.peek(-1).text; !g.failed && (items[len(items)-1].open == "chain" || end == "squared" || end == "cubed") {
		g.doubt(unclearEnd) // "the mean of 1, 2, 3 times 2"
	}
	return items, ""
}

func joined(items []phrase, symbol string) string {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = "(" + item.text + ")"
	}
	return strings.Join(texts, symbol)
}

func (g *grammar) combine(operation string, items []phrase) string {
	if len(operation) > 1 {
		return g.build("%s(%s)", operation, joined(items, ", "))
	}
	text := g.build("(%s)", joined(items, operation))
	g.failed = g.failed || len(items) > 2 && (operation == "-" || operation == "/")
	switch {
	case g.failed:
	case operation == "-" && mayBe(text, func(r *big.Rat) bool { return r.Sign() < 0 }):
		g.doubt(`"the difference" may be meant with its sign or without`)
	case operation == "/" && mayBe(text, func(r *big.Rat) bool { return !r.IsInt() }):
		g.doubt(`"the quotient" may be meant with its fraction or without`)
	}
	return text
}
