// Package formula evaluates the expressions of skill files exactly.
//
// The syntax is expr's, and so is the parser. Its virtual machine is not used, because it computes
// in int and float64. Here every number is a fraction, types are never converted unasked, and the
// few functions that cannot be exact say so in the Result. A Program may be run concurrently.
package formula

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"slices"
	"strings"

	"github.com/expr-lang/expr/ast"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/parser/lexer"
)

// A Program is a compiled expression.
type Program struct {
	source  string
	root    ast.Node
	numbers map[ast.Node]*big.Rat // the literals, with every digit that was written
	names   []string
}

// A Result is the value of an expression.
type Result struct {
	Value   any
	Inexact string // the first operation that was approximated, or ""
}

// Compile parses an expression, and refuses what could not be evaluated.
func Compile(source string) (*Program, error) {
	tree, err := parser.Parse(source)
	if err != nil {
		return nil, syntaxError(err)
	}
	if hasLineComment(source) {
		return nil, errors.New("// would start a comment and drop the rest of the line: write floor(a / b) to divide, or /* */ for a comment")
	}
	c := &compiler{runes: []rune(source), numbers: map[ast.Node]*big.Rat{}}
	ast.Walk(&tree.Node, c)
	if c.err != nil {
		return nil, c.err
	}
	return &Program{source: source, root: tree.Node, numbers: c.numbers, names: c.freeNames()}, nil
}

// Names returns the variables that the expression reads, sorted.
func (p *Program) Names() []string { return p.names }

// String returns the expression as it was written.
func (p *Program) String() string { return p.source }

// Run evaluates the expression. Its errors are of type *fault.Error, or else the context's.
func (p *Program) Run(ctx context.Context, variables map[string]any) (Result, error) {
	m := &machine{ctx: ctx, numbers: p.numbers, variables: variables}
	value, err := m.eval(p.root)
	return Result{Value: value, Inexact: m.inexact}, err
}

func syntaxError(err error) error {
	located, ok := errors.AsType[*file.Error](err)
	switch {
	case !ok:
		return err
	case strings.Contains(located.Message, "integer literal"):
		return fmt.Errorf("the whole number at character %d is too long: add .0 to it", located.From+1)
	}
	return fmt.Errorf("%s at character %d: check the expression's brackets, quotes and operators", located.Message, located.From+1)
}

// hasLineComment looks between the tokens, which is where the lexer leaves comments.
func hasLineComment(source string) bool {
	tokens, _ := lexer.Lex(file.NewSource(source)) // it has parsed, so it lexes
	rest := []rune(source)
	for _, token := range tokens {
		for i := token.From; token.Kind != lexer.EOF && i < min(token.To, len(rest)); i++ {
			rest[i] = ' '
		}
	}
	return strings.Contains(string(rest), "//")
}

// A compiler visits each node after its children.
type compiler struct {
	runes    []rune
	numbers  map[ast.Node]*big.Rat
	declared []string
	uses     []*ast.IdentifierNode
	err      error
}

func (c *compiler) Visit(node *ast.Node) {
	if c.err != nil {
		return
	}
	switch n := (*node).(type) {
	case *ast.IntegerNode:
		c.numbers[n] = big.NewRat(int64(n.Value), 1)
	case *ast.FloatNode:
		written := string(c.runes[n.Location().From:n.Location().To])
		c.numbers[n], c.err = parseNumber(strings.ReplaceAll(written, "_", ""))
	case *ast.IdentifierNode:
		c.uses = append(c.uses, n)
	case *ast.VariableDeclaratorNode:
		c.declared = append(c.declared, n.Name)
	case *ast.BuiltinNode:
		c.err = checkCall(n.Name, len(n.Arguments))
	case *ast.CallNode:
		c.err = checkCall(n.Callee.String(), len(n.Arguments))
		c.uses = slices.DeleteFunc(c.uses, func(use *ast.IdentifierNode) bool { return use == n.Callee })
	case *ast.SequenceNode:
		c.err = errors.New("the value before the ; would be dropped: write one expression, with `let name = ...;` for its parts")
	case *ast.BytesNode:
		c.err = errors.New("byte strings are not supported: remove the b before the quote")
	}
}

func (c *compiler) freeNames() []string {
	var names []string
	for _, use := range c.uses {
		if !slices.Contains(c.declared, use.Value) && use.Value != "null" {
			names = append(names, use.Value)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func checkCall(name string, arguments int) error {
	if _, ok := loops[name]; ok {
		return nil // the parser has counted the arguments
	}
	f, ok := functions[name]
	if !ok {
		known := slices.AppendSeq(slices.Collect(maps.Keys(functions)), maps.Keys(loops))
		slices.Sort(known)
		return fmt.Errorf("there is no function %s: use one of %s", name, strings.Join(known, ", "))
	}
	if least, most := f.arity(); arguments < least || arguments > most {
		return fmt.Errorf("%s cannot take %d arguments: write %s(%s)", name, arguments, name, f.takes)
	}
	return nil
}
