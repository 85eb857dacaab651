package calculator

import (
	"fmt"
	"math"
	"math/big"
	"slices"

	"tandem/skills"
)

// auditPrime is the modulus for casting out: a wrong result passes about once in 2⁶¹.
var auditPrime = big.NewInt(1<<61 - 1)

// audit redoes each step by another method, and reads the printed number back. A step beyond those methods
// is covered by its own: it is exact, or it has bounds, which carry through to the printed digits.
func audit(steps []step, result rounded) skills.Check {
	check, redone := skills.Check{Name: "recomputed"}, 0
	for i, s := range steps {
		agrees, possible := s.redoExactly()
		if !possible {
			agrees, possible = s.redoInFloats()
		}
		if possible && !agrees {
			check.Detail = fmt.Sprintf("step %d (%s) comes out differently by a second method", i+1, s.op)
			return check
		}
		if !s.result.bounded() {
			check.Detail = fmt.Sprintf("step %d (%s) is inexact and has no error bound", i+1, s.op)
			return check
		}
		if possible {
			redone++
		}
	}
	if !result.printedRightly() {
		check.Detail = "the printed number is not the one computed"
		return check
	}
	check.Passed = true
	check.Detail = fmt.Sprintf("%d of %d steps were redone modulo a prime or in floating point, and agree", redone, len(steps))
	if redone < len(steps) {
		check.Detail += "; the others are exact or have error bounds"
	}
	return check
}

func (v value) bounded() bool {
	lo, hi := v.near.lo, v.near.hi
	return v.exact != nil || lo != nil && hi != nil && !lo.IsInf() && !hi.IsInf() && lo.Cmp(hi) <= 0
}

// printedRightly reports whether both bounds are within the last place of the printed number.
func (r rounded) printedRightly() bool {
	printed, ok := new(big.Rat).SetString(r.text)
	near := func(bound *big.Rat) bool {
		distance := new(big.Rat).Sub(printed, bound)
		return distance.Abs(distance).Cmp(r.unit) <= 0
	}
	lo, hi := r.bounds()
	return ok && near(lo) && near(hi)
}

// A residue is a fraction whose two parts are reduced modulo auditPrime.
type residue struct{ top, bottom *big.Int }

func reduced(n *big.Int) *big.Int { return new(big.Int).Mod(n, auditPrime) }

func timesModulo(a, b *big.Int) *big.Int { return reduced(new(big.Int).Mul(a, b)) }

func residueOf(r *big.Rat) residue { return residue{reduced(r.Num()), reduced(r.Denom())} }

func (s step) redoExactly() (agrees, possible bool) {
	if s.result.exact == nil || len(s.args) == 0 || slices.ContainsFunc(s.args, func(v value) bool { return v.exact == nil }) {
		return false, false
	}
	a, b, result := s.args[0].exact, s.args[len(s.args)-1].exact, s.result.exact
	switch s.op {
	case "mod":
		share := new(big.Rat).Quo(result, b)
		multiple := new(big.Rat).Sub(a, result)
		return multiple.Quo(multiple, b).IsInt() && floorOf(share).Sign() == 0, true
	case "gcd", "lcm":
		return s.redoEuclid()
	case "root":
		return isPower(result, a, new(big.Rat).Inv(b)), true
	case "^":
		return isPower(result, a, b), true
	case "log":
		return isPower(a, b, result), true
	}
	want, ok := castOut(s.op, a, b)
	got := residueOf(result)
	return ok && timesModulo(got.top, want.bottom).Cmp(timesModulo(want.top, got.bottom)) == 0, ok
}

func castOut(op string, a, b *big.Rat) (residue, bool) {
	x, y := residueOf(a), residueOf(b)
	left, right, common := timesModulo(x.top, y.bottom), timesModulo(y.top, x.bottom), timesModulo(x.bottom, y.bottom)
	switch op {
	case "+":
		return residue{left.Add(left, right), common}, true
	case "-":
		return residue{left.Sub(left, right), common}, true
	case "*":
		return residue{timesModulo(x.top, y.top), common}, true
	case "/":
		return residue{left, right}, true
	case "factorial":
		return fallingProduct(a.Num().Int64(), a.Num().Int64()), true
	case "choose":
		if a.Cmp(b) >= 0 {
			n, k := a.Num().Int64(), b.Num().Int64()
			k = min(k, n-k)
			return residue{fallingProduct(n, k).top, fallingProduct(k, k).top}, true
		}
	}
	return residue{}, false
}

func fallingProduct(n, count int64) residue {
	product := big.NewInt(1)
	for i := range count {
		product = timesModulo(product, big.NewInt(n-i))
	}
	return residue{product, big.NewInt(1)}
}

