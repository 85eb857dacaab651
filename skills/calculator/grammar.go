package calculator

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"tandem/internal/numword"
)

// A grammar reads a task's tokens from left to right and writes an expression.
// On a token that fits no rule it sets failed, and what it returns from then on means nothing.
type grammar struct {
	tokens   []token
	at       int
	failed   bool
	computes bool   // it met an operation, not only a number
	doubted  string // the first reason to think that the task has a second reading
}

// A phrase is an operand. An open one, such as "half of 8", does not say where it ends.
type phrase struct {
	text     string
	open     string // the kind of open phrase, or ""
	fraction bool   // written like 3/4
	part     string // how it is written, if it is nothing but a fraction below one
	product  bool   // written like 4(9)
}

const (
	scaling    = "scaling" // an open phrase that only multiplies, so that a further factor changes nothing
	unclearEnd = "the wording does not say which operation comes first; brackets would"
	maybeMixed = "a whole number next to a fraction may be a mixed number; write 2 1/2, 2 - 1/2 or 2 * 1/2"
)

// An infix is an operator between two operands. A higher level binds tighter.
type infix struct {
	symbol string
	level  int
	words  string // alternatives, parted by |
}

var infixes = []infix{
	{"+", 1, "+|plus|added to"},
	{"-", 1, "-|minus|take away|subtract"},
	{"*", 2, "*|x|times|multiplied by|multiplied with"},
	{"/", 2, "/|÷|divided by|over"},
	{" mod ", 2, "%|mod|modulo"},
	{"^", 3, "to the power of|to the power|raised to the power of|raised to the power|raised to|to the"},
}

func (g *grammar) peek(ahead int) token {
	if i := g.at + ahead; i >= 0 && i < len(g.tokens) && !g.failed {
		return g.tokens[i]
	}
	return token{}
}

// accept consumes the first of the |-parted word sequences that comes next.
func (g *grammar) accept(alternatives string) bool {
	for words := range strings.SplitSeq(alternatives, "|") {
		n, matches := 0, true
		for word := range strings.SplitSeq(words, " ") {
			if matches = g.peek(n).text == word; !matches {
				break
			}
			n++
		}
		if matches {
			g.at += n
			return true
		}
	}
	return false
}

func (g *grammar) expect(alternatives string) { g.failed = !g.accept(alternatives) }

func (g *grammar) doubt(why string) {
	if g.doubted == "" {
		g.doubted = why
	}
}

// build writes an operation.
func (g *grammar) build(format string, args ...any) string {
	g.computes = true
	return fmt.Sprintf(format, args...)
}

// A link is an operator as it stands in a chain.
type link struct {
	infix
	worded bool
}

// chain reads operands and the operators between them, which keep their usual precedence.
func (g *grammar) chain() phrase {
	if text, ok := g.comparison(); ok {
		return phrase{text: text}
	}
	var links []link
	left := g.operand()
	text := left.text
	for {
		written := g.peek(0)
		op, ok := g.infix()
		if !ok {
			break
		}
		right := g.rightOperand(op, written)
		// "6 ÷ 3/4" divides by a fraction; "6 / 3/4" and "6÷3/4" may divide twice.
		dividesTwice := op.level == 2 && op.symbol != "*" && right.fraction &&
			(op.symbol != "/" || !written.spaced || written.text == "/" && !left.fraction)
		if dividesTwice || !endsClearly(links, left, op, right) {
			g.doubt(unclearEnd)
		}
		g.doubtLink(links, left, op, written, right)
		links = append(links, link{op, written.text[0] >= 'a' && written.text[0] <= 'z' && written.text != "x"})
		text, left = text+op.symbol+right.text, right
		g.computes = true
	}
	if mixedUnclearly(links) {
		g.doubt(unclearEnd)
	}
	if len(links) == 0 {
		return left
	}
	return phrase{text: text, open: "chain"}
}

// doubtLink spots the operators that everyday speech uses in a second way.
func (g *grammar) doubtLink(earlier []link, left phrase, op infix, written token, right phrase) {
	switch {
	case written.text == "over" && slices.ContainsFunc(earlier, func(l link) bool { return l.symbol != "*" }):
		g.doubt(unclearEnd) // "3 plus 5 over 2" may have the sum above the bar
	case op.level == 1 && left.part != "" && right.open != "" && strings.Contains(right.text, " of "):
		g.doubt(unclearEnd) // "1/2 + 1/4 of 100"
	case len(earlier) > 0 && earlier[len(earlier)-1].symbol == "/" && op.symbol == "*" && g.isPowerOfTen(right):
		g.doubt(unclearEnd) // "6 x 10^8 / 2 x 10^4" divides by all of 2 x 10^4
	case written.text == "divided" && len(earlier) > 0 && right.text == strconv.Itoa(len(earlier)+1) &&
		!slices.ContainsFunc(earlier, func(l link) bool { return l.symbol != "+" }):
		g.doubt(unclearEnd) // "4 plus 6 plus 8 divided by 3" is how people say an average
	case op.level == 1 && written.text == "added":
		g.addend(left)
	case op.level == 1:
		g.addend(right)
	case op.symbol == "/":
		g.divisor(right)
	}
}

