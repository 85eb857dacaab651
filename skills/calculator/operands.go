package calculator

import (
	"math/big"
	"slices"
	"strings"

	"tandem/internal/numword"
)

// operand reads a signed term with its powers and other suffixes.
func (g *grammar) operand() phrase {
	sign := g.peek(0).text
	if !g.accept("-|negative|minus|+|positive") {
		return g.suffixes(g.term())
	}
	start := g.at
	p := g.operand()
	raised := slices.ContainsFunc(g.tokens[start:g.at], func(t token) bool { return t.text == "squared" || t.text == "cubed" })
	if next := g.peek(0).text; raised || next == "raised" || next == "to" && g.peek(1).text == "the" && g.peek(2).text != "nearest" ||
		len(sign) > 1 && strings.Contains(p.text, "^") {
		g.doubt("the wording does not say whether the power includes the sign; brackets would")
	}
	if sign != "+" && sign != "positive" {
		p.text = "-" + p.text
	}
	return p
}

func (g *grammar) suffixes(p phrase) phrase {
	for bare := p.text; !g.failed; {
		t, before := g.peek(0), p
		switch {
		case g.accept("^"):
			exponent := g.exponent()
			p.text, p.part = g.build("%s^%s", p.text, exponent), ""
			continue
		case leadingRaised().MatchString(t.text):
			g.at++
			p.text = g.build("%s%s", p.text, t.text)
		case g.accept("!|factorial"):
			p.text = g.build("%s!", p.text)
			g.failed = g.peek(0).text == "!"
		case g.accept("squared|cubed"):
			p.text = g.build("%s^%d", p.text, map[string]int{"squared": 2, "cubed": 3}[t.text])
		case g.accept("choose"):
			p = phrase{text: g.build("choose(%s, %s)", p.text, g.term().text), open: "choose"}
		case g.impliesProduct():
			g.doubtProduct(p)
			p.text, p.product = g.build("%s %s", p.text, g.term().text), t.text == "("
			if before.fraction {
				g.doubt(unclearEnd)
			}
		default:
			return g.share(p, p.text == bare)
		}
		p.part = ""
		if back := g.peek(-2); slices.Contains([]string{"squared", "cubed", "factorial"}, t.text) &&
			back.number != nil && !back.spaced && strings.ContainsAny(g.peek(-3).text, "+-*/^") {
			g.doubt(unclearEnd) // "2+3 squared"
		}
		if before.open != "" || before.fraction {
			g.doubt(unclearEnd)
		}
	}
	return p
}

// exponent reads what follows "^".
func (g *grammar) exponent() string {
	sign := ""
	if g.accept("-") {
		sign = "-"
	}
	p := g.atom()
	if g.peek(0).text == "/" && !g.peek(0).spaced && (p.text == "1" || g.inLowestTerms(-1)) {
		g.doubt("a^b/c may have the fraction b/c as its exponent; brackets would say")
	}
	return sign + p.text
}

// inLowestTerms tells the 2/3 of 27^2/3 from the 4/2 of 3^4/2, which nobody writes as an exponent.
func (g *grammar) inLowestTerms(ahead int) bool {
	if !g.isWhole(ahead) || !g.isWhole(ahead+2) {
		return false
	}
	top, bottom := g.peek(ahead).number.Value.Num(), g.peek(ahead+2).number.Value.Num()
	return bottom.BitLen() > 1 && new(big.Int).GCD(nil, nil, top, bottom).BitLen() == 1
}

// doubtProduct looks at what is about to be multiplied with left, with no sign between them.
func (g *grammar) doubtProduct(left phrase) {
	switch next := g.peek(0).text; {
	case next == "√" && g.isWhole(-1) && g.peek(-1).text != "2":
		g.doubt("a number before √ may be a factor or the degree of the root; write 3*√27 or cbrt(27)")
	case next != "(":
	case g.isWhole(-1) && (g.isProperFraction(1) && g.peek(4).text == ")" || g.peek(1).part() == inFigures && g.peek(2).text == ")"):
		g.doubt(maybeMixed)
	case g.peek(2).text == "%" && g.peek(3).text == ")":
		g.doubt("a percentage in brackets may be a factor or a remark")
	case strings.HasPrefix(left.text, "√"):
		g.doubt(unclearEnd)
	}
}

func (g *grammar) impliesProduct() bool {
	next := g.peek(0)
	return next.text == "(" || next.text == "√" || next.text == "pi" || next.number == nil && next.formula != ""
}

