package calculator

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/parser"

	"tandem/skills"
)

// A node is an operation on at most two others, or a number.
type node struct {
	op      string
	args    []*node
	number  *big.Rat
	literal bool   // the number stands in the expression
	written string // how the node was written, where that bears on conventions
	factor  *node  // for a scaled percentage, such as 2*5%, what scales it
}

// A program is a compiled expression, with the conventions that were chosen in reading it.
type program struct {
	root     *node
	literals []*big.Rat
	gaps     []string
	notices  []string

	marks    map[int]string
	degrees  int // degree signs that no trigonometric function has taken
	inverses int // results of asin, acos and atan that have no unit
}

// functions gives the fewest and the most arguments of each function.
var functions = map[string]struct{ fewest, most int }{
	"abs": {1, 1}, "floor": {1, 1}, "ceil": {1, 1}, "trunc": {1, 1}, "round": {1, 2}, "factorial": {1, 1},
	"sqrt": {1, 1}, "cbrt": {1, 1}, "root": {2, 2}, "pow": {2, 2}, "mod": {2, 2}, "choose": {2, 2},
	"exp": {1, 1}, "ln": {1, 1}, "log": {1, 2}, "log10": {1, 1}, "log2": {1, 1},
	"sin": {1, 1}, "cos": {1, 1}, "tan": {1, 1}, "asin": {1, 1}, "acos": {1, 1}, "atan": {1, 1},
	"degrees": {1, 1}, "radians": {1, 1},
	"min": {2, maxLength}, "max": {2, maxLength}, "gcd": {2, maxLength}, "lcm": {2, maxLength},
	"sum": {2, maxLength}, "mean": {2, maxLength},
}

var aliases = map[string]string{
	"arcsin": "asin", "arccos": "acos", "arctan": "atan", "ceiling": "ceil", "average": "mean", "avg": "mean", "comb": "choose",
}

func compile(expression string) (*program, error) {
	r, err := rewrite(expression)
	if err != nil {
		return nil, err
	}
	tree, err := parser.Parse(r.source.String())
	if err != nil { // the rewriter has checked the grammar, which leaves the parser's limits
		return nil, skills.Errorf(skills.CodeTooLarge, "the expression has too many parts; compute it in pieces")
	}
	p := &program{literals: r.literals, marks: r.marks, gaps: r.gaps}
	if p.root, err = p.convert(tree.Node); err != nil {
		return nil, err
	}
	if p.degrees > 0 {
		p.assume("an angle in degrees outside sin, cos or tan is converted to radians")
	}
	if p.inverses > 0 {
		p.assume("an inverse trigonometric function gives radians; write degrees(asin(x)) or asin(x) rad to choose")
	}
	return p, nil
}

func operation(op string, args ...*node) *node { return &node{op: op, args: args} }

func constant(n int) *node { return &node{number: big.NewRat(int64(n), 1)} }

func (n *node) as(written string) *node {
	n.written = written
	return n
}

func (n *node) contains(match func(*node) bool) bool {
	return match(n) || slices.ContainsFunc(n.args, func(arg *node) bool { return arg.contains(match) })
}

func (p *program) assume(gap string) { p.gaps = appendNew(p.gaps, gap) }

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

func (p *program) convert(from ast.Node) (*node, error) {
	var children []ast.Node
	var build func(args []*node) (*node, error)
	switch n := from.(type) {
	case *ast.IdentifierNode:
		if i, err := strconv.Atoi(n.Value[1:]); err == nil {
			return &node{number: p.literals[i], literal: true}, nil
		}
		return operation(n.Value), nil
	case *ast.UnaryNode:
		children = []ast.Node{n.Node}
		build = func(args []*node) (*node, error) { return p.unary(p.operatorAt(n, n.Operator), args[0]), nil }
	case *ast.BinaryNode:
		children = []ast.Node{n.Left, n.Right}
		build = func(args []*node) (*node, error) { return p.binary(p.operatorAt(n, n.Operator), args[0], args[1]), nil }
	case *ast.MemberNode:
		children = []ast.Node{n.Node}
		build = func(args []*node) (*node, error) {
			return p.unary(strings.Trim(n.Property.String(), `"`), args[0]), nil
		}
	case *ast.CallNode:
		children = n.Arguments
		degrees := p.degrees
		build = func(args []*node) (*node, error) {
			return p.call(strings.TrimPrefix(n.Callee.String(), "f_"), args, degrees)
		}
	default:
		return nil, malformed("it is not arithmetic")
	}
	args := make([]*node, len(children))
	for i, child := range children {
		var err error
		if args[i], err = p.convert(child); err != nil {
			return nil, err
		}
	}
	return build(args)
}

func (p *program) operatorAt(n ast.Node, standIn string) string {
	if mark, ok := p.marks[n.Location().From]; ok {
		return mark
	}
	return standIn
}

