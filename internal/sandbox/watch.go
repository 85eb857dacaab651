package sandbox

import (
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// watch rewrites a script to have the prelude do its arithmetic. The value alone cannot show
// that digits were lost on the way: 3**40 % 7 is a small, whole and wrong number.
func watch(script string) (rewritten string, ok bool) {
	tree, err := js.Parse(parse.NewInputString(script), js.Options{})
	if err != nil {
		return "", false
	}
	var w watcher
	js.Walk(&w, tree)
	return tree.JSString(), !w.runsText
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
type watcher struct {
	runsText bool // as code, which is not rewritten
}

func (w *watcher) Enter(js.INode) js.IVisitor { return w }

func (w *watcher) Exit(node js.INode) {
	switch n := node.(type) {
	case *js.Var:
		w.runsText = w.runsText || isNamed(n, "eval", "Function")
	case *js.BinaryExpr:
		watchOperator(n)
	case *js.UnaryExpr:
		switch step := *n; n.Op {
		case js.PosToken:
			n.X = wrapped{n.X, "__watch.number(+ ", ")"}
		case js.BitNotToken:
			n.X = passed("bits", n.X)
		case js.PreIncrToken, js.PostIncrToken, js.PreDecrToken, js.PostDecrToken:
			n.Op, n.X = js.NegToken, wrapped{&step, " -__watch.range(", ")"} // the node needs an operator, and two of these cancel
		}
	case *js.LiteralExpr:
		if js.IsNumeric(n.TokenType) && mayLoseDigits(string(n.Data)) {
			n.Data = []byte("__watch.number(" + string(n.Data) + ")")
		}
	default:
		watchText(node)
	}
}

func mayLoseDigits(literal string) bool {
	const safeLength = 15
	value, _ := strconv.ParseFloat(strings.ReplaceAll(literal, "_", ""), 64)
	return len(literal) > safeLength || value >= 1<<53
}

// watchText finds where a number is written out, since a rounded quotient then shows wrong digits.
func watchText(node js.INode) {
	switch n := node.(type) {
	case *js.TemplatePart:
		n.Expr = wrapped{n.Expr, "__watch.number((", "))"}
	case *js.DotExpr:
		if isNamed(n.Y, "toString", "toFixed", "toPrecision", "toExponential", "toLocaleString") {
			n.X = passed("number", n.X)
		}
	case *js.CallExpr:
		if isNamed(n.X, "String") && len(n.Args.List) > 0 {
			n.Args.List[0].Value = passed("number", n.Args.List[0].Value)
		}
	}
}

func isNamed(e js.IExpr, names ...string) bool {
	switch e.(type) {
	case *js.Var, js.LiteralExpr, *js.LiteralExpr:
		return slices.Contains(names, e.String())
	}
	return false
}

// operations names the prelude's function for each operator.
var operations = map[js.TokenType]string{
	js.AddToken: "add", js.SubToken: "subtract", js.MulToken: "multiply", js.DivToken: "divide", js.ModToken: "remainder", js.ExpToken: "power",
	js.BitAndToken: "and", js.BitOrToken: "or", js.BitXorToken: "xor", js.LtLtToken: "left", js.GtGtToken: "right", js.GtGtGtToken: "unsigned",
}

var assignments = map[js.TokenType]js.TokenType{
	js.AddEqToken: js.AddToken, js.SubEqToken: js.SubToken, js.MulEqToken: js.MulToken, js.DivEqToken: js.DivToken,
	js.ModEqToken: js.ModToken, js.ExpEqToken: js.ExpToken, js.BitAndEqToken: js.BitAndToken, js.BitOrEqToken: js.BitOrToken,
	js.BitXorEqToken: js.BitXorToken, js.LtLtEqToken: js.LtLtToken, js.GtGtEqToken: js.GtGtToken, js.GtGtGtEqToken: js.GtGtGtToken,
}

func watchOperator(n *js.BinaryExpr) {
	if operator, assigns := assignments[n.Op]; assigns {
		var old string
		n.X, old = hold(n.X)
		n.Op, n.Y = js.EqToken, wrapped{n.Y, "__watch." + operations[operator] + "(" + old + ", ", ")"}
	} else if function := operations[n.Op]; function != "" {
		n.Op, n.X, n.Y = js.CommaToken, wrapped{n.X, "__watch." + function + "(", ""}, wrapped{n.Y, "", ")"}
	}
}

// hold returns the target of an assignment, and the text that reads its old value without repeating its effects.
func hold(target js.IExpr) (held js.IExpr, old string) {
	switch t := target.(type) {
	case *js.GroupExpr:
		return hold(t.X)
	case *js.DotExpr:
		t.X = passed("hold", t.X)
		return t, "__watch.held.owner." + t.Y.String()
	case *js.IndexExpr:
		pair := &js.BinaryExpr{Op: js.CommaToken, X: t.X, Y: &js.GroupExpr{X: t.Y}}
		return wrapped{pair, "__watch.hold(", ")[__watch.held.key]"}, "__watch.held.owner[__watch.held.key]"
	}
	return target, target.String()
}

// passed hands a value through one of the prelude's functions.
func passed(function string, e js.IExpr) js.IExpr {
	return wrapped{e, "__watch." + function + "(", ")"}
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
