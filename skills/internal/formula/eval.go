package formula

import (
	"context"
	"errors"
	"math/big"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"

	"tandem/skills/internal/fault"
)

// maxMemory bounds all that one run builds, whether it keeps it or not.
const maxMemory = 64 << 20

var errMemory = fault.New(fault.TooLarge, "the work needs more than 64 MiB: use smaller values or shorter lists")

// A machine is one run of a Program.
type machine struct {
	ctx       context.Context
	numbers   map[ast.Node]*big.Rat
	variables map[string]any
	locals    []local // innermost last
	spent     int
	inexact   string
}

type local struct {
	name  string
	value any
}

// An absence is a key or position that is not there. In expr that is nil, which would let a
// misspelt key compare as false. Here it is an error, unless the expression provides for it.
type absence struct{ error }

func (a absence) Unwrap() error { return a.error }

func (m *machine) spend(bytes int) error {
	if m.spent += bytes; m.spent > maxMemory {
		return errMemory
	}
	return m.ctx.Err()
}

// built pays for a new value.
func (m *machine) built(value any, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	if x, ok := value.(*big.Rat); ok && bitLen(x) > maxBits {
		return nil, errTooLong
	}
	return value, m.spend(size(value))
}

func (m *machine) eval(node ast.Node) (any, error) {
	if err := m.spend(1); err != nil {
		return nil, err
	}
	switch n := node.(type) {
	case *ast.NilNode:
		return nil, nil
	case *ast.BoolNode:
		return n.Value, nil
	case *ast.StringNode:
		return n.Value, nil
	case *ast.IntegerNode, *ast.FloatNode:
		return m.numbers[n], nil
	case *ast.IdentifierNode:
		return m.variable(n.Value)
	case *ast.PointerNode:
		return m.variable("#" + n.Name)
	case *ast.VariableDeclaratorNode:
		return m.let(n)
	case *ast.ConditionalNode:
		return m.conditional(n)
	case *ast.UnaryNode:
		return m.built(m.unary(n))
	case *ast.BinaryNode:
		return m.built(m.binary(n))
	case *ast.ArrayNode:
		return m.built(m.each(n.Nodes, m.eval))
	case *ast.MapNode:
		return m.built(m.object(n))
	case *ast.ChainNode:
		return m.orNull(n.Node)
	case *ast.PredicateNode:
		return m.eval(n.Node)
	case *ast.MemberNode:
		return m.member(n)
	case *ast.SliceNode:
		return m.slice(n)
	case *ast.BuiltinNode:
		return m.built(m.call(n.Name, n.Arguments))
	case *ast.CallNode:
		return m.built(m.call(n.Callee.String(), n.Arguments))
	}
	return nil, fault.New(fault.Failed, "`%s` is not supported: write it another way", node)
}

// orNull evaluates a node where an absent key counts as null.
func (m *machine) orNull(node ast.Node) (any, error) {
	value, err := m.eval(node)
	if _, absent := errors.AsType[absence](err); absent && isPath(node) {
		return nil, nil
	}
	return value, err
}

func isPath(node ast.Node) bool {
	switch node.(type) {
	case *ast.IdentifierNode, *ast.MemberNode, *ast.SliceNode:
		return true
	}
	return false
}

// present evaluates a node that must not be null.
func (m *machine) present(node ast.Node) (any, error) {
	value, err := m.eval(node)
	if err == nil && value == nil {
		return nil, absence{fault.New(fault.MissingValue, "`%s` has no value: state it, or give the skill a default for it", node)}
	}
	return value, err
}

// operand evaluates a node that must be of one type.
func operand[T any](m *machine, node ast.Node) (T, error) {
	value, err := m.present(node)
	typed, ok := value.(T)
	if err == nil && !ok {
		err = fault.New(fault.Failed, "`%s` is %s where %s is needed: correct the expression", node, kind(value), kind(typed))
	}
	return typed, err
}

