package calculator

import (
	"math/big"
	"strings"

	"tandem/internal/numword"
)

// A wording is a set of |-parted word sequences, and the expression that they stand for.
type wording struct{ words, format string }

var (
	ofOne = []wording{
		{"square root|sqrt", "sqrt(%s)"}, {"cube root|cubic root|cubed root|cbrt", "cbrt(%s)"},
		{"square of", "((%s)^2)"}, {"cube of", "((%s)^3)"}, {"reciprocal", "(1/(%s))"},
		{"factorial", "factorial(%s)"}, {"absolute value", "abs(%s)"}, {"floor", "floor(%s)"}, {"ceiling", "ceil(%s)"},
		{"natural logarithm|natural log|ln", "ln(%s)"}, {"common logarithm|log10", "log10(%s)"}, {"log2", "log2(%s)"},
		{"logarithm|log", "log(%s)"}, {"sine|sin", "sin(%s)"}, {"cosine|cos", "cos(%s)"}, {"tangent|tan", "tan(%s)"},
	}
	ofSeveral = []wording{
		{"sum|total", "+"}, {"product", "*"}, {"quotient", "/"}, {"difference", "-"},
		{"average|mean|arithmetic mean", "mean"}, {"maximum|max|larger|largest|greater", "max"}, {"minimum|min|smaller|smallest", "min"},
		{"greatest common divisor|greatest common factor|highest common factor|gcd|gcf|hcf", "gcd"},
		{"least common multiple|lowest common multiple|lcm", "lcm"},
	}
	// steps go on from a result: ", then multiply by 4".
	steps = []wording{
		{"plus|add", "+"}, {"minus|subtract|take away", "-"},
		{"times|multiplied by|multiply by|multiply it by|multiply that by|multiply the result by", "*"},
		{"divided by|divide by|divide it by|divide that by|divide the result by", "/"},
	}
	roundingPlaces = []wording{
		{"whole number|integer", "0"}, {"tenth", "1"}, {"hundredth", "2"}, {"thousandth", "3"},
		{"ten|10", "-1"}, {"hundred|100", "-2"}, {"thousand|1000|1,000", "-3"}, {"million", "-6"},
	}
)

func (g *grammar) acceptAny(wordings []wording) (format string, ok bool) {
	for _, w := range wordings {
		if g.accept(w.words) {
			return w.format, true
		}
	}
	return "", false
}

// sentence reads a whole task: a calculation, and any steps that go on from its result.
func (g *grammar) sentence() (expression string, ok bool) {
	expression = g.command()
	for !g.failed && g.at < len(g.tokens) {
		parted := g.accept(",|.")
		parted = g.accept("and then|then|and") || parted
		if symbol, ok := g.acceptAny(steps); ok && parted {
			expression = g.step(expression, symbol)
		} else if g.failed = ok; !ok {
			g.accept("rounded|round it|round the result|round|correct")
			expression = g.rounding(expression)
		}
	}
	return expression, !g.failed
}

// step applies an operation, and the operand that comes next, to a result.
func (g *grammar) step(result, symbol string) string {
	p := g.operand()
	switch symbol {
	case "+", "-":
		g.addend(p)
	case "/":
		g.divisor(p)
	}
	return g.build("(%s)%s(%s)", result, symbol, p.text)
}

func (g *grammar) closedOperand() string { return "(" + g.operand().text + ")" }

func (g *grammar) rounding(expression string) string {
	if isPercentage(expression) {
		g.doubt(roundedPercentage)
	}
	if g.accept("to the nearest") {
		places, ok := g.acceptAny(roundingPlaces)
		g.failed = !ok
		return g.build("round(%s, %s)", expression, places)
	}
	g.expect("to")
	places := g.atom().text
	g.expect("decimal places|decimal place|decimals|dp")
	return g.build("round(%s, %s)", expression, places)
}

// command reads an instruction, a question about a percentage, or a plain chain.
func (g *grammar) command() string {
	switch {
	case g.accept("add up|add together|sum up"):
		return g.addition(true)
	case g.accept("add|adding"):
		return g.addition(false)
	case g.accept("subtract|subtracting|take away|take|deduct"):
		part := g.chain()
		g.expect("away from|from")
		return g.subtraction(part, !strings.HasPrefix(g.tokens[0].text, "subtract"))
	case g.accept("multiply|multiplying"):
		items, _ := g.list("by|and|with")
		return g.build("%s", joined(items, "*"))
	case g.accept("divide|dividing"):
		whole := g.chain()
		g.expect("by")
		return g.step(whole.text, "/")
	case g.accept("increase|increasing"):
		return g.changed("+")
	case g.accept("decrease|decreasing|reduce|reducing"):
		return g.changed("-")
	case g.accept("percentage of|percent of|% of"): // after "what"
		whole := g.chain()
		g.expect("is")
		return g.build("%s/(%s)*100", g.closedOperand(), whole.text)
	}
	g.accept("round|raise")
	first := g.chain()
	switch {
	case g.accept("is what percentage of|is what percent of|is what % of|as a percentage of|as a percent of"):
		return g.build("(%s)/%s*100", first.text, g.closedOperand())
	case g.accept("subtracted from|taken from"):
		return g.subtraction(first, g.peek(-2).text == "taken")
	}
	g.failed = g.failed || g.tokens[0].text == "round" && g.at == len(g.tokens)
	return first.text
}

