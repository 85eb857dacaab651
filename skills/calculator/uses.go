package calculator

import (
	"fmt"
	"math/big"
	"slices"
	"strings"

	"tandem/internal/numword"
)

// A use is one place where a number stands in an expression.
type use struct {
	value      *big.Rat
	negated    bool // it has a minus sign of its own
	divisor    bool
	hundredths bool // it is divided by 100, or has a percent sign
	ofShare    bool // it is multiplied or divided by one of the task's percentages or fractions
	taken      bool // a number of the task accounts for it
}

type factor struct {
	*node
	divisor bool
}

func factorsOf(n *node, divisor bool) []factor {
	if n.op != "*" && n.op != "/" {
		return []factor{{n, divisor}}
	}
	return append(factorsOf(n.args[0], divisor), factorsOf(n.args[1], divisor != (n.op == "/"))...)
}

// usesIn lists the uses in n. Each inherits what the products round it have settled in outer.
func usesIn(n *node, outer use, isShare func(*node) bool) (uses []use) {
	factors := factorsOf(n, false)
	hundred, shares := map[bool]bool{}, map[int]bool{}
	for i, f := range factors {
		hundred[f.divisor] = hundred[f.divisor] || f.number != nil && f.number.Cmp(big.NewRat(100, 1)) == 0
		if len(factors) > 1 && f.contains(isShare) {
			shares[i] = true
		}
	}
	for i, f := range factors {
		u := use{value: f.number, negated: outer.negated && i == 0, divisor: f.divisor}
		u.hundredths = outer.hundredths || hundred[!f.divisor]
		u.ofShare = outer.ofShare || len(shares) > 1 || len(shares) == 1 && !shares[i]
		if f.literal {
			uses = append(uses, u)
		}
		u.negated = f.op == "neg"
		for _, arg := range f.args {
			uses = append(uses, usesIn(arg, u, isShare)...)
		}
	}
	return uses
}

// A matching pairs each number of a task with a use of its own.
type matching struct {
	uses                []use
	percents, fractions int // how many the task states
	onlyPercents        bool
}

// mismatches returns the ways in which an expression does not use each of the task's numbers once, as it is written.
func mismatches(task, expression string, root *node, stated []numword.Number) (gaps []string) {
	m := newMatching(root, stated)
	var unused []string
	for _, n := range stated {
		text := task[n.Start:n.End]
		if n.Kind == numword.Ordinal && !plainLiteral().MatchString(text) {
			continue // "the second box" is a name
		}
		switch found, asWritten := m.place(n); {
		case !found:
			unused = append(unused, text)
		case n.Ambiguous:
			gaps = appendNew(gaps, fmt.Sprintf("%q has two readings, and was taken as %s", text, n.Value.RatString()))
		case !asWritten && n.Value.Sign() < 0:
			gaps = appendNew(gaps, fmt.Sprintf("%s does not keep the sign of the task's %s", expression, text))
		case !asWritten:
			gaps = appendNew(gaps, fmt.Sprintf("%s takes the task's %s%% as an amount, not as a percentage", expression, text))
		}
	}
	if len(unused) > 0 {
		gaps = append(gaps, fmt.Sprintf("%s takes the task's %s to be irrelevant, which code cannot confirm", expression, strings.Join(unused, " and ")))
	}
	for _, value := range m.surplus() {
		if slices.ContainsFunc(stated, func(n numword.Number) bool { return stands(value, n) }) {
			gaps = appendNew(gaps, fmt.Sprintf("%s uses %s more often than the task states it", expression, decimal(value)))
		}
	}
	return gaps
}

func newMatching(root *node, stated []numword.Number) *matching {
	m, shares := &matching{}, map[string]bool{}
	for _, n := range stated {
		switch size := new(big.Rat).Abs(n.Value); {
		case n.Percent:
			m.percents++
			shares[size.RatString()], shares[hundredthsOf(size).RatString()] = true, true
		case n.Kind == numword.Fraction:
			m.fractions++
			shares[size.RatString()], shares[size.Denom().String()] = true, true
		}
	}
	m.onlyPercents = m.percents == len(stated)
	m.uses = usesIn(root, use{}, func(n *node) bool { return n.literal && shares[n.number.RatString()] })
	return m
}

func hundredthsOf(r *big.Rat) *big.Rat { return new(big.Rat).Quo(r, big.NewRat(100, 1)) }

// place finds a use for n, and says whether that keeps its sign and its percent mark.
func (m *matching) place(n numword.Number) (found, asWritten bool) {
	size, negative := new(big.Rat).Abs(n.Value), n.Value.Sign() < 0
	signed := func(u use) bool { return u.negated || !negative }
	// The 100 under a percentage is not the task's own 100.
	own := func(u use) bool { return m.percents == 0 || !u.divisor || size.Cmp(big.NewRat(100, 1)) != 0 }
	exact := func(u use) bool { return signed(u) && own(u) && (!n.Percent || u.hundredths || m.onlyPercents) }
	switch {
	case m.take(size, func(u use) bool { return exact(u) && u.negated == negative && u.hundredths == n.Percent }),
		m.take(size, exact),
		n.Percent && m.take(hundredthsOf(size), signed):
		return true, true
	case n.Kind == numword.Fraction && !n.Percent && !negative:
		top, bottom := new(big.Rat).SetInt(size.Num()), new(big.Rat).SetInt(size.Denom())
		if m.take(bottom, own) && (size.Num().BitLen() == 1 || m.take(top, own)) {
			return true, true
		}
	}
	return m.take(size, own), false
}

func (m *matching) take(value *big.Rat, fits func(use) bool) bool {
	i := slices.IndexFunc(m.uses, func(u use) bool { return !u.taken && u.value.Cmp(value) == 0 && fits(u) })
	if i >= 0 {
		m.uses[i].taken = true
	}
	return i >= 0
}

// surplus returns the uses that nothing accounts for. A share brings its own, as in 80*(100-15)/100 and
// 90*(1-1/3), and lets its base stand a second time, as in 80-80*15/100.
func (m *matching) surplus() (values []*big.Rat) {
	spare := map[string]int{"1": m.percents + 2*m.fractions, "100": 2 * m.percents}
	for _, u := range m.uses {
		if key := u.value.RatString(); u.taken && m.isBase(u.value) {
			spare[key] += m.percents + m.fractions
		}
	}
	for _, u := range m.uses {
		if key := u.value.RatString(); !u.taken {
			if spare[key]--; spare[key] < 0 {
				values = append(values, u.value)
			}
		}
	}
	return values
}

// isBase reports whether a number stands both with a share and without one.
func (m *matching) isBase(value *big.Rat) bool {
	stands := func(ofShare bool) bool {
		return slices.ContainsFunc(m.uses, func(u use) bool { return u.ofShare == ofShare && u.value.Cmp(value) == 0 })
	}
	return stands(true) && stands(false)
}
