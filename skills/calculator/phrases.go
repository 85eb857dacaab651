package calculator

import (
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
			expression = g.build("(%s)%s%s", expression, symbol, g.closedOperand())
		} else if g.failed = ok; !ok {
			g.accept("rounded|round it|round the result|round|correct")
			expression = g.rounding(expression)
		}
	}
	return expression, !g.failed
}

// closedOperand reads an operand, in brackets unless it is a percentage that execute must see as one.
func (g *grammar) closedOperand() string {
	text := g.operand().text
	if strings.Trim(text, "0123456789.%") == "" {
		return text
	}
	return "(" + text + ")"
}

func (g *grammar) rounding(expression string) string {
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
	case g.accept("add up|add together|add|adding|sum up"):
		return g.build("%s", joined(g.list("and|to"), "+"))
	case g.accept("subtract|subtracting|take away|take|deduct"):
		part := g.chain()
		g.expect("away from|from")
		return g.build("(%s)-(%s)", g.closedOperand(), part)
	case g.accept("multiply|multiplying"):
		return g.build("%s", joined(g.list("by|and|with"), "*"))
	case g.accept("divide|dividing"):
		whole := g.chain()
		g.expect("by")
		return g.build("(%s)/%s", whole, g.closedOperand())
	case g.accept("increase|increasing"):
		return g.changed("+")
	case g.accept("decrease|decreasing|reduce|reducing"):
		return g.changed("-")
	case g.accept("percentage of|percent of|% of"): // after "what"
		whole := g.chain()
		g.expect("is")
		return g.build("%s/(%s)*100", g.closedOperand(), whole)
	}
	g.accept("round|raise")
	text := g.chain()
	switch {
	case g.accept("is what percentage of|is what percent of|is what % of|as a percentage of|as a percent of"):
		return g.build("(%s)/%s*100", text, g.closedOperand())
	case g.accept("subtracted from|taken from"):
		return g.build("(%s)-(%s)", g.closedOperand(), text)
	}
	g.failed = g.failed || g.tokens[0].text == "round" && g.at == len(g.tokens)
	return text
}

// changed reads the rest of "increase 50 by 10%".
func (g *grammar) changed(symbol string) string {
	base := g.chain()
	g.expect("by")
	return g.change(base, symbol, g.closedOperand())
}

// change moves base by an amount, or by a percentage of itself.
func (g *grammar) change(base, symbol, by string) string {
	if strings.HasSuffix(strings.TrimRight(base, ")"), "%") {
		g.doubt("a change to a percentage may be in points or relative")
	}
	if strings.HasSuffix(by, "%") {
		return g.build("(%s)*(1%s%s)", base, symbol, by)
	}
	return g.build("(%s)%s%s", base, symbol, by)
}

// comparison reads "5 less than 12", "20% more than 50" and "50 increased by 10%".
func (g *grammar) comparison() (text string, ok bool) {
	start, first := g.at, g.peek(0)
	if first.number == nil || first.number.Kind != numword.Digits && first.number.Kind != numword.Cardinal {
		return "", false
	}
	g.at++
	amount := first.formula
	if g.accept("%|percent|per cent") {
		amount += "%"
	}
	switch {
	case g.accept("more than|greater than"):
		text = g.change(g.operand().text, "+", amount)
	case g.accept("less than|fewer than"):
		text = g.change(g.operand().text, "-", amount)
	case g.accept("increased by"):
		text = g.change(amount, "+", g.closedOperand())
	case g.accept("decreased by|reduced by"):
		text = g.change(amount, "-", g.closedOperand())
	default:
		g.at = start
		return "", false
	}
	g.doubt(first.doubt)
	return text, true
}

// list reads "a, b and c", where last is the word before the final item.
func (g *grammar) list(last string) (items []string) {
	for !g.failed {
		if couldBeList.MatchString(g.peek(0).text) {
			g.doubt(`"` + g.peek(0).text + `" may be one number or several`)
		}
		items = append(items, g.chain())
		comma := g.accept(",")
		if g.accept(last) {
			return append(items, g.argument().text)
		}
		if !comma {
			g.failed = g.failed || len(items) < 3 || g.at < len(g.tokens)
			break
		}
	}
	return items
}

func joined(items []string, symbol string) string {
	return "(" + strings.Join(items, ")"+symbol+"(") + ")"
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
		return phrase{text: g.build("root(%s, %s)", g.argument().text, t.formula), open: "root"}, true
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
		return phrase{text: g.build("log(%s, %s)", g.argument().text, base), open: "log"}, true
	}
	if format, ok := g.acceptAny(ofOne); ok {
		return g.ofOne(format), true
	}
	if operation, ok := g.acceptAny(ofSeveral); ok {
		g.expect("of|between")
		return phrase{text: g.combine(operation, g.list("and")), open: "list"}, true
	}
	g.at = start
	return phrase{}, false
}

func (g *grammar) ofOne(format string) phrase {
	g.accept("of")
	if g.peek(0).text == "(" {
		return phrase{text: g.build(format, g.atom().text+g.angleUnit(format))}
	}
	argument := g.argument().text
	if unit := g.angleUnit(format); unit != "" {
		return phrase{text: g.build(format, "("+argument+")"+unit)}
	}
	return phrase{text: g.build(format, argument), open: "function"}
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

func (g *grammar) combine(operation string, items []string) string {
	if len(operation) > 1 {
		return g.build("%s(%s)", operation, strings.Join(items, ", "))
	}
	text := g.build("(%s)", joined(items, operation))
	g.failed = g.failed || len(items) > 2 && (operation == "-" || operation == "/")
	if operation == "-" && !g.failed && mayBeNegative(text) {
		g.doubt(`"the difference" may be meant with its sign or without`)
	}
	return text
}

func mayBeNegative(expression string) bool {
	const longest = 200 // keeps parsing quick
	if len(expression) > longest {
		return true
	}
	difference, err := evaluateWith(expression, nil)
	return err == nil && difference.Sign() < 0
}
