package calculator

import (
	"context"
	"errors"
	"math/big"

	"tandem/skills"
)

// Limits on the numbers and on the work.
const (
	maxDigits = 40_000
	maxBits   = maxDigits * 3322 / 1000
	maxWork   = 50 * maxBits // in bits of results, summed over all operations
)

// precisions are tried in turn, in bits, until every digit shown is certain.
var precisions = []uint{192, 768, 3072}

var (
	errTooLarge = skills.Errorf(skills.CodeTooLarge,
		"a number in this calculation would have more than %d digits; use smaller numbers or exponents", maxDigits)
	errTooMuchWork = skills.Errorf(skills.CodeTooLarge, "the expression has too many costly operations; compute it in parts")
	errImprecise   = skills.Errorf(skills.CodeTooLarge,
		"the result cannot be pinned down with 900 working digits; use smaller numbers, or simplify terms that cancel")
	errDivisionByZero = undefined("division by zero has no value; check the divisor")
)

func undefined(message string) error { return skills.Errorf(skills.CodeUndefined, "%s", message) }

// A value is a rational, or else an interval that holds the number.
type value struct {
	exact   *big.Rat
	near    interval
	timesPi *big.Rat // set if the number is known to be this multiple of pi
}

func exactly(r *big.Rat) value { return value{exact: r} }

func integer(n *big.Int) value { return exactly(new(big.Rat).SetInt(n)) }

func (v value) isInt() bool { return v.exact != nil && v.exact.IsInt() }

func (v value) is(n int64) bool { return v.exact != nil && v.exact.Cmp(big.NewRat(n, 1)) == 0 }

func (v value) bounds() (lo, hi *big.Rat) {
	if v.exact != nil {
		return v.exact, v.exact
	}
	return v.near.bounds()
}

// A step records one operation for the audit.
type step struct {
	op     string
	args   []value
	result value
}

// An evaluation is one pass over a program at one precision.
type evaluation struct {
	precision uint
	replace   func(*big.Rat) *big.Rat // optional; applied to each literal
	work      int
	steps     []step
	gaps      []string
	result    rounded
}

// evaluate raises the precision until the result's digits are certain.
func evaluate(ctx context.Context, p *program, replace func(*big.Rat) *big.Rat) (*evaluation, error) {
	for _, precision := range precisions {
		e := &evaluation{precision: precision, replace: replace}
		v, err := e.eval(ctx, p.root)
		if err == nil {
			e.result, err = e.roundForDisplay(v)
		}
		if !errors.Is(err, errImprecise) {
			return e, err
		}
	}
	return nil, errImprecise
}

func (e *evaluation) eval(ctx context.Context, n *node) (value, error) {
	if n.literal && e.replace != nil {
		return e.fit(exactly(e.replace(new(big.Rat).Set(n.number))))
	}
	if n.number != nil {
		return e.fit(exactly(n.number))
	}
	args := make([]value, len(n.args))
	for i, arg := range n.args {
		var err error
		if args[i], err = e.eval(ctx, arg); err != nil {
			return value{}, err
		}
	}
	if err := ctx.Err(); err != nil {
		return value{}, err
	}
	result, err := e.apply(n.op, args)
	if err != nil {
		return value{}, err
	}
	e.steps = append(e.steps, step{n.op, args, result})
	return e.fit(result)
}

// fit holds v to the limits. A fraction of too many digits goes on as an interval.
func (e *evaluation) fit(v value) (value, error) {
	size := 0
	if v.exact != nil {
		size = ratBits(v.exact)
	}
	if v.timesPi != nil && ratBits(v.timesPi) > int(e.precision) {
		v.timesPi = nil
	}
	if size > maxBits {
		v = value{near: e.enclose(v)}
	}
	if v.exact == nil {
		if scale := v.near.scale(); scale > maxBits || scale < -maxBits && v.near.abs().hi.Sign() > 0 {
			return value{}, errTooLarge
		}
		size += 8 * int(e.precision)
	}
	if e.work += size; e.work > maxWork {
		return value{}, errTooMuchWork
	}
	return v, nil
}

func ratBits(r *big.Rat) int { return max(r.Num().BitLen(), r.Denom().BitLen()) }

func (e *evaluation) enclose(v value) interval {
	if v.exact != nil {
		return enclose(v.exact, e.precision)
	}
	return v.near
}

func (e *evaluation) assume(gap string) { e.gaps = appendNew(e.gaps, gap) }

// onBoundary is for an x that cannot be told from a point where the result jumps, as in floor(sqrt(2)^2).
// It asks for more precision while there is more; after that x counts as on the point, and a gap says so.
func (e *evaluation) onBoundary(x interval) error {
	if e.precision < precisions[len(precisions)-1] || !x.narrow(int(e.precision)/2) {
		return errImprecise
	}
	e.assume("an inexact value matches a boundary, such as zero or a whole number, to over 400 decimal places and is taken to equal it")
	return nil
}

func (e *evaluation) sign(v value) (int, error) {
	switch {
	case v.exact != nil:
		return v.exact.Sign(), nil
	case v.near.holdsZero():
		return 0, e.onBoundary(v.near)
	}
	return v.near.lo.Sign(), nil
}

func (e *evaluation) apply(op string, args []value) (value, error) {
	switch len(args) {
	case 0:
		if op == "pi" {
			return value{near: piInterval(e.precision), timesPi: big.NewRat(1, 1)}, nil
		}
		return e.exp(exactly(big.NewRat(1, 1)))
	case 1:
		return e.applyUnary(op, args[0])
	}
	return e.applyBinary(op, args[0], args[1])
}

func (e *evaluation) applyUnary(op string, x value) (value, error) {
	switch op {
	case "neg":
		return e.negate(x), nil
	case "abs":
		return e.extreme("max", x, e.negate(x)), nil
	case "floor", "ceil", "trunc":
		return e.toInteger(op, x)
	case "factorial":
		return e.factorial(x)
	case "exp":
		return e.exp(x)
	case "ln":
		return e.ln(x)
	case "sin", "cos", "tan":
		return e.trig(op, x)
	}
	return e.inverseTrig(op, x)
}

func (e *evaluation) applyBinary(op string, a, b value) (value, error) {
	switch op {
	case "+":
		return e.add(a, b), nil
	case "-":
		return e.add(a, e.negate(b)), nil
	case "*":
		return e.multiply(a, b), nil
	case "/":
		return e.divide(a, b)
	case "//", "mod":
		return e.floorDivide(op, a, b)
	case "^":
		return e.power(a, b)
	case "root":
		return e.root(a, b)
	case "log":
		return e.log(a, b)
	case "round":
		return e.round(a, b)
	case "min", "max":
		return e.extreme(op, a, b), nil
	case "choose":
		return e.choose(a, b)
	}
	return e.commonFactor(op, a, b)
}