func (p *program) unary(operator string, x *node) *node {
	switch operator {
	case "-":
		if x.written == "^" {
			p.notices = appendNew(p.notices, "A power binds tighter than a minus sign, so -a^b is -(a^b).")
		}
		negated := operation("neg", x)
		if x.written == "^" || x.isPercentage() || x.written == "√" {
			negated.written, negated.factor = x.written, x.factor
		}
		return negated
	case "√":
		return operation("root", x, constant(2)).as("√")
	case "factorial":
		return operation("factorial", x)
	case "percent":
		return operation("/", x, constant(100)).as("percent")
	case "deg":
		p.degrees++
		return toRadians(x)
	case "rad":
		p.giveUnit(x)
		return x.as("angle")
	}
	return x
}

func (p *program) giveUnit(angle *node) {
	if angle.written == "inverse" {
		p.inverses--
	}
}

func toRadians(x *node) *node {
	return operation("*", operation("/", x, constant(180)), operation("pi")).as("angle")
}

func (p *program) binary(operator string, a, b *node) *node {
	switch operator {
	case "+", "-":
		return p.sum(operator, a, b)
	case "implied":
		return scale(p.unsignedProduct(a, b))
	case "of": // 10% of 50 is an amount, and half of 10% still a percentage
		product := p.unsignedProduct(a, b)
		if b.isPercentage() {
			product.written, product.factor = b.written, b.factor
		}
		return product
	case "^":
		if b.written == "^" {
			p.assume("a^b^c is taken as a^(b^c), where some calculators take (a^b)^c")
		}
	case "/":
		if a.written == "√" && b.literal {
			p.assume("√a/b is taken as (√a)/b")
		}
	case "%":
		if a.written == "%" {
			p.assume("a % b % c is taken as two remainders, from the left")
		}
		return operation("mod", a, b).as("%")
	}
	return scale(operation(operator, a, b).as(operator))
}

// unsignedProduct multiplies without a sign, which many read as binding tighter than what stands on its left.
func (p *program) unsignedProduct(a, b *node) *node {
	switch {
	case a.written == "/" || a.written == "//" || a.written == "%":
		p.assume("a/b(c) is taken as (a/b)*c, where some read a/(b*c)")
	case (b.op == "pi" || b.op == "e") && a.contains(func(n *node) bool { return n.written == "√" || n.written == "^" }):
		p.assume("a constant after a root or an exponent is taken to stand outside it")
	}
	return operation("*", a, b)
}

// call builds a function call. degrees is how many degree signs were loose before its arguments.
func (p *program) call(name string, args []*node, degrees int) (*node, error) {
	if name == "group" {
		if args[0].written == "angle" || args[0].written == "percent" {
			return args[0], nil
		}
		return args[0].as("group"), nil
	}
	if f := functions[name]; len(args) < f.fewest || len(args) > f.most {
		return nil, malformed(fmt.Sprintf("%s does not take %d argument(s)", name, len(args)))
	}
	switch name {
	case "sin", "cos", "tan":
		p.degrees = degrees
		if !args[0].contains(func(n *node) bool { return n.op == "pi" || n.written == "angle" }) {
			p.assume("an angle without a unit is taken in radians; write 30° or 30 rad to choose")
		}
	case "asin", "acos", "atan":
		p.inverses++
		return operation(name, args...).as("inverse"), nil
	case "degrees":
		p.giveUnit(args[0])
	case "round", "floor", "ceil", "trunc":
		if args[0].isPercentage() {
			p.assume(roundedPercentage)
		}
	case "abs", "min", "max", "sum", "mean":
		return p.summary(name, args), nil
	case "log":
		if len(args) == 1 {
			p.assume("log without a base is taken to base 10; write ln(x), log10(x) or log(x, base) to choose")
			name = "log10"
		}
	}
	return expand(name, args), nil
}

// expand writes a function in the evaluator's operations.
func expand(name string, args []*node) *node {
	x := args[0]
	switch name {
	case "sqrt", "cbrt":
		return operation("root", x, constant(map[string]int{"sqrt": 2, "cbrt": 3}[name]))
	case "log10", "log2":
		return operation("log", x, constant(map[string]int{"log10": 10, "log2": 2}[name]))
	case "pow":
		return operation("^", args...)
	case "round":
		return operation("round", x, append(args, constant(0))[1])
	case "radians":
		return toRadians(x)
	case "degrees":
		return operation("/", operation("*", x, constant(180)), operation("pi"))
	case "sum":
		return fold("+", args)
	case "mean":
		return operation("/", fold("+", args), constant(len(args)))
	case "min", "max", "gcd", "lcm":
		return fold(name, args)
	}
	return operation(name, args...)
}

func fold(op string, args []*node) *node {
	result := args[0]
	for _, arg := range args[1:] {
		result = operation(op, result, arg)
	}
	return result
}
