package sandbox

import (
	"io"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// watch rewrites a script to pass the results of its arithmetic to the prelude. The value alone
// cannot show that digits were lost on the way: 3**40 % 7 is a small, whole and wrong number.
func watch(script string) (rewritten string, ok bool) {
	tree, err := js.Parse(parse.NewInputString(script), js.Options{})
	if err != nil {
		return "", false
	}
	js.Walk(watcher{}, tree)
	return tree.JSString(), true
}

func endsInExpression(source string) bool {
	tree, err := js.Parse(parse.NewInputString(source), js.Options{})
	if err != nil || len(tree.List) == 0 {
		return false
	}
	_, ok := tree.List[len(tree.List)-1].(*js.ExprStmt)
	return ok
}

// A watcher changes nodes in place, by having their operands print the text of a call around them.
type watcher struct{}

func (w watcher) Enter(js.INode) js.IVisitor { return w }

func (watcher) Exit(node js.INode) {
	switch n := node.(type) {
	case *js.BinaryExpr:
		watchOperator(n)
	case *js.UnaryExpr:
		switch step := *n; n.Op {
		case js.PosToken:
			n.X = wrapped{n.X, "__watch.number(+ ", ")"}
		case js.PreIncrToken, js.PostIncrToken, js.PreDecrToken, js.PostDecrToken:
			n.Op, n.X = js.NegToken, wrapped{&step, " -__watch.range(", ")"} // the node needs an operator, and two of these cancel
		}
	case *js.LiteralExpr:
		const safeLength = 15
		if js.IsNumeric(n.TokenType) && len(n.Data) > safeLength && !strings.Contains(string(n.Data), ".") {
			n.Data = []byte("__watch.number(" + string(n.Data) + ")")
		}
	}
}

func watchOperator(n *js.BinaryExpr) {
	around := func(function string) {
		n.X, n.Y = wrapped{n.X, "__watch." + function + "(", ""}, wrapped{n.Y, "", ")"}
	}
	bits := func(operand js.IExpr) js.IExpr { return wrapped{operand, "__watch.bits(", ")"} }
	switch n.Op {
	case js.AddToken, js.SubToken, js.MulToken, js.ExpToken, js.AddEqToken, js.SubEqToken, js.MulEqToken, js.ExpEqToken, js.DivEqToken, js.ModEqToken:
		around("number")
	case js.DivToken, js.ModToken:
		// A quotient of exact numbers is mostly floored, compared or tested with % 1, which its
		// rounding does not change.
		if by, ok := n.Y.(*js.LiteralExpr); ok && string(by.Data) == "1" {
			around("range")
			break
		}
		function := map[js.TokenType]string{js.DivToken: "quotient", js.ModToken: "remainder"}[n.Op]
		n.Op = js.CommaToken
		around(function)
	case js.LtLtToken:
		n.Op = js.CommaToken
		around("shift")
	case js.LtLtEqToken:
		around("shifted")
	case js.BitAndToken, js.BitOrToken, js.BitXorToken, js.GtGtToken, js.GtGtGtToken:
		n.X, n.Y = bits(n.X), bits(n.Y)
	case js.BitAndEqToken, js.BitOrEqToken, js.BitXorEqToken, js.GtGtEqToken, js.GtGtGtEqToken:
		n.Y = bits(n.Y)
		if name, ok := n.X.(*js.Var); ok { // reading anything else twice could have an effect
			n.Y = wrapped{n.Y, "(__watch.bits(" + string(name.Name()) + "), ", ")"}
		}
	}
}

type wrapped struct {
	js.IExpr
	before, after string
}

func (w wrapped) JS(out io.Writer) {
	_, _ = io.WriteString(out, w.before)
	w.IExpr.JS(out)
	_, _ = io.WriteString(out, w.after)
}