// isPowerOfTen looks at the operand that has just been read.
func (g *grammar) isPowerOfTen(p phrase) bool {
	exponent, ok := strings.CutPrefix(p.text, "10")
	next := g.peek(0).text
	return ok && (strings.HasPrefix(exponent, "^") || leadingRaised().MatchString(exponent) || exponent == "" && (next == "to" || next == "raised"))
}

// endsClearly reports whether every reader would end the left operand at op.
func endsClearly(earlier []link, left phrase, op infix, right phrase) bool {
	switch {
	case op.level == 3:
		return left.open == "" && !left.fraction
	case left.open == "":
		return true
	case left.open == scaling && op.level == 2:
		divisor := len(earlier) > 0 && earlier[len(earlier)-1].level > 1 && earlier[len(earlier)-1].symbol != "*"
		return !divisor && op.symbol != " mod "
	}
	// Phrases of one kind stand side by side: "the square root of 9 plus the square root of 16".
	return left.open == right.open && !slices.Contains([]string{"power", "over", "mod", "nested"}, left.open)
}

// mixedUnclearly spots "2+3 times 4", where the symbols may be meant to bind first, and "3 + 4 mod 5".
func mixedUnclearly(links []link) bool {
	seen := map[link]bool{}
	for _, l := range links {
		seen[l] = true
	}
	for word := range seen {
		for other := range seen {
			associative := word.symbol == other.symbol && (word.symbol == "+" || word.symbol == "*")
			if word.worded && !other.worded && other.level <= word.level && !associative ||
				word.worded && word.symbol == " mod " && other.level == 1 {
				return true
			}
		}
	}
	return false
}

func (g *grammar) infix() (infix, bool) {
	t, next := g.peek(0), g.peek(1)
	switch {
	case t.text == "x" && (next.text == "+" || next.text == "-") && (!t.spaced || !next.spaced || g.peek(2).spaced):
		return infix{}, false // the unknown of "2x + 3"
	case t.text == "-" && !t.spaced && !next.spaced && next.number != nil && next.number.Kind != numword.Digits:
		return infix{}, false // a hyphen
	case t.text == "to" && g.peek(2).text == "nearest":
		return infix{}, false
	case t.text == "-" && !t.spaced && !next.spaced && g.isWhole(-1) && g.isProperFraction(1):
		g.doubt(maybeMixed)
	case t.text == "-" && !t.spaced && !next.spaced && g.ascends(-1, 1) && slices.Contains([]string{"%", "percent"}, g.peek(2).text) && g.peek(3).text == "of":
		g.doubt("the two numbers may be a range of percentages")
	case t.text == "-" && !t.spaced && !next.spaced && g.isWhole(1) && g.peek(-1).text == "10" && g.peek(-1).spaced && slices.Contains([]string{"x", "*"}, g.peek(-2).text):
		g.doubt("what follows the 10 may be its exponent; write 10^-3 or 10 - 3")
	case t.text == "+" && t.spaced && next.text == "-" && !next.spaced:
		g.doubt(`"+-" may mean plus or minus`)
	case t.text == "%" && (!t.spaced && (next.spaced || next.number == nil) || g.ascends(-1, 1)):
		g.doubt(`"%" may mean percent or a remainder`)
	}
	i := slices.IndexFunc(infixes, func(op infix) bool { return g.accept(op.words) })
	if i < 0 {
		return infix{}, false
	}
	return infixes[i], true
}

func (g *grammar) rightOperand(op infix, written token) phrase {
	if op.level == 3 {
		if written.text == "raised" {
			g.accept("the")
		}
		if n := g.peek(0).number; n != nil && n.Kind == numword.Ordinal {
			g.at++
			g.accept("power")
			return phrase{text: n.Value.RatString(), open: "power"}
		}
		exponent := g.operand()
		g.accept("power")
		if exponent.open != "" {
			g.doubt(unclearEnd)
		}
		return phrase{text: "(" + exponent.text + ")", open: "power"}
	}
	right := g.operand()
	switch {
	case written.text == "over" && right.open == "":
		right.open = "over" // spoken, "1 over 2 plus 3" often has a sum below the bar
	case op.symbol == " mod " && written.text != "%":
		right.open = "mod"
	}
	return right
}
