package calculator

import (
	"math/big"
	"slices"
	"strings"
	"unicode"

	"tandem/internal/numword"
)

// The ways to write a part, which is a number between zero and one.
const (
	inWords   = "words"   // a third
	inFigures = "figures" // 1/3, ⅓
	inDecimal = "decimal" // 0.3
)

const maybeShare = "a fraction here may be an amount, or a share of the other number"

// part says how a number between zero and one is written, and is "" for any other token.
func (t token) part() string {
	switch n := t.number; {
	case n == nil || n.Value.IsInt() || floorOf(n.Value).Sign() != 0:
		return ""
	case n.Kind != numword.Fraction:
		return inDecimal
	case strings.ContainsFunc(t.text, unicode.IsLetter):
		return inWords
	}
	return inFigures
}

// addend looks at what is added or subtracted. "90 minus a third" may be 60, but among parts alone a third is 1/3.
func (g *grammar) addend(p phrase) {
	if p.part == inWords && slices.ContainsFunc(g.tokens, func(t token) bool { return t.formula != "" && t.part() == "" }) {
		g.doubt(maybeShare)
	}
}

// divisor looks at the divisor that has just been read.
func (g *grammar) divisor(p phrase) {
	if p.part == inWords && g.peek(-1).text == "half" {
		g.doubt(`"divide by half" may mean to halve`)
	}
}

// changed reads the rest of "increase 50 by 10%".
func (g *grammar) changed(symbol string) string {
	base := g.chain()
	g.expect("by")
	if symbol == "-" && base.fraction && g.isWhole(0) && g.peek(1).text != "/" && g.peek(1).text != "%" {
		g.doubt("to reduce a fraction by a number may mean to cancel it")
	}
	return g.change(base.text, symbol, g.operand())
}

// change moves base by an amount, or by a share of itself.
func (g *grammar) change(base, symbol string, by phrase) string {
	share := isPercentage(by.text)
	if by.part == inWords || by.part == inFigures {
		// "Reduce 80 by a quarter" is an idiom. With 1/4, or a base that is small or splits unevenly, it may be a sum.
		share = by.part == inWords
		uneven := func(r *big.Rat) bool { return !r.IsInt() }
		small := func(r *big.Rat) bool { return uneven(r) || r.Cmp(big.NewRat(10, 1)) < 0 }
		if !share || mayBe(base, small) || mayBe("("+base+")*"+by.text, uneven) {
			g.doubt(maybeShare)
		}
	}
	switch {
	case isPercentage(base):
		g.doubt("a change to a percentage may be in points or relative")
	case share && mayBe(base, func(r *big.Rat) bool { return r.Sign() < 0 }):
		g.doubt("a share of a negative number may move it up or down")
	}
	if share {
		return g.build("(%s)*(1%s(%s))", base, symbol, by.text)
	}
	return g.build("(%s)%s(%s)", base, symbol, by.text)
}

// comparison reads "5 less than 12", "20% more than 50" and "50 increased by 10%".
func (g *grammar) comparison() (text string, ok bool) {
	start, first := g.at, g.peek(0)
	if first.number == nil || first.number.Kind != numword.Digits && first.number.Kind != numword.Cardinal {
		return "", false
	}
	g.at++
	amount := phrase{text: first.formula}
	if g.accept("%|percent|per cent") {
		amount.text += "%"
	}
	switch {
	case g.accept("more than|greater than"):
		text = g.change(g.operand().text, "+", amount)
	case g.accept("less than|fewer than"):
		text = g.change(g.operand().text, "-", amount)
	case g.accept("increased by"):
		text = g.change(amount.text, "+", g.operand())
	case g.accept("decreased by|reduced by"):
		text = g.change(amount.text, "-", g.operand())
	default:
		g.at = start
		return "", false
	}
	g.doubt(first.doubt)
	return text, true
}
