package calculator

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
)

const roundedPercentage = "rounding a percentage such as 12.6% may mean rounding 12.6 or 0.126"

// isPercentage reports whether n is, or may be meant as, a percentage: 2*5% may be 10% or 5% of 2.
func (n *node) isPercentage() bool { return n.written == "percent" || n.factor != nil }

// isPercentage reports whether an expression may be a percentage.
func isPercentage(expression string) bool {
	if !strings.Contains(expression, "%") {
		return false
	}
	if len(expression) > longestProbe {
		return true
	}
	p, err := compile(expression)
	return err == nil && p.root.isPercentage()
}

// scale notes if an operation multiplies or divides a percentage.
func scale(n *node) *node {
	switch a, b := n.args[0], n.args[1]; {
	case a.isPercentage() && (n.op == "*" || n.op == "/" && !b.isPercentage()):
		n.factor = b
	case b.isPercentage() && n.op == "*":
		n.factor = a
	}
	return n
}

// sum reads "50 + 10%" as a desk calculator does, and "20% + 10%" as a sum.
func (p *program) sum(operator string, a, b *node) *node {
	percentA, percentB := a.written == "percent", b.written == "percent"
	one := a.literal && a.number.Cmp(big.NewRat(1, 1)) == 0
	result := operation(operator, a, b)
	switch {
	case percentA && percentB:
		return result.as("percent")
	case percentB && !one:
		p.assume(fmt.Sprintf("a %s b%% is taken as a %[1]s b%% of a, where a spreadsheet takes a %[1]s b/100", operator))
		return operation("*", a, operation(operator, constant(1), b))
	case b.factor != nil && a.isPercentage():
		result.factor = b.factor
	case b.factor != nil && !one && !a.startsWith(b.factor):
		p.assume(fmt.Sprintf("a %s b*c%% is taken as a %[1]s b*c/100, not as a change of a by that percentage", operator))
	case percentA:
		p.assume("a% before a sum is taken as a/100, not as a share of what follows")
	}
	return result
}

// startsWith reports whether n is base, or a sum that goes on from it, as in 80 - 80*15%.
func (n *node) startsWith(base *node) bool {
	return n.equals(base) || (n.op == "+" || n.op == "-") && n.args[0].startsWith(base)
}

func (n *node) equals(other *node) bool {
	if n.number != nil && other.number != nil {
		return n.number.Cmp(other.number) == 0
	}
	return n.op == other.op && slices.EqualFunc(n.args, other.args, (*node).equals)
}

// summary builds a function whose result is a percentage if its arguments are, such as a mean.
func (p *program) summary(name string, args []*node) *node {
	result := expand(name, args)
	switch {
	case !slices.ContainsFunc(args, func(n *node) bool { return n.written != "percent" }):
		return result.as("percent")
	case (name == "sum" || name == "mean") && slices.ContainsFunc(args, func(n *node) bool { return n.written == "percent" }):
		p.assume("a percentage among other numbers is taken as hundredths, not as a share of them")
	}
	return result
}