// isPower tests result = base^(p/q) as result^q = base^p.
func isPower(result, base, exponent *big.Rat) bool {
	x, y := residueOf(result), residueOf(base)
	if exponent.Sign() < 0 {
		y.top, y.bottom = y.bottom, y.top
	}
	p, q := new(big.Int).Abs(exponent.Num()), exponent.Denom()
	raise := func(n, to *big.Int) *big.Int { return new(big.Int).Exp(n, to, auditPrime) }
	return timesModulo(raise(x.top, q), raise(y.bottom, p)).Cmp(timesModulo(raise(y.top, p), raise(x.bottom, q))) == 0
}

func (s step) redoEuclid() (agrees, possible bool) {
	a, b, result := s.args[0].exact.Num(), s.args[1].exact.Num(), s.result.exact.Num()
	if min(a.BitLen(), b.BitLen()) > 4096 {
		return false, false // plain Euclid is too slow
	}
	x, y := a, b
	for y.Sign() != 0 {
		x, y = y, new(big.Int).Rem(x, y)
	}
	if s.op == "gcd" {
		return result.CmpAbs(x) == 0, true
	}
	return new(big.Int).Mul(result, x).CmpAbs(new(big.Int).Mul(a, b)) == 0, true
}

var floatOperations = map[string]func(a, b float64) float64{
	"+": func(a, b float64) float64 { return a + b }, "-": func(a, b float64) float64 { return a - b },
	"*": func(a, b float64) float64 { return a * b }, "/": func(a, b float64) float64 { return a / b },
	"//":    func(a, b float64) float64 { return math.Floor(a / b) },
	"root":  func(a, b float64) float64 { return math.Copysign(math.Pow(math.Abs(a), 1/b), a) },
	"log":   func(a, b float64) float64 { return math.Log(a) / math.Log(b) },
	"round": func(a, b float64) float64 { return math.Round(a*math.Pow(10, b)) / math.Pow(10, b) },
	"neg":   func(a, _ float64) float64 { return -a },
	"pi":    func(_, _ float64) float64 { return math.Pi }, "e": func(_, _ float64) float64 { return math.E },
	"^": math.Pow, "min": math.Min, "max": math.Max,
	"abs": ofFirst(math.Abs), "floor": ofFirst(math.Floor), "ceil": ofFirst(math.Ceil), "trunc": ofFirst(math.Trunc),
	"exp": ofFirst(math.Exp), "ln": ofFirst(math.Log),
	"sin": ofFirst(math.Sin), "cos": ofFirst(math.Cos), "tan": ofFirst(math.Tan),
	"asin": ofFirst(math.Asin), "acos": ofFirst(math.Acos), "atan": ofFirst(math.Atan),
}

func ofFirst(f func(float64) float64) func(a, b float64) float64 {
	return func(a, _ float64) float64 { return f(a) }
}

// redoInFloats tries the step with the standard library at the edges of its arguments, and wants the result
// within what comes out. It declines where float64 cannot hold the numbers.
func (s step) redoInFloats() (agrees, possible bool) {
	f, edges := floatOperations[s.op], [2][2]float64{}
	for i, arg := range s.args {
		var ok bool
		if edges[i], ok = floatBounds(arg, i == 0); !ok {
			return false, false
		}
	}
	got, ok := floatBounds(s.result, false)
	periodic := s.op == "sin" || s.op == "cos" || s.op == "tan"
	nearPole := s.op == "log" && math.Abs(edges[1][0]-1) < 1e-9 || periodic && math.Abs(got[0]) > 1e6
	if f == nil || !ok || nearPole || periodic && math.Abs(edges[0][0]) > 1e6 {
		return false, false
	}
	lo, hi := math.Inf(1), math.Inf(-1)
	for _, a := range edges[0] {
		for _, b := range edges[1] {
			lo, hi = min(lo, f(a, b)), max(hi, f(a, b))
		}
	}
	slack := 1e-9 * max(math.Abs(lo), math.Abs(hi))
	if periodic || s.op == "acos" {
		slack += 1e-12
	}
	return got[1] >= lo-slack && got[0] <= hi+slack, !math.IsNaN(slack) && !math.IsInf(slack, 0)
}

// floatBounds encloses v. The margin covers the roundings within a float operation; without always,
// a number that float64 holds exactly gets none, so that a whole exponent stays whole.
func floatBounds(v value, always bool) (bounds [2]float64, ok bool) {
	lo, hi := v.bounds()
	for i, r := range []*big.Rat{lo, hi} {
		x, exact := r.Float64()
		if size := math.Abs(x); size > 1e150 || size < 1e-150 && r.Sign() != 0 {
			return bounds, false
		}
		if always || !exact {
			x += float64(2*i-1) * math.Abs(x) * 1e-14
		}
		bounds[i] = x
	}
	return bounds, true
}
