package formula

import (
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"tandem/skills/internal/fault"
)

func (m *machine) unary(n *ast.UnaryNode) (any, error) {
	if n.Operator == "!" || n.Operator == "not" {
		holds, err := operand[bool](m, n.Node)
		return !holds, err
	}
	x, err := operand[*big.Rat](m, n.Node)
	if err != nil || n.Operator == "+" {
		return x, err
	}
	return new(big.Rat).Neg(x), nil
}

func (m *machine) binary(n *ast.BinaryNode) (any, error) {
	switch n.Operator {
	case "&&", "and", "||", "or":
		left, err := operand[bool](m, n.Left)
		if err != nil || left == (n.Operator == "||" || n.Operator == "or") {
			return left, err
		}
		return operand[bool](m, n.Right)
	case "??":
		if left, err := m.orNull(n.Left); err != nil || left != nil {
			return left, err
		}
		return m.eval(n.Right)
	case "==", "!=":
		same, err := m.equality(n)
		return same == (n.Operator == "=="), err
	case "in":
		return m.in(n)
	}
	sides, err := m.each([]ast.Node{n.Left, n.Right}, m.present)
	if err != nil {
		return nil, err
	}
	if kind(sides[0]) == kind(sides[1]) {
		switch left := sides[0].(type) {
		case *big.Rat:
			return m.onNumbers(n, left, sides[1].(*big.Rat))
		case string:
			return onTexts(n, left, sides[1].(string))
		}
	}
	return nil, mismatch(n, sides[0], sides[1])
}

func mismatch(n *ast.BinaryNode, left, right any) error {
	return fault.New(fault.Failed, "`%s` applies %s to %s and %s: correct it, or convert with float() or string()",
		n, n.Operator, kind(left), kind(right))
}

func (m *machine) onNumbers(n *ast.BinaryNode, x, y *big.Rat) (any, error) {
	switch n.Operator {
	case "+", "-", "*", "/", "%", "**", "^":
		return m.arithmetic(n.Operator, x, y)
	case "<", "<=", ">", ">=":
		return ordered(n.Operator, x.Cmp(y)), nil
	case "..":
		return m.span(x, y)
	}
	return nil, mismatch(n, x, y)
}

func onTexts(n *ast.BinaryNode, a, b string) (any, error) {
	switch n.Operator {
	case "+":
		return a + b, nil
	case "<", "<=", ">", ">=":
		return ordered(n.Operator, strings.Compare(a, b)), nil
	case "contains":
		return strings.Contains(a, b), nil
	case "startsWith":
		return strings.HasPrefix(a, b), nil
	case "endsWith":
		return strings.HasSuffix(a, b), nil
	case "matches":
		return matches(a, b)
	}
	return nil, mismatch(n, a, b)
}

// matches cannot be interrupted, so it bounds its work beforehand.
func matches(text, pattern string) (any, error) {
	if int64(len(text))*int64(len(pattern)) > 1<<28 {
		return nil, fault.New(fault.TooLarge, "the text and the pattern are too long to match: use shorter ones")
	}
	found, err := regexp.MatchString(pattern, text)
	if err != nil {
		return nil, fault.New(fault.Failed, "%v: correct the pattern", err)
	}
	return found, nil
}

func ordered(operator string, order int) bool {
	if order == 0 {
		return strings.HasSuffix(operator, "=")
	}
	return (order < 0) == (operator[0] == '<')
}

func (m *machine) span(x, y *big.Rat) (any, error) {
	from, err := smallInt(x)
	if err != nil {
		return nil, err
	}
	to, err := smallInt(y)
	if err != nil {
		return nil, err
	}
	if to-from > maxMemory/size(x) {
		return nil, errMemory
	}
	list := make([]any, max(to-from+1, 0))
	for i := range list {
		list[i] = whole(from + i)
	}
	return list, m.spend(len(list) * size(x))
}

// equality refuses to compare "1" with 1, which would be false without a word.
func (m *machine) equality(n *ast.BinaryNode) (bool, error) {
	eval := m.eval
	if isNull(n.Left) || isNull(n.Right) {
		eval = m.orNull
	}
	sides, err := m.each([]ast.Node{n.Left, n.Right}, eval)
	if err != nil {
		return false, err
	}
	if sides[0] != nil && sides[1] != nil && kind(sides[0]) != kind(sides[1]) {
		return false, mismatch(n, sides[0], sides[1])
	}
	return m.equal(sides[0], sides[1], 0)
}

func isNull(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.NilNode:
		return true
	case *ast.IdentifierNode:
		return n.Value == "null"
	}
	return false
}

func (m *machine) equal(a, b any, depth int) (bool, error) {
	if depth > maxDepth {
		return false, errMemory
	}
	if err := m.spend(1); err != nil || kind(a) != kind(b) {
		return false, err
	}
	switch a := a.(type) {
	case *big.Rat:
		return a.Cmp(b.(*big.Rat)) == 0, nil
	case []any:
		b := b.([]any)
		same, err := len(a) == len(b), error(nil)
		for i := 0; same && i < len(a); i++ {
			same, err = m.equal(a[i], b[i], depth+1)
		}
		return same, err
	case *Object:
		b := b.(*Object)
		same, err := len(a.keys) == len(b.keys), error(nil)
		for i := 0; same && i < len(a.keys); i++ {
			if key := a.keys[i]; b.Has(key) {
				same, err = m.equal(a.Get(key), b.Get(key), depth+1)
			} else {
				same = false
			}
		}
		return same, err
	}
	return a == b, nil
}

func (m *machine) in(n *ast.BinaryNode) (any, error) {
	item, err := m.eval(n.Left)
	if err != nil {
		return nil, err
	}
	collection, err := m.present(n.Right)
	if err != nil {
		return nil, err
	}
	switch c := collection.(type) {
	case *Object:
		key, err := Text(item)
		return item != nil && c.Has(key), err
	case []any:
		alike := func(other any) bool { return kind(other) == kind(item) }
		if item != nil && len(c) > 0 && !slices.ContainsFunc(c, alike) {
			return nil, mismatch(n, item, c[0])
		}
		return m.holds(c, item)
	}
	return nil, mismatch(n, item, collection)
}

func (m *machine) holds(list []any, item any) (bool, error) {
	for _, other := range list {
		if same, err := m.equal(item, other, 0); same || err != nil {
			return same, err
		}
	}
	return false, nil
}