func (m *machine) each(nodes []ast.Node, eval func(ast.Node) (any, error)) ([]any, error) {
	values := make([]any, len(nodes))
	for i, node := range nodes {
		var err error
		if values[i], err = eval(node); err != nil {
			return nil, err
		}
	}
	return values, nil
}

func (m *machine) variable(name string) (any, error) {
	for _, l := range slices.Backward(m.locals) {
		if l.name == name {
			return l.value, nil
		}
	}
	value, ok := m.variables[name]
	if !ok && name != "null" {
		return nil, absence{fault.New(fault.Failed, "nothing is named `%s`: correct the name, or give a fallback with ??", name)}
	}
	return value, nil
}

// with evaluates a node with more names in scope.
func (m *machine) with(node ast.Node, locals ...local) (any, error) {
	outer := len(m.locals)
	m.locals = append(m.locals, locals...)
	defer func() { m.locals = m.locals[:outer] }()
	return m.eval(node)
}

func (m *machine) let(n *ast.VariableDeclaratorNode) (any, error) {
	value, err := m.eval(n.Value)
	if err != nil {
		return nil, err
	}
	return m.with(n.Expr, local{n.Name, value})
}

func (m *machine) conditional(n *ast.ConditionalNode) (any, error) {
	holds, err := operand[bool](m, n.Cond)
	switch {
	case err != nil:
		return nil, err
	case holds:
		return m.eval(n.Exp1)
	}
	return m.eval(n.Exp2)
}

func (m *machine) object(n *ast.MapNode) (any, error) {
	object := &Object{}
	for _, node := range n.Pairs {
		pair := node.(*ast.PairNode)
		key, err := operand[string](m, pair.Key)
		if err != nil {
			return nil, err
		}
		value, err := m.eval(pair.Value)
		if err != nil {
			return nil, err
		}
		object.Set(key, value)
	}
	return object, nil
}

func (m *machine) member(n *ast.MemberNode) (any, error) {
	parts, err := m.each([]ast.Node{n.Node, n.Property}, m.present)
	if err != nil {
		return nil, err
	}
	switch from := parts[0].(type) {
	case *Object:
		key, err := Text(parts[1]) // {1: "a"} has the key "1"
		if err == nil && !from.Has(key) && !slices.Contains(from.declared, key) {
			known := strings.Join(from.keys[:min(len(from.keys), 20)], ", ")
			err = absence{fault.New(fault.Undefined, "there is no key %q among {%s}: correct it, or give a fallback with ??", key, known)}
		}
		return from.Get(key), err
	case []any:
		i, err := smallInt(parts[1])
		if err != nil {
			return nil, err
		}
		if i < -len(from) || i >= len(from) {
			return nil, absence{fault.New(fault.Undefined, "`%s` has %d items, so none at position %d: give a fallback with ??", n.Node, len(from), i)}
		}
		return from[(i+len(from))%len(from)], nil
	}
	return nil, fault.New(fault.Failed, "`%s` is %s, which has no members: correct the expression", n.Node, kind(parts[0]))
}

func (m *machine) slice(n *ast.SliceNode) (any, error) {
	value, err := m.present(n.Node)
	if err != nil {
		return nil, err
	}
	switch v := value.(type) {
	case []any:
		from, to, err := m.bounds(n, len(v))
		return v[from:to], err
	case string:
		runes := []rune(v)
		from, to, err := m.bounds(n, len(runes))
		return m.built(string(runes[from:to]), err)
	}
	return nil, fault.New(fault.Failed, "`%s` is %s, which cannot be sliced: correct the expression", n.Node, kind(value))
}

func (m *machine) bounds(n *ast.SliceNode, length int) (from, to int, err error) {
	ends := [2]int{0, length}
	for i, node := range []ast.Node{n.From, n.To} {
		if node == nil {
			continue
		}
		value, err := m.present(node)
		if err != nil {
			return 0, 0, err
		}
		if ends[i], err = smallInt(value); err != nil {
			return 0, 0, err
		}
		if ends[i] < 0 {
			ends[i] += length
		}
		ends[i] = min(max(ends[i], 0), length)
	}
	return min(ends[0], ends[1]), ends[1], nil
}