// share reads what may follow a percentage or a fraction: "15% of 80", "20% off 50", "two thirds of 9".
// A bare p has no power or other suffix.
func (g *grammar) share(p phrase, bare bool) phrase {
	next := g.peek(1)
	remainder := g.peek(0).text == "%" && (next.formula != "" || next.text == "(")
	if g.peek(0).text == "%" && g.peek(0).spaced && next.text == "-" {
		g.doubt(`"%" may mean percent or a remainder`)
	}
	percent := !remainder && g.accept("%|percent|per cent")
	if percent {
		p.text, p.part = p.text+"%", ""
	}
	if percent && !bare {
		g.doubt(unclearEnd) // "5 squared percent"
	}
	last := g.peek(-1).number
	switch {
	case percent && g.accept("off of|off"):
		return phrase{text: g.build("((1-%s) of %s)", p.text, g.operand().text), open: "off"}
	case (percent || p.fraction || last != nil && !last.Value.IsInt()) && g.accept("of"):
		if p.open != "" {
			g.doubt(unclearEnd)
		}
		if !percent && !p.fraction && p.part == "" {
			g.doubt(`"of" may mean "times" or "out of"`)
		}
		return g.scaled(p.text)
	}
	return p
}

func (g *grammar) scaled(factor string) phrase {
	whole := g.argument()
	open := scaling
	if whole.open != "" && whole.open != scaling {
		open = "nested"
	}
	return phrase{text: g.build("(%s of %s)", factor, whole.text), open: open}
}

// argument reads the operand of an open phrase. "Half of 4 squared" may square the 4 or the half.
func (g *grammar) argument() phrase {
	p := g.operand()
	if last := g.peek(-1).text; last == "squared" || last == "cubed" || last == "factorial" || p.open == "choose" {
		g.doubt(unclearEnd)
	}
	return p
}

// term reads a number, a fraction, a bracket or a phrase that names an operation.
func (g *grammar) term() phrase {
	if p, ok := g.named(); ok {
		return p
	}
	if g.isFraction(0) {
		p := phrase{text: g.build("(%s/%s)", g.peek(0).formula, g.peek(2).formula), fraction: true}
		if g.ascends(0, 2) {
			p.part = inFigures
		}
		g.at += 3
		return p
	}
	if g.isWhole(0) && g.isProperFraction(1) {
		g.at += 4
		return phrase{text: g.build("(%s+%s/%s)", g.peek(-4).formula, g.peek(-3).formula, g.peek(-1).formula), fraction: true}
	}
	return g.atom()
}

func (g *grammar) isWhole(ahead int) bool {
	t := g.peek(ahead)
	return t.number != nil && t.number.Kind == numword.Digits && t.number.Value.IsInt() && t.doubt == ""
}

// ascends reports whether two tokens are whole numbers, the smaller first.
func (g *grammar) ascends(first, second int) bool {
	return g.isWhole(first) && g.isWhole(second) && g.peek(first).number.Value.Cmp(g.peek(second).number.Value) < 0
}

func (g *grammar) isProperFraction(ahead int) bool {
	return g.isFraction(ahead) && g.ascends(ahead, ahead+2)
}

// isFraction spots a 3/4 that is one number to the eye, as in "6 divided by 3/4". Within a run of symbols
// with no spaces, such as 8/4/2 or 6/2(1+2), a slash is only a division.
func (g *grammar) isFraction(ahead int) bool {
	if !g.isWhole(ahead) || !g.isWhole(ahead+2) || g.peek(ahead+1).text != "/" || g.peek(ahead+1).spaced || g.peek(ahead+2).spaced {
		return false
	}
	before, after := g.peek(ahead-1), g.peek(ahead+3)
	tightBefore := !g.peek(ahead).spaced && (before.text == "/" || before.text == "%")
	tightAfter := after.text == "^" || after.text == "!" || after.text == "(" || after.text == "%" && g.peek(ahead+4).formula != "" ||
		!after.spaced && (after.text == "pi" || after.text == "√" || after.formula != "") || leadingRaised().MatchString(after.text)
	return !tightBefore && !tightAfter
}

func (g *grammar) atom() phrase {
	t := g.peek(0)
	switch {
	case g.accept("(|[|{"):
		text := g.chain().text
		g.expect(map[string]string{"(": ")", "[": "]", "{": "}"}[t.text])
		return phrase{text: "(" + text + ")"}
	case g.accept("√"):
		return phrase{text: g.build("√%s", g.atom().text)}
	case g.accept("pi|e"):
		return phrase{text: t.text}
	case g.accept("a dozen|dozen"):
		return phrase{text: "12"}
	case t.formula == "" || t.number != nil && (t.number.Kind == numword.Ordinal || t.number.Kind == numword.Multiplier):
		g.failed = true
		return phrase{}
	}
	scaled := t.number != nil && t.number.Kind == numword.Cardinal || g.peek(1).text == "dozen"
	if before := g.peek(-1).text; scaled && !t.spaced && (before == "/" || before == "^") && plainLiteral().MatchString(t.text) {
		g.doubt(unclearEnd) // "3/4 million"
	}
	g.at++
	g.doubt(t.doubt)
	g.computes = g.computes || t.number == nil
	if t.number != nil && t.number.Value.IsInt() && g.accept("dozen") {
		return phrase{text: "(" + t.formula + "*12)"}
	}
	return phrase{text: t.formula, part: t.part()}
}
