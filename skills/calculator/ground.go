package calculator

import (
	"encoding/json"
	"fmt"
	"hash/fnv"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"tandem/internal/lazy"
	"tandem/internal/numword"
	"tandem/skills"
)

// conventions are numbers that a task implies with a word, and need not spell out.
var conventions = []struct {
	cue    *regexp.Regexp
	values []int64
}{
	{regexp.MustCompile(`(?i)%|\bper ?cent|\bcents?\b`), []int64{1, 100}},
	{regexp.MustCompile(`(?i)\b(minutes?|seconds?)\b`), []int64{60}},
	{regexp.MustCompile(`(?i)\b(days?|daily)\b`), []int64{24}},
	{regexp.MustCompile(`(?i)\b(weeks?|weekly)\b`), []int64{7}},
	{regexp.MustCompile(`(?i)\b(months?|monthly|inch(es)?)\b`), []int64{12}},
	{regexp.MustCompile(`(?i)\b(kg|km|ml|mm|mg|kilo\w+|milli[^o]\w+)\b`), []int64{1000}},
	{regexp.MustCompile(`(?i)\b(cm|centi\w+)\b`), []int64{10, 100}},
	{regexp.MustCompile(`(?i)\b(pairs?|both|couples?|squared?)\b`), []int64{2}},
	{regexp.MustCompile(`(?i)\b(average|mean)\b`), []int64{2, 3, 4, 5, 6}},
}

func expressionOf(args json.RawMessage) string {
	var form struct{ Expression string }
	_ = json.Unmarshal(args, &form) // a malformed form is an empty expression, which does not parse
	return form.Expression
}

// ground requires a model's expression to compute something from the task's own numbers.
func ground(task string, args json.RawMessage) skills.Grounding {
	expression := expressionOf(args)
	p, err := compile(expression)
	if err != nil {
		return refuted(fmt.Sprintf("%q is not an expression that can be computed", expression))
	}
	stated := numword.Find(task)
	var g skills.Grounding
	for _, gap := range []string{secondReading(task), otherValue(task, expression), mixedUnits(task, stated)} {
		if gap != "" {
			g.Gaps = append(g.Gaps, gap)
		}
	}
	for _, literal := range p.literals {
		switch {
		case slices.ContainsFunc(stated, func(n numword.Number) bool { return stands(literal, n) }):
		case implied(literal, task):
			g.Gaps = appendNew(g.Gaps, fmt.Sprintf("the expression uses %s, which the task implies but does not state", decimal(literal)))
		default:
			return refuted(fmt.Sprintf("the expression %s uses %s, which is not a number of the task", expression, decimal(literal)))
		}
	}
	g.Checks = []skills.Check{{Name: "grounded", Passed: true, Detail: "every number in " + expression + " comes from the task"}}
	if asksToRound().MatchString(task) && !p.root.contains(rounds) {
		g.Gaps = append(g.Gaps, "the task asks for a rounded number, and "+expression+" does not round")
	}
	g.Gaps = slices.Concat(g.Gaps, mismatches(task, expression, p.root, stated), implausible(task, expression, p.literals))
	return g
}

func refuted(why string) skills.Grounding {
	failed := skills.Check{Name: "grounded", Detail: why}
	return skills.Grounding{Evidence: skills.Evidence{Checks: []skills.Check{failed}}, Wrong: []string{"expression"}}
}

// stands reports whether a literal is the task's number, or a part of how that number is computed with.
func stands(literal *big.Rat, n numword.Number) bool {
	size := new(big.Rat).Abs(n.Value)
	spellings := []*big.Rat{size}
	if n.Percent {
		spellings = append(spellings, new(big.Rat).Quo(size, big.NewRat(100, 1)), big.NewRat(100, 1), big.NewRat(1, 1))
	}
	if n.Kind == numword.Fraction {
		whole, rest := new(big.Int).QuoRem(size.Num(), size.Denom(), new(big.Int))
		for _, part := range []*big.Int{size.Num(), size.Denom(), whole, rest, big.NewInt(1)} {
			if part.Sign() > 0 {
				spellings = append(spellings, new(big.Rat).SetInt(part))
			}
		}
	}
	return slices.ContainsFunc(spellings, func(r *big.Rat) bool { return r.Cmp(new(big.Rat).Abs(literal)) == 0 })
}

func implied(literal *big.Rat, task string) bool {
	for _, c := range conventions {
		if literal.IsInt() && literal.Num().IsInt64() && slices.Contains(c.values, literal.Num().Int64()) && c.cue.MatchString(task) {
			return true
		}
	}
	return false
}

var (
	asksForAmount = lazy.Regexp(`(?i)\bhow (many|much|far|long|old|tall)\b`)
	asksForCount  = lazy.Regexp(`(?i)\bhow many\b`)
	asksToRound   = lazy.Regexp(`(?i)\bto the (nearest|closest)\b|\bdecimal places?\b|\bsignificant (figure|digit)s?\b|` +
		`\bround(ed|ing)?( it| (the|your) \w+)? (up|down|off)\b|\brounded\b`)
)

func rounds(n *node) bool {
	return slices.Contains([]string{"round", "floor", "ceil", "trunc", "//"}, n.op)
}

// implausible returns the signs that two models may agree on a wrong expression.
func implausible(task, expression string, written []*big.Rat) (gaps []string) {
	if len(written) < 2 {
		gaps = append(gaps, "the expression "+expression+" does not combine any of the task's numbers")
	}
	value, err := evaluateWith(expression, func(r *big.Rat) *big.Rat { return r })
	switch {
	case err != nil:
	case value.Sign() < 0 && asksForAmount().MatchString(task):
		gaps = append(gaps, "the task asks for an amount, and "+expression+" is negative")
	case !value.IsInt() && asksForCount().MatchString(task):
		gaps = append(gaps, "the task asks how many, and "+expression+" is not a whole number")
	}
	return gaps
}

func decimal(r *big.Rat) string {
	digits, _ := r.FloatPrec()
	return r.FloatString(digits)
}

// same reports whether two expressions are one function of the task's numbers. That they have one
// value is not enough: 2+2 and 2*2 are different readings.
func same(a, b json.RawMessage) bool {
	first, second := expressionOf(a), expressionOf(b)
	if first != "" && strings.Join(strings.Fields(first), "") == strings.Join(strings.Fields(second), "") {
		return true
	}
	for round := range 3 {
		x, errX := evaluateWith(first, standIn(round))
		y, errY := evaluateWith(second, standIn(round))
		if errX != nil || errY != nil || x.Cmp(y) != 0 {
			return false
		}
	}
	return true
}

// standIn swaps each number for another, except in round 0. It leaves 1 and 100, which are how
// percentages are written: 80*(1-15/100) is 80-80*15/100.
func standIn(round int) func(*big.Rat) *big.Rat {
	return func(r *big.Rat) *big.Rat {
		if text := r.RatString(); round > 0 && text != "1" && text != "100" {
			h := fnv.New32a()
			fmt.Fprint(h, round, " ", text)
			return big.NewRat(int64(h.Sum32()%9973)+2, 1)
		}
		return r
	}
}