// addition reads the rest of "add 5 to 6". After a verb that gathers, as "add up" does, "to" may span a range.
func (g *grammar) addition(gathers bool) string {
	items, last := g.list("and|to")
	if last == "to" && (gathers || len(items) > 2) {
		g.doubt(maybeRange)
	}
	if last == "to" {
		g.addend(items[0])
	}
	return g.build("%s", joined(items, "+"))
}

// subtraction reads what part is taken from. An everyday verb, such as "take", makes a share even of 1/4.
func (g *grammar) subtraction(part phrase, everyday bool) string {
	whole := g.operand()
	if everyday && part.part == inFigures && !whole.fraction && whole.part == "" {
		g.doubt(maybeShare)
	}
	g.addend(part)
	return g.build("(%s)-(%s)", whole.text, part.text)
}

// named reads a phrase that starts with the name of its operation.
func (g *grammar) named() (phrase, bool) {
	start := g.at
	g.accept("the")
	t := g.peek(0)
	switch {
	case t.number != nil && t.number.Kind == numword.Ordinal && g.peek(1).text == "root":
		g.at += 2
		g.expect("of")
		return phrase{text: g.build("root(%s, %s)", g.functionArgument(), t.formula), open: "root"}, true
	case g.accept("twice|double|thrice|triple|quadruple|halve"):
		g.accept("of")
		return g.scaled(t.formula), true
	case t.text == "half" && (strings.HasPrefix(g.peek(1).text, "a ") || g.peek(1).text == "a" || g.peek(1).text == "the"):
		g.at++
		return g.scaled(t.formula), true
	case g.accept("remainder when|remainder of"):
		whole := g.operand().text
		g.expect("is divided by|divided by|÷|/")
		return phrase{text: g.build("mod(%s, %s)", whole, g.operand().text), open: "mod"}, true
	case g.accept("logarithm base|log base|logarithm to base|log to base|log to the base"):
		base := g.atom().text
		g.expect("of")
		return phrase{text: g.build("log(%s, %s)", g.functionArgument(), base), open: "log"}, true
	}
	if format, ok := g.acceptAny(ofOne); ok {
		return g.ofOne(format), true
	}
	if operation, ok := g.acceptAny(ofSeveral); ok {
		if g.peek(0).text == "between" && (operation == "+" || operation == "*") {
			g.doubt(maybeRange)
		}
		g.expect("of|between")
		items, _ := g.list("and")
		return phrase{text: g.combine(operation, items), open: "list"}, true
	}
	g.at = start
	return phrase{}, false
}

func (g *grammar) ofOne(format string) phrase {
	worded := g.accept("of")
	if g.peek(0).text == "(" {
		p := phrase{text: g.build(format, g.atom().text+g.angleUnit(format))}
		// The bracket may be only the start of the argument: "the square root of (4)(9)".
		if next := g.peek(0); g.impliesProduct() || worded && (!next.spaced && next.text != ")" || g.peek(1).text == "(" ||
			next.text == "squared" || next.text == "cubed") {
			p.open = "nested"
		}
		return p
	}
	argument := g.functionArgument()
	if unit := g.angleUnit(format); unit != "" {
		return phrase{text: g.build(format, "("+argument+")"+unit)}
	}
	return phrase{text: g.build(format, argument), open: "function"}
}

// functionArgument reads an argument with no brackets, which may end before a last bracket or percent sign.
func (g *grammar) functionArgument() string {
	p := g.argument()
	if p.product || strings.HasSuffix(p.text, "%") {
		g.doubt(unclearEnd)
	}
	return p.text
}

func (g *grammar) angleUnit(format string) string {
	switch angular := strings.Contains("sin(%s) cos(%s) tan(%s)", format); {
	case angular && g.accept("°|degrees|degree|deg"):
		return "°"
	case angular && g.accept("radians|radian|rad"):
		return " rad"
	}
	return ""
}

// longestProbe is the longest expression that the grammar compiles while it reads, which keeps parsing quick.
const longestProbe = 200

// mayBe reports whether the value of an expression has a property, or is too costly to find.
func mayBe(expression string, property func(*big.Rat) bool) bool {
	if len(expression) > longestProbe {
		return true
	}
	value, err := evaluateWith(expression, nil)
	return err == nil && property(value)
}
